"""The web pages over HTTP.

The writes that the review queue and the history offer. Each is what a tool or `lore review` does.

Signing in to the pages with a token, which the browser then keeps as a cookie.
"""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractContextManager
from functools import partial
from urllib.parse import parse_qsl

from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from lore_engine.engine import Engine
from lore_engine.model.problem import BadCallError, LoreError
from lore_engine.queries.paging import Json
from lore_engine.server.auth import LOGIN, LOGOUT, cookie_name, is_signed_in, toolbox_of
from lore_engine.server.service import Service, status_of
from lore_engine.tools.registry import Toolbox
from lore_engine.web import render
from lore_engine.web.addresses import STATIC, Address, Served
from lore_engine.web.pages import draft, home, search
from lore_engine.web.pages.registry import MISSING, PAGES, content_for, require
from lore_engine.web.render import bare_page
from lore_engine.web.request import MissingError, PageContent, PageRequest, open_request
from lore_engine.writes import review


def decide(engine: Engine, tools: Toolbox, setting: str, form: Mapping[str, str]) -> int | None:
    """Gives the revision that it made."""

    def call(tool: str, arguments: Json) -> int | None:
        revision: int | None = engine.call(tools, tool, arguments | {"setting": setting})["revision"]
        return revision

    def settle(accept: list[str], reject: list[str]) -> int | None:
        reason = form.get("reason", "")
        return engine.writer.revise(
            "review", None, lambda session, _: review.decide(session, accept, reject, reason)
        ).revision

    match form:
        case {"accept": wanted} if wanted.strip():
            return settle(wanted.split(), [])
        case {"reject": wanted} if wanted.strip():
            return settle([], wanted.split())
        case {"release": wanted} if wanted.strip():
            ids = wanted.split()
            return engine.writer.revise(
                "release", None, lambda session, _: review.release(session, ids)
            ).revision
        case {"retract": fact}:
            return call("retract_facts", {"ids": [fact]})
        case {"keep": keep, "drop": drop}:
            return call("merge_entities", {"keep": keep, "drop": drop})
        case {"undo": revision}:
            return call("undo", {"revision": revision})
    raise BadCallError("the form is incomplete; fill in every box")


HEADERS = {
    "Content-Security-Policy": f"{render.POLICY}; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    # Whether a picture loads in another site's page would tell that site who exists.
    "Cross-Origin-Resource-Policy": "same-origin",
    # With `no-referrer`, browsers would also withhold the Origin that a form needs.
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}

LARGEST_FORM = 8 * 2**20
_LONGEST_PARAMETER = 1000
_MEDIA_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}

Form = dict[str, str]
Answer = Callable[[Engine, PageRequest, Form], Response]
Visiting = Callable[[], AbstractContextManager[PageRequest]]
Handler = Callable[[Engine, Visiting, Form], Response]


def page_routes(service: Service) -> list[Route]:
    def route(path: str, page: str, handler: Handler, method: str = "GET") -> Route:
        return Route(path, _endpoint(service, page, handler), methods=[method], max_body_size=LARGEST_FORM)

    def ingest_problems(_engine: Engine, visit: PageRequest, _form: Form) -> Response:
        require(visit, "find_contradictions")
        return _html(visit, home.problems(visit, service.files.problems))

    return [
        *(route(path, name, _in_visit(_page)) for name, page in PAGES.items() for path in page.paths),
        route("/suggest", "search", _in_visit(_suggestions)),
        route("/problems", "problems", _in_visit(ingest_problems)),
        route("/draft", "draft", _in_visit(_checked_draft), "POST"),
        route("/review", "review", _decision, "POST"),
        route("/history", "history", _decision, "POST"),
    ]


def static_route() -> Route:
    async def static(request: Request) -> Response:
        name = request.path_params["name"]
        if name not in render.static_files():
            return notice(404, "Not found", "There is no such file.")
        headers = HEADERS | {"Cache-Control": "max-age=31536000, immutable"}
        return Response(render.static_files()[name], 200, headers, _MEDIA_TYPES[name.rpartition(".")[2]])

    return Route(f"/{STATIC}/{{name}}", static)


