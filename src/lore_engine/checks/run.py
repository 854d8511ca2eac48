"""Bringing the findings up to date, within the transaction that made the changes."""

from functools import lru_cache
from typing import NamedTuple

from lore_engine.checks import scope
from lore_engine.checks.changes import Changes
from lore_engine.checks.rules.anachronisms import mixed_dates
from lore_engine.checks.runner import RULES, RuleRunner
from lore_engine.checks.template_runner import TemplateRuleRunner
from lore_engine.model.config import Config
from lore_engine.model.config_sections import ALL_RULES
from lore_engine.model.names import key_of
from lore_engine.store.read.reader import Reader
from lore_engine.store.rows import ERA_DATES, PLAIN_DATES
from lore_engine.store.scan.rules import RuleScan, TemplateScan
from lore_engine.store.session import Session
from lore_engine.store.visibility import EVERYTHING
from lore_engine.store.write.findings import Findings
from lore_engine.store.write.sources import SourceWriter
from lore_engine.view.view import View, ViewCache

_RULES_VERSION = "1"
"""Raise this when a rule changes, so that stores check themselves again."""


class FindingChanges(NamedTuple):
    """The keys of the findings that a write caused, resolved, or left as they were."""

    caused: set[int]
    resolved: set[int]
    standing: set[int]
    """The findings that were checked again, and still hold."""


def recheck(session: Session, config: Config, changes: Changes) -> FindingChanges:
    """Runs the rules on what has changed, or on everything if the rules or the configuration have."""
    state, findings, basis = session.state(), Findings(session), basis_of(config)
    templated = bool(config.template_files or SourceWriter(session).templates_in_use())
    in_full = changes.sweeping or state.checked != basis
    before = findings.drop_all() if in_full else set()
    after: set[int] = set()
    may_mix_dates = (
        bool(state.date_kinds & PLAIN_DATES and state.date_kinds & ERA_DATES)
        and mixed_dates.id not in config.spec.checks.off
    )
    for setting in () if ALL_RULES in config.spec.checks.off else config.settings.values():
        if in_full or any(name.partition("\x1f")[0] == setting.id for name in changes.by_setting):
            reader, scan = Reader(session, setting.id, EVERYTHING), RuleScan(session, setting.id)
            view = View(reader, config, setting, ViewCache())
            touches = changes.by_setting.get(setting.id, set())
            wanted = scope.everything(view, scan) if in_full else scope.affected_by(view, scan, touches)
            runner = RuleRunner(view, reader, scan, findings)
            rows = runner.check(wanted, may_mix_dates)
            if templated:
                by_template = TemplateRuleRunner(view, TemplateScan(session), findings)
                rows += by_template.check(None if in_full else changes)
                before |= by_template.dropped
            findings.add(rows)
            before |= runner.dropped
            after.update(row.key for row in rows)
    if state.checked != basis:
        session.set_state(checked=basis)
    return FindingChanges(after - before, before - after, before & after)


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
