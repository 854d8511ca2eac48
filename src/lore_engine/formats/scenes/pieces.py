"""Cuts a manuscript into pieces at its headings and breaks, and sets aside what is not its story."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from lore_engine.formats.notes.note import Note
from lore_engine.formats.notes.outline import Line, Scope, Section
from lore_engine.formats.scenes.labels import UNLABELLED, Label, Sort, label_of
from lore_engine.model.words import count_words

_START_OF_THE_BOOK = re.compile(r"\W*start of (?:the |this )?project gutenberg", re.IGNORECASE)
_END_OF_THE_BOOK = re.compile(r"\W*end of (?:the |this )?project gutenberg", re.IGNORECASE)
_BEFORE_THE_BOOK = re.compile(
    r"project gutenberg|all rights reserved|^\W*copyright|^(?:(?:table of )?contents|目 ?[录錄])\W*$",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[a-z][.!?…]\W*$|[。\uff01\uff1f]")
_LONG = 150
"""So many words before a chapter's heading are more than a title or an epigraph."""


@dataclass
class Piece:
    """The lines from one heading or break to the next. Once divided, each is a scene."""

    line: int
    heading: Section | None = None
    label: Label = UNLABELLED
    lines: list[Line] = field(default_factory=list)
    scope: Scope = ()
    """The sections that it begins in, its own heading last."""

    @property
    def prose(self) -> list[str]:
        return [line.inline.text for line in self.lines if line.inline.text and not is_comment(line)]

    @property
    def is_plain(self) -> bool:
        return self.heading is not None and self.heading.form == "plain"

    @property
    def level(self) -> tuple[bool, int]:
        """Its heading's rank, by which any of Markdown's is above a plain one."""
        return self.is_plain, self.heading.rank if self.heading else 0

    @property
    def is_long(self) -> bool:
        return sum(map(count_words, self.prose)) >= _LONG

    @property
    def has_sentences(self) -> bool:
        return any(map(_SENTENCE_END.search, self.prose))

    @property
    def is_front_matter(self) -> bool:
        texts = [self.label.title, *self.prose]
        entries = sum(label_of(text).sort is Sort.CHAPTER for text in texts)
        return entries > 1 or any(map(_BEFORE_THE_BOOK.search, texts))


def is_comment(line: Line) -> bool:
    return any(section.kind == "comment" for section in line.scope)


def pieces_of(
    note: Note, read: Callable[[Section], Label], is_secret: Callable[[Scope], bool]
) -> list[Piece]:
    """Cuts a note at every heading and break, but for those within a secret section. `read` labels a heading."""
    headed = [Piece(scope[-1].line, scope[-1], read(scope[-1]), [], scope) for scope in _headings(note)]
    # A secret chapter has its scenes like any other.
    chapters = {one.heading for one in headed if one.label.sort is not Sort.TITLE}

    def is_open(scope: Scope) -> bool:
        return not is_secret(tuple(section for section in scope if section not in chapters))

    pieces = [Piece(0), *(one for one in headed if one.label.sort is Sort.CHAPTER or is_open(one.scope[:-1]))]
    pieces += [Piece(one.number, scope=one.scope) for one in note.breaks if is_open(one.scope)]
    pieces.sort(key=lambda piece: piece.line)
    starts = [piece.line for piece in pieces]
    for line in note.lines:
        pieces[bisect_right(starts, line.number) - 1].lines.append(line)
    return pieces


def _headings(note: Note) -> Iterator[Scope]:
    """Yields each heading after those that it lies under. One with nothing under it is in no line's scope."""
    scope: Scope = ()
    for heading in (one for one in note.sections if one.kind == "heading" and not one.depth):
        while scope and _ends(heading, scope[-1]):
            scope = scope[:-1]
        scope = (*scope, heading)
        if heading.title.text:
            yield scope


def _ends(heading: Section, last: Section) -> bool:
    if last.form == "plain" and heading.form != "plain":
        return True
    return last.rank >= heading.rank and heading.form in ("marked", last.form)


def story_among(pieces: Sequence[Piece]) -> tuple[list[Piece], list[Line]]:
    """Returns the story's pieces, and the other lines: a table of contents and what precedes it.

    Project Gutenberg's licence is in neither, but for the author's comments on it.
    """
    story, outside = list(pieces), []
    for place, piece in enumerate(pieces):
        if end := next((one.number for one in piece.lines if _END_OF_THE_BOOK.match(one.inline.text)), 0):
            outside = [
                one
                for later in pieces[place:]
                for one in later.lines
                if one.number >= end and is_comment(one)
            ]
            piece.lines = [one for one in piece.lines if one.number < end]
            story = story[: place + 1]
            break
    if start := _end_of_contents(story):
        return [Piece(0), *story[start:]], [*(line for one in story[:start] for line in one.lines), *outside]
    return story, outside


def without_header(lines: Sequence[Line]) -> list[Line]:
    """Returns the lines outside a story, without those that Project Gutenberg puts before it."""
    start = next((one.number for one in lines if _START_OF_THE_BOOK.match(one.inline.text)), 0)
    return [one for one in lines if one.number > start or is_comment(one)]


def _end_of_contents(pieces: Sequence[Piece]) -> int:
    """Returns the place at which the first heading comes again, if it was only listed before; otherwise 0."""
    places = [place for place, one in enumerate(pieces) if one.label.sort is Sort.CHAPTER]
    again = next((place for place in places[1:] if pieces[place].label.is_like(pieces[places[0]].label)), 0)
    listed = [pieces[place] for place in places if place < again]
    # The last entry runs on into whatever stands before the first chapter.
    if not again or not all(map(_is_entry, listed[:-1] or listed)) or _is_empty(pieces, again, places):
        return 0
    while (last := pieces[again - 1]).label.sort is Sort.PART or (last.label.word and last.has_sentences):
        again -= 1
    return again


def _is_empty(pieces: Sequence[Piece], place: int, chapters: Sequence[int]) -> bool:
    """Whether a chapter has no text, under its own heading or any lesser one."""
    return all(map(_is_entry, pieces[place : next((one for one in chapters if one > place), None)]))


def _is_entry(piece: Piece) -> bool:
    """Whether a heading has nothing under it but a title, or more of a table of contents."""
    others = [text for text in piece.prose if label_of(text).sort is Sort.TITLE]
    return not any(map(_SENTENCE_END.search, others)) and len(others) <= max(1, len(piece.prose) // 3)
