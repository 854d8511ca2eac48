"""What a writer keeps in memory from one write to the next, and mends for the entities that were touched."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from typing import Generic, NamedTuple, Protocol, TypeVar, cast

from lore_engine.store.session import Session
from lore_engine.store.write.touched import touched_since, touched_so_far


class Index(Protocol):
    """Something that is made from the claims of each entity, and the references to it."""

    def follow(self, session: Session, entities: Collection[int]) -> None:
        """Reads these entities again."""


T = TypeVar("T", bound=Index)


class _Kept(NamedTuple):
    contents: Index
    basis: object
    generation: int
    uncommitted: set[int]
    """The entities that it read from within a write, which may have been rolled back since."""


def kept_index(session: Session, key: Hashable, build: Callable[[], T], basis: object = None) -> T:
    """Returns an index as the write now stands. `basis` is all that it is made from, other than the store."""
    if session.kept is None:
        return build()
    kept, own = session.kept.pop(key, None), touched_so_far(session)
    if own is None:
        return build()
    since = touched_since(session, kept.generation) if kept and kept.basis is basis else None
    if kept is None or since is None:
        index = build()
    else:
        index = cast(T, kept.contents)
        index.follow(session, since | own | kept.uncommitted)
    session.kept[key] = _Kept(index, basis, session.generation(), own)
    return index


Row = TypeVar("Row")
ReadRows = Callable[[Session, Collection[int] | None], Iterable[tuple[int, Row]]]
"""Yields some rows, each after its entity: those of the entities given, or of all for None."""


class _Rows(Generic[Row]):
    def __init__(self, session: Session, read: ReadRows[Row]) -> None:
        self.by_entity: dict[int, list[Row]] = {}
        self._read = read
        self.follow(session, None)

    def follow(self, session: Session, entities: Collection[int] | None) -> None:
        for entity in entities or ():
            self.by_entity.pop(entity, None)
        for entity, row in self._read(session, entities):
            self.by_entity.setdefault(entity, []).append(row)


def kept_rows(session: Session, read: ReadRows[Row], basis: object = None) -> Mapping[int, list[Row]]:
    """Returns the few rows that only a scan of the store would find. They hold until it is called again."""
    return kept_index(session, read, lambda: _Rows(session, read), basis).by_entity
