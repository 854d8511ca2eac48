"""Drawing in SVG: shapes, lines between boxes, and text fitted to a width."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from lore_engine.diagrams.svg import Element, attribute, number
from lore_engine.view.entity import Entity

Href = Callable[[Entity], str | None]
Point = tuple[float, float]
Steps = list[str | Point]

_NARROW = frozenset(" .,:;'’!|()[]-/Iijlftr")
_BROAD = frozenset("MWmw@%…—")
# What XML cannot hold, and the controls that would reverse the text around a name.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_LONGEST = 300

COLOURS = {
    "card": "#fffdf8",
    "ink": "#26221c",
    "muted": "#6b6357",
    "line": "#ddd5c5",
    "wash": "#f1ebdd",
    "accent": "#9a3420",
    "accent-wash": "#f6e4dc",
    "hue-1": "#9a3420",
    "hue-2": "#2f6477",
    "hue-3": "#587232",
    "hue-4": "#8f6514",
    "hue-5": "#6d4a86",
    "hue-6": "#a2456d",
}
DASHED, DOTTED = "5 4", "1 4"
_SANS = "system-ui, 'Segoe UI', Helvetica, Arial, 'DejaVu Sans', sans-serif"
_SERIF = "Georgia, 'DejaVu Serif', serif"
_MARGIN, _HEADING, _NARROWEST = 28, 68, 520
_BEND = 8

_remembered = lru_cache(maxsize=2**14)
"""In a saved site, each name is fitted to its card in dozens of diagrams."""


@_remembered
def printable(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub(" ", text[:_LONGEST]).split())


@_remembered
def width(text: str, size: float) -> float:
    return size * sum(map(_advance, text))


@_remembered
def clipped(text: str, size: float, room: float) -> str:
    text = printable(text)
    if width(text, size) <= room:
        return text
    return text[: _fitting(text, size, room - width("…", size))].rstrip() + "…"


@_remembered
def wrapped(text: str, size: float, room: float) -> tuple[str, ...]:
    """One line or two, broken at a space where there is one."""
    text = printable(text)
    fitting = _fitting(text, size, room)
    if fitting == len(text):
        return (text,)
    space = text.rfind(" ", 0, fitting + 1)
    end = space if space > 0 else fitting
    return text[:end], clipped(text[end:], size, room)


def _fitting(text: str, size: float, room: float) -> int:
    """How many of the first characters fit."""
    for count, character in enumerate(text):
        room -= size * _advance(character)
        if room < 0:
            return count
    return len(text)


@_remembered
def _advance(character: str) -> float:
    """A character's width in ems. The reader's font is unknown, so this assumes a broad one."""
    if unicodedata.combining(character):
        return 0
    if character in _BROAD or unicodedata.east_asian_width(character) in "WF":
        return 1
    if character in _NARROW:
        return 0.35
    return 0.72 if character.isupper() else 0.63


class Box(NamedTuple):
    """A rectangle, with y growing downward."""

    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def centre(self) -> Point:
        return self.left + self.width / 2, self.top + self.height / 2

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.top - by, self.width + 2 * by, self.height + 2 * by)


def around(boxes: Sequence[Box]) -> Box:
    left, top = min(box.left for box in boxes), min(box.top for box in boxes)
    return Box(left, top, max(box.right for box in boxes) - left, max(box.bottom for box in boxes) - top)


def add(parent: Element, tag: str, **style: str | float | None) -> Element:
    parent.append(element := Element(tag, _attributes(**style)))
    return element


@lru_cache(maxsize=1024)
def _attributes(**style: str | float | None) -> str:
    """A colour is both an attribute, for saved files, and a class, for the page's theme."""
    written, classes = [], []
    for name, value in style.items():
        if name in ("fill", "stroke") and value in COLOURS:
            classes.append(f"{name}-{value}")
            written.append(attribute(name, COLOURS[str(value)]))
        elif value is not None:
            written.append(
                attribute(name.replace("_", "-"), value if isinstance(value, str) else number(value))
            )
    return "".join(written) + (attribute("class", " ".join(classes)) if classes else "")


def rectangle(parent: Element, box: Box, **style: str | float | None) -> None:
    left, top, across, down = map(number, box)
    parent.append_leaf(
        "rect", f' x="{left}" y="{top}" width="{across}" height="{down}"{_attributes(**style)}'
    )


def write(parent: Element, text: str, at: Point, size: float, fill: str, **style: str | float | None) -> None:
    look = _attributes(font_size=size, fill=fill, **style)
    parent.append_leaf("text", f' x="{number(at[0])}" y="{number(at[1])}"{look}', printable(text))


def trace(parent: Element, steps: Sequence[str | Point], stroke: str, **style: str | float | None) -> None:
    """Adds a path, from its command letters and points."""
    words = [step if isinstance(step, str) else f"{number(step[0])},{number(step[1])}" for step in steps]
    look = _attributes(fill="none", stroke=stroke, stroke_linecap="round", **style)
    parent.append_leaf("path", f' d="{" ".join(words)}"{look}')


def group(parent: Element, tooltip: str, address: str | None) -> Element:
    """Adds a group with a tooltip. With an address, the whole group is one link."""
    parent.append(element := Element("a", attribute("href", address)) if address else Element("g"))
    element.append_leaf("title", "", printable(tooltip))
    return element


def new_drawing() -> Element:
    return Element("g")


def finished(drawing: Element, bounds: Box, title: str, caption: str) -> str:
    inner = max(bounds.width, _NARROWEST)
    page = Box(0, 0, round(inner + 2 * _MARGIN), round(bounds.height + _HEADING + 2 * _MARGIN))
    svg = add(
        new_drawing(),
        "svg",
        xmlns="http://www.w3.org/2000/svg",
        width=page.width,
        height=page.height,
        viewBox=f"0 0 {page.width} {page.height}",
        role="group",  # An `img` would hide its links from a screen reader.
        font_family=_SANS,
    )
    svg.set("class", "picture")
    svg.append_leaf("title", "", printable(title))
    svg.append_leaf("desc", "", printable(caption))
    rectangle(svg, page, fill="card")
    write(svg, clipped(title, 21, inner), (_MARGIN, _MARGIN + 16), 20, "ink", font_family=_SERIF)
    write(svg, clipped(caption, 12, inner), (_MARGIN, _MARGIN + 38), 12, "muted")
    across, down = (page.width - bounds.width) / 2 - bounds.left, _MARGIN + _HEADING - bounds.top
    drawing.set("transform", f"translate({number(across)} {number(down)})")
    svg.append(drawing)
    return str(svg)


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
    """An arrowhead as a path. A marker would need an id, and two diagrams may share a page."""
    x, y = _towards(tip, behind, 7)
    across, down = (tip[1] - y) * 0.6, (x - tip[0]) * 0.6
    return ["M", (x + across, y + down), "L", tip, "L", (x - across, y - down)]


def _towards(start: Point, goal: Point, distance: float) -> Point:
    share = distance / (math.dist(start, goal) or 1)
    return start[0] + (goal[0] - start[0]) * share, start[1] + (goal[1] - start[1]) * share
