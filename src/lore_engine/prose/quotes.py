"""Checks that a quote or a name really occurs in a text."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache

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

    def has(self, phrase: str) -> bool:
        wanted = _words_of(phrase)
        return bool(wanted) and f" {' '.join(wanted)} " in self._joined

    def places_of(self, phrase: str) -> Iterator[Span]:
        wanted = _words_of(phrase)
        if not self.has(phrase):  # That is quicker, and a whole book may be searched for each quote.
            return
        for first in range(len(self.words) - len(wanted) + 1):
            if self.words[first : first + len(wanted)] == wanted:
                yield self.spans[first][0], self.spans[first + len(wanted) - 1][1]

    def spelling_of(self, name: str) -> str | None:
        """Returns a name as this text first writes it."""
        places = NameFinder([name]).find(self.text)
        return next((" ".join(self.text[one.start : one.end].split()) for one in places), None)

    def wording_of(self, phrase: str) -> str | None:
        """Like `spelling_of`, for words that need not look like a name."""
        return next((" ".join(self.text[start:end].split()) for start, end in self.places_of(phrase)), None)

    @cached_property
    def _joined(self) -> str:
        return f" {' '.join(self.words)} "

    @cached_property
    def names(self) -> set[Words]:
        draft = Draft(_WRAP.sub(" ", self.text))
        return {tuple(fold(draft.words[place]) for place in run) for run in proper_names(draft)}


@lru_cache(maxsize=256)
def _words_of(phrase: str) -> Words:
    return QuoteMatcher(phrase).words
