"""Reads typed values and pydantic models out of nodes, reporting each mistake on its line in plain words."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from lore_engine.formats.secrecy.marks import HIDING_KEYS, means_to_hide
from lore_engine.formats.yaml.nodes import Node
from lore_engine.model.claim import RESERVED_PREFIX
from lore_engine.model.names import misspelling_of, snake, unknown
from lore_engine.model.problem import Problems

Fields = dict[str, Node]
Keys = tuple[str, ...]

LONGEST_NAME = 500
"""Limit: Characters of a name, id, type or reference. In another program's file a longer one is cut, or its
row is left out."""

SYNONYMS = {
    "alias": "aliases",
    "observation": "observations",
    "birth": "born",
    "death": "died",
    "resurrection": "revived",
    "predicate": "relation",
    "relationship": "relation",
}
"""Vocabulary: These keys stand for others."""

_ANCHOR_PREFIXES = ("_", ".", "x-", "$")
"""Vocabulary: A top-level key that begins with one of these is skipped, so it can hold YAML anchors."""

_SHAPES = {
    **dict.fromkeys(("model_type", "dict_type"), "`key: value` pairs"),
    **dict.fromkeys(("tuple_type", "list_type"), "a list, such as [a, b]"),
    **dict.fromkeys(("int_type", "int_parsing"), "a whole number"),
    **dict.fromkeys(("bool_type", "bool_parsing"), "true or false"),
    "string_type": "one piece of text",
}

Model = TypeVar("Model", bound=BaseModel)


class FieldReader:
    """Reads mappings and short texts out of nodes, and reports those of the wrong shape."""

    def __init__(self, problems: Problems) -> None:
        self.problems = problems

    def mapping(self, node: Node, what: str, known: Keys, guarded: Keys = ()) -> Fields:
        """A mapping's fields, the known ones under their usual spelling.

        Other keys are the author's own, unless they are meant to hide, or a slip away from a guarded one.
        """
        if not isinstance(node.value, dict):
            self.problems.error(node.line, f"{what} must be `key: value` pairs, not {_described(node)}")
            return {}
        fields: Fields = {}
        for written, child in node.value.items():
            key, mistake = (written, "") if written in known else _key(written, known, guarded)
            if mistake:
                self.problems.error(child.line, mistake)
            elif key in fields:
                self.problems.error(child.line, f'"{key}" is given twice; keep one')
            elif key in HIDING_KEYS and not child.value:
                self.problems.error(
                    child.line, f"`{key}` is empty; fill it in, indent what is under it, or drop it"
                )
            elif child.value is not None:
                fields[key] = child
        return fields

    def closed_mapping(self, node: Node, what: str, known: Keys) -> Fields:
        """The fields of a mapping that may have no keys but these."""
        if not isinstance(node.value, dict):
            return self.mapping(node, what, known)
        for key, child in node.value.items():
            if snake(key) not in known:
                self.problems.error(child.line, unknown("key", key, known))
        rest = {key: child for key, child in node.value.items() if snake(key) in known}
        return self.mapping(Node(rest, node.line), what, known)

    def text(self, node: Node | None, what: str) -> str:
        """One name, date or other short text; empty if it is absent."""
        if node is None or node.value is None:
            return ""
        value = node.value if isinstance(node.value, str) else unlinked(node).value
        if not isinstance(value, str):
            self.problems.error(
                node.line, f"{what} must be one piece of text, not {_described(node)}; give one"
            )
        elif len(value) > LONGEST_NAME:
            self.problems.error(node.line, f"{what} is over {LONGEST_NAME} characters; shorten it")
        else:
            return value.strip()
        return ""

    def required(self, fields: Fields, key: str, what: str, line: int) -> str:
        text = self.text(fields.get(key), f"`{key}`")
        if not text and (key not in fields or not str(fields[key].value).strip()):
            self.problems.error(line, f"{what} has no `{key}`; add one")
        return text


@lru_cache(maxsize=4096)
def _key(written: str, known: Keys, guarded: Keys) -> tuple[str, str]:
    """The key to file a field under, and what is wrong with it, if anything."""
    key = snake(written)
    if (usual := SYNONYMS.get(key, key)) in known:
        return usual, ""
    if key.startswith(RESERVED_PREFIX):
        return written, f'keys that begin "{RESERVED_PREFIX}" are reserved; rename "{written}"'
    if meant := misspelling_of(key, guarded):
        return written, f'unknown key "{written}"; did you mean "{meant}"? If not, rename it'
    if means_to_hide(written):
        return written, f'"{written}" hides nothing here; use `secret`, or rename it if it is public'
    return written, ""


def is_free(key: str, known: Keys, guarded: Keys) -> bool:
    """Whether a key is read as an author's own, just as it is spelled."""
    return key not in known and _key(key, known, guarded) == (key, "")


def hides_within(node: Node) -> bool:
    if isinstance(node.value, dict):
        return any(means_to_hide(key) or hides_within(child) for key, child in node.value.items())
    return isinstance(node.value, list) and any(map(hides_within, node.value))


def items(node: Node | None) -> list[Node]:
    """A list's items. One item may stand alone."""
    if node is None or node.value is None:
        return []
    if not isinstance(node.value, list):
        return [node]
    if (link := unlinked(node)) is not node:
        return [link]
    return [unlinked(item) for item in node.value if item.value is not None]


def unlinked(node: Node) -> Node:
    """Returns `[[Vex]]` as the text `Vex`. It is a link to whoever typed it, but a list in a list to YAML."""
    match node.value:
        case [Node([Node(str() as name)])]:
            return Node(name, node.line)
    return node


def without(fields: Fields, keys: Collection[str]) -> Fields:
    return {key: node for key, node in fields.items() if key not in keys}


def without_anchor_holders(document: Node) -> Node:
    """A document less the top-level keys that are there only for aliases, or an editor, to use."""
    if not isinstance(document.value, dict):
        return document
    holders = {key for key in document.value if key.startswith(_ANCHOR_PREFIXES) and not means_to_hide(key)}
    return Node(without(document.value, holders), document.line)


def _described(node: Node) -> str:
    if isinstance(node.value, str):
        return f'the text "{node.value[:40]}"'
    return "a list" if isinstance(node.value, list) else "a mapping"


def validated(model: type[Model], node: Node, problems: Problems) -> Model | None:
    """The model that a node describes; or None, with each mistake reported on its line."""
    try:
        return model.model_validate(_without_blanks(node.plain(), model))
    except ValidationError as failure:
        for error in failure.errors():
            problems.error(node.line_of(error["loc"]), _message(model, error))
        return None


def _without_blanks(data: Any, model: type[BaseModel]) -> Any:
    """Drops empty keys, so that they take their defaults. A pattern's `secret` stays, to fail closed."""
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
