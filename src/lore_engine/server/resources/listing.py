"""The list of resources, a page at a time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, repeat

import mcp_types as types

from lore_engine.queries import completion, render
from lore_engine.queries.completion import Heading
from lore_engine.queries.paging import Json, Page
from lore_engine.server.resources.kinds import KINDS, OF_THE_WORLD, Kind, kinds_for, mime_type_of
from lore_engine.server.resources.uris import Uri
from lore_engine.tools.registry import Toolbox
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View

_PER_LIST = 100


def listed(snapshot: Snapshot, tools: Toolbox, cursor: str | None) -> types.ListResourcesResult:
    """Lists each setting's own diagrams, its scenes and its entities. Only those on the page are loaded."""
    kinds, page = kinds_for(tools), Page(_PER_LIST, cursor)
    views = (snapshot.view(name) for name in snapshot.config.settings)
    items = chain.from_iterable(zip(repeat(view), part) for view in views for part in _parts(view, kinds))
    return types.ListResourcesResult.model_validate(page.finish({"resources": page.take(items, _described)}))


def digest(snapshot: Snapshot, tools: Toolbox) -> int:
    """Returns a number that changes when this caller's resources come, go or are renamed."""
    kinds = kinds_for(tools)

    def of_setting(view: View) -> int:
        parts = tuple(map(tuple, _parts(view, kinds)))
        return hash((parts, tuple(view.entities.directory().spellings) if "entity" in kinds else ()))

    views = map(snapshot.view, snapshot.config.settings)
    return hash(tuple(view.cached(("resources", *kinds), partial(of_setting, view)) for view in views))


def _parts(view: View, kinds: Mapping[str, Kind]) -> Iterator[Iterable[str | Heading | int]]:
    yield [path for path in OF_THE_WORLD if path in kinds and OF_THE_WORLD[path](view)]
    if "scene" in kinds:
        yield completion.contents(view)
    if "entity" in kinds:
        yield completion.nameable(view)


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
        uri, name, about = Uri(item), KINDS[item].title, KINDS[item].description
    if view.setting.id != view.config.setting().id:
        uri, name = uri._replace(options={"setting": view.setting.id}), f"{name} ({view.setting.name})"
    name = render.clipped(name, 200)
    return {"uri": str(uri), "name": name, "description": about, "mime_type": mime_type_of(uri.kind)}
