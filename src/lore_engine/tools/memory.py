"""The nine tools of the reference MCP memory server, with its names, arguments and results."""

# ruff: noqa: N803

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, Field, ValidationError, create_model
from pydantic_core import to_json

from lore_engine.model.memory_graph import Addition, Deletion, GraphEntity, GraphRelation
from lore_engine.model.problem import BadCallError
from lore_engine.queries import memory_graph
from lore_engine.queries.paging import Answer, Json
from lore_engine.tools.shapes import (
    ANY_KEYS,
    FLAG,
    TEXT,
    TEXTS,
    list_of,
    record,
)
from lore_engine.tools.tool import ADDS_ONCE, CHANGES_ONCE, Access, Effect, Preparation, Tool, tool
from lore_engine.tools.write import MOST_ITEMS
from lore_engine.view.view import View
from lore_engine.writes.edits import Edit
from lore_engine.writes.memory import MemoryEdits
from lore_engine.writes.writer import Writer

GROUP = "memory"

MakeEdit = Callable[[MemoryEdits], Edit | None]
Item = TypeVar("Item")
Many = Annotated[list[Item], Field(max_length=MOST_ITEMS)]
Names = Annotated[Many[str], Field(description="Each exactly as it is spelled, capitals included.")]
_ENTITIES = list_of(record(name=TEXT, entityType=TEXT, observations=TEXTS))
_RELATIONS = list_of(record(**{"from": TEXT}, to=TEXT, relationType=TEXT))
_GRAPH = record(entities=_ENTITIES, relations=_RELATIONS)
_DELETED = record(success=FLAG, message=TEXT)


class _Reply(Answer):
    """A result that gives only one of its parts as text, for clients that read no structured content."""

    def __init__(self, result: Json, shown: str | None = None) -> None:
        super().__init__(result)
        self._shown = result[shown] if shown else result

    @cached_property
    def text(self) -> str:
        return self._shown if isinstance(self._shown, str) else to_json(self._shown, indent=2).decode()


@dataclass(frozen=True)
class _MemoryTool(Tool):
    """A tool like the reference server's: text is not trimmed, extra arguments pass, answers have no cap."""

    @cached_property
    def schema(self) -> Json:
        whole = self._own_model.model_json_schema()
        return dict(_inlined(whole, whole.pop("$defs", {})))

    def _answer(self, result: Json) -> Answer:
        return _Reply(result)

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


def _memory_tool(gives: Json, effect: Effect = CHANGES_ONCE) -> Callable[[Callable[..., Json]], Tool]:
    declare = tool(GROUP, effect=effect, gives=gives, prepare=Preparation(Writer.index_substrings))
    return lambda function: _MemoryTool(**vars(declare(function)))


def _path(steps: tuple[int | str, ...]) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps).lstrip(".")[:100]


def _inlined(schema: Any, definitions: Json) -> Any:
    """Returns a schema without references, which some clients refuse, or titles, which cost tokens."""
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return _inlined(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    if schema.get("type") == "object" and "properties" not in schema:
        return ANY_KEYS
    return {key: _inlined(part, definitions) for key, part in schema.items() if key != "title"}


def _added(access: Access, action: str, key: str, make_edit: MakeEdit) -> Json:
    result: Json = {}

    def make(edits: MemoryEdits) -> Edit | None:
        result[key] = edits.added
        return make_edit(edits)

    written = access.writer.revise(
        action, access.setting, lambda session, view: make(MemoryEdits(session, view))
    )
    if written.proposals:
        return _Reply(result | {"note": "None of it shows in the graph until the author accepts it."})
    return _Reply(result, key)


def _deleted(access: Access, what: str, make_edit: MakeEdit) -> Json:
    access.writer.revise(
        f"delete_{what}", access.setting, lambda session, view: make_edit(MemoryEdits(session, view))
    )
    return _Reply({"success": True, "message": f"{what.title()} deleted successfully"}, "message")


@_memory_tool(record(entities=_ENTITIES), ADDS_ONCE)
def create_entities(access: Access, entities: Many[GraphEntity]) -> Json:
    """Add entities to the knowledge graph, each with a type and observations: short facts about it.
    One whose name is taken is skipped, so use add_observations for those. Gives the ones that are new.
    """
    return _added(access, "create_entities", "entities", lambda memory: memory.create_entities(entities))


@_memory_tool(record(relations=_RELATIONS), ADDS_ONCE)
def create_relations(access: Access, relations: Many[GraphRelation]) -> Json:
    """Link entities of the knowledge graph, `from` one name `to` another. Word each relationType in the
    active voice, such as works_at. Gives the relations that are new.
    """
    return _added(access, "create_relations", "relations", lambda memory: memory.create_relations(relations))


@_memory_tool(record(results=list_of(record(entityName=TEXT, addedObservations=TEXTS))), ADDS_ONCE)
def add_observations(access: Access, observations: Many[Addition]) -> Json:
    """Add facts to entities that are in the knowledge graph already. If one is not, nothing is written."""
    return _added(access, "add_observations", "results", lambda memory: memory.add_observations(observations))


@_memory_tool(_DELETED)
def delete_entities(access: Access, entityNames: Names) -> Json:
    """Remove entities from the knowledge graph, with every relation from or to them."""
    return _deleted(access, "entities", lambda memory: memory.delete_entities(entityNames))


@_memory_tool(_DELETED)
def delete_observations(access: Access, deletions: Many[Deletion]) -> Json:
    """Remove observations from entities of the knowledge graph. Give the exact text of each."""
    return _deleted(access, "observations", lambda memory: memory.delete_observations(deletions))


@_memory_tool(_DELETED)
def delete_relations(access: Access, relations: Many[GraphRelation]) -> Json:
    """Remove relations from the knowledge graph. Their entities stay."""
    return _deleted(access, "relations", lambda memory: memory.delete_relations(relations))


@_memory_tool(_GRAPH)
def read_graph(view: View) -> Json:
    """Every entity and relation of the knowledge graph. For a part of it, use search_nodes or open_nodes."""
    return memory_graph.whole(view)


@_memory_tool(_GRAPH)
def search_nodes(
    view: View, query: Annotated[str, Field(description="Looked for as one piece of text, in any case.")]
) -> Json:
    """The entities of the knowledge graph whose name, type or observations hold some text, with the
    relations from or to them.
    """
    return memory_graph.holding(view, query)


@_memory_tool(_GRAPH)
def open_nodes(view: View, names: Names) -> Json:
    """The entities of the knowledge graph that have these names, with the relations from or to them."""
    return memory_graph.named(view, names)
