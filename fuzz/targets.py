"""Each target gives bytes to one parser. A problem with a line is an answer; any other exception is a crash."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from lore_engine.formats.calendars.reader import import_calendar
from lore_engine.formats.chapters import read_chapter
from lore_engine.formats.config import read_config
from lore_engine.formats.context import Context
from lore_engine.formats.registry import FORMATS
from lore_engine.formats.scenes.draft import read_draft
from lore_engine.model.claim import Batch
from lore_engine.model.config import Config
from lore_engine.model.problem import BadSourceError, Problems
from lore_engine.templates.catalog import LastGoodTemplates, compile_all
from lore_engine.time.calendar import Calendar, CalendarError
from lore_engine.time.date import DateError
from lore_engine.time.spec import CalendarSpec

SEEDS = Path(__file__).parent / "seeds"

Reader = Callable[[bytes, Problems, Context], Batch | None]


def _text(data: bytes) -> str:
    return data.decode(errors="replace")


def _seed(name: str) -> str:
    return (SEEDS / name).read_text(encoding="utf-8")


_BARE = read_config(_seed("config/world.yaml"))
_TEMPLATES = LastGoodTemplates({"templates/voyages.yaml": _seed("templates/voyages.yaml")}, {})
_WORLD = compile_all(_BARE, _TEMPLATES).config
_CALENDARS = [setting.calendar for setting in _WORLD.settings.values()]


def dates(data: bytes) -> None:
    for calendar in _CALENDARS:
        _date(calendar, _text(data))


def _date(calendar: Calendar, text: str) -> None:
    """Exports and pinned dates rest on a label reading back as the same date."""
    calendar.is_relative(text)
    try:
        date = calendar.parse(text)
    except DateError:
        return
    assert date.earliest <= date.latest, date
    assert calendar.parse(date.label)[1:3] == date[1:3], date
    calendar.years_between(date, calendar.now or date)


def _read(read: Reader, name: str, data: bytes, config: Config = _WORLD) -> None:
    with suppress(BadSourceError):
        batch = read(data, Problems(name), Context(config))
        for claim in batch.claims if batch else ():
            # The store takes text, and only text that UTF-8 can hold.
            "".join((*claim[:5], claim.quote)).encode()


def notes(data: bytes) -> None:
    _read(FORMATS[".md"].read, "People/Vex.md", data)
    _read(read_chapter, "Book/One.md", data)
    read_draft(_text(data), Problems("Drafts/Two.md"))


def config(data: bytes) -> None:
    """A lore.yaml that is accepted must also be one that sources can be read under."""
    try:
        world = read_config(_text(data))
    except BadSourceError:
        return
    for setting in world.settings.values():
        setting.calendar.describe()
        _date(setting.calendar, "3 months ago")
    _read(FORMATS[".md"].read, "People/Vex.md", _seed("notes/person.md").encode(), world)
    _read(FORMATS[".csv"].read, "cast.csv", _seed("tables/cast.csv").encode(), world)


def templates(data: bytes) -> None:
    world, problems = compile_all(_BARE, LastGoodTemplates({"templates/own.yaml": _text(data)}, {}))
    if not problems:
        _read(FORMATS[".yaml"].read, "voyages.yaml", _seed("shapes/voyages.yaml").encode(), world)


def json(data: bytes) -> None:
    """Lorebooks, memory files and saved calendars."""
    _read(FORMATS[".json"].read, "saved.json", data)
    if calendar := import_calendar(data, CalendarSpec(file="saved.json"), Problems("saved.json")):
        with suppress(CalendarError):
            Calendar(calendar).describe()


TARGETS: dict[str, Callable[[bytes], None]] = {
    "dates": dates,
    "shapes": partial(_read, FORMATS[".yaml"].read, "world.yaml"),
    "notes": notes,
    "templates": templates,
    "config": config,
    "tables": partial(_read, FORMATS[".csv"].read, "cast.csv"),
    "gedcom": partial(_read, FORMATS[".ged"].read, "tree.ged"),
    "json": json,
}


def seeds(target: str) -> list[bytes]:
    """Each file in its folder; but a date is one line."""
    files = [path.read_bytes() for path in sorted((SEEDS / target).iterdir())]
    return b"".join(files).splitlines() if target == "dates" else files
