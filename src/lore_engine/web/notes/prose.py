"""Puts a stored passage and its layout together again, as HTML."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from markupsafe import Markup

from lore_engine.model.binding import link_in
from lore_engine.model.layout import CELLS, Row, Span
from lore_engine.model.names import slug
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.passages import is_of_chapter, layout_of, passage, passages_of, referents
from lore_engine.web.editing.controls import secrets_among
from lore_engine.web.markup import Linker
from lore_engine.web.notes.markdown import Element, element, link, without_marks
from lore_engine.web.request import PageRequest

_BAR = re.compile(r"(?<!\\)\|")
_ITEM = re.compile(r"(?:[-*+]|\d+[.)]) ")
_FULL_LINE = 55
"""A line of verse is shorter."""
_RULES = {"l": "-", "c": ":-:", "r": "-:"}


class SourceLine(NamedTuple):
    """A line of a passage as Markdown, with marks for its links and emphasis."""

    row: Row
    text: str
    opens_paragraph: bool


def anchor_of(heading: str) -> str:
    return f"h-{slug(heading)}"


class Prose:
    """One passage, to be rendered whole or a run of its `lines` at a time. One with no layout has no lines."""

    def __init__(
        self,
        request: PageRequest,
        fact: Fact,
        meant: Mapping[str, Sequence[Entity]],
        skipped: int = 0,
        sequels: Sequence[tuple[Fact, int]] = (),
    ) -> None:
        """`meant` has the entities that each name and link may mean. The first `skipped` characters are left out.

        `sequels` are the passages that go on from it, each with how much of it is a repeat.
        """
        self._request, self._meant = request, meant
        self.fact, self.passage, self.layout = fact, passage(fact), layout_of(fact)
        view = request.view
        about = None if is_of_chapter(view, fact) else view.entities.load([fact.subject]).get(fact.subject)
        named = (one for name, each in meant.items() if len(each) == 1 or not link_in(name) for one in each)
        self.linker = Linker(request, named, about)
        self.lines = list(self._lines(fact, skipped))
        for sequel, repeated in sequels:
            self._go_on(sequel, repeated)
        if is_of_chapter(view, fact):
            self.lines = _unwrapped(self.lines)

    def html(self, lines: Sequence[SourceLine] | None = None) -> Markup:
        if self.layout is None:
            return self.linker.prose(self.fact.value)
        return self.linker.renderer.blocks("\n".join(_markdown(self.lines if lines is None else lines)))

    def also(self) -> list[Entity]:
        """The entities that it links to without naming them. Ask once it has been rendered."""
        linked = {each[0].key for name, each in self._meant.items() if len(each) == 1}
        unnamed = [] if self.layout else self.linker.unnamed_in(self.fact.value)
        return [entity for entity in unnamed if entity.key in linked]

    def _go_on(self, sequel: Fact, repeated: int) -> None:
        """A long paragraph is cut between two passages, and is made whole again."""
        lines, joint = list(self._lines(sequel, repeated)), sequel.value[repeated:][:2]
        if lines and self.lines and not joint.startswith("\n"):
            self.lines[-1] = self.lines[-1]._replace(text=self.lines[-1].text + lines.pop(0).text)
        elif lines:
            lines[0] = lines[0]._replace(opens_paragraph=joint == "\n\n")
        self.lines += lines

    def _lines(self, fact: Fact, skipped: int) -> Iterator[SourceLine]:
        if (layout := layout_of(fact)) is None:
            return
        left = len([text for text in fact.value[skipped:].split("\n") if text])
        rows, follows_gap = iter(layout.rows[-left:]), False
        for text in self._marked(fact, layout.spans, skipped).split("\n"):
            if text:
                yield SourceLine(next(rows), text, follows_gap)
            follows_gap = not text

    def _marked(self, fact: Fact, spans: Sequence[Span], skipped: int) -> str:
        opening: dict[int, str] = defaultdict(str)
        closing: dict[int, str] = defaultdict(str)
        for span in sorted(spans, key=lambda span: -span.end):
            if span.end > skipped and (wanted := self._element(fact, span)):
                before, after = self.linker.renderer.marks(wanted)
                opening[max(span.start, skipped)] += before
                closing[span.end] = after + closing[span.end]
        text, parts, done = without_marks(fact.value), list[str](), skipped
        for offset in sorted({*opening, *closing}):
            parts += text[done:offset], closing[offset], opening[offset]
            done = offset
        return "".join(parts) + text[done:]

    def _element(self, fact: Fact, span: Span) -> Element | None:
        if span.kind == "url":  # An address can hold a secret name, and is not searched for one.
            return link(span.address) if self._request.is_authors else None
        if span.kind != "link":
            return element(span.kind)
        if span.link < 0:
            anchor = self._anchor(self.fact.subject, span.address)
            return link(anchor) if anchor and self._is_on_its_page() else None
        reference = passage(fact).links[span.link]
        meant = self._meant.get(reference, ())
        return self.linker.link_to(
            reference, meant, self._anchor(meant[0].key, span.address) if meant else ""
        )

    def _is_on_its_page(self) -> bool:
        here = self._request.here
        shown = self._request.view.entities.matching(here.name) if here.page == "entity" else []
        return [entity.key for entity in shown] == [self.fact.subject]

    def _anchor(self, owner: int, heading: str) -> str:
        """The fragment for a heading of an entity's note, if this viewer can see one so named."""
        view = self._request.view

        def visible() -> set[str]:
            return {slug(one) for fact in passages_of(view, [owner]) for one in passage(fact).headings}

        return (
            f"#{anchor_of(heading)}"
            if heading and heading in view.cached(("headings", owner), visible)
            else ""
        )


