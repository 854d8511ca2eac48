"""The HTTP server, which puts MCP, REST and the web pages on one port."""

import errno
import logging
import socket
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, nullcontext, suppress
from typing import cast

import uvicorn
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lore_engine.formats.registry import MEGABYTE
from lore_engine.model.problem import LoreError
from lore_engine.server.auth import Pages, TokenAuth, toolbox_of
from lore_engine.server.images import image_route
from lore_engine.server.mcp import mcp_server
from lore_engine.server.oauth.issuer import MCP, Issuers
from lore_engine.server.oauth.routes import oauth_routes
from lore_engine.server.pages import (
    LARGEST_FORM,
    login_routes,
    notice,
    page_routes,
    refusal_page,
    static_route,
)
from lore_engine.server.rest import LARGEST_CALL, rest_routes
from lore_engine.server.running import LOOPBACK, RUN_HEADER, recorded
from lore_engine.server.service import Service, status_of
from lore_engine.server.sites import SameSiteOnly, is_loopback
from lore_engine.tools.registry import Toolbox
from lore_engine.writes.effects import LARGEST_UPLOAD
from lore_engine.writes.tokens import TOKENS_LOST

log = logging.getLogger("lore")

USUAL_PORT = 8765

_TOO_LARGE = 413
_SIZE_LIMITS = (
    f"this request is over the limit: {LARGEST_CALL // MEGABYTE} MB for a call, "
    f"{LARGEST_FORM // MEGABYTE} MB for a form, {LARGEST_UPLOAD // MEGABYTE} MB for an upload; send it in parts"
)


class _McpEndpoint:
    """MCP over HTTP. Real clients get sessions and streams; a bare `curl -d` gets one JSON answer."""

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


def _explain_size_limits(app: ASGIApp) -> ASGIApp:
    """Middleware that names the limits when a body is too large, which Starlette and the MCP SDK do not."""

    async def middleware(scope: Scope, receive: Receive, send: Send) -> None:
        replaced = False

        async def answer(message: Message) -> None:
            nonlocal replaced
            if message.get("status") == _TOO_LARGE:
                replaced = True
                await JSONResponse({"error": _SIZE_LIMITS}, _TOO_LARGE)(scope, receive, send)
            elif not replaced:
                await send(message)

        await app(scope, receive, answer)

    return middleware


def application(service: Service, on_loopback: bool = True, hosts: Sequence[str] = ()) -> Starlette:
    mcp, pages = _McpEndpoint(service), Pages(page_routes(service), refusal_page)
    issuers = Issuers(hosts)

    @asynccontextmanager
    async def lifespan(_app: Starlette) -> AsyncIterator[None]:
        async with service.running(), mcp.running():
            yield

    routes = [
        Route(MCP, mcp),
        *rest_routes(service),
        image_route(service),
        static_route(),
        *login_routes(service),
        *oauth_routes(service, issuers),
        *pages.routes,
    ]
    return Starlette(
        routes=routes,
        middleware=[
            Middleware(_explain_size_limits),
            Middleware(SameSiteOnly, hosts if on_loopback or hosts else None),
            Middleware(
                TokenAuth, service, tokens_only=bool(hosts) or not on_loopback, pages=pages, issuers=issuers
            ),
        ],
        exception_handlers={LoreError: _failure, HTTPException: _failure},
        lifespan=lifespan,
    )


def _failure(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        if "text/html" in request.headers.get("accept", ""):
            return notice(error.status_code, "This page cannot be shown", error.detail)
        return JSONResponse(
            {"error": f"{error.detail}; /openapi.json lists the routes"}, error.status_code, error.headers
        )
    assert isinstance(error, LoreError)
    return JSONResponse(error.as_json(), status_of(error, 400))


async def serve_http(service: Service, host: str, port: int, hosts: Sequence[str] = ()) -> None:
    if (hosts or not is_loopback(host)) and not await service.run_now(lambda engine: engine.tokens.all()):
        reason = "with no tokens every caller is the author, so the server binds only to loopback"
        raise LoreError(f"{reason}, and answers only to localhost. Make one first with `lore token create`")
    with suppress(LoreError):  # Each request will say what is wrong with the store.
        if await service.run_now(lambda engine: engine.tokens.are_required() and not engine.tokens.all()):
            log.warning(TOKENS_LOST)
    listener = listen(host, port)
    address = f"[{host}]" if ":" in host else host
    log.info(
        "Serving on http://%s:%d (open it in a browser; MCP is at /mcp)", address, listener.getsockname()[1]
    )
    await serve_on(listener, service, hosts)


async def serve_on(listener: socket.socket, service: Service, hosts: Sequence[str] = ()) -> None:
    host, port = listener.getsockname()[:2]
    # `lore open` sends the author only to a server that it can reach, and that keeps nothing from them.
    is_whole = host in (LOOPBACK, "0.0.0.0") and service.tools == Toolbox.of() and service.root.is_dir()
    with recorded(service.root, port) if is_whole else nullcontext("") as run:
        config = uvicorn.Config(
            application(service, is_loopback(host), hosts),
            log_level="warning",
            timeout_graceful_shutdown=2,
            headers=[(RUN_HEADER, run)] if run else [],
        )
        await uvicorn.Server(config).serve([listener])


def free_listener() -> socket.socket:
    """Listens on the usual port or one near it, so that bookmarks and signing in last from run to run."""
    for port in range(USUAL_PORT, USUAL_PORT + 20):
        with suppress(LoreError):
            return listen(LOOPBACK, port)
    return listen(LOOPBACK, 0)


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        fix = "another --port" if error.errno in (errno.EADDRINUSE, errno.EACCES) else "this machine's --host"
        raise LoreError(f"cannot listen on port {port} ({error.strerror}); give {fix}") from None
    # Accepted sockets inherit this. Without it, every answer on a kept connection waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
