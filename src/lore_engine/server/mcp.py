"""The MCP server, whatever its transport: lists and calls tools, and hands the rest to `menus`."""

from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import mcp_types as types
from mcp import MCPError
from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.server.lowlevel import NotificationOptions, Server
from mcp.server.models import InitializationOptions

from lore_engine.model.problem import LoreError, UnknownToolError
from lore_engine.queries.paging import Answer, as_text
from lore_engine.server import menus
from lore_engine.server.images import thumbnails
from lore_engine.server.instructions import instructions_for
from lore_engine.server.list_changes import TOOLS, ListChanges, tools_digest
from lore_engine.server.service import Service
from lore_engine.server.tool_list import described
from lore_engine.tools.registry import Toolbox


class _ServerWithChangingLists(Server[Any]):
    def create_initialization_options(self, *_: Any, **__: Any) -> InitializationOptions:
        changing = NotificationOptions(prompts_changed=True, resources_changed=True, tools_changed=True)
        return super().create_initialization_options(changing)


def mcp_server(service: Service, tools_for: Callable[[ServerRequestContext[Any]], Toolbox]) -> Server[Any]:
    """Builds the server. `tools_for` is asked on each request, so a session carries no rights of its own."""
    changes = ListChanges(service)

    async def list_tools(context: ServerRequestContext[Any], _params: object) -> types.ListToolsResult:
        tools = tools_for(context)
        listed = await service.listed(tools)
        changes.remember(context, tools, TOOLS, tools_digest(listed))
        return types.ListToolsResult(tools=described(listed.values()))

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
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

    async def instruct(ctx: ServerRequestContext[Any], call_next: CallNext) -> HandlerResult:
        """A token may have fewer tools than the server, and is not told of the others."""
        result = await call_next(ctx)
        if ctx.method in ("initialize", "server/discover") and isinstance(result, dict):
            result.pop("instructions", None)
            if own := instructions_for(tools_for(ctx)):
                result["instructions"] = own
        return result

    server = _ServerWithChangingLists(
        "lore-engine",
        version=version("lore-engine"),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_subscriptions_listen=lambda context, params: changes.listen(context, tools_for(context), params),
        get_tool_input_schema=lambda _name: None,
        **menus.handlers(service, tools_for, changes),
    )
    # This replaces the SDK's default, which would hand each call to any telemetry exporter installed.
    server.middleware[:] = [instruct]
    return server
