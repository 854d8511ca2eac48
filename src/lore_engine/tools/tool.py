"""A tool is a function: its docstring describes it, and its annotations make its schema."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from lore_engine.ingest.writer import Writer
from lore_engine.model.names import unknown
from lore_engine.model.problem import BadCallError, LoreError, ViewerError
from lore_engine.model.viewer import Viewer
from lore_engine.queries.paging import DEFAULT_LIMIT, LARGEST_RESULT, Json, Page, as_text
from lore_engine.view.view import View
from lore_engine.view.views import Snapshot, Views

MOST_PER_PAGE = 500
AUTHORS_GROUPS = ("checks", "write")


class Access(NamedTuple):
    """What a call may reach."""

    views: Views
    writer: Writer
    setting: str | None = None


_SETTING = Annotated[str | None, Field(default=None, max_length=1000, description="Default: the main one.")]

# A parameter of one of these types is supplied by the engine, and callers get these arguments for it.
_SUPPLIED: dict[type, dict[str, Any]] = {
    View: {"setting": _SETTING},
    Page: {
        "limit": Annotated[int, Field(default=DEFAULT_LIMIT, ge=1)],
        "cursor": Annotated[str | None, Field(default=None, description="A result's next_cursor.")],
    },
    Snapshot: {},
    Access: {"setting": _SETTING},
}
_ARGUMENTS = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)


@dataclass(frozen=True)
class Tool:
    group: str
    function: Callable[..., Json]

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        return " ".join((self.function.__doc__ or "").split())

    @property
    def signature(self) -> str:
        """Its own arguments, with a question mark on each optional one."""
        own = (parameter for name, parameter in self._parameters.items() if name not in self._supplied)
        return f"{self.name}({', '.join(p.name + ('' if p.default is p.empty else '?') for p in own)})"

    @property
    def writes(self) -> bool:
        return Access in self._supplied.values()

    @cached_property
    def schema(self) -> Json:
        return _flattened(self._model.model_json_schema())

    def is_open_to(self, viewer: Viewer) -> bool:
        return viewer.is_author or not (self.writes or self.group in AUTHORS_GROUPS)

    def call(self, access: Access, viewer: Viewer, arguments: Mapping[str, Any]) -> Json:
        if not self.is_open_to(viewer):
            raise ViewerError("only the author may call this")
        given = self._validated(arguments)
        if self.writes:
            return self._run(given, {Access: access._replace(setting=given.pop("setting"))})
        with access.views.snapshot(viewer) as snapshot:
            supplies: dict[type, Any] = {Snapshot: snapshot}
            if View in self._supplied.values():
                supplies[View] = snapshot.view(given.pop("setting"))
            if Page in self._supplied.values():
                supplies[Page] = Page(min(given.pop("limit"), MOST_PER_PAGE), given.pop("cursor"))
            result = self._run(given, supplies)
        if len(as_text(result)) >= LARGEST_RESULT:
            raise LoreError(f"the answer would be over {LARGEST_RESULT:,} characters; ask for less of it")
        return result

    def _run(self, given: Json, supplies: Mapping[type, Any]) -> Json:
        return self.function(**given, **{name: supplies[kind] for name, kind in self._supplied.items()})

    def _validated(self, arguments: Mapping[str, Any]) -> Json:
        # Models often send null, or an empty string, for an argument that they mean to leave out.
        present = {name: value for name, value in arguments.items() if value is not None and value != ""}
        try:
            return dict(self._model.model_validate(present))
        except ValidationError as failure:
            mistakes = dict.fromkeys(self._mistake(error) for error in failure.errors()[:10])
            raise BadCallError(f"{self.name}: {'; '.join(mistakes)}") from None
        except ValueError:  # A number with more digits than Python will print.
            raise BadCallError(f"{self.name}: an argument is too large") from None

    def _mistake(self, error: Mapping[str, Any]) -> str:
        name = str(error["loc"][0])[:100] if error["loc"] else "arguments"
        if error["type"] == "extra_forbidden":
            return unknown("argument", name, self._model.model_fields or ["(none)"])
        if error["type"] == "missing":
            return f"`{name}` is missing"
        return f"`{name}`: {error['msg']}"

    @cached_property
    def _parameters(self) -> Mapping[str, inspect.Parameter]:
        return inspect.signature(self.function).parameters

    @cached_property
    def _supplied(self) -> dict[str, type]:
        annotations = {name: parameter.annotation for name, parameter in self._parameters.items()}
        return {
            name: kind for name, kind in annotations.items() if isinstance(kind, type) and kind in _SUPPLIED
        }

    @cached_property
    def _model(self) -> type[BaseModel]:
        fields: dict[str, Any] = {
            name: (parameter.annotation, ... if parameter.default is parameter.empty else parameter.default)
            for name, parameter in self._parameters.items()
            if name not in self._supplied
        }
        for kind in self._supplied.values():
            fields |= _SUPPLIED[kind]
        return create_model(self.name, __config__=_ARGUMENTS, **fields)


def tool(group: str) -> Callable[[Callable[..., Json]], Tool]:
    return lambda function: Tool(group, function)


def _flattened(schema: Json) -> Json:
    """Without titles and nullable unions: they cost tokens, and some clients refuse the unions."""
    properties = {}
    for name, field in schema["properties"].items():
        merged = field.get("anyOf", [{}])[0] | field
        dropped = ("title", "anyOf", "maxLength", "minLength")
        properties[name] = {
            key: value for key, value in merged.items() if key not in dropped and value is not None
        }
    required = {"required": schema["required"]} if "required" in schema else {}
    return {"type": "object", "properties": properties, **required, "additionalProperties": False}
