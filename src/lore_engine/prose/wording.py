"""Whether some words really stand in a text."""

import re
from collections.abc import Iterator
from functools import cached_property

from lore_engine.model.naming import WORD, unaccented
from lore_engine.prose.capitals import proper_names
from lore_engine.prose.drafts.reading import Draft, Span

Words = tuple[str, ...]

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_PIECE = re.compile(f"[{_UNSPACED}]|[^{_UNSPACED}]+")
"""In scripts that put no spaces between words, each character counts as one."""
_WRAP = re.compile(r"(?<!\n)\n(?!\n)")


class Wording:
    """Case, accents, punctuation, emphasis and line breaks are ignored: models rarely copy those faithfully."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.spans = [
            piece.span() for word in WORD.finditer(text) for piece in _PIECE.finditer(text, *word.span())
        ]
        self.words = tuple(unaccented(text[start:end]).casefold() for start, end in self.spans)

    def places_of(self, phrase: str) -> Iterator[Span]:
        wanted = Wording(phrase).words
        for first in range(len(self.words) - len(wanted) + 1) if wanted else ():
            if self.words[first : first + len(wanted)] == wanted:
                yield self.spans[first][0], self.spans[first + len(wanted) - 1][1]

    def spelling_of(self, name: str) -> str | None:
        """A name as this text writes it. Someone may be called Ash, but `ash` is seldom them."""
        bare = re.sub(r"^the\s+", "", name, flags=re.IGNORECASE)
        spellings = (" ".join(self.text[start:end].split()) for start, end in self.places_of(bare))
        return next((one for one in spellings if bare.islower() or " " in one or not one.islower()), None)

    @cached_property
    def names(self) -> set[Words]:
        draft = Draft(_WRAP.sub(" ", self.text))
        return {tuple(draft.words[place].casefold() for place in run) for run in proper_names(draft)}
