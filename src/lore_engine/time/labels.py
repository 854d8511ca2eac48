"""Reads the dotted dates, such as `3rd_age.year_385.month_1`, in a date's label or in other text."""

import re
from collections.abc import Callable
from typing import NamedTuple

from lore_engine.time.words import DOTTED

# `fiscal_year_2020` is no date, and `int` refuses a very long number.
_IN_TEXT = re.compile(rf"(?<!\w)(?![\w.-]{{250}}){DOTTED.pattern}")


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


def _parts(match: re.Match[str]) -> DateParts:
    era, year, month, day, leap = match.groups("")
    return DateParts(match[0], era, int(year), int(month) if month else None, int(day) if day else None, leap)
