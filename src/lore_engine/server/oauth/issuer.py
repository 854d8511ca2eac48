"""The address under which OAuth is offered. It is one that the author gave, and never only a request's word."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import AnyHttpUrl, ValidationError
from starlette.requests import HTTPConnection

from lore_engine.model.environment import Variable
from lore_engine.server.sites import is_loopback

MCP = "/mcp"
WELL_KNOWN = "/.well-known/"
RESOURCE_METADATA = f"{WELL_KNOWN}oauth-protected-resource"
SERVER_METADATA = f"{WELL_KNOWN}oauth-authorization-server"


class Issuer(NamedTuple):
    url: str
    """A scheme, a host and perhaps a port."""
    is_local: bool

    @property
    def resource(self) -> str:
        return self.url + MCP

    @property
    def audience(self) -> str:
        """What a grant is bound to. Loopback is one place, as its name and port vary from run to run."""
        return "loopback" if self.is_local else self.url

    def serves(self, resource: str) -> bool:
        """Whether the resource that a client asks for is this server."""
        url = _parsed(resource)
        return url is not None and str(url).rstrip("/") in (self.resource, self.url)


class Issuers:
    """Chooses among LORE_PUBLIC_URL, the names given by `--allow-host`, and loopback."""

    def __init__(self, hosts: Sequence[str]) -> None:
        self._public = _parsed(Variable.LORE_PUBLIC_URL.text)
        self._names = {url.host for host in hosts if (url := _parsed(f"https://{host.split('//')[-1]}"))}

    def of(self, connection: HTTPConnection) -> Issuer | None:
        """Returns None where the server knows of no address that is safe to sign in at."""
        host = connection.headers.get("host", "")
        if not (asked := _parsed(f"https://{host}")):
            return None
        if is_loopback(asked.host):
            return _issuer_at(_parsed(f"{connection.url.scheme}://{host}"))
        if asked.host in self._names and not (self._public and self._public.host == asked.host):
            return _issuer_at(asked)
        return _issuer_at(self._public)


def _issuer_at(url: AnyHttpUrl | None) -> Issuer | None:
    if url is None or not (url.scheme == "https" or is_loopback(url.host)):
        return None
    port = "" if url.port == {"http": 80, "https": 443}[url.scheme] else f":{url.port}"
    return Issuer(f"{url.scheme}://{url.host}{port}", is_loopback(url.host))


def _parsed(url: str) -> AnyHttpUrl | None:
    try:
        return AnyHttpUrl(url)
    except ValidationError:
        return None
