"""Stores a world's configuration: lore.yaml, its calendars and templates/. A bad file's last good text stays."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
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
from lore_engine.ingest.disk import offloaded_by, why_out_of_reach
from lore_engine.ingest.doubts import RuleDoubts
from lore_engine.ingest.folder import name_within, read_file, size_of
from lore_engine.ingest.report import Report
from lore_engine.model.config import CONFIG_FILE, TEMPLATE_FOLDER, Config
from lore_engine.model.config_sections import ALL_RULES
from lore_engine.model.names import unknown
from lore_engine.model.problem import BadSourceError, Problem, Problems, Severity
from lore_engine.store.session import Session
from lore_engine.store.write.sources import SourceWriter
from lore_engine.templates.catalog import Compiled, LastGoodTemplates, compile_all
from lore_engine.templates.document import parse
from lore_engine.view.snapshot import stored_config

LARGEST = 64 * MEGABYTE
"""Limit: The size of a calendar file."""
_LARGEST_CONFIG = 4 * MEGABYTE
"""Limit: The size of `lore.yaml`."""
_LARGEST_TEMPLATE = MEGABYTE
"""Limit: The size of a template."""
_HAS_NOW = re.compile(r"\b(?:now|file) *:")
"""A calendar's present, written or taken from a file, hides the future."""
_HIDING_NOTHING = ("setting", "settings", "calendar", "ontology", "checks")
_SECRECY_WORD = re.compile("tier|secre|knowledge", re.IGNORECASE)


def import_calendars(root: Path, config_text: str) -> tuple[str, list[Problem]]:
    """Returns lore.yaml's calendar files as JSON, and their warnings. Raises `BadSourceError` for a bad one."""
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
        if calendar.events:
            imported.events[written.place] = name
        found += problems.all()
    return imported.model_dump_json() if imported.calendars else "", list(dict.fromkeys(found))


def changed_calendars(session: Session, root: Path) -> Iterator[str]:
    for name, digest in Imported.model_validate_json(session.state().calendars or "{}").digests.items():
        if not (root / name).is_file() or xxh3_128_hexdigest((root / name).read_bytes()) != digest:
            yield name


def wanted_calendars(root: Path) -> set[Path]:
    """Returns the calendar files that lore.yaml now names, whether or not they exist or can be used."""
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
    """Returns the files embedded in a single-file export at the top of the folder, as texts by name."""
    names = os.listdir(root) if root.is_dir() else ()  # noqa: PTH208  # A vault may have thousands of notes here.
    for path in sorted(root / name for name in names if name.lower().endswith((".yaml", ".yml"))):
        if (
            not path.name.startswith(".")
            and 0 < size_of(path) <= FORMATS[".yaml"].largest
            and name_within(root, path)
        ):
            try:
                files = carried_files(open_text(path.read_bytes(), Problems(path.name)))
            except OSError:  # It is reported when it is read as a source.
                continue
            if files:
                return files
    return {}


def config_text(root: Path, own: str) -> str:
    """Returns the folder's lore.yaml; or an export's, if the folder's says no more than `lore init` wrote."""
    problems = Problems(CONFIG_FILE)
    said = [document.plain() for document in read_documents(own, problems)]
    is_blank = not problems.failed and all(
        isinstance(keys, dict) and set(keys) <= {"setting"} for keys in said
    )
    return carried(root).get(CONFIG_FILE, own) if is_blank else own


def adopt_config(session: Session, root: Path, report: Report, doubts: RuleDoubts) -> str | None:
    """Stores lore.yaml and its calendars if they are good and whole. Returns its text, unless that has an error."""
    stored, problems, text = session.state(), Problems(CONFIG_FILE), None
    last = stored.config or ""
    try:
        path = root / CONFIG_FILE
        data = read_file(path, _LARGEST_CONFIG, problems) if path.exists() or why_out_of_reach(path) else b""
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
    """Whether a lore.yaml has rules whose loss could reveal something. Losing `tiers` only hides more."""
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


def template_files(root: Path, problems: list[Problem]) -> dict[str, str]:
    """Returns the text of each template file. One that cannot be read is empty, and added to `problems`."""
    files = {name: text for name, text in carried(root).items() if name.startswith(f"{TEMPLATE_FOLDER}/")}
    for found in sorted((root / TEMPLATE_FOLDER).rglob("*")):
        path = found.with_name(offloaded_by(found.name) or found.name)
        name = path.relative_to(root).as_posix()
        is_template = path.suffix.lower() in (".yaml", ".yml") and "/." not in name
        if is_template and (why := why_out_of_reach(path)):
            files[name] = ""
            problems.append(Problem(name, 0, why))
        elif is_template and path.is_file() and name_within(root, path):
            own = Problems(name)
            if path.stat().st_size > _LARGEST_TEMPLATE:
                own.error(0, "this is over the limit of 1 MB for a template; split it")
            files[name] = "" if own.failed else open_text(path.read_bytes(), own).read()
            problems += own.all()
    return files


