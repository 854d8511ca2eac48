"""A scene's text as HTML: its passages joined again, with names linked and findings marked."""

import re
from collections.abc import Iterator, Sequence
from html import unescape
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

from markupsafe import Markup, escape

from lore_engine.model.words import count_words
from lore_engine.prose.quotes import QuoteMatcher
from lore_engine.queries.story.recap import last_words
from lore_engine.story.moments import has_address
from lore_engine.story.scene import Scene
from lore_engine.view.fact import Fact
from lore_engine.view.passages import mentioned_in, passage, passages_by_id
from lore_engine.view.story.scenes import text_of, witnessed
from lore_engine.web.markup import Linker
from lore_engine.web.pages.story.findings import SceneFinding
from lore_engine.web.request import PageRequest

_TAG = re.compile(r"(<[^>]*>)")
_LONGEST_OVERLAP = 1000
_WRAPPED = re.compile(r"(?m)^(?![|#])(.{50,100})\n(?![\s>|#]|[-*+] |\d+[.)] |$)")
"""A line of about a page's width that runs on. Verse is shorter, and a whole paragraph longer."""


class Section(NamedTuple):
    """A run of a scene's text that has the same headings and the same secrecy."""

    heading: str
    html: Markup
    is_secret: bool


class _Run(NamedTuple):
    headings: Sequence[str]
    is_secret: bool
    text: str


class _Mark(NamedTuple):
    start: int
    end: int
    number: int
    severity: str


def sections(request: PageRequest, scene: Scene, findings: Sequence[SceneFinding]) -> list[Section]:
    passages = passages_by_id(request.view, text_of(scene))
    linker = Linker(request, (entity for some in mentioned_in(request.view, passages) for entity in some))
    runs = list(_runs(request, scene, passages))
    texts = _marked([linker.prose(_WRAPPED.sub(r"\1 ", run.text)) for run in runs], findings)
    shown, above = [], _own_headings(scene, runs)
    for run, html in zip(runs, texts, strict=True):
        heading = " · ".join(one for one in run.headings if one not in above)
        shown.append(Section(heading, html, run.is_secret))
        above = [*_own_headings(scene, runs), *run.headings]
    return shown


def _own_headings(scene: Scene, runs: Sequence[_Run]) -> list[str]:
    """The headings that only name the scene, its chapter or its part, as the top of the page does."""
    if not runs:
        return []
    if scene.campaign is None:
        return list(runs[0].headings)
    # A session's first heading may be its `Recap`.
    return [one for one in runs[0].headings if has_address(one) or one in (scene.title, scene.story)]


def _runs(request: PageRequest, scene: Scene, passages: Sequence[Fact]) -> Iterator[_Run]:
    outline, run = witnessed(request.view), None
    for fact in passages:
        new = _Run(passage(fact).headings, request.is_authors and not fact.is_public, fact.value)
        words = outline.words_in(scene, fact.claims[0].id)
        if run and run[:2] == new[:2]:
            run = run._replace(text=run.text + _continuation(run.text, new.text, words))
            continue
        yield from [run] if run else ()
        run = new._replace(text=_continuation(run.text if run else "", new.text, words).lstrip())
    yield from [run] if run else ()


def _continuation(before: str, text: str, words: int) -> str:
    """What a passage adds to the text before it, whose end it may begin by repeating."""
    if not 0 < words < count_words(text):
        return "\n\n" + text
    for size in range(min(len(before), len(text), _LONGEST_OVERLAP), 0, -1):
        if before.endswith(text[:size]):
            if count_words(text[size:]) <= words + 1:
                return text[size:]
            break
    return "\n\n" + last_words(text, words)  # It follows a passage that the viewer does not have.


def _marked(texts: Sequence[Markup], findings: Sequence[SceneFinding]) -> list[Markup]:
    """Marks each finding's words. They may run across a link or an emphasis, so each piece is marked apart."""
    if not findings:
        return list(texts)
    split = [_TAG.split(str(html)) for html in texts]
    pieces = [unescape(piece) for parts in split for piece in parts[::2]]
    marks = list(_marks(QuoteMatcher("".join(pieces)), findings))
    marked = map(_with_marks, pieces, accumulate(map(len, pieces), initial=0), [marks] * len(pieces))
    return [
        Markup("".join(part if place % 2 else next(marked) for place, part in enumerate(parts)))
        for parts in split
    ]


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
            html.append(Markup('<mark class="{}">{}{}</mark>').format(severity, piece[start:end], note))
        else:
            html.append(escape(piece[start:end]))
    return "".join(html)
