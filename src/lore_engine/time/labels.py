"""Reads the dotted dates, such as `3rd_age.year_385.month_1`, in a date's label or in other text."""

import re
from collections.abc import Callable
from typing import NamedTuple

from lore_engine.time.words import DOTTED

# `fiscal_year_2020` is no date, and `int` refuses a very long number.
_IN_TEXT = re.compile(rf"(?<!\w)(?![\w.-]{{250}}){DOTTED.pattern}")
_REPEATED = re.compile(r"between (.+) and \1|(.+?)(?: or \2)+")
_BARE_RANGE = re.compile(r"@|between @ and @|@(?: or @)+")


class DateParts(NamedTuple):
    """One dotted date. `era` is an id and `leap_day` a slug; each is empty if the date has none."""

    text: str
    era: str
    year: int
    month: int | None
    day: int | None
    leap_day: str

    @property
    def year_label(self) -> str:
        return f"{self.era}.year_{self.year}".removeprefix(".")


def dates_in(label: str) -> list[DateParts]:
    """The dotted dates in a label: none for an era or a period, and two for `between … and …`."""
    return [_parts(match) for match in _IN_TEXT.finditer(label)]


def reword_dates(text: str, wording: Callable[[DateParts], str]) -> str:
    return _IN_TEXT.sub(lambda match: wording(_parts(match)), text)


def without_repeats(label: str) -> str:
    """`between X and X` is `X`. Rounding a vague date to its years can leave it so."""
    repeated = _REPEATED.fullmatch(label)
    return repeated[1] or repeated[2] if repeated else label


def only_year(start: str, end: str) -> str | None:
    """The year that holds both ends of a span, if one is too vague for the span to say more than that."""
    shapes = [reword_dates(label, lambda _: "@") for label in (start, end)]
    years = {parts.year_label for label in (start, end) for parts in dates_in(label)}
    is_vague = start != end and shapes != ["@", "@"] and all(map(_BARE_RANGE.fullmatch, shapes))
    return years.pop() if is_vague and len(years) == 1 else None


def _parts(match: re.Match[str]) -> DateParts:
    era, year, month, day, leap = match.groups("")
    return DateParts(match[0], era, int(year), int(month) if month else None, int(day) if day else None, leap)