def compile_folder(root: Path, others: Iterable[Path] = ()) -> Compiled:
    """Compiles the templates from their files, without using the store."""
    problems, own = list[Problem](), Problems(CONFIG_FILE)
    text = open_text((root / CONFIG_FILE).read_bytes(), own).read() if (root / CONFIG_FILE).exists() else ""
    text, files = config_text(root, text), template_files(root, problems)
    for path in (path if path.exists() else root / path for path in others):
        if not path.is_dir():
            name = name_within(root, path.absolute()) or str(path)
            files[name] = open_text(path.read_bytes(), own).read()
    calendars, _ = import_calendars(root, text)
    config, more = compile_all(read_config(text, "", calendars), LastGoodTemplates(files, {}))
    return Compiled(config, [*own.all(), *problems, *more])


def changed_templates(session: Session, root: Path) -> list[str]:
    files, stored = template_files(root, []), LastGoodTemplates.from_json(session.state().templates).files
    return sorted(name for name in files | stored if files.get(name) != stored.get(name))


def guard_lines(text: str) -> Counter[str]:
    """Returns the lines by which a template may hide something. This works on a broken template too."""
    return Counter(line.strip() for line in text.splitlines() if _SECRECY_WORD.search(line))


def adopt_templates(session: Session, root: Path, doubts: RuleDoubts) -> list[Problem]:
    """Stores the usable template files, and returns their problems."""
    state = session.state()
    stored, problems = LastGoodTemplates.from_json(state.templates), list[Problem]()
    files = template_files(root, problems)
    if not (files or any(stored)):
        return []
    config = read_config(state.config or "", state.nows, state.calendars)
    written = dict(files)
    for name in files.keys() & stored.files.keys():
        if guard_lines(stored.files[name]) - guard_lines(files[name]) and doubts.waits_for(name):
            files[name] = stored.files[name]
    catalog, more = _usable(config, files, stored, _failed(problems))
    for name, text in written.items():
        is_unread = name in _failed(problems) and name not in catalog.files
        if is_unread or guard_lines(text) - guard_lines(catalog.files.get(name, "")):
            doubts.refuse(name)
    if (text := catalog.as_json()) != state.templates:
        session.set_state(templates=text)
        SourceWriter(session).outdate_misspelt(stored_config(session).ontology.type)
    # Warnings are given when a file is read, as those of sources are.
    return [
        one
        for one in (*problems, *more)
        if one.severity is Severity.ERROR or files.get(one.source) != stored.files.get(one.source)
    ]


def _usable(
    config: Config, files: dict[str, str], stored: LastGoodTemplates, unreadable: set[str]
) -> tuple[LastGoodTemplates, list[Problem]]:
    """Puts each faulty file back as it last was, until those that remain agree."""
    problems: list[Problem] = []
    files, faulty = dict(files), unreadable
    while True:
        for name in faulty:
            if name in stored.files and files[name] != stored.files[name]:
                files[name] = stored.files[name]
            else:
                del files[name]
        catalog = _with_retired(files, stored)
        compiled: Compiled = compile_all(config, catalog)
        problems += compiled.problems
        faulty = _failed(compiled.problems) & files.keys()
        # Where two files clash, the one that has not changed keeps serving.
        faulty = {name for name in faulty if files[name] != stored.files.get(name)} or faulty
        if not faulty:
            return catalog, list(dict.fromkeys(problems))


def _with_retired(files: dict[str, str], stored: LastGoodTemplates) -> LastGoodTemplates:
    """Adds the templates that were deleted, so that their instances keep their ids."""
    before = {**stored.retired, **templates_in(stored.files)}
    present = templates_in(files)
    return LastGoodTemplates(
        files, {name: (file, text) for name, (file, text) in before.items() if name not in present}
    )


def templates_in(files: dict[str, str]) -> dict[str, tuple[str, str]]:
    """Returns the file and text of each template, by its id."""
    found: dict[str, tuple[str, str]] = {}
    for file, text in files.items():
        with suppress(BadSourceError):
            found |= {one.id: (file, text) for one in parse(file, text) if one.id}
    return found


def _failed(problems: list[Problem]) -> set[str]:
    return {problem.source for problem in problems if problem.severity is Severity.ERROR}
