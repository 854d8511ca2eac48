"""Shows passages: an entity's own, and those elsewhere that mention it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from lore_engine.queries.search import snippet, words_of
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.passages import is_of_chapter, mentioned_in, passage, passages_mentioning
from lore_engine.web.markup import Linker, highlighted
from lore_engine.web.pages.relations import Statement, holds, statements
from lore_engine.web.request import PageContent, PageRequest, paginate

_PER_PAGE = 30
_EXCERPT = 240
_BULLETS_AND_BARS = re.compile(r"\s*(?:^[-*+] |\|[\s|]*)", re.MULTILINE)


class ShownPassage(NamedTuple):
    """A passage as HTML, with its headings."""

    line: Statement
    headings: Sequence[str]
    html: Markup
    also: Sequence[Entity]  # Entities that the passage links to without naming them.


class Excerpt(NamedTuple):
    """A passage cut to the words around a match."""

    owner: Entity | None  # None for a passage of a chapter.
    start: Markup
    whole: ShownPassage


def shown_passages(request: PageRequest, passages: Sequence[Fact]) -> list[ShownPassage]:
    if not passages:
        return []
    found = []
    mentions = mentioned_in(request.view, passages)
    for line, mentioned in zip(statements(request, passages), mentions, strict=True):
        linker = Linker(request, (entity for entity in mentioned if entity.key != line.fact.subject))
        html = linker.prose(line.fact.value)
        also = linker.unnamed_in(line.fact.value)
        found.append(ShownPassage(line, passage(line.fact).headings, html, also))
    return found


def excerpts(request: PageRequest, passages: Sequence[Fact], about: str) -> list[Excerpt]:
    view = request.view
    owners = view.entities.load(fact.subject for fact in passages if not is_of_chapter(view, fact))
    return [
        Excerpt(
            owners.get(fact.subject),
            highlighted(snippet(_run_together(fact.value), about, _EXCERPT), words_of(about)),
            whole,
        )
        for fact, whole in zip(passages, shown_passages(request, passages), strict=True)
    ]


def _run_together(text: str) -> str:
    """A list or a table, as one line."""
    return _BULLETS_AND_BARS.sub(" · ", text).strip(" ·")


def mentioning(request: PageRequest, entity: Entity) -> list[Fact]:
    view = request.view
    found = view.cached(("mentions", entity.key), lambda: passages_mentioning(view, entity.key))
    return [fact for fact in found if holds(request, fact)]


def mentions(request: PageRequest) -> PageContent:
    entity = request.entity(request.here.name)
    name, paged = entity.name(request.at), paginate(request, mentioning(request, entity), _PER_PAGE)
    parts = {"entity": entity, "paged": paged, "excerpts": excerpts(request, paged.items, name)}
    return PageContent("mentions.html", f"Mentions of {name}", parts)
