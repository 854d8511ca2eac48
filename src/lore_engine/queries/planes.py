"""Which plane someone or something is on."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lore_engine.queries import render
from lore_engine.queries.paging import Json, Page
from lore_engine.time.date import Date
from lore_engine.time.existence import intersect
from lore_engine.time.window import ALWAYS, Verdict, Window
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.view import View

PLANE = "Plane"
_MOST_STEPS = 10_000


class Presence(NamedTuple):
    plane: Entity
    window: Window
    chain: Sequence[Fact]
    """From the entity up to the plane."""


def planes_at(view: View, name: str, at: Date, page: Page) -> Json:
    entity = view.cast.find(name)
    if entity is None:
        return {"found": False, "suggestions": view.cast.suggestions(name)}
    presences = _presences(view, entity.key, at)
    latest_first = sorted(presences, key=lambda found: (-found.window.outer[0], found.plane.card.ids))
    homes = view.links(entity.key, view.ontology.relations["EXISTS_IN"], None, at)
    planes = page.take(
        latest_first, lambda chosen: [_presence(view, presence, at) for presence in chosen], 0.8
    )
    exists_in = page.take(homes, lambda chosen: [_plane(view, view.cast[fact.object], at) for fact in chosen])
    return page.finish(
        {"found": True, "entity": entity.id, "at": at.label, "planes": planes, "exists_in": exists_in}
    )


def _presences(view: View, key: int, at: Date | None) -> Iterator[Presence]:
    """Climbs through the places that something is in, for as long as all their windows agree."""
    climbs: list[tuple[int, Window, list[Fact]]] = [(key, ALWAYS, [])]
    seen = {(key, ALWAYS)}
    for place, window, chain in climbs:
        for fact in _containers(view, place, at):
            for shared in (intersect(window, _shown(fact, piece)) for piece in view.pieces(fact)):
                if not _may_hold(shared, at) or (fact.object, shared) in seen:
                    continue
                seen.add((fact.object, shared))
                if _is_plane(view, outer := view.cast[fact.object]):
                    yield Presence(outer, shared, [*chain, fact])
                elif len(climbs) < _MOST_STEPS:
                    climbs.append((fact.object, shared, [*chain, fact]))


def _containers(view: View, key: int, at: Date | None) -> Iterator[Fact]:
    """A person may be far from the plane that they belong to. A place is on it."""
    containing = {name for name, relation in view.ontology.relations.items() if relation.spec.inside}
    containing.discard("LAYER_OF")
    if view.cast[key].is_a("Location", view.ontology):
        containing.add("EXISTS_IN")
    return (fact for fact in view.links(key, at=at) if fact.predicate in containing)


def _may_hold(window: Window, at: Date | None) -> bool:
    return window.verdict(at) is not Verdict.NO if at else window.outer[0] <= window.outer[1]


def _shown(fact: Fact, piece: Window) -> Window:
    """As elsewhere, a death fills in an open end, and a birth does not fill in an open start."""
    return piece if fact.window.start else Window(None, piece.end)


def _presence(view: View, presence: Presence, at: Date) -> Json:
    start, end = presence.window
    certain = all(view.verdict(fact, at) is Verdict.YES for fact in presence.chain)
    return _plane(view, presence.plane, at) | {
        "valid_from": render.label(start),
        "valid_until": render.label(end),
        "verdict": (presence.window.verdict(at) if certain else Verdict.POSSIBLY).value,
        "via": [view.cast[fact.object].name(at) for fact in presence.chain[:-1]][:50],
        "sources": render.cited(citation for cited in view.sources(presence.chain) for citation in cited),
    }


def _plane(view: View, plane: Entity, at: Date | None) -> Json:
    return {"id": plane.id, "kind": property_of(view, plane.key, "kind", at), "name": plane.name(at)}


def planes_of(view: View, entity: Entity, at: Date | None) -> list[int]:
    if _is_plane(view, entity):
        return [entity.key]
    return list(dict.fromkeys(found.plane.key for found in _presences(view, entity.key, at)))


def _is_plane(view: View, entity: Entity) -> bool:
    return entity.is_a(PLANE, view.ontology)


def property_of(view: View, key: int, name: str, at: Date | None) -> object:
    facts = (fact for fact in view.values([key]) if fact.predicate.lower() == name)
    return next(
        (render.value_of(fact) for fact in facts if not at or fact.window.verdict(at) is not Verdict.NO), None
    )
