"""A transaction on SQLite's own driver."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain
from typing import Any, cast

from sqlalchemy import ClauseElement, Connection, Index, Table
from sqlalchemy.dialects import sqlite

from lore_engine.store.session import Session
from lore_engine.store.sqlite.text_indexes import TABLES, SqliteTextIndexes

_DIALECT = sqlite.dialect(paramstyle="named")
_ROWS_AT_ONCE = (64, 8, 1)
_SORTING_CACHE = -6000


class SqliteSession(Session):
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.driver = cast(sqlite3.Connection, connection.connection.driver_connection)
        self.texts = SqliteTextIndexes(self, self.driver)
        self._streams: set[sqlite3.Cursor] = set()

    def create_index(self, index: Index) -> None:
        """SQLite sorts runs as large as its cache. Small ones are shared among threads, and spare 70 MB."""
        (usual,) = self.driver.execute("PRAGMA cache_size").fetchone()
        self.driver.execute(f"PRAGMA cache_size = {_SORTING_CACHE}")
        try:
            super().create_index(index)
        finally:
            self.driver.execute(f"PRAGMA cache_size = {usual}")

    def create_own_tables(self) -> None:
        for statement in TABLES:
            self.driver.execute(statement)

    def run(self, statement: ClauseElement, **parameters: Any) -> None:
        self._execute(statement, parameters)

    def run_for_each(self, statement: ClauseElement, parameters: Sequence[dict[str, Any]]) -> None:
        if parameters:
            sql, fixed = _compiled(statement, *parameters[0])
            self.driver.executemany(sql, (fixed | one for one in parameters))

    def rows(self, statement: ClauseElement, **parameters: Any) -> Sequence[Any]:
        return self._execute(statement, parameters).fetchall()

    def stream(self, statement: ClauseElement, **parameters: Any) -> Iterator[Any]:
        self._streams.add(cursor := self._execute(statement, parameters))
        yield from cursor
        self._streams.discard(cursor)

    def insert(
        self, table: Table, columns: Sequence[str], rows: Iterable[Iterable[Any]], **shared: Any
    ) -> None:
        """Binding values is most of a bulk load, so a statement takes many rows, and what they share once."""
        values, common = tuple(chain.from_iterable(rows)), tuple(shared.values())
        done = 0
        for size in _ROWS_AT_ONCE:
            step = size * len(columns)
            if starts := range(done, len(values) - step + 1, step):
                sql = _insertion(table.name, tuple(shared), tuple(columns), size)
                self.driver.executemany(sql, (common + values[at : at + step] for at in starts))
                done = starts[-1] + step

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        self.driver.execute("SAVEPOINT part")
        try:
            yield
        except BaseException:
            if self.driver.in_transaction:  # A full disk ends the whole transaction by itself.
                self.close_streams()
                self.driver.execute("ROLLBACK TO part")
                self.driver.execute("RELEASE part")
            raise
        self.driver.execute("RELEASE part")

    def close_streams(self) -> None:
        # A half-read cursor would pin its connection to this snapshot after the transaction ends.
        while self._streams:
            self._streams.pop().close()

    def _execute(self, statement: ClauseElement, parameters: dict[str, Any]) -> sqlite3.Cursor:
        sql, fixed = _compiled(statement, *parameters)
        return self.driver.execute(sql, fixed | parameters)


@lru_cache(maxsize=4096)
def _compiled(statement: ClauseElement, *given: str) -> tuple[str, dict[str, Any]]:
    """Its SQL, and the values that were written into it."""
    compiled = statement.compile(dialect=_DIALECT, column_keys=list(given))
    expanded = cast(Any, compiled).construct_expanded_state(dict.fromkeys(given))
    return expanded.statement, dict(expanded.parameters)


@lru_cache(maxsize=256)
def _insertion(table: str, shared: tuple[str, ...], columns: tuple[str, ...], rows: int) -> str:
    # A bare ? takes the number after the highest so far, and the first row has named all the shared ones.
    first = ["?"] * (len(shared) + len(columns))
    later = [f"?{number}" for number in range(1, len(shared) + 1)] + ["?"] * len(columns)
    marks = ", ".join(f"({', '.join(row)})" for row in [first] + [later] * (rows - 1))
    # OR FAIL spares SQLite a journal for each statement. A failure rolls the transaction back anyway.
    return f"INSERT OR FAIL INTO {table} ({', '.join((*shared, *columns))}) VALUES {marks}"
