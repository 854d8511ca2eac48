"""The pages that list entities by type."""

from bisect import insort
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from lore_engine.formats.notes.inline import read_links
from lore_engine.queries import render
from lore_engine.queries.entities import of_type, types_in_use
from lore_engine.time.date import Date
from lore_engine.time.window import Window
from lore_engine.view.entity import Entity
from lore_engine.view.lasting import Among
from lore_engine.view.view import View
from lore_engine.web import labels, listing
from lore_engine.web.pages.relations import holds, is_summary
from lore_engine.web.request import MissingError, PageContent, PageRequest, paginate

_PER_PAGE = 60

Order = Callable[[Entity], tuple[object, ...]]
"""A sort key with no ties, so that the order does not depend on which entity came first."""


class _Kind(NamedTuple):
    name: str
    size: int
    within: Sequence[str]  # Its subtypes that are in use.


def kinds_in(view: View) -> list[_Kind]:
    """The most general types, largest first."""

    def gather() -> list[_Kind]:
        families = defaultdict(list)
        for name in types_in_use(view):
            families[view.ontology.ancestry(name)[-1]].append(name)
        found = [
            _Kind(root, len(of_type(view, root, None)), [name for name in names if name != root])
            for root, names in families.items()
        ]
        return sorted(found, key=lambda kind: (-kind.size, kind.name))

    return view.cached_index("kinds", gather)


def members(view: View, kind: str, at: Date | None) -> list[Entity]:
    """The entities of a type that may exist at a time, sorted by name. With no type, all of them."""

    def read(among: Among) -> Iterable[Entity]:
        keys = of_type(view, kind, None) if kind else view.entities.directory().ids.keys()
        chosen = keys if among is None else [key for key in among if key in keys]
        known = view.entities.load(chosen)
        return (known[key] for key in chosen if key in known)

    every = kept_in_order(view, ("members", kind), read, listing.by_name)
    return [entity for entity in every if entity.exists(at) is not False] if at else every


def kept_in_order(
    view: View, name: Hashable, read: Callable[[Among], Iterable[Entity]], order: Order
) -> list[Entity]:
    """Some entities in order. After a write, only those that it touched are read and moved."""
    return view.cached_with_lives(
        name,
        lambda: sorted(read(None), key=order),
        lambda earlier, touched: in_order(earlier, touched, read(touched), order),
    )


def in_order(
    earlier: Iterable[Entity], touched: set[int], fresh: Iterable[Entity], order: Order
) -> list[Entity]:
    """A sorted list without its touched entities, and with some fresh ones."""
    entities = [entity for entity in earlier if entity.key not in touched]
    for entity in fresh:
        insort(entities, entity, key=order)
    return entities


def summaries(request: PageRequest, entities: Sequence[Entity]) -> dict[int, str]:
    values = request.view.values([entity.key for entity in entities])
    return {
        fact.subject: render.clipped(read_links(fact.value).text, 200)
        for fact in reversed(values)
        if is_summary(fact) and holds(request, fact)
    }


def kind(request: PageRequest) -> PageContent:
    view, name = request.view, request.view.ontology.type(request.here.name)
    family = next((one for one in kinds_in(view) if _is_within(view, name, one)), None)
    if name and family is None:
        raise MissingError
    found = listing.filtered(request, members(view, name, request.at), lambda entity: [entity])
    if request.query.get("sort") == "date":
        found = sorted(found, key=lambda entity: Window(None, entity.born).order[1])
    paged = paginate(request, found, _PER_PAGE)
    parts = {
        "kind": name,
        "related": [family.name, *family.within] if name and family else [one.name for one in kinds_in(view)],
        "total": len(found),
        "paged": paged,
        "summaries": summaries(request, paged.items),
    }
    return PageContent("kind.html", labels.plural(name) if name else "Everything", parts)


def _is_within(view: View, name: str, family: _Kind) -> bool:
    return any(view.ontology.is_a(one, name) for one in (family.name, *family.within))
