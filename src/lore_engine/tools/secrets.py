"""The author's tools for secrets."""

from typing import Annotated

from pydantic import Field

from lore_engine.queries.paging import Json, Page
from lore_engine.queries.who_knows import knowers
from lore_engine.tools.relevance import (
    has_secrets,
)
from lore_engine.tools.tool import (
    Access,
    Name,
    Text,
    Time,
    tool,
    when,
)
from lore_engine.tools.write import cut_to_fit, outcome
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View
from lore_engine.writes.revealing import Request, Revealing


@tool("checks", listed_if=has_secrets)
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
    what hides it, who believes it if it is a rumour, and where the reader is told. For "does X, or the
    reader, know yet?". Either of relation and object may be left out. Default time: now.
    """
    return knowers(snapshot, view, subject, relation, object, when(view, at_time), page)


@tool("write", listed_if=has_secrets)
def reveal(
    access: Access,
    id: Annotated[Text, Field(description="The id of an entity, fact, belief, passage or paragraph.")],
    to: Annotated[Text, Field(description="A character, a group, or a tier such as public.")],
    at: Annotated[Text, Field(description="When they learn it. Default: now.")] | None = None,
    name_only: Annotated[bool, Field(description="Open an entity's name, and not its note.")] = False,
    dry_run: Annotated[bool, Field(description="Only report what would open.")] = False,
) -> Json:
    """Let a character, group or tier in on a secret, from a time on. Lists what opened, and what stayed
    hidden and why.
    """
    revealing = Revealing(access.writer, access.views, access.setting, Request(id, to, at, name_only))
    written, report = revealing.preview() if dry_run else revealing.commit()
    written = written._replace(warnings=[*report.warnings, *written.warnings])
    if dry_run:
        return cut_to_fit(
            {
                "dry_run": True,
                "revision": None,
                "summary": written.summary,
                **report.listed,
                "warnings": written.warnings,
            }
        )
    return cut_to_fit(outcome(access, written) | report.listed)
