"""The map of planes: how they lie beside each other, and the ways between them."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple
from xml.etree.ElementTree import Element

from lore_engine.diagrams import canvas, cards, layout
from lore_engine.diagrams.canvas import Box, Href, arrowhead, rounded, width
from lore_engine.diagrams.cards import DiagramContext, first
from lore_engine.queries.entities import of_type
from lore_engine.queries.planes import ways_in
from lore_engine.time.date import Date
from lore_engine.view.entity import Entity
from lore_engine.view.view import View

_MOST_PLANES, _MOST_TIES, _MOST_WAYS_IN, _LABEL = 48, 120, 12, 11
_WAY = "hue-4"


class Look(NamedTuple):
    label: str
    hue: str
    dashes: str | None = None
    arrow: bool = True


class Tie(NamedTuple):
    source: int
    target: int
    look: Look


_BORDER = Look("", "hue-3", arrow=False)
_LOOKS = {
    "LAYER_OF": Look("has layer", "hue-5"),
    "REFLECTS": Look("reflected by", "hue-2", canvas.DASHED),
    "ADJACENT_TO": _BORDER,
}


def plane_map(view: View, at: Date | None, href: Href) -> str | None:
    keys = of_type(view, "Plane", None)
    if not keys:
        return None
    known = view.entities.load(keys)
    planes = sorted((known[key] for key in keys), key=lambda one: (one.name(at), one.key))[:_MOST_PLANES]
    every_tie = _settled([*_ties(view, planes, at)])
    ties = every_tie[:_MOST_TIES]
    order = list(dict.fromkeys([*(plane.key for plane in planes), *(key for tie in ties for key in tie[:2])]))
    sizes = [
        (cards.WIDTH + 16, cards.HEIGHT + 8)
        if key in keys
        else (cards.pill_width(view.entities[key].name(at)), cards.PILL_HEIGHT)
        for key in order
    ]
    edges = [(order.index(tie.source), order.index(tie.target), _label_size(tie.look)) for tie in ties]
    boxes, routes = layout.layered(sizes, edges)

    scene, drawing = DiagramContext(view, at, href), canvas.sheet()
    extents = [
        box for tie, route in zip(ties, routes, strict=True) for box in _draw(drawing, tie.look, route)
    ]
    for entity, box in zip(map(view.entities.__getitem__, order), boxes, strict=True):
        if entity.key in keys:
            cards.card(drawing, scene, entity, box, _kind(view, entity), "hue-5", scene.is_absent(entity))
        else:
            cards.pill(
                canvas.group(drawing, entity.name(at), scene.address(entity)), entity.name(at), box, "ink"
            )
    legend = (
        "Green lines are borders; gold ones, portals and spells."
        if ties
        else "No ways between them are recorded."
    )
    caption = scene.caption(legend, legend)
    if len(keys) > len(planes) or len(every_tie) > len(ties):
        caption = (
            f"Shows {len(planes)} of {len(keys):,} planes, and {len(ties)} of their {len(every_tie):,} ties."
        )
    return canvas.finished(drawing, canvas.around([*boxes, *extents]), "The planes", caption)


def _ties(view: View, planes: list[Entity], at: Date | None) -> Iterator[Tie]:
    drawn = {plane.key for plane in planes}
    for plane in planes:
        for name, look in _LOOKS.items():
            for fact in first(view.links(plane.key, view.ontology.relations[name], None, at)):
                other = fact.other(plane.key)
                if other in drawn and other != plane.key:
                    yield Tie(other, plane.key, look)
    through = Look("", _WAY)
    for plane in planes:
        ways = (way for way in ways_in(view, plane.key, at) if way.fact.predicate not in _LOOKS)
        for way in islice(ways, _MOST_WAYS_IN):
            if way.origin in drawn and way.origin != way.via.key:
                yield Tie(way.origin, way.via.key, through._replace(arrow=False))
            if way.via.key != plane.key:
                yield Tie(way.via.key, plane.key, through)


def _settled(ties: list[Tie]) -> list[Tie]:
    """Each tie once. A border has no direction, so it runs down from the busier plane, which keeps the map short."""
    busiest = [key for key, _ in Counter(key for tie in ties for key in tie[:2]).most_common()]
    settled = []
    for source, target, look in ties:
        upward = look == _BORDER and busiest.index(target) < busiest.index(source)
        settled.append(Tie(target, source, look) if upward else Tie(source, target, look))
    return list(dict.fromkeys(settled))


def _kind(view: View, plane: Entity) -> str:
    return next((fact.value for fact in view.values([plane.key]) if fact.predicate.lower() == "kind"), "")


def _label_size(look: Look) -> layout.Size | None:
    return (width(look.label, _LABEL) + 6, 16) if look.label else None


def _draw(drawing: Element, look: Look, route: layout.Route) -> list[Box]:
    """Gives the room that it took."""
    canvas.trace(drawing, rounded(route.points), look.hue, stroke_width=1.5, stroke_dasharray=look.dashes)
    if look.arrow:
        canvas.trace(drawing, arrowhead(*route.points[-2:]), look.hue, stroke_width=1.5)
    taken = [Box(*point, 0, 0) for point in route.points]
    if route.label and (size := _label_size(look)):
        taken.append(layout.centred(route.label, size))
        canvas.rectangle(drawing, taken[-1], rx=4, fill="card")
        across, down = route.label
        canvas.write(drawing, look.label, (across, down + 4), _LABEL, look.hue, text_anchor="middle")
    return taken
