"""The REST routes, and their OpenAPI document."""

import json
from collections.abc import Iterable
from importlib.metadata import version

from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from lore_engine.engine import Engine
from lore_engine.model.problem import BadCallError
from lore_engine.queries.paging import Json
from lore_engine.server.auth import toolbox_of
from lore_engine.server.service import Service
from lore_engine.tools.shapes import (
    ANY_KEYS,
)
from lore_engine.tools.tool import Tool
from lore_engine.tools.write import outcome
from lore_engine.writes.effects import LARGEST_UPLOAD

LARGEST_CALL = 4 * 2**20
"""Limit: The size of a call over HTTP. A larger one gets status 413."""

_READ_ONLY = "this caller may not write; use a token from `lore token create --author --write`"
_FAILURE = {"type": "object", "properties": {"error": {"type": "string"}}, "required": ["error"]}
_RESPONSES = {
    "200": {"description": "The result.", "content": {"application/json": {"schema": ANY_KEYS}}},
    "default": {
        "description": "What went wrong, and the fix.",
        "content": {"application/json": {"schema": _FAILURE}},
    },
}
_UPLOAD = {
    "type": "object",
    "properties": {"file": {"type": "string", "format": "binary"}, "source_type": {"type": "string"}},
    "required": ["file"],
}


def rest_routes(service: Service) -> list[Route]:
    async def call_tool(request: Request) -> Response:
        name, arguments = request.path_params["name"], _arguments(await request.body())
        return JSONResponse(await service.call(toolbox_of(request.scope), name, arguments))

    async def upload(request: Request) -> Response:
        if not _may_upload(request):
            raise HTTPException(403, _READ_ONLY)
        async with request.form(max_files=1) as form:
            file, source_type = form.get("file"), str(form.get("source_type", ""))
            if not isinstance(file, UploadFile):
                raise BadCallError('send the file as the form field "file": curl -F "file=@people.yaml"')
            name, data = file.filename or "", await file.read()

        def work(engine: Engine) -> Json:
            engine.ensure_ingested()
            return outcome(engine.access, engine.writer.upload(name, data, source_type))

        return JSONResponse(await service.run(work, writes=True))

    async def reload(request: Request) -> Response:
        if not _may_upload(request):
            raise HTTPException(403, _READ_ONLY)
        try:
            return JSONResponse(await service.run(Engine.reload_templates, writes=True))
        finally:
            await service.announce_changes()

    async def describe(request: Request) -> Response:
        tools = await service.listed(toolbox_of(request.scope))
        return JSONResponse(_openapi(tools.values(), _may_upload(request)))

    return [
        Route("/tools/{name}", call_tool, methods=["POST"], max_body_size=LARGEST_CALL),
        Route("/ingest/structured", upload, methods=["POST"], max_body_size=LARGEST_UPLOAD + 2**16),
        Route("/admin/templates/reload", reload, methods=["POST"]),
        Route("/openapi.json", describe),
        Route("/healthz", _health),
    ]


async def _health(_request: Request) -> Response:
    """Async, because a plain function would need a thread, and all of them may be waiting for the store."""
    return JSONResponse({"status": "ok"})


def _may_upload(request: Request) -> bool:
    return "ingest_structured" in toolbox_of(request.scope)


def _arguments(body: bytes) -> Json:
    try:
        arguments = json.loads(body or b"{}")
    except (ValueError, RecursionError):
        arguments = None
    if not isinstance(arguments, dict):
        raise BadCallError('the body must be one JSON object of arguments, such as {"name": "Aldric"}')
    return arguments


def _openapi(tools: Iterable[Tool], uploads: bool) -> Json:
    paths = {
        f"/tools/{tool.name}": _post(tool.name, tool.group, tool.description, "application/json", tool.schema)
        for tool in tools
    }
    if uploads:
        description = "Add a source file to the world. It replaces any upload of the same name."
        paths["/ingest/structured"] = _post("upload", "write", description, "multipart/form-data", _UPLOAD)
    paths["/healthz"] = {"get": {"operationId": "healthz", "responses": {"200": _RESPONSES["200"]}}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Lore Engine", "version": version("lore-engine")},
        "paths": paths,
        "components": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
        "security": [{"token": []}, {}],
    }


def _post(name: str, group: str, description: str, media_type: str, schema: Json) -> Json:
    body = {"required": "required" in schema, "content": {media_type: {"schema": schema}}}
    operation = {"operationId": name, "tags": [group], "description": description, "requestBody": body}
    return {"post": operation | {"responses": _RESPONSES}}
