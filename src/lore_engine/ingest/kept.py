"""What a writer keeps in memory from one write to the next, and mends for the entities that were touched."""

from collections.abc import Callable, Collection, Hashable
from typing import NamedTuple, Protocol, TypeVar

from lore_engine.model.config import Config
from lore_engine.store.session import Session
from lore_engine.store.write.touched import touched_since, touched_so_far


class Index(Protocol):
    """Something that is made from the values of each entity."""

    def follow(self, session: Session, entities: Collection[int]) -> None:
        """Reads these entities again."""


T = TypeVar("T", bound=Index)


class _Kept(NamedTuple):
    contents: Index
    config: Config
    generation: int
    uncommitted: set[int]
    """The entities that it read from within a write, which may have been rolled back since."""


def kept_index(session: Session, config: Config, key: Hashable, build: Callable[[], T]) -> T:
    """Returns an index as the write now stands. It is built afresh only if the changes cannot be told."""
    if session.kept is None:
        return build()
    kept, own = session.kept.pop(key, None), touched_so_far(session)
    if own is None:
        return build()
    since = touched_since(session, kept.generation) if kept and kept.config is config else None
    if since is None:
        index = build()
    else:
        index = kept.contents
        index.follow(session, since | own | kept.uncommitted)
    session.kept[key] = _Kept(index, config, session.generation(), own)
    return index
