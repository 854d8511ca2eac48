"""The lines between boxes."""

import math
from collections.abc import Sequence

from lore_engine.pictures.canvas import Point

Steps = list[str | Point]

_BEND = 8


def rounded(points: Sequence[Point]) -> Steps:
    steps: Steps = ["M", points[0]]
    for before, corner, after in zip(points, points[1:], points[2:], strict=False):
        bend = min(_BEND, math.dist(before, corner) / 2, math.dist(corner, after) / 2)
        steps += ["L", _towards(corner, before, bend), "Q", corner, _towards(corner, after, bend)]
    return [*steps, "L", points[-1]]


def curve(start: Point, end: Point) -> Steps:
    middle = (start[0] + end[0]) / 2
    return ["M", start, "C", (middle, start[1]), (middle, end[1]), end]


def arrowhead(behind: Point, tip: Point) -> Steps:
    """Drawn as a path, since a marker needs an id, and two pictures may share a page."""
    x, y = _towards(tip, behind, 7)
    across, down = (tip[1] - y) * 0.6, (x - tip[0]) * 0.6
    return ["M", (x + across, y + down), "L", tip, "L", (x - across, y - down)]


def _towards(start: Point, goal: Point, distance: float) -> Point:
    share = distance / (math.dist(start, goal) or 1)
    return start[0] + (goal[0] - start[0]) * share, start[1] + (goal[1] - start[1]) * share
