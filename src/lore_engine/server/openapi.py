"""The OpenAPI document for the REST routes."""

from collections.abc import Iterable
from importlib.metadata import version

from lore_engine.queries.paging import Json
from lore_engine.tools.tool import Tool

_FAILURE = {"type": "object", "properties": {"error": {"type": "string"}}, "required": ["error"]}
_RESPONSES = {
    "200": {"description": "The result.", "content": {"application/json": {"schema": {"type": "object"}}}},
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


def openapi(tools: Iterable[Tool], uploads: bool) -> Json:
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
