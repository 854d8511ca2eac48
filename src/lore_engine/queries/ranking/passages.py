"""The first scoring of passages, which is cheap enough for them all: BM25, with help from their neighbours."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lore_engine.queries.ranking.terms import Term
from lore_engine.time.date import Date
from lore_engine.view.search import corpus
from lore_engine.view.search.corpus import Corpus
from lore_engine.view.view import View

Scores = NDArray[np.float64]

# BM25's k1 and b, as they are usually set.
_SATURATION, _LENGTH_MATTERS = 1.2, 0.75
_OTHER_SPELLING = 0.5
"""What an alias or another form counts for, so that the very word comes first."""
_NEXT_DOOR = 0.5
"""What a word counts for in the passage beside it. Prose names a thing once, and goes on with `it`."""
_FROM_BEFORE, _FROM_AFTER = 0.35, 0.15
"""About a quarter of a neighbour's score. An answer follows what was asked about more often than it leads."""
_FIRST_PAGE = 64


class WordScores(NamedTuple):
    """Each text's score by words, and how rare each term is. A term that fits no text has a rarity of 0."""

    scores: Scores
    rarities: list[float]

    def shares(self) -> Scores:
        """Returns the share of the query that each text has. A term that fits none counts as an average one."""
        found = [rarity for rarity in self.rarities if rarity]
        return self.scores / (sum(found) / len(found) * len(self.rarities)) if found else self.scores


def by_words(
    view: View, texts: Corpus, terms: Sequence[Term], at: Date | None, next_door: float = _NEXT_DOOR
) -> WordScores:
    """BM25, scaled so that a word is worth at most its rarity, as it is to an entity.

    A text must hold a term to score. The text of an entity that a term names is about it without saying it.
    """
    if not texts:
        return WordScores(np.zeros(0), [0.0] * len(terms))
    scores, holds, rarities = np.zeros(len(texts)), np.zeros(len(texts), np.bool_), []
    worth = np.empty(len(texts) + 1)  # The last takes what is lent to no neighbour.
    for term in terms:
        places, counts = _uses(view, texts, term)
        rarity = math.log((len(texts) + 1) / (len(places) + 0.5))
        worth.fill(0)
        if term.named:
            silent = np.flatnonzero(np.isin(texts.owners, list(term.named)))
            worth[silent] = rarity / (1 + _damping(texts, silent))
        worth[places] = own = rarity * counts / (counts + _damping(texts, places))
        for side in (texts.before, texts.after):
            np.maximum.at(worth, side[places], next_door * own)
        scores += worth[:-1]
        rarities.append(rarity if worth.any() else 0.0)
        holds[places] = True
    return WordScores(scores * (holds & texts.during(view, at)), rarities)


def _damping(texts: Corpus, places: NDArray[np.intp]) -> Scores:
    lengths: Scores = texts.relative_lengths[places]
    return _SATURATION * (1 - _LENGTH_MATTERS + _LENGTH_MATTERS * lengths)


def _uses(view: View, texts: Corpus, term: Term) -> tuple[NDArray[np.intp], Scores]:
    own = texts.uses(view, term.word)
    if not term.others:
        return own.places.astype(np.intp), own.counts.astype(np.float64)
    counts = np.zeros(len(texts))
    counts[own.places] = own.counts
    for other in term.others:
        counts[texts.uses(view, other, once=True).places] += _OTHER_SPELLING
    places = np.flatnonzero(counts > 0)
    return places, counts[places]


def from_neighbours(texts: Corpus, scores: Scores) -> Scores:
    """Returns what each text gains from its better neighbour. One with no score of its own gains nothing."""
    padded = np.append(scores, 0)
    gains: Scores = np.maximum(_FROM_BEFORE * padded[texts.before], _FROM_AFTER * padded[texts.after])
    return gains * (scores > 0)


def passages_with(view: View, named: Mapping[str, Collection[int]], at: Date | None) -> Iterator[int]:
    """Yields the claim ids of the passages that hold any of some words, best first, each judged alone."""
    passages, terms = corpus.passages(view), [Term(word, keys) for word, keys in named.items()]
    scores, _ = by_words(view, passages, terms, at, next_door=0)
    return (int(passages.ids[place]) for place in best_first(scores))


def best_first(scores: Scores) -> Iterator[int]:
    """Yields the positions with a score, best first. Few callers read past the top, so that is sorted alone."""
    places = np.flatnonzero(scores > 0)
    top = np.partition(scores[places], -_FIRST_PAGE)[-_FIRST_PAGE] if len(places) > _FIRST_PAGE else 0
    for is_among in (np.greater_equal, np.less):
        part = places[is_among(scores[places], top)]
        yield from part[np.argsort(-scores[part], kind="stable")].tolist()
