"""Reads one span of time: a point, an era, a period, a season, a decade, a part of one, or a time ago."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lore_engine.time.date import Date, DateError, stretch_of
from lore_engine.time.eras import Era, is_open
from lore_engine.time.points import UnreadError, digits, read_point
from lore_engine.time.scheme import Scheme
from lore_engine.time.seasons import season_in
from lore_engine.time.timeline import Point, Timeline
from lore_engine.time.words import Token, shape_of, text_of

_THIRDS = {"1": "early", "2": "mid", "3": "late"}
_YEARS = re.compile(r"E?(S|Oc)|(S|Oc)E")
_FRACTION = re.compile(r"E?N\.N|N\.NE")
_AGO = re.compile(r"[NA][ymkd]a")


class Span(NamedTuple):
    """From the start of one labelled date to the end of another, often the same one."""

    first: Date
    last: Date
    approximate: bool = False
    vague: bool = False  # It lies within these bounds, but may not begin or end at them.


def read_span(scheme: Scheme, tokens: Sequence[Token], shared: Era | None) -> Span:
    shape = shape_of(tokens)
    if shape[:1] in _THIRDS and shape[1:2] not in _THIRDS:
        return _third(scheme.timeline, read_span(scheme, tokens[1:], shared), shape[0])
    if shape == "E":
        date = scheme.eras[tokens[0].value].whole
    elif shape == "P":
        date = scheme.periods[tokens[0].value]
    elif "Z" in shape:
        date = _season(scheme, tokens, shared)
    elif _YEARS.fullmatch(shape):
        era = scheme.eras[tokens[shape.index("E")].value] if "E" in shape else shared
        return _years(scheme, next(token for token in tokens if token.kind in "SO"), era)
    elif shape == "n" or _AGO.fullmatch(shape):
        return _ago(scheme, *((0, "y") if shape == "n" else (tokens[0].value, shape[1])))
    elif _FRACTION.fullmatch(shape) and _is_fraction(tokens, shape.index(".")):
        dot = shape.index(".")
        year = read_span(scheme, [*tokens[:dot], *tokens[dot + 2 :]], shared)
        return year._replace(approximate=tokens[dot + 1].value != 0)
    else:
        date = scheme.timeline.date(read_point(scheme, tokens, shared))
    return Span(date, date)


def now_of(scheme: Scheme) -> Date:
    if scheme.now is None:
        raise DateError("a relative date needs the world's present; set `now` in the calendar")
    return scheme.now


def _season(scheme: Scheme, tokens: Sequence[Token], shared: Era | None) -> Date:
    """`spring 412`, `412 TA, spring`, or with both of its years, `winter 1811-12`."""
    if shape_of(tokens) == "Z":
        raise DateError(f'"{text_of(tokens)}" has no year; add one')
    named, *rest = tokens if tokens[0].kind == "Z" else (tokens[-1], *tokens[:-1])
    ending = ""
    if both := re.search("N([-/]N)", shape_of(rest)):
        ending = rest[both.end() - 1].text.strip()
        del rest[both.start(1) : both.end(1)]
    if named.kind != "Z" or (point := read_point(scheme, rest, shared)).month is not None:
        raise UnreadError
    date = season_in(point.year, scheme.seasons[named.value], scheme.seasons, scheme.timeline)
    last_year = scheme.timeline.point(date.latest).year
    if ending and not scheme.timeline.date(Point(last_year)).label.endswith(ending):
        raise DateError(f"{date.label} does not end in {ending}; write only the year in which it begins")
    return date


def _is_fraction(tokens: Sequence[Token], dot: int) -> bool:
    """Whether this is a decimal year, as 41.9 BBY is, and not 1.500, 06.1970 or a bare 25.12."""
    return digits(tokens[dot + 1]) <= 2 and ("E" in shape_of(tokens) or digits(tokens[dot - 1]) > 2)


def _years(scheme: Scheme, token: Token, era: Era | None) -> Span:
    """The 380s, the 3500s or the 4th century, cut to the years that the era has."""
    if token.kind == "O":
        lowest, count = token.value * 100 - 99, 100
    elif not era and scheme.gregorian_months and digits(token) <= 2:
        raise DateError(f'"{token.text.strip()}" may be cut short; write the year in full, or add its era')
    else:
        lowest, count = token.value, 100 if token.value and token.value % 100 == 0 else 10
    if lowest < 0:
        raise UnreadError
    era = era or scheme.bare
    numbers = max(lowest, era.numbers.start), max(lowest, min(lowest + count, era.numbers.stop) - 1)
    first, last = sorted(era.year(number) for number in numbers)
    return Span(scheme.timeline.date(Point(first)), scheme.timeline.date(Point(last)))


def _third(timeline: Timeline, span: Span, kind: str) -> Span:
    """A third of a span, in whole years if it has several. One of unknown length is left whole."""
    whole = span.first._replace(latest=span.last.latest)
    earliest, latest = whole.earliest, whole.latest
    if span.first != span.last or not is_open(whole):
        first, last = timeline.point(earliest).year, timeline.point(latest).year
        if last - first >= 2 or span.first != span.last:
            start, end = (timeline.date(Point(year)) for year in _cut(first, last, kind))
            if span.first != span.last:
                return Span(start, end, span.approximate, vague=True)
            earliest, latest = max(earliest, start.earliest), min(latest, end.latest)
        else:
            earliest, latest = _cut(earliest, latest, kind)
    date = Date(f"{_THIRDS[kind]} {whole.label}", earliest, latest, whole.approximate)
    return Span(date, date, span.approximate, vague=True)


def _cut(first: int, last: int, kind: str) -> tuple[int, int]:
    """A third of a range. Where it does not divide evenly, neighbouring thirds share a member."""
    count, third = last - first + 1, int(kind)
    return first + count * (third - 1) // 3, last - count * (3 - third) // 3


def _ago(scheme: Scheme, count: int, unit: str) -> Span:
    """`now` moved back. It stays as wide as it was, so 3 months before some day in 450 is a year wide."""
    timeline, now = scheme.timeline, now_of(scheme)
    point = timeline.enclosing(now)
    if point is None:
        raise DateError(f'"{now.label}" is too wide to count from; set `now` in the calendar to one year')
    if count < 0:
        raise UnreadError
    if unit == "y":
        ends = [point._replace(year=point.year - count)]
    elif unit == "m":
        months = [point.month] if point.month is not None else [0, len(timeline.months.all) - 1]
        ends = [_months_back(timeline, point._replace(month=month), count) for month in months]
    else:
        days = count * 7 if unit == "k" else count
        ends = [timeline.point(day - days) for day in (now.earliest, now.latest)]
    if stretch_of(ends[0].year) != stretch_of(point.year):
        raise DateError("that is too long ago to count in days; name a year and era")
    first, last = (timeline.date(timeline.nearest(end)) for end in (ends[0], ends[-1]))
    return Span(first, last, now.approximate, vague=first != last)


def _months_back(timeline: Timeline, point: Point, count: int) -> Point:
    """Festivals, leap days and leap months don't count as months: each goes with the month before it."""
    assert point.month is not None
    months = timeline.months
    full = [index for index, month in enumerate(months.all) if month.fewest_days > 1]
    full = full or list(months.numbered.values())
    position = sum(index <= point.month for index in full) - 1
    years, position = divmod(position - count, len(full))
    day = point.day if point.month in full else point.day and months.all[full[position]].most_days
    return Point(point.year + years, full[position], day)
