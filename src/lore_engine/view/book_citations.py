"""Cites a Word file, EPUB or project by its chapter, as its writer cannot go to a line of it."""

import re
from bisect import bisect_right
from collections.abc import Callable, Collection, Mapping
from functools import cached_property

from lore_engine.model.claim import Citation
from lore_engine.model.config_sections import BOOK_ENDINGS
from lore_engine.story.outline import Outline
from lore_engine.story.telling.chapter import Chapter, Found

_AT_A_LINE = re.compile(rf"(.*(?:{'|'.join(map(re.escape, BOOK_ENDINGS))})):(\d{{1,9}})", re.IGNORECASE)


def cites_a_book(citation: Citation) -> bool:
    return citation.source.lower().endswith(BOOK_ENDINGS) or bool(_AT_A_LINE.fullmatch(citation.label))


class BookCitations:
    """Finds the chapters of citations. `read` gives the citations of some claims."""

    def __init__(self, outline: Outline, read: Callable[[Collection[int]], Mapping[int, Citation]]) -> None:
        self._outline, self._read = outline, read

    def by_chapter(self, claim: int, citation: Citation) -> Citation:
        """Returns a citation of a book's own claim, or of a recorded one that names a line of a book."""
        if not (place := _AT_A_LINE.fullmatch(citation.label)):
            return citation._replace(
                shown=(self._named(citation.source, self._outline.chapter_of.get(claim)),)
            )
        starts = self._starts.get(place[1], [])
        count = bisect_right(starts, int(place[2]), key=lambda start: start[0])
        chapter = starts[count - 1][1] if count else None
        return citation._replace(shown=(str(citation), self._named(place[1], chapter)))

    def _named(self, file: str, chapter: Chapter | None) -> str:
        return f"{file}, {self._outline.directory.name(Found(chapter))}" if chapter else file

    @cached_property
    def _starts(self) -> dict[str, list[tuple[int, Chapter]]]:
        """The line at which each chapter of each file begins."""
        firsts = {chapter.slots[0].claims[0]: chapter for chapter in self._outline.chapters}
        starts: dict[str, list[tuple[int, Chapter]]] = {}
        for claim, cited in sorted(self._read(firsts.keys()).items(), key=lambda one: one[1]):
            starts.setdefault(cited.source, []).append((cited.line, firsts[claim]))
        return starts
