"""The HTTP routes of the web pages: showing them, taking their forms, and signing in."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from urllib.parse import parse_qsl

from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from lore_engine.engine import Engine
from lore_engine.model.problem import BadValueError, LoreError
from lore_engine.server import start
from lore_engine.server.auth import LOGIN, LOGOUT, cookie_name, is_signed_in, toolbox_of
from lore_engine.server.forms import FORMS, Forms
from lore_engine.server.service import Service, status_of
from lore_engine.server.sites import is_local
from lore_engine.server.tickets import FIRST_PAGE, redeem
from lore_engine.server.visits import with_visit
from lore_engine.web import render
from lore_engine.web.addresses import STATIC, Address, Served
from lore_engine.web.editing.desk import Unsaved
from lore_engine.web.pages import draft, problems, search
from lore_engine.web.pages.registry import MISSING, PAGES, content_for, require
from lore_engine.web.request import MissingError, PageContent, PageRequest, open_request

HEADERS = {
    "Content-Security-Policy": f"{render.POLICY}; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    # Whether a picture loads in another site's page would tell that site who exists.
    "Cross-Origin-Resource-Policy": "same-origin",
    # With `no-referrer`, browsers would also withhold the Origin that a form needs.
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}

WRONG_TOKEN = "That token is not valid, or has been revoked."

LARGEST_FORM = 8 * 2**20
"""Limit: The size of a form on a page. A larger one gets status 413."""
_COOKIE_SECONDS = 90 * 24 * 3600
LARGEST_LOGIN = 2**14
_LONGEST_PARAMETER = 1000
_MEDIA_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}

Form = dict[str, str]
Answer = Callable[[Engine, PageRequest, Form], Response]
OpenRequest = Callable[[], AbstractContextManager[PageRequest]]
Handler = Callable[[Engine, OpenRequest, Form], Response]


def page_routes(service: Service) -> list[Route]:
    editing = partial(_edit, Forms())

    def route(path: str, page: str, handler: Handler, method: str = "GET") -> Route:
        return Route(path, _endpoint(service, page, handler), methods=[method], max_body_size=LARGEST_FORM)

    def ingest_problems(_engine: Engine, asked: PageRequest, _form: Form) -> Response:
        require(asked, "find_contradictions")
        return _html(asked, problems.problems(asked, service.files.problems, service.files.refused))

    return [
        *(route(PAGES[name].paths[0], name, editing, "POST") for name in FORMS),
        *(route(path, name, _with_request(_page)) for name, page in PAGES.items() for path in page.paths),
        route("/suggest", "search", _with_request(_suggestions)),
        route("/problems", "problems", _with_request(ingest_problems)),
        route("/start", "start", _with_request(partial(_first_page, service, ""))),
        route("/start", "start", partial(_first_page_form, service), "POST"),
        route("/draft", "draft", _with_request(_checked_draft), "POST"),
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
    """Whether our pages sent a form. Browsers name its origin, and `SameSiteOnly` refuses any other."""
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
                lambda engine: handler(engine, partial(_open_request, service, engine, request, page), form),
                writes=request.method == "POST",
            )
        except LoreError as error:
            return notice(
                status_of(error, 400 if isinstance(error, BadValueError) else 503),
                "This page cannot be shown",
                str(error),
            )

    return endpoint


def _with_request(answer: Answer) -> Handler:
    def handler(engine: Engine, opener: OpenRequest, form: Form) -> Response:
        with opener() as asked:
            try:
                return answer(engine, asked, form)
            except MissingError:
                return _html(asked, MISSING, 404)

    return handler


@contextmanager
def _open_request(service: Service, engine: Engine, request: Request, page: str) -> Iterator[PageRequest]:
    tools = toolbox_of(request.scope)
    engine.ensure_readable(tools.viewer)
    given = request.query_params.items()
    query = sorted((key, text[:_LONGEST_PARAMETER]) for key, text in given if text.strip())
    here = Address(page, request.path_params.get("name", "")[:_LONGEST_PARAMETER], tuple(query))
    addresses = Served(engine.access.links, is_signed_in(request.scope), request.method == "GET")
    with open_request(engine.access.views, tools, addresses, here) as asked:
        yield with_visit(asked, service, engine, request)


def _html(asked: PageRequest, content: PageContent, status: int = 200) -> Response:
    return HTMLResponse(render.page(asked, content), status, HEADERS)


def _page(_engine: Engine, asked: PageRequest, _form: Form) -> Response:
    content = content_for(asked)
    if "save" in asked.query and (picture := content.parts.get("picture")):
        saved = {"Content-Disposition": f'attachment; filename="{content.parts["file_name"]}"'}
        return Response(picture, 200, HEADERS | saved, _MEDIA_TYPES["svg"])
    return _html(asked, content)


def _suggestions(_engine: Engine, asked: PageRequest, _form: Form) -> Response:
    require(asked, "lookup")
    return JSONResponse(search.suggestions(asked), 200, HEADERS)


def _first_page(service: Service, refusal: str, engine: Engine, asked: PageRequest, _form: Form) -> Response:
    content = start.first_page(service, engine, asked)
    return _html(asked.with_notice(refusal), content, 400) if refusal else _html(asked, content)


def _first_page_form(service: Service, engine: Engine, opener: OpenRequest, form: Form) -> Response:
    with opener() as asked:  # A write must not wait while it holds a connection.
        pass
    try:
        return RedirectResponse(start.press(engine, asked, form), 303, HEADERS)
    except LoreError as error:
        return _with_request(partial(_first_page, service, str(error)))(engine, opener, form)


def _checked_draft(engine: Engine, asked: PageRequest, form: Form) -> Response:
    require(asked, "check_draft")
    return _html(asked, draft.checked(asked, engine.dry_run, form.get("text", ""), form.get("pov", "")))


def _edit(forms: Forms, engine: Engine, opener: OpenRequest, form: Form) -> Response:
    """Handles a form that writes. Closes the snapshot first, or a few would use up the connections."""
    with opener() as asked:
        tools, setting = asked.tools, asked.view.setting.id
    if not asked.may_write:
        return _with_request(partial(_refusal, 403, "this token may not write"))(engine, opener, form)
    try:
        outcome = forms.take(engine, tools, setting, asked.here, form)
    except LoreError as error:
        return _with_request(partial(_refusal, 400, error))(engine, opener, form)
    if isinstance(outcome, Unsaved):
        return _with_request(partial(_unsaved, outcome))(engine, opener, form)
    onward = outcome.onward._replace(query=outcome.onward.query or asked.kept)
    news = onward.changed(done=outcome.revision, caused=outcome.findings)
    return RedirectResponse(asked.addresses.url(news), 303, HEADERS)


def _unsaved(outcome: Unsaved, _engine: Engine, asked: PageRequest, form: Form) -> Response:
    content = PageContent(outcome.template, outcome.title, {}) if outcome.template else content_for(asked)
    return _html(asked, content._replace(parts={**content.parts, **outcome.parts, "typed": form}))


def _refusal(status: int, cause: object, _engine: Engine, asked: PageRequest, form: Form) -> Response:
    """Shows a form's page again, with what was typed and why it was refused."""
    require(asked, "find_contradictions")
    try:
        content = content_for(asked)
    except MissingError:
        if not asked.may_write:
            raise
        content, status = MISSING, 404  # What it was about has changed meanwhile, and the cause says so.
    return _html(asked.with_notice(cause), content._replace(parts={**content.parts, "typed": form}), status)


