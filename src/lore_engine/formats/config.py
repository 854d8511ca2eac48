"""Reads and validates lore.yaml."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from pathspec import GitIgnoreSpec
from pydantic import BaseModel

from lore_engine.formats.yaml.fields import validated, without_anchor_holders
from lore_engine.formats.yaml.nodes import Node, read_documents
from lore_engine.model.config import CONFIG_FILE, Config, ConfigSpec, EventCalendar, Setting, SettingSpec
from lore_engine.model.config_sections import with_slashes
from lore_engine.model.names import slug
from lore_engine.model.ontology import Ontology
from lore_engine.model.problem import BadSourceError, Problems
from lore_engine.model.secrecy import TierError, Tiers
from lore_engine.story.moments import is_like_a_name, may_be_moment
from lore_engine.time.build import Path
from lore_engine.time.calendar import Calendar, CalendarError
from lore_engine.time.spec import CalendarSpec

_DEFAULT_SETTING = "world"

_MOST_SETTINGS = 200
"""Limit: Settings."""


class WrittenCalendar(NamedTuple):
    """A calendar in lore.yaml that names a file, and where it is written."""

    place: str
    spec: CalendarSpec
    line: int


class Imported(BaseModel):
    """What was taken from calendar files. The store keeps it, so that it answers without the folder."""

    calendars: dict[str, CalendarSpec] = {}
    """The calendars, by their place in lore.yaml."""
    digests: dict[str, str] = {}
    """The hash of each file."""
    events: dict[str, str] = {}
    """The file of each calendar whose events are read, by the calendar's place."""


@lru_cache(maxsize=8)
def read_config(text: str, nows: str = "", calendars: str = "") -> Config:
    """Parses lore.yaml, or raises `BadSourceError`. `calendars` is an `Imported`, as JSON.

    `nows` is JSON of `{setting: [now, written now]}`: an override that lapses once the written one changes.
    """
    problems = Problems(CONFIG_FILE)
    root, spec = _read_spec(text, problems)
    ontology = Ontology(spec.ontology)
    for path, message in ontology.mistakes():
        problems.error(root.line_of(("ontology", *path)), message)
    _check_setting_ids(spec, root, problems)
    _check_patterns(spec, root, problems)
    imported = Imported.model_validate_json(calendars or "{}")
    settings = {slug(setting.id): setting for setting in _settings(spec, imported, root, problems)}
    for name, (time, over) in json.loads(nows or "{}").items():
        if (setting := settings.get(name)) and setting.written_now == over:
            settings[name] = _moved(setting, time)
    try:
        tiers = Tiers(spec.tiers)
    except TierError as error:
        problems.error(root.line_of(("tiers",)), str(error))
    if problems.failed:
        raise BadSourceError(problems.all())
    files, events = frozenset(imported.digests), _event_calendars(spec, imported)
    return Config(spec, settings, tiers, ontology, root.line_of, files, event_calendars=events)


def _event_calendars(spec: ConfigSpec, imported: Imported) -> tuple[EventCalendar, ...]:
    """Where several settings share a calendar, its events are the first one's."""
    found: dict[str, EventCalendar] = {}
    for setting, path, written in _calendars(spec):
        if file := imported.events.get(_place(path)):
            found.setdefault(_place(path), EventCalendar(file, written.name, setting.id))
    return tuple(found.values())


def written_calendars(text: str) -> list[WrittenCalendar]:
    """The calendars that lore.yaml takes from files."""
    root, spec = _read_spec(text, Problems(CONFIG_FILE))
    return [
        WrittenCalendar(_place(path), calendar, root.line_of((*path, "file")))
        for path, calendar in {path: calendar for _, path, calendar in _calendars(spec)}.items()
        if calendar.file
    ]


def _read_spec(text: str, problems: Problems) -> tuple[Node, ConfigSpec]:
    root, *rest = read_documents(text, problems) or [Node({}, 1)]
    if rest:
        problems.error(rest[0].line, "this is a second document; remove the `---` above it")
    spec = validated(ConfigSpec, without_anchor_holders(root), problems)
    if spec and len(spec.settings) > _MOST_SETTINGS:
        problems.error(root.line_of(("settings",)), f"there are over {_MOST_SETTINGS} settings; keep fewer")
    elif spec:
        return root, spec
    raise BadSourceError(problems.all())


def _check_setting_ids(spec: ConfigSpec, root: Node, problems: Problems) -> None:
    ids = [slug(setting.id) for setting in spec.settings]
    for index, setting_id in enumerate(ids):
        line = root.line_of(("settings", index))
        if not setting_id:
            problems.error(line, "this setting has an empty `id`; give it one")
        elif setting_id in ids[:index]:
            problems.error(line, f'the setting "{setting_id}" is declared twice; keep one')


def _check_patterns(spec: ConfigSpec, root: Node, problems: Problems) -> None:
    for index, pattern in enumerate(spec.ignore):
        try:
            GitIgnoreSpec.from_lines([with_slashes(pattern)])
        except (ValueError, re.error):
            message = f'"{pattern}" is not a .gitignore pattern; write one such as "Drafts/" or "*.json"'
            problems.error(root.line_of(("ignore", index)), message)


def _calendars(spec: ConfigSpec) -> Iterator[tuple[SettingSpec, Path, CalendarSpec]]:
    """Each setting, with where its calendar is written, and what is written there."""
    default = spec.setting or (spec.settings[0].id if spec.settings else _DEFAULT_SETTING)
    for index, setting in enumerate([SettingSpec(id=default), *spec.settings], -1):
        path = ("settings", index, "calendar") if setting.calendar else ("calendar",)
        yield setting, path, setting.calendar or spec.calendar


def _place(path: Path) -> str:
    return ".".join(map(str, path))


def _settings(spec: ConfigSpec, imported: Imported, root: Node, problems: Problems) -> Iterator[Setting]:
    for setting, path, written in _calendars(spec):
        if written.name and not written.file:
            problems.error(root.line_of((*path, "name")), "`name` picks a calendar in a `file`; add that")
        try:
            whole = imported.calendars.get(_place(path), written)
            calendar, moment = _calendar_at(whole, whole.now)
            yield Setting(setting.id, setting.name or setting.id, calendar, whole.now or "", moment)
        except CalendarError as error:
            for within, message in error.problems:
                problems.error(root.line_of((*path, *within)), message)


def _calendar_at(spec: CalendarSpec, now: str | None) -> tuple[Calendar, str]:
    """Returns a calendar with a present. If that is a moment, it comes apart, as text."""
    try:
        return Calendar(spec.model_copy(update={"now": now})), ""
    except CalendarError as error:
        if not now or any(path != ("now",) for path, _ in error.problems):
            raise
        timeless = Calendar(spec.model_copy(update={"now": None}))
        if timeless.try_parse(now) or not (may_be_moment(now, timeless) and is_like_a_name(now)):
            raise
        return timeless, now


def _moved(setting: Setting, now: str) -> Setting:
    try:
        calendar, moment = _calendar_at(setting.calendar.spec, now)
        return replace(setting, calendar=calendar, moment_now=moment)
    except CalendarError:  # The calendar has changed since, and no longer has that date.
        return setting
