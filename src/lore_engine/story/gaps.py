"""The gap between two placed dates, in days or in years of age, and the reasons for it."""

from collections.abc import Iterator, Sequence
from math import floor

from lore_engine.time.calendar import Calendar
from lore_engine.time.date import BEGINNING, END, STRETCH, Date, stretch_of
from lore_engine.time.instant import Extreme, Instant, Limit, Moment, is_apart, least_days, precedes
from lore_engine.time.solver import CALENDAR, Reason

Range = tuple[int | None, int | None]
"""The least and the most. None is no limit."""

_COUNTLESS = STRETCH // 8
"""More days than this lie across an era of unknown length, or have no limit at all."""


def days_between(a: Date, b: Date) -> Range:
    """Returns the days from the end of `a` to the start of `b`. They are negative if `b` may start sooner."""
    return days_from(a.last, b.first) if a.compares_with(b) else (None, None)


def days_from(a: Limit, b: Limit) -> Range:
    """Returns the days from one instant to another."""
    least, most = least_days(a, b), -least_days(b, a)
    if a.is_open or b.is_open:
        return None, None
    return (
        None if least < -_COUNTLESS else 1 if least > _COUNTLESS else least,
        None if most > _COUNTLESS else -1 if most < -_COUNTLESS else most,
    )


def closer_than(a: Date, b: Date, days: int) -> bool:
    """Whether `b` certainly starts fewer than so many days after `a` ends. It is quicker than `days_between`."""
    if isinstance(a.last, Instant) and isinstance(b.first, Instant):
        return a.compares_with(b) and is_apart(b.first, a.last, 1 - days)
    most = days_between(a, b)[1]
    return most is not None and most < days


def meet(a: Date, b: Date) -> bool:
    """Whether two periods certainly share an instant."""
    return precedes(a.first, b.last) and precedes(b.first, a.last) and a.compares_with(b)


def unassumed(date: Date) -> Date:
    """Returns a date as the statements alone place it. What does not hold of that rests on the assumed order."""
    if not date.moment:
        return date
    moment = Moment(_unassumed(date.first), _unassumed(date.last), date.moment.scenes)
    return Date.of(date.label, moment, date.approximate)


def _unassumed(limit: Limit) -> Limit:
    if isinstance(limit, Extreme):
        return Extreme(limit.is_later, _unassumed(limit.a), _unassumed(limit.b))
    return limit.on(limit.network.unassuming) if limit.network else limit


def because(a: Date, b: Date) -> list[Reason]:
    """Returns the statements and assumptions that bound the time from the end of `a` to the start of `b`."""
    pairs = [(one, other) for one in _instants(a.last) for other in _instants(b.first)]
    reasons = (
        reason for one, other in pairs for ends in ((one, other), (other, one)) for reason in _why(*ends)
    )
    return list(dict.fromkeys(reasons))


def _why(a: Instant, b: Instant) -> list[Reason]:
    if a.network and a.network is b.network:
        by_order = a.network.steps(a.node, b.node) is not None and not is_apart(a, b, 1)
        return a.network.because(a.node, b.node, by_order)
    if a.bounds[1] >= END or b.bounds[0] <= BEGINNING:
        return []
    before = a.network.because(a.node, CALENDAR) if a.network else []
    return before + (b.network.because(CALENDAR, b.node) if b.network else [])


def _instants(limit: Limit) -> Iterator[Instant]:
    if isinstance(limit, Extreme):
        yield from (*_instants(limit.a), *_instants(limit.b))
    else:
        yield limit


def age_between(born: Date, at: Date, stated: Sequence[tuple[int, Date]], calendar: Calendar) -> Range:
    """Returns someone's least and most age in whole years, at any time in `at`. `stated` are their given ages."""
    least, most = [0], []
    if (days := days_from(born.last, at.first)[0]) is not None:
        least.append(_whole_years(days, calendar, longest=True))
    if (days := days_from(born.first, at.last)[1]) is not None:
        most.append(_whole_years(days, calendar, longest=False))
    # The calendar knows just which leap days lie between two dates, and a count of days does not.
    for first, last, found in ((born.latest, at.earliest, least), (born.earliest, at.latest, most)):
        if max(abs(first), abs(last)) < END and stretch_of(first) == stretch_of(last):
            years = calendar.years_between(Date("", first, first), Date("", last, last))
            found.extend([] if years is None else [years])
    for years, when in stated:
        throughout = bool(when.moment and when.moment.scenes)
        if precedes(when.first if throughout else when.last, at.first):
            least.append(years)
        if precedes(at.last, when.last if throughout else when.first):
            most.append(years)
    return max(least), min(most, default=None)


def _whole_years(days: int, calendar: Calendar, longest: bool) -> int:
    """Returns how many years fit in some days, if they are the longest run of years or the shortest."""
    years = floor(days / calendar.mean_year) + 1
    while years > 0 and calendar.days_in_years(years)[longest] > days:
        years -= 1
    return years
