"""Starting SQLite's write-ahead log, and keeping it short. Both follow a commit, so neither may fail."""

from contextlib import suppress
from pathlib import Path

from sqlalchemy import Engine
from sqlalchemy.exc import DBAPIError

LONGEST = 32 * 2**20


class WriteAheadLog:
    def __init__(self, engine: Engine, store: Path) -> None:
        self._engine, self._path = engine, Path(f"{store}-wal")
        self._limit = LONGEST
        self.is_on = False

    def start(self) -> None:
        """It lets readers and a writer work at once, but writes each page twice. So it waits for the
        first ingest, which is the largest, and before which there is nothing to read.
        """
        self.is_on = self.is_on or self._attempt("PRAGMA journal_mode = WAL") == "wal"

    def shorten(self) -> None:
        """SQLite starts it afresh only when nobody is reading, which on a busy server is never."""
        with suppress(OSError):
            if (size := self._path.stat().st_size) > self._limit:
                is_done = self._attempt("PRAGMA wal_checkpoint(TRUNCATE)") == 0
                # One long read must not make every write wait.
                self._limit = LONGEST + (0 if is_done else size)

    def _attempt(self, pragma: str) -> object:
        """If the store is busy, a later write tries again."""
        with suppress(DBAPIError), self._engine.connect() as connection:
            return connection.exec_driver_sql(pragma).scalar()
        return None
