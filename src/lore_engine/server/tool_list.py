"""Describes tools as `tools/list` gives them."""

from collections.abc import Collection

import mcp_types as types

from lore_engine.queries.paging import as_text
from lore_engine.tools.templates import GROUP
from lore_engine.tools.tool import Tool

_MOST_BYTES = 31_800
"""For the built-in tools. The list goes into a model's context with every question."""


def described(tools: Collection[Tool]) -> list[types.Tool]:
    """Returns the tools' entries, with as many of their output schemas as there is room for."""
    entries = [(tool, _entry(tool)) for tool in tools]
    room = _MOST_BYTES - sum(_size(entry) for tool, entry in entries if tool.group != GROUP)
    for tool, entry in entries:
        if tool.gives and (size := len(as_text({"outputSchema": tool.gives}))) <= room:
            entry.output_schema, room = tool.gives, room - size
    return [entry for _, entry in entries]


def _entry(tool: Tool) -> types.Tool:
    hints = types.ToolAnnotations(read_only_hint=not tool.writes, open_world_hint=False)
    if tool.writes:
        hints.destructive_hint, hints.idempotent_hint = tool.effect
    return types.Tool(
        name=tool.name, description=tool.description, input_schema=tool.schema, annotations=hints
    )


def _size(entry: types.Tool) -> int:
    return len(entry.model_dump_json(by_alias=True, exclude_none=True).encode()) + len(",")
