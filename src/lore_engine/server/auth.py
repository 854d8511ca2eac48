"""Decides which HTTP requests to admit: checks tokens, grants and rate limits."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from mcp.server.auth.routes import AUTHORIZATION_PATH, REGISTRATION_PATH, REVOCATION_PATH, TOKEN_PATH
from starlette.requests import HTTPConnection, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from lore_engine.engine import Engine
from lore_engine.model.problem import LoreError
from lore_engine.server.oauth.issuer import MCP, RESOURCE_METADATA, WELL_KNOWN, Issuer, Issuers
from lore_engine.server.service import Service
from lore_engine.tools.registry import Toolbox
from lore_engine.view.images import ROUTE as SIGNED_ROUTE
from lore_engine.web.addresses import STATIC
from lore_engine.writes.grants import is_of_a_grant
from lore_engine.writes.tokens import Token

LOGIN, LOGOUT = "/login", "/logout"

_TOOLS, _SIGNED_IN = "lore.tools", "lore.signed_in"
_OPEN_ROUTES = ("/healthz", LOGIN, LOGOUT, AUTHORIZATION_PATH, REGISTRATION_PATH, REVOCATION_PATH, TOKEN_PATH)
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
    return path in _OPEN_ROUTES or path.startswith((SIGNED_ROUTE, WELL_KNOWN, f"/{STATIC}/"))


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

    def __init__(
        self, app: ASGIApp, service: Service, tokens_only: bool, pages: Pages, issuers: Issuers
    ) -> None:
        self._app = app
        self._service = service
        self._tokens_only = tokens_only
        self._pages = pages
        self._issuers = issuers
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
        # A grant is for MCP alone.
        issuer = self._issuers.of(connection) if scope["path"].rstrip("/") == MCP else None

        def refusal(status: int, error: LoreError, headers: dict[str, str]) -> Response:
            response: Response = JSONResponse(error.as_json(), status)
            if is_page and given is None:
                response = self._pages.refusal(Request(scope), status, str(error))
            response.headers.update(headers)
            return response

        try:
            token, any_made = await self._service.run_now(
                lambda engine: _check(engine, secret.strip(), issuer)
            )
        except LoreError as error:
            return refusal(503, error, {})
        # Once tokens are needed they stay so, even if the store is then replaced by one without tokens.
        self._tokens_only = self._tokens_only or any_made
        if given is None and not self._tokens_only:
            scope[_TOOLS] = self._service.tools
            return None
        if token is None or scheme.lower() != "bearer":
            return refusal(401, LoreError(_NO_TOKEN), {"WWW-Authenticate": _challenge(issuer, given)})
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


def _check(engine: Engine, secret: str, issuer: Issuer | None) -> tuple[Token | None, bool]:
    """Returns the live token that a secret is or stands for, and whether any token has ever been made."""
    grant = engine.grants.by_access(secret) if is_of_a_grant(secret) else None
    if grant and issuer and grant.terms.audience == issuer.audience:
        return grant.token, True
    return engine.tokens.check(secret)


def _challenge(issuer: Issuer | None, given: str | None) -> str:
    """Returns the header that tells a refused client where to learn how to sign in."""
    if issuer is None:
        return "Bearer"
    cause = 'error="invalid_token", ' if given else ""
    return f'Bearer {cause}resource_metadata="{issuer.url}{RESOURCE_METADATA}{MCP}"'
