"""Fitting YAML to a pydantic model, with each mistake on its line and in an author's words."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from lore_engine.formats.nodes import Node
from lore_engine.model.names import unknown
from lore_engine.model.problem import Problems

_SHAPES = {
    **dict.fromkeys(("model_type", "dict_type"), "`key: value` pairs"),
    **dict.fromkeys(("tuple_type", "list_type"), "a list, such as [a, b]"),
    **dict.fromkeys(("int_type", "int_parsing"), "a whole number"),
    **dict.fromkeys(("bool_type", "bool_parsing"), "true or false"),
    "string_type": "one piece of text",
}

Model = TypeVar("Model", bound=BaseModel)


def validated(model: type[Model], node: Node, problems: Problems) -> Model | None:
    """The model that a node describes; or None, with each mistake reported on its line."""
    try:
        return model.model_validate(_without_blanks(node.plain(), model))
    except ValidationError as failure:
        for error in failure.errors():
            problems.error(node.line_of(error["loc"]), _message(model, error))
        return None


def _without_blanks(data: Any, model: type[BaseModel]) -> Any:
    """A key with nothing after it means its default. Not so a pattern's `secret`, which must fail closed."""
    if isinstance(data, dict):
        is_pattern = "path" in data or "name" in data
        known = {key for key in _keys(model) if not (is_pattern and key == "secret")}
        kept = {key: value for key, value in data.items() if value is not None or key not in known}
        return {key: _without_blanks(value, model) for key, value in kept.items()}
    return [_without_blanks(item, model) for item in data] if isinstance(data, list) else data


def _message(model: type[BaseModel], error: ErrorDetails) -> str:
    path = error["loc"]
    key = next((step for step in reversed(path) if isinstance(step, str)), "")
    if error["type"] == "extra_forbidden":
        return unknown("key", key, _keys(_model_at(model, path[:-1]), nested=False))
    if error["type"] == "missing":
        return f"`{key}` is missing; add it"
    what = f"`{key}`" if key else "the file"
    if path and isinstance(path[-1], int):
        what = f"each item of {what}"
    if error["type"] == "string_pattern_mismatch" and "A-Z" in error["msg"]:
        return f"{what} must begin with a letter, and have only A to Z, digits and _"
    if shape := _SHAPES.get(error["type"]):
        return f"{what} must be {shape}"
    return f"{what}: {error['msg'].removeprefix('Value error, ').replace('Input should', 'it must')}"


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)


def _model_at(model: type[BaseModel], path: tuple[str | int, ...]) -> type[BaseModel]:
    for step in path:
        if field := model.model_fields.get(str(step)):
            model = next(_models_in(field.annotation), model)
    return model


@lru_cache
def _keys(model: type[BaseModel], nested: bool = True) -> tuple[str, ...]:
    keys = [field.alias or name for name, field in model.model_fields.items()]
    for field in model.model_fields.values() if nested else ():
        keys += [key for inner in _models_in(field.annotation) if inner is not model for key in _keys(inner)]
    return tuple(keys)
