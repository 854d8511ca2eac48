"""Reads from the store what one viewer may know of when things happened, and solves it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial, reduce

from lore_engine.model.claim import BIRTHS, DEATHS, REVIVED, TYPE
from lore_engine.model.config import Config, Setting
from lore_engine.model.names import snake
from lore_engine.store.read.reader import Reader
from lore_engine.store.rows import ClaimRow, Kind
from lore_engine.story.address import is_address
from lore_engine.story.chronology import Age, Chronology, Life, life_moment, moment_of
from lore_engine.story.lengths import amount_in
from lore_engine.story.moments import Anchor, Part, Phrase, read_moment
from lore_engine.story.outline import Outline
from lore_engine.story.scene import Said, Scene
from lore_engine.time.calendar import Calendar
from lore_engine.time.date import UNKNOWN, Date, DateError
from lore_engine.time.instant import Extreme, Instant, Moment
from lore_engine.view.entity import Entity
from lore_engine.view.entity_index import EntityCache, EntityIndex

AGE = "age"
EVENT = "Event"
EVENT_DATES = ("when", "at", "date")
"""The properties that date the whole of an event."""
NOWHEN = "a present that cannot be read"

_OLDEST = 10**9


@dataclass(frozen=True)
class Finder:
    """Looks up the scenes, events and lives that a moment names."""

    outline: Outline
    entities: EntityIndex
    config: Config
    found: dict[tuple[str, Part], Anchor | None] = field(default_factory=dict)

    def __call__(self, text: str, part: Part) -> Anchor | None:
        if (text, part) not in self.found:
            self.found[text, part] = self._find(text, part)
        return self.found[text, part]

    def _find(self, text: str, part: Part) -> Anchor | None:
        if part != "whole":
            return self._life(text, part)
        # A chapter is often named after its event, and it is the event that a date means.
        if not is_address(text) and (event := self._entity(text, EVENT)):
            return Anchor(text, life_moment(event.key), event.key)
        scenes = self.outline.find(text)
        return Anchor(text, moment_of(scenes)) if scenes else None

    def _life(self, name: str, part: Part) -> Anchor | None:
        if not (entity := self._entity(name)):
            return None
        if part == "death" and len(entity.lives) > 1:
            raise DateError(f"{name} dies more than once; name the scene or the date instead")
        life = life_moment(entity.key)
        instant = life.last if part == "death" else life.first
        return Anchor(name, Moment(instant, instant), entity.key)

    def _entity(self, name: str, kind: str = "") -> Entity | None:
        bare = name[4:] if name.casefold().startswith("the ") else f"the {name}"
        for spelling in (name, bare):
            found = [one for one in self.entities.matching(spelling, kind or None) if one.defined]
            found = [one for one in found if not kind or one.is_a(kind, self.config.ontology)]
            # Otherwise a secret namesake would undate public facts.
            public = [one for one in found if self.entities.is_public(one, spelling)] if found[1:] else []
            if len(found := public or found) > 1:
                ids = ", ".join(sorted(str(one.id) for one in found)[:10])
                raise DateError(f'"{name}" could mean more than one entity; write one of these ids: {ids}')
            if found:
                return found[0]
        return None


def life_of(reader: Reader, config: Config, key: int) -> Life:
    """Returns what is stated of an entity's beginning and end, as written."""
    rows = list(reader.as_stored().values([key]))

    def dates(*predicates: str) -> list[Said]:
        own = (row for row in rows if row.kind == Kind.EXISTENCE and row.predicate in predicates)
        return [Said(row.from_label, row.id) for row in own if row.from_label not in ("", UNKNOWN.label)]

    is_event = any(row.predicate == TYPE and config.ontology.is_a(row.value, EVENT) for row in rows)
    wholes = [Said(row.value, row.id) for row in rows if is_event and snake(row.predicate) in EVENT_DATES]
    ages = [age for row in rows if snake(row.predicate) == AGE for age in _ages(row)]
    return Life(dates(*BIRTHS), [] if dates(REVIVED) else dates(*DEATHS), wholes, ages)


