"""Sorts instants by what is certain of their order, and otherwise leaves them as they were given."""

from bisect import bisect_right, insort
from collections.abc import Sequence

from lore_engine.time.instant import Limit, precedes


def in_order(instants: Sequence[Limit]) -> list[int]:
    """Returns the places of some instants, each before all that it certainly precedes.

    `Limit.position` would do, but it counts the scenes that lie between, hidden ones too. Here it only spares
    comparisons: what is placed earlier cannot be certainly later.
    """
    positions = [instant.position for instant in instants]
    ordered: list[int] = []
    by_position: list[int] = []
    for place in sorted(range(len(instants)), key=lambda one: positions[one][0]):
        beyond = by_position[bisect_right(by_position, positions[place], key=positions.__getitem__) :]
        later = {one for one in beyond if precedes(instants[place], instants[one], strictly=True)}
        slot = len(ordered)
        while later:
            slot -= 1
            later.discard(ordered[slot])
        ordered.insert(slot, place)
        insort(by_position, place, key=positions.__getitem__)
    return ordered
