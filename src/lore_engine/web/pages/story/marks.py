"""Marks the words of a scene that its findings are about."""

import re
from collections.abc import Iterator, Sequence
from html import unescape
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

from markupsafe import Markup, escape

from lore_engine.prose.quotes import QuoteMatcher
from lore_engine.web.pages.story.findings import SceneFinding

_TAG = re.compile(r"(<[^>]*>)")


class _Mark(NamedTuple):
    start: int
    end: int
    number: int
    severity: str


def marked(findings: Sequence[SceneFinding], html: Markup) -> Markup:
    """The words may run across a link or an emphasis, so each piece of text between two tags is marked apart."""
    if not findings:
        return html
    parts = _TAG.split(str(html))
    pieces = [unescape(piece) for piece in parts[::2]]
    marks = list(_marks(QuoteMatcher("".join(pieces)), findings))
    offsets = accumulate(map(len, pieces), initial=0)
    parts[::2] = (_with_marks(piece, offset, marks) for piece, offset in zip(pieces, offsets, strict=False))
    return Markup("".join(parts))


def _marks(text: QuoteMatcher, findings: Sequence[SceneFinding]) -> Iterator[_Mark]:
    for number, one in enumerate(findings, 1):
        quoted = [span for quote in one.quotes if (span := next(text.places_of(quote), None))]
        named = (span for name in one.names for span in text.places_of(name))
        for start, end in dict.fromkeys(quoted or islice(named, 1)):
            yield _Mark(start, end, number, one.finding.severity)


def _with_marks(piece: str, offset: int, marks: Sequence[_Mark]) -> str:
    cuts = {min(max(edge - offset, 0), len(piece)) for mark in marks for edge in mark[:2]}
    html = []
    for start, end in pairwise(sorted({0, len(piece), *cuts})):
        over = [mark for mark in marks if mark.start <= offset + start < mark.end]
        numbers = ",".join(str(mark.number) for mark in over if mark.end == offset + end)
        if over and piece[start:end].strip():
            note = Markup("<sup>{}</sup>").format(numbers) if numbers else ""
            severity = min(mark.severity for mark in over)
            html.append(
                Markup('<mark class="finding {}">{}{}</mark>').format(severity, piece[start:end], note)
            )
        else:
            html.append(escape(piece[start:end]))
    return "".join(html)
