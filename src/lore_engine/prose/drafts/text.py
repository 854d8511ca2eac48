"""Splits a draft into words and sentences, and finds the entities that it names."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from lore_engine.model.name_finder import HONORIFICS, NameFinder, name_words, personal_names
from lore_engine.model.words import WORD, fold, unaccented, word_list
from lore_engine.view.entity import Entity
from lore_engine.view.view import View

_LONG_WORD = 9
Span = tuple[int, int]
"""Where some characters begin and end."""
_SENTENCE_END = re.compile(r"[.!?…]+[\"'”’*_)]*\s+|\n\s*\n")
_PARAGRAPH_END = re.compile(r"\n\s*\n|(?<=[.!?…\"”’])\n(?=[\"“‘\t ])")
_QUOTATION_MARK = re.compile(r"""["“”«»]|(?<!\w)['‘](?=\w)|(?<=[.,!?…—])['’]""")
_AFTER_A_TITLE = re.compile(r"\b(?:Mrs?|Ms|Dr|St)\.\s+\Z")
_LONGEST_TITLE = 8
_MOST_NAMES_PER_WORD = 12
_LONGEST_QUOTE = 240


class NameIndex:
    """Every visible name, indexed by word. `entity_keys` maps a name to the entities that have it."""

    def __init__(self, names: Iterable[tuple[int, str]]) -> None:
        self.entity_keys: dict[str, set[int]] = defaultdict(set)
        for key, name in names:
            self.entity_keys[name].add(key)
        self.names = NameFinder(self.entity_keys)
        self.with_word: dict[str, list[str]] = defaultdict(list)
        """For each word, the names that have it."""
        for name in sorted(self.entity_keys):
            for word in set(name_words(name)):
                self.with_word[word].append(name)
        # One typo leaves the first or the last letter as it was, which spares comparing with every word.
        self._buckets: dict[tuple[int, str], list[str]] = defaultdict(list)
        for word in self.with_word:
            for end in _ends(word):
                self._buckets[len(word), end].append(word)

    def words_like(self, word: str) -> list[str]:
        """Returns the words of names that are one typo from this one (two, if it is long), nearest first."""
        typos = 2 if len(word) >= _LONG_WORD else 1
        lengths = range(len(word) - typos, len(word) + typos + 1)
        buckets = (self._buckets.get((length, end), ()) for length in lengths for end in _ends(word))
        found = {
            (distance, near)
            for bucket in buckets
            for near, distance, _ in process.extract(word, bucket, scorer=OSA.distance, score_cutoff=typos)
        }
        return [near for _, near in sorted(found)]


def name_index(view: View) -> NameIndex:
    return view.cached("name index", lambda: NameIndex(view.entities.names()))


def personal_words(name: str) -> Iterator[str]:
    """Yields the folded words by which a person may be called alone."""
    return (word for part in personal_names(name) for word in name_words(part))


def _ends(word: str) -> tuple[str, str]:
    return word[0] + "-", "-" + word[-1]


