"""The indexes that outlast a write, and catch up by reading again only the entities that it touched."""

from collections.abc import Callable, Collection, Hashable, Mapping
from typing import Generic, NamedTuple, TypeVar

from lore_engine.store.read.filtered import FilteredReader
from lore_engine.view.cache import SharedCache

T = TypeVar("T")

Among = Collection[int] | None
"""The keys of some entities, or None for all of them."""
Update = Callable[[T, set[int]], T]
"""Returns an index as it now stands, given its earlier self and the touched entities, hidden ones too.

It must leave the earlier one as it is, since a call that began before the write may still be reading that.
"""

_MOST_VIEWERS = 16
_MOST_INDEXES = 128


class _Kept(NamedTuple, Generic[T]):
    contents: T
    generation: int
    basis: object


class LastingIndexes:
    """Each index belongs to one visibility, so a viewer whose access changes starts afresh."""

    def __init__(self) -> None:
        self._viewers = SharedCache(_MOST_VIEWERS)

    def current(
        self,
        reader: FilteredReader,
        name: Hashable,
        build: Callable[[], T],
        update: Update[T],
        basis: object = None,
    ) -> T:
        """Returns an index as it stands for a reader. `basis` is all that it is made from, other than claims."""
        indexes = self._viewers.get_or_compute(reader.outlook, lambda: SharedCache(_MOST_INDEXES))
        kept: _Kept[T] | None = indexes.get(name, None)
        touched = reader.touched_since(kept.generation) if kept and kept.basis == basis else None
        if kept is None or touched is None:
            index = build()
        elif touched:
            index = update(kept.contents, touched)
        else:
            index = kept.contents
        indexes.put(name, _Kept(index, reader.generation(), basis))
        return index


def unless_touched(entity: int, build: Callable[[], T]) -> Update[T]:
    """Returns the update of an index that is made from the claims of one entity."""
    return lambda earlier, touched: build() if entity in touched else earlier


def replaced(earlier: Mapping[int, T], touched: Collection[int], fresh: Mapping[int, T]) -> dict[int, T]:
    """Returns a copy of a mapping by entity, in which the touched have only their fresh values."""
    current = dict(earlier)
    for key in touched:
        current.pop(key, None)
    current.update(fresh)
    return current
