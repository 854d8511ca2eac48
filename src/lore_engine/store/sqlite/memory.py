"""A private store in memory, which is filled once and then only read."""

import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, StaticPool, create_engine, event

from lore_engine.store.session import Session
from lore_engine.store.sqlite.session import SqliteSession
from lore_engine.store.sqlite.store import configure
from lore_engine.store.versions import bring_up_to_date


class MemoryStore:
    """An empty store, with one connection that threads take in turn."""

    def __init__(self) -> None:
        options = {"isolation_level": None, "check_same_thread": False, "cached_statements": 512}
        engine = create_engine("sqlite://", connect_args=options, poolclass=StaticPool)
        event.listen(engine, "connect", configure)
        self._session = SqliteSession(engine.connect())
        self._lock = threading.Lock()
        # Only the last thread to let go of the store knows that nobody is reading it. With `__del__`, the
        # collector of Python 3.13 and later may close the driver's connection first.
        weakref.finalize(self, _close, self._session.connection).atexit = False
        bring_up_to_date(self._session, "memory")

    @contextmanager
    def session(self) -> Iterator[Session]:
        with self._lock:
            self._session.driver.execute("BEGIN")
            try:
                yield self._session
            finally:
                self._session.close_streams()
                self._session.driver.commit()


def _close(connection: Connection) -> None:
    connection.close()
    connection.engine.dispose()
