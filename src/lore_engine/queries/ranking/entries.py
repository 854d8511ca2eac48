"""Scoring the entries of logs by the words of their `embedded` fields."""

import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from lore_engine.model.words import UNSPACED, fold, folded_words, stem
from lore_engine.queries.ranking.terms import Term
from lore_engine.time.date import Date
from lore_engine.view.search.corpus import LoggedText, logged
from lore_engine.view.view import View


def entries_with(view: View, terms: Iterable[Term], at: Date | None) -> dict[int, float]:
    """Scores the logged texts, by position, with the share of the query that each has. Rare words count more."""
    entries, scores = logged(view), defaultdict[int, float](float)
    if not entries:
        return {}
    holders = view.cached_index("logged words", lambda: _places_by_stem(entries))

    def holding(phrase: str) -> set[int]:
        return set.intersection(*(set(holders.get(stem(fold(word)), ())) for word in phrase.split()))

    in_all = 0.0
    for term in terms:
        places = set().union(*map(holding, term.spellings))
        weight = math.log(1 + len(entries) / (len(places) or 1))
        in_all += weight
        for place in (place for place in places if entries[place].is_during(at)):
            scores[place] += weight
    return {place: score / in_all for place, score in scores.items()}


def _places_by_stem(entries: Iterable[LoggedText]) -> dict[str, list[int]]:
    places = defaultdict(list)
    for place, entry in enumerate(entries):
        words = folded_words(entry.text)
        pairs = (first + second for first, second in pairwise(words) if UNSPACED.match(first))
        for word in {*map(stem, words), *pairs}:
            places[word].append(place)
    return places
