"""The tool that lists what waits for review, and decides on it a group at a time."""

from itertools import islice
from typing import Annotated, Literal

from pydantic import Field, WithJsonSchema

from lore_engine.model.problem import BadCallError
from lore_engine.queries.paging import Json, Page
from lore_engine.tools.relevance import (
    has_proposals,
)
from lore_engine.tools.tool import CHANGES_ONCE, Access, Text, tool
from lore_engine.tools.write import MOST_ITEMS, outcome
from lore_engine.writes.review import Group, GroupDecision
from lore_engine.writes.waiting import Waiting

_MOST_GROUPS = 150
_MOST_LISTED = 100
_MOST_LEFT = 30
Ids = Annotated[
    list[Text], Field(max_length=MOST_ITEMS), WithJsonSchema({"type": "array", "items": {"type": "string"}})
]


@tool("write", listed_if=has_proposals, effect=CHANGES_ONCE)
def review_proposals(
    access: Access,
    decision: Literal["accept", "reject"] | None = None,
    chapter: Text | None = None,
    character: Text | None = None,
    ids: Ids | None = None,
) -> Json:
    """List proposals, or decide on a group if the author says to."""
    if not decision:
        return _listed(access, chapter, character)
    if not (chapter or character or ids):
        raise BadCallError("say which proposals: give a chapter, a character or ids")
    made = GroupDecision(decision, Group(chapter, character, ids or ()))
    written = access.writer.revise("review", access.setting, made.edit)
    left = [{"id": one, "why": why} for one, why in islice(made.left.items(), _MOST_LEFT)]
    return outcome(access, written._replace(claim_ids=[])) | {"decided": made.decided, "left_waiting": left}


def _listed(access: Access, chapter: str | None, character: str | None) -> Json:
    with access.views.snapshot() as snapshot:
        waiting = Waiting(snapshot.revisions, snapshot.view(access.setting))
        chosen = waiting.group(chapter, character)
        result: Json = {"total": len(chosen)}
        if not (chapter or character):
            counts = {"by_chapter": waiting.by_chapter(), "by_character": waiting.by_character()}
            result |= {key: dict(islice(one.items(), _MOST_GROUPS)) for key, one in counts.items()}
        result["proposals"] = Page(_MOST_LISTED).take(
            chosen, lambda some: [one.as_json() | {"chapter": waiting.chapter_of(one)} for one in some], 0.5
        )
    if len(result["proposals"]) < len(chosen):
        result["note"] = "These are the first. Give a chapter, a character or both to see others."
    return result
