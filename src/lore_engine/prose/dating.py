"""Whether a passage states the date that a candidate claim gives."""

import re
from collections.abc import Iterator
from contextlib import suppress

from lore_engine.model.problem import BadValueError
from lore_engine.prose.candidates import DroppedError, Reason
from lore_engine.prose.wording import Wording
from lore_engine.time.calendar import Calendar
from lore_engine.time.date import Date, DateError
from lore_engine.view.view import View

_NO_DATE = ("", "unknown", "none", "n/a", "unspecified", "present", "ongoing")
_POINT = re.compile(r"(?:\S+\.)?year_-?\d+\S*")
"""A year, month or day within a date's label, which has two if it is `between` them."""
_ENGLISH = re.compile(r"\b(?:the|and|for|with|chapter)\b", re.IGNORECASE)
_NUMBER = re.compile(r"\d+")
_COUNTED = re.compile(r" (?!(?:was|has|as|his|is|this|its)\b)(?:[a-z]+s|men|women|people|strong)\b")
_LEADS_TO_A_YEAR = re.compile(
    r"(?:\b(?:in|of|year|since|until|till|from|to|by|between|and|or|before|after|around|about|circa|c|ca|b|d|"
    r"during|through|born|died|was|is|early|late|spring|summer|autumn|winter)[.:,]?|[(\n;:.,\"“–—-]|^)[\s*_]*\Z",
    re.IGNORECASE,
)
_REACH = 7
"""How many words a date may run to, on either side of its year."""


def stated_date(view: View, written: str, passage: Wording) -> Date | None:
    """A date may be vaguer than the passage's, but never more precise."""
    if written.lower() in _NO_DATE:
        return None
    try:
        date = view.date(written)
    except BadValueError:
        raise DroppedError(Reason.UNREADABLE_DATE) from None
    # The passage's present is not the world's.
    if view.calendar.is_relative(written) or not _is_stated(view.calendar, date, written, passage):
        raise DroppedError(Reason.DATE_NOT_STATED)
    return date


def _is_stated(calendar: Calendar, date: Date, written: str, passage: Wording) -> bool:
    points = _POINT.findall(date.label)
    if not points:  # An era, or a period.
        return any(passage.places_of(written)) or date.label in _eras_named(calendar, passage)
    numbers = {int(number) for number in _NUMBER.findall(f"{written} {date.label}")}
    stated = set(_points_near(calendar, numbers, passage))
    return all(any(f"{one}.".startswith(f"{point}.") for one in stated) for point in points)


def _points_near(calendar: Calendar, numbers: set[int], passage: Wording) -> Iterator[str]:
    """A year with no era is of one that the passage names, or else of the present one."""
    now = calendar.now.label.partition(".")[0] if calendar.now else ""
    eras = _eras_named(calendar, passage) or [now]
    for place, word in enumerate(passage.words):
        number = _NUMBER.search(word[:20])
        if number and int(number[0]) in numbers:
            for point in _POINT.findall(_date_around(calendar, place, passage)):
                yield point
                yield from (f"{era}.{point}" for era in eras if point.startswith("year_"))


def _date_around(calendar: Calendar, place: int, passage: Wording) -> str:
    """The label of the longest date that takes in a word, so that `340 SA` is not also read as `340`."""
    text, spans = passage.text, passage.spans
    starts = [start for start, _ in spans[max(0, place - _REACH) : place + 1]]
    starts += [start - 1 for start in starts if re.search(r"(^|\s)[-−]$", text[max(0, start - 2) : start])]
    runs = [(start, end) for start in starts for _, end in spans[place : place + _REACH]]
    for start, end in sorted(runs, key=lambda run: run[0] - run[1]):
        phrase = " ".join(text[start:end].replace("*", "").split())
        with suppress(DateError):
            label = calendar.parse(phrase).label
            is_no_year = _is_bare(phrase, label) and _is_another_number(text, start, end)
            return "" if is_no_year or calendar.is_relative(phrase) else label
    return ""


def _is_bare(phrase: str, label: str) -> bool:
    is_plainly_a_date = "month" in label or re.search(r"\b(in|year)\b", phrase, re.IGNORECASE)
    return phrase[-1].isdigit() and not is_plainly_a_date


def _is_another_number(text: str, start: int, end: int) -> bool:
    """`300 soldiers`, `Chapter 12` and `for 500 gold` are no years. Only English gives such signs."""
    if _COUNTED.match(text, end):
        return True
    is_announced = _LEADS_TO_A_YEAR.search(text, max(0, start - 20), start)
    return bool(text[start:end].isdigit() and _ENGLISH.search(text) and not is_announced)


def _eras_named(calendar: Calendar, passage: Wording) -> list[str]:
    eras = calendar.describe()["eras"]
    return [era["id"] for era in eras if any(map(passage.spelling_of, [era["name"], *era["short"]]))]
