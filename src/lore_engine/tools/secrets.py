"""The author's tools for secrets."""

from typing import Annotated

from pydantic import Field

from lore_engine.queries.paging import Json, Page
from lore_engine.queries.who_knows import knowers
from lore_engine.tools.tool import Access, Name, Text, Time, tool, when
from lore_engine.tools.write import outcome
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View
from lore_engine.writes.reveal import reveal_edit


@tool("checks")
def who_knows(
    snapshot: Snapshot,
    view: View,
    page: Page,
    subject: Name,
    relation: Annotated[Text, Field(description="A relation, or a key such as alias or died.")] | None = None,
    object: Text | None = None,
    at_time: Time | None = None,
) -> Json:
    """Who knows a secret fact, or with subject alone a secret entity: each with why, and since when. Also
    who believes it, if it is a rumour, and where the reader is told. Default time: now.
    """
    return knowers(snapshot, view, subject, relation, object, when(view, at_time), page)


@tool("write")
def reveal(
    access: Access,
    id: Annotated[Text, Field(description="The id of a fact, a belief or an entity.")],
    to: Annotated[Text, Field(description="A character, a group, or a tier such as public.")],
    at: Annotated[Text, Field(description="When they learn it. Default: now.")] | None = None,
) -> Json:
    """Let a character, group or tier in on a secret fact or entity, from a time on."""
    notes: list[str] = []
    written = access.writer.revise(
        "reveal", access.setting, lambda session, view: reveal_edit(session, view, id, to, at, notes)
    )
    return outcome(access, written._replace(warnings=[*written.warnings, *notes]))
