"""Holds a draft's claims against canon and the consistency rules."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from lore_engine.checks.rules.anachronisms import acts_after_death
from lore_engine.checks.rules.secrecy import secret_stated_in_public, secret_value_stated_in_public
from lore_engine.model.claim import BIRTHS, EXISTENCE
from lore_engine.model.names import slug, snake
from lore_engine.model.problem import Severity
from lore_engine.prose.drafts.claims import Asserted, Sort, in_canon, under_key
from lore_engine.prose.drafts.kin import against_the_family
from lore_engine.prose.drafts.problems import DraftProblem, of_finding, sources_of
from lore_engine.prose.drafts.stage import Stage
from lore_engine.prose.drafts.text import is_person
from lore_engine.prose.drafts.values import clash_of
from lore_engine.time.date import Date
from lore_engine.time.window import Verdict
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.finding import describe_fact
from lore_engine.view.view import View
from lore_engine.writes.dry_run import CLAIMS, Trial, Value

# A draft may tell a secret, if its point of view knows it.
NOT_FOR_DRAFTS = (secret_stated_in_public.id, secret_value_stated_in_public.id)
_MOST_RECORDED = 3


def against_canon(trial: Trial, claims: Sequence[Asserted], stage: Stage) -> Iterator[DraftProblem]:
    """Adds the claims to a trial, and yields what they break."""
    view, at, memories = trial.view, stage.at, set()
    for one in claims:
        yield from against_the_family(view, one, at)
        if at and (problem := at_another_time(view, one, at)):
            yield problem
            # If they were in the scene, its cast would say so.
            if stage.lists_its_cast and is_of_the_dead(view, one.parties(view), at):
                memories.add(one.number)
    clashes = [clash_of(view, one, at) for one in claims]
    yield from filter(None, clashes)
    facts = [None if clash else as_fact(view, one, at) for one, clash in zip(claims, clashes, strict=True)]
    for finding in (one for one in trial.add(facts) if one.rule not in NOT_FOR_DRAFTS):
        problem = of_finding(finding, claims)
        causes = {cited.line - 1 for cited in finding.citations if cited.source == CLAIMS}
        is_memory = finding.rule == acts_after_death.id and (causes <= memories or stage.may_have_ghosts)
        yield problem._replace(severity=Severity.WARNING) if is_memory else problem


def as_fact(view: View, one: Asserted, at: Date | None) -> Value | dict[str, Any] | None:
    """Returns a claim in the form that a trial takes. None if it adds nothing to canon."""
    match one.sort:
        case Sort.LINK:
            return _link(view, one, at)
        case Sort.LIFE_EVENT:
            return _life_event(view, one, snake(one.said("relation")), one.said("at"), at)
        case Sort.VALUE if (key := snake(one.said("property"))) in EXISTENCE:
            return _life_event(view, one, key, one.said("value"), at)
        case Sort.VALUE:
            return _value(view, one, at)
    return None


def _link(view: View, one: Asserted, at: Date | None) -> dict[str, Any]:
    """Dates an undated claim at the draft's time, unless it repeats a fact that canon has."""
    if one.is_dated or at is None:
        return one.shape
    for fact in in_canon(view, one):
        if _is_retold(view, fact, at):
            ends = zip(("valid_from", "valid_until"), fact.window, strict=True)
            return one.shape | {key: date.label for key, date in ends if date}
    return one.shape | {"at": at.label}


def _life_event(view: View, one: Asserted, key: str, written: str, at: Date | None) -> Value | None:
    found = view.entities.matching(one.said("subject"))
    if len(found) > 1:
        return None
    # With no date of its own, it may only recall a birth or a death that canon has by then.
    known = found and (found[0].born if key in BIRTHS else found[0].died)
    if not written and known and not (at and at.certainly_before(known)):
        return None
    entity_id = (found and found[0].id) or slug(one.said("subject"))
    return Value(entity_id, key, written or (at.label if at else "unknown"))


def _value(view: View, one: Asserted, at: Date | None) -> Value | None:
    found, time = view.entities.matching(one.said("subject")), one.time(view, at)
    if len(found) != 1 or not found[0].id or any(fact.may_hold(time) for fact in in_canon(view, one)):
        return None
    rivals = under_key(view, found[0].key, one.said("property"))
    key = rivals[0].predicate if rivals else one.said("property")
    if one.is_dated:
        ends = (one.said(end) or one.said("at") for end in ("valid_from", "valid_until"))
        return Value(found[0].id, key, one.said("value"), *ends)
    if at:
        return Value(found[0].id, key, one.said("value"), at.label, at.label)
    # At no known time, it can contradict only what is always so.
    is_changing = bool(rivals) and all(any(fact.window) for fact in rivals)
    return None if is_changing else Value(found[0].id, key, one.said("value"))


def _is_retold(view: View, fact: Fact, at: Date) -> bool:
    """Whether a fact may hold at a time, or is an event that is past by then."""
    start, end = fact.window
    is_past_event = start is not None and start == end and start.certainly_before(at)
    return is_past_event or view.verdict(fact, at) is not Verdict.NO


def is_of_the_dead(view: View, parties: Iterable[Entity], at: Date) -> bool:
    return any(is_person(view, one) and one.died and one.died.certainly_before(at) for one in parties)


def at_another_time(view: View, one: Asserted, at: Date) -> DraftProblem | None:
    """Returns the problem of an undated relation that canon has only at other times."""
    same = in_canon(view, one) if one.sort is Sort.LINK and not one.is_dated else []
    if not same or any(_is_retold(view, fact, at) for fact in same):
        return None
    facts = same[:_MOST_RECORDED]
    recorded = "; ".join(describe_fact(view, fact) for fact in facts)
    message = f"Canon does not have this in {at.label}. It has: {recorded}."
    ids = [view.entities[key].id for key in (facts[0].subject, facts[0].object)]
    sources = sources_of(view, facts)
    return DraftProblem(
        "anachronism", "not-at-that-time", Severity.WARNING, message, ids, sources, one.spans, one.quote
    )
