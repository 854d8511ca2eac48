"""Running statements and copying rows over one psycopg connection."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any, cast

import psycopg
from sqlalchemy import ClauseElement, Connection, Table, TableClause

from lore_engine.store.postgres.compiling import compiled
from lore_engine.store.postgres.values import adapt, copy_lines
from lore_engine.store.session import Session

_FIRST_ROWS = 250
_ROWS_AT_ONCE = 2000
_FEW_ROWS = 500
_MOST_WAITING = 10_000


class PostgresConnection(Session):
    """It lasts as long as its connection, through many transactions."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.driver = cast(psycopg.Connection[Any], connection.connection.driver_connection)
        self.has_written = False
        self._cursor = psycopg.RawCursor(self.driver)
        adapt(self._cursor.adapters)
        self._stream_numbers = count()
        self._waiting: dict[tuple[str, tuple[str, ...]], list[bytes]] = {}
        self._added: Counter[str] = Counter()
        self._analysed: dict[str, float] = {}

    def script(self, sql: str) -> None:
        """Runs statements that have no parameters, in one round trip."""
        self.flush()
        self._cursor.execute(sql.encode(), prepare=False)

    def query(self, sql: str, *values: Any, prepare: bool = True) -> list[Any]:
        self.flush(sql)
        cursor = self._cursor.execute(sql.encode(), values, prepare=prepare)
        return cursor.fetchall() if cursor.pgresult and cursor.pgresult.nfields else []

    def run(self, statement: ClauseElement, **parameters: Any) -> None:
        self.rows(statement, **parameters)

    def run_for_each(self, statement: ClauseElement, parameters: Sequence[dict[str, Any]]) -> None:
        if parameters:
            plan = compiled(statement, *parameters[0])
            self.flush(plan.sql)
            self._cursor.executemany(plan.sql.encode(), map(plan.values, parameters))
            self.has_written = True

    def rows(self, statement: ClauseElement, **parameters: Any) -> Sequence[Any]:
        plan = compiled(statement, *parameters)
        rows = self.query(plan.sql, *plan.values(parameters))
        if statement.is_dml and self._cursor.rowcount:
            self.has_written = True
        return rows

    def stream(self, statement: ClauseElement, **parameters: Any) -> Iterator[Any]:
        """A cursor costs a fresh plan and three round trips, so it is kept for results that prove long."""
        plan = compiled(statement, *parameters)
        values = plan.values(parameters)
        rows = self.query(f"SELECT * FROM ({plan.sql}) found LIMIT {_FIRST_ROWS}", *values)
        if len(rows) < _FIRST_ROWS:
            yield from rows
            return
        name, size = f"stream_{next(self._stream_numbers)}", _FIRST_ROWS
        self.query(f"DECLARE {name} NO SCROLL CURSOR FOR {plan.sql}", *values, prepare=False)
        while rows := self.query(f"FETCH {size} FROM {name}", prepare=False):
            yield from rows
            size = _ROWS_AT_ONCE
        self.script(f"CLOSE {name}")

    def close_streams(self) -> None:
        self.script("CLOSE ALL")

    def insert(
        self, table: Table | TableClause, columns: Sequence[str], rows: Iterable[Iterable[Any]], **shared: Any
    ) -> None:
        """Rows wait until their table is read, so that a load makes a few long copies and not many short ones."""
        if lines := copy_lines(shared.values(), rows):
            waiting = self._waiting.setdefault((table.name, (*shared, *columns)), [])
            waiting += lines
            self.has_written = True
            if len(waiting) > _MOST_WAITING:
                self.flush(table.name)

    def flush(self, sql: str | None = None) -> None:
        """Sends the rows that wait for any table that a statement names; or all of them."""
        for table, columns in [key for key in self._waiting if sql is None or key[0] in sql]:
            if lines := self._waiting.pop((table, columns), None):
                names = ", ".join(f'"{name}"' for name in columns)
                with self._cursor.copy(f"COPY {table} ({names}) FROM STDIN".encode()) as copy:
                    copy.write(b"".join(lines))
                self._note_growth(table, len(lines))

    def roll_back(self) -> None:
        self._waiting.clear()
        self.driver.rollback()

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        self.script("SAVEPOINT part")
        try:
            yield
        except BaseException:
            self._waiting.clear()
            with suppress(psycopg.OperationalError):  # A lost connection has undone everything.
                self.script("ROLLBACK TO part; RELEASE part")
            raise
        self.script("RELEASE part")

    def _note_growth(self, table: str, rows: int) -> None:
        """Plans that were made for a small table are ruinous in a large one, and autovacuum sees only commits."""
        self._added[table] += rows
        if self._added[table] > max(_FEW_ROWS, self._analysed.get(table, 0)):
            size = "SELECT reltuples FROM pg_class WHERE oid = $1::regclass"
            [(self._analysed[table],)] = self.query(size, table)
            if self._added[table] > self._analysed[table]:
                self.script(f"ANALYZE {table}")
                del self._added[table]
