"""The nine tools of the reference memory server, under its names for them and their arguments."""

# ruff: noqa: N803

from collections.abc import Callable
from typing import Annotated, TypeVar

from pydantic import Field

from lore_engine.ingest.drafts import Draft
from lore_engine.ingest.remembering import Remembering
from lore_engine.model.graph import Addition, Deletion, GraphEntity, GraphRelation
from lore_engine.queries import graph
from lore_engine.queries.paging import Json
from lore_engine.tools.memory_tool import Reply, memory_tool
from lore_engine.tools.tool import Access
from lore_engine.tools.write import MOST_ITEMS
from lore_engine.view.view import View

Drafting = Callable[[Remembering], Draft | None]
Item = TypeVar("Item")
Many = Annotated[list[Item], Field(max_length=MOST_ITEMS)]
Names = Annotated[Many[str], Field(description="Each exactly as it is spelled, capitals included.")]


def _added(access: Access, action: str, key: str, drafting: Drafting) -> Json:
    result: Json = {}

    def draft(remembering: Remembering) -> Draft | None:
        result[key] = remembering.added
        return drafting(remembering)

    written = access.writer.revise(
        action, access.setting, lambda session, view: draft(Remembering(session, view))
    )
    if written.proposals:
        return Reply(result | {"note": "None of it shows in the graph until the author accepts it."})
    return Reply(result, key)


def _deleted(access: Access, what: str, drafting: Drafting) -> Json:
    access.writer.revise(
        f"delete_{what}", access.setting, lambda session, view: drafting(Remembering(session, view))
    )
    return Reply({"success": True, "message": f"{what.title()} deleted successfully"}, "message")


@memory_tool
def create_entities(access: Access, entities: Many[GraphEntity]) -> Json:
    """Add entities to the knowledge graph, each with a type and observations: short facts about it.
    One whose name is taken is skipped, so use add_observations for those. Gives the ones that are new.
    """
    return _added(access, "create_entities", "entities", lambda memory: memory.create_entities(entities))


@memory_tool
def create_relations(access: Access, relations: Many[GraphRelation]) -> Json:
    """Link entities of the knowledge graph, `from` one name `to` another. Word each relationType in the
    active voice, such as works_at. Gives the relations that are new.
    """
    return _added(access, "create_relations", "relations", lambda memory: memory.create_relations(relations))


@memory_tool
def add_observations(access: Access, observations: Many[Addition]) -> Json:
    """Add facts to entities that are in the knowledge graph already. If one is not, nothing is written."""
    return _added(access, "add_observations", "results", lambda memory: memory.add_observations(observations))


@memory_tool
def delete_entities(access: Access, entityNames: Names) -> Json:
    """Remove entities from the knowledge graph, with every relation from or to them."""
    return _deleted(access, "entities", lambda memory: memory.delete_entities(entityNames))


@memory_tool
def delete_observations(access: Access, deletions: Many[Deletion]) -> Json:
    """Remove observations from entities of the knowledge graph. Give the exact text of each."""
    return _deleted(access, "observations", lambda memory: memory.delete_observations(deletions))


@memory_tool
def delete_relations(access: Access, relations: Many[GraphRelation]) -> Json:
    """Remove relations from the knowledge graph. Their entities stay."""
    return _deleted(access, "relations", lambda memory: memory.delete_relations(relations))


@memory_tool
def read_graph(view: View) -> Json:
    """Every entity and relation of the knowledge graph. For a part of it, use search_nodes or open_nodes."""
    return graph.whole(view)


@memory_tool
def search_nodes(
    view: View, query: Annotated[str, Field(description="Looked for as one piece of text, in any case.")]
) -> Json:
    """The entities of the knowledge graph whose name, type or observations hold some text, with the
    relations from or to them.
    """
    return graph.holding(view, query)


@memory_tool
def open_nodes(view: View, names: Names) -> Json:
    """The entities of the knowledge graph that have these names, with the relations from or to them."""
    return graph.named(view, names)
