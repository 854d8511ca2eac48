"""Windows of time: whether one holds at a date, and how births and deaths close its open ends."""

from collections.abc import Collection, Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from lore_engine.time.date import BEGINNING, END, UNKNOWN, Date


class Verdict(StrEnum):
    """Whether something holds at a date. `UNRECORDED` means that there is no window to ask."""

    YES = "yes"
    POSSIBLY = "possibly"
    NO = "no"
    UNRECORDED = "unrecorded"


class Window(NamedTuple):
    """When something holds. Both ends are inclusive; a missing end is open.

    A *reading* picks one day of each date, the start no later than the end.
    """

    start: Date | None = None
    end: Date | None = None

    @property
    def outer(self) -> tuple[int, int]:
        """The first and last day on which the window holds under some reading."""
        return self.start.earliest if self.start else BEGINNING, self.end.latest if self.end else END

    @property
    def inner(self) -> tuple[int, int]:
        """The latest day that the window can have begun, and the earliest that it can have ended."""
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


Lives = tuple[Window, ...]


def lives_from(births: Collection[Date], deaths: Collection[Date], revivals: Collection[Date]) -> Lives:
    """One window for each life, in order. Empty when nothing is recorded."""
    if not (births or deaths or revivals):
        return ()
    lives = []
    start = _settle(births)
    if not revivals:
        return (Window(start, _settle(set(deaths))),)
    remaining = sorted(set(deaths), key=_by_latest)
    for revival in sorted(set(revivals), key=_by_latest):
        # One death may be recorded twice, and neither record can end the life that follows it.
        earlier = [date for date in remaining if date.latest < revival.earliest]
        earlier = earlier or [date for date in remaining if date.earliest <= revival.latest][:1]
        remaining = [date for date in remaining if date not in earlier]
        death = _settle(earlier) or UNKNOWN
        lives.append(Window(start, death._replace(latest=min(death.latest, revival.latest))))
        start = revival
    return (*lives, Window(start, _settle(remaining)))


def cut_to_lives(window: Window, parties: Sequence[Lives]) -> list[Window]:
    """The pieces of a window that remain once its open ends are cut to each party's existence."""
    if window.start and window.end:
        return [window]
    pieces = [window]
    for lives in filter(None, parties):
        limits = _limits(window, lives)
        shared = (intersect(piece, limit) for piece in pieces for limit in limits)
        pieces = [piece for piece in shared if piece.outer[0] <= piece.outer[1]]
    return pieces


def _limits(window: Window, lives: Lives) -> list[Window]:
    """The lives that bear on a window, loosened so that they never move an end that was written."""
    if not all(window.compares_with(date) for life in lives for date in life if date):
        return [ALWAYS]
    first, last = window.outer
    limits = [life for life in lives if life.outer[1] >= first and life.outer[0] <= last]
    if not limits:
        # It is dated outside every life. The written date stands, and the rest is anyone's guess.
        return [Window(None, UNKNOWN) if window.start else Window(UNKNOWN, None)]
    if window.start:
        limits[0] = Window(None, limits[0].end)
    if window.end:
        limits[-1] = Window(limits[-1].start, None)
    return limits


def intersect(a: Window, b: Window) -> Window:
    start, end = a.start or b.start, a.end or b.end
    if a.start and b.start:
        earliest = max(a.start.earliest, b.start.earliest)
        start = max(a.start, b.start, key=_by_latest)._replace(earliest=earliest)
    if a.end and b.end:
        end = min(a.end, b.end, key=by_earliest)._replace(latest=min(a.end.latest, b.end.latest))
    return Window(start, end)


def _settle(dates: Collection[Date]) -> Date | None:
    """The most precise of several dates that agree; where they disagree, any of them."""
    if len(dates) < 2:
        return next(iter(dates), None)
    ordered = sorted(set(dates), key=by_earliest)
    if ordered[-1].earliest <= min(date.latest for date in ordered):
        return min(ordered, key=lambda date: date.latest - date.earliest)
    known = [date for date in ordered if date.plain is not None]
    label = " or ".join(date.label for date in known)
    return Date(label, known[0].earliest, max(date.latest for date in known))


def by_earliest(date: Date) -> tuple[int, int, str]:
    return date.earliest, date.latest, date.label


def _by_latest(date: Date) -> tuple[int, int, str]:
    return date.latest, date.earliest, date.label
