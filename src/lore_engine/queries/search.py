"""Search by words."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lore_engine.model.claim import ID
from lore_engine.model.names import slug
from lore_engine.queries import passages, render
from lore_engine.queries.paging import Json, Page
from lore_engine.time.date import Date
from lore_engine.time.window import Verdict
from lore_engine.view import prose
from lore_engine.view.fact import Fact
from lore_engine.view.view import View

_MOST_WORDS = 24
_SNIPPET = 400
_NAME_WEIGHT = 1.5
COMMON = frozenset(
    re.findall(
        r"\w+",
        "a about all an and any are as at be been but by can did do does for from had has have he her him his "
        "how i in is it its know me my of on or our s she tell that the their them there these they this to "
        "us was we were what when where which who whom whose why will with you your",
    )
)


class Hit(NamedTuple):
    score: float
    entity: int = 0
    text: Fact | None = None
    """The entity's property or observation that matches best; None where only a name does."""
    passage: int = 0
    """The claim's id, where the hit is a passage rather than an entity."""


def search_lore(view: View, query: str, at: Date | None, page: Page) -> Json:
    hits = view.remembered(("search", query, at), lambda: search(view, words_of(query), at))
    return page.finish(
        {"hits": page.take(hits, lambda chosen: _rendered(view, chosen, query, at)), "total": len(hits)}
    )


def words_of(text: str) -> list[str]:
    words = list(dict.fromkeys(slug(re.sub(r"['’]s\b|\x00", " ", text)).split("_")))
    return ([word for word in words if word not in COMMON] or words)[:_MOST_WORDS]


def search(view: View, words: Sequence[str], at: Date | None) -> list[Hit]:
    """Rare words count for more. Rarity is counted in what this viewer sees, so that ranks tell no secrets."""
    named = {word: _named_by(view, word) for word in words if word}
    texts = [Hit(score, passage=claim) for claim, score in passages.ranked(view, named, at)]
    return sorted([*_entities(view, named, at), *texts], key=lambda hit: -hit.score)


def _named_by(view: View, word: str) -> set[int]:
    spellings, keys, _ = view.cast.directory()
    forms = {word, f"{word}s", word.removesuffix("s")}
    stem = min(forms, key=len)
    return {
        key for name, key in zip(spellings, keys, strict=True) if stem in name and forms & set(name.split())
    }


def _entities(view: View, named_by: Mapping[str, set[int]], at: Date | None) -> list[Hit]:
    spellings, keys, ids = view.cast.directory()
    scores: dict[int, float] = defaultdict(float)
    texts: dict[tuple[int, str, str], tuple[float, Fact]] = {}
    for word, named in named_by.items():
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
        scores = {
            key: score
            for key, score in scores.items()
            if not ((born := known[key].born) and at.certainly_before(born))
        }
    whole = " ".join(named_by)
    for name, key in zip(spellings, keys, strict=True):
        if name == whole and key in scores:
            scores[key] *= 1.2
    return [
        Hit(scores[key], key, best.get(key))
        for key in sorted(scores, key=lambda key: (-scores[key], ids[key]))
    ]


def _rendered(view: View, hits: Sequence[Hit], query: str, at: Date | None) -> list[Json]:
    entities = iter(_of_entities(view, [hit for hit in hits if not hit.passage], query, at))
    texts = iter(_of_passages(view, [hit.passage for hit in hits if hit.passage], query, at))
    return [next(texts if hit.passage else entities) for hit in hits]


def _of_passages(view: View, claim_ids: Sequence[int], query: str, at: Date | None) -> list[Json]:
    facts = prose.passages_by_id(view, claim_ids)
    owners = view.cast.load(fact.subject for fact in facts)
    return [
        {"kind": "passage"}
        | render.brief(owners[fact.subject], at)
        | said
        | {"text": snippet(fact.value, query)}
        for fact, said in zip(facts, passages.rendered(view, facts), strict=True)
    ]


def _of_entities(view: View, hits: Sequence[Hit], query: str, at: Date | None) -> list[Json]:
    known = view.cast.load(hit.entity for hit in hits)
    values = view.values([hit.entity for hit in hits])
    stated = {(fact.subject, fact.predicate, fact.value): fact for fact in values}
    definitions = {fact.subject: fact for fact in values if fact.predicate == ID}
    rows = []
    for _, key, text, _ in hits:
        entity = known[key]
        fact = stated[key, text.predicate, text.value] if text else definitions.get(key)
        names = ", ".join(dict.fromkeys([entity.name(at), *entity.card.names]))
        found = {
            "field": text.predicate if text else "name",
            "text": snippet(text.value if text else names, query),
        }
        sources = render.cited(view.sources([fact])[0]) if fact else []
        rows.append({"kind": "entity"} | render.brief(entity, at) | found | {"sources": sources})
    return rows


def snippet(text: str, query: str, longest: int = _SNIPPET) -> str:
    """The stretch of a text that holds the most of a query's words."""
    if len(text) <= longest:
        return text
    stems = "|".join(re.escape(word[:5]) for word in words_of(query) if word)
    places = [
        (found.start(), found[0].lower()) for found in re.finditer(rf"\b(?:{stems})", text, re.IGNORECASE)
    ]
    lead = longest // 4

    def words_from(start: int) -> int:
        return len({word for place, word in places if start <= place < start + longest - lead})

    start = max(0, max((place for place, _ in places[:50]), key=words_from, default=0) - lead)
    if start:
        start = max(start, text.find(" ", start, start + lead) + 1)
    return ("…" if start else "") + render.clipped(text[start:], longest)
