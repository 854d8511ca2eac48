"""Records how a note's lines were set out, which their plain text no longer shows."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import unquote

from lore_engine.formats.notes.inline import LINK, link_to, plain, read_links, without_html
from lore_engine.formats.notes.outline import Line, Scope
from lore_engine.model.claim import Passage
from lore_engine.model.layout import Frame, Layout, Row, Span
from lore_engine.model.names import key_of, slug

_KINDS = {"**": "strong", "__": "strong", "==": "mark", "b": "strong", "i": "em", "del": "s"}
_MARK = re.compile(
    rf"(?=[*_=<!\[])(?:(?P<toggle>\*\*|==|(?<!\w)__|__(?!\w))"
    rf"|</?(?P<tag>b|strong|i|em|mark|u|s|del|sub|sup)(?:\s[^<>]*)?>|{LINK.pattern})"
)
_URL = re.compile(r"<?((?:https?://|mailto:)[^\s<>]+)", re.IGNORECASE)


class _Found(NamedTuple):
    """A span within one line, with its link's target as written."""

    start: int
    end: int
    kind: Any
    target: str = ""
    address: str = ""


@lru_cache(maxsize=16)
def note_key(name: str, folder: str) -> int:
    return key_of(folder, name) % 2**24


def layout_of(passage: Passage, lines: Sequence[Line], skipped: int, name: str, folder: str) -> str:
    """Returns the layout of a passage that is cut from these lines, `skipped` characters into the first."""
    links, text = sorted(set(passage.links)), passage.text
    spans, offset = [], -skipped
    for line in lines:
        for start, end, kind, target, address in _spans_in(line.inline.written, line.inline.text):
            if (start := max(offset + start, 0)) < (end := min(offset + end, len(text))):
                reference = target and link_to(target, folder).reference
                if reference in links or not target:
                    spans.append(Span(start, end, kind, links.index(reference) if target else -1, address))
        offset += len(line.inline.text) + 1
        offset += text[offset : offset + 1] == "\n"
    rows = [Row(line.number, *line.shape) for line in lines]
    frames = _frames(lines[0].scope, passage.headings)
    return Layout(note_key(name, folder), frames, rows, spans, passage.overlap).as_text()


def place_of(line: Line, name: str, folder: str) -> str:
    """Returns the layout of something that is embedded in a line."""
    return Layout(note_key(name, folder), _frames(line.scope, ()), [Row(line.number)]).as_text()


def _frames(scope: Scope, headings: Sequence[str]) -> list[Frame]:
    frames, titled = [], 0
    for section in scope:
        is_titled = titled < len(headings) and headings[titled] == section.title.text
        titled += is_titled
        if section.kind == "heading":
            frames.append(Frame(section.line, "heading", is_titled, str(section.level)))
        elif section.kind == "comment":
            frames.append(Frame(section.line, "comment"))
        elif section.look:
            frames.append(Frame(section.line, "callout", is_titled, section.look.type, section.look.fold))
    return frames


@lru_cache(maxsize=4096)
def _spans_in(written: str, text: str) -> Sequence[_Found]:
    return () if written == text else tuple(_aligned(written, text))


def _aligned(written: str, text: str) -> Iterator[_Found]:
    """Yields a line's spans, by finding in its plain text the words that stand between its marks."""
    opened: dict[str, int] = {}
    read = reached = 0

    def advance(piece: str) -> int:
        nonlocal reached
        words = plain(without_html(piece))
        start = text.find(words, reached)
        if start < 0 or (
            start > reached + 1 and len(words) < 3
        ):  # It was cut from the line, as a bullet may be.
            return reached
        reached = start + len(words)
        return start

    for mark in _MARK.finditer(written):
        advance(written[read : mark.start()])
        read = mark.end()
        if name := mark["toggle"] or mark["tag"]:
            kind: str = _KINDS.get(name) or name
            if kind in opened:
                yield _Found(opened.pop(kind), reached, kind)
            elif not mark[0].startswith("</"):
                opened[kind] = reached + (text[reached : reached + 1] == " ")
        elif not mark["embed"]:
            linked = read_links(mark[0])
            start = advance(linked.text)
            if url := _URL.match(mark["address"] or ""):
                yield _Found(start, reached, "url", "", url[1])
            elif (anchor := _anchor(mark)) or linked.links:
                yield _Found(start, reached, "link", "".join(linked.links), anchor)


def _anchor(link: re.Match[str]) -> str:
    address = link["wiki"].partition("|")[0] if link["wiki"] is not None else unquote(link["address"])
    return slug(address.rpartition("#")[2]) if "#" in address else ""
