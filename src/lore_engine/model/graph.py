"""Entities and relations in the shapes that MCP memory servers give them."""

from typing import Any, NotRequired

from typing_extensions import TypedDict

METADATA = "metadata"


class GraphEntity(TypedDict):
    name: str
    entityType: str
    observations: list[str]
    metadata: NotRequired[dict[str, Any]]


GraphRelation = TypedDict(
    "GraphRelation", {"from": str, "to": str, "relationType": str, "metadata": NotRequired[dict[str, Any]]}
)


class Addition(TypedDict):
    entityName: str
    contents: list[str]


class Deletion(TypedDict):
    entityName: str
    observations: list[str]


def triple(relation: GraphRelation) -> tuple[str, str, str]:
    """What makes two relations the same."""
    return relation["from"], relation["relationType"], relation["to"]
