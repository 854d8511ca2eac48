"""Putting texts in order. The best few are scored again, by their best two sentences in words and in meaning."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, chain, islice

import numpy as np

from lore_engine.model.words import UNSPACED, WORD, stem
from lore_engine.queries.ranking.passages import Scores, WordScores, best_first, from_neighbours
from lore_engine.queries.ranking.terms import Term
from lore_engine.view.search.corpus import Corpus
from lore_engine.view.view import View

_SHORTLIST = 24
_WINDOW = 220
"""Two sentences, in characters: finding where they really end would take longer than all the rest."""
_SHORT_ROOT = 3
_WEIGHTS = np.array([2, 1, 2, 1])
"""Of the whole text by words, its best window by words, its best window by meaning, and its neighbours."""
_LEAST_SPREAD = 0.03
"""Standardising must not make much of a measure on which the texts hardly differ."""


def ranked(
    view: View,
    texts: Corpus,
    terms: Sequence[Term],
    words: WordScores,
    near: Mapping[int, float],
    vector: bytes,
) -> tuple[Iterator[tuple[int, float]], int]:
    """Returns the texts that match, best first, as positions with scores, and how many they are."""
    own = words.scores.copy()
    own[list(near)] += list(near.values())
    gains = from_neighbours(texts, own)
    scores = own + gains
    # Entities have no neighbours, so the best text is to stand among them where it would alone.
    scores *= own.max(initial=0) / (scores.max(initial=0) or 1)
    places = best_first(scores)
    first = list(islice(places, _SHORTLIST))
    # The shortlist trades places, and each place keeps its score.
    best = zip(_reordered(view, texts, first, terms, words, vector, gains), scores[first], strict=True)
    return chain(best, ((place, scores[place]) for place in places)), int(np.count_nonzero(own > 0))


def _reordered(
    view: View,
    texts: Corpus,
    places: Sequence[int],
    terms: Sequence[Term],
    words: WordScores,
    vector: bytes,
    gains: Scores,
) -> list[int]:
    """Returns some positions in the order of their standardised scores, summed. `vector` is the query's."""
    if len(places) < 2:
        return list(places)
    ids = texts.ids[places].tolist()
    values = view.prose.values(ids)
    in_words = _best_windows([values[claim] for claim in ids], terms, words.rarities)
    in_meaning = np.array(view.meaning.by_windows(vector, texts.digests[places].tolist()), np.float64)
    measures = [_shares(words.scores[places]), _shares(in_words), in_meaning, gains[places]]
    totals = (_WEIGHTS * _standardised(np.column_stack(measures))).sum(axis=1)
    return [places[index] for index in np.argsort(-totals, kind="stable")]


def _shares(scores: Scores) -> Scores:
    return scores / (scores.max() or 1)


def _standardised(scores: Scores) -> Scores:
    """Standardises each column. A text that is not yet embedded has no score in meaning, and is taken for average."""
    is_known = ~np.isnan(scores)
    counts = np.maximum(is_known.sum(axis=0), 1)
    away = np.where(is_known, scores - scores.sum(axis=0, where=is_known) / counts, 0)
    standardised: Scores = away / np.maximum(np.sqrt((away**2).sum(axis=0) / counts), _LEAST_SPREAD)
    return standardised


def _best_windows(texts: Sequence[str], terms: Sequence[Term], rarities: Sequence[float]) -> Scores:
    """Returns, for each text, the most that the terms within any one window are worth."""
    # The texts are searched as one, which is several times quicker than each in turn.
    padded = [text.lower() + " " * _WINDOW for text in texts]
    whole, ends = "".join(padded), list(accumulate(map(len, padded)))
    found = [sorted(place for one in term.spellings for place in _places(whole, one)) for term in terms]
    starts = np.fromiter(chain(*found), np.intp)
    windows, best = np.zeros(len(starts)), np.zeros(len(texts))
    for places, rarity in zip(map(np.array, found), rarities, strict=True):
        windows += rarity * (places.searchsorted(starts + _WINDOW) > places.searchsorted(starts))
    np.maximum.at(best, np.searchsorted(ends, starts, "right"), windows)
    return best


def _places(text: str, spelling: str) -> Iterator[int]:
    """Yields where a word of a lowered text starts with a spelling's root."""
    root = stem(spelling) if spelling.isalnum() else spelling
    # A stem may end in a letter that some forms lack, as `happi` and `hope` do.
    start = root[:-1] if len(root) > _SHORT_ROOT and root[-1] in "ei" else root
    is_unspaced, is_short = bool(UNSPACED.match(root)), len(start) <= _SHORT_ROOT and root.isascii()
    place = -1
    while (place := text.find(start, place + 1)) >= 0:
        if is_unspaced or not text[place - 1].isalnum():
            word = WORD.match(text, place) if is_short else None
            if not word or stem(word[0]) == root:
                yield place
