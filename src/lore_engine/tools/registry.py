"""All the tools, and those that one caller is offered."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from lore_engine.model.names import unknown
from lore_engine.model.problem import BadCallError, UnknownToolError
from lore_engine.model.viewer import AUTHOR, Viewer
from lore_engine.tools import checks, core, lineage, npc, planes, secrets, write
from lore_engine.tools.tool import Tool

_MODULES = (core, lineage, planes, npc, checks, write, secrets)
_DECLARED = [tool for module in _MODULES for tool in vars(module).values() if isinstance(tool, Tool)]

GROUPS = tuple(dict.fromkeys(tool.group for tool in _DECLARED))
TOOLS = {tool.name: tool for group in GROUPS for tool in _DECLARED if tool.group == group}


@dataclass(frozen=True)
class Toolbox(Mapping[str, Tool]):
    """The tools on offer, and the viewer that they answer for. To a caller, no others exist."""

    viewer: Viewer
    _offered: Mapping[str, Tool]

    @classmethod
    def of(cls, groups: str | None = None, viewer: Viewer = AUTHOR) -> "Toolbox":
        """Takes group names with commas between; all groups, for None."""
        return cls(AUTHOR, TOOLS).narrowed(viewer, groups, writes=True)

    def narrowed(self, viewer: Viewer, groups: str | None, writes: bool) -> "Toolbox":
        wanted = (groups or "").lower().replace(",", " ").split() or GROUPS
        for group in wanted:
            if group not in GROUPS:
                raise BadCallError(unknown("tool group", group, GROUPS))
        allowed = (tool for tool in self.values() if tool.is_open_to(viewer) and (writes or not tool.writes))
        return Toolbox(viewer, {tool.name: tool for tool in allowed if tool.group in wanted})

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
