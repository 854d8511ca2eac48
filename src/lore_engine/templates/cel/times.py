"""CEL's timestamps and durations, to the microsecond. They are of the real calendar, and not of a world's."""

import math
import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import partial
from zoneinfo import ZoneInfo

from lore_engine.model.template import ExpressionError
from lore_engine.templates.cel.overloads import Function, Overload

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)")
_OFFSET = re.compile(r"([+-]?)(\d\d):(\d\d)")
_SECONDS = {"h": 3600, "ms": 1e-3, "m": 60, "s": 1, "us": 1e-6, "ns": 1e-9}
_SPAN = re.compile(rf"(\d+(?:\.\d*)?|\.\d+)({'|'.join(_SECONDS)})")
_DURATION = re.compile(rf"[+-]?(0|(?:{_SPAN.pattern})+)")
_OF_A_TIMESTAMP: dict[str, Callable[[datetime], int]] = {
    "getFullYear": lambda time: time.year,
    "getMonth": lambda time: time.month - 1,
    "getDate": lambda time: time.day,
    "getDayOfMonth": lambda time: time.day - 1,
    "getDayOfWeek": lambda time: time.isoweekday() % 7,
    "getDayOfYear": lambda time: time.timetuple().tm_yday - 1,
    "getHours": lambda time: time.hour,
    "getMinutes": lambda time: time.minute,
    "getSeconds": lambda time: time.second,
    "getMilliseconds": lambda time: time.microsecond // 1000,
}
_OF_A_DURATION: dict[str, Callable[[timedelta], int]] = {
    "getHours": lambda span: int(span / timedelta(hours=1)),
    "getMinutes": lambda span: int(span / timedelta(minutes=1)),
    "getSeconds": lambda span: int(span.total_seconds()),
    "getMilliseconds": lambda span: int(math.fmod(span / timedelta(milliseconds=1), 1000)),
}


def timestamp(text: str) -> datetime:
    if not _TIMESTAMP.fullmatch(text):
        raise ValueError(text)
    return datetime.fromisoformat(text).astimezone(UTC)


def duration(text: str) -> timedelta:
    if not _DURATION.fullmatch(text):
        raise ValueError(text)
    seconds = sum(float(number) * _SECONDS[unit] for number, unit in _SPAN.findall(text))
    return timedelta(seconds=-seconds if text.startswith("-") else seconds)


def timestamp_text(time: datetime) -> str:
    return f"{time.replace(tzinfo=None).isoformat(timespec='seconds')}{_fraction(time.microsecond)}Z"


def duration_text(span: timedelta) -> str:
    sign = "-" if span < timedelta() else ""
    return f"{sign}{abs(span) // timedelta(seconds=1)}{_fraction(abs(span).microseconds)}s"


def _fraction(microseconds: int) -> str:
    return f".{microseconds:06}".removesuffix("000") if microseconds else ""


def accessors() -> Iterator[Function]:
    """Yields the methods that give a part of a timestamp or a duration."""
    for name, part in _OF_A_TIMESTAMP.items():
        overloads = [
            Overload((datetime,), int, part),
            Overload((datetime, str), int, partial(_in_zone, part)),
        ]
        if name in _OF_A_DURATION:
            overloads.append(Overload((timedelta,), int, _OF_A_DURATION[name]))
        yield Function(name, *overloads)


def _in_zone(part: Callable[[datetime], int], time: datetime, zone: str) -> int:
    return part(time.astimezone(_zone(zone)))


def _zone(name: str) -> tzinfo:
    if offset := _OFFSET.fullmatch(name):
        span = timedelta(hours=int(offset[2]), minutes=int(offset[3]))
        return timezone(-span if offset[1] == "-" else span)
    try:
        return UTC if name == "UTC" else ZoneInfo(name)
    except (KeyError, OSError):
        raise ExpressionError(f'there is no time zone "{name}" here; give an offset, as "+01:00"') from None
