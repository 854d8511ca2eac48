"""One transaction on the store.

Statements are written in SQLAlchemy Core, compiled once, and run on the driver itself. Core's own
execution costs several times what a point query does, and a call makes a dozen of those.
"""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain, islice
from typing import Any, TypeVar, cast

from sqlalchemy import ClauseElement, Connection, Table, bindparam, func, select, update
from sqlalchemy.dialects import sqlite

from lore_engine.store.rows import State
from lore_engine.store.schema import state

T = TypeVar("T")

KEYS: Any = select(func.json_each(bindparam("keys")).table_valued("value").c.value)
"""The keys that `Session.among` is given. They are one parameter, so that one statement serves any number."""

_DIALECT = sqlite.dialect(paramstyle="named")
_KEYS_AT_ONCE = 5000
_ROWS_AT_ONCE = 32
_GENERATION = select(state.c.generation)
_STATE = select(*(state.c[name] for name in State._fields))
_SET_STATE = update(state)


def batches(things: Iterable[T], size: int) -> Iterator[list[T]]:
    iterator = iter(things)
    while batch := list(islice(iterator, size)):
        yield batch


class Session:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.driver = cast(sqlite3.Connection, connection.connection.driver_connection)
        self._streams: set[sqlite3.Cursor] = set()

    def generation(self) -> int:
        return int(self.scalar(_GENERATION))

    def state(self) -> State:
        return State._make(self.rows(_STATE)[0])

    def set_state(self, **values: Any) -> None:
        self.run(_SET_STATE, **values)

    def run(self, statement: ClauseElement, **parameters: Any) -> None:
        self._execute(statement, parameters)

    def run_for_each(self, statement: ClauseElement, parameters: Sequence[dict[str, Any]]) -> None:
        if parameters:
            sql, fixed = _compiled(statement, *parameters[0])
            self.driver.executemany(sql, (fixed | one for one in parameters))

    def run_among(self, statement: ClauseElement, keys: Collection[int], **parameters: Any) -> None:
        list(self.among(statement, keys, **parameters))

    def scalar(self, statement: ClauseElement, **parameters: Any) -> Any:
        return next((row[0] for row in self.rows(statement, **parameters)), None)

    def rows(self, statement: ClauseElement, **parameters: Any) -> Sequence[Any]:
        return self._execute(statement, parameters).fetchall()

    def among(self, statement: ClauseElement, keys: Collection[int], **parameters: Any) -> Iterator[Any]:
        for batch in batches(keys, _KEYS_AT_ONCE):
            yield from self.rows(statement, keys=json.dumps(batch), **parameters)

    def stream(self, statement: ClauseElement, **parameters: Any) -> Iterator[Any]:
        """Rows as they are asked for, so that a first page never costs the whole result."""
        self._streams.add(cursor := self._execute(statement, parameters))
        yield from cursor
        self._streams.discard(cursor)

    def insert(
        self, table: Table, columns: Sequence[str], rows: Iterable[Iterable[Any]], **shared: Any
    ) -> None:
        """Inserts rows, which all have the `shared` columns in common.

        Binding values is most of a bulk load, so a statement takes many rows, and what they share once.
        """
        values, common = tuple(chain.from_iterable(rows)), tuple(shared.values())
        done = 0
        for size in (_ROWS_AT_ONCE, 1):
            step = size * len(columns)
            if starts := range(done, len(values) - step + 1, step):
                sql = _insertion(table.name, tuple(shared), tuple(columns), size)
                self.driver.executemany(sql, (common + values[at : at + step] for at in starts))
                done = starts[-1] + step

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """Undoes what was written inside it if an exception leaves it."""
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
