"""Divides a manuscript into chapters and scenes, by its headings, its breaks and its file's name."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from lore_engine.formats.notes.note import Note
from lore_engine.formats.notes.outline import Line, Scope, Section
from lore_engine.formats.scenes.labels import UNLABELLED, Label, Sort, label_in_session, label_of
from lore_engine.formats.scenes.pieces import Piece, is_comment, pieces_of, story_among, without_header
from lore_engine.model.secrecy import Audience
from lore_engine.story.address import Part

_MOST_NUMBERED_SCENES = 5
_TOP = (False, 1)
"""The level of `# Title`."""
_PROLOGUE = Label(Sort.CHAPTER, "prologue")


@dataclass
class Division:
    """One chapter of a file."""

    label: Label
    scope: Scope
    """Its heading, after those that it lies under."""
    scenes: list[Piece]


class Divider:
    """Finds a file's `chapters`, and the lines `outside` them, such as its title page."""

    def __init__(
        self,
        note: Note,
        name: Label,
        audience_of: Callable[[Scope], Audience],
        is_book: bool,
        is_session: bool = False,
    ) -> None:
        """`name` is what the file's name says, and `is_book` whether the file is all of its story."""
        self._name, self._audience_of, self._is_book, self._is_session = (
            name,
            audience_of,
            is_book,
            is_session,
        )
        pieces, self.outside = story_among(
            pieces_of(note, self._label, lambda scope: bool(audience_of(scope)))
        )
        headed = [one for one in pieces if one.heading]
        self._openings = self._chapter_headings(headed)
        self._demote_parts(headed)
        self.chapters = list(self._chapters(pieces))
        self.outside = without_header(self.outside)

    def _label(self, heading: Section) -> Label:
        return (
            label_in_session(heading.title.text, self._name)
            if self._is_session
            else label_of(heading.title.text)
        )

    def _chapter_headings(self, headed: Sequence[Piece]) -> set[int]:
        """Returns the lines of the headings that begin chapters."""
        headed = [one for one in headed if one.label.sort not in (Sort.PART, Sort.SCENE)]
        labelled = [one for one in headed if one.label.sort is Sort.CHAPTER]
        if self._is_session:
            return {one.line for one in labelled}
        may_hold_several = self._name.sort < Sort.SCENE
        if may_hold_several and not any(one.label.number for one in labelled):
            labelled += _numbered(headed, self._is_book or bool(labelled))
        if not labelled:
            level = _level_of_titles(headed, self._is_book) if may_hold_several else None
            return {one.line for one in headed if one.level == level}
        levels, first = {one.level for one in labelled}, min(labelled, key=lambda one: one.line)
        peers = (one for one in headed if one.level in levels and self._is_peer(one, first))
        return {one.line for one in (*labelled, *peers)}

    def _is_peer(self, piece: Piece, first: Piece) -> bool:
        """Whether a heading begins a chapter, given the first of its level that surely does."""
        if piece.is_plain:  # Capitals are as often a letter's heading, or `THE END`.
            return piece.line > first.line and piece.label.sort is not Sort.TITLE
        if self._audience_of(piece.scope) and self._name.sort >= Sort.NUMBER:
            return False  # These are the author's notes on the file's one chapter.
        may_follow = piece.has_sentences and first.label.number not in ("", "1")
        return piece.line > first.line or ((piece.is_long or may_follow) and not piece.is_front_matter)

    def _demote_parts(self, headed: Sequence[Piece]) -> None:
        """Makes a scene of each `Part 2` that is a part of a chapter."""
        chapters = {one.heading for one in headed if one.line in self._openings}
        parts = [one for one in headed if one.label.sort is Sort.PART]
        is_one_chapter = self._name.sort is Sort.CHAPTER and not chapters and len(parts) > 1
        for one in parts:
            if is_one_chapter or (not one.is_plain and chapters.intersection(one.scope)):
                one.label = Label(Sort.SCENE, title=one.label.title)

    def _chapters(self, pieces: Sequence[Piece]) -> Iterator[Division]:
        runs: list[list[Piece]] = [[]]
        for piece in pieces:
            if piece.line in self._openings or piece.label.sort is Sort.PART:
                runs.append([])
            runs[-1].append(piece)
        first, *rest = runs
        lines = [line for piece in first for line in piece.lines]
        if not rest or self._is_a_chapter(first, rest[0][0].label):
            following = rest[0][0].label if rest else UNLABELLED
            yield self._untitled(
                first, is_prologue="1" in (following.number, *dict(following.parts).values())
            )
            lines = []
        elif len(self._openings) != 1:
            told = max((place + 1 for place, line in enumerate(lines) if not is_comment(line)), default=0)
            self.outside, lines = [*lines[:told], *self.outside], lines[told:]
        yield from self._headed(rest, lines)

    def _is_a_chapter(self, first: Sequence[Piece], following: Label) -> bool:
        """Whether what stands before the first chapter's heading is a chapter itself."""
        if any(one.is_front_matter for one in first) or (
            self._name.is_like(following) and self._name.sort >= Sort.NUMBER
        ):
            return False
        return any(one.is_long or (one.has_sentences and following.number == "2") for one in first)

    def _untitled(self, run: Sequence[Piece], is_prologue: bool) -> Division:
        """Returns the chapter that no heading labels."""
        label = _PROLOGUE if is_prologue else UNLABELLED
        if not (head := self._title_among(run)):
            return Division(label, (), self._scenes(run, ()))
        label, head.label = label if is_prologue else head.label, UNLABELLED
        return Division(label, head.scope, self._scenes(run, head.scope))

    def _title_among(self, run: Sequence[Piece]) -> Piece | None:
        """Returns the first heading, if no text comes before it and it outranks the rest."""
        head = next((one for one in run if one.heading or one.prose), None)
        if (
            not (head and head.heading)
            or head.label.sort is Sort.SCENE
            or (self._is_session and head.level > _TOP)
        ):
            return None
        others = (
            one for one in run if one.heading and one is not head and not self._is_kept_back(one, head.scope)
        )
        return head if all(head.level < one.level for one in others) else None

    def _headed(self, runs: Sequence[list[Piece]], waiting: list[Line]) -> Iterator[Division]:
        """Yields the chapter of each run. `waiting` lines, such as a part's epigraph, go to the next."""
        parts: tuple[Part, ...] = ()
        for run, following in pairwise([*runs, []]):
            head = run[0]
            for part in head.label.parts:
                words = [one.word for one in parts]
                parts = (*parts[: words.index(part.word) if part.word in words else None], part)
            head.lines[:0], waiting = waiting, []
            leads_on = following and (
                following[0].line in self._openings or not any(one.prose for one in run)
            )
            if head.label.sort is Sort.PART and leads_on and not any(one.is_long for one in run):
                waiting = [line for piece in run for line in piece.lines]
                continue
            label = head.label._replace(parts=parts)
            if not (label.title or head.prose or self._is_session) and self._has_a_subtitle(run):
                label, run[1].label = label._replace(title=run[1].label.title), UNLABELLED
            yield Division(label, head.scope, self._scenes(run, head.scope))

    def _has_a_subtitle(self, run: Sequence[Piece]) -> bool:
        """Whether the heading right under a chapter's is its title, and not the first of its scenes'."""
        if len(run) < 2 or not run[1].heading or run[1].label.sort is not Sort.TITLE:
            return False
        is_alone = run[1].is_plain or all(one.level != run[1].level for one in run[2:])
        return is_alone and not self._is_kept_back(run[1], run[0].scope)

    def _is_kept_back(self, piece: Piece, chapter: Scope) -> bool:
        return not self._audience_of(chapter).covers(self._audience_of(piece.scope))

    def _scenes(self, run: Sequence[Piece], chapter: Scope) -> list[Piece]:
        """Returns a chapter's scenes. What is more secret than it begins none, or their numbers would tell of it."""
        scenes = [Piece(run[0].line, lines=list(run[0].lines))]
        for piece in run[1:]:
            last = scenes[-1]
            is_aside = self._is_kept_back(piece, chapter) or (piece.is_plain and not piece.label.number)
            if is_aside or not (piece.lines or piece.label.sort is Sort.SCENE):
                last.lines += piece.lines
            elif last.prose or last.label.sort is Sort.SCENE:
                scenes.append(piece)
            else:
                label = piece.label if piece.heading else last.label
                scenes[-1] = Piece(last.line, piece.heading, label, [*last.lines, *piece.lines])
        return scenes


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
    return levels[0] if has_several and (is_book or levels[0] == _TOP) else None
