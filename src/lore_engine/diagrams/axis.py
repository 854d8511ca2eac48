"""Dates in diagrams: their short labels, and a timeline's axis."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from lore_engine.time.calendar import Calendar
from lore_engine.time.date import BEGINNING, END, STRETCH, Date, DateError, stretch_of
from lore_engine.time.eras import DEFAULT_AGES
from lore_engine.time.labels import dates_in, reword_dates, without_repeats
from lore_engine.time.spec import EraSpec
from lore_engine.time.window import Window

_ABBREVIATIONS = {
    "about ": "c. ",
    "before ": "bef. ",
    "after ": "aft. ",
    "between ": "",
    " and ": "/",
    "unknown": "?",
}
BREAK = 22
_LEAST_WIDTH, _BETWEEN_TICKS = 70, 56


def _named_eras(calendar: Calendar) -> list[EraSpec]:
    """The eras that hold days of their own, unlike those that only renumber others."""
    return [era for era in calendar.spec.eras or DEFAULT_AGES if not era.year_one]


def _name_of(era: EraSpec) -> str:
    return era.name or next(iter(era.short), era.id)


def year(calendar: Calendar, date: Date) -> str:
    """A date to the year: `about 2nd_age.year_220.highsun` is `c. 220 SA`."""
    return _year(calendar, date.label, bool(date.moment))


@lru_cache(maxsize=2**14)
def _year(calendar: Calendar, label: str, is_moment: bool) -> str:
    every = _named_eras(calendar)
    marks = {era.id: (*era.short, era.name or era.id)[0] for era in every}
    if len(forward := [era for era in every if not era.backward]) == 1:
        marks[forward[0].id] = ""  # As nobody writes AD.
    text = reword_dates(label, lambda parts: f"{parts.year} {marks.get(parts.era, '')}".strip())
    text = without_repeats(text)
    for long, short in () if is_moment and not dates_in(label) else _ABBREVIATIONS.items():
        text = text.replace(long, short)
    names = {era.id: _name_of(era) for era in every}
    return " ".join(names.get(word, word) for word in text.split())


def span(calendar: Calendar, window: Window, since: str = "from", until: str = "until") -> str:
    start, end = (year(calendar, date) if date else "" for date in window)
    if not (start and end):
        return f"{since} {start}" if start else f"{until} {end}" if end else ""
    if start == end:
        return start
    number, _, mark = start.rpartition(" ")
    if number and not window.has_moment and not mark.isdigit() and end.endswith(f" {mark}"):
        start = number
    return f"{start} – {end}"


class _Piece(NamedTuple):
    """A run of days that can be counted, and where it lies."""

    first: int
    last: int
    left: float
    right: float


class _Band(NamedTuple):
    name: str
    left: float
    right: float
    ticks: list[tuple[float, int]]


def is_fixed(day: int) -> bool:
    """Whether a day is known, and not the open end of a date or of an era of unknown length."""
    return BEGINNING < day < END and abs(day - stretch_of(day) * STRETCH) < STRETCH // 4


class Axis:
    """Maps days to x positions. The axis breaks where an era's length is unknown."""

    def __init__(self, calendar: Calendar, days: Iterable[int], width: float) -> None:
        self._calendar = calendar
        stretches = defaultdict(list)
        for day in sorted(filter(is_fixed, days)):
            stretches[stretch_of(day)].append(day)
        margin = max(calendar.shortest_year, sum(run[-1] - run[0] for run in stretches.values()) // 40)
        runs = [(run[0] - margin, run[-1] + margin) for run in stretches.values()]
        total = sum(last - first for first, last in runs)
        self.pieces: list[_Piece] = []
        left = 0.0
        for first, last in runs:
            # A short piece takes in more days, so that all keep one scale.
            wanting = max(0, int(_LEAST_WIDTH * total / width) - (last - first))
            right = left + width * (last + wanting - first) / total
            self.pieces.append(_Piece(first, last + wanting, left, right))
            left = right + BREAK
        self.width = left - BREAK

    def place(self, day: int) -> float:
        """A day's x position. A day off the axis goes to the nearer end, or into the break where it falls."""
        for piece in self.pieces:
            if day < piece.first:
                return max(0, piece.left - BREAK / 2)
            if day <= piece.last:
                return piece.left + (piece.right - piece.left) * (day - piece.first) / (
                    piece.last - piece.first
                )
        return self.width

    def bands(self) -> Iterator[_Band]:
        """Each era that the axis passes through, with its round years."""
        plain = ("", "", Date("", -STRETCH // 2, STRETCH // 2 - 1))
        eras = [
            (f"{era.id}.", _name_of(era), self._calendar.parse(era.id)) for era in _named_eras(self._calendar)
        ]
        for piece in self.pieces:
            for prefix, name, whole in (plain, *eras):
                first, last = max(piece.first, whole.earliest), min(piece.last, whole.latest)
                if first < last:
                    yield _Band(
                        name, self.place(first), self.place(last), sorted(self._ticks(prefix, first, last))
                    )

    def _ticks(self, prefix: str, first: int, last: int) -> Iterator[tuple[float, int]]:
        low, high = sorted(dates_in(self._calendar.day(day).label)[0].year for day in (first, last))
        year_width = (self.place(last) - self.place(first)) * self._calendar.shortest_year / (last - first)
        steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
        step = next(step for step in steps if step * year_width >= _BETWEEN_TICKS)
        for number in range(low + -low % step, high + 1, step):
            try:
                day = self._calendar.parse(f"{prefix}year_{number}").earliest
            except DateError:  # Not every count has a year 0.
                continue
            if first <= day <= last:
                yield self.place(day), number
