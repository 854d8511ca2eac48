"""Ranking entities, passages and log entries by words and meaning. Scores count only what the viewer sees."""

import heapq
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lore_engine.model.semantic import Coverage
from lore_engine.model.words import UNSPACED, fold, folded_words, search_terms, stem
from lore_engine.time.date import Date
from lore_engine.view.fact import Fact
from lore_engine.view.passages import nobody, passages_by_id
from lore_engine.view.search import corpus
from lore_engine.view.search.corpus import LoggedText, logged
from lore_engine.view.search.semantic import UNRELATED, Ranking
from lore_engine.view.view import View

_NAME_WEIGHT = 1.5
_WHOLE_NAME_WEIGHT = 1.2
Scores = NDArray[np.float64]
# BM25's k1 and b, as they are usually set.
_SATURATION, _LENGTH_MATTERS = 1.2, 0.75
_ALIKE = 0.5
"""The best match in meaning counts as much as the best in words only if it is at least this similar."""
_FIRST_PAGE = 64


class Hit(NamedTuple):
    """One search result: an entity, a passage or a log entry."""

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
    entry: LoggedText | None = None
    """Where the hit is a field of a log's entry."""


def named_by(view: View, word: str) -> set[int]:
    """Returns the entities that have a word, or its plural or singular, in a name."""
    spellings, keys, _ = view.entities.directory()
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
    """Returns entity hits, best first. `words` maps each word to the entities named by it; rare ones count more."""
    spellings, keys, ids = view.entities.directory()
    scores: dict[int, float] = defaultdict(float)
    texts: dict[tuple[int, str, str], tuple[float, Fact]] = {}
    for word, named in words.items():
        facts = {
            (fact.subject, fact.predicate, fact.value): fact
            for fact in view.values_with(word)
            if fact.may_hold(at)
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
        known = view.entities.load(scores)
        scores = {key: score for key, score in scores.items() if known[key].is_born_by(at)}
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
    """Scores the logged texts that hold any of some words, by position. Rare words count more."""
    entries, scores = logged(view), defaultdict[int, float](float)
    holders = view.cached_index("logged words", lambda: _places_by_stem(entries))
    for word in words:
        places = holders.get(stem(fold(word)), ())
        for place in (place for place in places if entries[place].is_during(at)):
            scores[place] += math.log(1 + len(entries) / len(places))
    return scores


def _places_by_stem(entries: Iterable[LoggedText]) -> dict[str, list[int]]:
    places = defaultdict(list)
    for place, entry in enumerate(entries):
        words = folded_words(entry.text)
        pairs = (first + second for first, second in pairwise(words) if UNSPACED.match(first))
        for word in {*map(stem, words), *pairs}:
            places[word].append(place)
    return places


class Found(NamedTuple):
    """A search's hits, best first, with their count and how much of the text had embeddings."""

    hits: Iterator[Hit]
    total: int
    coverage: Coverage


def search(view: View, query: str, words: Sequence[str], at: Date | None, in_logs: bool = False) -> Found:
    """Ranks all hits. A score is the share of the best score by words, plus the share of the best by meaning."""
    named = {word: named_by(view, word) for word in words if word}
    matched = view.cached(("entities with", *words, at), lambda: entities_with(view, named, at))
    scores = _by_words(view, named, at)
    entries = entries_with(view, named, at) if in_logs else {}
    best = max(scores.max(initial=0), matched[0].score if matched else 0, *entries.values()) or 1
    scores /= best
    entities = {hit.entity: hit._replace(score=hit.score / best) for hit in matched}
    entries = {place: score / best for place, score in entries.items()}

    nearest, coverage = _by_meaning(view, query, at, in_logs)
    near: dict[int, float] = {}
    if nearest:
        near, details, near_entries = _by_corpus(view, _shares(nearest))
        scores[list(near)] += list(near.values())
        entities |= _with_meaning(view, entities, details, at)
        entries |= {place: entries.get(place, 0) + share for place, share in near_entries.items()}

    logs = (Hit(entries[place], entry=logged(view)[place]) for place in sorted(entries))
    others = sorted([*entities.values(), *logs], key=_worst_last)
    hits = heapq.merge(others, _passage_hits(view, scores, near), key=_worst_last)
    return Found(hits, len(others) + int(np.count_nonzero(scores)), coverage)


def _passage_hits(view: View, scores: Scores, near: Collection[int]) -> Iterator[Hit]:
    """A passage is shown whole if it is a chapter's, which no other tool reads, or if it matched by meaning."""
    passages, no_owner = corpus.passages(view), nobody(view)
    for place in _best_first(scores):
        is_whole = place in near or passages.owners[place] == no_owner
        whole = int(passages.lengths[place]) if is_whole else 0
        yield Hit(scores[place], passage=int(passages.ids[place]), whole=whole)


def passages_with(view: View, named: Mapping[str, Collection[int]], at: Date | None) -> Iterator[int]:
    """Yields the claim ids of the passages that hold any of some words, best first."""
    ids = corpus.passages(view).ids
    return (int(ids[place]) for place in _best_first(_by_words(view, named, at)))


def _by_words(view: View, named: Mapping[str, Collection[int]], at: Date | None) -> Scores:
    """BM25, scaled so that a word is worth at most its rarity, as it is to an entity.

    `named` has each word with the entities that it names, whose own text is about that word without saying it.
    """
    passages = corpus.passages(view)
    scores = np.zeros(len(passages))
    if not passages:
        return scores
    relative_lengths = passages.lengths * (len(passages) / (passages.lengths.sum() or 1))
    damping = _SATURATION * (1 - _LENGTH_MATTERS + _LENGTH_MATTERS * relative_lengths)
    implied = np.zeros(len(passages))
    for word, owners in named.items():
        places, counts = passages.uses(view, word)
        rarity = math.log((len(passages) + 1) / (len(places) + 0.5))
        scores[places] += rarity * counts / (counts + damping[places])
        if owners:
            silent = np.isin(passages.owners, list(owners))
            silent[places] = False
            implied[silent] += rarity / (1 + damping[silent])
    return np.where((scores > 0) & passages.during(at), scores + implied, 0)


def _by_meaning(view: View, query: str, at: Date | None, in_logs: bool) -> Ranking:
    if view.meaning.absent:
        return view.meaning.rank(query, [])
    entries = np.array([in_logs and entry.is_during(at) for entry in logged(view)], np.bool_)
    current = np.concatenate([corpus.passages(view).during(at), corpus.details(view).during(at), entries])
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


def _with_meaning(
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


def _best_first(scores: Scores) -> Iterator[int]:
    """Yields the positions with a score, best first. Few callers read past the top, so that is sorted alone."""
    places = np.flatnonzero(scores)
    top = np.partition(scores[places], -_FIRST_PAGE)[-_FIRST_PAGE] if len(places) > _FIRST_PAGE else 0
    for is_among in (np.greater_equal, np.less):
        part = places[is_among(scores[places], top)]
        yield from part[np.argsort(-scores[part], kind="stable")].tolist()


def _worst_last(hit: Hit) -> float:
    return -hit.score
