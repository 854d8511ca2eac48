"""Divides a manuscript into chapters and scenes, by its headings, its breaks and its file's name."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from lore_engine.formats.notes.note import Note
from lore_engine.formats.notes.outline import Line, Scope, Section
from lore_engine.formats.scenes.labels import Label, Sort, label_of
from lore_engine.story.address import Part

_END_OF_THE_BOOK = re.compile(r"\W*end of (?:the |this )?project gutenberg", re.IGNORECASE)
_BEFORE_THE_BOOK = re.compile(
    r"project gutenberg|all rights reserved|copyright|^(?:table of )?contents\W*$", re.IGNORECASE
)
_SENTENCE_END = re.compile(r"[a-z][.!?…]\W*$|[。\uff01\uff1f]")
_MOST_NUMBERED_SCENES = 5
_LONG = 150
"""So many words before a chapter's heading are more than a title or an epigraph."""


@dataclass
class Piece:
    """The lines from one heading or break to the next. Once divided, each is a scene."""

    line: int
    heading: Section | None = None
    label: Label = Label(Sort.TITLE)  # noqa: RUF009
    lines: list[Line] = field(default_factory=list)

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
        return sum(len(text.split()) for text in self.prose) >= _LONG


@dataclass
class Division:
    """One chapter of a file."""

    label: Label
    heading: Section | None
    scenes: list[Piece]


def is_comment(line: Line) -> bool:
    return any(section.kind == "comment" for section in line.scope)


class Divider:
    """Finds a file's `chapters`, and the lines `outside` them: its title page and table of contents."""

    def __init__(self, note: Note, name: Label, is_book: bool, is_secret: Callable[[Scope], bool]) -> None:
        """`name` is what the file's name says, and `is_book` whether the file is all of its story."""
        self.outside: list[Line] = []
        self._name, self._is_secret = name, is_secret
        pieces = self._without_contents(_pieces(note, is_secret))
        self._opening = self._chapter_headings([one for one in pieces if one.heading], is_book)
        self.chapters = list(self._chapters(pieces))

    def _without_contents(self, pieces: list[Piece]) -> list[Piece]:
        """Sets aside all up to the end of a table of contents, and what follows the end of the book."""
        for place, piece in enumerate(pieces):
            if end := next((one for one in piece.lines if _END_OF_THE_BOOK.match(one.inline.text)), None):
                self.outside += [
                    one for later in pieces[place:] for one in later.lines if one.number >= end.number
                ]
                piece.lines = [one for one in piece.lines if one.number < end.number]
                pieces = pieces[: place + 1]
                break
        labelled = [one for one in pieces if one.label.sort is Sort.CHAPTER]
        again = next((one for one in labelled[1:] if one.label.is_like(labelled[0].label)), None)
        listed = labelled[: labelled.index(again)] if again else []
        # The last entry runs on into whatever stands before the first chapter.
        if not again or not all(map(_is_entry, listed[:-1] or listed)) or _is_entry(again):
            return pieces
        start = pieces.index(again)
        while pieces[start - 1].label.sort is Sort.PART:
            start -= 1
        self.outside += [line for piece in pieces[:start] for line in piece.lines]
        return [Piece(0), *pieces[start:]]

    def _chapter_headings(self, headed: Sequence[Piece], is_book: bool) -> set[int]:
        """Returns the lines of the headings that begin chapters."""
        headed = [one for one in headed if one.label.sort not in (Sort.PART, Sort.SCENE)]
        labelled = [one for one in headed if one.label.sort is Sort.CHAPTER]
        may_hold_several = self._name.sort < Sort.SCENE
        if may_hold_several and not any(one.label.number for one in labelled):
            labelled += _numbered(headed, is_book or bool(labelled))
        if not labelled:
            level = _level_of_titles(headed, is_book) if may_hold_several else None
            return {one.line for one in headed if one.level == level}
        levels, first = {one.level for one in labelled}, min(one.line for one in labelled)

        def is_peer(piece: Piece) -> bool:
            if piece.is_plain:  # Capitals are as often a letter's heading, or `THE END`.
                return piece.line > first and piece.label.sort is not Sort.TITLE
            return piece.line > first or (bool(piece.prose) and not _is_front_matter(piece) and piece.is_long)

        return {one.line for one in labelled} | {
            one.line for one in headed if one.level in levels and is_peer(one)
        }

    def _chapters(self, pieces: Sequence[Piece]) -> Iterator[Division]:
        runs: list[list[Piece]] = [[]]
        for piece in pieces:
            if piece.line in self._opening or piece.label.sort is Sort.PART:
                runs.append([])
            runs[-1].append(piece)
        first, *rest = runs
        waiting: list[Line] = []
        if self._is_a_chapter(first, rest):
            yield self._untitled(first)
        elif len(self._opening) == 1:
            waiting = [line for piece in first for line in piece.lines]
        else:
            lines = [line for piece in first for line in piece.lines]
            waiting = _last_comments(lines)
            self.outside += lines[: len(lines) - len(waiting)]

        parts: tuple[Part, ...] = ()
        for run, following in pairwise([*rest, []]) if rest else ():
            head = run[0]
            for part in head.label.parts:
                words = [one.word for one in parts]
                parts = (*parts[: words.index(part.word) if part.word in words else None], part)
            head.lines[:0], waiting = waiting, []
            leads_on = following and (following[0].line in self._opening or not any(one.prose for one in run))
            if head.label.sort is Sort.PART and leads_on and not any(one.is_long for one in run):
                waiting = [line for piece in run for line in piece.lines]
                continue
            label, scenes = head.label._replace(parts=parts), self._scenes(run)
            if not label.title and run[1:] and not head.prose and _is_subtitle(run[1], run[2:]):
                label, scenes[0].label = label._replace(title=run[1].label.title), Label(Sort.TITLE)
            yield Division(label, head.heading, scenes)

    def _is_a_chapter(self, first: Sequence[Piece], rest: Sequence[Sequence[Piece]]) -> bool:
        """Whether what stands before the first chapter's heading is a chapter itself."""
        if not rest:
            return True
        if any(map(_is_front_matter, first)):
            return False
        has_prose = any(_SENTENCE_END.search(text) for one in first for text in one.prose)
        return any(one.is_long for one in first) or (
            has_prose and rest[0][0].label.number == "2" and not self._name.is_like(rest[0][0].label)
        )

    def _untitled(self, run: Sequence[Piece]) -> Division:
        """Returns the chapter that no heading labels. A first heading that outranks the rest is its title."""
        headed = [one for one in run if one.heading]
        if headed and not any(one.prose for one in run[: run.index(headed[0])]):
            head, others = headed[0], headed[1:]
            if head.label.sort is not Sort.SCENE and all(head.level < one.level for one in others):
                label, head.label = head.label, Label(Sort.TITLE)
                return Division(label, head.heading, self._scenes(run))
        return Division(Label(Sort.TITLE), None, self._scenes(run))

    def _scenes(self, run: Sequence[Piece]) -> list[Piece]:
        scenes = [Piece(run[0].line, lines=list(run[0].lines))]
        for piece in run[1:]:
            last, heading = scenes[-1], piece.heading
            is_aside = heading and (
                self._is_secret((heading,)) or (piece.is_plain and not piece.label.number)
            )
            if is_aside or not (piece.prose or piece.label.sort is Sort.SCENE or piece.lines):
                last.lines += piece.lines
            elif last.prose or last.label.sort is Sort.SCENE:
                scenes.append(piece)
            else:
                label = piece.label if heading else last.label
                scenes[-1] = Piece(last.line, heading, label, [*last.lines, *piece.lines])
        return scenes


