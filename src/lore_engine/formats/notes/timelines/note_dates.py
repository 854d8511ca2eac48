"""Finds when a note's subject happened, in keys such as `date` and `fc-date` or in the note's name."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from lore_engine.formats.notes.meanings import meaning_of
from lore_engine.formats.notes.note import Field, Value
from lore_engine.formats.notes.properties import predicate_of
from lore_engine.formats.notes.timelines.dates import cleaned, date_in, is_bare, is_of_our_time, told_date
from lore_engine.formats.yaml.nodes import Node
from lore_engine.model.claim import BIRTHS, DEATHS
from lore_engine.model.config import Config
from lore_engine.model.config_sections import KeySpec
from lore_engine.model.names import snake
from lore_engine.model.ontology import Ontology
from lore_engine.time.calendar import Calendar

STARTED, ENDED, DATE, YEARLY = "started_at", "ended_at", "date", "yearly"

PLAYED = ("Session", "Quest")
"""The events whose notes are written at the table, and often bear that day."""
_IN_WORLD = r"(?:(?:in_?)?(?:game|world|universe)|fc|campaign|story|aat_event|timeline)"
_START_KEY = re.compile(rf"{_IN_WORLD}_?(?:date|start|start_?date)|(?:date_?)?in_?(?:game|world)|stardate")
_END_KEY = re.compile(rf"{_IN_WORLD}_?(?:end|end_?date|date_?end)")
_OPENING_DATE = re.compile(r"(.*?\d.*?)(?: [-–—] |: |_)(?=\D)")


@lru_cache(maxsize=4096)
def is_date_key(key: str) -> bool:
    return snake(key) == DATE or bool(_START_KEY.fullmatch(snake(key)))


def begins_at_its_date(note_type: str, ontology: Ontology) -> bool:
    """Whether a note's date is when its subject began. A person's or a town's is not their birth."""
    kinds = ("Event", "Document", "Concept")
    return not ontology.declares(note_type) or any(ontology.is_a(note_type, kind) for kind in kinds)


def field_of(key: str, text: str, line: int) -> Field:
    return Field(key, [Value(text, (), line)], line, Node(text, line))


class Dating(NamedTuple):
    """The fields that date a note in its world."""

    start: Field | None
    end: Field | None


def dating_of(fields: Iterable[Field], calendar: Calendar) -> Dating:
    """Returns the dates that can be read. A plain `date` comes last, as it is often the day of writing."""
    single = [field for field in fields if len(field.values) == 1]
    starts = [field for field in single if _START_KEY.fullmatch(snake(field.key))]
    starts += [one for one in single if snake(one.key) == DATE and not is_of_our_time(_text(one), calendar)]
    ends = [field for field in single if _END_KEY.fullmatch(snake(field.key))]
    start, end = (
        next((one for one in some if date_in(_text(one), calendar)), None) for some in (starts, ends)
    )
    return Dating(start, end if start else None)


def _text(field: Field) -> str:
    return cleaned(field.values[0].text)


class NoteDates:
    """Gives one note's dates their meanings, where lore.yaml has given them none."""

    def __init__(self, name: str, note_type: str, config: Config, calendar: Calendar) -> None:
        self._name, self._type, self._config, self._calendar = name, note_type, config, calendar

    def among(self, fields: Sequence[Field]) -> tuple[list[Field], Field | None]:
        """Returns a note's open fields with its start and end among them, and any date that is no start."""
        if not (self._is_a("Event") or any(is_date_key(field.key) for field in fields)):
            return list(fields), None
        fields = list(map(self._corrected, fields))
        free = (one for one in fields if (one.label_form or not one.scope) and self._is_unmapped(one))
        start, end = dating_of(free, self._calendar)
        if start and not begins_at_its_date(self._type, self._config.ontology):
            return [one for one in fields if one is not start], field_of(DATE, _text(start), start.line)
        if self._states(fields, BIRTHS):
            return fields, None
        for field, key in ((start, STARTED), (None if self._states(fields, DEATHS) else end, ENDED)):
            fields = [field_of(key, _text(one), one.line) if one is field else one for one in fields]
        if not start and (date := self._date_in_name()):
            fields.append(field_of(STARTED, date, 1))
        return fields, None

    def _meaning(self, field: Field) -> KeySpec:
        return meaning_of(field.key, self._type, self._config, where="text" if field.label_form else "fields")

    def _property(self, field: Field) -> str:
        return predicate_of(self._meaning(field).property or field.key)

    def _is_unmapped(self, field: Field) -> bool:
        if not (is_date_key(field.key) or _END_KEY.fullmatch(snake(field.key))):
            return False
        return self._meaning(field) in (KeySpec(), KeySpec(property=snake(field.key)))

    def _states(self, fields: Sequence[Field], properties: Sequence[str]) -> bool:
        return any(field.values and self._property(field) in properties for field in fields)

    def _is_a(self, *kinds: str) -> bool:
        return any(self._config.ontology.is_a(self._type, kind) for kind in kinds)

    def _corrected(self, field: Field) -> Field:
        """Keeps a festival's day, and the real day on which a note was written, from being taken for a start."""
        is_start = self._property(field) == STARTED
        if len(field.values) != 1 or not (is_start or (is_date_key(field.key) and self._is_unmapped(field))):
            return field
        text, calendar = _text(field), self._calendar
        if day := calendar.day_of_the_year(text):
            # A battle or a session that leaves out its year does not come again. To Calendarium, all else does.
            is_yearly = self._is_a("Festival") or (
                _START_KEY.fullmatch(snake(field.key)) and not self._is_a(*PLAYED)
            )
            return field_of(YEARLY if is_yearly else "day", day, field.line)
        is_elsewhen = (calendar.now or self._is_a(*PLAYED)) and is_of_our_time(text, calendar)
        if is_start and is_elsewhen and not _START_KEY.fullmatch(snake(field.key)):
            return field_of("real_date", text, field.line)
        return field_of(STARTED, text, field.line) if is_start and text != field.values[0].text else field

    def _date_in_name(self) -> str:
        """Returns the date in `790 - Gil joins`. In `03 - The Siege`, the number only puts notes in order."""
        opening = _OPENING_DATE.match(self._name)
        if not (opening and self._is_a("Event")) or self._is_a(*PLAYED):
            return ""
        is_ordinal = is_bare(opening[1]) and not re.search(r"(?<!\d)[1-9]\d\d", opening[1])
        return "" if is_ordinal else told_date(self._calendar, opening[1])
