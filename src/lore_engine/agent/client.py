"""The MCP client of `lore ask`: starts the server, and runs the tool calls in a model's replies."""

import json
import os
import re
import sys
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import Any, NamedTuple, Self

import mcp_types as types
from mcp import Client, MCPError, StdioServerParameters, stdio_client

from lore_engine.inference.llm import PREFIX, Reply, ToolCall, as_arguments
from lore_engine.model.names import unknown
from lore_engine.model.problem import LoreError
from lore_engine.queries.paging import Json

_TAGGED = re.compile(r"<tool_call>(.*?)(?:</tool_call>|\Z)", re.DOTALL)
_FENCED = re.compile(r"\s*```\w*(.*?)```\s*", re.DOTALL)


class Call(NamedTuple):
    """One tool call, and its result."""

    tool: str
    args: Any
    """The parsed arguments, or the model's text if that was not a JSON object."""
    result: Json
    failed: bool


class Toolkit:
    """The tools of an MCP server, in the form in which a model is offered them."""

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
        """Runs a call. A mistake by the model comes back as a result, so that it can try again."""
        arguments = _parsed(wanted.arguments)
        if wanted.name not in self._tools:
            mistake = unknown("tool", wanted.name[:100], self._tools)
        elif arguments is None:
            mistake = "the arguments are not one JSON object; call it again with valid JSON"
        else:
            try:
                result = await self._client.call_tool(wanted.name, arguments)
            except MCPError as error:
                if error.code == types.INVALID_PARAMS:  # The tool has gone since it was listed.
                    return Call(wanted.name, arguments, {"error": error.message}, True)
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
        # Python reads NaN and lone surrogates, and neither could be sent on.
        json.dumps(arguments, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError):
        return None
    return arguments if isinstance(arguments, dict) else None


@asynccontextmanager
async def connected(command: Sequence[str], may_write: bool) -> AsyncIterator[Toolkit]:
    # The server needs the settings of its store and its images, but never the LLM's key.
    environment = {name: value for name, value in os.environ.items() if not name.startswith(PREFIX)}
    server = StdioServerParameters(command=command[0], args=list(command[1:]), env=environment)
    try:
        async with Client(stdio_client(server, sys.stderr)) as client:
            yield await Toolkit.discover(client, may_write)
    except (ExceptionGroup, MCPError) as raised:
        # The client's task groups wrap whatever passes through them.
        error: Exception = raised
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, MCPError):
            raise LoreError(f"the world's server stopped ({error.message}); try `lore ingest`") from None
        raise error from None


def repair_calls(reply: Reply, taken: Collection[str]) -> Reply:
    """Repairs a reply's tool calls. Each gets an id not in `taken`, since some endpoints refuse a repeat."""
    if not reply.calls and (written := _calls_in(reply.text)):
        reply = reply._replace(text="", calls=written)
    ids, calls = set(taken), []
    for call in reply.calls:
        # Mistral's templates take only ids of nine letters or digits.
        own = call.id if call.id and call.id not in ids else f"call{len(ids):05}"
        ids.add(own)
        calls.append(call._replace(id=own, arguments=_unfenced(call.arguments)))
    return reply._replace(calls=calls)


def _calls_in(text: str) -> list[ToolCall]:
    """Parses tool calls out of text, where an endpoint leaves them if it does not know the model's format."""
    try:
        said = [json.loads(_unfenced(block)) for block in _TAGGED.findall(text) or [text]]
        return [_call(one) for one in (said[0] if isinstance(said[0], list) else said)]
    except (ValueError, TypeError, KeyError, RecursionError):
        return []


def _call(said: Json) -> ToolCall:
    arguments = said["parameters"] if "parameters" in said else said["arguments"]
    # Python reads lone surrogates, which could not be sent on.
    return ToolCall("", str(said["name"]).encode(errors="replace").decode(), as_arguments(arguments), {})


def _unfenced(text: str) -> str:
    fenced = _FENCED.fullmatch(text)
    return fenced[1] if fenced else text