def _pieces(note: Note, is_secret: Callable[[Scope], bool]) -> list[Piece]:
    """Cuts a note at every heading and break. Those within a secret section are passed over."""
    headings = [one for one in note.sections if one.kind == "heading" and one.title.text and not one.depth]
    scopes = {section: line.scope[:place] for line in note.lines for place, section in enumerate(line.scope)}
    pieces = [Piece(0), *(Piece(one.line, one, label_of(one.title.text)) for one in headings)]
    # A secret chapter has its scenes like any other.
    chapters = {one.heading for one in pieces if one.label.sort is not Sort.TITLE}

    def is_hidden(scope: Scope) -> bool:
        return is_secret(tuple(section for section in scope if section not in chapters))

    pieces = [
        one
        for one in pieces
        if not one.heading or one.heading in chapters or not is_hidden(scopes.get(one.heading, ()))
    ]
    pieces += [Piece(one.number) for one in note.breaks if not is_hidden(one.scope)]
    pieces.sort(key=lambda piece: piece.line)
    starts = [piece.line for piece in pieces]
    for line in note.lines:
        pieces[bisect_right(starts, line.number) - 1].lines.append(line)
    return pieces


def _numbered(headed: Sequence[Piece], are_expected: bool) -> list[Piece]:
    """Returns the highest headings that are bare numbers, unless they seem to part the scenes under a title."""
    numbered = [one for one in headed if one.label.sort is Sort.NUMBER]
    top = min((one.level for one in numbered), default=None)
    are_chapters = (
        are_expected
        or len(numbered) > _MOST_NUMBERED_SCENES
        or all(top and top <= one.level for one in headed)
    )
    return [one for one in numbered if one.level == top and are_chapters]


def _level_of_titles(headed: Sequence[Piece], is_book: bool) -> tuple[bool, int] | None:
    """Returns the level of the chapters, where no heading has a number: the highest that has several."""
    levels = sorted(one.level for one in headed)
    is_under_a_title = is_book and len(levels) > 2 and levels[0] != levels[1]
    levels = levels[1:] if is_under_a_title else levels
    has_several = len(levels) > 1 and levels[0] == levels[1]
    return levels[0] if has_several and (is_book or levels[0] == (False, 1)) else None


def _is_entry(piece: Piece) -> bool:
    """Whether a heading has nothing under it but a title, or more of a table of contents."""
    others = [text for text in piece.prose if label_of(text).sort is Sort.TITLE]
    return not any(map(_SENTENCE_END.search, others)) and len(others) <= max(1, len(piece.prose) // 3)


def _is_front_matter(piece: Piece) -> bool:
    texts = [piece.label.title, *piece.prose]
    return (
        any(map(_BEFORE_THE_BOOK.search, texts))
        or sum(label_of(text).sort > Sort.SCENE for text in texts) > 2
    )


def _is_subtitle(piece: Piece, later: Sequence[Piece]) -> bool:
    """Whether the heading right under a chapter's is its title, and not the first of its scenes'."""
    is_titled = piece.heading is not None and piece.label.sort is Sort.TITLE
    return is_titled and (piece.is_plain or all(one.level != piece.level for one in later))


def _last_comments(lines: Sequence[Line]) -> list[Line]:
    last = max((place for place, line in enumerate(lines) if not is_comment(line)), default=-1)
    return list(lines[last + 1 :])
