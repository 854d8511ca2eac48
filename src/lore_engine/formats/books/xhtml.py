"""Reads one page of an EPUB into paragraphs, with the anchors and kinds of the elements around each."""

import re
from collections.abc import Collection, Mapping
from html.entities import name2codepoint
from typing import NamedTuple

from lxml import etree

from lore_engine.formats.books.archive import Element, local, parse
from lore_engine.formats.books.book import BREAK, Block
from lore_engine.formats.books.headings import as_heading
from lore_engine.formats.text import open_text
from lore_engine.model.problem import Problems

_NAMED_ENTITY = re.compile(rb"&(\w{2,8});")
_DOCTYPE = re.compile(rb"<!DOCTYPE[^>\[]*>")
_DECLARATION = re.compile(r"^\s*<\?xml[^>]*>")
_SPACE = re.compile(r"[ \t\r\n]+")
_SELECTOR = re.compile(r"\s*\w*\.([\w-]+)\s*")
_LOOKS = {
    "bold": re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)"),
    "centred": re.compile(r"text-align\s*:\s*center"),
    "hidden": re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden"),
}
_OF_TAG = {"b": "bold", "strong": "bold", "center": "centred"}
_LEVELS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *_LEVELS,
    *("p", "div", "section", "article", "aside", "blockquote", "li", "tr", "dd", "dt", "pre", "center"),
    *("header", "footer", "figcaption", "caption", "body", "hgroup", "hr"),
}
_UNREAD = ("head", "script", "style", "svg", "rt", "rp", "nav", "del", "")
_UNREAD_KINDS = {
    "noteref",
    "pagebreak",
    "backlink",
    "pagenum",
    "pageno",
    "pg-boilerplate",
    "pgheader",
    "fnanchor",
}
_BREAK_KINDS = re.compile(r"(?:scene|section|space)[_-]?break|transition|ornament")


class Paragraph(NamedTuple):
    """A block of a page."""

    block: Block
    anchors: tuple[str, ...]
    """The ids that come after the block before it, and up to its end."""
    kinds: frozenset[str]
    """The `epub:type` and role of each element that it lies in."""
    is_link: bool


def looks_by_class(css: str) -> dict[str, set[str]]:
    """Returns the looks that a style sheet gives by a class alone."""
    found: dict[str, set[str]] = {}
    for rule in css.split("}"):
        selectors, _, declarations = rule.rpartition("{")
        for selector in filter(None, map(_SELECTOR.fullmatch, selectors.rpartition("*/")[2].split(","))):
            found.setdefault(selector[1], set()).update(_looks_in(declarations))
    return found


def _looks_in(declarations: str) -> set[str]:
    return {look for look, pattern in _LOOKS.items() if pattern.search(declarations)}


def parse_page(data: bytes, name: str) -> Element | None:
    """Returns a page's root, or None if it is not text. Many are HTML, though they should be XML."""
    root = parse(_NAMED_ENTITY.sub(_as_number, _DOCTYPE.sub(b"", data, 1)), name)
    if root is not None:
        return root
    text = _DECLARATION.sub("", open_text(data, Problems(name)).read())
    return etree.fromstring(text, etree.HTMLParser(remove_comments=True)) if "<" in text else None


def _as_number(entity: re.Match[bytes]) -> bytes:
    number = name2codepoint.get(entity[1].decode())
    return b"&#%d;" % number if number else entity[0]


def kinds_of(element: Element) -> set[str]:
    said = element.get("{http://www.idpf.org/2007/ops}type") or element.get("epub:type", "")
    return {
        one.rpartition(":")[2].removeprefix("doc-") for one in f"{said} {element.get('role', '')}".split()
    }


class Page:
    """The `paragraphs` of one page, and the `anchors` that come after the last."""

    def __init__(self, root: Element, looks: Mapping[str, Collection[str]]) -> None:
        self.paragraphs: list[Paragraph] = []
        self.anchors: list[str] = []
        self._of_class = looks
        self._runs: list[tuple[str, frozenset[str]]] = []
        self._read(root, frozenset(), frozenset(), 0)

    def _read(self, element: Element, look: frozenset[str], around: frozenset[str], level: int) -> None:
        name, classes, own = local(element), element.get("class", "").split(), kinds_of(element)
        is_block = name in _BLOCKS and not level
        if is_block:
            self._finish(around, 0)
        self.anchors += filter(None, (element.get("id"), element.get("name")))
        if name in _UNREAD or not _UNREAD_KINDS.isdisjoint([*own, *classes]):
            return
        look, kinds = look | self._look(element, name, classes), around | own
        is_heading = name in _LEVELS or (name == "hgroup" and len(element) > 0)
        level = level or (_LEVELS.get(name) or _level_within(element) if is_heading else 0)
        if name == "br" or (level and name in _BLOCKS):
            self._runs.append(("\n", look))
        elif name in ("td", "th"):
            self._runs.append((" ", look))
        elif name == "img" and _is_lettering(element, level):
            self._runs.append((element.get("alt", ""), look))
        self._add(element.text, look, name)
        for inner in element:
            self._read(inner, look, kinds, level)
            self._add(inner.tail, look, name)
        if (
            is_block
            and not self._finish(kinds, level)
            and _is_a_break(name, classes)
            and "hidden" not in look
        ):
            self.paragraphs.append(Paragraph(BREAK, (), kinds, False))

    def _look(self, element: Element, name: str, classes: list[str]) -> set[str]:
        look = _looks_in(element.get("style", "")).union(*(self._of_class.get(one, ()) for one in classes))
        holds = {
            _OF_TAG.get(name, ""): name in _OF_TAG,
            "link": name == "a" and "://" not in element.get("href", "://"),
            "hidden": element.get("hidden") is not None,
        }
        if element.get("align") == "center":
            look.add("centred")
        return look.union(one for one in holds if holds[one])

    def _add(self, text: str | None, look: frozenset[str], name: str) -> None:
        if text:
            self._runs.append((text if name == "pre" else _SPACE.sub(" ", text), look))

    def _finish(self, kinds: frozenset[str], level: int) -> bool:
        """Ends the paragraph that is being read. Returns whether it had any text."""
        runs, self._runs = self._runs, []
        shown = [(text, look) for text, look in runs if "hidden" not in look]
        if text := "".join(text for text, _ in shown).strip():
            look = frozenset.intersection(*(look for text, look in shown if text.strip()))
            block = Block(text, look=look - {"link"})
            block = as_heading(block, level) if level and not block.is_break else block
            self.paragraphs.append(Paragraph(block, tuple(self.anchors), kinds, "link" in look and not level))
            self.anchors = []
        if hidden := "".join(text for text, look in runs if "hidden" in look).strip():
            self.paragraphs.append(Paragraph(Block(hidden, aside="Hidden text"), (), kinds, False))
        return bool(text)


def _level_within(group: Element) -> int:
    return min((_LEVELS[local(one)] for one in group if local(one) in _LEVELS), default=0)


def _is_lettering(picture: Element, level: int) -> bool:
    """Whether a picture is a drawn initial, or all of a heading."""
    if not level:
        return bool(re.fullmatch(r"\W?[A-Z]", picture.get("alt", "")) and (picture.tail or " ")[0].isalpha())
    heading = next((one for one in picture.iterancestors() if local(one) in _LEVELS), picture)
    return not "".join(heading.itertext()).strip()


def _is_a_break(name: str, classes: list[str]) -> bool:
    return name == "hr" or any(_BREAK_KINDS.search(one.lower()) for one in classes)
