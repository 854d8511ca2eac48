"""Running a template's own rules: what their expressions are given, and what comes of a false one."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from lore_engine.checks.template_faults import Fault, Instance
from lore_engine.model.names import snake
from lore_engine.model.template import ExpressionError, Template, TemplateRule
from lore_engine.templates.rules import DAYS, RELATED
from lore_engine.time.date import Date
from lore_engine.time.window import Verdict, best_verdict
from lore_engine.view import standing
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.table import typed
from lore_engine.view.view import View

Variables = dict[str, Any]

_MOST_SUSPECTS = 50
_EXISTED = {Verdict.YES: True, Verdict.NO: False}


def broken_by_instance(view: View, instance: Instance) -> Iterator[Fault]:
    variables = _of_instance(view, instance) if instance.template.rules else {}
    for rule in instance.template.rules:
        if complaint := _complaint(rule, variables):
            yield Fault(rule, "", complaint, list(_culprits(rule, variables, instance)))


def broken_by_entry(view: View, template: Template, texts: Mapping[str, list[str]]) -> Iterator[Fault]:
    variables: Variables = _of_fields(view, template, texts) | {RELATED: []}
    for rule in template.rules:
        if complaint := _complaint(rule, variables):
            yield Fault(rule, "", complaint)


def _complaint(rule: TemplateRule, variables: Variables) -> str:
    try:
        return "" if rule.check is None or rule.check.evaluate(variables) is True else rule.message
    except ExpressionError as error:
        advice = "Allow for null, as in `x == null || ...`."
        return f"{rule.message} (Its check could not be worked out: {error}. {advice})"


def _culprits(rule: TemplateRule, variables: Variables, instance: Instance) -> Iterator[Fact]:
    """Where one related entity breaks a rule alone, that is the fact to point at."""
    suspects = variables[RELATED][:_MOST_SUSPECTS] if rule.check and RELATED in rule.check.names else []
    for one in suspects:
        if _complaint(rule, variables | {RELATED: [one]}):
            facts = instance.links[one["relation"]]
            yield from (fact for fact in facts if one["key"] in (fact.subject, fact.object))


def _of_instance(view: View, instance: Instance) -> Variables:
    texts: dict[str, list[str]] = defaultdict(list)
    for fact in instance.values:
        if fact.is_existence or not fact.window.end:
            texts[snake(fact.predicate)].append(fact.value)
    identity = {"id": instance.entity.id, "name": instance.entity.name()}
    return _of_fields(view, instance.template, texts) | identity | _of_links(view, instance)


def _of_fields(view: View, template: Template, texts: Mapping[str, list[str]]) -> Variables:
    variables: Variables = {DAYS: {}}
    for key, field in template.fields.items():
        values = [typed(view, field, text) for text in texts.get(key, ())]
        if field.type == "time_ref":
            variables[DAYS][field.name] = values[0].earliest if values else None
            values = [date.label for date in values]
        variables[field.name] = values if field.many else next(iter(values), None)
    return variables


def _of_links(view: View, instance: Instance) -> Variables:
    """Only those that some rule reads, since each costs a look at another entity."""
    template, variables = instance.template, Variables({RELATED: []})
    reads = frozenset[str]().union(*(rule.check.names for rule in template.rules if rule.check))
    for field in (field for field in template.references if reads & {field.name, RELATED}):
        related = [_related(view, instance.entity, field.name, fact) for fact in instance.links[field.name]]
        variables[field.name] = related if field.is_relation or field.many else next(iter(related), None)
        variables[RELATED] += related
    return variables


def _related(view: View, entity: Entity, relation: str, fact: Fact) -> Variables:
    other = view.cast[fact.other(entity.key)]
    verdict = (
        best_verdict(other.lives, Date("", *entity.lives[0].outer)) if entity.lives else Verdict.UNRECORDED
    )
    return {
        "relation": relation,
        "key": other.key,
        "id": other.id,
        "name": other.name(),
        "types": other.card.types,
        "existed": _EXISTED.get(verdict),
        # Nothing is known of a placeholder, so it is given the benefit of every doubt.
        "tiers": _tiers(view, other) if other.defined else view.config.tiers.names,
    }


def _tiers(view: View, entity: Entity) -> list[str]:
    def reached() -> list[str]:
        ties = standing.of_character(view, entity, None).ties
        return sorted(view.config.tiers.reach(tier for tie in ties for tier in tie.tiers))

    return view.remembered(("tiers", entity.key), reached)