class Draft:
    """A text split into words and sentences. A word's `place` is its index in `words`."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.spans = [word.span() for word in WORD.finditer(text)]
        self.words = [unaccented(text[start:end]) for start, end in self.spans]
        self._sentences = [0, *(end.end() for end in _SENTENCE_END.finditer(text)), len(text)]
        self.in_lower_case = {word for word in self.words if word.islower()}

    def span(self, first: int, end: int) -> Span:
        """Returns the character span of a run of words."""
        return self.spans[first][0], self.spans[end - 1][1]

    def sentence(self, span: Span) -> Span:
        after = min(bisect_right(self._sentences, span[0]), len(self._sentences) - 1)
        return self._sentences[after - 1], self._sentences[after]

    def paragraph_start(self, offset: int) -> int:
        return self._paragraphs[bisect_right(self._paragraphs, offset) - 1]

    def is_speech(self, offset: int) -> bool:
        """Whether a character lies between quotation marks."""
        marks = self._quotation_marks
        return (bisect_left(marks, offset) - bisect_left(marks, self.paragraph_start(offset))) % 2 == 1

    def looks_back(self, span: Span) -> bool:
        """Whether a paragraph has spoken of memory or mourning by the end of the sentence around a span."""
        first, last = self.paragraph_start(span[0]), self.sentence(span)[1]
        return bisect_left(self._remembering, first) < bisect_left(self._remembering, last)

    @cached_property
    def _paragraphs(self) -> list[int]:
        return [0, *(end.end() for end in _PARAGRAPH_END.finditer(self.text))]

    @cached_property
    def _quotation_marks(self) -> list[int]:
        return [mark.start() for mark in _QUOTATION_MARK.finditer(self.text)]

    @cached_property
    def _remembering(self) -> list[int]:
        signs = word_list("remembering")
        return [span[0] for span, word in zip(self.spans, self.words, strict=True) if word.lower() in signs]

    def quote(self, span: Span) -> str:
        """Returns the sentence around a span, clipped if it is long."""
        start, end = self.sentence(span)[0], self.sentence((max(span[0], span[1] - 1), span[1]))[1]
        while start and _AFTER_A_TITLE.search(self.text, max(0, start - _LONGEST_TITLE), start):
            start = self.sentence((start - 1, start))[0]
        while end < len(self.text) and _AFTER_A_TITLE.search(self.text, max(0, end - _LONGEST_TITLE), end):
            end = self.sentence((end, end))[1]
        start = max(start, span[0] - _LONGEST_QUOTE // 2)
        return self.text[start : min(end, start + _LONGEST_QUOTE)].strip()

    def line(self, span: Span) -> int:
        return self.text.count("\n", 0, span[0]) + 1

    def gap_before(self, place: int) -> str:
        """Returns the text between a word and the one before it."""
        return self.text[self.spans[place - 1][1] if place else 0 : self.spans[place][0]]

    def capitals_beside(self, run: range) -> list[int]:
        """Returns the places just before and after a run of words that seem to be part of the same name."""
        return [
            other
            for other, later in ((run.start - 1, run.start), (run.stop, run.stop))
            if 0 <= other < len(self.words)
            and self.gap_before(later) in (" ", "\n")
            and len(self.words[other]) > 1
            and self.looks_like_a_name(other)
            and self.words[other].lower() not in HONORIFICS | word_list("forms_of_address")
        ]

    def looks_like_a_name(self, place: int) -> bool:
        """Whether a word is capitalised, and not just because it begins a sentence or a speech."""
        word = self.words[place]
        if not word[0].isupper():
            return False
        if place and self.gap_before(place) in (" ", ", "):
            return True
        return word.lower() not in self.in_lower_case and word.lower() not in word_list("sentence_openers")


class Mention(NamedTuple):
    """One place at which a draft names an entity."""

    span: Span
    words: range
    candidates: list[tuple[Entity, str]]
    """Each entity that may be meant, with its whole name."""

    @property
    def keys(self) -> list[int]:
        return list(dict.fromkeys(entity.key for entity, _ in self.candidates))


def mentions(view: View, draft: Draft) -> list[Mention]:
    """Returns the places at which a draft uses a whole name, or part of a person's."""
    known, found = name_index(view), []
    whole = [(one.words, sorted(one.names)) for one in known.names.find(draft.text)]
    taken = {place for words, _ in whole for place in words}
    runs = [*whole, *_parts(view, draft, taken)]
    entities = view.entities.load(
        key for _, names in runs for name in names for key in known.entity_keys[name]
    )
    for words, names in runs:
        candidates = [(entities[key], name) for name in names for key in sorted(known.entity_keys[name])]
        if words.start not in taken:
            candidates = [(entity, name) for entity, name in candidates if is_person(view, entity)]
        has_capital = draft.words[words.start][0].isupper()
        if candidates and (len(words) > 1 or not has_capital or draft.looks_like_a_name(words.start)):
            found.append(Mention(draft.span(words.start, words.stop), words, candidates))
    return sorted(found, key=lambda mention: mention.span)


def _parts(view: View, draft: Draft, taken: set[int]) -> Iterator[tuple[range, list[str]]]:
    known, titles = name_index(view), word_list("forms_of_address")
    for place, written in enumerate(draft.words):
        word = fold(written)
        names = () if word in titles else known.with_word.get(word, ())
        if place not in taken and 0 < len(names) <= _MOST_NAMES_PER_WORD and draft.looks_like_a_name(place):
            fitting = [name for name in names if word in personal_words(name)]
            yield (
                range(place, place + 1),
                [name for name in fitting if not _begins_other_name(draft, place, name)],
            )


def _begins_other_name(draft: Draft, place: int, name: str) -> bool:
    """Whether a word begins a different name, as in `Baker Street`. A typo in this name does not count."""
    following = draft.words[place + 1 : place + 2]
    if not following or not following[0].istitle() or len(following[0]) == 1:
        return False
    is_next = draft.gap_before(place + 1) in (" ", "\n")
    return is_next and all(OSA.distance(following[0].lower(), word) > 2 for word in name_words(name))


def is_person(view: View, entity: Entity) -> bool:
    return not entity.types or entity.is_a("Person", view.ontology)
