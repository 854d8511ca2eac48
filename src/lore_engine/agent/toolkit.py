"""The tools of an MCP server, as a model is offered them and calls them."""

import json
from collections.abc import Mapping
from typing import Any, Self

import mcp_types as types
from mcp import Client, MCPError

from lore_engine.agent.trace import Call
from lore_engine.inference.llm import ToolCall
from lore_engine.model.names import unknown
from lore_engine.model.problem import LoreError
from lore_engine.queries.paging import Json


class Toolkit:
    def __init__(self, client: Client, tools: Mapping[str, types.Tool]) -> None:
        self._client = client
        self._tools = tools
        self.instructions = client.instructions or ""
        self.functions = [_as_function(tool) for tool in tools.values()]

    @classmethod
    async def discover(cls, client: Client, may_write: bool) -> Self:
        listed = (await client.list_tools()).tools
        tools = {tool.name: tool for tool in listed if may_write or _only_reads(tool)}
        if not tools:
            raise LoreError("there is no tool to answer with; name other groups in --tools")
        return cls(client, tools)

    def only_reads(self, name: str) -> bool:
        return name not in self._tools or _only_reads(self._tools[name])

    async def call(self, wanted: ToolCall) -> Call:
        """A mistake of the model's is a result like any other, so that it can try again."""
        arguments = _parsed(wanted.arguments)
        if wanted.name not in self._tools:
            mistake = unknown("tool", wanted.name[:100], self._tools)
        elif arguments is None:
            mistake = "the arguments are not one JSON object; call it again with valid JSON"
        else:
            try:
                result = await self._client.call_tool(wanted.name, arguments)
            except MCPError as error:
                raise LoreError(f"the server failed on {wanted.name}: {error.message}") from None
            return Call(wanted.name, arguments, result.structured_content or {}, result.is_error)
        return Call(
            wanted.name, wanted.arguments if arguments is None else arguments, {"error": mistake}, True
        )


def _only_reads(tool: types.Tool) -> bool:
    return bool(tool.annotations and tool.annotations.read_only_hint)


def _as_function(tool: types.Tool) -> Json:
    function = {"name": tool.name, "description": tool.description or "", "parameters": tool.input_schema}
    return {"type": "function", "function": function}


def _parsed(text: str) -> Json | None:
    try:
        arguments: Any = json.loads(text)
        if isinstance(arguments, str):  # Some models encode them twice.
            arguments = json.loads(arguments)
        # Python reads NaN and half a character, and neither could be sent on.
        json.dumps(arguments, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError):
        return None
    return arguments if isinstance(arguments, dict) else None
