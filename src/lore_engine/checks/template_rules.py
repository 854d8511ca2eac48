"""Checking one instance or log entry against its template's fields, relations and own rules."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, starmap
from typing import Any, NamedTuple

from lore_engine.model.claim import IDENTITY, LAPSES, OBSERVATION, TOLD
from lore_engine.model.names import slug, snake
from lore_engine.model.problem import Severity
from lore_engine.model.template import ExpressionError, Field, MisfitError, Template, TemplateRule
from lore_engine.templates.rules import DAYS, RELATED
from lore_engine.time.date import BEGINNING, Date, DateError
from lore_engine.time.instant import Moment
from lore_engine.time.window import Verdict, Window, best_verdict
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.secrecy import access
from lore_engine.view.tables.table import typed
from lore_engine.view.view import View

_NOT_FIELDS = frozenset((*IDENTITY, OBSERVATION, LAPSES, TOLD))
Variables = dict[str, Any]
_MOST_SUSPECTS = 50
_EXISTED = {Verdict.YES: True, Verdict.NO: False}


def _built_in(rule_id: str, description: str) -> TemplateRule:
    return TemplateRule(rule_id, None, description, Severity.ERROR, "ontology")


FITS_FIELDS = _built_in("template-field", "A value is missing, repeated, or not of its field's type.")
FITS_COUNT = _built_in("template-cardinality", "An instance has too few or too many of a relation.")
FITS_TARGET = _built_in("template-target", "A relation points at a type that its template does not allow.")
BUILT_IN = (FITS_FIELDS, FITS_COUNT, FITS_TARGET)


class Instance(NamedTuple):
    """An entity of a template's type, with its values and links."""

    template: Template
    entity: Entity
    values: list[Fact]
    links: dict[str, list[Fact]]
    """By the name of the field."""


class Fault(NamedTuple):
    """One way in which an instance or a log entry breaks a template rule."""

    rule: TemplateRule
    about: str
    message: str
    facts: Sequence[Fact] = ()


def misfits(view: View, instance: Instance) -> Iterator[Fault]:
    """Yields the ways in which an instance does not fit its template's fields and relations."""
    template, given = instance.template, {snake(fact.predicate) for fact in instance.values}
    for key, field in template.fields.items():
        if field.type == "ref":
            yield from _link_faults(view, instance, field)
        elif field.required and key not in given:
            yield Fault(FITS_FIELDS, field.name, _lacks(template, f"`{field.name}`"))
    for fact in instance.values:
        if fact.predicate not in _NOT_FIELDS and (complaint := _value_complaint(view, template, fact)):
            yield Fault(FITS_FIELDS, fact.predicate, complaint, [fact])


def holders(view: View, template: Template, name: str) -> Mapping[str, set[int]]:
    """Maps each value of a field to the instances that have it."""

    def gather() -> dict[str, set[int]]:
        own, found = set(view.columns.of_type(template.type)), defaultdict[str, set[int]](set)
        for key, text, *_ in view.columns.values(name):
            if key in own:
                found[slug(text)].add(key)
        return found

    return view.cached(("holders", template.id, name), gather)


def _value_complaint(view: View, template: Template, fact: Fact) -> str:
    field = template.field(fact.predicate)
    if field is None:
        return f"{template.id} has no field `{fact.predicate}`; declare it, or drop the value."
    try:
        if field.type != "time_ref":
            field.typed(fact.value)
        elif not fact.claims[0].is_moment and not fact.window.has_moment:  # Those are `unknown-moment`'s.
            view.calendar.parse(fact.value)
    except (MisfitError, DateError) as error:
        return str(error).rstrip(".?") + "."
    # Two with the same key have the same id, and so are one instance.
    may_repeat = not field.unique or field is template.key
    if not may_repeat and len(holders(view, template, field.name).get(slug(fact.value), ())) > 1:
        return f"another has the same `{field.name}`, which must be unique; change one."
    return ""


