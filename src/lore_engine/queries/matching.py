"""Finding entities by the words of their names, properties and observations."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import NamedTuple

from lore_engine.model.words import UNSPACED, fold, folded_words, search_terms
from lore_engine.queries.cues import stem
from lore_engine.time.date import Date
from lore_engine.time.window import Verdict
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.logs import Logged, logged
from lore_engine.view.view import View

_NAME_WEIGHT = 1.5
_WHOLE_NAME_WEIGHT = 1.2


class Hit(NamedTuple):
    score: float
    entity: int = 0
    text: Fact | None = None
    """The entity's property or observation that matches best; None where only a name does."""
    is_named: bool = False
    """The query is one of the entity's names."""
    passage: int = 0
    """The claim's id, where the hit is a passage rather than an entity."""
    whole: int = 0
    """The passage's length, if it is to be shown whole."""
    entry: Logged | None = None
    """Where the hit is a field of a log's entry."""


def named_by(view: View, word: str) -> set[int]:
    spellings, keys, _ = view.cast.directory()
    if UNSPACED.match(word):
        return {key for name, key in zip(spellings, keys, strict=True) if word in name}
    forms = {word, f"{word}s", word.removesuffix("s")}
    shortest = min(forms, key=len)
    return {
        key
        for name, key in zip(spellings, keys, strict=True)
        if shortest in name and forms & set(name.split())
    }


def entities_with(view: View, words: Mapping[str, set[int]], at: Date | None) -> list[Hit]:
    """Best first. `words` has each with the entities that it names, and rare ones count for more."""
    spellings, keys, ids = view.cast.directory()
    scores: dict[int, float] = defaultdict(float)
    texts: dict[tuple[int, str, str], tuple[float, Fact]] = {}
    for word, named in words.items():
        facts = {
            (fact.subject, fact.predicate, fact.value): fact
            for fact in view.values_with(word)
            if at is None or fact.window.verdict(at) is not Verdict.NO
        }
        holders = named | {subject for subject, _, _ in facts}
        weight = math.log(1 + len(ids) / (len(holders) or 1))
        for key in holders:
            scores[key] += weight * (_NAME_WEIGHT if key in named else 1)
        for text, fact in facts.items():
            texts[text] = texts.get(text, (0, fact))[0] + weight, fact

    best = {
        text[0]: fact for text, (_, fact) in sorted(texts.items(), key=lambda item: (item[1][0], item[0]))
    }
    if at:
        known = view.cast.load(scores)
        scores = {key: score for key, score in scores.items() if is_born_by(known[key], at)}
    first = next(iter(words), "")
    whole = first if search_terms(first) == list(words) else " ".join(words)
    exact = {key for name, key in zip(spellings, keys, strict=True) if name == whole and key in scores}
    for key in exact:
        scores[key] *= _WHOLE_NAME_WEIGHT
    return [
        Hit(scores[key], key, best.get(key), key in exact)
        for key in sorted(scores, key=lambda key: (-scores[key], ids[key]))
    ]


def entries_with(view: View, words: Iterable[str], at: Date | None) -> dict[int, float]:
    """The score of each logged text that holds any of some words, by its place. Rare ones count for more."""
    entries, scores = logged(view), defaultdict[int, float](float)
    holders = view.indexed("logged words", lambda: _places_by_stem(entries))
    for word in words:
        places = holders.get(stem(fold(word)), ())
        for place in (place for place in places if entries[place].is_during(at)):
            scores[place] += math.log(1 + len(entries) / len(places))
    return scores


def _places_by_stem(entries: Iterable[Logged]) -> dict[str, list[int]]:
    places = defaultdict(list)
    for place, entry in enumerate(entries):
        words = folded_words(entry.text)
        pairs = (first + second for first, second in pairwise(words) if UNSPACED.match(first))
        for word in {*map(stem, words), *pairs}:
            places[word].append(place)
    return places


def is_born_by(entity: Entity, at: Date | None) -> bool:
    return not (at and entity.born and at.certainly_before(entity.born))
