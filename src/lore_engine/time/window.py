"""When something held, and what may be said of it at a given time."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from lore_engine.time.date import BEGINNING, END, Date


class Verdict(StrEnum):
    YES = "yes"
    POSSIBLY = "possibly"
    NO = "no"
    UNRECORDED = "unrecorded"


class Window(NamedTuple):
    """Both ends are inclusive. No start means from the beginning; no end means it still holds.

    A *reading* picks one day of each date, the start no later than the end.
    """

    start: Date | None = None
    end: Date | None = None

    @property
    def outer(self) -> tuple[int, int]:
        """The first and last day on which it holds under some reading."""
        return self.start.earliest if self.start else BEGINNING, self.end.latest if self.end else END

    @property
    def inner(self) -> tuple[int, int]:
        """The latest that it can have begun, and the earliest that it can have ended."""
        first, last = self.outer
        begun = min(self.start.latest, last) if self.start else BEGINNING
        ended = max(self.end.earliest, first) if self.end else END
        return begun, ended

    @property
    def approximate(self) -> bool:
        start, end = self
        return bool((start and start.approximate) or (end and end.approximate))

    def compares_with(self, other: Date) -> bool:
        start, end = self
        return (not start or start.compares_with(other)) and (not end or end.compares_with(other))

    def verdict(self, period: Date) -> Verdict:
        if not self.compares_with(period):
            return Verdict.POSSIBLY
        first, last = self.outer
        if first > last or first > period.latest or last < period.earliest:
            return Verdict.NO
        begun, ended = self.inner
        return Verdict.YES if begun <= period.latest and ended >= period.earliest else Verdict.POSSIBLY


ALWAYS = Window()


def best_verdict(windows: Iterable[Window], period: Date) -> Verdict:
    best = Verdict.UNRECORDED
    for window in windows:
        verdict = window.verdict(period)
        if verdict is Verdict.YES:
            return verdict
        if best is not Verdict.POSSIBLY:
            best = verdict
    return best


def covers(windows: Iterable[Window], period: Date) -> bool:
    """Whether, between them, the windows hold on every day of the period under every reading."""
    day = period.earliest
    for begun, ended in sorted(window.inner for window in windows if window.verdict(period) is Verdict.YES):
        if begun <= day <= ended:
            day = ended + 1
    return day > period.latest