def years_in(age: str) -> int | None:
    """Reads an age, such as `16` or `sixteen years old`."""
    years = amount_in(age.casefold().removesuffix(" old").removesuffix(" years"))
    return None if years is None or years > _OLDEST else int(years)


def _ages(row: ClaimRow) -> list[Age]:
    years, times = years_in(row.value), {row.from_label, row.until_label} - {"", UNKNOWN.label}
    return [] if years is None else [Age(years, Said(at, row.id)) for at in times]


@dataclass(frozen=True)
class Written:
    """The moments that the store holds, read with the names that one viewer may know."""

    whole: Outline
    """The author's outline. What was typed in a file means the same scene for everyone."""
    outline: Outline
    numbers: Mapping[str, int]
    phrases: Mapping[str, Phrase | DateError]
    chronology: Chronology
    calendar: Calendar
    """Its `now` is not yet placed."""


def read_written(
    reader: Reader, config: Config, setting_id: str, whole: Outline, to_come: frozenset[int] = frozenset()
) -> Written:
    """Returns what a reader may read of the story, less the claims that are `to_come`."""
    reader, setting = reader.as_stored(), config.setting(setting_id)
    outline = (
        whole.known(reader.visible(whole.claims - to_come)) if reader.visibility.mode.restricted else whole
    )
    find = Finder(whole, EntityIndex(reader, setting.id, config.ontology, EntityCache()), config)
    now = _now(setting, whole, find)
    calendar = (
        setting.calendar.at(Date.of(setting.moment_now or _played(whole), now.moment))
        if now
        else setting.calendar
    )
    numbers, phrases = reader.moments(), dict[str, Phrase | DateError]()
    for text in numbers:
        try:
            phrases[text] = read_moment(text, calendar, find)
        except DateError as error:
            phrases[text] = error
    anchors = (
        one for phrase in (*phrases.values(), now) if isinstance(phrase, Phrase) for one in phrase.anchors
    )
    entities = {one.entity for one in anchors if one.entity is not None} | (
        reader.living_by_moments() if numbers else set()
    )
    for key in (AGE, *EVENT_DATES):
        rows = (row for spelling in (key, key.title()) for row in reader.values_of(spelling))
        if key == AGE:
            entities.update(row.subject for row in rows if _ages(row))
        else:
            entities.update(row.subject for row in rows if not calendar.try_parse(row.value))
    chronology = Chronology(
        calendar, find, partial(life_of, reader, config), whole.scenes, outline.scenes, entities
    )
    return Written(whole, outline, numbers, phrases, chronology, calendar)


def _now(setting: Setting, outline: Outline, find: Finder) -> Phrase | None:
    """Returns the present, if it is a moment. With none given, it is the last session played in each campaign."""
    if setting.moment_now:
        try:
            return read_moment(setting.moment_now, setting.calendar, find)
        except DateError:  # Ingest reports it. Meanwhile nothing that has a date has come.
            return Phrase(Moment(Instant(NOWHEN), Instant(NOWHEN)))
    played = [] if setting.calendar.now else list(map(moment_of, _last_played(outline)))
    return Phrase(reduce(_later, played)) if played else None


def _last_played(outline: Outline) -> list[list[Scene]]:
    played = [scene for scene in outline.scenes if scene.campaign is not None and not scene.planned]
    last = {scene.campaign: scene.chapter for scene in sorted(played, key=lambda scene: not scene.flashback)}
    return [[scene for scene in played if scene.chapter == chapter] for chapter in last.values()]


def _played(outline: Outline) -> str:
    return " and ".join(map(outline.address, _last_played(outline)))


def _later(a: Moment, b: Moment) -> Moment:
    return Moment(Extreme(True, a.first, b.first), Extreme(True, a.last, b.last), a.scenes + b.scenes)
