"""Checks that a candidate's date is one that its passage gives."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce

from lore_engine.model.problem import BadValueError
from lore_engine.prose.extractor import DroppedError, Reason
from lore_engine.prose.quotes import QuoteMatcher
from lore_engine.story.scene import Scene
from lore_engine.time.calendar import Calendar
from lore_engine.time.date import Date, DateError
from lore_engine.time.labels import dates_in
from lore_engine.view.view import View

_NO_DATE = ("", "unknown", "none", "n/a", "unspecified", "present", "ongoing")
_ENGLISH = re.compile(r"\b(?:the|and|for|with|chapter)\b", re.IGNORECASE)
_NUMBER = re.compile(r"\d+")
_YEAR = re.compile(r"\b\d+\b(?! *(?:minute|hour|day|night|week|month|year))")
_COUNTED = re.compile(r" (?!(?:was|has|as|his|is|this|its)\b)(?:[a-z]+s|men|women|people|strong)\b")
_LEADS_TO_A_YEAR = re.compile(
    r"(?:\b(?:in|of|year|since|until|till|from|to|by|between|and|or|before|after|around|about|circa|c|ca|b|d|"
    r"during|through|born|died|was|is|early|late|spring|summer|autumn|winter)[.:,]?|[(\n;:.,\"“–—-]|^)[\s*_]*\Z",
    re.IGNORECASE,
)
_REACH = 7
"""How many words a date may run to, on either side of its year."""


def stated_date(view: View, written: str, passage: QuoteMatcher, scene: int | None) -> Date | None:
    """Parses a claim's date, which may be vaguer than the passage's but never more precise. Its `scene` is one."""
    if written.lower() in _NO_DATE:
        return None
    try:
        date = view.date(written)
    except BadValueError:
        raise DroppedError(Reason.UNREADABLE_DATE) from None
    if date.moment:
        is_stated = scene in date.moment.scenes or any(passage.places_of(written))
    else:
        is_stated = _is_stated(view.calendar, date, written, passage)
    # The passage's present is not the world's.
    if view.calendar.is_relative(written) or not is_stated:
        raise DroppedError(Reason.DATE_NOT_STATED)
    return date


def _is_stated(calendar: Calendar, date: Date, written: str, passage: QuoteMatcher) -> bool:
    points = [parts.text for parts in dates_in(date.label)]
    if not points:  # An era, or a period.
        return any(passage.places_of(written)) or date.label in _eras_named(calendar, passage)
    numbers = {int(number) for number in _NUMBER.findall(f"{written} {date.label}")}
    stated = set(_points_near(calendar, numbers, passage))
    return all(any(f"{one}.".startswith(f"{point}.") for one in stated) for point in points)


def _points_near(calendar: Calendar, numbers: set[int], passage: QuoteMatcher) -> Iterator[str]:
    """Yields the passage's dates that have these numbers. A missing era is one that it names, or the present."""
    now = calendar.now.label.partition(".")[0] if calendar.now else ""
    eras = _eras_named(calendar, passage) or [now]
    for place, word in enumerate(passage.words):
        number = _NUMBER.search(word[:20])
        if number and int(number[0]) in numbers:
            for parts in dates_in(_date_around(calendar, place, passage)):
                yield parts.text
                yield from (f"{era}.{parts.text}" for era in eras if not parts.era)


def _date_around(calendar: Calendar, place: int, passage: QuoteMatcher) -> str:
    """Returns the label of the longest date around a word, so that `340 SA` is not also read as `340`."""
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
    """Whether a number is not a year, as in `300 soldiers` or `Chapter 12`. Only English gives such clues."""
    if _COUNTED.match(text, end):
        return True
    is_announced = _LEADS_TO_A_YEAR.search(text, max(0, start - 20), start)
    return bool(text[start:end].isdigit() and _ENGLISH.search(text) and not is_announced)


def _eras_named(calendar: Calendar, passage: QuoteMatcher) -> list[str]:
    eras = calendar.describe()["eras"]
    return [era["id"] for era in eras if any(map(passage.spelling_of, [era["name"], *era["short"]]))]


def stated_when(view: View, written: str, text: QuoteMatcher, previous: Scene | None) -> str:
    """Returns a scene's `when`. An offset may put the text in other words, but a year must stand in it."""
    if written.lower() in _NO_DATE:
        return ""
    if view.calendar.try_parse(written):
        stated_date(view, written, text, None)
        return written
    try:
        anchors = view.story.phrase(written, previous=previous).anchors
    except DateError as error:
        raise DroppedError(Reason.UNREADABLE_DATE, str(error)) from None
    rest = reduce(
        lambda rest, anchor: rest.replace(anchor.text, "") if anchor.moment.scenes else rest, anchors, written
    )
    if not all(any(text.places_of(number)) for number in _YEAR.findall(rest)):
        raise DroppedError(Reason.DATE_NOT_STATED)
    return written
