"""Checks instances and log entries against their templates: their fields, their relations and their rules."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from lore_engine.checks.changes import Changes
from lore_engine.model.claim import IDENTITY, LAPSES, OBSERVATION, TYPE
from lore_engine.model.names import key_of, slug, snake
from lore_engine.model.problem import Severity
from lore_engine.model.template import ExpressionError, Field, MisfitError, Template, TemplateRule, log_shelf
from lore_engine.store.findings import FindingRow, Findings
from lore_engine.store.rows import Kind, read_detail
from lore_engine.store.session import batches
from lore_engine.store.template_survey import TemplateSurvey
from lore_engine.templates.rules import DAYS, RELATED
from lore_engine.time.date import Date, DateError
from lore_engine.time.window import Verdict, best_verdict
from lore_engine.view import standing
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.finding import Mention, encode
from lore_engine.view.table import typed
from lore_engine.view.view import View

FITS_FIELDS = TemplateRule(
    "template-field",
    None,
    "A value is missing, repeated, or not of its field's type.",
    Severity.ERROR,
    "ontology",
)
FITS_COUNT = TemplateRule(
    "template-cardinality",
    None,
    "An instance has too few or too many of a relation.",
    Severity.ERROR,
    "ontology",
)
FITS_TARGET = TemplateRule(
    "template-target",
    None,
    "A relation points at a type that its template does not allow.",
    Severity.ERROR,
    "ontology",
)
BUILT_IN = (FITS_FIELDS, FITS_COUNT, FITS_TARGET)

_UNIT = "template"
_MOST_NAMED = 5


class Fault(NamedTuple):
    rule: TemplateRule
    about: str
    message: str
    facts: Sequence[Fact] = ()


class TemplateExaminer:
    def __init__(self, view: View, survey: TemplateSurvey, findings: Findings) -> None:
        self._view, self._survey, self._findings = view, survey, findings
        self._by_type = {
            one.type: one for one in view.config.templates.values() if not (one.is_log or one.retired)
        }
        self._rows: dict[int, FindingRow] = {}
        self.dropped: set[int] = set()

    def examine(self, changes: Changes | None) -> list[FindingRow]:
        """With no changes, everything."""
        view = self._view
        for batch in batches(self._instances(changes), 500):
            values: dict[int, list[Fact]] = defaultdict(list)
            for fact in view.values(batch):
                values[fact.subject].append(fact)
            view.cast.load(batch)
            for key, facts in values.items():
                self._instance(
                    view.cast[key],
                    sorted(facts, key=lambda fact: (fact.predicate, fact.value, fact.window.outer)),
                )
        for template in (one for one in view.config.templates.values() if one.is_log and not one.retired):
            shelf = log_shelf(view.setting.id, template.id)
            if changes is None or shelf in changes.by_setting:
                filed = None if changes is None else {touch.subject for touch in changes.by_setting[shelf]}
                self.dropped |= self._findings.drop_at(_UNIT, filed or ())
                self._entries(template, shelf, filed)
        return list(self._rows.values())

    def _instances(self, changes: Changes | None) -> Collection[int]:
        if changes is None or not self._by_type:
            return {key for name in self._by_type for key in self._view.columns.of_type(name)}
        touches = changes.by_setting.get(self._view.setting.id, set())
        links = [touch for touch in touches if touch.kind == Kind.RELATION]
        # A rule may read the names, lives and tiers of whatever an instance is related to.
        changed = {
            touch.subject
            for touch in touches
            if touch.kind != Kind.RELATION or touch.predicate == standing.MEMBER_OF
        }
        unique = {
            field.name
            for template in self._by_type.values()
            for field in template.fields.values()
            if field.unique
        }
        twins = {
            key
            for touch in touches
            if touch.predicate in unique
            for key, *_ in self._view.columns.values(touch.predicate)
            if key in self._holders(touch.predicate).get(slug(touch.value), ())
        }
        keys = changed | twins | {end for touch in links for end in (touch.subject, touch.object)}
        around = self._survey.typed_among(keys, changed, self._by_type)
        self.dropped |= self._findings.drop_at(_UNIT, around | keys)
        return around

    def _holders(self, predicate: str) -> dict[str, set[int]]:
        def gather() -> dict[str, set[int]]:
            holders: dict[str, set[int]] = defaultdict(set)
            for key, text, *_ in self._view.columns.values(predicate):
                holders[slug(text)].add(key)
            return holders

        return self._view.remembered(("holders", predicate), gather)

    def _instance(self, entity: Entity, values: list[Fact]) -> None:
        for template in {
            self._by_type[fact.value].id: self._by_type[fact.value]
            for fact in values
            if fact.predicate == TYPE and fact.value in self._by_type
        }.values():
            links = {field.name: self._links(entity, field) for field in template.references}
            faults = [
                *self._field_faults(template, entity, values),
                *self._link_faults(template, entity, links),
            ]
            if template.rules:
                faults += self._rule_faults(template, self._variables(template, entity, values, links), links)
            for fault in faults:
                parts = {
                    "name": Mention("name", entity.key),
                    "place": Mention("place", entity.key),
                    "why": fault.message,
                }
                shown = {f"fact{number}": fact for number, fact in enumerate(fault.facts[:_MOST_NAMED])}
                message = "{name} ({place}): {why}" + "".join(f" See {{{name}}}." for name in shown)
                others = [fact.other(entity.key) for fact in shown.values() if fact.is_relation]
                self._file(fault, entity.key, encode([entity.key, *others], [(message, parts | shown)]))

    def _links(self, entity: Entity, field: Field) -> list[Fact]:
        relation, inverse = self._view.ontology.relation(field.name)
        return list(
            self._view.links(None, relation, entity.key)
            if inverse
            else self._view.links(entity.key, relation)
        )

    def _field_faults(self, template: Template, entity: Entity, values: list[Fact]) -> Iterator[Fault]:
        given = {snake(fact.predicate) for fact in values}
        for needed in template.fields.values():
            if needed.required and needed.type != "ref" and snake(needed.name) not in given:
                yield Fault(
                    FITS_FIELDS,
                    needed.name,
                    f"it has no `{needed.name}`, which {template.id} requires. Add one.",
                )
        for fact in (fact for fact in values if fact.predicate not in (*IDENTITY, OBSERVATION, LAPSES)):
            field = template.field(fact.predicate)
            try:
                if field is None:
                    raise MisfitError(
                        f"{template.id} has no field `{fact.predicate}`; declare it, or drop the value"
                    )
                self._view.calendar.parse(fact.value) if field.type == "time_ref" else field.typed(fact.value)
                if (
                    field.unique
                    and field is not template.key
                    and len(self._holders(field.name)[slug(fact.value)]) > 1
                ):
                    raise MisfitError(
                        f"another has the same `{field.name}`, which must be unique; change one"
                    )
            except (MisfitError, DateError) as error:
                yield Fault(FITS_FIELDS, fact.predicate, f"{error}".rstrip(".?") + ".", [fact])

    def _link_faults(
        self, template: Template, entity: Entity, links: dict[str, list[Fact]]
    ) -> Iterator[Fault]:
        view = self._view
        for field in template.references:
            facts = links[field.name]
            if field.required and not facts:
                yield Fault(
                    FITS_COUNT, field.name, f"it has no {field.name}, which {template.id} requires. Add one."
                )
            if not field.many and len({fact.other(entity.key) for fact in facts if not fact.window.end}) > 1:
                yield Fault(
                    FITS_COUNT,
                    field.name,
                    f"it may have only one {field.name}. Drop or end the others.",
                    facts,
                )
            wanted = [
                one.type
                for one in view.config.templates.values()
                if field.discriminator in (one.id, one.discriminator)
            ] or field.targets
            if wrong := [
                fact
                for fact in facts
                if not view.ontology.fits(
                    [kind.text for kind in view.cast[fact.other(entity.key)].types], wanted
                )
            ]:
                yield Fault(
                    FITS_TARGET,
                    field.name,
                    f"its {field.name} must be of the type {' or '.join(wanted)}.",
                    wrong,
                )

    def _variables(
        self, template: Template, entity: Entity, values: list[Fact], links: dict[str, list[Fact]]
    ) -> dict[str, Any]:
        texts: dict[str, list[str]] = defaultdict(list)
        for fact in values:
            if fact.is_existence or not fact.window.end:
                texts[snake(fact.predicate)].append(fact.value)
        variables = self._of_fields(template, texts) | {"id": entity.id, "name": entity.name()}
        reads = frozenset().union(*(rule.check.names for rule in template.rules if rule.check))
        related = {
            name: [self._related(entity, name, fact) for fact in facts]
            for name, facts in links.items()
            if reads & {name, RELATED}
        }
        for field in (field for field in template.references if field.name in related):
            variables[field.name] = (
                related[field.name]
                if field.is_relation or field.many
                else next(iter(related[field.name]), None)
            )
        return variables | {RELATED: [one for some in related.values() for one in some]}

    def _of_fields(self, template: Template, texts: dict[str, list[str]]) -> dict[str, Any]:
        variables: dict[str, Any] = {DAYS: {}}
        for key, field in template.fields.items():
            values = [typed(self._view, field, text) for text in texts.get(key, ())]
            if field.type == "time_ref":
                variables[DAYS][field.name] = values[0].earliest if values else None
                values = [date.label for date in values]
            variables[field.name] = values if field.many else next(iter(values), None)
        return variables

    def _related(self, entity: Entity, relation: str, fact: Fact) -> dict[str, Any]:
        view, other = self._view, self._view.cast[fact.other(entity.key)]

        def tiers() -> list[str]:
            ties = standing.of_character(view, other, None).ties
            return sorted(view.config.tiers.reach(tier for tie in ties for tier in tie.tiers))

        during = Date("", *entity.lives[0].outer) if entity.lives else None
        verdict = best_verdict(other.lives, during) if during else Verdict.UNRECORDED
        # Nothing is known of a placeholder, so it is given the benefit of every doubt.
        held = view.remembered(("tiers", other.key), tiers) if other.defined else view.config.tiers.names
        existed = {Verdict.YES: True, Verdict.NO: False}.get(verdict)
        return {
            "relation": relation,
            "id": other.id,
            "name": other.name(),
            "types": other.card.types,
            "existed": existed,
            "tiers": held,
            "key": other.key,
        }

    def _rule_faults(
        self, template: Template, variables: dict[str, Any], links: dict[str, list[Fact]]
    ) -> Iterator[Fault]:
        for rule in template.rules:
            if rule.check and (complaint := _complaint(rule, variables)):
                # Where one related entity breaks it alone, that is the fact to point at.
                alone = [
                    one
                    for one in variables.get(RELATED, ())[:50]
                    if RELATED in rule.check.names and _complaint(rule, variables | {RELATED: [one]})
                ]
                facts = [
                    fact
                    for one in alone
                    for fact in links[one["relation"]]
                    if one["key"] in (fact.subject, fact.object)
                ]
                yield Fault(rule, "", complaint, facts)

    def _entries(self, template: Template, shelf: str, filed: Collection[int] | None) -> None:
        found: dict[tuple[int, str, str], tuple[Fault, list[int]]] = {}
        for claim, subject, text, time, detail in self._survey.entries(
            template.id, shelf, filed, only_misfits=not template.rules
        ):
            texts = {snake(name): values for name, values in json.loads(text).items()} | {
                snake(template.time): [time]
            }
            faults = [Fault(FITS_FIELDS, "", message) for _, message in read_detail(detail).qualifiers]
            for fault in (
                *faults,
                *self._rule_faults(template, self._of_fields(template, texts) | {RELATED: []}, {}),
            ):
                found.setdefault((subject, fault.rule.id, time + text), (fault, []))[1].append(claim)
        for (subject, _, about), (fault, claims) in found.items():
            parts = {"log": template.id, "place": Mention("entry", claims), "why": fault.message}
            self._file(
                fault._replace(about=about),
                subject,
                encode([], [("An entry of {log} ({place}): {why}", parts)]),
            )

    def _file(self, fault: Fault, anchor: int, said: str) -> None:
        rule, setting = fault.rule, self._view.setting.id
        if rule.id not in self._view.config.spec.checks.off:
            key = key_of(setting, rule.id, fault.about, str(anchor)) % 2**63
            self._rows.setdefault(
                key, FindingRow(key, setting, rule.kind, rule.severity.value, rule.id, _UNIT, anchor, 0, said)
            )


def _complaint(rule: TemplateRule, variables: dict[str, Any]) -> str:
    assert rule.check is not None
    try:
        return "" if rule.check.evaluate(variables) is True else rule.message
    except ExpressionError as error:
        return f"{rule.message} (Its check could not be worked out: {error}. Allow for null, as in `x == null || ...`.)"