def notice(status: int, title: str, message: str) -> Response:
    return HTMLResponse(render.bare_page("notice.html", title, message=message), status, HEADERS)


def is_from_our_pages(request: Request) -> bool:
    """A browser names the origin of every form, and `SameSiteOnly` has refused any but ours."""
    return (
        "origin" in request.headers and request.headers.get("sec-fetch-site", "same-origin") == "same-origin"
    )


def cross_site() -> Response:
    return notice(403, "Refused", "This form can be sent only from these pages.")


async def form_of(request: Request) -> Form:
    return dict(parse_qsl((await request.body()).decode(errors="replace")))


def _endpoint(service: Service, page: str, handler: Handler) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        if request.method == "POST" and not is_from_our_pages(request):
            return cross_site()
        form = await form_of(request) if request.method == "POST" else {}
        try:
            return await service.run(
                lambda engine: handler(engine, partial(_visiting, engine, request, page), form),
                writes=request.method == "POST",
            )
        except LoreError as error:
            return notice(status_of(error, 503), "This page cannot be shown", str(error))

    return endpoint


def _in_visit(answer: Answer) -> Handler:
    def handler(engine: Engine, visiting: Visiting, form: Form) -> Response:
        with visiting() as visit:
            try:
                return answer(engine, visit, form)
            except MissingError:
                return _html(visit, MISSING, 404)

    return handler


def _visiting(engine: Engine, request: Request, page: str) -> AbstractContextManager[PageRequest]:
    tools = toolbox_of(request.scope)
    engine.ensure_readable(tools.viewer)
    given = request.query_params.items()
    query = sorted((key, text[:_LONGEST_PARAMETER]) for key, text in given if text.strip())
    here = Address(page, request.path_params.get("name", "")[:_LONGEST_PARAMETER], tuple(query))
    return open_request(
        engine.access.views, tools, Served(engine.access.links, is_signed_in(request.scope)), here
    )


def _html(visit: PageRequest, sheet: PageContent, status: int = 200) -> Response:
    return HTMLResponse(render.page(visit, sheet), status, HEADERS)


def _page(_engine: Engine, visit: PageRequest, _form: Form) -> Response:
    sheet = content_for(visit)
    if "save" in visit.query and (picture := sheet.parts.get("picture")):
        saved = {"Content-Disposition": f'attachment; filename="{sheet.parts["file_name"]}"'}
        return Response(picture, 200, HEADERS | saved, _MEDIA_TYPES["svg"])
    return _html(visit, sheet)


def _suggestions(_engine: Engine, visit: PageRequest, _form: Form) -> Response:
    require(visit, "lookup")
    return JSONResponse(search.suggestions(visit), 200, HEADERS)


def _checked_draft(engine: Engine, visit: PageRequest, form: Form) -> Response:
    require(visit, "check_draft")
    return _html(visit, draft.checked(visit, engine.dry_run, form.get("text", ""), form.get("pov", "")))


def _decision(engine: Engine, visiting: Visiting, form: Form) -> Response:
    """The visit ends before the write, which reads too. Else a few at once would use up a store's connections."""
    with visiting() as visit:
        tools, setting = visit.tools, visit.view.setting.id
    if not ("undo" in tools and "find_contradictions" in tools):
        return _in_visit(partial(_refusal, 403, "this token may not write"))(engine, visiting, form)
    try:
        revision = decide(engine, tools, setting, form)
    except LoreError as error:
        return _in_visit(partial(_refusal, 400, error))(engine, visiting, form)
    return RedirectResponse(visit.addresses.url(visit.here.changed(done=revision)), 303, HEADERS)


def _refusal(status: int, cause: object, _engine: Engine, visit: PageRequest, _form: Form) -> Response:
    require(visit, "find_contradictions")
    return _html(visit.with_notice(cause), content_for(visit), status)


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
