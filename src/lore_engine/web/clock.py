"""The stops of the time control: the years in which something happened."""

from bisect import bisect_right
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import partial
from itertools import groupby
from typing import NamedTuple, TypeVar

from lore_engine.time.date import BEGINNING, Date, DateError
from lore_engine.time.labels import dates_in
from lore_engine.view.story.scenes import witnessed
from lore_engine.view.view import View
from lore_engine.web.labels import date, era_name

T = TypeVar("T")

_MOST_STOPS = 600
"""Cap: Years at which the wiki's slider stops. They are years in which something happened."""
_MOST_DAYS = 5000


class _Band(NamedTuple):
    """An era's part of the slider, in hundredths."""

    name: str
    start: float
    width: float


class Clock(NamedTuple):
    """The slider's stops as text and as days, and the eras that they fall in."""

    stops: Sequence[str]
    days: Sequence[int]
    bands: Sequence[_Band]
    now: str

    def place_of(self, at: Date | None) -> int:
        if at is None:
            return len(self.stops) - 1
        day = at.latest if at.moment and at.earliest == BEGINNING else at.earliest
        return max(bisect_right(self.days, day) - 1, 0)


def clock_of(view: View) -> Clock:
    return view.cached_index("clock", lambda: _clock(view))


def written(view: View, at: Date) -> str:
    """A date in a reader's words, or its label if the calendar would not read those words back."""
    words = date(view, at)
    with suppress(DateError):
        if view.calendar.parse(words) == at:
            return words
    return at.label


def _clock(view: View) -> Clock:
    calendar, now = view.calendar, view.calendar.now
    longest = 2 * calendar.shortest_year
    days = _thinned(sorted({*_days_of_claims(view, longest), *_days_of_scenes(view, longest)}), _MOST_DAYS)
    labels = [calendar.day(day).label for day in days] + ([now.label] if now and days else [])
    found = {parts.year_label for label in labels for parts in dates_in(label)}
    years = _thinned(sorted(_readable(view, found), key=lambda year: year.earliest), _MOST_STOPS)
    bands, start = [], 0.0
    for era, within in groupby(years, lambda year: dates_in(year.label)[0].era):
        width = 100 * len(list(within)) / len(years)
        bands.append(_Band(era_name(view, era), round(start, 2), round(width, 2)))
        start += width
    stops = [written(view, year) for year in years]
    # A present that is several campaigns' last sessions, or a hidden event, has no other name to ask by.
    present = "" if not now else "now" if now.moment else written(view, now)
    return Clock(stops, [year.earliest for year in years], bands, present)


def _days_of_claims(view: View, longest: int) -> Collection[int]:
    read = partial(view.columns.days, longest)

    def follow(earlier: dict[int, int], touched: set[int]) -> dict[int, int]:
        days = read(touched) | {day: subject for day, subject in earlier.items() if subject not in touched}
        # Only one subject is kept for each day. If that has lost it, any other may still have it.
        return days if days.keys() >= earlier.keys() else read(None)

    return view.cached_across_writes("days", lambda: read(None), follow)


def _days_of_scenes(view: View, longest: int) -> list[int]:
    periods = (view.story.period(scene) for scene in witnessed(view).scenes if scene.when)
    return [one.earliest for one in periods if one.plain is not None and one.latest - one.earliest <= longest]


def _readable(view: View, labels: set[str]) -> list[Date]:
    years = []
    for label in labels:
        with suppress(DateError):
            years.append(view.calendar.parse(label))
    return years


def _thinned(items: Sequence[T], most: int) -> Sequence[T]:
    """At most `most` items, evenly spaced, with the first and the last."""
    if len(items) <= most:
        return items
    return [items[place * (len(items) - 1) // (most - 1)] for place in range(most)]
