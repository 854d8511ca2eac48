"""One transaction on the store."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain, islice
from typing import Any, TypeVar

from sqlalchemy import Connection, CursorResult, Executable, Table, bindparam, select, update

from lore_engine.store.rows import State
from lore_engine.store.schema import state

T = TypeVar("T")

KEYS: Any = bindparam("keys", expanding=True)
"""The parameter that `Session.among` fills."""

_KEYS_AT_ONCE = 900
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
        self._streams: set[CursorResult[Any]] = set()

    def generation(self) -> int:
        return int(self.scalar(_GENERATION))

    def state(self) -> State:
        return State._make(self.rows(_STATE)[0])

    def set_state(self, **values: Any) -> None:
        self.run(_SET_STATE, **values)

    def run(self, statement: Executable, **parameters: Any) -> None:
        self.connection.execute(statement, parameters)

    def run_for_each(self, statement: Executable, parameters: Sequence[dict[str, Any]]) -> None:
        if parameters:
            self.connection.execute(statement, parameters)

    def run_among(self, statement: Executable, keys: Collection[int], **parameters: Any) -> None:
        for batch in batches(keys, _KEYS_AT_ONCE):
            self.run(statement, keys=batch, **parameters)

    def scalar(self, statement: Executable, **parameters: Any) -> Any:
        return self.connection.execute(statement, parameters).scalar()

    def rows(self, statement: Executable, **parameters: Any) -> Sequence[Any]:
        return self.connection.execute(statement, parameters).all()

    def among(self, statement: Executable, keys: Collection[int], **parameters: Any) -> Iterator[Any]:
        for batch in batches(keys, _KEYS_AT_ONCE):
            yield from self.rows(statement, keys=batch, **parameters)

    def stream(self, statement: Executable, **parameters: Any) -> Iterator[Any]:
        """Rows as they are asked for, so that a first page never costs the whole result."""
        with self.connection.execute(statement, parameters) as result:
            self._streams.add(result)
            size = 64
            while batch := result.fetchmany(size):
                yield from batch
                size = min(size * 2, 8192)
            self._streams.discard(result)

    def insert(
        self, table: Table, columns: Sequence[str], rows: Iterable[Iterable[Any]], **shared: Any
    ) -> None:
        """Inserts rows, which all have the `shared` columns in common.

        Binding values is most of a bulk load. So this goes straight through the driver, many rows to
        a statement, and binds what they share just once.
        """
        values, common = list(chain.from_iterable(rows)), list(shared.values())
        done = 0
        for size in (_ROWS_AT_ONCE, 1):
            step = size * len(columns)
            starts = range(done, len(values) - step + 1, step)
            if starts:
                sql = _insertion(table.name, tuple(shared), tuple(columns), size)
                self.connection.exec_driver_sql(sql, [(*common, *values[at : at + step]) for at in starts])
                done = starts[-1] + step

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """Undoes what was written inside it if an exception leaves it."""
        with self.connection.begin_nested():
            yield

    def close_streams(self) -> None:
        # A half-read cursor would pin its connection to this snapshot after the transaction ends.
        for result in list(self._streams):
            result.close()


@lru_cache(maxsize=256)
def _insertion(table: str, shared: tuple[str, ...], columns: tuple[str, ...], rows: int) -> str:
    # A bare ? takes the number after the highest so far, and the first row has named all the shared ones.
    first = ["?"] * (len(shared) + len(columns))
    later = [f"?{number}" for number in range(1, len(shared) + 1)] + ["?"] * len(columns)
    marks = ", ".join(f"({', '.join(row)})" for row in [first] + [later] * (rows - 1))
    # OR FAIL spares SQLite a journal for each statement. A failure rolls the transaction back anyway.
    return f"INSERT OR FAIL INTO {table} ({', '.join((*shared, *columns))}) VALUES {marks}"
