"""MCP over HTTP."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import cast

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from lore_engine.server.auth import toolbox_of
from lore_engine.server.mcp import mcp_server
from lore_engine.server.rest import LARGEST_CALL
from lore_engine.server.service import Service


class McpEndpoint:
    """Real clients get sessions and streams. A bare `curl -d` gets one JSON answer."""

    def __init__(self, service: Service) -> None:
        server = mcp_server(service, lambda context: toolbox_of(cast(Request, context.request).scope))
        self._sessions = StreamableHTTPSessionManager(server, max_request_body_size=LARGEST_CALL)
        self._one_off = StreamableHTTPSessionManager(
            server, json_response=True, stateless=True, max_request_body_size=LARGEST_CALL
        )

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with self._sessions.run(), self._one_off.run():
            yield

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if _is_bare(scope):
            corrected = {"accept": "application/json, text/event-stream", "content-type": "application/json"}
            MutableHeaders(scope=scope).update(corrected)
            await self._one_off.handle_request(scope, receive, send)
        else:
            await self._sessions.handle_request(scope, receive, send)


def _is_bare(scope: Scope) -> bool:
    headers = Headers(scope=scope)
    is_client = "text/event-stream" in headers.get("accept", "") or "mcp-session-id" in headers
    return scope["method"] == "POST" and not is_client and "origin" not in headers
