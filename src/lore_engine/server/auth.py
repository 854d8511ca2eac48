"""Decides which HTTP requests to admit: checks tokens and rate limits, and refuses other web sites."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.requests import HTTPConnection, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from lore_engine.model.problem import LoreError
from lore_engine.server.service import Service
from lore_engine.tools.registry import Toolbox
from lore_engine.view.images import ROUTE as SIGNED_ROUTE
from lore_engine.web.addresses import STATIC
from lore_engine.writes.tokens import Token

LOGIN, LOGOUT = "/login", "/logout"

_TOOLS, _SIGNED_IN = "lore.tools", "lore.signed_in"
_OPEN_ROUTES = ("/healthz", LOGIN, LOGOUT)
_NO_TOKEN = "this needs a valid token: send `Authorization: Bearer TOKEN`; `lore token create` makes one"


def toolbox_of(scope: Scope) -> Toolbox:
    """Returns the caller's tools, bound to their viewer. Fails unless `TokenAuth` admitted the request."""
    tools: Toolbox = scope[_TOOLS]
    return replace(tools, origin=str(HTTPConnection(scope).base_url).rstrip("/"))


def is_signed_in(scope: Scope) -> bool:
    return _SIGNED_IN in scope


def cookie_name(connection: HTTPConnection) -> str:
    """Returns a name with the port in it: a host's ports share cookies, and each may serve another world."""
    return f"lore_token_{connection.url.port or ''}"


def _is_open(path: str) -> bool:
    return path in _OPEN_ROUTES or path.startswith((SIGNED_ROUTE, f"/{STATIC}/"))


class Pages(NamedTuple):
    """The routes that take a token from a cookie, and the page shown to a browser that is refused."""

    routes: Sequence[Route]
    refusal: Callable[[Request, int, str], Response]

    def include(self, path: str) -> bool:
        return any(route.path_regex.match(path) for route in self.routes)


class _RateLimit:
    """A token bucket for each access token: a minute's worth of requests, refilled steadily."""

    def __init__(self) -> None:
        self._full_at: dict[str, float] = {}

    def wait_for(self, token: Token) -> float:
        """Counts a request and returns 0, or returns the seconds until one is allowed."""
        now = time.monotonic()
        full_at = max(self._full_at.get(token.id, now), now) + 60 / token.rate
        if (wait := full_at - now - 60) > 1e-6:
            return wait
        self._full_at[token.id] = full_at
        return 0


class TokenAuth:
    """Middleware that checks a request's token. Nothing is cached, so revoking takes effect at once."""

    def __init__(self, app: ASGIApp, service: Service, tokens_only: bool, pages: Pages) -> None:
        self._app = app
        self._service = service
        self._tokens_only = tokens_only
        self._pages = pages
        self._limit = _RateLimit()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        guarded = scope["type"] != "lifespan" and not _is_open(scope["path"])
        refusal = await self._admit(scope) if guarded else None
        await (refusal or self._app)(scope, receive, send)

    async def _admit(self, scope: Scope) -> Response | None:
        connection, is_page = HTTPConnection(scope), self._pages.include(scope["path"])
        given = connection.headers.get("authorization")
        scheme, _, secret = (given or "").partition(" ")
        if given is None and is_page:
            scheme, secret = "bearer", connection.cookies.get(cookie_name(connection), "")

        def refusal(status: int, error: LoreError, headers: dict[str, str]) -> Response:
            response: Response = JSONResponse(error.as_json(), status)
            if is_page and given is None:
                response = self._pages.refusal(Request(scope), status, str(error))
            response.headers.update(headers)
            return response

        try:
            token, any_made = await self._service.run_now(lambda engine: engine.tokens.check(secret.strip()))
        except LoreError as error:
            return refusal(503, error, {})
        # Once tokens are needed they stay so, even if the store is then replaced by one without tokens.
        self._tokens_only = self._tokens_only or any_made
        if given is None and not self._tokens_only:
            scope[_TOOLS] = self._service.tools
            return None
        if token is None or scheme.lower() != "bearer":
            return refusal(401, LoreError(_NO_TOKEN), {"WWW-Authenticate": "Bearer"})
        if wait := math.ceil(self._limit.wait_for(token)):
            message = f"this token is limited to {token.rate} requests a minute; try again in {wait} s"
            return refusal(429, LoreError(message), {"Retry-After": str(wait)})
        # The server's own --upto holds for each token that has none.
        upto = None if token.viewer.upto else self._service.tools.viewer.upto
        viewer = token.viewer.reading(upto) if upto else token.viewer
        scope[_TOOLS] = self._service.tools.narrowed(viewer, token.tools or None, token.writes)
        if given is None:
            scope[_SIGNED_IN] = True
        return None


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def is_local(connection: HTTPConnection) -> bool:
    """Whether a request is from this computer, and not by way of a proxy's name."""
    return is_loopback(connection.client.host if connection.client else None) and is_loopback(
        connection.url.hostname
    )


class SameSiteOnly:
    """Middleware that refuses other web sites: a foreign Origin (CSRF) or Host (DNS rebinding)."""

    def __init__(self, app: ASGIApp, hosts: Sequence[str] | None) -> None:
        """`hosts` are the names to answer to, besides those of loopback. None allows any."""
        self._app = app
        self._hosts = hosts if hosts is None else [_host_of(host) for host in hosts]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(Headers(scope=scope)) if scope["type"] == "http" else None
        app = JSONResponse({"error": refusal}, 403) if refusal else self._app
        await app(scope, receive, send)

    def _refusal(self, headers: Headers) -> str | None:
        host, port = _address(f"//{headers.get('host', '')}")
        if not (host and (is_loopback(host) or self._hosts is None or host in self._hosts)):
            return "this server does not answer to that host; use localhost, or start it with --allow-host"
        if "origin" in headers:
            origin_host, origin_port = _address(headers["origin"])
            if origin_port != port or not (
                origin_host == host or (is_loopback(origin_host) and is_loopback(host))
            ):
                return "requests from other web sites are refused"
        return None


def _host_of(name_or_url: str) -> str | None:
    return _address(name_or_url if "//" in name_or_url else f"//{name_or_url}")[0]


def _address(url: str) -> tuple[str | None, int | None]:
    try:
        parts = urlsplit(url)
        return None if "@" in parts.netloc else parts.hostname, parts.port
    except ValueError:
        return None, None
