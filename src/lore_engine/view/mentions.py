"""The entities that a piece of text names."""

import re
from typing import NamedTuple

from lore_engine.model.names import slug
from lore_engine.view.entity import Entity
from lore_engine.view.view import View

_LONGEST_NAME = 8
_WORD = re.compile(r"[^\s.,:;!?\"“”()\[\]{}/\\&–—*_-]+")
_POSSESSIVE = re.compile(r"['’]s?$")


class Word(NamedTuple):
    written: str
    slug: str


class Mentioned(NamedTuple):
    """Words `start` up to `end` are a name, alias or id of the entity."""

    start: int
    end: int
    name: str
    entity: Entity


def words_in(text: str) -> list[Word]:
    written = (word.strip("'‘\0") for word in _WORD.findall(text))
    return [Word(word, slug(word)) for word in written if word]


def names_in(text: str) -> set[str]:
    """The slug of every run of its words that could be a name."""
    return {name for names in _spans(words_in(text)).values() for name in names}


def mentions(view: View, words: list[Word]) -> list[Mentioned]:
    """From left to right. Where names overlap, the longest wins."""
    spans = _spans(words)
    bearers = view.cast.bearing({name for names in spans.values() for name in names})
    found, taken = [], set[int]()
    for (start, end), names in sorted(spans.items(), key=lambda span: (span[0][0] - span[0][1], span[0])):
        name = next((name for name in names if name in bearers), None)
        if name and taken.isdisjoint(range(start, end)):
            taken.update(range(start, end))
            found += [Mentioned(start, end, name, entity) for entity in bearers[name]]
    return sorted(found, key=lambda mention: mention.start)


def _spans(words: list[Word]) -> dict[tuple[int, int], list[str]]:
    spans = {}
    for end, last in enumerate(words, 1):
        endings = dict.fromkeys((last.slug, slug(_POSSESSIVE.sub("", last.written))))
        for start in range(max(0, end - _LONGEST_NAME), end):
            before = [word.slug for word in words[start : end - 1]]
            spans[start, end] = ["_".join([*before, ending]) for ending in endings]
    return spans
