"""The kinds of resource, with their URI templates and the completion of those."""

from collections.abc import Callable
from typing import NamedTuple

import mcp_types as types

from lore_engine.model.names import unknown
from lore_engine.model.problem import BadCallError
from lore_engine.queries import completion
from lore_engine.queries.completion import Choices
from lore_engine.server.resources.uris import SCHEME, Uri
from lore_engine.tools.registry import Toolbox
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View


class Kind(NamedTuple):
    """A kind of resource. It is only for a caller who has its `tool`, as the page that shows the same is."""

    tool: str
    title: str
    description: str
    complete: Callable[[View, str], Choices] | None = completion.names
    variable: str = "name"


KINDS = {
    "entity": Kind("entity_context", "Entity", "All about a person, place or thing. Add ?at= for one time."),
    "scene": Kind(
        "recap",
        "Scene",
        "A chapter, session or scene: its text, and what changed.",
        completion.addresses,
        "address",
    ),
    "diagram/family": Kind("lineage_of", "Family tree", "A person's family, drawn.", completion.characters),
    "diagram/connections": Kind("entity_context", "Connections", "What is linked to an entity, drawn."),
    "diagram/timeline": Kind("entity_context", "Timeline", "Lives, reigns and events, drawn."),
    "diagram/planes": Kind("find_accessible_routes", "Planes", "The planes and their ways, drawn.", None),
}
OF_THE_WORLD: dict[str, Callable[[View], bool]] = {
    "diagram/timeline": lambda view: view.has_dates() or bool(view.placed()),
    "diagram/planes": lambda view: view.has_type("Plane"),
}
"""The diagrams that need no name, each with what a setting must have for it to be listed."""


def templates(snapshot: Snapshot, tools: Toolbox) -> list[types.ResourceTemplate]:
    setting = "{?setting}" if len(snapshot.config.settings) > 1 else ""
    return [
        types.ResourceTemplate(
            uri_template=f"{SCHEME}{path}/{{{kind.variable}}}{setting}",
            name=path.rpartition("/")[2],
            title=kind.title,
            description=kind.description,
            mime_type=mime_type_of(path),
        )
        for path, kind in kinds_for(tools).items()
        if kind.complete
    ]


def completed(view: View, tools: Toolbox, template: str, variable: str, typed: str) -> Choices:
    kind = kind_of(tools, Uri.parse(template))
    return kind.complete(view, typed) if kind.complete and variable == kind.variable else Choices([], 0)


def kinds_for(tools: Toolbox) -> dict[str, Kind]:
    return {path: kind for path, kind in KINDS.items() if kind.tool in tools}


def kind_of(tools: Toolbox, uri: Uri) -> Kind:
    if uri.kind not in (kinds := kinds_for(tools)):
        raise BadCallError(unknown("kind of resource", uri.kind[:100], kinds or ["(none)"]))
    return kinds[uri.kind]


def mime_type_of(path: str) -> str:
    return "image/svg+xml" if path.startswith("diagram/") else "application/json"
