"""Seasons: named parts of the year, such as the spring of `spring 412`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lore_engine.time.date import Date, DateError
from lore_engine.time.months import Months
from lore_engine.time.spec import SeasonSpec
from lore_engine.time.timeline import Point, Timeline
from lore_engine.time.words import Vocabulary, shape_of, suggestion

GREGORIAN_SEASONS = (
    SeasonSpec(name="spring", months=("March", "April", "May")),
    SeasonSpec(name="summer", months=("June", "July", "August")),
    SeasonSpec(name="autumn", months=("September", "October", "November")),
    SeasonSpec(name="winter", months=("December", "January", "February")),
)


class Yearly(NamedTuple):
    """A month, by index, or one day of it, in any year."""

    month: int
    day: int | None = None

    @property
    def start(self) -> tuple[int, int]:
        return self.month, self.day or 1


class Season(NamedTuple):
    """A season. Without a `last` month or day, it runs until the next one begins."""

    name: str
    first: Yearly
    last: Yearly | None


def read_season(spec: SeasonSpec, vocabulary: Vocabulary, months: Months) -> Season:
    if not spec.months:
        first, last = (
            read_yearly(end, vocabulary, months) if end else None for end in (spec.from_, spec.until)
        )
        assert first is not None
        return Season(spec.name, first, last)
    listed = {read_yearly(name, vocabulary, months).month for name in spec.months}
    # Festivals and leap days that lie between its months need not be listed.
    year = [index for index, month in enumerate(months.all) if index in listed or month.fewest_days > 1]
    starts = [at for at, index in enumerate(year) if index in listed and year[at - 1] not in listed] or [0]
    if len(starts) > 1:
        raise DateError(f'"{spec.name}" skips a month; list all of its months, or give `from` and `until`')
    end = (starts[0] + len(listed) - 1) % len(year)
    return Season(spec.name, Yearly(year[starts[0]]), Yearly(year[end]))


def read_yearly(text: str, vocabulary: Vocabulary, months: Months) -> Yearly:
    if numbers := re.fullmatch(r"(?:month_)?(\d{1,4})(?:(?:-|\.day_)(\d{1,6}))?", text):
        found = Yearly(months.index_of(int(numbers[1])), int(numbers[2]) if numbers[2] else None)
    else:
        tokens = [token for token in vocabulary.tokens(text) if token.kind not in "_,"]
        if not re.fullmatch("[NO]?M|M[NO]", shape_of(tokens)):
            near = suggestion(text, [month.name for month in months.all])
            fix = f'did you mean "{near}"?' if near else f'write one such as "1 {months.all[0].name}"'
            raise DateError(f'"{text}" is not a month, or a day of one; {fix}')
        values = {token.kind == "M": token.value for token in tokens}
        found = Yearly(values[True], values.get(False))
    month = months.all[found.month]
    if found.day is not None and not 1 <= found.day <= month.most_days:
        raise DateError(f"{month.name} has no day {found.day}; its last is day {month.most_days}")
    return found


def season_in(year: int, season: Season, seasons: Sequence[Season], timeline: Timeline) -> Date:
    """The season that begins in a year. It may end in the next."""

    def date(when: Yearly, is_next_year: bool = False) -> Date:
        return timeline.date(timeline.nearest(Point(year + is_next_year, *when)))

    start = season.first.start
    if last := season.last:
        latest = date(last, last.month < start[0] if last.day is None else last.start < start).latest
    else:
        following = min((one.first for one in seasons), key=lambda one: (one.start <= start, one.start))
        latest = date(following, following.start <= start).earliest - 1
    earliest = date(season.first).earliest
    return Date(f"{season.name} {timeline.date(Point(year)).label}", earliest, max(earliest, latest))
