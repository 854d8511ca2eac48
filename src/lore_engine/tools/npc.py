"""The tool for speaking as a character."""

from typing import Annotated

from pydantic import Field

from lore_engine.queries.character.answer import brief
from lore_engine.queries.character.knowledge import Knowledge
from lore_engine.queries.character.persona import persona
from lore_engine.queries.paging import Json
from lore_engine.queries.templates.character import looked_up, no_access
from lore_engine.tools.shapes import (
    NAMED,
    TEXT,
    record,
)
from lore_engine.tools.tool import Name, Text, Time, tool, when
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View


@tool("npc", gives=record(answer=TEXT, npc=NAMED))
def query_as_npc(
    snapshot: Snapshot,
    view: View,
    npc_name: Name,
    question: Annotated[Text, Field(description="What they are asked, in plain words.")],
    at_time: Time | None = None,
) -> Json:
    """Who a character is, how they speak, and what they know that bears on a question, at a time (default: now).
    To speak as them, call only this: other tools know more than they do. If the answer is unknown or no_access
    they do not know: do not guess. They may believe things that are false.
    """
    character = view.entities.asked(npc_name)
    their_view = snapshot.through(view, character, when(view, at_time))
    if refusal := no_access(their_view, character.key, question, tells_tier=snapshot.viewer.is_author):
        return refusal | {"npc": persona(their_view, their_view.entities[character.key])}
    knowledge = Knowledge(their_view, view, character.key, snapshot.audiences())
    return looked_up(their_view, question, brief(knowledge, question))
