"""Finding known names in text. Secrecy, links, quotes, questions and drafts all use this one finder."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from lore_engine.model.words import HANGUL, KATAKANA, UNSPACED, WORD, fold, folded_words, forms, root

Words = tuple[str, ...]

HONORIFICS = frozenset(
    re.findall(
        r"\w+",
        "king queen prince princess lord lady sir dame captain general brother sister father master old "
        "mr dr doctor professor inspector colonel sergeant",
    )
)
"""Titles, which say nothing when a name follows them."""

_DIGRAPHS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "ð": "th", "đ": "dj"})
_EPITHET = re.compile(r"(?:^|\s)(?:the|of)\s|[(\[,]|\s[-–—]\s", re.IGNORECASE)
_IS_KATAKANA, _IS_HANGUL = (re.compile(f"[{script}]").match for script in (KATAKANA, HANGUL))
_KOREAN_PARTICLES = (
    "이가은는을를의에엔와과도만로으랑한께야아여님씨부까처보조마밖나라든하네들였예입인일다요뿐같더대공경왕군양"
)
"""The first syllables of the particles, copulas and titles that are written onto a name."""
_SHORT_HANGUL, _SHORT_KATAKANA = 2, 3
"""A name of no more characters than this often turns up inside other words by chance."""


class Found(NamedTuple):
    """One place at which a text uses a name."""

    start: int
    end: int
    words: range
    """Its places among the text's words, as `WORD` cuts them."""
    names: frozenset[str]
    """Each name that is written so."""


def telling_words(name: str) -> list[str]:
    """Returns the folded words by which a name is known: `The Masked Lord` is also `a masked lord`."""
    words = folded_words(name)
    return words[1:] if len(words) > 1 and words[0] == "the" else words


def spellings(name: str) -> set[Words]:
    """Returns the ways to write a name, as folded words: `Müller` is also `Mueller`."""
    written = (
        [name] if name.isascii() else [name, unicodedata.normalize("NFC", name).lower().translate(_DIGRAPHS)]
    )
    return {tuple(words) for words in map(telling_words, written) if words}


def roots(name: str) -> set[Words]:
    """Returns the roots of each spelling. A text that uses the name has all of one among its words' `forms`."""
    return {tuple(map(root, words)) for words in spellings(name)}


def personal_names(name: str) -> list[str]:
    """Returns what a person may be called alone, as written: not `Captain`, nor `Cooper` in `Garrick the Cooper`."""
    head = _EPITHET.split(unicodedata.normalize("NFC", name), maxsplit=1)[0]
    parts = []
    for piece in re.split(r"[\s・·=]+", head):
        if UNSPACED.match(piece):
            parts.append(piece)
        elif fold(piece.rstrip(".")) not in HONORIFICS:
            parts += WORD.findall(piece)
    # A Korean name is written solid, and its first syllable is the family's.
    return [head[1:]] if len(head) == 3 and all(map(_IS_HANGUL, head)) else parts


class NameFinder:
    """Finds names whatever their accents, and with the particles, prefixes and endings of their script.

    One word in lower case is not taken for a name, unless `any_case`: someone may be called Ash, but `ash`
    is seldom them.
    """

    def __init__(self, names: Iterable[str], any_case: bool = False) -> None:
        self._any_case = any_case
        self._names: dict[Words, list[tuple[Words, str]]] = defaultdict(list)
        self._beginnings: set[Words] = set()
        for name in names:
            for words in spellings(name):
                key = words if name.isascii() else tuple(map(root, words))
                self._names[key].append((words, name))
                self._beginnings.update(key[:end] for end in range(1, len(key)))
        self._first_words = {key[0] for key in self._names}

    def names_in(self, text: str) -> set[str]:
        return {name for found in self.find_all(text) for name in found.names}

    def find(self, text: str) -> Iterator[Found]:
        """Yields the names in a text from left to right. Where two overlap, the first wins."""
        free = 0
        for found in self.find_all(text):
            if found.start >= free:
                free = found.end
                yield found

    def find_all(self, text: str) -> Iterator[Found]:
        """Yields the names in a text from left to right, leaving out only those that lie within a longer one."""
        words = list(map(forms, WORD.findall(text)))
        is_unknown = self._first_words.isdisjoint
        starts = [place for place, word in enumerate(words) if not is_unknown(word)]
        spans = [word.span() for word in WORD.finditer(text)] if starts else []
        covered = 0
        for first in starts:
            for end, candidates in reversed(list(self._runs_from(words, first))):
                if end <= covered:
                    break
                start, stop = spans[first][0], spans[end - 1][1]
                written = tuple(word[0] for word in words[first:end])
                if names := self._meant(text, start, stop, written, candidates):
                    covered = end
                    yield Found(start, stop, range(first, end), names)

    def _runs_from(self, words: Sequence[Words], first: int) -> Iterator[tuple[int, list[tuple[Words, str]]]]:
        """Yields the end of each run of words that spells some names, shortest first, with those names."""
        keys: list[Words] = [()]
        for place in range(first, len(words)):
            keys = [(*key, form) for key in keys for form in words[place]]
            if candidates := [one for key in keys for one in self._names.get(key, ())]:
                yield place + 1, candidates
            if not (keys := [key for key in keys if key in self._beginnings]):
                return

    def _meant(
        self, text: str, start: int, end: int, written: Words, candidates: list[tuple[Words, str]]
    ) -> frozenset[str]:
        if not text.isascii() and _is_within_a_word(text, start, end, len(written)):
            return frozenset()
        # `Alexandra` is herself, and no declined form of Alexander.
        names = [name for words, name in candidates if words == written]
        # `silver chains` are only chains, whatever the Silver Chain is.
        if not names and not text[start:end].islower():
            names = [name for _, name in candidates]
        is_tag = text[start - 1 : start] == "#"
        if len(written) == 1 and text[start:end].islower() and not (self._any_case or is_tag):
            return frozenset(filter(str.islower, names))
        return frozenset(names)


def _is_within_a_word(text: str, start: int, end: int, length: int) -> bool:
    """Whether characters of an unspaced script are plainly part of a longer word."""
    # A Mac spells one Korean syllable as up to three characters.
    before = unicodedata.normalize("NFC", text[max(0, start - 3) : start])[-1:]
    after = unicodedata.normalize("NFC", text[end : end + 3])[:1]
    if _IS_HANGUL(text[start]) and length <= _SHORT_HANGUL:
        return bool(_IS_HANGUL(before) or (_IS_HANGUL(after) and after not in _KOREAN_PARTICLES))
    if _IS_KATAKANA(text[start]) and _IS_KATAKANA(text[end - 1]) and length <= _SHORT_KATAKANA:
        return bool(_IS_KATAKANA(before) or _IS_KATAKANA(after))
    return False
