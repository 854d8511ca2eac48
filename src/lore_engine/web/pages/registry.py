"""The pages that need nothing but a visit, and who is shown each."""

from collections.abc import Callable
from typing import NamedTuple

from lore_engine.web.addresses import HOME
from lore_engine.web.pages import (
    diagrams,
    draft,
    entity,
    home,
    passages,
    relations,
    review,
    search,
    tables,
    types,
)
from lore_engine.web.request import MissingError, PageContent, PageRequest


class Page(NamedTuple):
    build: Callable[[PageRequest], PageContent]
    paths: tuple[str, ...]
    tool: str = "entity_context"
    """Whoever is not offered this tool has no such page."""


PAGES = {
    HOME: Page(home.home, ("/",)),
    "entity": Page(entity.entity, ("/entity/{name:path}",)),
    "ties": Page(relations.relation_page, ("/ties/{name:path}",)),
    "mentions": Page(passages.mentions, ("/mentions/{name:path}",)),
    "type": Page(types.kind, ("/type", "/type/{name:path}")),
    "list": Page(tables.table, ("/list/{name:path}",)),
    "search": Page(search.search, ("/search",)),
    "family": Page(diagrams.family, ("/family/{name:path}",), "lineage_of"),
    "graph": Page(diagrams.graph, ("/graph/{name:path}",)),
    "timeline": Page(diagrams.timeline, ("/timeline", "/timeline/{name:path}")),
    "planes": Page(diagrams.planes, ("/planes",), "find_accessible_routes"),
    "review": Page(review.review, ("/review",), "find_contradictions"),
    "history": Page(review.history, ("/history",), "find_contradictions"),
    "draft": Page(draft.draft, ("/draft",), "check_draft"),
}

MISSING = PageContent("missing.html", "Not found", {})


def require(request: PageRequest, tool: str) -> None:
    if tool not in request.tools:
        raise MissingError


def content_for(request: PageRequest) -> PageContent:
    page = PAGES[request.here.page]
    require(request, page.tool)
    return page.build(request)
