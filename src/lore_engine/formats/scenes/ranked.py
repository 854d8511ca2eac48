"""Divides a book whose format says what each heading begins, so that nothing need be guessed."""

from collections import Counter
from collections.abc import Callable

from lore_engine.formats.books.book import Rank
from lore_engine.formats.notes.note import Note
from lore_engine.formats.notes.outline import Line, Scope, Section
from lore_engine.formats.scenes.division import Division
from lore_engine.formats.scenes.labels import UNLABELLED, Label, Sort, label_of
from lore_engine.formats.scenes.pieces import Piece, pieces_of
from lore_engine.model.secrecy import Audience
from lore_engine.story.address import BOOK, Part

_PLACEHOLDERS = ("chapter", "scene", "part", "untitled", "new folder", "new text", "untitled document")


class RankedDivider:
    """Finds the `chapters` of a note whose headings are at their `Rank`, and the lines `outside` them."""

    def __init__(self, note: Note, audience_of: Callable[[Scope], Audience]) -> None:
        self.chapters: list[Division] = []
        self.outside: list[Line] = []
        self._audience_of = audience_of
        self._parts: dict[int, tuple[Part, ...]] = {}
        self._counts = Counter[int]()
        self._open: Division | None = None
        for piece in pieces_of(note, _label, lambda scope: bool(audience_of(scope))):
            self._add(piece, piece.heading.rank if piece.heading else Rank.SECTION)

    def _add(self, piece: Piece, rank: int) -> None:
        if rank < Rank.CHAPTER:
            self._begin_part(piece.label, rank)
        if rank == Rank.CHAPTER:
            # After a chapter, `Introduction` is only a title.
            is_late = piece.label.word == "introduction" and self._open and not self._open.label.word
            title = piece.scope[-1].title.text
            self._begin_chapter(
                piece, Label(Sort.CHAPTER, title=title) if is_late else piece.label, piece.scope
            )
        elif self._open:
            self._continue(self._open, piece)
        elif rank == Rank.SCENE or (piece.is_long and not piece.is_front_matter):
            is_before_all = rank == Rank.SECTION and not self.chapters
            label = Label(Sort.CHAPTER, "prologue") if is_before_all else UNLABELLED
            scope = tuple(one for one in piece.scope if one.rank < Rank.CHAPTER)
            self._continue(self._begin_chapter(Piece(piece.line), label, scope), piece)
        else:  # A title page, or the epigraph of a part.
            self.outside += piece.lines

    def _begin_part(self, label: Label, rank: int) -> None:
        self._open = None
        self._counts[rank] += 1
        self._counts[rank + 1] = 0
        counted = Part(BOOK if rank == Rank.BOOK else "part", str(self._counts[rank]))
        self._parts = {one: parts for one, parts in self._parts.items() if one < rank}
        self._parts[rank] = label.parts or (counted,)

    def _begin_chapter(self, piece: Piece, label: Label, scope: Scope) -> Division:
        parts = {one.word: one for above in (*self._parts.values(), label.parts) for one in above}
        first = Piece(piece.line, lines=piece.lines)
        self._open = Division(label._replace(parts=tuple(parts.values())), scope, [first])
        self.chapters.append(self._open)
        return self._open

    def _continue(self, chapter: Division, piece: Piece) -> None:
        """What is more secret than its chapter begins no scene, or the numbers of the others would tell of it."""
        last, is_scene = chapter.scenes[-1], piece.label.sort is Sort.SCENE
        is_open = self._audience_of(chapter.scope).covers(self._audience_of(piece.scope))
        is_after_a_break = not piece.heading and piece.prose and last.prose
        if not (is_open and (is_scene or is_after_a_break)):
            last.lines += piece.lines
        elif last.prose or last.heading:
            chapter.scenes.append(piece)
        else:
            chapter.scenes[-1] = Piece(last.line, piece.heading, piece.label, [*last.lines, *piece.lines])


def _label(heading: Section) -> Label:
    text = heading.title.text
    label = UNLABELLED if text.lower() in _PLACEHOLDERS else label_of(text)
    if heading.rank < Rank.CHAPTER:
        return label._replace(sort=Sort.PART)
    if heading.rank == Rank.CHAPTER:
        is_counted = label.sort >= Sort.NUMBER or not label.title
        return label._replace(sort=Sort.CHAPTER) if is_counted else Label(Sort.CHAPTER, title=text)
    if heading.rank == Rank.SCENE:
        return Label(Sort.SCENE, title=text if label.sort in (Sort.PART, Sort.CHAPTER) else label.title)
    return UNLABELLED
