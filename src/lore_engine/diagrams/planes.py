"""Draws the map of planes: their borders and layers, and the routes between them."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from lore_engine.diagrams import canvas, cards, layers, layout
from lore_engine.diagrams.canvas import Box, Href, arrowhead, rounded, width
from lore_engine.diagrams.cards import DiagramContext, Rest, RestHref, first, unlinked
from lore_engine.diagrams.svg import Element
from lore_engine.model.names import split_key
from lore_engine.queries.entities import of_type
from lore_engine.queries.planes import Way, ways_in
from lore_engine.time.date import Date
from lore_engine.view.entity import Entity
from lore_engine.view.view import View

_MOST_PLANES, _MOST_EDGES, _MOST_WAYS_IN, _LABEL = 48, 120, 12, 11
_WAY = "hue-4"


class _Style(NamedTuple):
    label: str
    hue: str
    dashes: str | None = None
    arrow: bool = True


class _Edge(NamedTuple):
    source: int
    target: int
    style: _Style


_BORDER = _Style("", "hue-3", arrow=False)
_STYLES = {
    "LAYER_OF": _Style("has layer", "hue-5"),
    "REFLECTS": _Style("reflected by", "hue-2", canvas.DASHED),
    "ADJACENT_TO": _BORDER,
}


def plane_map(view: View, at: Date | None, href: Href, rest_href: RestHref = unlinked) -> str | None:
    keys = of_type(view, "Plane", None)
    if not keys:
        return None
    known = view.entities.load(keys)
    planes = sorted((known[key] for key in keys), key=lambda one: (one.name(at), one.key))[:_MOST_PLANES]
    all_edges = _distinct([*_edges(view, planes, at)])
    edges = all_edges[:_MOST_EDGES]
    order = list(
        dict.fromkeys([*(plane.key for plane in planes), *(key for edge in edges for key in edge[:2])])
    )
    sizes = [
        (cards.WIDTH + 16, cards.HEIGHT + 8)
        if key in keys
        else (cards.pill_width(view.entities[key].name(at)), cards.PILL_HEIGHT)
        for key in order
    ]
    sized = [
        layers.Edge(order.index(edge.source), order.index(edge.target), _label_size(edge.style))
        for edge in edges
    ]
    boxes, routes = layers.layered(sizes, sized)

    context, drawing = DiagramContext(view, at, href), canvas.new_drawing()
    extents = [
        box for edge, route in zip(edges, routes, strict=True) for box in _draw(drawing, edge.style, route)
    ]
    for entity, box in zip(map(view.entities.__getitem__, order), boxes, strict=True):
        if entity.key in keys:
            cards.card(drawing, context, entity, box, _kind(view, entity), "hue-5", context.is_absent(entity))
        else:
            cards.pill(
                canvas.group(drawing, entity.name(at), context.address(entity)), entity.name(at), box, "ink"
            )
    legend = (
        "Green lines are borders; gold ones, portals and spells."
        if edges
        else "No ways between them are recorded."
    )
    caption = context.caption(legend, legend)
    if len(keys) > len(planes) or len(all_edges) > len(edges):
        caption = f"Shows {len(planes)} of {len(keys):,} planes, and {len(edges)} of their {len(all_edges):,} links."
    bounds = canvas.around([*boxes, *extents])
    if (
        len(keys) > len(planes)
        or len(all_edges) > len(edges)
        or any(_has_more_ways(view, one, at) for one in planes)
    ):
        below = Box(bounds.centre[0] - cards.WIDTH / 2, bounds.bottom + 24, cards.WIDTH, cards.PILL_HEIGHT)
        cards.rest_pill(drawing, "more planes and ways", below, rest_href(Rest(type="Plane")))
        bounds = canvas.around([bounds, below])
    return canvas.finished(drawing, bounds, "The planes", caption)


def _ways(view: View, plane: Entity, at: Date | None) -> Iterator[Way]:
    return (way for way in ways_in(view, plane.key, at) if way.fact.predicate not in _STYLES)


def _has_more_ways(view: View, plane: Entity, at: Date | None) -> bool:
    return any(islice(_ways(view, plane, at), _MOST_WAYS_IN, None))


def _edges(view: View, planes: list[Entity], at: Date | None) -> Iterator[_Edge]:
    drawn = {plane.key for plane in planes}
    for plane in planes:
        for name, style in _STYLES.items():
            for fact in first(view.links(plane.key, view.ontology.relations[name], None, at)):
                other = fact.other(plane.key)
                if other in drawn and other != plane.key:
                    yield _Edge(other, plane.key, style)
    through = _Style("", _WAY)
    for plane in planes:
        for way in islice(_ways(view, plane, at), _MOST_WAYS_IN):
            if way.origin in drawn and way.origin != way.via.key:
                yield _Edge(way.origin, way.via.key, through._replace(arrow=False))
            if way.via.key != plane.key:
                yield _Edge(way.via.key, plane.key, through)


def _distinct(edges: list[_Edge]) -> list[_Edge]:
    """Each edge once. A border has no direction, so it starts at the busier plane, to keep the map short."""
    busiest = [key for key, _ in Counter(key for edge in edges for key in edge[:2]).most_common()]
    settled = []
    for source, target, style in edges:
        upward = style == _BORDER and busiest.index(target) < busiest.index(source)
        settled.append(_Edge(target, source, style) if upward else _Edge(source, target, style))
    return list(dict.fromkeys(settled))


def _kind(view: View, plane: Entity) -> str:
    return next(
        (split_key(fact.value) for fact in view.values([plane.key]) if fact.predicate.lower() == "kind"), ""
    )


def _label_size(style: _Style) -> layout.Size | None:
    return (width(style.label, _LABEL) + 6, 16) if style.label else None


def _draw(drawing: Element, style: _Style, route: layers.Route) -> list[Box]:
    """Draws an edge, and returns the boxes that it covers."""
    canvas.trace(drawing, rounded(route.points), style.hue, stroke_width=1.5, stroke_dasharray=style.dashes)
    if style.arrow:
        canvas.trace(drawing, arrowhead(*route.points[-2:]), style.hue, stroke_width=1.5)
    taken = [Box(*point, 0, 0) for point in route.points]
    if route.label and (size := _label_size(style)):
        taken.append(layout.centred(route.label, size))
        canvas.rectangle(drawing, taken[-1], rx=4, fill="card")
        across, down = route.label
        canvas.write(drawing, style.label, (across, down + 4), _LABEL, style.hue, text_anchor="middle")
    return taken
