"""The MCP server, whatever its transport: lists and calls tools, and hands the rest to `menus`."""

from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from typing import Any

import anyio
import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import NotificationOptions, Server
from mcp.server.models import InitializationOptions
from mcp.server.session import ServerSession
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler
from mcp.shared.subscriptions import ToolsListChanged
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from lore_engine.model.problem import LoreError
from lore_engine.queries.paging import Answer, as_text
from lore_engine.server import menus
from lore_engine.server.images import thumbnails
from lore_engine.server.instructions import instructions_for
from lore_engine.server.service import Service
from lore_engine.tools.registry import Toolbox
from lore_engine.tools.tool import Tool

_MOST_SESSIONS = 1000


class _ServerWithChangingTools(Server[Any]):
    def create_initialization_options(self, *_: Any, **__: Any) -> InitializationOptions:
        return super().create_initialization_options(NotificationOptions(tools_changed=True))


class _ToolChangeNotifier:
    """Tells clients that the tools have changed: newer ones through the bus, older ones one by one."""

    def __init__(self) -> None:
        self.bus = InMemorySubscriptionBus()
        self._sessions: dict[str, ServerSession] = {}

    def remember(self, context: ServerRequestContext[Any]) -> None:
        name = context.request.headers.get("mcp-session-id") if context.request is not None else "stdio"
        if name and context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
            self._sessions.pop(name, None)
            self._sessions[name] = context.session
            if len(self._sessions) > _MOST_SESSIONS:
                del self._sessions[next(iter(self._sessions))]

    async def announce(self) -> None:
        await self.bus.publish(ToolsListChanged())
        async with anyio.create_task_group() as tasks:
            for session in self._sessions.values():
                tasks.start_soon(_notify, session)


async def _notify(session: ServerSession) -> None:
    """Notifies one client, briefly: one that has gone or stopped reading must not hold up the others."""
    with anyio.move_on_after(1), suppress(anyio.ClosedResourceError, anyio.BrokenResourceError):
        await session.send_tool_list_changed()


def mcp_server(service: Service, tools_for: Callable[[ServerRequestContext[Any]], Toolbox]) -> Server[Any]:
    """Builds the server. `tools_for` is asked on each request, so a session carries no rights of its own."""
    notifier = _ToolChangeNotifier()
    service.listeners.append(notifier.announce)

    async def list_tools(context: ServerRequestContext[Any], _params: object) -> types.ListToolsResult:
        notifier.remember(context)
        offered = await service.offered(tools_for(context))
        return types.ListToolsResult(tools=[_described(tool) for tool in offered.values()])

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        notifier.remember(context)
        try:
            result = await service.call(tools_for(context), params.name, params.arguments or {})
            failed = False
        except LoreError as error:
            result, failed = error.as_json(), True
        said = result.text if isinstance(result, Answer) else as_text(result)
        text = types.TextContent(type="text", text=said)
        images = await thumbnails(service, result)
        return types.CallToolResult(content=[text, *images], structured_content=result, is_error=failed)

    server = _ServerWithChangingTools(
        "lore-engine",
        version=version("lore-engine"),
        instructions=instructions_for(service.tools),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_subscriptions_listen=ListenHandler(notifier.bus),
        get_tool_input_schema=lambda _name: None,
        **menus.handlers(service, tools_for),
    )
    server.middleware.clear()  # The SDK's default would hand each call to any telemetry exporter installed.
    return server


def _described(tool: Tool) -> types.Tool:
    hints = types.ToolAnnotations(read_only_hint=not tool.writes, open_world_hint=False)
    return types.Tool(
        name=tool.name, description=tool.description, input_schema=tool.schema, annotations=hints
    )
