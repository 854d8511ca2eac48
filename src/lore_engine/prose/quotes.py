"""Checks that a quote or a name really occurs in a text."""

import re
from collections.abc import Iterator
from functools import cached_property

from lore_engine.model.name_finder import NameFinder, Words
from lore_engine.model.words import WORD, fold
from lore_engine.prose.capitals import proper_names
from lore_engine.prose.drafts.text import Draft, Span

_WRAP = re.compile(r"(?<!\n)\n(?!\n)")


class QuoteMatcher:
    """Finds phrases in a text, ignoring case, accents, punctuation and line breaks, which models miscopy."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.spans = [word.span() for word in WORD.finditer(text)]
        self.words = tuple(fold(text[start:end]) for start, end in self.spans)

    def places_of(self, phrase: str) -> Iterator[Span]:
        wanted = QuoteMatcher(phrase).words
        for first in range(len(self.words) - len(wanted) + 1) if wanted else ():
            if self.words[first : first + len(wanted)] == wanted:
                yield self.spans[first][0], self.spans[first + len(wanted) - 1][1]

    def spelling_of(self, name: str) -> str | None:
        """Returns a name as this text first writes it."""
        places = NameFinder([name]).find(self.text)
        return next((" ".join(self.text[one.start : one.end].split()) for one in places), None)

    @cached_property
    def names(self) -> set[Words]:
        draft = Draft(_WRAP.sub(" ", self.text))
        return {tuple(fold(draft.words[place]) for place in run) for run in proper_names(draft)}
