"""A search's one list of entities, passages and log entries, ranked by words and by meaning."""

import heapq
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from lore_engine.model.semantic import Coverage
from lore_engine.queries.ranking.entities import entities_with, with_meaning
from lore_engine.queries.ranking.entries import entries_with
from lore_engine.queries.ranking.hit import Hit
from lore_engine.queries.ranking.observations import is_observation, observations_of
from lore_engine.queries.ranking.passages import WordScores, by_words
from lore_engine.queries.ranking.shortlist import ranked
from lore_engine.queries.ranking.terms import terms_of
from lore_engine.time.date import Date
from lore_engine.view.passages import nobody
from lore_engine.view.search import corpus
from lore_engine.view.search.corpus import logged
from lore_engine.view.search.semantic import UNRELATED, Ranking
from lore_engine.view.view import View

_ALIKE = 0.5
"""The best match in meaning counts as much as the best in words only if it is at least this similar."""


class Found(NamedTuple):
    """A search's hits, best first, with their count and how much of the text had embeddings."""

    hits: Iterator[Hit]
    total: int
    coverage: Coverage
    wording: str
    """The query with the aliases and forms that count as its words, for showing where a text matches."""


def search(view: View, query: str, words: Sequence[str], at: Date | None, in_logs: bool = False) -> Found:
    """Ranks all hits. A score is the share of the best score by words, plus the share of the best by meaning."""
    terms, passages = terms_of(view, query, words), corpus.passages(view)
    spellings = tuple(term.spellings for term in terms)
    matched = view.cached(("entities with", spellings, at), lambda: entities_with(view, terms, at))
    in_passages = by_words(view, passages, terms, at)
    # Any word is rarer among many entities than among few passages, so only shares of the query compare.
    scores, rarities = in_passages.shares(), in_passages.rarities
    entries = entries_with(view, terms, at) if in_logs else {}
    best = max(scores.max(initial=0), matched[0].score if matched else 0, *entries.values()) or 1
    entities = {hit.entity: hit._replace(score=hit.score / best) for hit in matched}
    entries = {place: score / best for place, score in entries.items()}

    nearest, coverage, vector = _by_meaning(view, query, at, in_logs)
    near, details, near_entries = _by_corpus(view, _shares(nearest)) if nearest else ({}, {}, {})
    in_words = max((hit.score for hit in entities.values() if is_observation(hit)), default=0)
    entities |= with_meaning(view, entities, details, at) if nearest else {}
    entries |= {place: entries.get(place, 0) + share for place, share in near_entries.items()}
    noted = observations_of(view, entities, terms, at, in_words, details, vector)
    entities = {key: hit for key, hit in entities.items() if key not in noted.instead_of}

    logs = (Hit(entries[place], entry=logged(view)[place]) for place in sorted(entries))
    others = sorted([*entities.values(), *logs], key=_worst_last)
    places, count = ranked(view, passages, terms, WordScores(scores / best, rarities), near, vector)
    hits = heapq.merge(others, noted.hits, _passage_hits(view, places, near), key=_worst_last)
    wording = " ".join([query, *(other for term in terms for other in term.others)])
    return Found(hits, len(others) + noted.total + count, coverage, wording)


def _passage_hits(view: View, places: Iterable[tuple[int, float]], near: Collection[int]) -> Iterator[Hit]:
    """A passage is shown whole if it is a chapter's, which no other tool reads, or if it matched by meaning."""
    passages, no_owner = corpus.passages(view), nobody(view)
    for place, score in places:
        is_whole = place in near or passages.owners[place] == no_owner
        whole = int(passages.lengths[place]) if is_whole else 0
        yield Hit(score, passage=int(passages.ids[place]), whole=whole)


def _by_meaning(view: View, query: str, at: Date | None, in_logs: bool) -> Ranking:
    if view.meaning.absent:
        return view.meaning.rank(query, [])
    entries = np.array([in_logs and entry.is_during(at) for entry in logged(view)], np.bool_)
    current = np.concatenate(
        [corpus.passages(view).during(view, at), corpus.details(view).during(view, at), entries]
    )
    return view.meaning.rank_rows(query, corpus.vector_rows(view), current)


def _shares(nearest: Sequence[tuple[int, float]]) -> dict[int, float]:
    best = max(nearest[0][1], _ALIKE)
    return {place: (similarity - UNRELATED) / (best - UNRELATED) for place, similarity in nearest}


def _by_corpus(view: View, shares: Mapping[int, float]) -> list[dict[int, float]]:
    """Splits scores into those of passages, details and logs, each keyed by position within its kind."""
    sizes = (len(corpus.passages(view)), len(corpus.details(view)), len(logged(view)))
    return [
        {place - start: share for place, share in shares.items() if start <= place < end}
        for start, end in pairwise(accumulate(sizes, initial=0))
    ]


def _worst_last(hit: Hit) -> float:
    return -hit.score
