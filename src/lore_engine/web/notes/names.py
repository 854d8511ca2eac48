"""Finds the names in a text that are worth a link.

Secrecy takes any likeness for a name, as a miss would be a leak. Here a false one is the worse mistake.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from lore_engine.model.name_finder import NameFinder, is_everyday
from lore_engine.model.words import WORD

_SHORTEST = 2
_ARTICLE = "the "
_AFTER_ARTICLE = re.compile(r"\bthe $", re.IGNORECASE)
_ABBREVIATION = re.compile(r"\b[A-Z]\w{0,3}\.")
_NAME_GOES_ON = re.compile(r"[ -][A-Z]\w")
_BREAKS = re.compile(r"[.!?;:,|()\[\]—“”\"]")
_SENTENCE_START = re.compile(r"""(?:^|(?<!\b[MD]r)(?<!\bMrs)[.!?:…]["'”’)]*\s|[“"‘])[\s"'“‘(]*$""")
# What follows a verb, an auxiliary or an adjective that opens a sentence, and hardly ever a name.
_NO_NAME_BEFORE = re.compile(
    r" (?:i|you|he|she|it|we|they|me|us|him|them|my|your|our|his|its|their|an?|the)\b", re.I
)
_CLOSING = re.compile(r"""[)\]"'”’!?.]+$""")


class Named(NamedTuple):
    """Where a name stands in a text."""

    start: int
    end: int
    name: str


def names_in(text: str, names: frozenset[str]) -> Iterator[Named]:
    """Yields the names in a text from left to right. One that lies within a longer one is no name there."""
    for found in _finder(names).find(text) if names else ():
        written = text[found.start : found.end]
        has_article = bool(_AFTER_ARTICLE.search(text, max(found.start - 5, 0), found.start))
        meant = (name for name in found.names if _is_meant(name, text, found.start, found.end, has_article))
        ranked = ((_has_article(name) != has_article, not name.endswith(written), name) for name in meant)
        if best := min(ranked, default=None):
            closest = best[-1]
            start = found.start - len(_ARTICLE) * (has_article and _has_article(closest))
            closing = _CLOSING.search(closest)
            end = found.end + (len(closing[0]) if closing and text.startswith(closing[0], found.end) else 0)
            yield Named(start, end, closest)


def _has_article(name: str) -> bool:
    return name.lower().startswith(_ARTICLE)


def _is_meant(name: str, text: str, start: int, end: int, has_article: bool) -> bool:
    written = text[start:end]
    # A vault may have a note for each year, or for each letter of an index.
    if (len(name) < _SHORTEST and name.isascii()) or not any(map(str.isalpha, name)):
        return False
    # `black. Water` is not Black Water, though `Mr. Darcy` is Mr Darcy.
    if set(_BREAKS.findall(_ABBREVIATION.sub("", written))) - set(name):
        return False
    words = WORD.findall(written)
    if written.islower():  # `the old mill` is any old mill.
        return name.islower() or text[start - 1 : start] == "#" or not all(map(is_everyday, words))
    if len(words) > 1:
        return True
    if _has_article(name):  # The Veil is not in `Obsidian Veil`, nor in `the Veil Gate`.
        is_doubtful = not has_article or bool(_NAME_GOES_ON.match(text, end))
        return not (is_doubtful and is_everyday(name[len(_ARTICLE) :]))
    # Any word has a capital at the start of a sentence: `Will you come?`
    is_first = _SENTENCE_START.search(text, max(start - 12, 0), start)
    return not (is_first and _NO_NAME_BEFORE.match(text, end) and is_everyday(written))


@lru_cache(maxsize=256)
def _finder(names: frozenset[str]) -> NameFinder:
    return NameFinder(names)
