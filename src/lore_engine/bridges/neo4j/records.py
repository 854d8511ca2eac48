"""Nodes and relationships as a push means them to be, and the marks by which it knows its own."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

Properties = dict[str, Any]

OURS = "LoreEngine"
"""The label of every pushed node."""
SECRET_KEYS = "lore_secret"
"""Lists the properties of a node that hold something secret."""


class Node(NamedTuple):
    key: str
    labels: Sequence[str]
    properties: Properties


class Relationship(NamedTuple):
    key: str
    start: str
    type: str
    end: str
    properties: Properties


def token(text: str) -> str:
    """A label, a type or a property's name. Neo4j takes any text for one, but for this character."""
    return text.replace("\0", "\N{REPLACEMENT CHARACTER}")


def storable(properties: Mapping[str, Any]) -> Properties:
    """Neo4j holds no nulls or maps, and no list of mixed kinds."""
    return {token(key): _storable(value) for key, value in properties.items() if value not in (None, "", [])}


def _storable(value: Any) -> Any:
    if not isinstance(value, list):
        return _as_text(value) if isinstance(value, dict) else value
    kinds = set(map(type, value))
    return value if len(kinds) == 1 and kinds <= {str, int, float, bool} else list(map(_as_text, value))


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
