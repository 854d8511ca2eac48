"""The store's transactions, whichever database holds it."""

import gc
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from typing import Any

from lore_engine.store.session import Session
from lore_engine.store.written import WrittenRows

STORE_FILE = "lore.db"
LOCK_SECONDS = 120


class Store(ABC):
    """A world's database, which hands out one session for each transaction."""

    @abstractmethod
    def reading(self) -> AbstractContextManager[Session]:
        """Opens a snapshot, which no writer blocks or changes, and which holds every acknowledged write."""

    @contextmanager
    def writing(self, journalled: bool = False) -> Iterator[Session]:
        """Opens a write that excludes all others, across processes. An exception writes nothing."""
        with self._writing(journalled) as session, without_collection():
            session.written, session.kept = WrittenRows(), self._kept
            try:
                yield session
            finally:
                session.kept = None

    @cached_property
    def _kept(self) -> dict[Any, Any]:
        return {}

    @abstractmethod
    def dry_run(self) -> AbstractContextManager[Session]:
        """Opens a write that is always rolled back."""

    @abstractmethod
    def caching(self) -> AbstractContextManager[Session]:
        """Opens a write that changes no claim, so the generation stays and views keep their caches."""

    @abstractmethod
    def last_written(self) -> float: ...

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _writing(self, journalled: bool) -> AbstractContextManager[Session]:
        """Opens a write, and raises the generation if anything is written."""


@contextmanager
def without_collection() -> Iterator[None]:
    """Pauses the garbage collector, which would take a tenth of a load's time and find no cycles."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
