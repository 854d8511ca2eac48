"""Keeps other web sites away from a server that trusts whoever reaches it on loopback."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


class SameSiteOnly:
    """A foreign Origin is a page's cross-site request; a foreign Host is a page that rebound its DNS."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = _refusal(Headers(scope=scope)) if scope["type"] == "http" else None
        app = JSONResponse({"error": refusal}, 403) if refusal else self._app
        await app(scope, receive, send)


def _refusal(headers: Headers) -> str | None:
    host, port = _address(f"//{headers.get('host', '')}")
    if not is_loopback(host):
        return "this server answers only to localhost; use that as the host"
    if "origin" in headers:
        origin_host, origin_port = _address(headers["origin"])
        if not is_loopback(origin_host) or origin_port != port:
            return "requests from other web sites are refused"
    return None


def _address(url: str) -> tuple[str | None, int | None]:
    try:
        parts = urlsplit(url)
        return None if "@" in parts.netloc else parts.hostname, parts.port
    except ValueError:
        return None, None
