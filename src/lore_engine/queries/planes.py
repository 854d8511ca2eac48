"""Which plane someone is on, and the ways from one plane to another."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lore_engine.queries import render
from lore_engine.queries.entities import of_type
from lore_engine.queries.paging import Json, Page
from lore_engine.time.date import Date
from lore_engine.time.existence import intersect
from lore_engine.time.window import ALWAYS, Verdict, Window
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.view import View

_PLANE = "Plane"
_MOST_STEPS = 10_000


class Presence(NamedTuple):
    plane: Entity
    window: Window
    chain: Sequence[Fact]
    """From the entity up to the plane."""


class Way(NamedTuple):
    """One step into a plane."""

    origin: int | None
    """None for a spell or the like, which works from anywhere."""
    via: Entity
    target: int
    fact: Fact


def planes_at(view: View, name: str, at: Date, page: Page) -> Json:
    entity = view.cast.find(name)
    if entity is None:
        return {"found": False, "suggestions": view.cast.suggestions(name)}
    best: dict[tuple[int, Window], Presence] = {}
    for presence in _presences(view, entity.key, at):
        best.setdefault((presence.plane.key, presence.window), presence)
    latest_first = sorted(best.values(), key=lambda found: (-found.window.outer[0], found.plane.card.ids))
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
    containing = {name for name, relation in view.ontology.relations.items() if relation.spec.inside} - {
        "LAYER_OF"
    }
    climbs: list[tuple[int, Window, list[Fact]]] = [(key, ALWAYS, [])]
    seen = {(key, ALWAYS)}
    for place, window, chain in climbs:
        for fact in (fact for fact in view.links(place, at=at) if fact.predicate in containing):
            for shared in (intersect(window, _shown(fact, piece)) for piece in view.pieces(fact)):
                if (at and shared.verdict(at) is Verdict.NO) or (fact.object, shared) in seen:
                    continue
                seen.add((fact.object, shared))
                if _is_plane(view, outer := view.cast[fact.object]):
                    yield Presence(outer, shared, [*chain, fact])
                elif len(climbs) < _MOST_STEPS:
                    climbs.append((fact.object, shared, [*chain, fact]))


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
    return {"id": plane.id, "kind": _property(view, plane.key, "kind", at), "name": plane.name(at)}


def routes(view: View, name: str, origin_name: str | None, at: Date | None, page: Page) -> Json:
    plane = view.cast.find(name, prefer=_PLANE)
    if plane is None:
        return {"found": False, "suggestions": view.cast.suggestions(name)}
    result: Json = {"found": True, "plane": plane.id}
    if origin_name is None:
        ways = list({way.via.key: way for way in _openings(view, plane.key, at)}.values())
        journeys = [[way] for way in ways]
    else:
        origin = view.cast.resolve(origin_name, prefer=_PLANE)
        journeys = _journeys(view, origin.key, plane.key, at)
        result |= {"from_plane": origin.id, "reachable": bool(journeys) or origin.key == plane.key}

    def rendered(chosen: Sequence[list[Way]]) -> list[Json]:
        if origin_name is None:
            return [_way(view, way, at) for (way,) in chosen]
        return [
            _way(view, steps[-1], at) | {"hops": len(steps), "steps": _steps(view, steps, result, at)}
            for steps in chosen
        ]

    lines = {id(steps): view.sources([steps[-1].fact])[0] for steps in journeys}
    journeys.sort(key=lambda steps: (len(steps), lines[id(steps)]))
    return page.finish(result | {"routes": page.take(journeys, rendered)})


def _journeys(view: View, origin: int, target: int, at: Date | None) -> list[list[Way]]:
    """For each way into the target that can be reached, the fewest steps that end with it."""
    planes = sorted(of_type(view, _PLANE, at) - {origin, target})
    reached: dict[int | None, list[Way]] = {origin: [], None: []}
    ways = [way for plane in planes for way in _ways_in(view, plane, at)]
    while onward := {
        way.target: [*reached[way.origin], way]
        for way in ways
        if way.origin in reached and way.target not in reached
    }:
        reached.update(onward.items())
    journeys: dict[int, list[Way]] = {}
    for way in _ways_in(view, target, at) if origin != target else ():
        steps = [*reached[way.origin], way] if way.origin in reached else None
        if steps and len(steps) <= len(journeys.get(way.via.key, steps)):
            journeys[way.via.key] = steps
    return list(journeys.values())


def _ways_in(view: View, plane: int, at: Date | None) -> Iterator[Way]:
    """Its openings; its borders, unless it is `accessible: false`; and its layers."""
    openings = list(_openings(view, plane, at))
    yield from openings
    if str(_property(view, plane, "accessible", at)).lower() in ("false", "no"):
        return
    relations = view.ontology.relations
    borders = [
        *view.links(plane, relations["ADJACENT_TO"], None, at),
        *view.links(None, relations["LAYER_OF"], plane, at),
    ]
    # A layer that names its own openings is reached by those alone.
    borders += [] if openings else view.links(plane, relations["LAYER_OF"], None, at)
    yield from (Way(fact.other(plane), view.cast[fact.other(plane)], plane, fact) for fact in borders)


def _openings(view: View, plane: int, at: Date | None) -> Iterator[Way]:
    for fact in view.links(plane, view.ontology.relations["ACCESSIBLE_VIA"], None, at):
        via = view.cast[fact.object]
        origins = (
            [via.key]
            if _is_plane(view, via)
            else [found.plane.key for found in _presences(view, via.key, at)]
        )
        elsewhere: list[int | None] = [key for key in dict.fromkeys(origins) if key != plane]
        yield from (Way(origin, via, plane, fact) for origin in elsewhere or [None])


def _steps(view: View, ways: Sequence[Way], result: Json, at: Date | None) -> list[Json]:
    places = [result["from_plane"], *(view.cast[way.target].id for way in ways)]
    return [
        {"from": places[index], "to": places[index + 1]} | _way(view, way, at)
        for index, way in enumerate(ways)
    ]


def _way(view: View, way: Way, at: Date | None) -> Json:
    standing = render.standing(view, way.fact, view.sources([way.fact])[0], at)
    via = {
        "via_type": [kind.text for kind in way.via.types],
        "via_name": way.via.name(at),
        "via_id": way.via.id,
    }
    return (
        via
        | {"relation": way.fact.predicate}
        | {key: value for key, value in standing.items() if value is not None}
    )


def _is_plane(view: View, entity: Entity) -> bool:
    return entity.is_a(_PLANE, view.ontology)


def _property(view: View, key: int, name: str, at: Date | None) -> object:
    facts = (fact for fact in view.values([key]) if fact.predicate.lower() == name)
    return next(
        (render.value_of(fact) for fact in facts if not at or fact.window.verdict(at) is not Verdict.NO), None
    )
