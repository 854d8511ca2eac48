"""Finding known names in prose."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from lore_engine.model.names import ACCENTS

# Words are cut and folded as the text index does it, so that the index can find every text that has a name.
WORD = re.compile(r"[^\W_]+(?:[\u0300-\u036f]+[^\W_]*)*")


def telling_words(name: str) -> list[str]:
    """The words by which a name is known: `The Masked Lord` is also `a masked lord`."""
    words = WORD.findall(unaccented(name.lower()))
    return words[1:] if len(words) > 1 and words[0] == "the" else words


class Names:
    def __init__(self, names: Iterable[str]) -> None:
        self._spellings: dict[tuple[str, ...], set[str]] = defaultdict(set)
        self._longest: dict[str, int] = {}
        for name in names:
            if words := telling_words(name):
                self._spellings[tuple(words)].add(name)
                self._longest[words[0]] = max(len(words), self._longest.get(words[0], 0))

    def used_in(self, text: str) -> set[str]:
        return {name for _, _, names in self.among(WORD.findall(unaccented(text))) for name in names}

    def among(self, written: Sequence[str]) -> Iterator[tuple[int, int, set[str]]]:
        """Each run of words that is some names, with its first place and the one after its last.

        Where names overlap, the first and longest wins.
        """
        words = [word.lower() for word in written]
        free = 0
        for start in (place for place, word in enumerate(words) if word in self._longest):
            if start < free:
                continue
            for end in range(min(len(words), start + self._longest[words[start]]), start, -1):
                names = self._spellings.get(tuple(words[start:end]), set())
                if end == start + 1 and written[start].islower():
                    # Someone may be called Ash, but `ash` is seldom them.
                    names = {name for name in names if name.islower()}
                if names:
                    yield start, end, names
                    free = end
                    break


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", ACCENTS.sub("", unicodedata.normalize("NFD", text)))
