"""Taking in lore.yaml."""

from pathlib import Path

from lore_engine.checks.registry import RULES
from lore_engine.formats.config import read_config
from lore_engine.formats.registry import MEGABYTE
from lore_engine.formats.text import open_text
from lore_engine.ingest.calendar_files import import_calendars
from lore_engine.ingest.carried import config_text
from lore_engine.ingest.folder import read_file
from lore_engine.ingest.report import Report
from lore_engine.model.config import CONFIG_FILE, Config
from lore_engine.model.limits import ALL_RULES
from lore_engine.model.names import unknown
from lore_engine.model.problem import BadSourceError, Problems
from lore_engine.store.session import Session


def adopt_config(session: Session, root: Path, report: Report) -> bool:
    """Stores lore.yaml and its calendars if they are good. False if they are not, and never have been."""
    stored = session.state()
    problems = Problems(CONFIG_FILE)
    try:
        data = read_file(root / CONFIG_FILE, MEGABYTE * 4, problems) if (root / CONFIG_FILE).exists() else b""
        text = config_text(root, open_text(data, problems).read())
        calendars, warnings = import_calendars(root, text)
        _check_config(read_config(text, "", calendars), problems)
    except BadSourceError as error:
        report.fail(CONFIG_FILE, error.problems)
        return stored.config is not None
    if (text, calendars) != (stored.config, stored.calendars):
        session.set_state(config=text, calendars=calendars)
    if calendars != stored.calendars:
        report.note(warnings)
    return True


def _check_config(config: Config, problems: Problems) -> None:
    for index, rule in enumerate(config.spec.checks.off):
        if rule not in (*RULES, ALL_RULES) and not rule.startswith("template-"):
            problems.error(config.line_of(("checks", "off", index)), unknown("rule", rule, RULES))
    if problems.failed:
        raise BadSourceError(problems.all())
