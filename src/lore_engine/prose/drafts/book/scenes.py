"""The scenes of a book that is to be checked, each with its text."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from lore_engine.model.claim import Passage
from lore_engine.model.config_sections import BOOK_ENDINGS
from lore_engine.model.words import count_words, folded_words
from lore_engine.prose.drafts.text import Draft, Span
from lore_engine.story.outline import Outline
from lore_engine.story.scene import Scene
from lore_engine.story.telling.chapter import Chapter, Found
from lore_engine.view.passages import passage, passages_by_id
from lore_engine.view.view import View

_MOST_ROWS = 100
PassageAt = tuple[Passage, int]
"""A passage, with the line on which it begins."""


@dataclass(eq=False)
class BookScene:
    """One scene's prose. `lines` has the line in its file of each line of that."""

    text: str
    file: str
    lines: Sequence[int]
    own: Scene
    """The scene in the outline of its own book."""

    @cached_property
    def draft(self) -> Draft:
        return Draft(self.text)

    def line(self, span: Span | None) -> int | None:
        """Returns None in a Word file or the like, as its writer sees no lines."""
        if not self.lines or self.file.lower().endswith(BOOK_ENDINGS):
            return None
        return self.lines[self.draft.line(span) - 1 if span else 0]

    def find(self, words: Sequence[str]) -> Span | None:
        """Returns where some folded words first stand together, however they are punctuated."""
        joined, starts = self._joined
        offset = joined.find(f" {' '.join(words)} ") if words else -1
        if offset < 0:
            return None
        first = bisect_right(starts, offset) - 1
        return self.draft.span(first, first + len(words))

    @cached_property
    def _joined(self) -> tuple[str, list[int]]:
        words = folded_words(self.text)
        return f" {' '.join(words)} ", list(accumulate((len(word) + 1 for word in words), initial=0))


@dataclass
class BookChapter:
    """One chapter's scenes. `addresses` are those by which canon may know it, the likeliest first."""

    addresses: Sequence[str]
    scenes: Sequence[BookScene]
    title: str = ""
    """Only for a chapter that states no number, since its place in a part of a book says little."""
    is_numbered: bool = True


@dataclass
class Book:
    """The chapters to check. The world's own are canon's already, and any others stand in for those."""

    chapters: Sequence[BookChapter]
    is_own: bool = False
    story: str = ""

    @property
    def scenes(self) -> list[BookScene]:
        return [scene for chapter in self.chapters for scene in chapter.scenes]


def own_book(view: View, wanted: Callable[[Scene, str], bool]) -> Book:
    """Returns those of the world's written scenes that are wanted, given each with its file."""
    outline = view.story.outline

    def read(ids: Sequence[int]) -> list[PassageAt]:
        cited = view.citations(ids)
        return [
            (passage(fact), cited[one].line) for one, fact in zip(ids, passages_by_id(view, ids), strict=True)
        ]

    chapters = []
    for chapter in outline.chapters:
        scenes = [one for one in scenes_of(outline, chapter, read) if one.text and wanted(one.own, one.file)]
        if scenes:
            chapters.append(BookChapter([outline.directory.name(Found(chapter))], scenes))
    return Book(chapters, is_own=True)


def scenes_of(
    outline: Outline, chapter: Chapter, read: Callable[[Sequence[int]], list[PassageAt]]
) -> Iterator[BookScene]:
    for slot in chapter.slots:
        scene = outline.at(slot.index)
        assert scene
        # A comment adds no words.
        counts = {claim: words for claim, words in (slot.shared | slot.passages).items() if words}
        rows: list[tuple[str, int]] = []
        for (one, line), words in zip(read(list(counts)), counts.values(), strict=True):
            offset = _overlap(rows, one.text) if count_words(one.text) > words else 0
            rest = one.text[offset:].split("\n")
            if offset:
                rows[-1] = rows[-1][0] + rest.pop(0), rows[-1][1]
                offset = one.text.find("\n", offset) + 1
            elif rows:
                rows.append(("", line))
            for text in rest:
                rows.append((text, line + one.lines_before(offset)))
                offset += len(text) + 1
        yield BookScene("\n".join(text for text, _ in rows), slot.file, [line for _, line in rows], scene)


def _overlap(rows: Sequence[tuple[str, int]], text: str) -> int:
    """Returns how many characters at the start of a passage repeat the end of what came before."""
    before = "\n".join(row for row, _ in rows[-_MOST_ROWS:])[-len(text) :]
    starts = (start for start, first in enumerate(before) if first == text[0])
    return next((len(before) - start for start in starts if text.startswith(before[start:])), 0)
