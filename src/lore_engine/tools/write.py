"""The tools that change the world. Each call is one revision in the journal, and can be undone."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, WithJsonSchema

from lore_engine.ingest.report import Written
from lore_engine.model.claim import IDENTITY, OF_SCENES, TOLD
from lore_engine.model.revision import AMEND, SPLIT
from lore_engine.model.template import LOG_PREFIX
from lore_engine.prose import citing
from lore_engine.queries import findings, render
from lore_engine.queries.paging import LARGEST_RESULT, Json, Page, as_text
from lore_engine.queries.profile import dated_values
from lore_engine.tools.shapes import (
    ANY_KEYS,
    NUMBER,
    TEXT,
    TEXTS,
    list_of,
    record,
)
from lore_engine.tools.tool import ADDS, CHANGES_ONCE, Access, Name, Text, Time, tool
from lore_engine.view.snapshot import Snapshot
from lore_engine.writes import review
from lore_engine.writes.edits import Edit, EditBuilder
from lore_engine.writes.merging import merge
from lore_engine.writes.split import split

MOST_ITEMS = 10_000
"""Limit: Items in a write, or in a call to a memory tool."""

_LONGEST_VALUE = 100_000
"""Limit: Characters of a property's new value in a call."""
_MOST_RETRACTED = 1000
"""Limit: Ids in a retraction."""
_MOST_SHOWN = 20
_TRIPLE = ["subject", "relation", "object"]
_FACT = dict.fromkeys((*_TRIPLE, "valid_from", "valid_until", "at"), TEXT)
_ENTITY = dict.fromkeys(("name", "id", "type", "born", "died"), TEXT)
_SCENE = dict.fromkeys(("scene", "when", "pov", "where"), TEXT) | {"present": TEXTS}
_LISTS = dict.fromkeys(("aliases", "observations"), TEXTS)
WRITTEN = record(summary=TEXT, findings_caused=NUMBER, warnings=TEXTS)


def _list_of(properties: Json, required: list[str], description: str) -> WithJsonSchema:
    items = ANY_KEYS | record(**properties) | ({"required": required} if required else {})
    return WithJsonSchema(list_of(items) | {"description": description})


Entities = Annotated[
    list[Any],
    Field(max_length=MOST_ITEMS),
    _list_of(_ENTITY | _LISTS, [], "New entities, or additions to known ones. Any other key is a property."),
]
Facts = Annotated[
    list[Any],
    Field(max_length=MOST_ITEMS),
    _list_of(_FACT, ["subject"], "`at` sets both ends. Also: secret, believed_by, told, confidence, quote."),
]
Scenes = Annotated[
    list[Any],
    Field(max_length=MOST_ITEMS),
    _list_of(_SCENE, ["scene"], "`scene` is such as `chapter 3`. Also: flashback, thread, narrator, starts."),
]
FactId = Annotated[Text, Field(description="From find_facts, or entity_context with itemize.")]
Source = Annotated[Text, Field(description="Where this comes from, such as a chapter. It is cited.")]
End = Annotated[Text, Field(description='A date, "unknown", or "open" for none.')]


def outcome(access: Access, written: Written) -> Json:
    """Returns what a caller is told of a write: its revision, facts, findings and warnings."""
    result: Json = {"revision": written.revision, "summary": written.summary, **vars(written.counts)}
    page = Page(_MOST_SHOWN)
    with access.views.snapshot() as snapshot:
        result |= _findings_caused(snapshot, written.findings.caused, page)
        result["findings_resolved"] = len(written.findings.resolved)
        view = snapshot.view(access.setting)
        # Their ids are what a later amend_fact or retract_facts needs.
        facts = view.facts_of(written.claim_ids[: _MOST_SHOWN * 10])
        facts = [fact for fact in facts if not (fact.is_image or fact.predicate in OF_SCENES)]
        links = [fact for fact in facts if fact.is_relation]
        values = [
            fact
            for fact in facts
            if not (fact.is_relation or fact.predicate in IDENTITY or fact.predicate.startswith(LOG_PREFIX))
        ]
        result["facts"] = page.take(links, lambda chosen: render.facts(view, chosen), 0.5)
        result["values"] = page.take(values, lambda chosen: dated_values(view, chosen, None), 0.5)
    if written.proposals:
        result |= {
            "proposals": written.proposals[:100],
            "note": "None of it is canon until the author accepts it.",
        }
    return cut_to_fit(result | {"warnings": written.warnings[:10]})


