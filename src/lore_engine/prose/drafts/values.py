"""Holds a draft's values, ages, births and deaths against canon, where storing them would hide the clash.

The rules let the values of a list stand together. And a stated age or death outranks the assumed order of
scenes, which would give way in silence.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from lore_engine.checks.rule import ASSUMED, Kind, rough
from lore_engine.checks.rules.continuity import is_assumed
from lore_engine.checks.rules.contradictions import conflicting_births, conflicting_deaths, conflicting_values
from lore_engine.checks.rules.order import conflicting_ages
from lore_engine.model.claim import BIRTHS, DEATHS
from lore_engine.model.config_sections import ALL_RULES
from lore_engine.model.names import snake
from lore_engine.model.problem import Severity
from lore_engine.prose.drafts.claims import Asserted, Sort, in_canon, under_key
from lore_engine.prose.drafts.problems import DraftProblem, sources_of
from lore_engine.time.date import Date
from lore_engine.time.window import Window
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.finding import describe_fact
from lore_engine.view.story.chronology import AGE, years_in
from lore_engine.view.view import View

_MOST_RECORDED = 3


def clash_of(view: View, one: Asserted, drafts: Date | None) -> DraftProblem | None:
    """Returns the problem that a claim has with what canon says of the same thing. `drafts` is the draft's time."""
    found = view.entities.matching(one.said("subject")) if one.sort in (Sort.VALUE, Sort.LIFE_EVENT) else []
    if len(found) != 1 or not (at := one.time(view, drafts)):
        return None
    find = _in_life if one.sort is Sort.LIFE_EVENT else _in_age if is_age(one) else _in_history
    off = set(view.config.spec.checks.off)
    return next(
        (clash for clash in find(view, found[0], one, at) if off.isdisjoint((clash.rule, ALL_RULES))), None
    )


def is_age(one: Asserted) -> bool:
    return snake(one.said("property")) == AGE


def _in_history(view: View, entity: Entity, one: Asserted, at: Date) -> Iterator[DraftProblem]:
    history = under_key(view, entity.key, one.said("property"))
    in_turn = not any(a.window.certainly_overlaps(b.window) for a, b in pairwise(history))
    if len(history) < 2 or not in_turn or any(fact.may_hold(at) for fact in in_canon(view, one)):
        return
    for fact in (fact for fact in history if fact.listed and fact.window.certainly_overlaps(Window(at, at))):
        assumed = is_assumed(Window.certainly_overlaps, fact.window, Window(at, at))
        message = f'In {at.label} it is not "{one.said("value")}"'
        yield _problem(view, one, conflicting_values.id, message, [fact], assumed, rough(at, *fact.window))


def _in_life(view: View, entity: Entity, one: Asserted, at: Date) -> Iterator[DraftProblem]:
    is_birth = snake(one.said("relation")) in BIRTHS
    known = entity.born if is_birth else entity.died
    if not (known and (known.moment or at.moment)) or len(entity.lives) > 1:
        return
    # With no date of its own, it may be recalling what is past.
    for first, second in ((at, known), (known, at))[: 1 + one.is_dated]:
        if first.certainly_before(second):
            rule, keys = (conflicting_births, BIRTHS) if is_birth else (conflicting_deaths, DEATHS)
            facts = [fact for fact in view.values([entity.key]) if fact.predicate in keys]
            message = f"{entity.name()} {'is not born' if is_birth else 'does not die'} in {at.label}"
            assumed = is_assumed(Date.certainly_before, first, second)
            yield _problem(view, one, rule.id, message, facts, assumed, rough(at, known))


def _in_age(view: View, entity: Entity, one: Asserted, at: Date) -> Iterator[DraftProblem]:
    years = years_in(one.said("value"))
    undated = [fact for fact in under_key(view, entity.key, AGE) if not any(fact.window)]
    if undated and years not in (years_in(fact.value) for fact in undated):
        message = f"{entity.name()} is not {years}, unless time has passed since an age that has no `at`"
        yield _problem(view, one, conflicting_ages.id, message, undated, assumed=False, is_rough=True)
    least, most = view.story.age(entity, at)
    if years is None or least is None or least <= years <= (years if most is None else most):
        return
    facts = [fact for fact in view.values([entity.key]) if snake(fact.predicate) in (AGE, *BIRTHS)]
    allowed = f"at least {least}" if most is None else least if least == most else f"{least} to {most}"
    least, most = view.story.age(entity, at, assuming=False)
    assumed = (least or 0) <= years <= (years if most is None else most)
    message = f"{entity.name()} is {allowed} in {at.label}, and not {years}"
    yield _problem(view, one, conflicting_ages.id, message, facts, assumed, rough(at, entity.born))


def _problem(
    view: View, one: Asserted, rule: str, what: str, facts: Sequence[Fact], assumed: bool, is_rough: bool
) -> DraftProblem:
    recorded = "; ".join(describe_fact(view, fact) for fact in facts[:_MOST_RECORDED])
    return DraftProblem(
        Kind.CONTRADICTION,
        rule,
        Severity.WARNING if assumed or is_rough else Severity.ERROR,
        f"{what}: {recorded}." + ASSUMED * assumed,
        [view.entities[fact.subject].id for fact in facts[:1]],
        sources_of(view, facts),
        one.spans,
        one.quote,
    )
