"""The registry of all tools, and the `Toolbox` of those that one caller is offered."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from lore_engine.model.names import unknown
from lore_engine.model.problem import BadCallError, UnknownToolError
from lore_engine.model.secrecy import AUTHOR, Viewer
from lore_engine.tools import (
    checks,
    core,
    extract,
    images,
    lineage,
    memory,
    npc,
    planes,
    review,
    secrets,
    story,
    templates,
    write,
)
from lore_engine.tools.relevance import has_scenes
from lore_engine.tools.tool import Tool
from lore_engine.view.snapshot import Snapshot

_MODULES = (core, story, lineage, planes, npc, images, checks, write, review, extract, secrets, memory)
_DECLARED = [tool for module in _MODULES for tool in vars(module).values() if isinstance(tool, Tool)]

GROUPS = (*dict.fromkeys(tool.group for tool in _DECLARED), templates.GROUP)
DEFAULT_GROUPS = frozenset(GROUPS) - {memory.GROUP}
_OTHER_NAMES = {"kg_tools": memory.GROUP}
TOOLS = {tool.name: tool for group in GROUPS for tool in _DECLARED if tool.group == group}


@dataclass(frozen=True)
class Toolbox(Mapping[str, Tool]):
    """The tools on offer, and the viewer that they answer for. To a caller, no others exist."""

    viewer: Viewer = AUTHOR
    groups: frozenset[str] = frozenset(GROUPS)
    writes: bool = True
    declared: Mapping[str, Tool] = field(default_factory=lambda: TOOLS)
    origin: str = ""
    """The address at which the caller reached the server, for the URLs in answers."""

    @classmethod
    def of(cls, groups: str | None = None, viewer: Viewer = AUTHOR) -> "Toolbox":
        """Returns the tools of comma-separated groups, or of the default groups for None."""
        return (cls(groups=DEFAULT_GROUPS) if groups is None else cls()).narrowed(viewer, groups, writes=True)

    def narrowed(self, viewer: Viewer, groups: str | None, writes: bool) -> "Toolbox":
        """Returns a toolbox for `viewer`, with no group or right to write that this one lacks."""
        named = GROUPS if groups is None else groups.lower().replace(",", " ").split()
        wanted = [_OTHER_NAMES.get(name, name) for name in named]
        # An empty list is most likely an unset shell variable, and must not offer everything.
        for group in wanted or [""]:
            if group not in GROUPS:
                raise BadCallError(unknown("tool group", group, GROUPS))
        return Toolbox(viewer, self.groups.intersection(wanted), self.writes and writes, self.declared)

    def in_world(self, snapshot: Snapshot) -> "Toolbox":
        """Returns these tools and those of the world's templates, which replace any of the same name."""
        own = templates.offered(snapshot) if templates.GROUP in self.groups else {}
        return replace(self, declared={**self.declared, **own}) if own else self

    def listed(self, snapshot: Snapshot) -> "Toolbox":
        """Returns the tools that the viewer's world has something for. A model chooses better among fewer."""
        holds, offered = cache(lambda test: test(snapshot)), self.in_world(snapshot).values()
        kept = [tool for tool in offered if holds(tool.listed_if)]
        if holds(has_scenes):
            kept = [tool.among_scenes for tool in kept]
        return replace(self, declared={tool.name: tool for tool in kept})

    @cached_property
    def _offered(self) -> dict[str, Tool]:
        allowed = (
            tool
            for tool in self.declared.values()
            if tool.group in self.groups and tool.is_open_to(self.viewer)
        )
        return {tool.name: tool for tool in allowed if self.writes or not tool.writes}

    def __getitem__(self, name: str) -> Tool:
        if name not in self._offered:
            raise UnknownToolError(unknown("tool", name[:100], self))
        return self._offered[name]

    def __contains__(self, name: object) -> bool:
        return name in self._offered

    def __iter__(self) -> Iterator[str]:
        return iter(self._offered)

    def __len__(self) -> int:
        return len(self._offered)
