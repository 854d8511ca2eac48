"""The sheet that a picture is drawn on.

A colour is written twice: as an attribute, which any program that opens the saved file understands, and as
a class such as `fill-ink`, by which a page gives it a theme.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from lore_engine.pictures import lettering
from lore_engine.view.entity import Entity

Href = Callable[[Entity], str | None]
Point = tuple[float, float]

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


class Box(NamedTuple):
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


def add(parent: Element, tag: str, **given: str | float | None) -> Element:
    attributes, classes = {}, []
    for name, value in given.items():
        if name in ("fill", "stroke") and value in COLOURS:
            classes.append(f"{name}-{value}")
            attributes[name] = COLOURS[str(value)]
        elif value is not None:
            attributes[name.replace("_", "-")] = value if isinstance(value, str) else _number(value)
    return SubElement(parent, tag, attributes | ({"class": " ".join(classes)} if classes else {}))


def rectangle(parent: Element, box: Box, **look: str | float | None) -> None:
    add(parent, "rect", x=box.left, y=box.top, width=box.width, height=box.height, **look)


def write(parent: Element, text: str, at: Point, size: float, fill: str, **look: str | float | None) -> None:
    add(parent, "text", x=at[0], y=at[1], font_size=size, fill=fill, **look).text = lettering.printable(text)


def trace(parent: Element, steps: Sequence[str | Point], stroke: str, **look: str | float | None) -> None:
    """A path, from its command letters and points."""
    words = (step if isinstance(step, str) else ",".join(map(_number, step)) for step in steps)
    add(parent, "path", d=" ".join(words), fill="none", stroke=stroke, stroke_linecap="round", **look)


def group(parent: Element, tooltip: str, address: str | None) -> Element:
    """What is drawn in it is one link, if there is an address."""
    element = add(parent, "a" if address else "g", href=address or None)
    add(element, "title").text = lettering.printable(tooltip)
    return element


def sheet() -> Element:
    return Element("g")


def finished(drawing: Element, bounds: Box, title: str, caption: str) -> str:
    inner = max(bounds.width, _NARROWEST)
    page = Box(0, 0, round(inner + 2 * _MARGIN), round(bounds.height + _HEADING + 2 * _MARGIN))
    svg = add(
        sheet(),
        "svg",
        xmlns="http://www.w3.org/2000/svg",
        width=page.width,
        height=page.height,
        viewBox=f"0 0 {page.width} {page.height}",
        role="group",  # An `img` would hide its links from a screen reader.
        font_family=_SANS,
    )
    svg.set("class", "picture")
    add(svg, "title").text = lettering.printable(title)
    add(svg, "desc").text = lettering.printable(caption)
    rectangle(svg, page, fill="card")
    write(svg, lettering.clipped(title, 21, inner), (_MARGIN, _MARGIN + 16), 20, "ink", font_family=_SERIF)
    write(svg, lettering.clipped(caption, 12, inner), (_MARGIN, _MARGIN + 38), 12, "muted")
    across, down = (page.width - bounds.width) / 2 - bounds.left, _MARGIN + _HEADING - bounds.top
    drawing.set("transform", f"translate({_number(across)} {_number(down)})")
    svg.append(drawing)
    return tostring(svg, encoding="unicode")


def _number(value: float) -> str:
    return f"{round(value, 2) + 0.0:g}"
