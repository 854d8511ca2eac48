"""What all lists of entities share: their order, their filter, and their groups by type."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TypeVar

from lore_engine.model.names import slug
from lore_engine.view.entity import Entity
from lore_engine.web import labels
from lore_engine.web.request import PageRequest

T = TypeVar("T")

FILTER = "filter"
UNTYPED = "-"
"""Stands in a query for the type of those that have none."""
_NUMBER = re.compile(r"\d+")


def by_name(entity: Entity) -> tuple[str, str]:
    """The sort key of a name: without case, accents or `The`, and with `Session 2` before `Session 10`."""
    return padded(slug(entity.name()).removeprefix("the_")), entity.id or ""


def padded(text: str) -> str:
    """A text with its numbers at one width, so that they sort by value."""
    return _NUMBER.sub(lambda number: number[0].zfill(12), text)


def name_test(wanted: str) -> Callable[[Iterable[str]], bool]:
    """A test of whether one of some names holds every typed word, or part of a word."""
    parts = slug(wanted).split("_")
    return lambda names: any(all(part in name for part in parts) for name in map(slug, names))


def filtered(request: PageRequest, items: list[T], named: Callable[[T], Iterable[Entity]]) -> list[T]:
    """The items that name an entity which passes the page's filter."""
    wanted = request.query.get(FILTER, "").strip()
    if not wanted:
        return items
    passes = name_test(wanted)
    return [item for item in items if any(passes(names_of(entity)) for entity in named(item))]


def names_of(entity: Entity) -> list[str]:
    return [*entity.known_as.names] or [entity.name()]


def by_type(items: Iterable[T], type_of: Callable[[T], str | None]) -> dict[str, list[T]]:
    """Items under their types, in the alphabet's order, with the untyped last."""
    groups = defaultdict(list)
    for item in items:
        groups[type_of(item) or UNTYPED].append(item)
    return {
        kind: groups[kind] for kind in sorted(groups, key=lambda one: (one == UNTYPED, type_heading(one)))
    }


def type_heading(kind: str) -> str:
    return "Others" if kind == UNTYPED else labels.plural(kind)
