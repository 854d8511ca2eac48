"""The page on which a player gives their token, to let an assistant connect."""

import re
from dataclasses import replace

from mcp.server.auth.errors import stringify_pydantic_error
from mcp.server.auth.handlers.authorize import AuthorizationRequest
from mcp.server.auth.provider import AuthorizationParams
from mcp.shared.auth import InvalidRedirectUriError
from pydantic import ValidationError
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from lore_engine.model.problem import BadCallError
from lore_engine.server.oauth.clients import client_with, destination_of
from lore_engine.server.oauth.issuer import Issuer
from lore_engine.server.oauth.provider import Client, Provider
from lore_engine.server.pages import HEADERS, WRONG_TOKEN, cross_site, form_of, is_from_our_pages, notice
from lore_engine.web import render

_POLICY = "Content-Security-Policy"
# Browsers hold each redirect after a form to `form-action`, and a client's callback may redirect anywhere.
_HEADERS = HEADERS | {_POLICY: HEADERS[_POLICY].replace("form-action 'self'; ", "")}

_CHALLENGE = re.compile(r"[A-Za-z0-9_-]{43}")
_SCOPE = re.compile(r"[ -~]{0,500}")


async def sign_in(provider: Provider, request: Request) -> Response:
    """Shows the page, or takes its form. The wiki's cookie is not enough, or one click could give a world away."""
    try:
        client, params = _asked(request, provider.issuer)
    except BadCallError as error:
        # Not by a redirect, as anyone can register one, and could then make this site's links lead anywhere.
        return notice(400, "This assistant cannot connect", f"{error}. Remove it there, and add it again")
    if request.method != "POST":
        return _page(client, params, 200)
    if not is_from_our_pages(request):
        return cross_site()
    form = await form_of(request)
    if "cancel" not in form:
        secret = form.get("token", "").strip()
        token, _ = await provider.service.run_now(lambda engine: engine.tokens.check(secret))
        if token is None:
            return _page(client, params, 401, WRONG_TOKEN)
        provider = replace(provider, signed_in=token)
    return RedirectResponse(await provider.authorize(client, params), 303, _HEADERS)


def _asked(request: Request, issuer: Issuer) -> tuple[Client, AuthorizationParams]:
    """Returns who asks, and for what. Any scope will do: the token alone decides what a grant may see."""
    try:
        asked = AuthorizationRequest.model_validate(dict(request.query_params))
    except ValidationError as error:
        raise BadCallError(f"its request is not valid ({stringify_pydantic_error(error)})") from None
    if not (client := client_with(asked.client_id)):
        raise BadCallError("it has not registered with this server")
    try:
        redirect = client.validate_redirect_uri(asked.redirect_uri)
    except InvalidRedirectUriError:
        raise BadCallError("its redirect_uri is not one that it registered") from None
    if not _CHALLENGE.fullmatch(asked.code_challenge):
        raise BadCallError("its code_challenge is not a SHA-256 hash")
    if not _SCOPE.fullmatch(asked.scope or ""):
        raise BadCallError("its scope is too long, or is not ASCII")
    if asked.resource and not issuer.serves(asked.resource):
        raise BadCallError(f"it asks for another server than {issuer.resource}")
    return client, AuthorizationParams(
        state=asked.state,
        scopes=(asked.scope or "").split(),
        code_challenge=asked.code_challenge,
        redirect_uri=redirect,
        redirect_uri_provided_explicitly=asked.redirect_uri is not None,
    )


def _page(client: Client, params: AuthorizationParams, status: int, mistake: str = "") -> Response:
    parts = {
        "name": client.client_name,
        "destination": destination_of(params.redirect_uri),
        "mistake": mistake,
    }
    return HTMLResponse(render.bare_page("connect.html", "Connect an assistant", **parts), status, _HEADERS)
