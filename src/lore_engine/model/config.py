"""The schema of lore.yaml, and the settings, tiers and ontology loaded from it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from lore_engine.model.config_sections import (
    Chapters,
    ChecksSpec,
    CommonKnowledgeSpec,
    NotesSpec,
    Sessions,
    TablePattern,
    TableSpec,
)
from lore_engine.model.names import key_of, slug, unknown
from lore_engine.model.ontology import Ontology, OntologySpec
from lore_engine.model.problem import UnknownNameError
from lore_engine.model.secrecy import Tiers
from lore_engine.model.spec import Spec, Words
from lore_engine.model.template import Template
from lore_engine.time.calendar import Calendar
from lore_engine.time.date import Date, DateError
from lore_engine.time.spec import CalendarSpec

CONFIG_FILE = "lore.yaml"
TEMPLATE_FOLDER = "templates"

_READERS = "3"
"""Raise it in a release that reads the same file differently, so that every source is read again."""


class SettingSpec(Spec):
    id: str = Field(description="What `setting_id:` in a file and `setting` in a call name.")
    name: str | None = Field(default=None, description="Its name in prose.")
    calendar: CalendarSpec | None = Field(
        default=None, description="Its own calendar; the world's, if absent."
    )


def _listed(settings: Any) -> Any:
    """Settings may be ids, mappings with an `id`, or one mapping from ids to the rest."""
    if isinstance(settings, dict):
        return [
            {"id": id, **(rest if isinstance(rest, dict) else {"name": rest})}
            for id, rest in settings.items()
        ]
    if isinstance(settings, list):
        return [{"id": setting} if isinstance(setting, str) else setting for setting in settings]
    return settings


class WritesSpec(Spec):
    propose: bool = Field(default=False, description="What tools record waits for review.")
    secret: Any = Field(
        default=None, description="The secrecy of what tools record, as `secret` is in a file."
    )


class ConfigSpec(Spec):
    setting: str | None = Field(
        default=None,
        description="The id of the default setting. Default: the first of `settings`, else `world`.",
    )
    settings: Annotated[tuple[SettingSpec, ...], BeforeValidator(_listed)] = Field(
        (), description="More settings, each with its own entities and calendar."
    )
    calendar: CalendarSpec = Field(default_factory=CalendarSpec, description="Eras, months and `now`.")
    tiers: tuple[tuple[Words, ...], ...] = Field((), description="Ascending chains of tiers above `public`.")
    ontology: OntologySpec = Field(default_factory=OntologySpec, description="More types and relations.")
    notes: NotesSpec = Field(default_factory=NotesSpec, description="How Markdown notes are read.")
    chapters: Chapters = Field((), description="The files and projects that are the text of a story.")
    sessions: Sessions = Field((), description="The files that are the notes of game sessions.")
    tables: dict[TablePattern, TableSpec] = Field(
        {},
        description="How tables are read. Each is named by a .gitignore pattern, `FILE#SHEET` or `#SHEET`. All entries "
        "that fit apply: a sheet's wins over a file's, and a file's over a pattern's.",
    )
    checks: ChecksSpec = Field(
        default_factory=ChecksSpec, description="Rules that are off, and their limits."
    )
    common_knowledge: CommonKnowledgeSpec = Field(
        default_factory=CommonKnowledgeSpec, description="What every character knows in `query_as_npc`."
    )
    writes: WritesSpec = Field(default_factory=WritesSpec, description="Defaults for what tools record.")
    ignore: Words = Field((), description="Files to pass over, as .gitignore patterns.")


@dataclass(frozen=True)
class Setting:
    """One fictional universe. `written_now` is lore.yaml's `now`; a revision may have changed the calendar's."""

    id: str
    name: str
    calendar: Calendar
    written_now: str
    moment_now: str = ""
    """The present, if it is a moment. Only a view can place that, so the calendar has no `now`."""

    def at(self, now: Date | None) -> "Setting":
        """Returns this setting with a different present date."""
        return self if now == self.calendar.now else replace(self, calendar=self.calendar.at(now))

    def parse(self, text: str, as_end: bool = False) -> Date | None:
        """Parses a date in this setting's calendar. Returns None for an open end, such as `alive`."""
        try:
            return self.calendar.parse_end(text) if as_end else self.calendar.parse(text)
        except DateError as error:
            if self.calendar.now is None and self.calendar.is_relative(text):
                raise DateError(f'in the setting "{self.id}", {error}') from None
            raise


@dataclass(frozen=True)
class EventCalendar:
    """A calendar whose events are read: its file, its name there, and the setting that they happen in."""

    file: str
    name: str | None
    setting: str


@dataclass(frozen=True, eq=False)
class Config:
    """A world's loaded lore.yaml and templates. `settings` are keyed by slug, the default first."""

    spec: ConfigSpec
    settings: Mapping[str, Setting]
    tiers: Tiers
    ontology: Ontology
    line_of: Callable[[tuple[str | int, ...]], int]
    calendar_files: frozenset[str] = frozenset()
    catalog: Callable[[], Mapping[str, Template]] = dict
    own_templates: frozenset[str] = frozenset()
    """The ids of the templates in the world's own templates/ folder."""
    retired_templates: frozenset[str] = frozenset()
    """The ids of templates that were once in that folder."""
    template_files: str = ""
    """The text of the world's templates, as stored."""
    event_calendars: tuple[EventCalendar, ...] = ()

    @property
    def templates(self) -> Mapping[str, Template]:
        """The world's own templates and the built-in ones, by id."""
        return self.catalog()

    def setting(self, name: str | None = None) -> Setting:
        if not name:
            return next(iter(self.settings.values()))
        if slug(name) not in self.settings:
            message = unknown("setting", name, (setting.id for setting in self.settings.values()))
            raise UnknownNameError(f"{message} (`setting:` and `settings:` in {CONFIG_FILE} declare them)")
        return self.settings[slug(name)]

    def story_named(self, name: str) -> str:
        """Returns a story's name as lore.yaml first spells it."""
        names = (rule.story for rule in (*self.spec.chapters, *self.spec.sessions))
        return next((one for one in names if slug(one) == slug(name)), name)

    def now_may_move(self, setting: Setting) -> bool:
        """Whether a setting's present is a moment, as a campaign's is unless it is given."""
        return bool(setting.moment_now or (self.spec.sessions and not setting.calendar.now))

    def basis(self, with_now: int, templates: str = "") -> str:
        """Returns a hash of the configuration that affects how a source is read, to tell when to reread it."""
        shapes = (self.templates[name].shape if name in self.templates else "" for name in templates.split())
        return str(key_of(self._bases[bool(with_now)], *shapes))

    @cached_property
    def _bases(self) -> tuple[str, str]:
        calendars = [(setting.id, setting.calendar) for setting in self.settings.values()]
        fixed = [
            _READERS,
            self.spec.model_dump_json(
                include={"tiers", "ontology", "notes", "chapters", "sessions", "tables"}
            ),
        ]
        fixed += [name + calendar.spec.model_dump_json(exclude={"now"}) for name, calendar in calendars]
        fixed += map(repr, self.event_calendars)
        return str(key_of(*fixed)), str(key_of(*fixed, *(str(calendar.now) for _, calendar in calendars)))
