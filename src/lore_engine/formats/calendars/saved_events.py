"""Parses the events of a Calendarium or Fantasy-Calendar file."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from lore_engine.formats.calendars.saved import SavedCalendar, read_saved
from lore_engine.model.problem import Problems

_NAME = re.compile(r'"name"\s*:\s*("(?:[^"\\]|\\.)*+")')


class SavedEvent(NamedTuple):
    """One event. Its dates are as a source would write them, and it has a `start` or is `yearly`, or neither."""

    name: str
    line: int
    start: str
    end: str
    yearly: str
    description: str
    category: str
    note: str
    is_hidden: bool
    is_cached: bool
    """Whether the plugin copied it from somewhere in its note."""


def read_events(text: str, calendar_name: str | None, problems: Problems) -> Iterator[SavedEvent]:
    saved = read_saved(text, calendar_name, Problems(problems.source))
    if saved is None:
        return
    categories = {str(one.get("id")): one for one in saved.categories if isinstance(one, dict)}
    lines = _Lines(text)
    for event in saved.events:
        if isinstance(event, dict) and isinstance(name := event.get("name"), str) and name.strip():
            category = categories.get(str(event.get("category") or event.get("event_category_id")), {})
            settings = _part(event, "settings"), _part(category, "category_settings")
            yield SavedEvent(
                name.strip(),
                lines.of(name),
                *_dates(event, saved),
                description=_text(event, "description"),
                category=_text(category, "name"),
                note=_text(event, "note"),
                is_hidden=any(one.get("hide") or one.get("hide_full") for one in settings),
                is_cached=bool(event.get("auto")),
            )


def _part(saved: dict[str, Any], key: str) -> dict[str, Any]:
    return part if isinstance(part := saved.get(key), dict) else {}


def _text(saved: dict[str, Any], key: str) -> str:
    return text.strip() if isinstance(text := saved.get(key), str) else ""


def _dates(event: dict[str, Any], saved: SavedCalendar) -> tuple[str, str, str]:
    """Returns an event's start, its end, and the day on which it comes every year."""
    year, month, day = _parts(_part(event, "date") or _from_conditions(_part(event, "data")))
    if year is not None:
        return _dotted(year, month, day), _dotted(*_parts(_part(event, "end"))), ""
    if month is None or not 0 <= month < len(saved.months):
        return "", "", ""
    return "", "", f"{day or ''} {saved.months[month].name}".strip()


def _from_conditions(data: dict[str, Any]) -> dict[str, Any]:
    """Fantasy-Calendar has a date as a list, and a yearly day as two conditions."""
    match data.get("date"), data.get("conditions"):
        case [year, month, day], _:
            return {"year": year, "month": month, "day": day}
        case _, [["Month", "0", [month]], ["&&"], ["Day", "0", [day]]]:
            return {"month": month, "day": day}
    return {}


def _parts(date: dict[str, Any]) -> tuple[int | None, int | None, int | None]:
    """A part that is a range, or is missing, says that the event recurs."""
    written = (str(date.get(part)) for part in ("year", "month", "day"))
    year, month, day = (int(part) if re.fullmatch(r"-?\d{1,12}", part) else None for part in written)
    return year, month, day


def _dotted(year: int | None, month: int | None, day: int | None) -> str:
    if year is None or month is None:
        return "" if year is None else f"year_{year}"
    return f"year_{year}.month_{month + 1}" + (f".day_{day}" if day else "")


class _Lines:
    """Finds the line of each event's name. Events must be asked for in order."""

    def __init__(self, text: str) -> None:
        start = max(text.find('"events"'), 0)
        self._text, self._done, self._line = text, start, text.count("\n", 0, start) + 1

    def of(self, name: str) -> int:
        for found in _NAME.finditer(self._text, self._done):
            if json.loads(found[1]) == name:
                self._line += self._text.count("\n", self._done, found.end())
                self._done = found.end()
                break
        return self._line
