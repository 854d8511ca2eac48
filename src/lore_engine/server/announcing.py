"""Telling clients that the list of tools has changed. Each generation of the protocol has its own way."""

from contextlib import suppress
from typing import Any

import anyio
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import NotificationOptions, Server
from mcp.server.models import InitializationOptions
from mcp.server.session import ServerSession
from mcp.server.subscriptions import InMemorySubscriptionBus
from mcp.shared.subscriptions import ToolsListChanged
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

_MOST_SESSIONS = 1000


class ChangingServer(Server[Any]):
    def create_initialization_options(self, *_: Any, **__: Any) -> InitializationOptions:
        return super().create_initialization_options(NotificationOptions(tools_changed=True))


class Announcer:
    """Newer clients subscribe to the bus. Older ones are told one by one, on their own connections."""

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
                tasks.start_soon(_tell, session)


async def _tell(session: ServerSession) -> None:
    """A client that has gone, or has stopped reading, must not hold up the others."""
    with anyio.move_on_after(1), suppress(anyio.ClosedResourceError, anyio.BrokenResourceError):
        await session.send_tool_list_changed()
