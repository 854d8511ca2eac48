"""The tools for scenes, and for the order of moments."""

from typing import Annotated

from pydantic import Field

from lore_engine.queries.empty import IfEmpty
from lore_engine.queries.paging import Json, Page
from lore_engine.queries.story import comparison, scenes
from lore_engine.queries.story import recap as recaps
from lore_engine.tools.relevance import (
    has_scenes,
    has_times,
)
from lore_engine.tools.shapes import (
    TEXT,
    page_of,
    record,
)
from lore_engine.tools.tool import Name, Text, Time, tool
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View


@tool(
    "story",
    IfEmpty(["scenes"], "such scene", ["entity"]),
    listed_if=has_scenes,
    gives=page_of("scenes", record(scene=TEXT)),
)
def list_scenes(
    view: View,
    page: Page,
    story: Annotated[Text, Field(description="A book, campaign, part or chapter.")] | None = None,
    entity: Name | None = None,
) -> Json:
    """Scenes in telling order, with when, where and who. With entity, those where it is present or named:
    for "when did we first or last meet X?".
    """
    return scenes.list_scenes(view, story, entity, page)


@tool(
    "story",
    IfEmpty(
        ["introduced", "began", "ended", "learned", "text"],
        "text or change",
        advice="`list_scenes` gives the other scenes.",
    ),
    listed_if=has_scenes,
)
def recap(
    snapshot: Snapshot,
    view: View,
    page: Page,
    scene: Annotated[Text, Field(description="Such as chapter 12, session 7, or a title.")],
    since: Annotated[Text, Field(description="The first scene of a longer stretch.")] | None = None,
) -> Json:
    """What happened in a chapter, session or scene: who was introduced, what began and ended, which secrets
    were learned, and its text.
    """
    return recaps.recap(snapshot, view, scene, since, page)


@tool("story", listed_if=has_times, gives=record(a=TEXT, b=TEXT, order=TEXT))
def compare_times(view: View, a: Time, b: Time) -> Json:
    """Which of two dates, scenes or events is first, and why? Gives the days from its end to the other's start."""
    return comparison.compare_times(view, view.date(a), view.date(b))
