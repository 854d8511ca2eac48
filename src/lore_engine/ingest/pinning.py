"""A caller's arguments, as data that a journal can hold and that means the same on any day."""

import math
from typing import Any

from lore_engine.formats.fields import SYNONYMS
from lore_engine.model.claim import DEATHS, EXISTENCE
from lore_engine.model.names import snake
from lore_engine.model.problem import BadValueError
from lore_engine.time.calendar import Calendar
from lore_engine.time.date import DateError

DEEPEST = 20

_ENDS = ("valid_until", *DEATHS)
_DATES = ("valid_from", "valid_until", "at", "since", *EXISTENCE)
_LARGEST_NUMBER = 10**100


def pinned(calendar: Calendar, value: Any, key: str = "", depth: int = 0) -> Any:
    """Without nulls, and with `current` and its like turned into dates. `key` is what the value is under."""
    if depth > DEEPEST:
        raise BadValueError(f"this nests more than {DEEPEST} deep; flatten it")
    if isinstance(value, dict):
        return {
            _text(str(name)): pinned(calendar, inner, _meaning(str(name), key), depth + 1)
            for name, inner in value.items()
            if inner is not None
        }
    if isinstance(value, list | tuple):
        return [pinned(calendar, inner, key, depth + 1) for inner in value if inner is not None]
    if isinstance(value, str):
        return _date(calendar, _text(value), as_end=key in _ENDS) if key in _DATES else _text(value)
    if not isinstance(value, int | float):
        raise BadValueError(f"a {type(value).__name__} is not JSON; give text, a number, a list or an object")
    if abs(value) > _LARGEST_NUMBER or math.isnan(value):
        raise BadValueError("a number is too large, or is no number; give it as text")
    return value


def _meaning(name: str, outer: str) -> str:
    key = snake(name)
    return outer if key == "value" else SYNONYMS.get(key, key)


def _text(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise BadValueError("this holds half of a character (a lone surrogate); delete it") from None
    return str(text)


def _date(calendar: Calendar, text: str, as_end: bool) -> str:
    if not calendar.is_relative(text):
        return text
    try:
        date = calendar.parse_end(text) if as_end else calendar.parse(text)
    except DateError:  # It is reported with the rest, when the revision is read.
        return text
    return date.label if date else text
