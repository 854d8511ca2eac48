"""The observations of an entity that has many, such as a diary or one side of a talk. Each is a hit of its own."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from lore_engine.model.claim import OBSERVATION
from lore_engine.queries.ranking.hit import Hit
from lore_engine.queries.ranking.passages import WordScores, by_words
from lore_engine.queries.ranking.shortlist import ranked
from lore_engine.queries.ranking.terms import Term
from lore_engine.time.date import Date
from lore_engine.view.passages import passages_by_id
from lore_engine.view.search import corpus
from lore_engine.view.view import View

_MANY = 10
_READ_AT_ONCE = 16


class Observations(NamedTuple):
    """Hits, best first, with their count and the entities whose single hits they replace."""

    hits: Iterator[Hit]
    total: int = 0
    instead_of: Collection[int] = ()


def is_observation(hit: Hit) -> bool:
    return hit.text is not None and hit.text.predicate == OBSERVATION


def observations_of(
    view: View,
    entities: Mapping[int, Hit],
    terms: Sequence[Term],
    at: Date | None,
    best: float,
    near: Mapping[int, float],
    vector: bytes,
) -> Observations:
    """Ranks them as passages are. The best by words scores `best`, and `near` has their scores in meaning."""
    keys = [key for key, hit in entities.items() if is_observation(hit) and not hit.is_named]
    if not keys:
        return Observations(iter(()))
    details = corpus.details(view)
    if not (keys := [key for key in keys if details.counts[key] >= _MANY]):
        return Observations(iter(()))
    is_theirs = np.isin(details.owners, keys)
    scores, rarities = by_words(view, details, terms, at)
    scores *= is_theirs
    words = WordScores(scores * best / (scores.max() or 1), rarities)
    near = {place: share for place, share in near.items() if is_theirs[place]}
    places, total = ranked(view, details, terms, words, near, vector)

    def hits() -> Iterator[Hit]:
        while some := dict(islice(places, _READ_AT_ONCE)):
            facts = passages_by_id(view, details.ids[list(some)].tolist())
            for fact, score in zip(facts, some.values(), strict=True):
                yield Hit(score, fact.subject, fact)

    return Observations(hits(), total, set(keys))
