"""Dates: bounds on one line of integer days, and for a moment of a story, also its order."""

from typing import NamedTuple

from lore_engine.time.instant import Instant, Limit, Moment, Side, precedes
from lore_engine.time.network import FAR
from lore_engine.time.solver import CALENDAR

BEGINNING, END = -FAR, FAR

# Days are numbered densely within a stretch: a run of eras whose lengths are known. Stretch n is
# centred on day n * STRETCH, so eras of unknown length still order, but no duration spans two.
# Stretch 0 is the plain count of a calendar that cannot tell which era a bare year is in.
STRETCH = 2**48
_PLAIN_FROM, _PLAIN_BEFORE = -STRETCH // 2, STRETCH // 2


class DateError(ValueError):
    """Text that is not a date in this calendar. The message gives the cause and the fix."""


class Date(NamedTuple):
    """A period, or an uncertain moment: some day from `earliest` to `latest`, both included."""

    label: str
    earliest: int
    latest: int
    approximate: bool = False
    moment: Moment | None = None
    """Its place among scenes and events, which may order it where its bounds do not."""

    @classmethod
    def of(cls, label: str, moment: Moment, approximate: bool = False) -> "Date":
        return cls(label, moment.first.bounds[0], moment.last.bounds[1], approximate, moment)

    @property
    def first(self) -> Limit:
        return self.moment.first if self.moment else Instant(CALENDAR, Side.DAWN, self.earliest)

    @property
    def last(self) -> Limit:
        return self.moment.last if self.moment else Instant(CALENDAR, Side.DUSK, self.latest)

    @property
    def latest_start(self) -> Limit:
        return self.first

    @property
    def earliest_end(self) -> Limit:
        return self.last

    @property
    def is_unknown(self) -> bool:
        return self.first.is_open and self.last.is_open

    @property
    def order(self) -> tuple[int, int, int]:
        """A sort key that never goes against what is certain: by its start, or by its end if it has no start."""
        return (self.last if self.first.is_open else self.first).position

    def certainly_before(self, other: "Date") -> bool:
        if self.moment or other.moment:
            return precedes(self.last, other.first, strictly=True) and self.compares_with(other)
        return self.latest < other.earliest and self.compares_with(other)

    def may_meet(self, other: "Date") -> bool:
        """Whether two dates share an instant under some reading."""
        if self.moment or other.moment:
            return not (precedes(self.last, other.first, True) or precedes(other.last, self.first, True))
        return self.earliest <= other.latest and other.earliest <= self.latest

    def ends_by(self, other: "Date") -> bool:
        """Whether it is certainly over when the other is."""
        return precedes(self.last, other.last) if self.moment or other.moment else self.latest <= other.latest

    def compares_with(self, other: "Date") -> bool:
        """Whether two dates can be ordered. A year with no era cannot be ordered against one in an era."""
        mine, theirs = self.plain, other.plain
        return mine is None or theirs is None or mine == theirs

    @property
    def plain(self) -> bool | None:
        """Whether this date is in stretch 0, where years have no era. None if it has no bounds."""
        day = self.latest if self.earliest == BEGINNING else self.earliest
        return None if day == END else _PLAIN_FROM <= day < _PLAIN_BEFORE


class LooseDate(Date):
    """One day within its bounds, and not all of them, as a question means by `two weeks after chapter 1`."""

    __slots__ = ()

    @property
    def latest_start(self) -> Limit:
        return self.last.moved(0, Side.DAWN)

    @property
    def earliest_end(self) -> Limit:
        return self.first.moved(0, Side.DUSK)

    @property
    def first_day(self) -> Date:
        return Date.of(self.label, Moment(self.first, self.earliest_end), self.approximate)


UNKNOWN = Date("unknown", BEGINNING, END)


def stretch_of(day: int) -> int:
    return (day + STRETCH // 2) // STRETCH
