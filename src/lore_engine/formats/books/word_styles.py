"""Works out how a paragraph or run of a Word file looks, from its own properties and its styles'."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lore_engine.formats.books.archive import Element

_HEADING = re.compile(
    r"heading ?(\d)|(?:(part|book)|chapter|chap)[ _-]?(?:title|head|heading|number|name|num)?"
)
_CONTENTS = re.compile(r"(?:toc|contents) ?(?:\d|heading)|table of figures")
_OFF = ("0", "false", "off", "none")
_BODY_TEXT = 9
_LARGE = 32
"""Half-points."""


def child(element: Element | None, *names: str) -> Element | None:
    """Returns the element at a path, in either of the namespaces that Word writes."""
    for name in names:
        element = None if element is None else next(element.iterchildren(f"{{*}}{name}"), None)
    return element


def attribute(element: Element | None, name: str) -> str:
    if element is None or not isinstance(element.tag, str):
        return ""
    return element.get(element.tag[: element.tag.find("}") + 1] + name, "")


class ParagraphStyle(NamedTuple):
    """What a paragraph's properties say of it. `level` is 0 unless it is a heading."""

    level: int
    look: frozenset[str]
    is_contents: bool
    is_numbered: bool
    is_a_rule: bool


class Styles:
    """The styles of one document."""

    def __init__(self, styles: Element | None) -> None:
        listed = () if styles is None else styles.iterchildren("{*}style")
        self._by_id = {attribute(style, "styleId"): style for style in listed}
        self._looks: dict[tuple[str, str], dict[str, str]] = {}

    def of_paragraph(self, properties: Element | None) -> ParagraphStyle:
        style_id = attribute(child(properties, "pStyle"), "val")
        styles = list(self._ancestry(style_id))
        names = [attribute(child(style, "name"), "val").lower() for style in styles] or [style_id.lower()]
        said = _values([properties, *(child(style, "pPr") for style in styles)])
        look = {"centred": said.get("jc") == "center", "page": _is_on(said, "pageBreakBefore")}
        return ParagraphStyle(
            0 if names[0] in ("title", "subtitle") else _level(names, said.get("outlineLvl", "")),
            frozenset(name for name, holds in look.items() if holds),
            bool(_CONTENTS.fullmatch(names[0])),
            "numPr" in said,
            "scene" in names[0] and ("break" in names[0] or "separator" in names[0]),
        )

    def of_run(self, properties: Element | None, paragraph: Element | None) -> frozenset[str]:
        """Returns which of `bold`, `large` and `hidden` a run is."""
        ids = attribute(child(properties, "rStyle"), "val"), attribute(child(paragraph, "pStyle"), "val")
        if ids not in self._looks:
            self._looks[ids] = _values(child(style, "rPr") for one in ids for style in self._ancestry(one))
        said = self._looks[ids] | _values([properties])
        size = said.get("sz", "")
        look = {
            "bold": _is_on(said, "b"),
            "hidden": _is_on(said, "vanish"),
            "large": size.isdecimal() and int(size[:5]) >= _LARGE,
        }
        return frozenset(name for name, holds in look.items() if holds)

    def _ancestry(self, style_id: str) -> Iterator[Element]:
        seen = set()
        while style_id in self._by_id and style_id not in seen:
            seen.add(style_id)
            yield self._by_id[style_id]
            style_id = attribute(child(self._by_id[style_id], "basedOn"), "val")


def _values(nearest_first: Iterable[Element | None]) -> dict[str, str]:
    said: dict[str, str] = {}
    for properties in nearest_first:
        for one in () if properties is None else properties.iterchildren("{*}*"):
            said.setdefault(str(one.tag).rpartition("}")[2], attribute(one, "val"))
    return said


def _is_on(said: dict[str, str], name: str) -> bool:
    return said.get(name, _OFF[0]) not in _OFF


def _level(names: list[str], outline: str) -> int:
    if len(outline) == 1 and outline.isdecimal():
        return int(outline) + 1 if int(outline) < _BODY_TEXT else 0
    named = next(filter(None, map(_HEADING.fullmatch, names)), None)
    return int(named[1] or (1 if named[2] else 2)) if named else 0
