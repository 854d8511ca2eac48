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
        meant = (name for name in found.names if _is_meant(name, text, found.start, found.end))
        has_article = text[: found.start].lower().endswith(_ARTICLE)
        closest = min(meant, key=lambda name: (name != written, -len(name), name), default=None)
        if closest is not None:
            start = found.start - len(_ARTICLE) * (has_article and closest.lower().startswith(_ARTICLE))
            closing = _CLOSING.search(closest)
            end = found.end + (len(closing[0]) if closing and text.startswith(closing[0], found.end) else 0)
            yield Named(start, end, closest)


def _is_meant(name: str, text: str, start: int, end: int) -> bool:
    written = text[start:end]
    if len(name) < _SHORTEST and name.isascii():
        return False
    # `black. Water` is not Black Water, though `Mr. Darcy` is Mr Darcy.
    if set(_BREAKS.findall(re.sub(r"\b[A-Z]\w{0,3}\.", "", written))) - set(name):
        return False
    words = WORD.findall(written)
    if written.islower():  # `the old mill` is any old mill.
        return name.islower() or text[start - 1 : start] == "#" or not all(map(is_everyday, words))
    if len(words) > 1 or not _SENTENCE_START.search(text, max(start - 12, 0), start):
        return True
    # Here any word has a capital: `Will you come?`, or `Order was restored` where the name is The Order.
    is_doubtful = name.lower().startswith(_ARTICLE) or _NO_NAME_BEFORE.match(text, end)
    return not (is_doubtful and is_everyday(written))


@lru_cache(maxsize=256)
def _finder(names: frozenset[str]) -> NameFinder:
    return NameFinder(names)
