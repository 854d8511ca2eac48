"""Tells this computer and this site from others, and refuses requests from other web sites."""

from collections.abc import Sequence
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address((host or "").strip("[]")).is_loopback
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
