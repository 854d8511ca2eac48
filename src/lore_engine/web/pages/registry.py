"""The pages that are built from a request alone, with their paths and the tool that each needs."""

from collections.abc import Callable
from typing import NamedTuple

from lore_engine.web.addresses import HOME
from lore_engine.web.editing import adding, correcting, scenes, secrecy
from lore_engine.web.pages import (
    affairs,
    diagrams,
    draft,
    entity,
    history,
    home,
    kin,
    passages,
    previews,
    review,
    search,
    tables,
    ties,
    tree,
    types,
)
from lore_engine.web.pages.story import appearances, grid, order, outline, scene
from lore_engine.web.request import MissingError, PageContent, PageRequest


class _Page(NamedTuple):
    build: Callable[[PageRequest], PageContent]
    paths: tuple[str, ...]
    tool: str = "entity_context"  # A viewer without this tool has no such page.


PAGES = {
    HOME: _Page(home.home, ("/",)),
    "entity": _Page(entity.entity, ("/entity/{name:path}",)),
    "ties": _Page(ties.relation_page, ("/ties/{name:path}",)),
    "affairs": _Page(affairs.page, ("/affairs/{name}",)),
    "mentions": _Page(passages.mentions, ("/mentions/{name:path}",)),
    "preview": _Page(previews.preview, ("/preview/{name:path}",)),
    "tree": _Page(tree.tree, ("/tree", "/tree/{name:path}")),
    "type": _Page(types.kind, ("/type", "/type/{name:path}")),
    "list": _Page(tables.table, ("/list/{name:path}",)),
    "search": _Page(search.search, ("/search",)),
    "family": _Page(diagrams.family, ("/family/{name:path}",), "lineage_of"),
    "graph": _Page(diagrams.graph, ("/graph/{name:path}",)),
    "timeline": _Page(diagrams.timeline, ("/timeline", "/timeline/{name:path}")),
    "planes": _Page(diagrams.planes, ("/planes",), "find_accessible_routes"),
    "story": _Page(outline.story, ("/story", "/story/{name:path}"), "list_scenes"),
    "scene": _Page(scene.scene, ("/scene/{name:path}",), "recap"),
    "grid": _Page(grid.grid, ("/grid/{name:path}",), "list_scenes"),
    "order": _Page(order.order, ("/order/{name:path}",), "list_scenes"),
    "appearances": _Page(appearances.appearances_page, ("/appearances/{name:path}",), "recap"),
    "kin": _Page(kin.kin, ("/kin/{name:path}",), "kinship"),
    "secret": _Page(secrecy.secrecy, ("/secret/{name:path}",), "reveal"),
    "fact": _Page(correcting.correcting, ("/fact/{name:path}",), "amend_fact"),
    "add": _Page(adding.adding, ("/add/{name:path}",), "record_facts"),
    "scene-keys": _Page(scenes.scene_keys, ("/scene-keys/{name:path}",), "record_facts"),
    "review": _Page(review.review, ("/review",), "find_contradictions"),
    "history": _Page(history.history, ("/history",), "find_contradictions"),
    "draft": _Page(draft.draft, ("/draft",), "check_draft"),
}

MISSING = PageContent("missing.html", "Not found", {})


def require(request: PageRequest, tool: str) -> None:
    if tool not in request.tools:
        raise MissingError


def content_for(request: PageRequest) -> PageContent:
    page = PAGES[request.here.page]
    require(request, page.tool)
    return page.build(request)
