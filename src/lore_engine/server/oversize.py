"""Starlette and the MCP SDK refuse a body that is too large, but name no limit."""

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lore_engine.formats.registry import MEGABYTE
from lore_engine.ingest.uploads import LARGEST_UPLOAD
from lore_engine.server.pages import LARGEST_FORM
from lore_engine.server.rest import LARGEST_CALL

_TOO_LARGE = 413
_MESSAGE = (
    f"this request is over the limit: {LARGEST_CALL // MEGABYTE} MB for a call, "
    f"{LARGEST_FORM // MEGABYTE} MB for a form, {LARGEST_UPLOAD // MEGABYTE} MB for an upload; send it in parts"
)


def explaining_oversize(app: ASGIApp) -> ASGIApp:
    async def explaining(scope: Scope, receive: Receive, send: Send) -> None:
        replaced = False

        async def answer(message: Message) -> None:
            nonlocal replaced
            if message.get("status") == _TOO_LARGE:
                replaced = True
                await JSONResponse({"error": _MESSAGE}, _TOO_LARGE)(scope, receive, send)
            elif not replaced:
                await send(message)

        await app(scope, receive, answer)

    return explaining
