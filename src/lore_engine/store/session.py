"""One transaction on the store."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import Connection, CursorResult, Executable, Table, bindparam, select

from lore_engine.store.schema import state

T = TypeVar("T")

KEYS: Any = bindparam("keys", expanding=True)
"""The parameter that `Session.among` fills."""

_KEYS_AT_ONCE = 900
_GENERATION = select(state.c.generation)
_CONFIG = select(state.c.config)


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

    def config(self) -> str | None:
        """The last good lore.yaml; None until the first ingest."""
        text: str | None = self.scalar(_CONFIG)
        return text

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

    def insert(self, table: Table, columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
        """Straight through the driver, which is several times faster than Core on bulk loads."""
        if rows:
            marks = ", ".join("?" * len(columns))
            sql = f"INSERT INTO {table.name} ({', '.join(columns)}) VALUES ({marks})"
            self.connection.exec_driver_sql(sql, rows)

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """Undoes what was written inside it if an exception leaves it."""
        with self.connection.begin_nested():
            yield

    def close_streams(self) -> None:
        # A half-read cursor would pin its connection to this snapshot after the transaction ends.
        for result in list(self._streams):
            result.close()