def _link_faults(view: View, instance: Instance, field: Field) -> Iterator[Fault]:
    facts, key, name = instance.links[field.name], instance.entity.key, field.name
    if field.required and not facts:
        yield Fault(FITS_COUNT, name, _lacks(instance.template, name))
    if not field.many and len({fact.other(key) for fact in facts if not fact.window.end}) > 1:
        yield Fault(FITS_COUNT, name, f"it may have only one {name}. Drop or end the others.", facts)
    wanted = _targets(view, field)
    if wrong := [fact for fact in facts if not _fits(view, fact.other(key), wanted)]:
        yield Fault(FITS_TARGET, name, f"its {name} must be of the type {' or '.join(wanted)}.", wrong)


def _targets(view: View, field: Field) -> Sequence[str]:
    templates = view.config.templates.values() if field.discriminator else ()
    return [
        one.type for one in templates if field.discriminator in (one.id, one.discriminator)
    ] or field.targets


def _fits(view: View, key: int, wanted: Sequence[str]) -> bool:
    return view.ontology.fits([kind.text for kind in view.entities[key].types], wanted)


def _lacks(template: Template, name: str) -> str:
    return f"it has no {name}, which {template.id} requires. Add one."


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
    if rule.check is None:
        return ""
    readings = _readings(variables[DAYS]) if DAYS in rule.check.names else [{}]
    try:
        verdicts = [rule.check.evaluate(variables | {DAYS: days}) is True for days in readings]
        return "" if not verdicts or any(verdicts) else rule.message
    except ExpressionError as error:
        advice = "Allow for null, as in `x == null || ...`."
        return f"{rule.message} (Its check could not be worked out: {error}. {advice})"


def _readings(dates: Mapping[str, Date | None]) -> list[dict[str, int | None]]:
    """Returns the days that some dates may stand for. Moments that have only an order are set close, and far apart."""
    given = {date.label: date for date in dates.values() if date}
    if not any(date.moment and date.earliest == BEGINNING for date in given.values()):
        return [{name: date and date.earliest for name, date in dates.items()}]
    ordered = sorted(given.values(), key=lambda date: date.order)
    if len(ordered) < 2 or not all(starmap(Date.certainly_before, pairwise(ordered))):
        return []
    places = {date.label: place for place, date in enumerate(ordered)}
    return [{name: date and places[date.label] * gap for name, date in dates.items()} for gap in (1, 10**6)]


def _culprits(rule: TemplateRule, variables: Variables, instance: Instance) -> Iterator[Fact]:
    """Yields the links to each related entity that breaks a rule by itself, for the finding to cite."""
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
            variables[DAYS][field.name] = values[0] if values else None
            values = [date.label for date in values]
        variables[field.name] = values if field.many else next(iter(values), None)
    return variables


def _of_links(view: View, instance: Instance) -> Variables:
    """Returns variables only for the links that some rule reads, since each loads another entity."""
    template, variables = instance.template, Variables({RELATED: []})
    reads = frozenset[str]().union(*(rule.check.names for rule in template.rules if rule.check))
    for field in (field for field in template.references if reads & {field.name, RELATED}):
        related = [_related(view, instance.entity, field.name, fact) for fact in instance.links[field.name]]
        variables[field.name] = related if field.is_relation or field.many else next(iter(related), None)
        variables[RELATED] += related
    return variables


def _related(view: View, entity: Entity, relation: str, fact: Fact) -> Variables:
    other = view.entities[fact.other(entity.key)]
    verdict = best_verdict(other.lives, _whole(entity.lives[0])) if entity.lives else Verdict.UNRECORDED
    return {
        "relation": relation,
        "key": other.key,
        "id": other.id,
        "name": other.name(),
        "types": other.known_as.types,
        "existed": _EXISTED.get(verdict),
        # Nothing is known of a placeholder, so it is given the benefit of every doubt.
        "tiers": _tiers(view, other) if other.defined else view.config.tiers.names,
    }


def _whole(life: Window) -> Date:
    return Date.of("", Moment(*life.outer_limits)) if life.has_moment else Date("", *life.outer)


def _tiers(view: View, entity: Entity) -> list[str]:
    def reached() -> list[str]:
        memberships = access.of_character(view, entity, None).memberships
        return sorted(view.config.tiers.reach(tier for one in memberships for tier in one.tiers))

    return view.cached(("tiers", entity.key), reached)
