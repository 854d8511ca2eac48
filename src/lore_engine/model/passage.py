"""Passages: stretches of prose, each kept as one claim."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from lore_engine.model.claim import PASSAGE, Claim, Terms

NOBODY = "lore_nobody"
"""Stands for the owner of a chapter's passages. It is the same for all, so it tells no file's name."""

HEADING, _LINK, _LINES, _ROWS = "heading", "link", "lines", "rows"


class Passage(NamedTuple):
    text: str
    headings: Sequence[str] = ()
    """Those that it stands under, outermost first."""
    links: Sequence[str] = ()
    """References to what it links to. Whom it merely names is worked out later, as names come and go."""
    lines: int = 1
    """How many lines of its source it covers."""
    rows: Sequence[int] = ()
    """How far down its source each line of its text stands. Only if comments or blank lines were left out."""

    def lines_before(self, offset: int) -> int:
        """Those of its source, from its own first to a character of its text."""
        row = self.text.count("\n", 0, offset)
        return self.rows[row] if self.rows else min(row, self.lines - 1)

    def claim(
        self, owner: str, line: int, terms: Terms, valid_from: str = "", valid_until: str = ""
    ) -> Claim:
        """`owner` is the id of the entity whose text this is."""
        qualifiers = (
            *((HEADING, heading) for heading in self.headings),
            *((_LINK, link) for link in sorted(set(self.links))),
            (_LINES, str(self.lines)),
            *([(_ROWS, " ".join(map(str, self.rows)))] if self.rows else []),
        )
        return Claim(
            owner, PASSAGE, self.text, valid_from, valid_until, replace(terms, qualifiers=qualifiers), line
        )

    @classmethod
    def stored(cls, text: str, qualifiers: Iterable[tuple[str, str]]) -> "Passage":
        said: dict[str, list[str]] = {HEADING: [], _LINK: [], _LINES: [], _ROWS: []}
        for name, value in qualifiers:
            said.setdefault(name, []).append(value)
        rows = [int(row) for listed in said[_ROWS] for row in listed.split()]
        return cls(text, said[HEADING], said[_LINK], int(next(iter(said[_LINES]), 1)), rows)
