"""Lays out a graph in rows, with edges that pass between its boxes: Sugiyama's method."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, combinations, pairwise
from statistics import fmean, median
from typing import NamedTuple

from lore_engine.diagrams.canvas import Box, Point, around
from lore_engine.diagrams.layout import Size, centred

_PAGE_WIDTH, _LONE_IN_A_ROW, _SWEEPS = 1100, 4, 8
_SIDEWAYS_GAP, _ROW_GAP, _STUB = 16, 20, 10


class Edge(NamedTuple):
    """The indexes of two different boxes, and the size of a label."""

    source: int
    target: int
    label: Size | None


class Route(NamedTuple):
    """An edge's corners, and the centre of its label."""

    points: list[Point]
    label: Point | None


Drawing = tuple[list[Box], list[Route]]


@dataclass(eq=False)
class _Stop:
    """A box, or the place where an edge crosses a row. Boxes are in even rows, and labels in odd ones."""

    size: Size
    row: int
    x: float = 0
    y: float = 0
    above: list["_Stop"] = field(default_factory=list)
    below: list["_Stop"] = field(default_factory=list)


def layered(sizes: Sequence[Size], edges: Sequence[Edge]) -> Drawing:
    """Lays out a graph, downward or sideways to suit a page."""
    turned = [edge._replace(label=edge.label and _turned(edge.label)) for edge in edges]
    boxes, routes = _downward([*map(_turned, sizes)], turned)
    sideways = (
        [Box(box.top, box.left, box.height, box.width) for box in boxes],
        [Route([*map(_turned, points)], label and _turned(label)) for points, label in routes],
    )
    boxes, routes = min(
        _downward(sizes, edges), sideways, key=lambda one: max(_bounds(one).width, _PAGE_WIDTH)
    )
    linked = {index for edge in edges for index in edge[:2]}
    lone = [index for index in range(len(sizes)) if index not in linked]
    bounds = _bounds(([boxes[index] for index in linked] or boxes, routes))
    across, down = (max(lengths) + 2 * _SIDEWAYS_GAP for lengths in zip(*sizes, strict=True))
    for count, index in enumerate(lone):
        row, column = divmod(count, _LONE_IN_A_ROW)
        x = bounds.centre[0] + across * (column - (min(len(lone), _LONE_IN_A_ROW) - 1) / 2)
        boxes[index] = centred((x, bounds.bottom + down * (row + 1)), sizes[index])
    return boxes, routes


def _turned(pair: Point) -> Point:
    return pair[1], pair[0]


def _bounds(drawing: Drawing) -> Box:
    boxes, routes = drawing
    return around([*boxes, *(Box(*point, 0, 0) for route in routes for point in route.points)])


def _downward(sizes: Sequence[Size], edges: Sequence[Edge]) -> Drawing:
    """Places the boxes that have an edge. The rest are left at the origin."""
    depths = _depths(edges)
    boxes = [_Stop(size, 2 * depths.get(index, 0)) for index, size in enumerate(sizes)]
    chains = [_chain(boxes[source], boxes[target], label) for source, target, label in edges]
    stops = dict.fromkeys(stop for chain in chains for stop in chain)
    rows = [[stop for stop in stops if stop.row == row] for row in sorted({stop.row for stop in stops})]
    rows = _untangled(rows)
    for row in [*rows, *reversed(rows)] * _SWEEPS:
        _spread(row, [median(other.x for other in stop.above + stop.below) for stop in row])
    for row in rows[1::2]:  # An edge then bends once, where it can.
        _spread(row, [_port(stop.below[0], stop.below[0].above, stop) for stop in row])
    heights, y = [max(stop.size[1] for stop in row) + 2 * _STUB for row in rows], 0.0
    for row, height in zip(rows, heights, strict=True):
        for stop in row:
            stop.y = y + height / 2
        # Lines that go far to the side need more room, or they run together.
        y += height + max([_ROW_GAP, *(abs(stop.x - other.x) / 6 for stop in row for other in stop.below)])
    routes = []
    for edge, chain in zip(edges, chains, strict=True):
        points, middle = [*_corners(chain, heights)], chain[_labelled(len(chain))]
        is_downward = chain[0] is boxes[edge.source]
        routes.append(Route(points if is_downward else points[::-1], edge.label and (middle.x, middle.y)))
    return [centred((box.x, box.y), box.size) for box in boxes], routes