def cut_to_fit(result: Json) -> Json:
    """Cuts a result's longest lists until it fits. The write has happened, so it is too late to refuse."""
    lists = [value for value in result.values() if isinstance(value, list)]
    while len(as_text(result)) >= LARGEST_RESULT:
        longest = max(lists, key=lambda items: len(as_text(items)))
        del longest[len(longest) // 2 :]
    return result


def _findings_caused(snapshot: Snapshot, keys: Collection[int], page: Page) -> Json:
    shown, count = findings.among(snapshot, keys, page)
    return {"findings": shown, "findings_caused": count}


def _revise(access: Access, action: str, make_edit: Callable[[EditBuilder], Edit]) -> Json:
    written = access.writer.revise(
        action, access.setting, lambda session, view: make_edit(EditBuilder(session, view))
    )
    return outcome(access, written)


def _record_cited(access: Access, cited: citing.Guarded, propose: bool) -> Json:
    written, refused = citing.record_all(access.writer, access.setting, cited, propose)
    result = outcome(access, written)
    return cut_to_fit(result | ({"refused": refused} if refused else {}))


@tool("write", effect=ADDS, gives=WRITTEN)
def record_facts(
    access: Access,
    entities: Entities | None = None,
    facts: Facts | None = None,
    source: Source | None = None,
    propose: Annotated[bool, Field(description="Hold it for the author's review.")] | None = None,
    scenes: Scenes | None = None,
) -> Json:
    """Add entities and facts to canon. It never ends or replaces an existing fact: when something has
    changed, first end the old fact with amend_fact, then record the new one. A bad item writes nothing.
    Read the findings in the result: they are the inconsistencies that this caused. If source is a passage's
    file:line, each fact must quote it, and is proposed or refused alone.
    """
    entities, facts, scenes = entities or [], facts or [], scenes or []
    given = {"entities": entities, "scenes": scenes, "facts": facts}
    if source and (cited := citing.guarded(access.views, access.setting, source, given)):
        return _record_cited(access, cited, propose is not False)
    return _revise(
        access, "record", lambda edits: edits.record(entities, facts, source or "", propose, scenes)
    )


@tool("write", gives=WRITTEN)
def amend_fact(
    access: Access,
    id: FactId,
    valid_until: End | None = None,
    valid_from: End | None = None,
    at: Time | None = None,
    subject: Name | None = None,
    relation: Text | None = None,
    object: Name | None = None,
    value: Annotated[Text, Field(max_length=_LONGEST_VALUE, description="For a property.")] | None = None,
    confidence: Annotated[float, Field(ge=0, le=1)] | None = None,
    told: Text | None = None,
    qualifiers: Annotated[dict[Text, Text], WithJsonSchema(ANY_KEYS)] | None = None,
    source: Source | None = None,
) -> Json:
    """End or correct a fact. When something stops being true (a reign ends, an alliance breaks), give
    valid_until: the fact stays true of its own time. Never retract it for that. What you leave out is
    kept. To change a party, give subject, relation and object together. The amended fact has a new id.
    """
    given: Json = {"valid_from": valid_from, "valid_until": valid_until, "at": at, "confidence": confidence}
    given |= {"subject": subject, "relation": relation, "object": object, "value": value}
    given |= {"qualifiers": (qualifiers or {}) | {TOLD: told} if told else qualifiers}
    changes = {key: change for key, change in given.items() if change is not None}
    return _revise(access, AMEND, lambda edits: edits.amend(id, changes, source or ""))


@tool("write", effect=CHANGES_ONCE, gives=WRITTEN)
def retract_facts(
    access: Access, ids: Annotated[list[FactId], Field(min_length=1, max_length=_MOST_RETRACTED)]
) -> Json:
    """Withdraw facts that were NEVER true: mistakes and retcons. They vanish from every point in time.
    If a fact was true and then stopped being so, do not retract it: end it with amend_fact(valid_until).
    """
    result = _revise(access, "retract", lambda edits: edits.retract(ids))
    return result | {"facts_retracted": len(set(ids))}


@tool("write", effect=CHANGES_ONCE, gives=WRITTEN)
def merge_entities(access: Access, keep: Name, drop: Name, confirm: bool | None = None) -> Json:
    """Join two records of one entity. What is said of drop is then said of keep, and both names
    resolve. If that hides one, it needs confirm.
    """
    return outcome(access, merge(access.writer, access.views, access.setting, keep, drop, bool(confirm)))


@tool("write", gives=WRITTEN)
def split_entity(
    access: Access, entity: Name, names: Annotated[list[Name], Field(max_length=100)] | None = None
) -> Json:
    """Part two entities that were wrongly made one. Give the other one's names, or none for the last merge."""
    written = access.writer.revise(
        SPLIT, access.setting, lambda session, view: split(session, view, entity, names or [])
    )
    return outcome(access, written)


@tool("write", gives=WRITTEN)
def set_now(access: Access, time: Time) -> Json:
    """Move the world's present date, which `current` and relative dates count from."""
    return _revise(access, "set_now", lambda edits: edits.set_now(time))


@tool("write", gives=WRITTEN)
def undo(access: Access, revision: Annotated[int, Field(ge=1)] | None = None) -> Json:
    """Take back a write: the given revision, or else the latest that still stands. Undoing an undo redoes."""
    written = access.writer.revise("undo", access.setting, lambda session, _: review.undo(session, revision))
    return outcome(access, written)


@tool("write", effect=CHANGES_ONCE)
def ingest_structured(
    access: Access, file: Annotated[Text, Field(description="A path within the world's folder.")]
) -> Json:
    """Read one source file of the world now. A file with an error writes nothing, and every
    problem comes back with its line.
    """
    report = access.writer.ingest_file(Path(file))
    with access.views.snapshot() as snapshot:
        return cut_to_fit(
            report.as_json() | {"revision": None} | _findings_caused(snapshot, report.caused, Page(20))
        )
