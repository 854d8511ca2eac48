"""Tells a date in the world from a number that is none, and from the day on which its note was written."""

import re
from collections.abc import Iterable
from functools import lru_cache

from lore_engine.time.calendar import Calendar
from lore_engine.time.date import DateError

_OF_OUR_TIME = re.compile(r"(?<!\d)(?:199|20[0-4])\d(?!\d)")
_OUR_MONTH = re.compile(
    r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:r?uary|ch|il|[ey]|ust|t|(?:t?em|o)ber)?\b",
    re.IGNORECASE,
)
_CLOCK = re.compile(r",?\s+\d\d?:\d\d\s*(?:[ap]m)?$", re.IGNORECASE)
_PLACE_IN_DAY = re.compile(r"^(-?\d+-\w+-\d+)-\d+$")
"""The plugins order the events of one day by a fourth number."""
_QUALIFIED_NUMBER = re.compile(
    r"(?:[\W\d_]|(?<=\d)s\b|\b(?:c|ca|circa|about|around|before|after|between|and|to|or|by|in|at)\b)*",
    re.IGNORECASE,
)
_IN_THREE_PARTS = re.compile(r"-?\d{3,}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2\d{3,}")


def is_bare(text: str) -> bool:
    """Whether a text could as well be a price, a roll or a rank as a year."""
    return bool(_QUALIFIED_NUMBER.fullmatch(text)) and not _IN_THREE_PARTS.fullmatch(text)


def may_be_real(text: str) -> bool:
    return bool(_OF_OUR_TIME.search(text))


def is_of_our_time(text: str, calendar: Calendar) -> bool:
    """Whether a date is likelier the real one. A year alone is not, nor any date in a world set today."""
    if not may_be_real(text) or (calendar.now and may_be_real(calendar.now.label)):
        return False
    return bool(_IN_THREE_PARTS.match(text) or _OUR_MONTH.search(text))


def cleaned(text: str) -> str:
    return _PLACE_IN_DAY.sub(r"\1", _CLOCK.sub("", text.strip("*_`[] ")))


@lru_cache(maxsize=4096)
def _may_be_part(text: str, calendar: Calendar) -> bool:
    return calendar.knows_every_word(text)


def told_date(calendar: Calendar, text: str, around: Iterable[str] = ()) -> str:
    """Like `date_in`, for text that may as well record when a game was played."""
    return "" if is_of_our_time(text, calendar) else date_in(text, calendar, around)


def date_in(text: str, calendar: Calendar, around: Iterable[str] = ()) -> str:
    """Returns the fixed date that a text is, or nothing. One of the titles `around` it may add its year or era."""
    text = cleaned(text)
    if not (any(map(str.isdigit, text)) and _may_be_part(text, calendar)):
        return ""
    titles = (title for title in around if _may_be_part(title, calendar))
    additions = [title for title in titles if not (is_bare(text) and any(map(str.isdigit, title[:1])))]
    for written in (*(f"{text} {title}" for title in additions), text):
        try:
            date = calendar.parse(written)
        except DateError:
            continue
        if not (date.plain is None or calendar.is_relative(written)):
            return written
    return ""
