"""A draft's words and sentences, and whom it names.

Everything that a draft might call someone.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from lore_engine.model.name_finder import NameFinder, personal_names, telling_words
from lore_engine.model.words import WORD, fold, unaccented, word_list
from lore_engine.view.entity import Entity
from lore_engine.view.view import View

_LONG_WORD = 9


class Roster:
    def __init__(self, names: Iterable[tuple[int, str]]) -> None:
        self.bearers: dict[str, set[int]] = defaultdict(set)
        for key, name in names:
            self.bearers[name].add(key)
        self.names = NameFinder(self.bearers)
        self.with_word: dict[str, list[str]] = defaultdict(list)
        """For each word, the names that have it."""
        for name in sorted(self.bearers):
            for word in set(telling_words(name)):
                self.with_word[word].append(name)
        # One slip leaves the first or the last letter as it was, which spares comparing with every word.
        self._shelves: dict[tuple[int, str], list[str]] = defaultdict(list)
        for word in self.with_word:
            for end in _ends(word):
                self._shelves[len(word), end].append(word)

    def words_like(self, word: str) -> list[str]:
        """The words of names that are one slip from this one (two, if it is long), nearest first."""
        slips = 2 if len(word) >= _LONG_WORD else 1
        lengths = range(len(word) - slips, len(word) + slips + 1)
        shelves = (self._shelves.get((length, end), ()) for length in lengths for end in _ends(word))
        found = {
            (distance, near)
            for shelf in shelves
            for near, distance, _ in process.extract(word, shelf, scorer=OSA.distance, score_cutoff=slips)
        }
        return [near for _, near in sorted(found)]


def roster(view: View) -> Roster:
    return view.remembered("roster", lambda: Roster(view.entities.names()))


def personal_words(name: str) -> Iterator[str]:
    """Yields the folded words by which a person may be called alone."""
    return (word for part in personal_names(name) for word in telling_words(part))


def _ends(word: str) -> tuple[str, str]:
    return word[0] + "-", "-" + word[-1]


Span = tuple[int, int]
"""Where some characters begin and end."""

_SENTENCE_END = re.compile(r"[.!?…]+[\"'”’*_)]*\s+|\n\s*\n")
_MOST_BEARERS = 12
_LONGEST_QUOTE = 240


class Draft:
    def __init__(self, text: str) -> None:
        self.text = text
        self.spans = [word.span() for word in WORD.finditer(text)]
        self.words = [unaccented(text[start:end]) for start, end in self.spans]
        self._sentences = [0, *(end.end() for end in _SENTENCE_END.finditer(text)), len(text)]
        self._in_lower_case = {word for word in self.words if word.islower()}

    def span(self, first: int, end: int) -> Span:
        """Of a run of words."""
        return self.spans[first][0], self.spans[end - 1][1]

    def sentence(self, span: Span) -> Span:
        after = min(bisect_right(self._sentences, span[0]), len(self._sentences) - 1)
        return self._sentences[after - 1], self._sentences[after]

    def quote(self, span: Span) -> str:
        """The sentence around some characters, or as much of it as is near them."""
        start, end = self.sentence(span)
        start = max(start, span[0] - _LONGEST_QUOTE // 2)
        return self.text[start : min(end, start + _LONGEST_QUOTE)].strip()

    def line(self, span: Span) -> int:
        return self.text.count("\n", 0, span[0]) + 1

    def gap_before(self, place: int) -> str:
        """What stands between a word and the one before it."""
        return self.text[self.spans[place - 1][1] if place else 0 : self.spans[place][0]]

    def looks_like_a_name(self, place: int) -> bool:
        """The first word of a sentence or a speech has a capital whatever it is."""
        word = self.words[place]
        if not word[0].isupper():
            return False
        if place and self.gap_before(place) in (" ", ", "):
            return True
        return word.lower() not in self._in_lower_case and word.lower() not in word_list("sentence_openers")


class Naming(NamedTuple):
    """One place at which a draft names someone."""

    span: Span
    words: range
    bearers: list[tuple[Entity, str]]
    """Each entity that it may mean, with the whole name that it would stand for."""


def namings(view: View, draft: Draft) -> list[Naming]:
    """Whole names, and people called by a part of theirs."""
    known, found = roster(view), []
    whole = [(one.words, sorted(one.names)) for one in known.names.find(draft.text)]
    taken = {place for words, _ in whole for place in words}
    runs = [*whole, *_parts(view, draft, taken)]
    entities = view.entities.load(key for _, names in runs for name in names for key in known.bearers[name])
    for words, names in runs:
        bearers = [(entities[key], name) for name in names for key in sorted(known.bearers[name])]
        if words.start not in taken:
            bearers = [(entity, name) for entity, name in bearers if is_person(view, entity)]
        has_capital = draft.words[words.start][0].isupper()
        if bearers and (len(words) > 1 or not has_capital or draft.looks_like_a_name(words.start)):
            found.append(Naming(draft.span(words.start, words.stop), words, bearers))
    return sorted(found, key=lambda naming: naming.span)


def _parts(view: View, draft: Draft, taken: set[int]) -> Iterator[tuple[range, list[str]]]:
    known = roster(view)
    for place, written in enumerate(draft.words):
        word = fold(written)
        names = known.with_word.get(word, ())
        if place not in taken and 0 < len(names) <= _MOST_BEARERS and draft.looks_like_a_name(place):
            fitting = [name for name in names if word in personal_words(name)]
            yield range(place, place + 1), [name for name in fitting if not _runs_on(draft, place, name)]


def _runs_on(draft: Draft, place: int, name: str) -> bool:
    """Whether a word begins another name, as in `Baker Street`. A slip in the rest of this one is not another."""
    following = draft.words[place + 1 : place + 2]
    if not following or not following[0].istitle() or len(following[0]) == 1:
        return False
    is_next = draft.gap_before(place + 1) in (" ", "\n")
    return is_next and all(OSA.distance(following[0].lower(), word) > 2 for word in telling_words(name))


def is_person(view: View, entity: Entity) -> bool:
    return not entity.types or entity.is_a("Person", view.ontology)
