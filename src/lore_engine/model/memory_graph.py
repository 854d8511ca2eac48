"""Entities and relations in the JSON shapes that MCP memory servers use."""

from typing import Annotated, Any, NotRequired

from pydantic import AfterValidator
from typing_extensions import TypedDict

METADATA = "metadata"
_DEEPEST = 50
"""Limit: Levels of `metadata` in a memory. A deeper record in a file is passed over."""


def shallow(metadata: Any) -> Any:
    """Returns metadata unchanged, or raises `ValueError` if it nests too deep to be sent in an answer."""
    level = [metadata]
    for _ in range(_DEEPEST):
        groups = (one.values() if isinstance(one, dict) else one for one in level)
        level = [part for group in groups for part in group if isinstance(part, dict | list)]
        if not level:
            return metadata
    raise ValueError(f"its `{METADATA}` nests more than {_DEEPEST} deep; flatten it")


Metadata = Annotated[dict[str, Any], AfterValidator(shallow)]


class GraphEntity(TypedDict):
    name: str
    entityType: str
    observations: list[str]
    metadata: NotRequired[Metadata]


GraphRelation = TypedDict(
    "GraphRelation", {"from": str, "to": str, "relationType": str, "metadata": NotRequired[Metadata]}
)


class Addition(TypedDict):
    entityName: str
    contents: list[str]


class Deletion(TypedDict):
    entityName: str
    observations: list[str]


def triple(relation: GraphRelation) -> tuple[str, str, str]:
    """Returns a relation's identity: two with the same triple are the same."""
    return relation["from"], relation["relationType"], relation["to"]
