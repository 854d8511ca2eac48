"""The store's transactions, whichever database holds it."""

import gc
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from sqlalchemy import update

from lore_engine.store.schema import state
from lore_engine.store.session import Session

STORE_FILE = "lore.db"
LOCK_SECONDS = 120

NEXT_GENERATION = update(state).values(generation=state.c.generation + 1)


class Store(ABC):
    @abstractmethod
    def reading(self) -> AbstractContextManager[Session]:
        """A snapshot, which no writer blocks or changes. It holds every write that has been acknowledged."""

    @contextmanager
    def writing(self, journalled: bool = False) -> Iterator[Session]:
        """The only writer, across processes, until the block ends. An exception writes nothing."""
        with self._writing(journalled) as session, _without_collection():
            yield session

    @abstractmethod
    def rehearsing(self) -> AbstractContextManager[Session]:
        """Like `writing`, but nothing is kept."""

    @abstractmethod
    def caching(self) -> AbstractContextManager[Session]:
        """Like `writing`, for what changes no claim: all that views have worked out stays good."""

    @abstractmethod
    def last_written(self) -> float: ...

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _writing(self, journalled: bool) -> AbstractContextManager[Session]:
        """It raises the generation if anything is written."""


@contextmanager
def _without_collection() -> Iterator[None]:
    """A load makes millions of tuples and no cycles. Searching them for cycles would take a tenth of its time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
