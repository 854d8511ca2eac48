"""Cutting a long list into pages."""

from collections.abc import Iterable, Sequence, Sized
from itertools import islice
from typing import Generic, NamedTuple, TypeVar

from lore_engine.web.visit import Visit

T = TypeVar("T")


class Leaf(NamedTuple, Generic[T]):
    items: Sequence[T]
    number: int
    has_more: bool
    last: int | None
    """The number of the last page, if the list has a length."""


def leaf_of(visit: Visit, items: Iterable[T], size: int) -> Leaf[T]:
    asked = visit.query.get("page", "")
    number = max(int(asked), 1) if asked.isdecimal() and len(asked) < 8 else 1
    last = max(-(-len(items) // size), 1) if isinstance(items, Sized) else None
    number = min(number, last or number)
    chosen = list(islice(items, (number - 1) * size, number * size + 1))
    return Leaf(chosen[:size], number, len(chosen) > size, last)
