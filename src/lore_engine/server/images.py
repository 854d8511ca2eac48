"""Serves images over HTTP, and makes thumbnails for MCP clients."""

import base64
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import mcp_types as types
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from lore_engine.engine import Engine
from lore_engine.formats.images import THUMBNAIL_TYPE, thumbnail
from lore_engine.model.image import media_type
from lore_engine.model.problem import StoreError
from lore_engine.queries.images import AnswerWithImages
from lore_engine.queries.paging import Json
from lore_engine.server.service import Service
from lore_engine.view.images import ROUTE, ImageUrls

_MOST_THUMBNAILS = 4
"""Cap: Images in an MCP answer that also come as thumbnails. An SVG never does."""

_HEADERS = {
    # An SVG that is opened as a page would otherwise run its scripts with this server's rights.
    "Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "private, max-age=300",
}


def image_route(service: Service) -> Route:
    async def endpoint(request: Request) -> Response:
        given = request.query_params
        signed = request.path_params["blob"], given.get("expires", ""), given.get("signature", "")
        return await service.run(lambda engine: _image_response(engine, *signed))

    return Route(ROUTE + "{blob}", endpoint)


def _image_response(engine: Engine, blob: str, expires: str, signature: str) -> Response:
    links = ImageUrls(engine.root)
    with engine.access.views.snapshot() as snapshot:
        if not links.is_valid(snapshot.view(), blob, expires, signature):
            return JSONResponse(
                {"error": "this link has expired, or was altered; ask for the image again"}, 403
            )
    data = links.blobs.get(blob)
    if data is None:
        return JSONResponse({"error": "this picture is no longer stored; ask for the image again"}, 404)
    return Response(data, media_type=media_type(blob), headers=_HEADERS)


async def thumbnails(service: Service, result: Json) -> list[types.ImageContent]:
    if not isinstance(result, AnswerWithImages):
        return []
    return await service.run(lambda engine: _thumbnails(engine.root, result.blobs))


def _thumbnails(root: Path, blobs: Sequence[str]) -> list[types.ImageContent]:
    """Returns thumbnails of the first few images. They are optional, so one that fails is left out."""
    made = []
    with suppress(StoreError):
        for blob in [blob for blob in blobs if not blob.endswith(".svg")][:_MOST_THUMBNAILS]:
            if data := _thumbnail(root, blob):
                made.append(types.ImageContent(type="image", data=data, mime_type=THUMBNAIL_TYPE))
    return made


@lru_cache(maxsize=256)
def _thumbnail(root: Path, blob: str) -> str:
    data = ImageUrls(root).blobs.get(blob)
    if data is None:
        raise StoreError("the blob has gone")  # Unlike a result, this is not cached.
    return base64.b64encode(thumbnail(data) or b"").decode()
