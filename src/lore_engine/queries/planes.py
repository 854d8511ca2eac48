"""Planes of existence: which one an entity is on, and the routes between them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from lore_engine.queries import render
from lore_engine.queries.entities import of_type
from lore_engine.queries.paging import Json, Page
from lore_engine.time.date import Date
from lore_engine.time.window import ALWAYS, Verdict, Window, intersect
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.view import View

PLANE = "Plane"
_MOST_STEPS = 10_000


class Presence(NamedTuple):
    """A period that an entity spends on a plane."""

    plane: Entity
    window: Window
    chain: Sequence[Fact]
    """From the entity up to the plane."""


def planes_at(view: View, name: str, at: Date, page: Page) -> Json:
    entity = view.entities.meant(name)
    if entity is None:
        return {"found": False, "suggestions": view.entities.suggestions(name)}
    presences = sorted(_presences(view, entity.key, at), key=lambda found: found.plane.known_as.ids)
    latest_first = sorted(presences, key=lambda found: found.window.order[0], reverse=True)
    homes = view.links(entity.key, view.ontology.relations["EXISTS_IN"], None, at)
    planes = page.take(
        latest_first, lambda chosen: [_presence(view, presence, at) for presence in chosen], 0.8
    )
    exists_in = page.take(
        homes, lambda chosen: [_plane(view, view.entities[fact.object], at) for fact in chosen]
    )
    return page.finish(
        {"found": True, "entity": entity.id, "at": at.label, "planes": planes, "exists_in": exists_in}
    )


def _presences(view: View, key: int, at: Date | None) -> Iterator[Presence]:
    """Climbs through the places that contain an entity up to their planes, while all the windows overlap."""
    climbs: list[tuple[int, Window, list[Fact]]] = [(key, ALWAYS, [])]
    seen = {(key, ALWAYS)}
    for place, window, chain in climbs:
        for fact in _containers(view, place, at):
            for shared in (intersect(window, _shown(fact, piece)) for piece in view.pieces(fact)):
                if not _may_hold(shared, at) or (fact.object, shared) in seen:
                    continue
                seen.add((fact.object, shared))
                if _is_plane(view, outer := view.entities[fact.object]):
                    yield Presence(outer, shared, [*chain, fact])
                elif len(climbs) < _MOST_STEPS:
                    climbs.append((fact.object, shared, [*chain, fact]))


def _containers(view: View, key: int, at: Date | None) -> Iterator[Fact]:
    """Yields the links to what contains an entity. EXISTS_IN counts only for places: a person can leave."""
    containing = {name for name, relation in view.ontology.relations.items() if relation.spec.inside}
    containing.discard("LAYER_OF")
    if view.entities[key].is_a("Location", view.ontology):
        containing.add("EXISTS_IN")
    return (fact for fact in view.links(key, at=at) if fact.predicate in containing)


def _may_hold(window: Window, at: Date | None) -> bool:
    return window.verdict(at) is not Verdict.NO if at else not window.is_backwards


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
        "via": [view.entities[fact.object].name(at) for fact in presence.chain[:-1]][:50],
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
    return next((render.value_of(fact) for fact in facts if fact.may_hold(at)), None)


class Way(NamedTuple):
    """One step into a plane."""

    origin: int | None
    """The plane that the step leaves; None for a way on no plane, such as a spell, which works from anywhere."""
    via: Entity
    target: int
    fact: Fact


def routes(view: View, name: str, origin_name: str | None, at: Date | None, page: Page) -> Json:
    """Lists the ways into a plane or, given an origin, the shortest journeys from there."""
    plane = view.entities.meant(name, prefer=PLANE)
    if plane is None:
        return {"found": False, "suggestions": view.entities.suggestions(name)}
    result: Json = {"found": True, "plane": plane.id}
    if origin_name is None:
        ways = [
            Way(None, view.entities[fact.object], plane.key, fact) for fact in _openings(view, plane.key, at)
        ]
        ways.sort(key=lambda way: view.sources([way.fact]))
        return page.finish(
            result | {"routes": page.take(ways, lambda chosen: [_way(view, way, at) for way in chosen])}
        )
    origin = view.entities.asked(origin_name, prefer=PLANE)
    starts = {origin.key, *planes_of(view, origin, at)}
    journeys = [] if plane.key in starts else _journeys(view, starts, plane.key, at)
    journeys.sort(key=lambda steps: (len(steps), view.sources([steps[-1].fact])))
    shown = page.take(journeys, lambda chosen: [_journey(view, origin, steps, at) for steps in chosen])
    reachable = bool(journeys) or plane.key in starts
    return page.finish(result | {"from_plane": origin.id, "reachable": reachable, "routes": shown})


def _journeys(view: View, starts: set[int], target: int, at: Date | None) -> list[list[Way]]:
    """Returns the shortest journey that ends with each reachable way into the target."""
    reached = _reachable(view, starts, sorted(of_type(view, PLANE, at) - starts - {target}), at)
    journeys = ([*reached[way.origin], way] for way in ways_in(view, target, at) if way.origin in reached)
    shortest: dict[int, list[Way]] = {}
    for steps in sorted(journeys, key=len):
        shortest.setdefault(steps[-1].via.key, steps)
    return list(shortest.values())


def _reachable(
    view: View, starts: set[int], planes: list[int], at: Date | None
) -> dict[int | None, list[Way]]:
    """Breadth first, so each plane comes with the fewest steps to it."""
    leaving: dict[int | None, list[Way]] = defaultdict(list)
    for plane in planes:
        for way in ways_in(view, plane, at):
            leaving[way.origin].append(way)
    queue: list[int | None] = [*sorted(starts), None]
    reached: dict[int | None, list[Way]] = {start: [] for start in queue}
    for origin in queue:
        for way in leaving[origin]:
            if way.target not in reached:
                reached[way.target] = [*reached[origin], way]
                queue.append(way.target)
    return reached


def ways_in(view: View, plane: int, at: Date | None) -> Iterator[Way]:
    """Yields every single step into a plane, through a portal or across a border."""
    for fact in _openings(view, plane, at):
        via = view.entities[fact.object]
        origins = planes_of(view, via, at)
        if not origins and not planes_of(view, via, None):
            yield Way(None, via, plane, fact)
        yield from (Way(origin, via, plane, fact) for origin in origins if origin != plane)
    for fact in _borders(view, plane, at):
        yield Way(fact.other(plane), view.entities[fact.other(plane)], plane, fact)


def _openings(view: View, plane: int, at: Date | None) -> Iterator[Fact]:
    return view.links(plane, view.ontology.relations["ACCESSIBLE_VIA"], None, at)


def _borders(view: View, plane: int, at: Date | None) -> Iterator[Fact]:
    """Yields the links across which one can simply walk into a plane."""
    if str(property_of(view, plane, "accessible", at)).lower() in ("false", "no"):
        return
    relations = view.ontology.relations
    yield from view.links(plane, relations["ADJACENT_TO"], None, at)
    yield from view.links(None, relations["LAYER_OF"], plane, at)
    # A layer that names its own openings is reached by those alone, even while they are shut.
    if not any(_openings(view, plane, None)):
        yield from view.links(plane, relations["LAYER_OF"], None, at)


def _journey(view: View, origin: Entity, ways: Sequence[Way], at: Date | None) -> Json:
    start = origin if ways[0].origin is None else view.entities[ways[0].origin]
    stops = pairwise([start.id, *(view.entities[way.target].id for way in ways)])
    steps = [
        {"from": here, "to": there, "to_name": view.entities[way.target].name(at)} | _way(view, way, at)
        for (here, there), way in zip(stops, ways, strict=True)
    ]
    return _way(view, ways[-1], at) | {"hops": len(ways), "steps": steps}


def _way(view: View, way: Way, at: Date | None) -> Json:
    validity = render.validity(view, way.fact, view.sources([way.fact])[0], at)
    via = {
        "via_type": [kind.text for kind in way.via.types],
        "via_name": way.via.name(at),
        "via_id": way.via.id,
        "relation": way.fact.predicate,
    }
    return via | {key: value for key, value in validity.items() if value is not None}