def prose_of(request: PageRequest, passages: Sequence[Fact], run_on: bool = False) -> list[Prose]:
    """If the passages are to `run_on`, none repeats the end of an earlier one, and those that overlap are one."""
    meanings = referents(request.view, passages) if passages else []
    runs: list[tuple[list[tuple[Fact, int]], dict[str, list[Entity]]]] = []
    for place, fact in enumerate(passages):
        repeated = _repeated(fact, passages[:place]) if run_on else 0
        if not (repeated and _goes_on_from(request, passages[place - 1], fact)):
            runs.append(([], {}))
        runs[-1][0].append((fact, repeated))
        runs[-1][1].update(meanings[place])
    return [Prose(request, run[0][0], meant, run[0][1], run[1:]) for run, meant in runs]


def _goes_on_from(request: PageRequest, earlier: Fact, fact: Fact) -> bool:
    frames = [layout and layout.frames for layout in map(layout_of, (earlier, fact))]
    is_alike = frames[0] == frames[1] and earlier.window == fact.window
    return (
        is_alike and _repeated(fact, [earlier]) > 0 and len({*secrets_among(request, [earlier, fact])}) == 1
    )


def _unwrapped(lines: Sequence[SourceLine]) -> list[SourceLine]:
    """Joins the lines of a manuscript that is wrapped to a width, as a sentence that runs over a line's end shows."""

    def may_join(above: SourceLine, line: SourceLine) -> bool:
        is_apart = line.opens_paragraph or line.row.table or line.row.follows_rule or _ITEM.match(line.text)
        return len(above.text) >= _FULL_LINE and above.row.quotes == line.row.quotes and not is_apart

    if not any(may_join(above, line) and line.text[0].islower() for above, line in pairwise(lines)):
        return list(lines)
    joined = [lines[0]]
    for above, line in pairwise(lines):
        if may_join(above, line):
            joined[-1] = joined[-1]._replace(text=f"{joined[-1].text} {line.text}")
        else:
            joined.append(line)
    return joined


def _repeated(fact: Fact, earlier: Sequence[Fact]) -> int:
    layout = layout_of(fact)
    start = fact.value[: layout.overlap] if layout else ""
    return len(start) if start and any(one.value.endswith(start) for one in earlier) else 0


def _markdown(lines: Sequence[SourceLine]) -> Iterator[str]:
    for (quotes, is_table), run in groupby(lines, lambda line: (line.row.quotes, _is_row(line))):
        margin = "> " * quotes
        yield from (margin + text for text in (_tables if is_table else _indented)(list(run)))
        yield "> " * max(quotes - 1, 0)


def _is_row(line: SourceLine) -> bool:
    return bool(line.row.table) and "|" in line.text


def _indented(lines: Sequence[SourceLine]) -> Iterator[str]:
    """Any deeper indent nests an item, as in Obsidian. Markdown asks for that of its parent's text."""
    items: list[tuple[int, int]] = []  # Each open item's indent as written, and that of its text.
    for row, text, opens_paragraph in lines:
        while items and items[-1][0] >= row.indent:
            items.pop()
        margin = items[-1][1] if items else 0
        yield from [""] * opens_paragraph + ["***"] * row.follows_rule
        yield " " * margin + text
        if item := _ITEM.match(text):
            items.append((row.indent, margin + item.end()))


def _tables(lines: Sequence[SourceLine]) -> Iterator[str]:
    """Rows whose head is empty, or in another passage, get a blank one."""
    tables: list[list[SourceLine]] = []
    for line in lines:
        if not tables or line.opens_paragraph or line.row.table != CELLS:
            tables.append([])
        tables[-1].append(line)
    for table in tables:
        rows = [_BAR.split(line.text.removeprefix("|").removesuffix("|")) for line in table]
        width, alignments = max(map(len, rows)), table[0].row.table
        head = [] if alignments == CELLS else rows.pop(0)
        rule = [_RULES.get(one, "-") for one in alignments.ljust(width)[:width]]
        yield from (
            f"|{'|'.join(cells)}{' |' * (width - len(cells))}|" for cells in (head or [" "], rule, *rows)
        )
        yield ""
