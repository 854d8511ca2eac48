"""What the SDK's OAuth handlers ask of a server, answered from a world's grants."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from mcp.server.auth.provider import (
    AccessToken,
    AuthorizationCode,
    AuthorizationParams,
    OAuthAuthorizationServerProvider,
    RefreshToken,
    TokenError,
    construct_redirect_uri,
)
from mcp.shared.auth import OAuthClientInformationFull, OAuthToken
from pydantic import AnyUrl

from lore_engine.server.oauth import clients
from lore_engine.server.oauth.issuer import Issuer
from lore_engine.server.service import Service
from lore_engine.writes.grants import ACCESS_SECONDS, Grant, Grants, Terms
from lore_engine.writes.tokens import Token

Client = OAuthClientInformationFull


@dataclass(frozen=True)
class Provider(OAuthAuthorizationServerProvider[AuthorizationCode, RefreshToken, AccessToken]):
    """Serves one request. It writes only for a caller who has shown a token, or one of a grant's secrets."""

    service: Service
    issuer: Issuer
    signed_in: Token | None = None
    """The token that a player has just given."""

    async def register_client(self, client_info: Client) -> None:
        client_info.client_id = clients.id_for(client_info)

    async def get_client(self, client_id: str) -> Client | None:
        return clients.client_with(client_id)

    async def authorize(self, client: Client, params: AuthorizationParams) -> str:
        """Returns the address that takes the player back to the client: with a code, if they signed in."""
        outcome = {"error": "access_denied"}
        if token := self.signed_in:
            redirect = str(params.redirect_uri) if params.redirect_uri_provided_explicitly else ""
            scope = " ".join(params.scopes or ())
            terms = Terms(client.client_id, self.issuer.audience, scope, redirect, params.code_challenge)
            code = await self.service.run(lambda engine: engine.grants.begin(token, terms), writes=True)
            outcome = {"code": code}
        return construct_redirect_uri(
            str(params.redirect_uri), **outcome, state=params.state, iss=self.issuer.url
        )

    async def load_authorization_code(
        self, client: Client, authorization_code: str
    ) -> AuthorizationCode | None:
        terms = await self._terms(Grants.by_code, authorization_code)
        if terms is None or terms.client != client.client_id:
            return None
        return AuthorizationCode(
            code=authorization_code,
            scopes=terms.scope.split(),
            expires_at=math.inf,  # One that has expired is not found.
            client_id=client.client_id,
            code_challenge=terms.challenge,
            redirect_uri=client.validate_redirect_uri(AnyUrl(terms.redirect) if terms.redirect else None),
            redirect_uri_provided_explicitly=bool(terms.redirect),
        )

    async def load_refresh_token(self, client: Client, refresh_token: str) -> RefreshToken | None:
        terms = await self._terms(Grants.by_refresh, refresh_token)
        return terms and RefreshToken(token=refresh_token, client_id=terms.client, scopes=terms.scope.split())

    async def load_access_token(self, token: str) -> AccessToken | None:
        terms = await self._terms(Grants.by_access, token)
        return terms and AccessToken(token=token, client_id=terms.client, scopes=terms.scope.split())

    async def exchange_authorization_code(
        self, client: Client, authorization_code: AuthorizationCode
    ) -> OAuthToken:
        return await self._exchange(authorization_code.code)

    async def exchange_refresh_token(
        self, client: Client, refresh_token: RefreshToken, scopes: list[str]
    ) -> OAuthToken:
        return await self._exchange(refresh_token.token)

    async def revoke_token(self, token: AccessToken | RefreshToken) -> None:
        await self.service.run(lambda engine: engine.grants.end(token.token), writes=True)

    async def _terms(self, find: Callable[[Grants, str], Grant | None], secret: str) -> Terms | None:
        """Returns the terms of a live grant, if it was made at this address."""
        grant = await self.service.run_now(lambda engine: find(engine.grants, secret))
        return grant.terms if grant and grant.terms.audience == self.issuer.audience else None

    async def _exchange(self, secret: str) -> OAuthToken:
        new = await self.service.run(lambda engine: engine.grants.exchange(secret), writes=True)
        if new is None:
            raise TokenError("invalid_grant", "that has been used already; sign in again")
        return OAuthToken(access_token=new.access, refresh_token=new.refresh, expires_in=ACCESS_SECONDS)
