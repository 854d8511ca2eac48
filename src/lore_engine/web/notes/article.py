"""Arranges an entity's passages and pictures as its note has them: in order, under headings and within callouts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from lore_engine.model.layout import Frame, Layout
from lore_engine.view.fact import Fact
from lore_engine.view.images import VisibleImage
from lore_engine.view.passages import layout_of
from lore_engine.web.notes.footnotes import Footnote, Footnotes
from lore_engine.web.notes.prose import Prose, SourceLine, anchor_of, prose_of
from lore_engine.web.pages.passages import ShownPassage
from lore_engine.web.pages.relations import Statement, statements
from lore_engine.web.request import PageRequest


@dataclass
class Section:
    """A heading, callout or comment, with what it holds."""

    frame: Frame
    title: Markup
    anchor: str
    parts: list["Section | ShownPassage | VisibleImage"] = field(default_factory=list)

    @property
    def level(self) -> int:
        """That of its heading. The page's own title is the only one of the first level."""
        return min(max(int(self.frame.style), 2), 6)

    @property
    def is_secret(self) -> bool:
        """Whether it has text, and all of that is marked as secret."""
        inner = [part.is_secret for part in self.parts if isinstance(part, Section)]
        inner += [part.line.is_secret for part in self.parts if isinstance(part, ShownPassage)]
        return bool(inner) and all(inner)


class Article(NamedTuple):
    """A note, ready for its template."""

    parts: Sequence[Section | ShownPassage | VisibleImage]
    infoboxes: Sequence[Section]
    footnotes: Sequence[tuple[Footnote, Statement]]
    unplaced: Sequence[VisibleImage]  # The pictures that stand nowhere in it.


class _Piece(NamedTuple):
    """A line of a passage, a whole passage that has no layout, or a picture."""

    note: int
    line: int
    frames: Sequence[Frame]
    owner: Prose | VisibleImage
    source: SourceLine | None = None


def article_of(request: PageRequest, passages: Sequence[Fact], images: Sequence[VisibleImage]) -> Article:
    every = prose_of(request, [one for fact in passages for one in _at_each_place(fact)], run_on=True)
    lines = dict(zip(every, statements(request, [prose.fact for prose in every]), strict=True))
    footnotes = Footnotes(every, keeps_uncited=request.is_authors)
    pieces = _in_order([*_of_passages(every, footnotes), *_of_images(images, every)])
    runs = [list(run) for _, run in groupby(pieces, lambda piece: id(piece.owner))]
    last = {id(run[0].owner): run for run in runs}
    tree = _Tree()
    for run in runs:
        owner, sources = run[0].owner, [piece.source for piece in run if piece.source]
        section = tree.section_for(run[0])
        if not isinstance(owner, Prose):
            section.parts.append(owner)
            continue
        if sources and section.frame.kind == "callout" and section.frame.line == sources[0].row.line:
            section.title = _unwrapped(owner.html([sources.pop(0)]))  # Its title is all that it says.
        html, is_last = owner.html(sources), last[id(owner)] is run
        section.parts.append(ShownPassage(lines[owner], owner.passage.headings, html, owner.also(), is_last))
    placed = {piece.owner.id for piece in pieces if not isinstance(piece.owner, Prose)}
    return Article(
        tree.root.parts,
        tree.infoboxes,
        [(footnote, lines[footnote.prose]) for footnote in footnotes.rendered()],
        [image for image in images if image.id not in placed],
    )


def _at_each_place(fact: Fact) -> list[Fact]:
    """Words that a note has twice, as under two headings, are one fact. Each place has its claim."""
    apart = [fact._replace(claims=[claim]) for claim in fact.claims]
    layouts = [layout_of(one) for one in apart]
    return apart if all(layouts) and len({layout.note for layout in layouts if layout}) == 1 else [fact]


def _of_passages(every: Sequence[Prose], footnotes: Footnotes) -> Iterator[_Piece]:
    for prose in every:
        if layout := prose.layout:
            yield from (
                _Piece(layout.note, one.row.line, layout.frames, prose, one) for one in footnotes.rest[prose]
            )
        else:
            levels = range(2, 2 + len(prose.passage.headings))
            yield _Piece(-1, 0, [Frame(0, "heading", True, str(level)) for level in levels], prose)


def _of_images(images: Sequence[VisibleImage], every: Sequence[Prose]) -> Iterator[_Piece]:
    """A picture has no headings of its own to show, so it stands under those that some passage has."""
    layouts: list[Layout] = [prose.layout for prose in every if prose.layout]
    notes = {layout.note for layout in layouts}
    known = {(layout.note, frame.line) for layout in layouts for frame in layout.frames}
    for image in images:
        for claim in image.fact.claims:
            if (place := layout_of(image.fact._replace(claims=[claim]))) and place.note in notes:
                frames = [
                    one for one in place.frames if one.kind != "heading" or (place.note, one.line) in known
                ]
                yield _Piece(place.note, place.rows[0].line, frames, image._replace())


def _in_order(pieces: Sequence[_Piece]) -> list[_Piece]:
    """Text on both sides of a callout is one passage, so a note is put in order line by line."""
    first: dict[int, int] = {}
    for place, piece in enumerate(pieces):
        first.setdefault(piece.note, place)
    places = [
        (place if piece.note < 0 else first[piece.note], piece.line, place)
        for place, piece in enumerate(pieces)
    ]
    return [pieces[place] for _, _, place in sorted(places)]


class _Tree:
    """The sections of an article, each made when a piece first lies within it."""

    def __init__(self) -> None:
        self.root = Section(Frame(0, "heading"), Markup(), "")
        self.infoboxes: list[Section] = []
        self._open: list[tuple[object, Section]] = []
        self._anchors = Counter[str]()

    def section_for(self, piece: _Piece) -> Section:
        titles = iter(piece.owner.passage.headings if isinstance(piece.owner, Prose) else ())
        section = self.root
        for depth, frame in enumerate(piece.frames):
            title = next(titles, "") if frame.is_titled else ""
            identity = piece.note, frame.kind, frame.line or title
            if [identity] != [one for one, _ in self._open[depth : depth + 1]]:
                self._open[depth:] = [(identity, self._new(frame, section))]
            section = self._open[depth][1]
            if title and not section.title:
                section.title, section.anchor = Markup("{}").format(title), self._anchor(title)
        del self._open[len(piece.frames) :]
        return section

    def _new(self, frame: Frame, parent: Section) -> Section:
        section = Section(frame, Markup(), "")
        is_beside = frame.style == "infobox" and parent.frame.kind == "heading"
        (self.infoboxes if is_beside else parent.parts).append(section)
        return section

    def _anchor(self, title: str) -> str:
        self._anchors[anchor := anchor_of(title)] += 1
        return anchor if self._anchors[anchor] == 1 else f"{anchor}-{self._anchors[anchor]}"


def _unwrapped(paragraph: Markup) -> Markup:
    return Markup(str(paragraph).strip().removeprefix("<p>").removesuffix("</p>"))
