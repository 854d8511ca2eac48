"""A pool of connections to one PostgreSQL server, which reconnects after a restart and explains failures."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

import psycopg
from psycopg import OperationalError
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy import Connection, create_engine, exc
from sqlalchemy.exc import TimeoutError as PoolTimeoutError

from lore_engine.model.problem import StoreError
from lore_engine.store.database import LOCK_SECONDS
from lore_engine.store.postgres.session import PostgresSession

_DOWN = "PostgreSQL does not answer. Check that it is running, and the host and port; then try again"
_BUSY = "PostgreSQL has no connection to spare. Try again, or raise its max_connections"
_BAD_URL = (
    "this cannot be read; write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
    "with any odd character percent-encoded, and check its options"
)
_TOO_LONG = "the server ended a long transaction. Raise its {}"
_PASSWORD = "PostgreSQL refused the user name or the password"

_BY_STATE = {
    "25006": "this server is read-only. Name the primary",
    "25P03": _TOO_LONG.format("idle_in_transaction_session_timeout"),
    "25P04": _TOO_LONG.format("transaction_timeout"),
    "3F000": "the schema in its search_path does not exist. Create it",
    "40001": "the replica cancelled this read. Try again, and turn its hot_standby_feedback on",
    "40P01": "this met another process that was rebuilding the store. Try again",
    "42501": "this user may not do that. Make it the owner of the database",
    "42P07": "the database holds another program's tables. Give the world a database of its own",
    "53100": "the server's disk is full. Free some space and try again; nothing was written",
    "53200": "the server ran out of memory; nothing was written",
    "54000": "a type, a key or a relation has a name too long to index. Shorten it to under 2,000 bytes",
    "55P03": "another process has the store locked. Try again when that one is done",
    "57014": "the server cancelled a statement. Try again, or raise its statement_timeout",
}
# A refused connection has words, but no state.
_BY_WORDS = {
    "authentication failed": _PASSWORD,
    "no password supplied": _PASSWORD,
    "pg_hba.conf": "PostgreSQL admits no such user from this host. Check its pg_hba.conf, and `sslmode`",
    "certificate": "the server's certificate cannot be verified. Check `sslmode` and `sslrootcert`",
    "SSL was required": "the server does not offer TLS, which `sslmode` asks for",
    "does not exist": "the server has no such database, or no such user. Create it, or correct the name",
    "too many": _BUSY,
    "connection slots": _BUSY,
    "invalid ": _BAD_URL,
}

_DEFAULTS: dict[str, Any] = {
    "application_name": "lore",
    "connect_timeout": 5,
    # A server that vanishes without a word is given up within half a minute.
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    # Keepalives are sent only while nothing waits to be acknowledged. This covers the other times.
    "tcp_user_timeout": 30_000,
}
_SETTINGS = {
    # Planning a viewer's statement, let alone compiling it, takes far longer than running it.
    "plan_cache_mode": "force_generic_plan",
    "jit": "off",
    "max_parallel_workers_per_gather": 0,
    "random_page_cost": 1.1,
    "work_mem": "32MB",
    "default_statistics_target": 20,
    "standard_conforming_strings": "on",
    "client_min_messages": "error",
    "lock_timeout": f"{LOCK_SECONDS}s",
    # And a client that vanishes gives up the writers' lock.
    "tcp_keepalives_idle": 10,
    "tcp_keepalives_interval": 5,
    "tcp_keepalives_count": 3,
    "tcp_user_timeout": 30_000,
}


def advice_on(error: BaseException | None) -> str | None:
    """Returns what to tell the user, or None for a bug. PostgreSQL's own message may quote the URL, or lore."""
    if isinstance(error, PoolTimeoutError):
        return "every connection has been busy for too long. Try again"
    if advice := _BY_STATE.get(getattr(error, "sqlstate", "")):
        return advice
    if isinstance(error, OperationalError):
        return next((advice for words, advice in _BY_WORDS.items() if words in str(error)), _DOWN)
    return None


@dataclass(frozen=True)
class Address:
    """A server's URL and its variable. Messages quote no part of it, as a password can run into the others."""

    variable: str
    url: str = field(repr=False)

    def options(self) -> dict[str, Any]:
        with suppress(psycopg.ProgrammingError, ValueError):
            if self.url.startswith(("postgresql://", "postgres://")):
                return _DEFAULTS | conninfo_to_dict(self.url) | {"client_encoding": "utf8"}
        raise StoreError(f"{self.variable}: {_BAD_URL}")


class Pool:
    """Lends out sessions, and turns their failures into `StoreError`."""

    def __init__(self, address: Address, size: int) -> None:
        self._variable, self._options = address.variable, address.options()
        self._engine = create_engine(
            "postgresql+psycopg://",
            creator=self._connect,
            isolation_level="AUTOCOMMIT",
            use_native_hstore=False,
            pool_size=size,
            max_overflow=0,
            pool_timeout=LOCK_SECONDS,
            pool_use_lifo=True,
            pool_reset_on_return=None,
        )

    @contextmanager
    def session(self, begin: str) -> Iterator[PostgresSession]:
        """Lends a session that has run `begin`. A transaction that the caller leaves open is rolled back."""
        try:
            session = self._begun(begin)
            try:
                yield session
            finally:
                _give_back(session)
        except (psycopg.Error, exc.DBAPIError, exc.TimeoutError) as error:
            if advice := advice_on(getattr(error, "orig", error)):
                raise StoreError(f"{self._variable}: {advice}") from None
            raise

    def close(self) -> None:
        self._engine.dispose()

    def _begun(self, begin: str) -> PostgresSession:
        """Returns a session that has run `begin`, skipping idle connections that died with their server."""
        while True:
            connection = self._engine.connect()
            is_new = "session" not in connection.info
            session = _session_on(connection)
            try:
                session.script(begin)
            except BaseException as error:
                was_stale = isinstance(error, psycopg.Error) and session.driver.broken and not is_new
                _give_back(session)
                if not was_stale:
                    raise
            else:
                return session

    def _connect(self) -> psycopg.Connection[Any]:
        try:
            driver = psycopg.connect(autocommit=True, **self._options)
        except (psycopg.ProgrammingError, UnicodeError):  # An option's value, or the host's name.
            raise StoreError(f"{self._variable}: {_BAD_URL}") from None
        if driver.info.parameter_status("server_encoding") != "UTF8":
            driver.close()
            raise StoreError(
                f"{self._variable}: the database is not in UTF-8; create it with ENCODING 'UTF8'"
            )
        driver.prepared_max = 512
        driver.execute("; ".join(f"SET {name} = '{value}'" for name, value in _SETTINGS.items()).encode())
        return driver


def _session_on(connection: Connection) -> PostgresSession:
    if "session" not in connection.info:
        connection.info["session"] = PostgresSession(connection)
    session: PostgresSession = connection.info["session"]
    session.connection = connection
    return session


def _give_back(session: PostgresSession) -> None:
    try:
        session.roll_back()
    except psycopg.Error:
        session.connection.invalidate()
    finally:
        session.connection.close()
