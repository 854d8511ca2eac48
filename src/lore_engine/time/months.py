"""The inside of a year: its months, its leap days, and how many days they add up to."""

import re
from collections import Counter
from collections.abc import Iterable
from math import gcd, lcm
from typing import NamedTuple

from lore_engine.time.date import DateError

_INTERVAL = re.compile(r"\s*(!?)\s*([1-9][0-9]{0,8})\s*(?:\+\s*([0-9]{1,9})\s*)?")
_MOST_INTERVALS = 6


class Cycle(NamedTuple):
    """The years that leave `offset` over when divided by `interval`."""

    interval: int
    offset: int

    def __str__(self) -> str:
        return f"every {self.interval}" + (f" from year {self.offset}" if self.offset else "")

    def within(self, other: "Cycle") -> "Cycle | None":
        """The years that are in both, by the Chinese remainder theorem."""
        common = gcd(self.interval, other.interval)
        gap, apart = divmod(other.offset - self.offset, common)
        if apart:
            return None
        steps = gap * pow(self.interval // common, -1, other.interval // common)
        interval = lcm(self.interval, other.interval)
        return Cycle(interval, (self.offset + steps * self.interval) % interval)


class LeapRule(NamedTuple):
    """The years that have an extra day or month. Of the cycles that a year is in, the longest decides."""

    wording: str
    # By inclusion and exclusion: a year's weights, over the cycles that it is in, add up to 0 or 1.
    weights: tuple[tuple[Cycle, int], ...]

    def holds(self, year: int) -> bool:
        return sum(weight for (interval, offset), weight in self.weights if year % interval == offset) == 1


def leap_rule(every: str) -> LeapRule:
    pieces = every.split(",")
    matches = [match for piece in pieces if (match := _INTERVAL.fullmatch(piece))]
    included = {Cycle(int(match[2]), int(match[3] or 0) % int(match[2])): not match[1] for match in matches}
    if len(included) != len(pieces) or len(pieces) > _MOST_INTERVALS or not included[min(included)]:
        raise DateError(f'"{every}" is not a leap rule; write "4", or with exceptions, "400,!100,4"')
    weights: Counter[Cycle] = Counter()
    for cycle in sorted(included):
        for shorter, weight in list(weights.items()):
            if both := shorter.within(cycle):
                weights[both] -= weight
        weights[cycle] += included[cycle]
    shortest, *longer = sorted(included)
    exceptions = "".join(f", {'yet' if included[n] else 'but not'} {n}" for n in longer)
    start = f" from year {shortest.offset}" if shortest.offset else ""
    return LeapRule(
        f"every {shortest.interval} years{start}{exceptions}", tuple(w for w in weights.items() if w[1])
    )


class Month(NamedTuple):
    """A month. A leap day between two months is one with no number, and no days but its extra one."""

    name: str
    number: int | None
    label: str
    days: int
    leap: LeapRule | None = None
    every: LeapRule | None = None  # The years that have the month at all, if not all do.

    @property
    def fewest_days(self) -> int:
        return 0 if self.every else self.days

    @property
    def added_days(self) -> list[tuple[Cycle, int]]:
        """The days beyond `fewest_days` that each cycle of years adds or takes away."""
        leap = self.leap.weights if self.leap else ()
        if self.every is None:
            return list(leap)
        return [
            (both, weight * days)
            for years, weight in self.every.weights
            for cycle, days in ((years, self.days), *leap)
            if (both := years.within(cycle))
        ]

    @property
    def most_days(self) -> int:
        return self.days + (self.leap is not None)

    def days_in(self, year: int) -> int:
        if self.every and not self.every.holds(year):
            return 0
        return self.days + (self.leap is not None and self.leap.holds(year))


def numbered_month(
    name: str, number: int, days: int, leap: LeapRule | None = None, every: LeapRule | None = None
) -> Month:
    return Month(name, number, f"month_{number}", days, leap, every)


GREGORIAN_MONTHS = (
    numbered_month("January", 1, 31),
    numbered_month("February", 2, 28, leap_rule("400,!100,4")),
    numbered_month("March", 3, 31),
    numbered_month("April", 4, 30),
    numbered_month("May", 5, 31),
    numbered_month("June", 6, 30),
    numbered_month("July", 7, 31),
    numbered_month("August", 8, 31),
    numbered_month("September", 9, 30),
    numbered_month("October", 10, 31),
    numbered_month("November", 11, 30),
    numbered_month("December", 12, 31),
)


class Months:
    """The months in order, each known by its index. A year here is the number that leap rules test."""

    def __init__(self, months: Iterable[Month]) -> None:
        self.all = tuple(months)
        self.numbered = {month.number: index for index, month in enumerate(self.all) if month.number}
        self._leaps = [(index, month) for index, month in enumerate(self.all) if month.leap or month.every]
        self._weights = [weight for _, month in self._leaps for weight in month.added_days]
        self._starts = [0]
        for month in self.all:
            self._starts.append(self._starts[-1] + month.fewest_days)
        self.shortest_year = self._starts[-1] + sum(
            month.added_days == [(Cycle(1, 0), 1)] for _, month in self._leaps
        )
        self.mean_year = self._starts[-1] + sum(weight / cycle.interval for cycle, weight in self._weights)

    def index_of(self, number: int) -> int:
        if number not in self.numbered:
            raise DateError(f"there is no month {number}; months run from 1 to {len(self.numbered)}")
        return self.numbered[number]

    def has(self, number: int, day: int) -> bool:
        """Whether some year has this day in the month of this number."""
        return number in self.numbered and 1 <= day <= self.all[self.numbered[number]].most_days

    def days_before_year(self, year: int) -> int:
        """Counted from the first day of year 1, so negative for earlier years."""
        days = (year - 1) * self._starts[-1]
        for (interval, offset), weight in self._weights:
            days += ((year - 1 - offset) // interval - -offset // interval) * weight
        return days

    def days_before_month(self, year: int, index: int) -> int:
        added = (month.days_in(year) - month.fewest_days for at, month in self._leaps if at < index)
        return self._starts[index] + sum(added)

    def locate(self, days: int) -> tuple[int, int, int]:
        """The year, month index and day of the month that lie so many days after year 1 begins."""
        year = int(days // self.mean_year) + 1
        while self.days_before_year(year) > days:
            year -= 1
        while self.days_before_year(year + 1) <= days:
            year += 1
        days -= self.days_before_year(year)
        index = 0
        while days >= (length := self.all[index].days_in(year)):
            days -= length
            index += 1
        return year, index, days + 1
