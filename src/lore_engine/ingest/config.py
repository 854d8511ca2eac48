"""Taking in lore.yaml.

Taking in the calendar files that lore.yaml names.

A world that was exported as one file brings its lore.yaml and templates inside that file.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from xxhash import xxh3_128_hexdigest

from lore_engine.checks.runner import RULES
from lore_engine.formats.calendars.reader import import_calendar
from lore_engine.formats.config import Imported, WrittenCalendar, read_config, written_calendars
from lore_engine.formats.registry import FORMATS, MEGABYTE
from lore_engine.formats.text import open_text
from lore_engine.formats.yaml.entities import carried_files
from lore_engine.formats.yaml.nodes import read_documents
from lore_engine.ingest.doubts import RuleDoubts
from lore_engine.ingest.folder import name_within, read_file, size_of
from lore_engine.ingest.report import Report
from lore_engine.model.config import CONFIG_FILE, Config
from lore_engine.model.config_sections import ALL_RULES
from lore_engine.model.names import unknown
from lore_engine.model.problem import BadSourceError, Problem, Problems
from lore_engine.store.session import Session

LARGEST = 64 * MEGABYTE


def import_calendars(root: Path, config_text: str) -> tuple[str, list[Problem]]:
    """What the store keeps of them, and their warnings. Raises `BadSourceError` if one cannot be used."""
    imported, found = Imported(), list[Problem]()
    for written in written_calendars(config_text):
        name = _existing(root, written)
        problems = Problems(name)
        data = read_file(root / name, LARGEST, problems)
        calendar = import_calendar(data, written.spec, problems)
        if calendar is None:
            raise BadSourceError(problems.all())
        imported.calendars[written.place] = calendar
        imported.digests[name] = xxh3_128_hexdigest(data)
        found += problems.all()
    return imported.model_dump_json() if imported.calendars else "", list(dict.fromkeys(found))


def changed_calendars(session: Session, root: Path) -> Iterator[str]:
    for name, digest in Imported.model_validate_json(session.state().calendars or "{}").digests.items():
        if not (root / name).is_file() or xxh3_128_hexdigest((root / name).read_bytes()) != digest:
            yield name


def wanted_calendars(root: Path) -> set[Path]:
    """The files that lore.yaml names as it now stands, whether or not they exist or can be used."""
    problems = Problems(CONFIG_FILE)
    try:
        text = open_text(read_file(root / CONFIG_FILE, LARGEST, problems), problems).read()
        return {root / name for written in written_calendars(text) if (name := _name(root, written))}
    except BadSourceError:
        return set()


def _name(root: Path, written: WrittenCalendar) -> str | None:
    return name_within(root, Path(str(written.spec.file).replace("\\", "/")))


def _existing(root: Path, written: WrittenCalendar) -> str:
    name = _name(root, written)
    if name is None:
        message = f'"{written.spec.file}" is outside the world\'s folder; move the file into it'
    elif not (root / name).is_file():
        message = f'there is no file "{written.spec.file}"; give its path from the world\'s folder'
    else:
        return name
    raise BadSourceError([Problem(CONFIG_FILE, written.line, message)])


def carried(root: Path) -> dict[str, str]:
    """By name, the text of each file that the first export at the top of the folder holds."""
    for path in sorted(root.glob("[!.]*")):
        is_yaml = path.suffix.lower() in (".yaml", ".yml")
        if is_yaml and 0 < size_of(path) <= FORMATS[".yaml"].largest and name_within(root, path):
            try:
                files = carried_files(open_text(path.read_bytes(), Problems(path.name)))
            except OSError:  # It is reported when it is read as a source.
                continue
            if files:
                return files
    return {}


def config_text(root: Path, own: str) -> str:
    """The folder's own lore.yaml; or an export's, while that says no more than `lore init` wrote."""
    problems = Problems(CONFIG_FILE)
    said = [document.plain() for document in read_documents(own, problems)]
    is_blank = not problems.failed and all(
        isinstance(keys, dict) and set(keys) <= {"setting"} for keys in said
    )
    return carried(root).get(CONFIG_FILE, own) if is_blank else own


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
