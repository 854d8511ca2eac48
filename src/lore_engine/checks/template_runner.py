"""Choosing which instances and log entries to check against their templates, and building the findings."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from lore_engine.checks.changes import Changes
from lore_engine.checks.template_rules import (
    FITS_FIELDS,
    Fault,
    Instance,
    broken_by_entry,
    broken_by_instance,
    holders,
    misfits,
)
from lore_engine.model.claim import TOLD, TYPE
from lore_engine.model.names import key_of, slug, snake
from lore_engine.model.template import Field, Template, log_setting
from lore_engine.store.rows import Kind, Touch, read_detail
from lore_engine.store.scan.rules import TemplateScan
from lore_engine.store.session import batches
from lore_engine.store.write.findings import FindingRow, Findings
from lore_engine.view.fact import Fact
from lore_engine.view.finding import Mention, encode, span
from lore_engine.view.secrecy.access import MEMBER_OF
from lore_engine.view.view import View

_UNIT = "template"
_MOST_NAMED = 5


class TemplateRuleRunner:
    """Runs the templates' rules for one setting."""

    def __init__(self, view: View, scan: TemplateScan, findings: Findings) -> None:
        self._view, self._scan, self._findings = view, scan, findings
        live = [one for one in view.config.templates.values() if not one.retired]
        self._logs = [one for one in live if one.is_log]
        self._by_type = {one.type: one for one in live if not one.is_log}
        self._rows: dict[int, FindingRow] = {}
        self.dropped: set[int] = set()

    def check(self, changes: Changes | None) -> list[FindingRow]:
        """Returns the findings for what has changed or, given None, for everything."""
        self._check_instances(self._affected_by(changes))
        for template in self._logs:
            partition = log_setting(self._view.setting.id, template.id)
            if changes is None:
                self._check_log(template, partition, None)
            elif filed := {touch.subject for touch in changes.by_setting.get(partition, ())}:
                self.dropped |= self._findings.drop_at(_UNIT, filed)
                self._check_log(template, partition, filed)
        return list(self._rows.values())

    def check_again(self, rows: Iterable[FindingRow]) -> list[FindingRow]:
        """Returns the findings about whatever some others are about."""
        if anchors := {row.a for row in rows if row.unit == _UNIT}:
            self._check_instances(anchors)
            for template in self._logs:
                self._check_log(template, log_setting(self._view.setting.id, template.id), anchors)
        return list(self._rows.values())

    def _check_instances(self, keys: Collection[int]) -> None:
        for batch in batches(keys, 500):
            for instance in self._instances(batch):
                for fault in (*misfits(self._view, instance), *broken_by_instance(self._view, instance)):
                    self._file(fault, instance.entity.key, _said_of(instance.entity.key, fault))

    def _affected_by(self, changes: Changes | None) -> set[int]:
        """Returns the instances to check, and drops their old findings."""
        if changes is None or not self._by_type:
            return {key for name in self._by_type for key in self._view.columns.of_type(name)}
        touches = changes.by_setting.get(self._view.setting.id, set())
        # A rule may read the names, lives and tiers of whatever an instance is related to.
        changed = {one.subject for one in touches if one.kind != Kind.RELATION or one.predicate == MEMBER_OF}
        ends = {end for one in touches if one.kind == Kind.RELATION for end in (one.subject, one.object)}
        keys = changed | ends | set(self._twins(touches))
        instances = self._scan.typed_among(keys, changed, self._by_type)
        self.dropped |= self._findings.drop_at(_UNIT, instances | keys)
        return instances

    def _twins(self, touches: Iterable[Touch]) -> Iterator[int]:
        """Yields the instances that share a unique value which was added or removed."""
        unique: dict[str, list[Template]] = defaultdict(list)
        for template in self._by_type.values():
            for field in template.fields.values():
                if field.unique and field is not template.key:
                    unique[field.name].append(template)
        for touch in touches:
            for template in unique.get(touch.predicate, ()):
                yield from holders(self._view, template, touch.predicate).get(slug(touch.value), ())

    def _instances(self, keys: Collection[int]) -> Iterator[Instance]:
        values: dict[int, list[Fact]] = defaultdict(list)
        for fact in self._view.values(keys):
            values[fact.subject].append(fact)
        entities = self._view.entities.load(keys)
        for key, facts in values.items():
            facts.sort(key=lambda fact: (fact.predicate, fact.value, fact.window.order, span(fact.window)))
            types = {fact.value for fact in facts if fact.predicate == TYPE}
            for template in map(self._by_type.__getitem__, sorted(types & self._by_type.keys())):
                links = {field.name: self._links(key, field) for field in template.references}
                yield Instance(template, entities[key], facts, links)

    def _links(self, key: int, field: Field) -> list[Fact]:
        relation, inverse = self._view.ontology.relation(field.name)
        return list(self._view.links(None, relation, key) if inverse else self._view.links(key, relation))

    def _check_log(self, template: Template, partition: str, filed: Collection[int] | None) -> None:
        found: dict[tuple[int, str, str], tuple[Fault, list[int]]] = {}
        entries = self._scan.entries(template.id, partition, filed, only_misfits=not template.rules)
        for claim, subject, text, time, detail in entries:
            texts = {
                snake(name): values for name, values in (json.loads(text) | {template.time: [time]}).items()
            }
            noted = (
                Fault(FITS_FIELDS, "", message)
                for _, message in read_detail(detail).without([TOLD]).qualifiers
            )
            for fault in (*noted, *broken_by_entry(self._view, template, texts)):
                found.setdefault((subject, fault.rule.id, time + text), (fault, []))[1].append(claim)
        for (subject, _, about), (fault, claims) in found.items():
            parts = {"log": template.id, "place": Mention("entry", claims), "why": fault.message}
            said = encode([], [("An entry of {log} ({place}): {why}", parts)])
            self._file(fault._replace(about=about), subject, said)

    def _file(self, fault: Fault, anchor: int, said: str) -> None:
        rule, setting = fault.rule, self._view.setting.id
        if rule.id not in self._view.config.spec.checks.off:
            key = key_of(setting, rule.id, fault.about, str(anchor)) % 2**63
            row = FindingRow(key, setting, rule.kind, rule.severity.value, rule.id, _UNIT, anchor, 0, said)
            self._rows.setdefault(key, row)


def _said_of(key: int, fault: Fault) -> str:
    parts = {"name": Mention("name", key), "place": Mention("place", key), "why": fault.message}
    shown = {f"fact{number}": fact for number, fact in enumerate(fault.facts[:_MOST_NAMED])}
    message = "{name} ({place}): {why}" + "".join(f" See {{{name}}}." for name in shown)
    others = [fact.other(key) for fact in shown.values() if fact.is_relation]
    return encode([key, *others], [(message, parts | shown)])
