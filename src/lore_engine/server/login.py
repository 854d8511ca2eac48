"""Signing in to the pages with a token, which the browser then keeps as a cookie."""

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from lore_engine.model.problem import LoreError
from lore_engine.server.auth import LOGIN, LOGOUT, cookie_name
from lore_engine.server.pages import HEADERS, cross_site, form_of, is_from_our_pages, notice
from lore_engine.server.service import Service
from lore_engine.web.rendering import bare_page

_LASTS = 90 * 24 * 3600
_LARGEST_FORM = 2**14


def login_routes(service: Service) -> list[Route]:
    async def login(request: Request) -> Response:
        if request.method != "POST":
            return _asking("/", 200)
        if not is_from_our_pages(request):
            return cross_site()
        form = await form_of(request)
        secret, onward = form.get("token", "").strip(), _within_site(form.get("next", ""))
        try:
            token, _ = await service.run_now(lambda engine: engine.tokens.check(secret))
        except LoreError as error:
            return refusal_page(request, 503, str(error))
        if token is None:
            return _asking(onward, 401, "That token is not valid, or has been revoked.")
        response = RedirectResponse(onward, 303, HEADERS)
        is_secure = request.headers["origin"].startswith("https:")
        response.set_cookie(cookie_name(request), secret, _LASTS, secure=is_secure, httponly=True)
        return response

    async def logout(request: Request) -> Response:
        if not is_from_our_pages(request):
            return cross_site()
        response = RedirectResponse(LOGIN, 303, HEADERS)
        response.set_cookie(cookie_name(request), max_age=0, httponly=True)
        return response

    return [
        Route(LOGIN, login, methods=["GET", "POST"], max_body_size=_LARGEST_FORM),
        Route(LOGOUT, logout, methods=["POST"]),
    ]


def refusal_page(request: Request, status: int, message: str) -> Response:
    """For someone who asked for a page, and was not admitted."""
    if status != 401:
        return notice(status, "Try again shortly", message)
    wanted = request.scope["raw_path"].decode("latin-1")
    return _asking(f"{wanted}?{request.url.query}" if request.url.query else wanted, 401)


def _asking(onward: str, status: int, mistake: str = "") -> Response:
    return HTMLResponse(bare_page("login.html", "Sign in", onward=onward, mistake=mistake), status, HEADERS)


def _within_site(path: str) -> str:
    """Browsers read `//host` and `/\\host` as other sites, and skip tabs and line breaks in between."""
    is_ours = path.startswith("/") and not path.startswith(("//", "/\\")) and path.isprintable()
    return path if is_ours else "/"
