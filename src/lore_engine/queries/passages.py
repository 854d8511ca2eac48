"""Passages in answers, and finding them by their words."""

import math
from collections.abc import Collection, Mapping, Sequence

from lore_engine.queries import render
from lore_engine.queries.paging import Json
from lore_engine.time.date import Date
from lore_engine.view import prose
from lore_engine.view.fact import Fact
from lore_engine.view.view import View

_MOST_MENTIONS = 20
_HALVING_LENGTH = 5000


def rendered(view: View, passages: Sequence[Fact]) -> list[Json]:
    mentioned = prose.mentioned_in(view, passages)
    return [
        {
            "heading": " > ".join(prose.passage(fact).headings),
            "text": render.clipped(fact.value, 4000),
            "mentions": [entity.id for entity in entities[:_MOST_MENTIONS]],
            "sources": render.cited(citations),
        }
        for fact, entities, citations in zip(passages, mentioned, view.sources(passages), strict=True)
    ]


def ranked(view: View, named: Mapping[str, Collection[int]], at: Date | None) -> list[tuple[int, float]]:
    """The claim id and score of each passage that holds any of some words, best first.

    `named` has each word with the entities that it names, whose own text is about that word without saying it.
    """
    outlines = prose.outlines(view)
    holders = {word: prose.passages_with(view, word) for word in named}
    weights = {word: math.log(1 + len(outlines) / (len(holders[word]) or 1)) for word in named}
    scored = []
    for outline in map(outlines.__getitem__, set[int]().union(*holders.values())):
        if at is None or (outline.first_day <= at.latest and at.earliest <= outline.last_day):
            words = (word for word in named if outline.id in holders[word] or outline.owner in named[word])
            # A long text holds more words by chance.
            score = sum(map(weights.__getitem__, words)) / (1 + outline.length / _HALVING_LENGTH)
            scored.append((-score, outline))
    return [(outline.id, -score) for score, outline in sorted(scored)]
