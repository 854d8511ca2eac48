"""A tool that takes its arguments, and words its result, as the reference memory server does."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from pydantic import BaseModel, ValidationError, create_model
from pydantic_core import to_json

from lore_engine.ingest.writer import Writer
from lore_engine.model.problem import BadCallError
from lore_engine.queries.paging import Answer, Json
from lore_engine.tools.tool import Tool, tool

GROUP = "memory"


class Reply(Answer):
    """A result whose text, for a client that reads no structured content, is only one part of it."""

    def __init__(self, result: Json, shown: str | None = None) -> None:
        super().__init__(result)
        self._shown = result[shown] if shown else result

    @cached_property
    def text(self) -> str:
        return self._shown if isinstance(self._shown, str) else to_json(self._shown, indent=2).decode()


@dataclass(frozen=True)
class MemoryTool(Tool):
    """Text is taken just as it comes, unknown arguments are passed over, and no answer is too long."""

    @cached_property
    def schema(self) -> Json:
        whole = self._own_model.model_json_schema()
        return dict(_inlined(whole, whole.pop("$defs", {})))

    def _answer(self, result: Json) -> Answer:
        return Reply(result)

    def _validated(self, arguments: Mapping[str, Any]) -> Json:
        try:
            given = vars(self._own_model.model_validate(dict(arguments)))
            to_json(given)  # Half of a surrogate pair passes for text until it is encoded.
        except ValidationError as failure:
            mistakes = (f"`{_path(error['loc'])}`: {error['msg']}" for error in failure.errors()[:10])
            raise BadCallError(f"{self.name}: {'; '.join(mistakes)}") from None
        except ValueError:
            raise BadCallError(f"{self.name}: some of this is not valid Unicode; send it as UTF-8") from None
        return given | {"setting": str(arguments.get("setting") or "") or None}

    @cached_property
    def _own_model(self) -> type[BaseModel]:
        arguments: dict[str, Any] = dict(self.arguments)
        return create_model(self.name, **arguments)


def memory_tool(function: Callable[..., Json]) -> Tool:
    return replace(MemoryTool(**vars(tool(GROUP)(function))), prepare=Writer.index_substrings)


def _path(steps: tuple[int | str, ...]) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps).lstrip(".")[:100]


def _inlined(schema: Any, definitions: Json) -> Any:
    """Without references, which some clients refuse, or titles, which cost tokens."""
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return _inlined(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    return {key: _inlined(part, definitions) for key, part in schema.items() if key != "title"}
