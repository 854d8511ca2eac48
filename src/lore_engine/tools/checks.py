"""The tools that find inconsistencies, in the world or in a draft."""

from typing import Annotated, Any

from pydantic import Field, StringConstraints, WithJsonSchema

from lore_engine.checks.rule import Kind
from lore_engine.prose.drafts.book.check import check_book
from lore_engine.prose.drafts.book.choice import book_in, own_story
from lore_engine.prose.drafts.check import LONGEST_DRAFT, MOST_CLAIMS, check
from lore_engine.prose.drafts.stage import DraftInput
from lore_engine.queries import findings
from lore_engine.queries.paging import Json, Page
from lore_engine.tools.shapes import (
    ANY_KEYS,
    TEXT,
    list_of,
    page_of,
    record,
)
from lore_engine.tools.tool import Text, Time, tool
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View
from lore_engine.writes.dry_run import DryRun

_MOST_PRESENT = 500
_CLAIM_SHAPES = (
    "Each is {subject, relation, object}; {subject, relation: BORN or DIED}; {subject, property, value}, as for "
    "eyes or age; or {subject, knows: {subject, relation, object}}. Also: quote, at, valid_from, valid_until, "
    "scene. {scene, when, present, where} sets a book's scene."
)
_CLAIM = ANY_KEYS | record(subject=TEXT, relation=TEXT, object=TEXT, quote=TEXT)
Claims = Annotated[
    list[Any],
    Field(max_length=MOST_CLAIMS),
    WithJsonSchema(list_of(_CLAIM) | {"description": _CLAIM_SHAPES}),
]
_FINDINGS = page_of("violations", record(rule=TEXT, severity=TEXT, message=TEXT), count="count")


@tool("checks", gives=_FINDINGS)
def find_contradictions(snapshot: Snapshot, page: Page, setting: Text | None = None) -> Json:
    """Claims that cannot both be true: two values for one property, two holders at once, allies at war.
    To tell whether the lore is consistent, also call find_anachronisms, find_orphans and find_ontology_violations.
    """
    return findings.of_kind(snapshot, setting, Kind.CONTRADICTION, page)


@tool("checks", gives=_FINDINGS)
def find_anachronisms(snapshot: Snapshot, page: Page, setting: Text | None = None) -> Json:
    """Impossible or implausible dates: acting before birth or after death, parents too young or too old."""
    return findings.of_kind(snapshot, setting, Kind.ANACHRONISM, page)


@tool("checks", gives=_FINDINGS)
def find_orphans(snapshot: Snapshot, page: Page, setting: Text | None = None) -> Json:
    """Loose ends: names that are never defined or are ambiguous, and entities linked to nothing."""
    return findings.of_kind(snapshot, setting, Kind.ORPHAN, page)


@tool("checks", gives=_FINDINGS)
def find_ontology_violations(snapshot: Snapshot, page: Page, setting: Text | None = None) -> Json:
    """Relations between the wrong types, cycles, too many parents, and undeclared types and relations."""
    return findings.of_kind(snapshot, setting, Kind.ONTOLOGY, page)


@tool("checks")
def check_draft(
    snapshot: Snapshot,
    view: View,
    dry_run: DryRun,
    page: Page,
    text: Annotated[str, StringConstraints(strip_whitespace=False, max_length=LONGEST_DRAFT)] | None = None,
    at_time: Time | None = None,
    pov: Annotated[Text, Field(description="The point-of-view character.")] | None = None,
    claims: Claims | None = None,
    present: Annotated[list[Text], Field(max_length=_MOST_PRESENT, description="Who is there.")]
    | None = None,
    where: Text | None = None,
    scene: Annotated[Text, Field(description="What it replaces and takes keys from: chapter 12.")]
    | None = None,
    story: Text | None = None,
) -> Json:
    """Check a scene or a book (with no text, the world's) against canon, storing nothing: who cannot be there,
    misspelt names, secrets that pov cannot know. Give at_time or scene: prose is not read for dates. Pass what
    it asserts as claims, each with its quote, to run every rule on them. Tell the user what is under not_checked.
    """
    given = DraftInput(text or "", at_time, pov, claims or (), present, where, scene)
    book = own_story(view, given, story or "") if text is None else book_in(view, given, story or "")
    found = (
        check_book(snapshot, view, dry_run, book, given.claims)
        if book
        else check(snapshot, view, dry_run, given)
    )
    return page.finish(
        found._asdict() | {"problems": page.take(found.problems, list), "total": len(found.problems)}
    )
