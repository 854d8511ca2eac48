"""Lengths of time as people write them, such as "three days" or "about a fortnight", and their tolerances."""

import re
from math import ceil, floor
from typing import NamedTuple

from lore_engine.story.numerals import IN_WORDS, number_in
from lore_engine.time.calendar import Calendar

_HOURS = {"second": 1 / 3600, "minute": 1 / 60, "moment": 1 / 60, "hour": 1}
_SAME_AS: dict[str, tuple[str, float]] = {
    **dict.fromkeys(("day", "night", "morning", "afternoon", "evening"), ("day", 1)),
    **dict.fromkeys(("year", "summer", "winter"), ("year", 1)),
    **{unit: ("hour", hours) for unit, hours in _HOURS.items()},
    "week": ("week", 1),
    "fortnight": ("week", 2),
    "month": ("month", 1),
    "decade": ("year", 10),
    "century": ("year", 100),
}
_SHORT = {
    "h": "hour",
    "hr": "hour",
    "min": "minute",
    "d": "day",
    "wk": "week",
    "yr": "year",
    "centurie": "century",
}
_COUNTS: dict[str, tuple[float, float | None]] = {
    **dict.fromkeys(("a", "an", "the"), (1, 1)),
    **dict.fromkeys(("half a", "half an", "a half"), (0.5, 0.5)),
    **dict.fromkeys(("a couple of", "a couple"), (2, 3)),
    **dict.fromkeys(("a few", "several"), (2, 9)),
    **dict.fromkeys(("", "some", "many"), (2, None)),
}
_PART = re.compile(
    rf"(?P<count>.*?) ?(?<![a-z])(?P<unit>{'|'.join([*_SAME_AS, *_SHORT])})s?(?P<half> and a half)?"
    r"(?:,? and |, | |$)"
)
_HEDGE = re.compile(
    r"^(?:about|around|roughly|approximately|nearly|almost|some(?= \S+ )|circa|c\.|~) ?| or so$"
)
_RANGE = re.compile(r"(.+?)(?: or | to |(?<=\d) ?[-–] ?)(.+)")
_LARGEST = 10**9


class Length(NamedTuple):
    """From `fewest` to `most` hours, days, weeks, months or years. `most` is None if it has no limit."""

    unit: str
    fewest: float
    most: float | None
    about: bool = False

    def hours(self, calendar: Calendar) -> tuple[float, float | None]:
        """Returns the fewest and most hours, as written: with no tolerance."""
        each = 1 if self.unit == "hour" else 24 * _days_in(self.unit, calendar)
        return self.fewest * each, None if self.most is None else self.most * each

    def days(self, calendar: Calendar) -> tuple[int, int | None]:
        """Returns the fewest and most midnights that can pass in this time.

        A week, a month or a year may be out by half of one, and `about` adds a quarter of the whole.
        """
        fewest, most = self.hours(calendar)
        slack = 0 if self.unit in ("hour", "day") else _days_in(self.unit, calendar) // 2
        if self.about:
            slack += fewest / 24 / 4
        return max(floor(fewest / 24 - slack), 0), None if most is None else ceil(most / 24 + slack)


def _days_in(unit: str, calendar: Calendar) -> float:
    return {"day": 1, "week": 7, "month": calendar.mean_month, "year": calendar.mean_year}[unit]


def read_length(text: str, calendar: Calendar) -> Length | None:
    """Reads a length of time, which may have several parts: `2 days and 6 hours`. None if it is not one."""
    text, hedges = _HEDGE.subn("", " ".join(text.casefold().split()))
    parts = []
    while text:
        if not (match := _PART.match(text)) or not (part := _part(match)):
            return None
        parts.append(part)
        text = text[match.end() :]
    if not parts:
        return None
    unit, total = parts[-1].unit, parts[-1]
    for part in parts[:-1]:
        more = part.hours(calendar)[0] / Length(unit, 1, 1).hours(calendar)[0]
        total = Length(unit, total.fewest + more, total.most and total.most + more)
    return total._replace(about=bool(hedges))


def _part(match: re.Match[str]) -> Length | None:
    unit, times = _SAME_AS[_SHORT.get(match["unit"], match["unit"])]
    count = match["count"].removesuffix("-")
    half = 0.5 * (bool(match["half"]) or count.endswith(" and a half"))
    count = count.removesuffix(" and a half")
    if count in _COUNTS:
        fewest, most = _COUNTS[count]
        if not count and not match[0].rstrip().endswith("s"):
            return None
    else:
        spread = _RANGE.fullmatch(count)
        ends = list(map(amount_in, spread.groups() if spread else [count]))
        if ends[0] is None or ends[-1] is None or not ends[0] <= ends[-1] <= _LARGEST:
            return None
        fewest, most = ends[0], ends[-1]
    return Length(
        unit, float((fewest + half) * times), None if most is None else float((most + half) * times)
    )


def amount_in(text: str) -> float | None:
    """Reads a number in digits or in words, such as `1,200`, `2.5` or `two thousand and one`."""
    if re.fullmatch(r"\d{1,3}(,\d{3})+|\d+(\.\d+)?", text):
        return float(text.replace(",", ""))
    thousands, joint, rest = re.sub("^an? ", "one ", text).rpartition(" thousand")
    if joint:
        high, low = amount_in(thousands), amount_in(rest.strip().removeprefix("and ") or "0")
        return None if high is None or low is None else 1000 * high + low
    return int(number_in(rest)) if re.fullmatch(IN_WORDS, rest) else 12 if rest == "one dozen" else None
