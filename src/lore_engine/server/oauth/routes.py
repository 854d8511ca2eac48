"""OAuth's routes: discovery, registration, signing in, and the exchange and revocation of grants."""

from collections.abc import Awaitable, Callable

from mcp.server.auth.handlers.register import RegistrationHandler
from mcp.server.auth.handlers.revoke import RevocationHandler
from mcp.server.auth.handlers.token import TokenErrorResponse, TokenHandler
from mcp.server.auth.json_response import PydanticJSONResponse
from mcp.server.auth.routes import (
    AUTHORIZATION_PATH,
    REGISTRATION_PATH,
    REVOCATION_PATH,
    TOKEN_PATH,
    build_metadata,
)
from mcp.server.auth.settings import ClientRegistrationOptions, RevocationOptions
from mcp.shared.auth import ProtectedResourceMetadata
from pydantic import AnyHttpUrl, ConfigDict, TypeAdapter
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from lore_engine.server.oauth.clients import HashedSecrets
from lore_engine.server.oauth.issuer import MCP, RESOURCE_METADATA, SERVER_METADATA, Issuers
from lore_engine.server.oauth.provider import Provider
from lore_engine.server.oauth.sign_in import sign_in
from lore_engine.server.pages import LARGEST_LOGIN
from lore_engine.server.service import Service

Handler = Callable[[Provider, Request], Awaitable[Response]]

_REGISTRATION = ClientRegistrationOptions(enabled=True)
# Clients compare issuers as text, so none may gain a slash.
_AS_WRITTEN = TypeAdapter(AnyHttpUrl, config=ConfigDict(url_preserve_empty_path=True))

_NO_TOKENS = "this world has no tokens, so there is no signing in; `lore token create` makes one"
_NO_ADDRESS = (
    "signing in needs this server's https address: start it with --allow-host NAME, or set LORE_PUBLIC_URL"
)


def oauth_routes(service: Service, issuers: Issuers) -> list[Route]:
    def route(path: str, handler: Handler, *methods: str) -> Route:
        async def endpoint(request: Request) -> Response:
            # A client that found these on an open server would ask its user for a token that nobody has.
            if not await service.run_now(lambda engine: engine.tokens.are_required()):
                raise HTTPException(404, _NO_TOKENS)
            if not (issuer := issuers.of(request)):
                raise HTTPException(404, _NO_ADDRESS)
            response = await handler(Provider(service, issuer), request)
            response.headers["Cache-Control"] = "no-store"
            return response

        return Route(path, endpoint, methods=methods, max_body_size=LARGEST_LOGIN)

    return [
        route(RESOURCE_METADATA, _describe_resource, "GET"),
        route(RESOURCE_METADATA + MCP, _describe_resource, "GET"),
        route(SERVER_METADATA, _describe_server, "GET"),
        route(REGISTRATION_PATH, _register, "POST"),
        route(AUTHORIZATION_PATH, sign_in, "GET", "POST"),
        route(TOKEN_PATH, _exchange, "POST"),
        route(REVOCATION_PATH, _revoke, "POST"),
    ]


async def _describe_resource(provider: Provider, _request: Request) -> Response:
    metadata = ProtectedResourceMetadata(
        resource=AnyHttpUrl(provider.issuer.resource),
        authorization_servers=[_AS_WRITTEN.validate_python(provider.issuer.url)],
        resource_name="Lore Engine",
    )
    return PydanticJSONResponse(metadata)


async def _describe_server(provider: Provider, _request: Request) -> Response:
    url = _AS_WRITTEN.validate_python(provider.issuer.url)
    metadata = build_metadata(url, None, _REGISTRATION, RevocationOptions(enabled=True))
    metadata.authorization_response_iss_parameter_supported = True
    return PydanticJSONResponse(metadata)


async def _register(provider: Provider, request: Request) -> Response:
    return await RegistrationHandler(provider, _REGISTRATION).handle(request)


async def _exchange(provider: Provider, request: Request) -> Response:
    handler = TokenHandler(provider, HashedSecrets(provider))
    resource = (await request.form()).get("resource")  # The SDK reads it, and does not check it.
    response: Response
    if resource and not provider.issuer.serves(str(resource)):
        cause = f"this server's grants are only for {provider.issuer.resource}"
        response = handler.response(TokenErrorResponse(error="invalid_target", error_description=cause))
    else:
        response = await handler.handle(request)
    return response


async def _revoke(provider: Provider, request: Request) -> Response:
    return await RevocationHandler(provider, HashedSecrets(provider)).handle(request)
