"""Entities, facts and passages as the JSON that callers get."""

import json
import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

from lore_engine.model.claim import Citation
from lore_engine.queries.paging import Json
from lore_engine.story.gaps import age_between
from lore_engine.time.date import Date
from lore_engine.time.instant import precedes
from lore_engine.time.window import Verdict, Window, best_verdict
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.fact_ids import id_of
from lore_engine.view.passages import mentioned_in, passage
from lore_engine.view.view import View

MOST_SOURCES = 40
"""Cap: Sources that an answer cites for one item."""
LONGEST_TEXT = 6000
"""Cap: Characters of one value or passage in an answer. A longer one is cut, and ends in `…`."""

_MOST_LIVES = 10
_ENDS_TOO_EARLY = "it ends before one of its parties exists"
_STARTS_TOO_LATE = "it starts after one of its parties has ceased to exist"
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d{0,14}[1-9])?")
_MOST_MENTIONS = 20


def label(date: Date | None) -> str | None:
    return date.label if date else None


def clipped(text: str, longest: int = LONGEST_TEXT) -> str:
    return text if len(text) <= longest else text[:longest] + "…"


def typed(text: str) -> Any:
    """Converts text to a number or boolean if nothing is lost: `7` is a number; `0212`, `3.10` and `No` stay text."""
    if text in ("true", "false") or (_NUMBER.fullmatch(text) and str(json.loads(text)) == text):
        return json.loads(text)
    return clipped(text)


def value_of(fact: Fact) -> Any:
    if fact.structured and len(fact.value) <= LONGEST_TEXT:
        return json.loads(
            fact.value, object_hook=lambda fields: {k: _typed_within(v) for k, v in fields.items()}
        )
    return typed(fact.value)


def _typed_within(value: Any) -> Any:
    if isinstance(value, list):
        return [_typed_within(item) for item in value]
    return typed(value) if isinstance(value, str) else value


def cited(citations: Iterable[Citation]) -> list[str]:
    texts: dict[str, None] = {}
    for citation in citations:
        texts.update(dict.fromkeys(citation.shown or filter(None, (str(citation), citation.label))))
    return list(texts)[:MOST_SOURCES]


def brief(entity: Entity, at: Date | None = None) -> Json:
    """Returns an entity's id, name and type."""
    return {"id": entity.id, "name": entity.name(at), "type": entity.type(at)}


def facts(
    view: View,
    chosen: Sequence[Fact],
    at: Date | None = None,
    subject: int | None = None,
    inverse: bool = False,
) -> list[Json]:
    """Renders relations. A symmetric one starts from `subject`; with `inverse`, each starts from its object."""
    view.entities.load(party for fact in chosen for party in (fact.subject, fact.object))
    return [
        {"id": fact_id(view, fact)}
        | triple(view, fact, at, subject, inverse)
        | validity(view, fact, citations, at)
        for fact, citations in zip(chosen, view.sources(chosen), strict=True)
    ]


def fact_id(view: View, fact: Fact) -> str | None:
    """A derived fact has no id, since only its steps can be amended or retracted."""
    return None if fact.derived else id_of(view, fact)


def triple(
    view: View, fact: Fact, at: Date | None = None, subject: int | None = None, inverse: bool = False
) -> Json:
    first, second, name = view.entities[fact.subject], view.entities[fact.object], fact.predicate
    if second.key == subject and name in view.ontology.symmetric:
        first, second = second, first
    elif inverse and (other_way := view.ontology.relation(name)[0].spec.inverse):
        first, second, name = second, first, other_way.upper()
    return {
        "subject": first.name(at),
        "subject_id": first.id,
        "relation": name,
        "object": second.name(at),
        "object_id": second.id,
    }


