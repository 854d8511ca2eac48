"""Taking in the calendar files that lore.yaml names."""

from collections.abc import Iterator
from pathlib import Path

from xxhash import xxh3_128_hexdigest

from lore_engine.formats.calendars.importing import import_calendar
from lore_engine.formats.config import Imported, WrittenCalendar, written_calendars
from lore_engine.formats.registry import MEGABYTE
from lore_engine.formats.text import open_text
from lore_engine.ingest.folder import name_within, read_file
from lore_engine.model.config import CONFIG_FILE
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
