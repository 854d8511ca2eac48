"""SQLite's write-ahead log, and the lock that keeps its checkpoints apart from commits.

SQLite 3.7.0 to 3.51.2, but for 3.44.6 and 3.50.7, can lose a commit that restarts the log just as another
connection begins a checkpoint (https://sqlite.org/wal.html#walresetbug). SQLite's own write lock does not prevent
that: the automatic checkpoint runs after a commit has let go of it, and any other goes on without it if it is taken.
So every write holds a second lock until its checkpoints are over, on any version, as the next process may have an
older one. The checkpoint at closing needs none: SQLite runs it only with the whole store to itself.
"""

import sqlite3
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Engine
from sqlalchemy.exc import DBAPIError

LONGEST = 32 * 2**20


def take_write_lock(store: Path, seconds: float) -> sqlite3.Connection:
    """Returns a connection that holds the lock until it is closed, or its process dies.

    The lock is a transaction on an empty database, so it works wherever the store does, and fails in the same ways.
    """
    lock = sqlite3.connect(f"{store}-lock", timeout=seconds, isolation_level=None, check_same_thread=False)
    try:
        lock.executescript("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE")
    except BaseException:
        lock.close()
        raise
    return lock


class WriteAheadLog:
    """Starts SQLite's write-ahead log, and keeps it short. Both follow a commit, so neither may fail."""

    def __init__(self, engine: Engine, store: Path) -> None:
        self._engine, self._path = engine, Path(f"{store}-wal")
        self._limit = LONGEST
        self.is_on = False

    def start(self) -> None:
        """Lets readers work during a write. The log writes each page twice, so it waits for the first ingest."""
        self.is_on = self.is_on or self._attempt("PRAGMA journal_mode = WAL") == "wal"

    def shorten(self) -> None:
        """Truncates a long log. SQLite does so only when nobody is reading, which on a busy server is never."""
        with suppress(OSError):
            if (size := self._path.stat().st_size) > self._limit:
                is_done = self._attempt("PRAGMA wal_checkpoint(TRUNCATE)") == 0
                # One long read must not make every write wait.
                self._limit = LONGEST + (0 if is_done else size)

    def _attempt(self, pragma: str) -> object:
        """Runs a pragma, or returns None if the store is busy, so that a later write tries again."""
        with suppress(DBAPIError), self._engine.connect() as connection:
            return connection.exec_driver_sql(pragma).scalar()
        return None
