"""Passages in answers."""

from collections.abc import Sequence

from lore_engine.queries import render
from lore_engine.queries.paging import Json
from lore_engine.view import prose
from lore_engine.view.fact import Fact
from lore_engine.view.view import View

_MOST_MENTIONS = 20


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
