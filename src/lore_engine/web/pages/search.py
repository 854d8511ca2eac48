"""The search page, and the names that are suggested as someone types."""

from itertools import islice

from markupsafe import Markup

from lore_engine.queries.paging import Json
from lore_engine.queries.ranking import combined
from lore_engine.queries.ranking.hit import Hit
from lore_engine.queries.search import snippet, words_of
from lore_engine.queries.story.sessions import session_asked_for
from lore_engine.tools.templates import GROUP
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.passages import passages_by_id
from lore_engine.view.search.corpus import LoggedText
from lore_engine.web import labels
from lore_engine.web.markup import highlighted
from lore_engine.web.pages import types
from lore_engine.web.pages.passages import excerpts
from lore_engine.web.pages.relations import is_summary
from lore_engine.web.request import PageContent, PageRequest, paginate

_PER_PAGE = 20
_MOST_NAMES = 8
_EXCERPT = 240
_LONGEST_QUERY = 300


def search(request: PageRequest) -> PageContent:
    view, query = request.view, _query(request)
    if not query:
        return PageContent("search.html", "Search", {"query": ""})
    hits, total, _, wording = combined.search(view, query, words_of(query), request.at, in_logs=True)
    if told := session_asked_for(view, query, request.at):
        found = [hit for hit in islice(hits, _PER_PAGE) if hit.is_named]
        found += [Hit(0, passage=fact.claims[0].id) for fact in told]
        hits, total = iter(found), len(found)
    paged = paginate(request, hits, _PER_PAGE)
    passages = passages_by_id(view, [hit.passage for hit in paged.items if hit.passage])
    entities = [view.entities[hit.entity] for hit in paged.items if hit.entity]
    summaries = types.summaries(request, entities)
    texts = [_matched(hit.text, wording) if hit.text else summaries.get(hit.entity) for hit in paged.items]
    parts = {
        "query": query,
        "total": total,
        "paged": paged,
        "names": [] if entities or paged.number > 1 else _named(request, query),
        "texts": [text and highlighted(text, words_of(wording)) for text in texts],
        "entries": {hit.entry: _logged(hit.entry, wording) for hit in paged.items if hit.entry},
        "has_lists": GROUP in request.tools.groups,
        "excerpts": {one.whole.line.fact.claims[0].id: one for one in excerpts(request, passages, wording)},
    }
    return PageContent("search.html", f"Search: {query}", parts)


def suggestions(request: PageRequest) -> list[Json]:
    return [suggestion(request, entity) for entity in _named(request, _query(request))]


def suggestion(request: PageRequest, entity: Entity) -> Json:
    about = (labels.label(entity.type(request.at) or ""), labels.lifetime(request.view, entity))
    return {
        "id": entity.id,
        "name": entity.name(request.at),
        "about": " · ".join(filter(None, about)),
        "href": request.href(entity),
    }


def _matched(fact: Fact, query: str) -> str:
    text = snippet(fact.value, query, _EXCERPT)
    return f"{labels.label(fact.predicate)}: {text}" if fact.is_property and not is_summary(fact) else text


def _logged(entry: LoggedText, query: str) -> Markup:
    return highlighted(snippet(entry.text, query, _EXCERPT), words_of(query))


def _query(request: PageRequest) -> str:
    return request.query.get("q", "").strip()[:_LONGEST_QUERY]


def _named(request: PageRequest, query: str) -> list[Entity]:
    entities = request.view.entities
    found = (*entities.matching(query), *entities.similar(query)) if query else ()
    return list({entity.key: entity for entity in found if entity.id}.values())[:_MOST_NAMES]
