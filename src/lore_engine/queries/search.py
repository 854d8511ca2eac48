"""Search by words."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from lore_engine.model.claim import ID
from lore_engine.model.names import slug
from lore_engine.queries import render
from lore_engine.queries.paging import Json, Page
from lore_engine.time.date import Date
from lore_engine.time.window import Verdict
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
    entity: int
    score: float
    text: Fact | None
    """The property or observation that matches best; None where only a name does."""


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
    spellings, keys, ids = view.cast.directory()
    scores: dict[int, float] = defaultdict(float)
    texts: dict[tuple[int, str, str], tuple[float, Fact]] = {}
    for word in filter(None, words):
        forms = {word, f"{word}s", word.removesuffix("s")}
        stem = min(forms, key=len)
        named = {
            key
            for name, key in zip(spellings, keys, strict=True)
            if stem in name and forms & set(name.split())
        }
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
    whole = " ".join(words)
    for name, key in zip(spellings, keys, strict=True):
        if name == whole and key in scores:
            scores[key] *= 1.2
    return [
        Hit(key, scores[key], best.get(key))
        for key in sorted(scores, key=lambda key: (-scores[key], ids[key]))
    ]


def _rendered(view: View, hits: Sequence[Hit], query: str, at: Date | None) -> list[Json]:
    known = view.cast.load(hit.entity for hit in hits)
    values = view.values([hit.entity for hit in hits])
    stated = {(fact.subject, fact.predicate, fact.value): fact for fact in values}
    definitions = {fact.subject: fact for fact in values if fact.predicate == ID}
    rows = []
    for key, _, text in hits:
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


def snippet(text: str, query: str) -> str:
    if len(text) <= _SNIPPET:
        return text
    places = (text.lower().find(word[:5]) for word in words_of(query))
    start = max(0, min((place for place in places if place >= 0), default=0) - _SNIPPET // 4)
    return ("…" if start else "") + render.clipped(text[start:], _SNIPPET)
