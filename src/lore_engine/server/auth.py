"""Who is calling over HTTP, and how often they may."""

import math
import time
from dataclasses import replace

from starlette.datastructures import Headers
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from lore_engine.ingest.tokens import Token
from lore_engine.model.problem import LoreError
from lore_engine.server.service import Service
from lore_engine.tools.registry import Toolbox
from lore_engine.view.links import ROUTE as SIGNED_ROUTE

_TOOLS = "lore.tools"
_OPEN_ROUTES = ("/healthz",)
_NO_TOKEN = "this needs a valid token: send `Authorization: Bearer TOKEN`; `lore token create` makes one"


def toolbox_of(scope: Scope) -> Toolbox:
    """The caller's tools, which are bound to their viewer. A request that was not admitted has none."""
    tools: Toolbox = scope[_TOOLS]
    return replace(tools, origin=str(HTTPConnection(scope).base_url).rstrip("/"))


def _is_open(path: str) -> bool:
    return path in _OPEN_ROUTES or path.startswith(SIGNED_ROUTE)


class RateLimit:
    """Each token has a minute's worth of requests in hand, which comes back steadily."""

    def __init__(self) -> None:
        self._full_at: dict[str, float] = {}

    def wait_for(self, token: Token) -> float:
        """Counts a request and gives 0, or gives the seconds until there is room for one."""
        now = time.monotonic()
        full_at = max(self._full_at.get(token.id, now), now) + 60 / token.rate
        if (wait := full_at - now - 60) > 1e-6:
            return wait
        self._full_at[token.id] = full_at
        return 0


class Admission:
    """The token is looked up for every request, so revoking it takes effect at once."""

    def __init__(self, app: ASGIApp, service: Service, tokens_only: bool) -> None:
        self._app = app
        self._service = service
        self._tokens_only = tokens_only
        self._limit = RateLimit()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        guarded = scope["type"] != "lifespan" and not _is_open(scope["path"])
        refusal = await self._admit(scope) if guarded else None
        await (refusal or self._app)(scope, receive, send)

    async def _admit(self, scope: Scope) -> Response | None:
        given = Headers(scope=scope).get("authorization")
        scheme, _, secret = (given or "").partition(" ")
        try:
            token, any_made = await self._service.run_now(lambda engine: engine.tokens.check(secret.strip()))
        except LoreError as error:
            return JSONResponse(error.as_json(), 503)
        # Once shut, it stays shut, even if the store is then replaced by one without tokens.
        self._tokens_only = self._tokens_only or any_made
        if given is None and not self._tokens_only:
            scope[_TOOLS] = self._service.tools
            return None
        if token is None or scheme.lower() != "bearer":
            return JSONResponse({"error": _NO_TOKEN}, 401, {"WWW-Authenticate": "Bearer"})
        if wait := math.ceil(self._limit.wait_for(token)):
            message = f"this token is limited to {token.rate} requests a minute; try again in {wait} s"
            return JSONResponse({"error": message}, 429, {"Retry-After": str(wait)})
        scope[_TOOLS] = self._service.tools.narrowed(token.viewer, token.tools or None, token.writes)
        return None
