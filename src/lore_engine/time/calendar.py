"""A world's calendar: reads dates, and counts the years between them."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from functools import lru_cache, partial
from math import ceil, floor
from typing import Any

from lore_engine.time.build import Path, Problems, build, is_relative
from lore_engine.time.date import BEGINNING, END, UNKNOWN, Date, DateError
from lore_engine.time.eras import DEFAULT_AGES
from lore_engine.time.labels import DateParts
from lore_engine.time.months import Month
from lore_engine.time.phrases import read_date
from lore_engine.time.seasons import read_yearly
from lore_engine.time.spec import CalendarSpec, EraSpec
from lore_engine.time.timeline import Point
from lore_engine.time.words import slug

_NO_END = frozenset(
    {"never", "alive", "immortal", "present", "ongoing", "living", "still alive", "still living", "not yet"}
    | {"no", "false", "none", "n/a", "-", "–", "—"}
)
"""Vocabulary: As the end of a life or of a fact, these mean that there is none."""
_REMEMBERED_DATES = 2**16
_AGES_DESCRIBED = 4
_MOST_PARTS = 1000
"""Limit: Months, leap days or eras of a calendar."""


class CalendarError(ValueError):
    """A calendar whose parts disagree. Each problem is a path inside the spec, and a message."""

    def __init__(self, problems: list[tuple[Path, str]]) -> None:
        super().__init__("\n".join(f"{'.'.join(map(str, path))}: {message}" for path, message in problems))
        self.problems = problems


class Calendar:
    """Reads dates and does arithmetic in one calendar. Raises `CalendarError` if the spec is faulty."""

    def __init__(self, spec: CalendarSpec) -> None:
        for key in ("months", "leap_days", "eras", "seasons"):
            if len(getattr(spec, key) or ()) > _MOST_PARTS:
                raise CalendarError([((key,), f"`{key}` lists over {_MOST_PARTS:,}; keep fewer")])
        problems = Problems()
        self._scheme = build(spec, problems)
        if problems.found:
            raise CalendarError(problems.found)
        self._timeline = self._scheme.timeline
        self._read = lru_cache(_REMEMBERED_DATES)(partial(read_date, self._scheme))
        self._read_quietly = lru_cache(_REMEMBERED_DATES)(partial(_or_none, self._read))
        self.spec = spec
        self.now = self._scheme.now
        months = self._timeline.months
        self.shortest_year, self.mean_year = months.shortest_year, months.mean_year
        self.mean_month = months.mean_year / max(sum(month.fewest_days > 1 for month in months.all), 1)

    def at(self, now: Date | None) -> "Calendar":
        """The same calendar with another present."""
        moved = copy(self)
        moved.now, moved._scheme = now, replace(self._scheme, now=now)
        moved._read = lru_cache(_REMEMBERED_DATES)(partial(read_date, moved._scheme))
        moved._read_quietly = lru_cache(_REMEMBERED_DATES)(partial(_or_none, moved._read))
        return moved

    def parse(self, text: str) -> Date:
        """Read a date, or raise a `DateError` that gives the cause and the fix."""
        return self._read(text)

    def try_parse(self, text: str) -> Date | None:
        """Reads a date, or returns None."""
        return self._read_quietly(text)

    def has_name_in(self, text: str) -> bool:
        """Whether a text has the name of an era, a month or a period."""
        return any(token.kind in "EMP" for token in self._scheme.vocabulary.tokens(text))

    def parse_end(self, text: str) -> Date | None:
        """Reads the end of a window or a life. Returns None for words such as "ongoing"."""
        return None if text.strip().casefold() in _NO_END else self._read(text)

    def is_relative(self, text: str) -> bool:
        """Whether the date in the text depends on `now`."""
        return is_relative(self._scheme, text)

    def knows_every_word(self, text: str) -> bool:
        """Whether a text could be part of a date. Trying to read one that is not takes much longer."""
        return all(token.kind != "w" for token in self._scheme.vocabulary.tokens(text))

    def day_of_the_year(self, text: str) -> str:
        """Returns `3 Bloom` for a day that is written without a year, as a festival's is; else nothing."""
        months = self._timeline.months
        try:
            month, day = read_yearly(text, self._scheme.vocabulary, months)
        except DateError:
            return ""
        return f"{day or ''} {months.all[month].name}".strip() if any(map(str.isalpha, text)) else ""

    def years_between(self, start: Date, end: Date) -> int | None:
        """Whole years at the coarser precision of the two, rounded down: negative if `end` is earlier.

        None if either spans more than one year, or an era of unknown length lies between them.
        """
        return self._timeline.years_between(start, end)

    def add_years(self, day: int, years: int) -> int:
        """The same day in another year, or the day before it if that year has no such leap day."""
        return self._timeline.add_years(day, years)

    def days_in_years(self, years: int) -> tuple[int, int]:
        """The fewest and the most days from any day to its anniversary so many years on."""
        longest = sum(month.most_days for month in self._timeline.months.all)
        drift = longest - self.shortest_year
        fewest, most = floor(years * self.mean_year - drift), ceil(years * self.mean_year + drift)
        return max(fewest, years * self.shortest_year), min(most, years * longest)

    def day(self, day: int) -> Date:
        """The date of one day. Raises `DateError` if no era holds it."""
        return self._timeline.date(self._timeline.point(day))

    def label_of(self, earliest: int, latest: int) -> str:
        """Writes the bounds of a date, in whole years or months if they are so."""
        timeline = self._timeline

        def widest(day: int, is_last: bool) -> str:
            point = timeline.point(day)
            dates = map(timeline.date, (Point(point.year), point._replace(day=None), point))
            return next(
                one.label
                for one in dates
                if one[1 + is_last] == day and earliest <= one.earliest <= one.latest <= latest
            )

        try:
            first = "" if earliest == BEGINNING else widest(earliest, is_last=False)
            last = "" if latest == END else widest(latest, is_last=True)
        except (DateError, StopIteration):  # It lies outside every era, or at the far edge of one.
            return UNKNOWN.label
        if first and last:
            return first if first == last else f"between {first} and {last}"
        return f"{first} or later" if first else f"{last} or earlier" if last else UNKNOWN.label

    def month_name(self, parts: DateParts) -> str:
        """The name of a dotted date's month or leap day. Empty if it has none that this calendar knows."""
        months = self._timeline.months
        if parts.month in months.numbered:
            return months.all[months.numbered[parts.month]].name
        named = months.all if parts.leap_day else ()
        return next((one.name for one in named if slug(one.name) == parts.leap_day), "")

    def describe(self) -> dict[str, Any]:
        """What someone needs to know to write dates in this calendar, as JSON."""
        months = self._timeline.months.all
        return {
            "eras": [_describe_era(era) for era in self.spec.eras or DEFAULT_AGES[:_AGES_DESCRIBED]],
            "months": [_describe_month(month) for month in months if month.number],
            "leap_days": [day.model_dump() for day in self.spec.leap_days],
            "periods": [
                {
                    "name": period.name,
                    "from": self.parse(period.from_).label,
                    "until": period.until and self.parse(period.until).label,
                }
                for period in self.spec.periods
            ],
            "year_zero": self.spec.year_zero,
            "default_era": self._scheme.bare.spec.id or None,
            "now": self.now.label if self.now else None,
        } | ({"seasons": [season.name for season in self.spec.seasons]} if self.spec.seasons else {})


def _or_none(read: Callable[[str], Date], text: str) -> Date | None:
    try:
        return read(text)
    except DateError:
        return None


def _describe_month(month: Month) -> dict[str, Any]:
    return {"name": month.name, "days": month.days} | ({"falls": month.every.wording} if month.every else {})


def _describe_era(era: EraSpec) -> dict[str, Any]:
    always = {"id": era.id, "name": era.name or era.id, "short": list(era.short)}
    return always | era.model_dump(include={"years", "backward", "year_one"}, exclude_defaults=True)
