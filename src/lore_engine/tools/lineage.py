"""The tools for family trees."""

from typing import Annotated

from pydantic import Field

from lore_engine.queries import kinship as kin
from lore_engine.queries import lineage as family
from lore_engine.queries.empty import IfEmpty
from lore_engine.queries.paging import Json, Page
from lore_engine.tools.relevance import (
    has_bloodlines,
    has_kin,
    has_lineages,
    has_parents,
)
from lore_engine.tools.shapes import (
    NAMED,
    NUMBER,
    TEXT,
    list_of,
    page_of,
    record,
)
from lore_engine.tools.tool import Name, Time, tool, when
from lore_engine.view.view import View

Generations = Annotated[int, Field(ge=1, description="How far to go. Default: all the way.")]
_RELATIVE = record(name=TEXT, generation=NUMBER)


@tool(
    "lineage",
    IfEmpty(["ancestors"], "parent", ["person"]),
    listed_if=has_parents,
    gives=page_of("ancestors", _RELATIVE),
)
def ancestors_of(view: View, page: Page, person: Name, generations: Generations | None = None) -> Json:
    """A person's parents, grandparents and so on, nearest first."""
    return family.relatives(view, person, "ancestors", generations, page)


@tool(
    "lineage",
    IfEmpty(["descendants"], "child", ["person"]),
    listed_if=has_parents,
    gives=page_of("descendants", _RELATIVE),
)
def descendants_of(view: View, page: Page, person: Name, generations: Generations | None = None) -> Json:
    """A person's children, grandchildren and so on, nearest first."""
    return family.relatives(view, person, "descendants", generations, page)


@tool(
    "lineage",
    IfEmpty(["kin"], "kinship", ["a", "b"]),
    listed_if=has_kin,
    gives=record(kin=list_of(record(term=TEXT))),
)
def kinship(view: View, a: Name, b: Name, at_time: Time | None = None) -> Json:
    """What a is to b, nearest first: aunt, stepson, second cousin once removed."""
    return kin.kinship(view, a, b, when(view, at_time))


@tool("lineage", listed_if=has_bloodlines, gives=page_of("members", NAMED))
def lineage_of(view: View, page: Page, person: Name) -> Json:
    """The bloodline that a person belongs to, and its members, eldest first."""
    return family.lineage_of(view, person, page)


@tool(
    "lineage", IfEmpty(["lineages", "members"], "bloodline with members", ["lineage"]), listed_if=has_lineages
)
def list_lineage(view: View, page: Page, lineage: Name | None = None) -> Json:
    """The members of a bloodline, eldest first. With no lineage, all the bloodlines."""
    return family.list_lineage(view, lineage, page)
