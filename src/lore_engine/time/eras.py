"""Eras, and their places on the line of years and the line of days.

Years have a line of their own, with the same stretches as days. A `year` is a place on that line;
its `number` is what an era calls it.
"""

from collections.abc import Sequence
from typing import NamedTuple

from lore_engine.time.date import STRETCH, Date, DateError, stretch_of
from lore_engine.time.months import Months
from lore_engine.time.spec import EraSpec
from lore_engine.time.words import ORDINAL_WORDS, ordinal

_AGES = 99
_AGE_SHORTS = {1: ("FA",), 2: ("SA",), 3: ("TA",)}

DEFAULT_AGES = tuple(
    EraSpec(
        id=f"{ordinal(n)}_age",
        name=f"{ORDINAL_WORDS[n].title() if n in ORDINAL_WORDS else ordinal(n)} Age",
        short=_AGE_SHORTS.get(n, ()),
    )
    for n in range(1, _AGES + 1)
)


class Era(NamedTuple):
    """A way to number a run of years."""

    spec: EraSpec
    zero: int  # The year it would number 0.
    first_year: int
    last_year: int
    whole: Date
    negative: "Era | None" = None  # The backward era that a minus sign leads into.

    @property
    def name(self) -> str:
        return self.spec.name or self.spec.id

    def number_of(self, year: int) -> int:
        return self.zero - year if self.spec.backward else year - self.zero

    @property
    def numbers(self) -> range:
        lowest, highest = sorted((self.number_of(self.first_year), self.number_of(self.last_year)))
        return range(lowest, highest + 1)

    def year(self, number: int) -> int:
        year = self.zero - number if self.spec.backward else self.zero + number
        if self.first_year <= year <= self.last_year:
            return year
        if number < 0 and self.negative:
            return self.negative.year(-number)
        if number == 0:
            fix = "set `year_zero` in the calendar" if self.negative or self.spec.backward else "begin at 1"
            raise DateError(f"{self.name} has no year 0; {fix}")
        if number < 0 <= self.numbers.start:
            raise DateError(f"{self.name} has no year {number}; write the year in the era it belongs to")
        if self.spec.years or self.spec.year_one:
            raise DateError(f"{self.name} lasts {self.numbers[-1]} years, so it has no year {number}")
        raise DateError(f"year {number} is too far off to count in days; check its digits")


class Run(NamedTuple):
    """An era that holds days of its own, unlike one that only renumbers others."""

    era: Era
    prefix: str  # Of its dotted dates.
    leap_zero: int  # The year that leap rules take for 0.
    origin: int  # The first day of the year after that one.


def edges(stretch: int) -> tuple[int, int]:
    return stretch * STRETCH - STRETCH // 2, stretch * STRETCH + STRETCH // 2 - 1


def plain_count(months: Months) -> Run:
    earliest, latest = edges(0)
    first, last = months.locate(earliest)[0], months.locate(latest)[0]
    return Run(Era(EraSpec(id=""), 0, first, last, Date("", earliest, latest)), "", 0, 0)


def lay_out(specs: Sequence[EraSpec], months: Months, *, year_zero: bool, gregorian: bool) -> list[Run]:
    """Put eras end to end, opening a new stretch wherever an unknown length breaks the count."""
    runs: list[Run] = []
    stretch = 0
    for spec in specs:
        previous = runs[-1].era if runs and _adjoin(runs[-1].era.spec, spec) else None
        if previous:
            year, day = previous.last_year + 1, previous.whole.latest + 1
        else:
            stretch += 1
            year = day = stretch * STRETCH
        negative = previous if previous and previous.spec.backward and not spec.backward else None
        lowest = 0 if year_zero and (spec.backward or negative or not previous) else 1

        first: int | None
        last: int | None
        if spec.backward:
            zero = year + (spec.years or 0)
            first, last = year if spec.years else None, zero - lowest
        else:
            zero = year - 1 if negative else year - lowest
            signed = len(specs) == 1 and not spec.years
            first, last = None if signed else zero + lowest, zero + spec.years if spec.years else None

        # The proleptic Gregorian calendar runs its leap rule on through 1 BC as if that were year 0.
        leap_zero = zero - lowest if gregorian and spec.backward else zero
        origin = day - months.days_before_year(year - leap_zero)
        earliest, latest = edges(stretch)
        if first is None:
            first = leap_zero + months.locate(earliest - origin)[0]
        else:
            earliest = origin + months.days_before_year(first - leap_zero)
        if last is None:
            last = leap_zero + months.locate(latest - origin)[0]
        else:
            latest = origin + months.days_before_year(last + 1 - leap_zero) - 1

        era = Era(spec, zero, first, last, Date(spec.id, earliest, latest), negative)
        runs.append(Run(era, f"{spec.id}.", leap_zero, origin))
    return runs


def _adjoin(earlier: EraSpec, later: EraSpec) -> bool:
    return bool((earlier.backward or earlier.years) and (later.years or not later.backward))


def is_open(date: Date) -> bool:
    """Whether a date's length is unknown: it reaches the edge of its stretch, or beyond."""
    first, last = edges(stretch_of(date.earliest))
    return date.earliest == first or date.latest >= last
