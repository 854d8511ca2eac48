"""Taking in lore.yaml."""

import re
from pathlib import Path
from typing import Any

from lore_engine.checks.registry import RULES
from lore_engine.formats.config import read_config
from lore_engine.formats.nodes import read_documents
from lore_engine.formats.registry import MEGABYTE
from lore_engine.formats.text import open_text
from lore_engine.ingest.calendar_files import import_calendars
from lore_engine.ingest.carried import config_text
from lore_engine.ingest.doubts import RuleDoubts
from lore_engine.ingest.folder import read_file
from lore_engine.ingest.report import Report
from lore_engine.model.config import CONFIG_FILE, Config
from lore_engine.model.limits import ALL_RULES
from lore_engine.model.names import unknown
from lore_engine.model.problem import BadSourceError, Problems
from lore_engine.store.session import Session

_HAS_NOW = re.compile(r"\b(?:now|file) *:")
"""A calendar's present, written or taken from a file, hides the future."""
_HIDING_NOTHING = ("setting", "settings", "calendar", "ontology", "checks")


def adopt_config(session: Session, root: Path, report: Report, doubts: RuleDoubts) -> str | None:
    """Stores lore.yaml and its calendars if they are good and whole. Returns its text, unless that has an error."""
    stored, problems, text = session.state(), Problems(CONFIG_FILE), None
    last = stored.config or ""
    try:
        data = read_file(root / CONFIG_FILE, MEGABYTE * 4, problems) if (root / CONFIG_FILE).exists() else b""
        text = config_text(root, open_text(data, problems).read())
        if text != last and last.startswith(text) and not problems.failed and doubts.waits_for(CONFIG_FILE):
            return None
        if not problems.failed and has_lost(text, last):
            return text
        calendars, warnings = import_calendars(root, text)
        _check_config(read_config(text, "", calendars), problems)
    except BadSourceError as error:
        report.fail(CONFIG_FILE, error.problems)
        if not text or _hiding_rules(text) != _hiding_rules(last):
            doubts.refuse(CONFIG_FILE)
        return None
    if (text, calendars) != (stored.config, stored.calendars):
        session.set_state(config=text, calendars=calendars)
    if calendars != stored.calendars:
        report.note(warnings)
    return text


def has_lost(text: str, last: str) -> bool:
    """Whether a lore.yaml has lost its last rules by accident: it is missing, blank, or cut within a line."""
    rest = last.removeprefix(text)
    is_cut = last.startswith(text) and not text.endswith("\n") and last.endswith("\n")
    return (hides_anything(last) or _HAS_NOW.search(last) is not None) and (
        not _sections(text) or (is_cut and bool(rest.strip()))
    )


def hides_anything(text: str) -> bool:
    """Whether a lore.yaml has rules without which something may open. Without its tiers, things only shut."""
    return any(set(rules) - {"tiers"} for rules in _hiding_rules(text))


def _sections(text: str) -> list[Any]:
    """Returns the documents of a lore.yaml as plain data; or its text, if that is not YAML."""
    problems = Problems(CONFIG_FILE)
    documents = [document.plain() for document in read_documents(text, problems)]
    return [text] if problems.failed else documents


def _hiding_rules(text: str) -> list[Any]:
    def hiding(said: Any) -> Any:
        return (
            {key: said[key] for key in said if key not in _HIDING_NOTHING} if isinstance(said, dict) else said
        )

    return list(filter(None, map(hiding, _sections(text))))


def _check_config(config: Config, problems: Problems) -> None:
    for index, rule in enumerate(config.spec.checks.off):
        if rule not in (*RULES, ALL_RULES) and not rule.startswith("template-"):
            problems.error(config.line_of(("checks", "off", index)), unknown("rule", rule, RULES))
    if problems.failed:
        raise BadSourceError(problems.all())
