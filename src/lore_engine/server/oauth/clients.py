"""Registered clients. Anyone may register, so nothing is stored: a client's id holds its whole registration.

The id needs no signature, as whoever could forge one could as well register it. A grant is bound to the id,
and so to the redirects and the secret's hash within it.
"""

import hmac
import re
from base64 import b64decode, urlsafe_b64decode, urlsafe_b64encode
from typing import NamedTuple
from urllib.parse import unquote

from mcp.server.auth.middleware.client_auth import AuthenticationError, ClientAuthenticator
from mcp.server.auth.provider import RegistrationError
from mcp.shared.auth import OAuthClientInformationFull
from pydantic import AnyUrl, TypeAdapter
from starlette.requests import Request

from lore_engine.server.sites import is_loopback
from lore_engine.writes.tokens import hash_of

_LONGEST_NAME = 60
_ID = re.compile(r"[A-Za-z0-9_-]{1,2000}")
_BROWSERS_OWN = ("about", "blob", "data", "file", "filesystem", "ftp", "javascript", "vbscript", "ws", "wss")


class _Registration(NamedTuple):
    name: str
    redirects: list[AnyUrl]
    secret_hash: str
    """Empty for a public client."""


_AS_JSON = TypeAdapter(_Registration)


class _Client(OAuthClientInformationFull):
    """A client whose loopback redirects may have any port, as a desktop app takes a free one (RFC 8252, 7.3)."""

    def validate_redirect_uri(self, redirect_uri: AnyUrl | None) -> AnyUrl:
        if redirect_uri and redirect_uri.scheme == "http" and _is_safe(redirect_uri):
            registered = map(_without_port, self.redirect_uris or ())
            if _without_port(redirect_uri) in registered:
                return redirect_uri
        return super().validate_redirect_uri(redirect_uri)


def id_for(client: OAuthClientInformationFull) -> str:
    """Returns the id that holds a client's registration."""
    redirects = client.redirect_uris or []
    if not all(map(_is_safe, redirects)):
        raise RegistrationError(
            "invalid_redirect_uri",
            "each of redirect_uris must be https, http on loopback, or an app's own scheme, "
            "with no user name and no fragment",
        )
    secret_hash = _short_hash(client.client_secret) if client.client_secret else ""
    registration = _Registration(_shown(client.client_name or ""), redirects, secret_hash)
    client_id = urlsafe_b64encode(_AS_JSON.dump_json(registration)).decode().rstrip("=")
    if not _ID.fullmatch(client_id):
        raise RegistrationError("invalid_redirect_uri", "redirect_uris is too long; register fewer")
    return client_id


def client_with(client_id: str) -> OAuthClientInformationFull | None:
    """Returns the client that an id holds, if it could have been registered. Its `client_secret` is a hash."""
    try:
        name, redirects, secret_hash = _AS_JSON.validate_json(urlsafe_b64decode(f"{client_id}=="))
    except ValueError:
        return None
    if not (_ID.fullmatch(client_id) and all(map(_is_safe, redirects))):
        return None
    return _Client(
        client_id=client_id, client_name=_shown(name), redirect_uris=redirects, client_secret=secret_hash
    )


def destination_of(redirect: AnyUrl) -> str:
    """Says where a redirect leads, for a player to judge."""
    if redirect.scheme not in ("http", "https"):
        return f"the app on this device that opens {redirect.scheme}: links"
    return f"a program on this device ({redirect.host})" if is_loopback(redirect.host) else str(redirect.host)


class HashedSecrets(ClientAuthenticator):
    """Checks a client's secret against its hash, where the SDK's own check needs it in the clear."""

    async def authenticate_request(self, request: Request) -> OAuthClientInformationFull:
        form, (basic_id, basic_secret) = await request.form(), _basic_credentials(request)
        client = await self.provider.get_client(str(form.get("client_id") or basic_id))
        if client is None:
            raise AuthenticationError("this client_id is unknown; register again")
        given = _short_hash(str(form.get("client_secret") or basic_secret))
        if client.client_secret and not hmac.compare_digest(client.client_secret.encode(), given.encode()):
            raise AuthenticationError("the client_secret is missing or wrong")
        return client


def _basic_credentials(request: Request) -> tuple[str, str]:
    scheme, _, encoded = request.headers.get("authorization", "").partition(" ")
    try:
        name, _, secret = (b64decode(encoded).decode() if scheme.lower() == "basic" else "").partition(":")
    except ValueError:
        return "", ""
    return unquote(name), unquote(secret)


def _short_hash(secret: str) -> str:
    return hash_of(secret)[:32]


def _shown(name: str) -> str:
    """Returns a name without the marks that would hide or reverse the words around it."""
    return "".join(filter(str.isprintable, " ".join(name.split())))[:_LONGEST_NAME]


def _is_safe(redirect: AnyUrl) -> bool:
    if redirect.fragment is not None or redirect.username or redirect.password:
        return False
    return is_loopback(redirect.host) if redirect.scheme == "http" else redirect.scheme not in _BROWSERS_OWN


def _without_port(redirect: AnyUrl) -> tuple[str | None, ...]:
    return redirect.scheme, redirect.host, redirect.path, redirect.query
