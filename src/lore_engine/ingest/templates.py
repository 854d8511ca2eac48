"""Taking in a world's templates/ folder. A file with an error stays as it last was."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from lore_engine.formats.config import read_config
from lore_engine.formats.registry import MEGABYTE
from lore_engine.formats.text import open_text
from lore_engine.ingest.config import carried, config_text, import_calendars
from lore_engine.ingest.doubts import RuleDoubts
from lore_engine.ingest.folder import name_within
from lore_engine.model.config import CONFIG_FILE, TEMPLATE_FOLDER, Config
from lore_engine.model.problem import BadSourceError, Problem, Problems, Severity
from lore_engine.store.session import Session
from lore_engine.store.write.sources import SourceWriter
from lore_engine.templates.catalog import Compiled, TemplateFiles, compile_all
from lore_engine.templates.document import parse
from lore_engine.view.snapshot import stored_config

_GUARD = re.compile("tier|secre|knowledge", re.IGNORECASE)


def template_files(root: Path, problems: list[Problem]) -> dict[str, str]:
    """The text of each, but for those that cannot be read, which are empty and reported."""
    files = {name: text for name, text in carried(root).items() if name.startswith(f"{TEMPLATE_FOLDER}/")}
    for path in sorted((root / TEMPLATE_FOLDER).rglob("*")):
        name = path.relative_to(root).as_posix()
        is_template = path.suffix.lower() in (".yaml", ".yml") and "/." not in name
        if is_template and path.is_file() and name_within(root, path):
            own = Problems(name)
            if path.stat().st_size > MEGABYTE:
                own.error(0, "this is over the limit of 1 MB for a template; split it")
            files[name] = "" if own.failed else open_text(path.read_bytes(), own).read()
            problems += own.all()
    return files


def compile_folder(root: Path, others: Iterable[Path] = ()) -> Compiled:
    """The templates as their files now stand, whatever the store holds."""
    problems, own = list[Problem](), Problems(CONFIG_FILE)
    text = open_text((root / CONFIG_FILE).read_bytes(), own).read() if (root / CONFIG_FILE).exists() else ""
    text, files = config_text(root, text), template_files(root, problems)
    for path in (path if path.exists() else root / path for path in others):
        if not path.is_dir():
            name = name_within(root, path.absolute()) or str(path)
            files[name] = open_text(path.read_bytes(), own).read()
    calendars, _ = import_calendars(root, text)
    config, more = compile_all(read_config(text, "", calendars), TemplateFiles(files, {}))
    return Compiled(config, [*own.all(), *problems, *more])


def changed_templates(session: Session, root: Path) -> list[str]:
    files, stored = template_files(root, []), TemplateFiles.from_json(session.state().templates).files
    return sorted(name for name in files | stored if files.get(name) != stored.get(name))


def guard_lines(text: str) -> Counter[str]:
    """Returns the lines by which a template may hide something. They can be told even if it is broken."""
    return Counter(line.strip() for line in text.splitlines() if _GUARD.search(line))


def adopt_templates(session: Session, root: Path, doubts: RuleDoubts) -> list[Problem]:
    state = session.state()
    stored, problems = TemplateFiles.from_json(state.templates), list[Problem]()
    files = template_files(root, problems)
    if not (files or any(stored)):
        return []
    config = read_config(state.config or "", state.nows, state.calendars)
    written = dict(files)
    for name in files.keys() & stored.files.keys():
        if guard_lines(stored.files[name]) - guard_lines(files[name]) and doubts.waits_for(name):
            files[name] = stored.files[name]
    shelf, more = _usable(config, files, stored, _failed(problems))
    for name, text in written.items():
        is_unread = name in _failed(problems) and name not in shelf.files
        if is_unread or guard_lines(text) - guard_lines(shelf.files.get(name, "")):
            doubts.refuse(name)
    if (text := shelf.as_json()) != state.templates:
        session.set_state(templates=text)
        SourceWriter(session).outdate_misspelt(stored_config(session).ontology.type)
    # Warnings are given when a file is read, as those of sources are.
    return [
        one
        for one in (*problems, *more)
        if one.severity is Severity.ERROR or files.get(one.source) != stored.files.get(one.source)
    ]


def _usable(
    config: Config, files: dict[str, str], stored: TemplateFiles, unreadable: set[str]
) -> tuple[TemplateFiles, list[Problem]]:
    """Puts each faulty file back as it last was, until those that remain agree."""
    problems: list[Problem] = []
    files, faulty = dict(files), unreadable
    while True:
        for name in faulty:
            if name in stored.files and files[name] != stored.files[name]:
                files[name] = stored.files[name]
            else:
                del files[name]
        shelf = _with_retired(files, stored)
        compiled: Compiled = compile_all(config, shelf)
        problems += compiled.problems
        faulty = _failed(compiled.problems) & files.keys()
        # Where two files clash, the one that has not changed keeps serving.
        faulty = {name for name in faulty if files[name] != stored.files.get(name)} or faulty
        if not faulty:
            return shelf, list(dict.fromkeys(problems))


def _with_retired(files: dict[str, str], stored: TemplateFiles) -> TemplateFiles:
    """A template that is gone is remembered, so that its instances keep their ids."""
    before = {**stored.retired, **templates_in(stored.files)}
    present = templates_in(files)
    return TemplateFiles(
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
