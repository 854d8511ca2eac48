"""Opening lore.db, and its transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from sqlalchemy import URL, create_engine, event
from sqlalchemy.exc import DBAPIError

from lore_engine.model.problem import StoreError
from lore_engine.store.database import LOCK_SECONDS, NEXT_GENERATION, Store
from lore_engine.store.session import Session
from lore_engine.store.sqlite.session import SqliteSession
from lore_engine.store.versions import bring_up_to_date, is_current

_PRAGMAS = (
    "page_size = 8192",
    "synchronous = FULL",
    "cache_size = -48000",
    "journal_size_limit = 8000000",
    "threads = 2",
)

_REBUILD = "it is corrupt, or not a store. Move it aside and run `lore ingest`, which builds it again"
_READ_ONLY = "it cannot be opened for writing. Check that its folder exists and that you may write there"
_ADVICE = {
    sqlite3.SQLITE_BUSY: "another process has it locked. Try again when that one is done",
    sqlite3.SQLITE_FULL: "the disk is full. Free some space and try again; nothing was written",
    sqlite3.SQLITE_IOERR: "the disk refused a read or a write. Check its free space; nothing was written",
    sqlite3.SQLITE_CORRUPT: _REBUILD,
    sqlite3.SQLITE_NOTADB: _REBUILD,
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: _READ_ONLY,
}


class SqliteStore(Store):
    def __init__(self, path: Path) -> None:
        self._path = path
        self._logs_ahead = False
        self._idle: list[SqliteSession] = []
        options = {"isolation_level": None, "timeout": LOCK_SECONDS, "cached_statements": 512}
        url = URL.create("sqlite", database=str(path))
        self._engine = create_engine(url, connect_args=options, max_overflow=-1)
        event.listen(self._engine, "connect", _configure)
        with self.reading() as session:
            current = is_current(session)
        if not current:
            with self._transaction("BEGIN IMMEDIATE") as session:
                bring_up_to_date(session, path.name)

    def reading(self) -> AbstractContextManager[Session]:
        return self._transaction("BEGIN")

    @contextmanager
    def _writing(self, journalled: bool) -> Iterator[Session]:
        """A `journalled` write does not wait for the disk a second time: if power fails, it is replayed."""
        synced = not (journalled and self._logs_ahead)
        with self._transaction("BEGIN IMMEDIATE", synced) as session:
            before = session.driver.total_changes
            yield session
            if session.driver.total_changes != before:
                session.run(NEXT_GENERATION)
        if not self._logs_ahead:
            self._log_ahead()

    @contextmanager
    def rehearsing(self) -> Iterator[Session]:
        with self._transaction("BEGIN IMMEDIATE") as session:
            yield session
            session.close_streams()
            session.driver.rollback()

    def caching(self) -> AbstractContextManager[Session]:
        return self._transaction("BEGIN IMMEDIATE")

    def _log_ahead(self) -> None:
        """WAL lets readers and a writer work at once, but writes each page twice. So it waits for the
        first ingest, which is the largest, and before which there is nothing to read.
        """
        # If the store is busy, the next write tries again.
        with suppress(DBAPIError), self._engine.connect() as connection:
            self._logs_ahead = connection.exec_driver_sql("PRAGMA journal_mode = WAL").scalar() == "wal"

    def last_written(self) -> float:
        return self._path.stat().st_mtime

    def close(self) -> None:
        while self._idle:
            self._idle.pop().connection.close()
        self._engine.dispose()

    def _session(self) -> SqliteSession:
        """The one used last, whose cache is warm. SQLAlchemy's pool would cost more than the average query."""
        try:
            return self._idle.pop()
        except IndexError:
            return SqliteSession(self._engine.connect())

    @contextmanager
    def _transaction(self, begin: str, synced: bool = True) -> Iterator[SqliteSession]:
        try:
            session = self._session()
            try:
                if begin != "BEGIN":
                    session.driver.execute(f"PRAGMA synchronous = {'FULL' if synced else 'NORMAL'}")
                session.driver.execute(begin)
                yield session
                session.close_streams()
                session.driver.commit()
            except BaseException:
                session.close_streams()
                session.driver.rollback()
                raise
            finally:
                self._idle.append(session)
        except (DBAPIError, sqlite3.Error) as error:
            if advice := _ADVICE.get(_code(getattr(error, "orig", error))):
                raise StoreError(f"{self._path.name}: {advice}") from error
            raise


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def _code(error: BaseException | None) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF
