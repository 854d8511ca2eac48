"""MCP, REST and the web pages on one port."""

import json
import logging
import socket
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import cast

import uvicorn
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders, UploadFile
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from lore_engine.engine import Engine
from lore_engine.ingest.uploads import LARGEST_UPLOAD
from lore_engine.model.problem import BadCallError, LoreError, StoreError, UnknownToolError, ViewerError
from lore_engine.queries.paging import Json
from lore_engine.server.auth import Admission, Pages, toolbox_of
from lore_engine.server.guard import SameSiteOnly, is_loopback
from lore_engine.server.images import image_route
from lore_engine.server.login import login_routes, refusal_page
from lore_engine.server.mcp import mcp_server
from lore_engine.server.openapi import openapi
from lore_engine.server.pages import notice, page_routes, static_route
from lore_engine.server.service import InternalError, Service
from lore_engine.tools.outcome import outcome

LARGEST_CALL = 4 * 2**20

_STATUS = {ViewerError: 403, UnknownToolError: 404, StoreError: 503, InternalError: 500}

log = logging.getLogger("lore")


class McpEndpoint:
    """Real clients get sessions and streams. A bare `curl -d` gets one JSON answer."""

    def __init__(self, service: Service) -> None:
        server = mcp_server(service, lambda context: toolbox_of(cast(Request, context.request).scope))
        self.sessions = StreamableHTTPSessionManager(server, max_request_body_size=LARGEST_CALL)
        self.one_off = StreamableHTTPSessionManager(
            server, json_response=True, stateless=True, max_request_body_size=LARGEST_CALL
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if _is_bare(scope):
            corrected = {"accept": "application/json, text/event-stream", "content-type": "application/json"}
            MutableHeaders(scope=scope).update(corrected)
            await self.one_off.handle_request(scope, receive, send)
        else:
            await self.sessions.handle_request(scope, receive, send)


def _is_bare(scope: Scope) -> bool:
    headers = Headers(scope=scope)
    is_client = "text/event-stream" in headers.get("accept", "") or "mcp-session-id" in headers
    return scope["method"] == "POST" and not is_client and "origin" not in headers


def application(service: Service, on_loopback: bool = True, hosts: Sequence[str] = ()) -> Starlette:
    mcp = McpEndpoint(service)

    @asynccontextmanager
    async def lifespan(_app: Starlette) -> AsyncIterator[None]:
        async with service.running(), mcp.sessions.run(), mcp.one_off.run():
            yield

    async def call_tool(request: Request) -> Response:
        name, arguments = request.path_params["name"], _arguments(await request.body())
        return JSONResponse(await service.call(toolbox_of(request.scope), name, arguments))

    async def upload(request: Request) -> Response:
        if not _may_upload(request):
            raise HTTPException(403, "this caller may not write")
        async with request.form(max_files=1) as form:
            file, source_type = form.get("file"), str(form.get("source_type", ""))
            if not isinstance(file, UploadFile):
                raise BadCallError('send the file as the form field "file": curl -F "file=@people.yaml"')
            name, data = file.filename or "", await file.read()

        def work(engine: Engine) -> Json:
            engine.ensure_ingested()
            return outcome(engine.access, engine.writer.upload(name, data, source_type))

        return JSONResponse(await service.run(work))

    async def reload(request: Request) -> Response:
        if not _may_upload(request):
            raise HTTPException(403, "this caller may not write")
        try:
            return JSONResponse(await service.run(Engine.reload_templates))
        finally:
            await service.announce_changes()

    async def describe(request: Request) -> Response:
        return JSONResponse(
            openapi((await service.offered(toolbox_of(request.scope))).values(), _may_upload(request))
        )

    pages = Pages(page_routes(service), refusal_page)
    routes = [
        Route("/mcp", mcp),
        Route("/admin/templates/reload", reload, methods=["POST"]),
        Route("/tools/{name}", call_tool, methods=["POST"], max_body_size=LARGEST_CALL),
        image_route(service),
        Route("/openapi.json", describe),
        Route("/healthz", lambda _: JSONResponse({"status": "ok"})),
        Route("/ingest/structured", upload, methods=["POST"], max_body_size=LARGEST_UPLOAD + 2**16),
        static_route(),
        *login_routes(service),
        *pages.routes,
    ]
    return Starlette(
        routes=routes,
        middleware=[
            Middleware(SameSiteOnly, hosts if on_loopback or hosts else None),
            Middleware(Admission, service, tokens_only=bool(hosts) or not on_loopback, pages=pages),
        ],
        exception_handlers={LoreError: _failure, HTTPException: _failure},
        lifespan=lifespan,
    )


def _may_upload(request: Request) -> bool:
    return "ingest_structured" in toolbox_of(request.scope)


def _arguments(body: bytes) -> Json:
    try:
        arguments = json.loads(body or b"{}")
    except (ValueError, RecursionError):
        arguments = None
    if not isinstance(arguments, dict):
        raise BadCallError('the body must be one JSON object of arguments, such as {"name": "Aldric"}')
    return arguments


def _failure(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        if "text/html" in request.headers.get("accept", ""):
            return notice(error.status_code, "This page cannot be shown", error.detail)
        return JSONResponse(
            {"error": f"{error.detail}; /openapi.json lists the routes"}, error.status_code, error.headers
        )
    assert isinstance(error, LoreError)
    return JSONResponse(error.as_json(), _STATUS.get(type(error), 400))


async def serve_http(service: Service, host: str, port: int, hosts: Sequence[str] = ()) -> None:
    if (hosts or not is_loopback(host)) and not await service.run_now(lambda engine: engine.tokens.all()):
        reason = "with no tokens every caller is the author, so the server binds only to loopback"
        raise LoreError(f"{reason}, and answers only to localhost. Make one first with `lore token create`")
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise LoreError(
            f"cannot listen on port {port} ({error.strerror}); choose another with --port"
        ) from None
    # Accepted sockets inherit this. Without it, every answer on a kept connection waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    address = f"[{host}]" if ":" in host else host
    log.info(
        "Serving on http://%s:%d (open it in a browser; MCP is at /mcp)", address, listener.getsockname()[1]
    )
    config = uvicorn.Config(
        application(service, is_loopback(host), hosts), log_level="warning", timeout_graceful_shutdown=2
    )
    await uvicorn.Server(config).serve([listener])
