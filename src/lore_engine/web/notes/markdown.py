"""Markdown as HTML, with Obsidian's tasks and footnotes. HTML and pictures in it stay text."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

# Unicode keeps these two for a program's own use, and no entity can spell them.
_OPENS, _CLOSES = "\ufdd0", "\ufdd1"
_MARK = re.compile(rf"\{{(?P<side>[{_OPENS}{_CLOSES}])(?P<element>\d+)\}}")
_SPECIAL = re.compile(
    rf"{_MARK.pattern}|\[\^(?P<footnote>[^\[\]\s]+)\]"
    r"""|(?P<url>\bhttps?://(?:[^\s<>"(){}]|\(\w*\))+(?<![.,;:!?'’”\]]))"""
)
_GAP = Markup("<gap>")  # No author's text can pass for it, as that is escaped.
_TASK = re.compile(r"\[([ xX/>!?-])\] ")


class Element(NamedTuple):
    """An inline element, and its opening tag."""

    name: str
    opening: Markup


class _Gap(NamedTuple):
    """Some words that are yet to be linked, or the label of a footnote."""

    is_footnote: bool
    text: str


def element(name: str) -> Element:
    return Element(name, Markup("<{}>").format(name))


def link(href: str | None) -> Element:
    """A link, or with no address the look of one that leads nowhere."""
    if href is None:
        return Element("a", Markup('<a class="undefined">'))
    return Element("a", Markup('<a href="{}">').format(href))


def without_marks(text: str) -> str:
    """Returns an author's text, at the same length, with nothing that could pass for one of our marks."""
    return text.replace(_OPENS, "\ufffd").replace(_CLOSES, "\ufffd")


class Renderer:
    """Renders Markdown into which marks have been put, for the elements that its own syntax no longer shows."""

    def __init__(self, words: Callable[[str], Markup]) -> None:
        """`words` renders the text that lies outside any link."""
        self._words = words
        self._elements: list[Element] = []
        self.footnote: Callable[[str], Markup] = Markup("<sup>{}</sup>").format

    def marks(self, wanted: Element) -> tuple[str, str]:
        """Returns what to put before and after some words, to have them in an element."""
        self._elements.append(wanted)
        return f"{{{_OPENS}{len(self._elements) - 1}}}", f"{{{_CLOSES}{len(self._elements) - 1}}}"

    def blocks(self, source: str) -> Markup:
        first, gaps = self._with_gaps(source, tuple(self._elements))
        filled = (
            part
            for (is_footnote, text), after in gaps
            for part in ((self.footnote if is_footnote else self._words)(text), after)
        )
        return Markup(first + "".join(filled))

    @staticmethod
    @lru_cache(maxsize=4096)
    def _with_gaps(source: str, elements: Sequence[Element]) -> tuple[str, list[tuple[_Gap, str]]]:
        """Returns HTML up to its first gap, and each gap with what follows it.

        A site shows one passage on many pages, and at many chapters. Only what fills its gaps depends on those.
        """
        gaps: list[_Gap] = []

        def gap(is_footnote: bool, text: str) -> Markup:
            gaps.append(_Gap(is_footnote, text))
            return _GAP

        blank = Renderer(partial(gap, False))
        blank.footnote, blank._elements = partial(gap, True), list(elements)
        first, *rest = str(blank._blocks(source)).split(_GAP)
        return first, list(zip(gaps, rest, strict=True))

    def _blocks(self, source: str) -> Markup:
        tokens = _MARKDOWN.parse(source)
        for place, token in enumerate(tokens):
            if alignment := token.attrs.pop("style", None):  # The pages forbid an inline style.
                token.attrSet("class", str(alignment).partition(":")[2])
            if token.children:
                box = _checkbox(tokens[place - 2], token.children[0])
                token.children = [Token("html_inline", "", 0, content=box + self._inline(token.children))]
            elif token.type == "fence":
                token.content, token.info = _MARK.sub("", token.content), ""
        html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
        return Markup(_EMPTY_HEAD.sub("", html))

    def line(self, text: str) -> Markup:
        """Renders a text that has marks, but is not Markdown."""
        return self._inline([Token("text", "", 0, content=text)])

    def _inline(self, tokens: Sequence[Token]) -> Markup:
        html = _Nested()
        for token in tokens:
            if token.type == "text":
                self._text(token.content, html)
            elif token.type == "code_inline":
                html.add(Markup("<code>{}</code>").format(_MARK.sub("", token.content)))
            elif token.nesting > 0:
                html.open(link(str(token.attrs["href"])) if token.tag == "a" else element(token.tag))
            elif token.nesting < 0:
                html.close(token.tag)
            else:
                html.add(Markup("<br>\n"))
        return html.finished()

    def _text(self, text: str, html: "_Nested") -> None:
        done = 0
        for found in (*_SPECIAL.finditer(text), None):
            words = text[done : found.start() if found else None]
            html.add(escape(words) if html.is_in_link or not words else self._words(words))
            if found is None:
                return
            done = found.end()
            if found["side"] == _OPENS:
                html.open(self._elements[int(found["element"])])
            elif found["side"]:
                html.close(self._elements[int(found["element"])].name)
            elif html.is_in_link:
                html.add(escape(found[0]))
            elif found["url"]:
                html.add(Markup('<a href="{0}">{0}</a>').format(found[0]))
            else:
                html.add(self.footnote(found["footnote"]))


class _Nested:
    """Inline HTML whose elements nest, even where the marks for them overlap or one is missing."""

    def __init__(self) -> None:
        self._parts: list[Markup] = []
        self._open: list[Element] = []

    @property
    def is_in_link(self) -> bool:
        return any(one.name == "a" for one in self._open)

    def add(self, html: Markup) -> None:
        self._parts.append(html)

    def open(self, opened: Element) -> None:
        if not (opened.name == "a" and self.is_in_link):
            self._open.append(opened)
            self.add(opened.opening)

    def close(self, name: str) -> None:
        if places := [place for place, one in enumerate(self._open) if one.name == name]:
            for inner in self._close_from(places[-1])[1:]:
                self.open(inner)

    def finished(self) -> Markup:
        self._close_from(0)
        return Markup("".join(self._parts))

    def _close_from(self, place: int) -> list[Element]:
        self._open, closed = self._open[:place], self._open[place:]
        self._parts += (Markup(f"</{one.name}>") for one in reversed(closed))
        return closed


def _checkbox(item: Token, first: Token) -> Markup:
    """Takes the `[x]` from the start of a list's item, and returns a box for it."""
    task = _TASK.match(first.content) if item.type == "list_item_open" and first.type == "text" else None
    if not task:
        return Markup()
    first.content, is_done = first.content[task.end() :], task[1] != " "
    item.attrSet("class", "task done" if task[1] in "xX-" else "task")
    state = 'checked aria-label="Done"' if is_done else 'aria-label="To do"'
    return Markup(f'<input type="checkbox" disabled {state}>')


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # noqa: N802
        return url.lower().startswith(("https://", "http://", "mailto:"))


_EMPTY_HEAD = re.compile(r"<thead>\s*<tr>(?:\s*<th[^<>]*></th>)*\s*</tr>\s*</thead>")
_MARKDOWN = _Markdown("js-default", {"breaks": True})
_MARKDOWN.disable(["image", "code", "heading", "lheading", "reference"])
