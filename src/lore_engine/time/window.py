"""Windows of time: whether one holds at a date, and how births and deaths close its open ends."""

from collections.abc import Collection, Iterable, Sequence
from enum import StrEnum
from functools import reduce
from itertools import permutations
from typing import Any, NamedTuple

from lore_engine.time.date import BEGINNING, END, UNKNOWN, Date
from lore_engine.time.instant import NEVER_AFTER, NEVER_BEFORE, Limit, Moment, earlier_of, later_of, precedes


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
    def order(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """A sort key for each end: like `outer`, but it never goes against the order of moments."""
        first, last = self.outer
        since, until = self.outer_limits if self.has_moment else (NEVER_BEFORE, NEVER_AFTER)
        return (
            (first, 2 * BEGINNING) if since.is_open else since.position,
            (last, 2 * END) if until.is_open else until.position,
        )

    @property
    def has_moment(self) -> bool:
        """Whether it needs instants to be compared. Days are enough for most, and far quicker."""
        start, end = self
        return bool((start and start.moment) or (end and end.moment))

    @property
    def outer_limits(self) -> tuple[Limit, Limit]:
        """Like `outer`, in instants."""
        return self.start.first if self.start else NEVER_BEFORE, self.end.last if self.end else NEVER_AFTER

    @property
    def inner_limits(self) -> tuple[Limit, Limit]:
        """Like `inner`, in instants."""
        start, end = self
        if start and end:
            return earlier_of(start.last, end.last), later_of(end.first, start.first)
        return start.last if start else NEVER_BEFORE, end.first if end else NEVER_AFTER

    @property
    def is_backwards(self) -> bool:
        """Whether it certainly ends before it starts."""
        start, end = self
        if not (start and end):
            return False
        return (
            precedes(end.last, start.first, strictly=True) if self.has_moment else end.latest < start.earliest
        )

    def misses(self, other: "Window") -> bool:
        """Whether one of two windows certainly ends before the other starts."""
        return Window(self.start, other.end).is_backwards or Window(other.start, self.end).is_backwards

    def certainly_overlaps(self, other: "Window") -> bool:
        """Whether two windows must overlap. Touching is not enough: a reign may end on the day the next begins."""
        if self.is_backwards or other.is_backwards or not all(map(self.compares_with, filter(None, other))):
            return False
        if not (self.has_moment or other.has_moment):
            return self.inner[0] < other.inner[1] and other.inner[0] < self.inner[1]
        pairs = permutations((self.inner_limits, other.inner_limits))
        return all(precedes(begun, ended, strictly=True) for (begun, _), (_, ended) in pairs)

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
        if period.moment or self.has_moment:
            return self._verdict_by_order(period)
        first, last = self.outer
        if first > last or first > period.latest or last < period.earliest:
            return Verdict.NO
        begun, ended = self.inner
        return Verdict.YES if begun <= period.latest and ended >= period.earliest else Verdict.POSSIBLY

    def _verdict_by_order(self, period: Date) -> Verdict:
        if self.is_backwards or self.misses(Window(period, period)):
            return Verdict.NO
        dates, (start, end) = list(filter(None, self)), self
        has_begun = not start or any(precedes(date.last, period.earliest_end) for date in dates)
        goes_on = not end or any(precedes(period.latest_start, date.first) for date in dates)
        return Verdict.YES if has_begun and goes_on else Verdict.POSSIBLY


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
    holding = [window for window in windows if window.verdict(period) is Verdict.YES]
    if period.moment or any(window.has_moment for window in holding):
        reached = period.first
        for since, until in sorted((one.inner_limits for one in holding), key=lambda pair: pair[0].position):
            if precedes(since, reached):
                if precedes(period.last, until):
                    return True
                reached = later_of(reached, until)
        return False
    day = period.earliest
    for begun, ended in sorted(window.inner for window in holding):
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
        earlier = [date for date in remaining if Window(revival, date).is_backwards]
        earlier = earlier or [date for date in remaining if not Window(date, revival).is_backwards][:1]
        remaining = [date for date in remaining if date not in earlier]
        death = _settle(earlier) or UNKNOWN
        lives.append(Window(start, _spanning(death, death.first, earlier_of(death.last, revival.last))))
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
        pieces = [piece for piece in shared if not piece.is_backwards]
    return pieces


def _limits(window: Window, lives: Lives) -> list[Window]:
    """The lives that bear on a window, loosened so that they never move an end that was written."""
    if not all(window.compares_with(date) for life in lives for date in life if date):
        return [ALWAYS]
    limits = [life for life in lives if not life.misses(window)]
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
        start = _extreme(a.start, b.start, is_later=True)
    if a.end and b.end:
        end = _extreme(a.end, b.end, is_later=False)
    return Window(start, end)


def _extreme(a: Date, b: Date, is_later: bool) -> Date:
    """The later of two dates, or the earlier, under the label of the likelier one."""
    if a.moment or b.moment:
        pick, likelier = (later_of, max) if is_later else (earlier_of, min)
        named = likelier(a, b, key=lambda date: (date.order, date.label))
        return _spanning(named, pick(a.first, b.first), pick(a.last, b.last))
    if is_later:
        return max(a, b, key=_by_latest)._replace(earliest=max(a.earliest, b.earliest))
    return min(a, b, key=by_earliest)._replace(latest=min(a.latest, b.latest))


def _spanning(date: Date, first: Limit, last: Limit) -> Date:
    """A date with other limits. It is a moment only if days cannot express them."""
    if (first, last) == (date.first, date.last):
        return date
    placed = Date.of(date.label, Moment(first, last), date.approximate)
    plain = placed._replace(moment=None)
    return plain if (first, last) == (plain.first, plain.last) else placed


def _settle(dates: Collection[Date]) -> Date | None:
    """The most precise of several dates that agree; where they disagree, any of them."""
    if len(dates) < 2:
        return next(iter(dates), None)
    ordered = sorted(set(dates), key=by_earliest)
    if any(date.moment for date in ordered):
        return _settle_moments([date for date in ordered if not date.is_unknown] or ordered)
    if ordered[-1].earliest <= min(date.latest for date in ordered):
        return min(ordered, key=lambda date: date.latest - date.earliest)
    known = [date for date in ordered if date.plain is not None]
    label = " or ".join(date.label for date in known)
    return Date(label, known[0].earliest, max(date.latest for date in known))


def _settle_moments(dates: Sequence[Date]) -> Date:
    firsts, lasts = [date.first for date in dates], [date.last for date in dates]
    first, last = reduce(later_of, firsts), reduce(earlier_of, lasts)
    if not precedes(last, first, strictly=True):
        return _spanning(max(dates, key=lambda date: (date.last == last, date.first == first)), first, last)
    either = Date(" or ".join(date.label for date in dates), BEGINNING, END)
    return _spanning(either, reduce(earlier_of, firsts), reduce(later_of, lasts))


def by_earliest(date: Date) -> tuple[Any, ...]:
    return date.earliest, date.latest, date.order if date.moment else (), date.label


def _by_latest(date: Date) -> tuple[Any, ...]:
    return date.latest, date.earliest, date.order if date.moment else (), date.label
