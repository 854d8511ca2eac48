"""Scoring entities by their names, properties and observations."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

from lore_engine.model.words import search_terms
from lore_engine.queries.ranking.hit import Hit
from lore_engine.queries.ranking.terms import Term
from lore_engine.time.date import Date
from lore_engine.view.fact import Fact
from lore_engine.view.passages import passages_by_id
from lore_engine.view.search import corpus
from lore_engine.view.view import View

_NAME_WEIGHT = 1.5
_WHOLE_NAME_WEIGHT = 1.2


def entities_with(view: View, terms: Sequence[Term], at: Date | None) -> list[Hit]:
    """Returns entity hits, best first, each scored by the share of the query that it has. Rare words count more."""
    directory = view.entities.directory()
    if not (ids := directory.ids):
        return []
    scores: dict[int, float] = defaultdict(float)
    texts: dict[tuple[int, str, str], tuple[float, Fact]] = {}
    in_all = 0.0
    for term in terms:
        facts = {
            (fact.subject, fact.predicate, fact.value): fact
            for spelling in term.spellings
            for fact in view.values_with(spelling)
            if fact.may_hold(at)
        }
        holders = {*term.named, *(subject for subject, _, _ in facts)}
        weight = math.log(1 + len(ids) / (len(holders) or 1))
        in_all += weight
        for key in holders:
            scores[key] += weight * (_NAME_WEIGHT if key in term.named else 1)
        for text, fact in facts.items():
            texts[text] = texts.get(text, (0, fact))[0] + weight, fact

    best = {
        text[0]: fact for text, (_, fact) in sorted(texts.items(), key=lambda item: (item[1][0], item[0]))
    }
    if at:
        known = view.entities.load(scores)
        scores = {key: score for key, score in scores.items() if known[key].is_born_by(at)}
    words = [term.word for term in terms]
    first = next(iter(words), "")
    whole = first if search_terms(first) == words else " ".join(words)
    exact = scores.keys() & directory.bearing(whole)
    for key in exact:
        scores[key] *= _WHOLE_NAME_WEIGHT
    return [
        Hit(scores[key] / in_all, key, best.get(key), key in exact)
        for key in sorted(scores, key=lambda key: (-scores[key], ids[key]))
    ]


def with_meaning(
    view: View, by_words: Mapping[int, Hit], shares: Mapping[int, float], at: Date | None
) -> dict[int, Hit]:
    """Adds the score of each entity's nearest detail. An entity whose name is the query gets the full score."""
    hits = {key: hit._replace(score=hit.score + 1) for key, hit in by_words.items() if hit.is_named}
    facts = passages_by_id(view, corpus.details(view).ids[list(shares)].tolist())
    known = view.entities.load(fact.subject for fact in facts)
    for fact, share in zip(facts, shares.values(), strict=True):
        key = fact.subject
        if key not in hits and key in known and known[key].is_born_by(at):
            hit = by_words.get(key, Hit(0, key))
            text = fact if share >= hit.score or not hit.text else hit.text
            hits[key] = hit._replace(score=hit.score + share, text=text)
    return hits
