"""Dates as bounds on one line of integer days."""

from typing import NamedTuple

BEGINNING = -(2**62)
END = 2**62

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

    def certainly_before(self, other: "Date") -> bool:
        return self.latest < other.earliest and self.compares_with(other)

    def compares_with(self, other: "Date") -> bool:
        """Whether two dates can be ordered. A year with no era cannot be ordered against one in an era."""
        mine, theirs = self.plain, other.plain
        return mine is None or theirs is None or mine == theirs

    @property
    def plain(self) -> bool | None:
        """Whether this date is in stretch 0, where years have no era. None if it has no bounds."""
        day = self.latest if self.earliest == BEGINNING else self.earliest
        return None if day == END else _PLAIN_FROM <= day < _PLAIN_BEFORE


UNKNOWN = Date("unknown", BEGINNING, END)


def stretch_of(day: int) -> int:
    return (day + STRETCH // 2) // STRETCH
