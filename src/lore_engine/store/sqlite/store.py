"""Opens lore.db, runs its transactions, and explains its failures."""

import logging
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from sqlalchemy import URL, create_engine, event
from sqlalchemy.exc import DBAPIError

from lore_engine.model.problem import StoreError
from lore_engine.model.words import as_indexed
from lore_engine.store.database import LOCK_SECONDS, Store
from lore_engine.store.session import Session
from lore_engine.store.sqlite.session import SqliteSession
from lore_engine.store.sqlite.wal import WriteAheadLog, take_write_lock
from lore_engine.store.versions import bring_up_to_date, is_current, refuse_if_newer
from lore_engine.store.write.touched import next_generation

CORRUPT = (
    "it is corrupt, or not a store. Move it aside and run `lore ingest`, which builds it again "
    "with all but its tokens"
)
LOCKED = "another process has it locked. Try again when that one is done"
_REPLACED = "it was moved or deleted while this program had it open. Start the program again"

_READ_ONLY = (
    "it cannot be opened for writing. Check that you may write to its folder, and to each lore.db* in it"
)

_BY_CODE = {
    sqlite3.SQLITE_BUSY: LOCKED,
    sqlite3.SQLITE_FULL: "the disk is full. Free some space and try again; nothing was written",
    sqlite3.SQLITE_IOERR: "the disk refused a read or a write. Check its free space; nothing was written",
    sqlite3.SQLITE_CORRUPT: CORRUPT,
    sqlite3.SQLITE_NOTADB: CORRUPT,
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: _READ_ONLY,
}

T = TypeVar("T")

log = logging.getLogger("lore")

_OLDEST_SQLITE = (3, 35)
"""The first that has RETURNING."""

_PRAGMAS = (
    "page_size = 8192",
    "cache_size = -48000",
    "journal_size_limit = 8000000",
    "threads = 2",
    "fullfsync = ON",  # Without it, macOS leaves a commit in the drive's cache.
)
_BUSY_SECONDS, _SILENT_SECONDS = 0.5, 5
_MOST_READERS = 8
"""Each has a cache of its own, and Python runs one at a time anyway."""


def advice_on(error: Exception) -> str | None:
    """Returns what to tell the user about an error, or None if it can only be a bug."""
    cause = getattr(error, "orig", error)
    if str(cause).startswith("Could not decode to UTF-8"):  # The driver's own, which has no code.
        return CORRUPT
    return _BY_CODE.get(getattr(cause, "sqlite_errorcode", 0) & 0xFF)