def _depths(edges: Sequence[Edge]) -> dict[int, int]:
    """Puts each box below those that lead to it. An edge that would close a cycle points up instead."""
    import networkx

    graph: networkx.DiGraph[int] = networkx.DiGraph()
    for source, target, _ in edges:
        graph.add_nodes_from((source, target))
        if not networkx.has_path(graph, target, source):
            graph.add_edge(source, target)
    depths = {box: depth for depth, row in enumerate(networkx.topological_generations(graph)) for box in row}
    for box in reversed(depths):
        if graph.out_degree(box) > graph.in_degree(box):
            depths[box] = min(depths[other] for other in graph.successors(box)) - 1
    return depths


def _chain(source: _Stop, target: _Stop, label: Size | None) -> list[_Stop]:
    """Links two boxes, from the upper down, through a stop in each row between."""
    upper, lower = sorted((source, target), key=lambda stop: stop.row)
    chain = [upper, *(_Stop((0, 0), row) for row in range(upper.row + 1, lower.row)), lower]
    chain[_labelled(len(chain))].size = label or (0, 0)
    for first, second in pairwise(chain):
        first.below.append(second)
        second.above.append(first)
    return chain


def _labelled(length: int) -> int:
    """Returns the odd index that is nearest to the middle of a chain."""
    return length // 2 | 1


def _untangled(rows: list[list[_Stop]]) -> list[list[_Stop]]:
    """Sorts each row by its neighbours' places, down and up in turn, and keeps the order that crosses least."""
    tried = []
    for sweep in range(_SWEEPS):
        for row in reversed(rows) if sweep % 2 else rows:
            row.sort(
                key=lambda stop: fmean(one.x for one in (stop.below if sweep % 2 else stop.above) or [stop])
            )
            _spread(row, [0] * len(row))
        tried.append((sum(map(_crossings, rows)), [[*row] for row in rows]))
    _, rows = min(tried, key=lambda one: one[0])
    for row in rows:
        _spread(row, [0] * len(row))
    return rows


def _crossings(row: list[_Stop]) -> int:
    lines = sorted((stop.x, other.x) for stop in row for other in stop.below)
    return sum(left[1] > right[1] for left, right in combinations(lines, 2))


def _spread(row: list[_Stop], wanted: Sequence[float]) -> None:
    """Sets a row's stops as near to where they are `wanted` as their order and widths allow."""
    gaps = (
        (left.size[0] + right.size[0]) / 2 + _SIDEWAYS_GAP * (2 if left.size[0] and right.size[0] else 1)
        for left, right in pairwise(row)
    )
    offsets = [*accumulate(gaps, initial=0.0)]
    huddles: list[list[float]] = []
    for x, offset in zip(wanted, offsets, strict=True):
        huddles.append([x - offset])
        while len(huddles) > 1 and fmean(huddles[-2]) > fmean(huddles[-1]):
            huddles[-2:] = [huddles[-2] + huddles[-1]]
    starts = (start for huddle in huddles for start in [fmean(huddle)] * len(huddle))
    for stop, start, offset in zip(row, starts, offsets, strict=True):
        stop.x = start + offset


def _corners(chain: list[_Stop], heights: Sequence[float]) -> Iterator[Point]:
    """Yields a line that goes straight through each row, and slants only between them."""
    first, *between, last = chain
    start, end = _port(first, first.below, between[0]), _port(last, last.above, between[-1])
    yield start, first.y + first.size[1] / 2
    yield start, first.y + heights[first.row] / 2
    for stop in between:
        yield stop.x, stop.y - heights[stop.row] / 2
        yield stop.x, stop.y + heights[stop.row] / 2
    yield end, last.y - heights[last.row] / 2
    yield end, last.y - last.size[1] / 2


def _port(box: _Stop, neighbours: list[_Stop], stop: _Stop) -> float:
    """Returns where the edge to a stop meets a box. Those on one side share it evenly."""
    place = sorted(neighbours, key=lambda other: other.x).index(stop) + 1
    return box.x + box.size[0] * (place / (len(neighbours) + 1) - 0.5)
