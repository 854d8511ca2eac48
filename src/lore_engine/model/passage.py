"""Passages: stretches of prose, each kept as one claim."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from lore_engine.model.claim import PASSAGE, Claim, Terms

NOBODY = "lore_nobody"
"""Stands for the owner of a chapter's passages. It is the same for all, so it tells no file's name."""

HEADING, _LINK, _LINES = "heading", "link", "lines"


class Passage(NamedTuple):
    text: str
    headings: Sequence[str] = ()
    """Those that it stands under, outermost first."""
    links: Sequence[str] = ()
    """References to what it links to. Whom it merely names is worked out later, as names come and go."""
    lines: int = 1
    """How many lines of its source it covers."""

    def claim(
        self, owner: str, line: int, terms: Terms, valid_from: str = "", valid_until: str = ""
    ) -> Claim:
        """`owner` is the id of the entity whose text this is."""
        qualifiers = (
            *((HEADING, heading) for heading in self.headings),
            *((_LINK, link) for link in sorted(set(self.links))),
            (_LINES, str(self.lines)),
        )
        return Claim(
            owner, PASSAGE, self.text, valid_from, valid_until, replace(terms, qualifiers=qualifiers), line
        )

    @classmethod
    def stored(cls, text: str, qualifiers: Iterable[tuple[str, str]]) -> "Passage":
        said: dict[str, list[str]] = {HEADING: [], _LINK: [], _LINES: []}
        for name, value in qualifiers:
            said.setdefault(name, []).append(value)
        return cls(text, said[HEADING], said[_LINK], int(next(iter(said[_LINES]), 1)))
