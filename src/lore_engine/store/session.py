"""The interface of one transaction on the store, and of its search indexes.

Statements are written in SQLAlchemy Core, compiled once, and run on the driver itself. Core's own
execution costs several times what a point query does, and a call makes a dozen of those.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import chain, islice
from typing import Any, Protocol, TypeVar

from pydantic_core import to_json
from sqlalchemy import ClauseElement, Connection, Index, Select, Table, select, update

from lore_engine.store.dialects import Listed
from lore_engine.store.rows import State
from lore_engine.store.schema import state
from lore_engine.store.written import WrittenRows

Texts = Select[*tuple[Any, ...]]
"""Gives the id and the text of some claims."""

T = TypeVar("T")

KEYS: Any = Listed("keys")
"""The keys that `Session.among` is given."""

_KEYS_AT_ONCE = 5000
_GENERATION = select(state.c.generation)
_STATE = select(*(state.c[name] for name in State._fields))
_SET_STATE = update(state)


class TextIndexes(Protocol):
    """What each database offers for finding text. The results are not filtered for any viewer."""

    def add_words(self, index: str, texts: Texts, **parameters: Any) -> None: ...

    def forget_words(self, index: str, texts: Texts, claim_ids: Collection[int]) -> None:
        """Removes claims from an index. `texts` takes their ids as its KEYS."""

    def empty_words(self, index: str) -> None: ...

    def phrase(self, phrases: Sequence[str]) -> str | None:
        """A query for what holds all these, each with its words in order and in any of their forms."""

    def holding(self, index: str, words: str) -> list[int]:
        """The claims that hold one phrase."""

    def holders(self, words: str) -> str:
        """The id of each passage that holds a phrase, with spaces between. It is quicker than `uses`."""

    def uses(self, word: str) -> str:
        """The id of a passage for each time that it uses a word, in any of its forms, with spaces between."""

    def has_substrings(self) -> bool: ...

    def start_substrings(self, entries: Iterable[tuple[int, str]]) -> None: ...

    def add_substrings(self, entries: Iterable[tuple[int, str]]) -> None: ...

    def forget_substrings(self, entries: Iterable[tuple[int, str]]) -> None: ...

    def trigrams(self, text: str) -> str:
        """A query for whatever may hold this text, which has three letters or more."""

    def empty(self) -> None: ...


def listed(numbers: Iterable[int]) -> str:
    """The value of a `Listed` parameter."""
    return to_json(list(numbers)).decode()


def batches(things: Iterable[T], size: int) -> Iterator[list[T]]:
    iterator = iter(things)
    while batch := list(islice(iterator, size)):
        yield batch


class VectorIndex(Protocol):
    """A database's own search for similar vectors."""

    def add(self, model: int, digests: Collection[int]) -> None:
        """Takes in vectors that have just been stored."""

    def nearest(
        self, model: int, query: bytes, digests: Collection[int], most: int, exact: bool
    ) -> dict[int, float]:
        """Returns the digests, among these, whose vectors have the greatest dot products with a query."""


class Session(ABC):
    """One transaction, in either database."""

    connection: Connection
    texts: TextIndexes
    vectors: VectorIndex | None = None
    """None where the reader has to compare vectors itself."""
    is_shared = False
    """Whether the store stands apart from the world's folder. If so, it holds the journal itself."""
    may_drop_indexes = True
    """False where that would stop readers until the write is done."""
    kept: dict[Any, Any] | None = None
    """During a write, what this process's writer keeps in memory from one to the next."""
    written = WrittenRows(is_complete=False)
    """Only a write that will be committed keeps a list."""

    def generation(self) -> int:
        return int(self.scalar(_GENERATION))

    def state(self) -> State:
        return State._make(self.rows(_STATE)[0])

    def set_state(self, **values: Any) -> None:
        self.run(_SET_STATE, **values)

    def origin(self) -> str:
        """The folder that a shared store was last filled from."""
        return ""

    def note_origin(self, folder: str) -> None:  # noqa: B027
        """Records the folder that filled a shared store. A store inside its folder records nothing."""

    def flush(self) -> None:  # noqa: B027
        """Sends any inserted rows that are being held back."""

    def create_index(self, index: Index) -> None:
        self.flush()
        with self.sorting_much():
            index.create(self.connection)

    def sorting_much(self) -> AbstractContextManager[None]:
        """Saves memory while a whole table is sorted."""
        return nullcontext()

    def insert_columns(self, table: Table, columns: Mapping[str, Sequence[Any]], **shared: Any) -> None:
        """Does what `insert` does, with values that are given a column at a time."""
        self.insert(table, list(columns), zip(*columns.values(), strict=True), **shared)

    def run_among(self, statement: ClauseElement, keys: Collection[int], **parameters: Any) -> None:
        list(self.among(statement, keys, **parameters))

    def scalar(self, statement: ClauseElement, **parameters: Any) -> Any:
        rows = self.rows(statement, **parameters)
        return rows[0][0] if rows else None

    def among(self, statement: ClauseElement, keys: Collection[int], **parameters: Any) -> Iterator[Any]:
        if len(keys) > _KEYS_AT_ONCE:
            parts = (self.among(statement, batch, **parameters) for batch in batches(keys, _KEYS_AT_ONCE))
            return chain.from_iterable(parts)
        return iter(self.rows(statement, keys=listed(keys), **parameters) if keys else ())

    def all_or_among(
        self, statement: ClauseElement, keys: Collection[int] | None, **parameters: Any
    ) -> Iterator[Any]:
        """Returns what `among` does, or all the rows of a statement that takes no keys, for None."""
        return (
            iter(self.rows(statement, **parameters))
            if keys is None
            else self.among(statement, keys, **parameters)
        )

    @abstractmethod
    def run(self, statement: ClauseElement, **parameters: Any) -> None: ...

    @abstractmethod
    def run_for_each(self, statement: ClauseElement, parameters: Sequence[dict[str, Any]]) -> None: ...

    @abstractmethod
    def rows(self, statement: ClauseElement, **parameters: Any) -> Sequence[Any]: ...

    @abstractmethod
    def stream(self, statement: ClauseElement, **parameters: Any) -> Iterator[Any]:
        """Yields rows as they are asked for, so that a first page never costs the whole result."""

    @abstractmethod
    def close_streams(self) -> None: ...

    @abstractmethod
    def insert(
        self, table: Table, columns: Sequence[str], rows: Iterable[Iterable[Any]], **shared: Any
    ) -> None:
        """Inserts rows, which all have the `shared` columns in common."""

    @abstractmethod
    def savepoint(self) -> AbstractContextManager[None]:
        """Undoes what was written inside it if an exception leaves it."""

    @abstractmethod
    def create_own_tables(self) -> None:
        """Adds to a new store what only this kind of database has."""
