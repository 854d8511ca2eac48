"""All the tools, by group."""

from lore_engine.model.names import unknown
from lore_engine.model.problem import BadCallError, UnknownToolError
from lore_engine.tools import checks, core, lineage, planes, write
from lore_engine.tools.tool import Tool

TOOLS = {
    tool.name: tool
    for module in (core, lineage, planes, checks, write)
    for tool in vars(module).values()
    if isinstance(tool, Tool)
}
GROUPS = tuple(dict.fromkeys(tool.group for tool in TOOLS.values()))


class Toolbox(dict[str, Tool]):
    """The tools on offer. To a caller, no others exist."""

    @classmethod
    def of(cls, groups: str | None = None) -> "Toolbox":
        """Takes group names with commas between; all groups, for None."""
        wanted = (groups or "").lower().replace(",", " ").split() or GROUPS
        for group in wanted:
            if group not in GROUPS:
                raise BadCallError(unknown("tool group", group, GROUPS))
        return cls({name: tool for name, tool in TOOLS.items() if tool.group in wanted})

    def __missing__(self, name: str) -> Tool:
        raise UnknownToolError(unknown("tool", name[:100], self))
