"""Entities, scenes and diagrams as MCP resources: their templates, their list and their contents."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, product
from typing import NamedTuple

import mcp_types as types

from lore_engine.model.names import unknown
from lore_engine.model.problem import BadCallError, UnknownNameError
from lore_engine.queries import completion, render
from lore_engine.queries.completion import Choices, Heading
from lore_engine.queries.paging import Json, Page, as_text
from lore_engine.queries.profile import entity_context
from lore_engine.queries.story.recap import recap
from lore_engine.server.uris import SCHEME, Uri
from lore_engine.tools.registry import Toolbox
from lore_engine.tools.tool import MOST_PER_PAGE, when
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View

_JSON, _SVG = "application/json", "image/svg+xml"
_PER_LIST = 100
_MOST_PAGES = 8
"""Whoever attaches a chapter wants all of it. This many pages hold about 25,000 words."""


class _Kind(NamedTuple):
    """A kind of resource. It is only for a caller who has its `tool`, as the page that shows the same is."""

    tool: str
    title: str
    description: str
    complete: Callable[[View, str], Choices] | None = completion.names
    variable: str = "name"


_KINDS = {
    "entity": _Kind("entity_context", "Entity", "All about a person, place or thing. Add ?at= for one time."),
    "scene": _Kind(
        "recap", "Scene", "A chapter, session or scene: its text, and what changed.", completion.addresses, "address"
    ),
    "diagram/family": _Kind("lineage_of", "Family tree", "A person's family, drawn.", completion.characters),
    "diagram/connections": _Kind("entity_context", "Connections", "What is linked to an entity, drawn."),
    "diagram/timeline": _Kind("entity_context", "Timeline", "Lives, reigns and events, drawn."),
    "diagram/planes": _Kind("find_accessible_routes", "Planes", "The planes and their ways, drawn.", None),
}  # fmt: skip
_OF_THE_WORLD = ("diagram/timeline", "diagram/planes")


def templates(snapshot: Snapshot, tools: Toolbox) -> list[types.ResourceTemplate]:
    setting = "{?setting}" if len(snapshot.config.settings) > 1 else ""
    return [
        types.ResourceTemplate(
            uri_template=f"{SCHEME}{path}/{{{kind.variable}}}{setting}",
            name=path.rpartition("/")[2],
            title=kind.title,
            description=kind.description,
            mime_type=_type_of(path),
        )
        for path, kind in _kinds(tools).items()
        if kind.complete
    ]


def completed(view: View, tools: Toolbox, template: str, variable: str, typed: str) -> Choices:
    kind = _kind(tools, Uri.parse(template))
    return kind.complete(view, typed) if kind.complete and variable == kind.variable else Choices([], 0)


def listed(snapshot: Snapshot, tools: Toolbox, cursor: str | None) -> types.ListResourcesResult:
    """Lists each setting's own diagrams, its scenes and its entities. Only those on the page are loaded."""
    kinds, page = _kinds(tools), Page(_PER_LIST, cursor)
    views = (snapshot.view(name) for name in snapshot.config.settings)
    items = chain.from_iterable(product([view], part) for view in views for part in _parts(view, kinds))
    return types.ListResourcesResult.model_validate(page.finish({"resources": page.take(items, _described)}))


def _parts(view: View, kinds: Mapping[str, _Kind]) -> Iterator[Sequence[str | Heading | int]]:
    yield [path for path in _OF_THE_WORLD if path in kinds and _has_drawing(view, path)]
    if "scene" in kinds:
        yield completion.contents(view)
    if "entity" in kinds:
        yield list(completion.nameable(view))


def _has_drawing(view: View, path: str) -> bool:
    return view.cached(("drawing", path), lambda: _drawn(view, Uri(path)) is not None)


def _described(items: Sequence[tuple[View, str | Heading | int]]) -> list[Json]:
    for view in {view for view, _ in items}:
        view.entities.load(item for of, item in items if of is view and isinstance(item, int))
    return [_description(view, item) for view, item in items]


def _description(view: View, item: str | Heading | int) -> Json:
    if isinstance(item, int):
        entity = view.entities[item]
        uri, name, about = Uri("entity", entity.id or ""), entity.name(), entity.type()
    elif isinstance(item, Heading):
        uri, name, about = Uri("scene", item.address), ": ".join(filter(None, dict.fromkeys(item))), None
    else:
        uri, name, about = Uri(item), _KINDS[item].title, _KINDS[item].description
    if view.setting.id != view.config.setting().id:
        uri, name = uri._replace(options={"setting": view.setting.id}), f"{name} ({view.setting.name})"
    name = render.clipped(name, 200)
    return {"uri": str(uri), "name": name, "description": about, "mime_type": _type_of(uri.kind)}


def read(snapshot: Snapshot, tools: Toolbox, text: str) -> types.ReadResourceResult:
    uri = Uri.parse(text)
    kind, view = _kind(tools, uri), snapshot.view(uri.options.get("setting"))
    if not (uri.name or uri.kind in _OF_THE_WORLD):
        raise BadCallError(f"add the {kind.variable}, as in {SCHEME}{uri.kind}/{kind.variable.upper()}")
    if uri.name and not kind.complete:
        raise BadCallError(f"{SCHEME}{uri.kind} is of the whole world; leave the name out")
    if uri.kind == "entity":
        pages = {text: _entity(view, uri)}
    elif uri.kind == "scene":
        pages = _scene(snapshot, view, uri, text)
    elif drawing := _drawn(view, uri):
        pages = {text: drawing}
    else:
        raise UnknownNameError(f"{uri} is empty: nothing is recorded that it could show")
    mime_type = _type_of(uri.kind)
    return types.ReadResourceResult(
        contents=[
            types.TextResourceContents(uri=at, mime_type=mime_type, text=one) for at, one in pages.items()
        ]
    )


def _entity(view: View, uri: Uri) -> str:
    view.entities.resolve(uri.name)  # The query would answer that there is none, and a resource must fail.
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
    cursor = result.pop("next_cursor", None)
    return as_text(result | ({"next": str(uri.continued(cursor))} if cursor else {}))


def _drawn(view: View, uri: Uri) -> str | None:
    from lore_engine import diagrams  # Its layout library would slow the start of `lore mcp`.

    at, entity = when(view, uri.options.get("at")), view.entities.resolve(uri.name) if uri.name else None
    if uri.kind == "diagram/planes":
        return diagrams.plane_map(view, at, _unlinked)
    if uri.kind == "diagram/timeline" or entity is None:
        return diagrams.timeline(view, entity, at, _unlinked)
    draw = diagrams.family_tree if uri.kind == "diagram/family" else diagrams.relationship_graph
    return draw(view, entity, at, _unlinked)


def _unlinked(_entity: object) -> None:
    return None


def _kinds(tools: Toolbox) -> dict[str, _Kind]:
    return {path: kind for path, kind in _KINDS.items() if kind.tool in tools}


def _kind(tools: Toolbox, uri: Uri) -> _Kind:
    if uri.kind not in (kinds := _kinds(tools)):
        raise BadCallError(unknown("kind of resource", uri.kind[:100], kinds or ["(none)"]))
    return kinds[uri.kind]


def _type_of(path: str) -> str:
    return _SVG if path.startswith("diagram/") else _JSON