class SqliteStore(Store):
    """A store in one SQLite file, which several processes may have open."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._inode: int | None = None
        """The file's inode, while the store is open."""
        self._idle: list[SqliteSession] = []
        # SQLite's waiters poll, so that one may starve. This process's own writers queue here.
        self._writers, self._readers = threading.Semaphore(1), threading.Semaphore(_MOST_READERS)
        options = {"isolation_level": None, "timeout": _BUSY_SECONDS, "cached_statements": 512}
        url = URL.create("sqlite", database=str(path))
        self._engine = create_engine(url, connect_args=options, max_overflow=-1)
        event.listen(self._engine, "connect", configure)
        self._wal = WriteAheadLog(self._engine, path)
        try:
            self._open()
        except BaseException:
            self.close()
            raise

    @contextmanager
    def reading(self) -> Iterator[Session]:
        self._take_turn(self._readers)
        try:
            with self._transaction("BEGIN") as session:
                yield session
        finally:
            self._readers.release()

    @contextmanager
    def _writing(self, journalled: bool) -> Iterator[Session]:
        """A `journalled` write does not wait for the disk a second time: if power fails, it is replayed."""
        with self._exclusive(synced=not (journalled and self._wal.is_on)) as session:
            before = session.driver.total_changes
            yield session
            if session.driver.total_changes != before:
                next_generation(session)
        self._wal.start()

    @contextmanager
    def dry_run(self) -> Iterator[Session]:
        with self._exclusive() as session:
            yield session
            session.close_streams()
            session.driver.rollback()

    def caching(self) -> AbstractContextManager[Session]:
        return self._exclusive()

    def last_written(self) -> float:
        return self._path.stat().st_mtime

    def close(self) -> None:
        while self._idle:
            self._idle.pop().connection.close()
        self._engine.dispose()
        self._inode = None

    def _open(self) -> None:
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            needed = ".".join(map(str, _OLDEST_SQLITE))
            raise StoreError(
                f"this Python has SQLite {sqlite3.sqlite_version}; use one with {needed} or later"
            )
        with self._transaction("BEGIN") as session:
            current = is_current(session)
            self._wal.is_on = _is_wal(session)
        if not current:
            with self._exclusive() as session:
                if not _is_wal(session):
                    # A process that still has a deleted store open would share this file with the new one.
                    with suppress(OSError):
                        Path(f"{self._path}-shm").unlink()
                bring_up_to_date(session, self._path.name)
        self._inode = self._inode_now()

    @contextmanager
    def _exclusive(self, synced: bool = True) -> Iterator[SqliteSession]:
        with self._sole_writer():
            # Only EXTRA makes a commit outlast a power cut before the store has turned to WAL.
            synchronous = f"PRAGMA synchronous = {'EXTRA' if synced else 'NORMAL'}"
            with self._transaction(synchronous, "BEGIN IMMEDIATE") as session:
                yield session
            self._wal.shorten()

    @contextmanager
    def _sole_writer(self) -> Iterator[None]:
        """Keeps every other thread and process from committing or checkpointing. `wal.py` says why."""
        self._take_turn(self._writers)
        try:
            self._refuse_if_replaced()
            with self._explained():
                lock = self._retrying(lambda: take_write_lock(self._path, _BUSY_SECONDS))
            with closing(lock):
                yield
        finally:
            self._writers.release()

    def _take_turn(self, queue: threading.Semaphore) -> None:
        if not queue.acquire(timeout=LOCK_SECONDS):
            raise self._failure(LOCKED)

    @contextmanager
    def _transaction(self, *beginning: str) -> Iterator[SqliteSession]:
        with self._explained():
            session = self._retrying(lambda: self._begun(beginning))
            try:
                yield session
                session.close_streams()
                self._retrying(session.driver.commit)
            finally:
                self._put_back(session)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, sqlite3.Error) as error:
            if advice := advice_on(error):
                raise self._failure(advice) from error
            raise

    def _begun(self, beginning: tuple[str, ...]) -> SqliteSession:
        """Returns a session that has taken its lock by a first read, so that no later statement waits."""
        self._refuse_if_replaced()
        session = self._session()
        try:
            for statement in beginning:
                session.driver.execute(statement)
            if self._inode is None:
                session.driver.execute("PRAGMA schema_version").fetchall()
            else:
                refuse_if_newer(session, self._path.name)
        except BaseException:
            self._put_back(session)
            raise
        return session

    def _retrying(self, attempt: Callable[[], T]) -> T:
        """Retries while the store is locked. SQLite's own wait would say nothing, and ignore Ctrl-C."""
        start, has_told = time.monotonic(), False
        while True:
            try:
                return attempt()
            except (DBAPIError, sqlite3.Error) as error:
                waited = time.monotonic() - start
                if advice_on(error) != LOCKED or waited > LOCK_SECONDS:
                    raise
            if waited > _SILENT_SECONDS and not has_told:
                log.warning("Waiting for another process to finish with %s.", self._path.name)
                has_told = True
            time.sleep(0.001)

    def _session(self) -> SqliteSession:
        """Returns the session used last, whose cache is warm. SQLAlchemy's pool costs more than most queries."""
        with suppress(IndexError):
            return self._idle.pop()
        try:
            return SqliteSession(self._engine.connect())
        except UnicodeDecodeError:  # SQLite's own message quotes the part of the schema that it cannot read.
            raise self._failure(CORRUPT) from None

    def _put_back(self, session: SqliteSession) -> None:
        session.close_streams()
        session.driver.rollback()
        self._idle.append(session)

    def _refuse_if_replaced(self) -> None:
        if self._inode is not None and self._inode != self._inode_now():
            raise self._failure(_REPLACED)

    def _inode_now(self) -> int | None:
        try:
            return self._path.stat().st_ino
        except OSError:
            return None

    def _failure(self, advice: str) -> StoreError:
        return StoreError(f"{self._path.name}: {advice}")


def configure(connection: sqlite3.Connection, _record: object) -> None:
    connection.create_function("as_indexed", 1, lambda text: text and as_indexed(text), deterministic=True)
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def _is_wal(session: SqliteSession) -> bool:
    return session.driver.execute("PRAGMA journal_mode").fetchall() == [("wal",)]
