"""Guesses from a draft's words alone that it has someone who is dead or not yet born."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from lore_engine.model.problem import Severity
from lore_engine.prose.drafts.problems import DraftProblem, sources_of
from lore_engine.prose.drafts.text import Draft, Mention, Span, is_person
from lore_engine.time.date import Date
from lore_engine.view.entity import Entity
from lore_engine.view.view import View

_SPOKEN_OF_AFTER = re.compile(
    r"\b(?:of|about|like|as|than|since|for|from|after|without|if|poor|late|old)\s+(?:(?:the|\w+\.)\s+)?$",
    re.I,
)
_SPOKEN_OF_BEFORE = re.compile(r"['’][sd]\b|,?\s+(?:who\s+)?(?:had|would|used|was|never|always|might)\b")
_LONGEST_LEAD = 20


def anachronisms(view: View, draft: Draft, mentions: Sequence[Mention], at: Date) -> Iterator[DraftProblem]:
    """Yields a warning for each entity that is named before it exists, or that seems to act when it is gone."""
    spans: dict[int, list[Span]] = defaultdict(list)
    for mention in mentions:
        entity = mention.candidates[0][0]
        is_absent = all(one.exists(at) is False for one, _ in mention.candidates)
        if is_absent and not (entity.is_born_by(at) and _is_spoken_of(draft, mention.span)):
            spans[entity.key].append(mention.span)
    dates = defaultdict(list)
    for fact in view.values(spans):
        if fact.is_existence:
            dates[fact.subject].append(fact)
    for key, places in spans.items():
        entity = view.entities[key]
        if found := _absence(view, entity, at):
            sources = sources_of(view, dates[key])
            yield DraftProblem(
                "anachronism", found[0], Severity.WARNING, found[1], [entity.id], sources, places
            )


def _absence(view: View, entity: Entity, at: Date) -> tuple[str, str] | None:
    name, person = entity.name(at), is_person(view, entity)
    if entity.born and at.certainly_before(entity.born):
        what = "is not yet born" if person else "does not exist yet"
        return "not-yet-born", f"{name} {what} in {at.label}: that is in {entity.born.label}."
    ends = [life.end for life in entity.lives if life.end and life.end.certainly_before(at)]
    if not ends or entity.is_a("Event", view.ontology):
        return None
    what = f"is dead in {at.label}, having died" if person else f"is no more in {at.label}, having ended"
    return (
        "already-dead",
        f"{name} {what} in {ends[-1].label}. If they are not in the scene, list who is as `present`.",
    )


def _is_spoken_of(draft: Draft, span: Span) -> bool:
    """Whether a name is in someone's speech, in a passage of remembering, or not that of one who acts."""
    start, end = span
    lead = draft.text[max(0, start - _LONGEST_LEAD) : start]
    is_no_actor = _SPOKEN_OF_AFTER.search(lead) or _SPOKEN_OF_BEFORE.match(draft.text, end)
    return bool(is_no_actor) or draft.is_speech(start) or draft.looks_back(span)
