"""The MCP server, whatever its transport: lists and calls tools, and hands the rest to `menus`."""

from collections.abc import Callable
from typing import Any

import mcp_types as types
from mcp import MCPError
from mcp.server.lowlevel import Server

from lore_engine.model.problem import LoreError, UnknownToolError
from lore_engine.queries.paging import Answer, as_text
from lore_engine.server import menus
from lore_engine.server.images import thumbnails
from lore_engine.server.instructions import instructions_for
from lore_engine.server.list_changes import TOOLS, ListChanges, tools_digest
from lore_engine.server.protocol import Context, Handler, server_with
from lore_engine.server.service import Service
from lore_engine.server.tool_list import described
from lore_engine.tools.registry import Toolbox


def mcp_server(service: Service, tools_for: Callable[[Context], Toolbox]) -> Server[Any]:
    """Builds the server. `tools_for` is asked on each request, so a session carries no rights of its own."""
    handlers = mcp_handlers(service, tools_for, ListChanges(service))
    return server_with(handlers, lambda context: instructions_for(tools_for(context)))


def mcp_handlers(
    service: Service, tools_for: Callable[[Context], Toolbox], changes: ListChanges
) -> dict[str, Handler]:

    async def list_tools(context: Context, _params: object) -> types.ListToolsResult:
        tools = tools_for(context)
        listed = await service.listed(tools)
        changes.remember(context, tools, TOOLS, tools_digest(listed))
        return types.ListToolsResult(tools=described(listed.values()))

    async def call_tool(context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            result = await service.call(tools_for(context), params.name, params.arguments or {})
            failed = False
        except UnknownToolError as error:
            raise MCPError(types.INVALID_PARAMS, str(error)) from None
        except LoreError as error:
            result, failed = error.as_json(), True
        said = result.text if isinstance(result, Answer) else as_text(result)
        text = types.TextContent(type="text", text=said)
        images = await thumbnails(service, result)
        return types.CallToolResult(content=[text, *images], structured_content=result, is_error=failed)

    return {
        "on_list_tools": list_tools,
        "on_call_tool": call_tool,
        "on_subscriptions_listen": lambda context, params: changes.listen(
            context, tools_for(context), params
        ),
        **menus.handlers(service, tools_for, changes),
    }
