"""Dates as a picture writes them: `c. 220 SA`, for `about 2nd_age.year_220.highsun`."""

import re

from lore_engine.time.calendar import Calendar
from lore_engine.time.date import Date
from lore_engine.time.eras import DEFAULT_AGES
from lore_engine.time.spec import EraSpec
from lore_engine.time.window import Window

_POINT = re.compile(r"(?:(?P<era>\S+?)\.)?year_(?P<year>-?\d+)(?:\.\S+)?")
_BRIEFER = {
    "about ": "c. ",
    "before ": "bef. ",
    "after ": "aft. ",
    "between ": "",
    " and ": "/",
    "unknown": "?",
}


def named_eras(calendar: Calendar) -> list[EraSpec]:
    """Those that hold days of their own."""
    return [era for era in calendar.spec.eras or DEFAULT_AGES if not era.year_one]


def name_of(era: EraSpec) -> str:
    return era.name or next(iter(era.short), era.id)


def number_of(calendar: Calendar, day: int) -> int:
    """What its era calls the year of a day."""
    point = _POINT.match(calendar.day(day).label)
    assert point
    return int(point["year"])


def year(calendar: Calendar, date: Date) -> str:
    every = named_eras(calendar)
    marks = {era.id: (*era.short, era.name or era.id)[0] for era in every}
    if len(forward := [era for era in every if not era.backward]) == 1:
        marks[forward[0].id] = ""  # As nobody writes AD.
    text = _POINT.sub(lambda point: f"{point['year']} {marks.get(point['era'], '')}".strip(), date.label)
    for long, short in _BRIEFER.items():
        text = text.replace(long, short)
    names = {era.id: name_of(era) for era in every}
    return " ".join(names.get(word, word) for word in text.split())


def span(calendar: Calendar, window: Window, since: str = "from", until: str = "until") -> str:
    start, end = (year(calendar, date) if date else "" for date in window)
    if not (start and end):
        return f"{since} {start}" if start else f"{until} {end}" if end else ""
    if start == end:
        return start
    number, _, mark = start.rpartition(" ")
    if number and not mark.isdigit() and end.endswith(f" {mark}"):
        start = number
    return f"{start} – {end}"