def login_routes(service: Service) -> list[Route]:
    async def login(request: Request) -> Response:
        if request.method != "POST":
            return await by_ticket(request) if "ticket" in request.query_params else _login_page("/", 200)
        if not is_from_our_pages(request):
            return cross_site()
        form = await form_of(request)
        secret, onward = form.get("token", "").strip(), _within_site(form.get("next", ""))
        try:
            token, _ = await service.run_now(lambda engine: engine.tokens.check(secret))
        except LoreError as error:
            return refusal_page(request, 503, str(error))
        if token is None:
            return _login_page(onward, 401, WRONG_TOKEN)
        return _signed_in(request, secret, onward)

    async def by_ticket(request: Request) -> Response:
        ticket, held = request.query_params["ticket"], request.cookies.get(cookie_name(request), "")
        if is_local(request) and (
            secret := await service.run_now(lambda engine: redeem(engine, ticket, held))
        ):
            return _signed_in(request, secret, FIRST_PAGE)
        return _login_page(FIRST_PAGE, 401, "That link has been used, or is too old. Open the world again.")

    async def logout(request: Request) -> Response:
        if not is_from_our_pages(request):
            return cross_site()
        response = RedirectResponse(LOGIN, 303, HEADERS)
        response.set_cookie(cookie_name(request), max_age=0, httponly=True)
        return response

    return [
        Route(LOGIN, login, methods=["GET", "POST"], max_body_size=LARGEST_LOGIN),
        Route(LOGOUT, logout, methods=["POST"]),
    ]


def _signed_in(request: Request, secret: str, onward: str) -> Response:
    response = RedirectResponse(onward, 303, HEADERS)
    is_secure = request.headers.get("origin", "").startswith("https:")
    response.set_cookie(cookie_name(request), secret, _COOKIE_SECONDS, secure=is_secure, httponly=True)
    return response


def refusal_page(request: Request, status: int, message: str) -> Response:
    """Returns the sign-in form, or a notice, for a browser that was not admitted."""
    if status != 401:
        return notice(status, "Try again shortly", message)
    wanted = request.scope["raw_path"].decode("latin-1")
    return _login_page(f"{wanted}?{request.url.query}" if request.url.query else wanted, 401)


def _login_page(onward: str, status: int, mistake: str = "") -> Response:
    return HTMLResponse(
        render.bare_page("login.html", "Sign in", onward=onward, mistake=mistake), status, HEADERS
    )


def _within_site(path: str) -> str:
    """Returns `path` if it is on this site, or else `/`.

    Browsers read `//host` and `/\\host` as other sites, and skip tabs and line breaks in between.
    """
    is_ours = path.startswith("/") and not path.startswith(("//", "/\\")) and path.isprintable()
    return path if is_ours else "/"