def validity(view: View, fact: Fact, citations: Sequence[Citation], at: Date | None) -> Json:
    """Renders when a fact holds, how surely, and which sources say so."""
    pieces = view.pieces(fact)
    start, end = fact.window
    end = end or (pieces[-1].end if pieces else None)
    result: Json = {"valid_from": label(start), "valid_until": label(end), "verdict": None}
    if at:
        result["verdict"] = (best_verdict(pieces, at) if pieces else Verdict.NO).value
        result["years"] = _years_lasted(view, Window(start, end), at)
    if fact.derived:
        result |= {"derived": True, "term": fact.derived.term}
    elif pieces != [fact.window] and (note := _cut_note(view, fact, pieces, at)):
        result["note"] = note
    if fact.window.approximate:
        result["approximate"] = True
    if not (fact.is_plain or fact.derived):
        result |= _details(fact)
    if quotes := [clipped(citation.quote, 500) for citation in citations if citation.quote]:
        result["quotes"] = quotes[:3]
    result["sources"] = cited(citations)
    return result


def _details(fact: Fact) -> Json:
    details: Json = {}
    if qualifiers := fact.qualifiers:
        values = {name: [typed(clipped(text, 500)) for text in texts] for name, texts in qualifiers.items()}
        details["qualifiers"] = {
            name: texts if len(texts) > 1 else texts[0] for name, texts in values.items()
        }
    if fact.confidence < 1:
        details["confidence"] = fact.confidence
    return details


def _years_lasted(view: View, window: Window, at: Date) -> int | None:
    if window.start is None:
        return None
    if at.moment or window.has_moment:
        # Order is quick to look up, and spares counting the days to a time that is far off.
        if precedes(at.last, window.start.first):
            return 0
        ends = [window.end] if window.end and precedes(window.end.last, at.first) else [at, window.end]
        spans = [age_between(window.start, end, (), view.calendar) for end in ends if end]
        least = min(least or 0 for least, _ in spans)
        most = min((max(most, 0) for _, most in spans if most is not None), default=None)
        return least if least == most else None
    over = window.end is not None and window.end.latest < at.latest
    years = view.calendar.years_between(window.start, window.end if over and window.end else at)
    return None if years is None else max(years, 0)


def _cut_note(view: View, fact: Fact, pieces: Sequence[Window], at: Date | None) -> str:
    """Explains how lives limit a fact. A death ends a marriage, but a birth begins none, so no start is filled in."""
    if not pieces:
        return "It is cut to its parties' existence, and they never existed at the same time."
    parties = map(view.entities.__getitem__, view.parties_that_cut(fact))
    lives = [(party.name(at), life) for party in parties for life in party.lives]
    start, end = pieces[0].start, pieces[-1].end
    notes = []
    if start and not fact.window.start:
        limits = [
            f"it cannot predate {name} (from {life.start.label})"
            for name, life in lives
            if life.start and life.start.earliest == start.earliest and _is_named_as(life.start, start)
        ]
        notes.append(f"No start is recorded; {min(limits, default=_ENDS_TOO_EARLY)}.")
    if end and not fact.window.end:
        limits = [
            f"it cannot outlast {name} (until {life.end.label})"
            for name, life in lives
            if life.end and life.end.latest == end.latest and _is_named_as(life.end, end)
        ]
        notes.append(f"No end is recorded; {min(limits, default=_STARTS_TOO_LATE)}.")
    notes += [
        f"It lapses between lives, from {label(before.end)} to {label(after.start)}."
        for before, after in pairwise(pieces[:_MOST_LIVES])
    ]
    return " ".join(notes)


def _is_named_as(date: Date, limit: Date) -> bool:
    """Moments with no bounds are all alike in days."""
    return not limit.moment or date.label == limit.label


def rendered(view: View, passages: Sequence[Fact]) -> list[Json]:
    """Renders passages, each with its heading, the entities that it mentions, and its sources."""
    mentioned = mentioned_in(view, passages)
    return [
        {
            "heading": " > ".join(passage(fact).headings),
            "text": clipped(fact.value, 4000),
            "mentions": [entity.id for entity in entities[:_MOST_MENTIONS]],
            "sources": cited(citations),
        }
        for fact, entities, citations in zip(passages, mentioned, view.sources(passages), strict=True)
    ]
