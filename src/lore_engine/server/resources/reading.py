"""The contents of a resource: the answer of a query, or a diagram."""

import mcp_types as types

from lore_engine.model.problem import BadCallError
from lore_engine.queries.paging import Json, Page, as_text
from lore_engine.queries.profile import entity_context
from lore_engine.queries.story.recap import recap
from lore_engine.server.resources.kinds import OF_THE_WORLD, kind_of, mime_type_of
from lore_engine.server.resources.uris import SCHEME, Uri
from lore_engine.tools.registry import Toolbox
from lore_engine.tools.tool import MOST_PER_PAGE, when
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View

_MOST_PAGES = 8
"""Whoever attaches a chapter wants all of it. This many pages hold about 25,000 words."""


def read(snapshot: Snapshot, tools: Toolbox, text: str) -> types.ReadResourceResult:
    uri = Uri.parse(text)
    kind, view = kind_of(tools, uri), snapshot.view(uri.options.get("setting"))
    if not (uri.name or uri.kind in OF_THE_WORLD):
        raise BadCallError(f"add the {kind.variable}, as in {SCHEME}{uri.kind}/{kind.variable.upper()}")
    if uri.name and not kind.complete:
        raise BadCallError(f"{SCHEME}{uri.kind} is of the whole world; leave the name out")
    mime_type = mime_type_of(uri.kind)
    if uri.kind == "entity":
        pages = {text: _entity(view, uri)}
    elif uri.kind == "scene":
        pages = _scene(snapshot, view, uri, text)
    elif drawing := _drawn(view, uri):
        pages = {text: drawing}
    else:
        pages, mime_type = {text: "Nothing is recorded that this diagram could show."}, "text/plain"
    return types.ReadResourceResult(
        contents=[
            types.TextResourceContents(uri=at, mime_type=mime_type, text=one) for at, one in pages.items()
        ]
    )


def _entity(view: View, uri: Uri) -> str:
    view.entities.asked(uri.name)  # The query would answer that there is none, and a resource must fail.
    at, page = when(view, uri.options.get("at")), Page(cursor=uri.options.get("cursor"))
    return _with_next(entity_context(view, uri.name, at, page, itemize=False), uri)


def _scene(snapshot: Snapshot, view: View, uri: Uri, asked: str) -> dict[str, str]:
    """Returns the first few pages, by their URIs."""
    if "at" in uri.options:
        raise BadCallError("a scene has its own time; leave `at` out")
    pages, cursor = {}, uri.options.get("cursor")
    for _ in range(_MOST_PAGES):
        result = recap(snapshot, view, uri.name, None, Page(MOST_PER_PAGE, cursor))
        pages[asked] = _with_next(result, uri)
        if not (cursor := result.get("next_cursor")):
            break
        asked = str(uri.continued(cursor))
    return pages


def _with_next(result: Json, uri: Uri) -> str:
    cursor = result.get("next_cursor")
    return as_text(result | ({"next": str(uri.continued(cursor))} if cursor else {}))


def _drawn(view: View, uri: Uri) -> str | None:
    from lore_engine import diagrams  # Loading it would slow the start of `lore mcp`.

    at, entity = when(view, uri.options.get("at")), view.entities.asked(uri.name) if uri.name else None
    if uri.kind == "diagram/planes":
        return diagrams.plane_map(view, at, _unlinked)
    if uri.kind == "diagram/timeline" or entity is None:
        return diagrams.timeline(view, entity, at, _unlinked)
    draw = diagrams.family_tree if uri.kind == "diagram/family" else diagrams.relationship_graph
    return draw(view, entity, at, _unlinked)


def _unlinked(_entity: object) -> None:
    return None
