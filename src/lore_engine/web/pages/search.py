"""Searching: a page of hits, and the few names that drop down as someone types."""

from itertools import islice

from markupsafe import Markup

from lore_engine.queries import ranking
from lore_engine.queries.paging import Json
from lore_engine.queries.search import snippet, words_of
from lore_engine.tools.templates import GROUP
from lore_engine.view.corpus import Logged
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.passages import passages_by_id
from lore_engine.web import labels
from lore_engine.web.markup import highlighted
from lore_engine.web.pages import types
from lore_engine.web.pages.passages import excerpts
from lore_engine.web.pages.relations import is_summary
from lore_engine.web.request import PageContent, PageRequest, leaf_of

_PER_PAGE = 20
_MOST_NAMES = 8
_EXCERPT = 240
_LONGEST_QUERY = 300


def search(visit: PageRequest) -> PageContent:
    view, query = visit.view, _query(visit)
    if not query:
        return PageContent("search.html", "Search", {"query": ""})
    hits, total, _ = ranking.search(view, query, words_of(query), visit.at, in_logs=True)
    leaf = leaf_of(visit, hits, _PER_PAGE)
    passages = passages_by_id(view, [hit.passage for hit in leaf.items if hit.passage])
    entities = [view.entities[hit.entity] for hit in leaf.items if hit.entity]
    texts = types.summaries(visit, entities)
    texts |= {hit.entity: _matched(hit.text, query) for hit in leaf.items if hit.text}
    parts = {
        "query": query,
        "total": total,
        "leaf": leaf,
        "names": [] if entities or leaf.number > 1 else _named(visit, query),
        "texts": {key: highlighted(text, words_of(query)) for key, text in texts.items()},
        "entries": {hit.entry: _logged(hit.entry, query) for hit in leaf.items if hit.entry},
        "has_lists": GROUP in visit.tools.groups,
        "excerpts": dict(
            zip(
                (fact.claims[0].id for fact in passages),
                excerpts(visit, passages, query),
                strict=True,
            )
        ),
    }
    return PageContent("search.html", f"Search: {query}", parts)


def suggestions(visit: PageRequest) -> list[Json]:
    return [suggestion(visit, entity) for entity in _named(visit, _query(visit))]


def suggestion(visit: PageRequest, entity: Entity) -> Json:
    about = (labels.label(entity.type(visit.at) or ""), labels.lifetime(visit.view, entity))
    return {
        "id": entity.id,
        "name": entity.name(visit.at),
        "about": " · ".join(filter(None, about)),
        "href": visit.href(entity),
    }


def _matched(fact: Fact, query: str) -> str:
    text = snippet(fact.value, query, _EXCERPT)
    return f"{labels.label(fact.predicate)}: {text}" if fact.is_property and not is_summary(fact) else text


def _logged(entry: Logged, query: str) -> Markup:
    return highlighted(snippet(entry.text, query, _EXCERPT), words_of(query))


def _query(visit: PageRequest) -> str:
    return visit.query.get("q", "").strip()[:_LONGEST_QUERY]


def _named(visit: PageRequest, query: str) -> list[Entity]:
    cast = visit.view.entities
    found = {entity.key: entity for entity in (*cast.matching(query), *cast.similar(query))} if query else {}
    return list(islice((entity for entity in found.values() if entity.id), _MOST_NAMES))
