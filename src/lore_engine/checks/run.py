"""Bringing the findings up to date, within the transaction that made the changes."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from lore_engine.checks import scope
from lore_engine.checks.changes import Changes
from lore_engine.checks.rule import ASSUMED
from lore_engine.checks.rules.anachronisms import dies_before_birth, mixed_dates
from lore_engine.checks.rules.contradictions import conflicting_births, conflicting_deaths
from lore_engine.checks.rules.ontology import cycle
from lore_engine.checks.runner import RULES, RuleRunner
from lore_engine.checks.story_order import StoryDigest, digest_of, order_for_rules
from lore_engine.checks.template_runner import TemplateRuleRunner
from lore_engine.model.config import Config
from lore_engine.model.config_sections import ALL_RULES
from lore_engine.model.names import key_of
from lore_engine.store.rows import ERA_DATES, PLAIN_DATES
from lore_engine.store.scan.rules import RuleScan, TemplateScan
from lore_engine.store.session import Session
from lore_engine.store.write.findings import FindingRow, Findings
from lore_engine.store.write.sources import SourceWriter
from lore_engine.view.finding import as_warning
from lore_engine.view.snapshot import view_within
from lore_engine.view.view import View

_BY_DATES = ("party", "pair", "role", "template")
"""The units whose rules compare dates, and leave it to this module to say if they rest on an assumption."""
_WITHIN_A_LIFE = (conflicting_births.id, conflicting_deaths.id, dies_before_birth.id)
_RULES_VERSION = "1"
"""Raise this when a rule changes, so that stores check themselves again."""


class FindingChanges(NamedTuple):
    """The keys of the findings that a write caused, resolved, or left as they were."""

    caused: set[int]
    resolved: set[int]
    standing: set[int]
    """The findings that were checked again, and still hold."""


def recheck(session: Session, config: Config, changes: Changes) -> FindingChanges:
    """Runs the rules on what has changed, or on everything if the rules, the configuration or a story's order have."""
    state, findings, basis = session.state(), Findings(session), basis_of(config)
    checked_under, _, stories = state.checked.partition(" ")
    in_full = changes.sweeping or checked_under != basis
    touched = {name.partition("\x1f")[0] for name in changes.by_setting}
    settings = () if ALL_RULES in config.spec.checks.off else config.settings
    views = {name: view_within(session, config, name) for name in settings if in_full or name in touched}
    digests = {
        name: StoryDigest(*one) for name, one in json.loads(stories or "{}").items() if name in settings
    }
    if _note_stories(digests, views) and not in_full:
        in_full = True
        views = {name: views.get(name) or view_within(session, config, name) for name in settings}
    before = findings.drop_all() if in_full else set()
    after: set[int] = set()
    for view in views.values():
        rows, dropped = _check(session, view, None if in_full else changes)
        findings.add(rows)
        before |= dropped
        after.update(row.key for row in rows)
    if state.checked != (checked := f"{basis} {json.dumps(digests, sort_keys=True)}" if digests else basis):
        session.set_state(checked=checked)
    return FindingChanges(after - before, before - after, before & after)


def _note_stories(digests: dict[str, StoryDigest], views: Mapping[str, View]) -> bool:
    """Updates the digests of some settings' stories, and returns whether any moment has moved."""
    has_moved = False
    for name, view in views.items():
        earlier = digests.pop(name, None)
        if view.story.exists:
            digests[name] = digest_of(view)
        if earlier != digests.get(name):
            has_moved |= not (earlier and view.story.exists and earlier == digest_of(view, earlier.moments))
    return has_moved


def _check(session: Session, view: View, changes: Changes | None) -> tuple[list[FindingRow], set[int]]:
    """Returns one setting's new findings, and the keys of those that they replace. With no changes, all are new."""
    config, kinds, findings = view.config, session.state().date_kinds, Findings(session)
    order = order_for_rules(view) if view.story.exists else None
    view = view.on_network(order.network) if order else view
    scan = RuleScan(session, view.setting.id)
    if changes is None:
        wanted = scope.everything(view, scan)
    else:
        wanted = scope.affected_by(view, scan, changes.by_setting.get(view.setting.id, set()))
    may_mix_dates = kinds & PLAIN_DATES and kinds & ERA_DATES and mixed_dates.id not in config.spec.checks.off
    runner = RuleRunner(view, scan, findings)
    rows, dropped = runner.check(wanted, bool(may_mix_dates)), runner.dropped
    if config.template_files or SourceWriter(session).templates_in_use():
        by_template = TemplateRuleRunner(view, TemplateScan(session), findings)
        rows += by_template.check(changes)
        dropped |= by_template.dropped
    if order:
        reported = order.lives_reported
        rows = [row for row in rows if not (row.rule in _WITHIN_A_LIFE and row.a in reported)]
        rows = [*_doubting_assumptions(session, view, wanted, rows), *runner.check_order(order.clashes)]
    return rows, dropped


def _doubting_assumptions(
    session: Session, view: View, checked: scope.Scope, rows: list[FindingRow]
) -> list[FindingRow]:
    """Makes a warning of each finding that the rules do not make again without the assumed order of scenes."""
    dated = [row for row in rows if row.unit in _BY_DATES or row.rule == cycle.id]
    if not (dated and view.story.chronology.order.assumptions):
        return rows
    view, findings = view.on_network(view.story.network.unassuming), Findings(session)
    places = {(row.unit, row.a, row.b) for row in dated}
    again = scope.Scope(
        parties={a for unit, a, _ in places if unit == "party"},
        pairs={(a, b) for unit, a, b in places if unit == "pair"},
        roles={one for one in checked.roles if ("role", one[0], key_of(*one[1:])) in places},
        ends=set(),
        edges=dict.fromkeys(checked.edges if any(row.rule == cycle.id for row in dated) else ()),
    )
    stated = RuleRunner(view, RuleScan(session, view.setting.id), findings).check(again, False)
    stated += TemplateRuleRunner(view, TemplateScan(session), findings).check_again(dated)
    doubted = {(row.key, row.severity) for row in dated} - {(row.key, row.severity) for row in stated}
    return [as_warning(row, ASSUMED) if (row.key, row.severity) in doubted else row for row in rows]


@lru_cache(maxsize=4)
def basis_of(config: Config) -> str:
    """Returns a digest of the rules and configuration. When it changes, everything is checked again."""
    checks = config.spec.checks.model_dump_json()
    return str(key_of(_RULES_VERSION, *RULES, config.basis(False), checks, *_template_basis(config)))


def _template_basis(config: Config) -> list[str]:
    """A template's tools and descriptions can change without a new check."""
    templates = config.templates.values() if config.template_files else ()
    rules = [(rule.id, rule.check and rule.check.text, *rule[2:]) for one in templates for rule in one.rules]
    return [str(key_of(*(one.shape for one in templates), repr(rules), *config.tiers.names))]
