"""Arithmetic between days and the years, months and days of a calendar."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from lore_engine.time.date import BEGINNING, END, Date, DateError, stretch_of
from lore_engine.time.eras import Era, Run, edges, is_open, plain_count
from lore_engine.time.months import Month, Months
from lore_engine.time.spec import EraSpec

NAMELESS = "absolute"
"""The id of an era that only underlies second counts. Its dates are labelled in one of those if possible."""


class Point(NamedTuple):
    """A year on the line of years, perhaps narrowed to a month (by index) and a day."""

    year: int
    month: int | None = None
    day: int | None = None


class Timeline:
    """Converts between day numbers and a calendar's years, months and days."""

    def __init__(self, months: Months, runs: Sequence[Run]) -> None:
        plain = plain_count(months)
        self.months = months
        self.plain = plain.era
        self._eras = [run.era for run in runs]
        self._second_counts: list[Era] = []
        self._stretches = {0: [plain]}
        for run in runs:
            self._stretches.setdefault(stretch_of(run.origin), []).append(run)
        self.enclosing = lru_cache(4096)(self._enclosing)
        """The smallest day, month or year that holds all of a date."""

    def date(self, point: Point) -> Date:
        run = self._run_of(point.year)
        number = run.era.number_of(point.year)
        leap_year = point.year - run.leap_zero
        label = self._second_label(point.year) if run.era.spec.id == NAMELESS else ""
        label = label or f"{run.prefix}year_{number}"
        earliest = run.origin + self.months.days_before_year(leap_year)
        if point.month is None:
            latest = run.origin + self.months.days_before_year(leap_year + 1) - 1
        else:
            month = self.months.all[point.month]
            days = month.days_in(leap_year)
            if month.every and not days:
                raise DateError(f"{month.name} falls {month.every.wording}, and {number} is not one")
            day = 1 if point.day is None and days <= 1 else point.day
            label += f".{month.label}"
            earliest += self.months.days_before_month(leap_year, point.month)
            if day is None:
                latest = earliest + days - 1
            elif 1 <= day <= days:
                earliest = latest = earliest + day - 1
                label += f".day_{day}" if month.number else ""
            else:
                raise _no_such_day(month, day, number)
        if earliest < run.era.whole.earliest or latest > run.era.whole.latest:
            raise DateError(f"that falls outside {run.era.name or 'the count of years'}; name a year and era")
        return Date(label, earliest, latest)

    def _second_label(self, year: int) -> str:
        """A year's label in a second count, if any. A year that two counts share goes to the later."""
        for era in reversed(self._second_counts):
            if era.first_year <= year <= era.last_year:
                return f"{era.spec.id}.year_{era.number_of(year)}"
        return ""

    def point(self, day: int) -> Point:
        return Point(*self._locate(day))

    def _enclosing(self, date: Date) -> Point | None:
        if date.earliest == BEGINNING or date.latest == END:
            return None
        first, last = self.point(date.earliest), self.point(date.latest)
        if first == last:
            return first
        if first.year != last.year:
            return None
        whole_year = len(self.months.all) == 1 and date[1:3] == self.date(Point(first.year))[1:3]
        return Point(first.year, first.month if first.month == last.month and not whole_year else None)

    def nearest(self, point: Point) -> Point:
        """The point itself, or if its year lacks that day, the day before; failing that, the day after."""
        if point.month is None:
            return point
        leap_year = point.year - self._run_of(point.year).leap_zero
        order = chain(range(point.month, -1, -1), range(point.month + 1, len(self.months.all)))
        month, days = next((at, days) for at in order if (days := self.months.all[at].days_in(leap_year)))
        if month != point.month:
            return Point(point.year, month, days if month < point.month else 1)
        return Point(point.year, month, point.day and min(point.day, days))

    def add_years(self, day: int, years: int) -> int:
        year, month, day_of_month = self._locate(day)
        earliest, latest = edges(stretch_of(day))
        if stretch_of(year + years) != stretch_of(day):
            return earliest if years < 0 else latest
        moved = self.nearest(Point(year + years, month, day_of_month))
        assert moved.month is not None
        assert moved.day is not None
        run = self._run_of(moved.year)
        leap_year = moved.year - run.leap_zero
        days = self.months.days_before_year(leap_year) + self.months.days_before_month(leap_year, moved.month)
        return max(earliest, min(run.origin + days + moved.day - 1, latest))

    def years_between(self, start: Date, end: Date) -> int | None:
        first, last = self.enclosing(start), self.enclosing(end)
        if first is None or last is None or stretch_of(first.year) != stretch_of(last.year):
            return None
        shared = [(a, b) for a, b in zip(first[1:], last[1:], strict=True) if a is not None and b is not None]
        anniversary_to_come = [b for _, b in shared] < [a for a, _ in shared]
        return last.year - first.year - anniversary_to_come

    def day_before(self, day: int) -> int:
        """The previous day, across the gap between two stretches if need be."""
        if stretch_of(day) and day == self._stretches[stretch_of(day)][0].era.whole.earliest:
            return max((era.whole.latest for era in self._eras if era.whole.latest < day), default=day - 1)
        return day - 1

    def day_after(self, day: int) -> int:
        if stretch_of(day) and day == self._stretches[stretch_of(day)][-1].era.whole.latest:
            starts = (era.whole.earliest for era in self._eras)
            return min((start for start in starts if start > day), default=day + 1)
        return day + 1

    def second_count(self, spec: EraSpec, year_one: Date) -> Era:
        """An era that renumbers years which other eras already hold."""
        point = None if is_open(year_one) else self.enclosing(year_one)
        if point is None or year_one.plain:
            raise DateError(f'"{year_one.label}" is not one year of an era; name the year and its era')
        runs = self._stretches[stretch_of(point.year)]
        first, last = runs[0].era.first_year, runs[-1].era.last_year
        earliest, latest = runs[0].era.whole.earliest, runs[-1].era.whole.latest
        year = self.date(Point(point.year))
        if spec.backward:
            zero, last, latest = point.year + 1, point.year, year.latest
            if spec.years and zero - spec.years > first:
                first = zero - spec.years
                earliest = self.date(Point(first)).earliest
        else:
            zero, first, earliest = point.year - 1, point.year, year.earliest
            if spec.years and zero + spec.years < last:
                last = zero + spec.years
                latest = self.date(Point(last)).latest
        self._second_counts.append(Era(spec, zero, first, last, Date(spec.id, earliest, latest)))
        return self._second_counts[-1]

    def _run_of(self, year: int) -> Run:
        """The era that holds a year, or the nearest in its stretch. A shared year 0 goes to the later."""
        runs = self._runs_around(year)
        for run in reversed(runs):
            if year >= run.era.first_year:
                return run
        return runs[0]

    def _locate(self, day: int) -> tuple[int, int, int]:
        runs = self._runs_around(day)
        run = next((run for run in reversed(runs) if day >= run.era.whole.earliest), runs[0])
        year, month, day_of_month = self.months.locate(day - run.origin)
        return run.leap_zero + year, month, day_of_month

    def _runs_around(self, year_or_day: int) -> list[Run]:
        if runs := self._stretches.get(stretch_of(year_or_day)):
            return runs
        raise DateError("that falls outside every era; name a year and era")


def _no_such_day(month: Month, day: int, year: int) -> DateError:
    if month.leap and day == month.most_days:
        name = f"{day} {month.name}" if month.number else month.name
        return DateError(f"{name} falls {month.leap.wording}, and {year} is not one")
    days = "one day" if month.most_days == 1 else f"days 1 to {month.most_days}"
    return DateError(f"{month.name} has {days}, so there is no day {day}")
