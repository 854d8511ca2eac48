"""The tools that list what waits for review, and decide on it a group at a time."""

from typing import Annotated, Literal

from pydantic import Field

from lore_engine.model.problem import BadCallError
from lore_engine.queries.paging import Json, Page
from lore_engine.tools.tool import Access, Name, Text, tool
from lore_engine.tools.write import MOST_ITEMS, outcome
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View
from lore_engine.writes.review import Group, GroupDecision
from lore_engine.writes.waiting import Waiting

_MOST_GROUPS = 150
_MOST_LEFT = 30


@tool("checks")
def list_proposals(
    snapshot: Snapshot, view: View, page: Page, chapter: Text | None = None, character: Name | None = None
) -> Json:
    """What waits for the author's review, with counts by chapter and by character."""
    waiting = Waiting(snapshot.revisions, view)
    chosen = waiting.group(chapter, character)
    counts = {"by_chapter": waiting.by_chapter(), "by_character": waiting.by_character()}
    groups = {
        key: dict(list(one.items())[:_MOST_GROUPS])
        for key, one in counts.items()
        if not (chapter or character)
    }
    shown = page.take(
        chosen, lambda some: [one.as_json() | {"chapter": waiting.chapter_of(one)} for one in some], 0.5
    )
    return page.finish({"total": len(chosen), **groups, "proposals": shown})


@tool("write")
def review_proposals(
    access: Access,
    decision: Literal["accept", "reject"],
    chapter: Text | None = None,
    character: Name | None = None,
    ids: Annotated[list[Text], Field(max_length=MOST_ITEMS)] | None = None,
) -> Json:
    """Accept or reject a group of proposals as one revision. Call it only when the author has said to."""
    if not (chapter or character or ids):
        raise BadCallError("say which proposals: give a chapter, a character or ids")
    made = GroupDecision(decision, Group(chapter, character, ids or ()))
    written = access.writer.revise("review", access.setting, made.edit)
    left = [{"id": one, "why": why} for one, why in list(made.left.items())[:_MOST_LEFT]]
    return outcome(access, written._replace(claim_ids=[])) | {"decided": made.decided, "left_waiting": left}
