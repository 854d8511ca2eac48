"""Parses a Calendarium or Fantasy-Calendar file (they differ mostly in key names), and converts its months."""

import json
import re
from typing import Any

from pydantic import AliasChoices, AliasPath, BaseModel, ConfigDict, Field, ValidationError, model_validator

from lore_engine.model.names import slug, unknown
from lore_engine.model.problem import Problems
from lore_engine.time.date import DateError
from lore_engine.time.months import GREGORIAN_MONTHS, leap_rule
from lore_engine.time.words import key_of

Written = dict[str, Any]
"""A part of a calendar, as lore.yaml would give it."""

_BRACKETED = re.compile(r"([^()]+)\(([^()]+)\)")


def _at(*paths: str, **options: Any) -> Any:
    """A field that is found at the first of these dotted paths to exist."""
    return Field(validation_alias=AliasChoices(*(AliasPath(*path.split(".")) for path in paths)), **options)


class _Saved(BaseModel):
    model_config = ConfigDict(
        allow_inf_nan=False,
        frozen=True,
        coerce_numbers_to_str=True,
        str_strip_whitespace=True,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, saved: Any) -> Any:
        if not isinstance(saved, dict):
            return saved
        return {key: value for key, value in saved.items() if value not in (None, "")}


class SavedDate(_Saved):
    year: int | None = None
    month: int = _at("month", "timespan", default=0)
    """Counted from zero."""
    day: int = 1


class Condition(_Saved):
    """One term of a leap rule: every `interval` years, or not in those if `exclusive`."""

    interval: int
    exclusive: bool = False
    ignores_offset: bool = _at("ignore", default=False)


class _Recurring(_Saved):
    """A month or a day, with the years that have it."""

    interval: str | tuple[Condition, ...] = "1"
    offset: int = 0

    @property
    def rule(self) -> str:
        """The years as `every` spells them. Fantasy-Calendar puts a plus on an interval that ignores the offset."""
        conditions = self.interval
        if isinstance(conditions, str):
            conditions = tuple(
                Condition(interval=int(number), exclusive="!" in marks, ignore="+" in marks)  # type: ignore[call-arg]
                for marks, number in re.findall(r"([!+ ]*)(\d{1,9})", conditions)
            )
        return ",".join(self._spelt(one) for one in conditions if one.interval > 0)

    def _spelt(self, condition: Condition) -> str:
        offset = 0 if condition.ignores_offset else self.offset % condition.interval
        return "!" * condition.exclusive + str(condition.interval) + (f"+{offset}" if offset else "")


class SavedMonth(_Recurring):
    name: str = ""
    short: str = ""
    subtitle: str = ""
    type: str = "month"
    length: int


class SavedLeapDay(_Recurring):
    name: str = ""
    month: int = _at("timespan", default=0)
    intercalary: bool = False
    numbered: bool = False
    not_numbered: bool = True
    after: int | None = _at("after", "day", default=None)
    removes_day: bool = False


class SavedEra(_Saved):
    name: str = ""
    format: str = _at("format", "formatting", default="")
    short: str = _at("abbreviation", default="")
    date: SavedDate = SavedDate()
    end: SavedDate = SavedDate()
    is_first: bool = _at("isStartingEra", "settings.starting_era", default=False)
    restart: bool = _at("restart", "settings.restart", default=False)
    ends_year: bool = _at("endsYear", "settings.ends_year", default=False)


class SavedSeason(_Saved):
    """Calendarium's season: it begins on a `month` and `day`, or follows the last for so many days."""

    name: str = ""
    month: int = 0
    day: int = 1
    duration: float = 0
    peak: float = 0


class SavedCalendar(_Saved):
    """The parts of a saved calendar that are read, under either program's keys."""

    id: str = ""
    name: str = ""
    months: tuple[SavedMonth, ...] = _at("static.months", "static_data.year_data.timespans", min_length=1)
    leap_days: tuple[SavedLeapDay, ...] = _at(
        "static.leapDays", "static_data.year_data.leap_days", default=()
    )
    eras: tuple[SavedEra, ...] = _at("static.eras", "static_data.eras", default=())
    seasons: tuple[SavedSeason, ...] = _at("seasonal.seasons", "static.seasonal.seasons", default=())
    season_type: str = _at("seasonal.type", "static.seasonal.type", default="")
    season_offset: float = _at("seasonal.offset", "static.seasonal.offset", default=0)
    today: SavedDate = _at("current", "dynamic_data", default=SavedDate())
    events: tuple[Any, ...] = ()
    categories: tuple[Any, ...] = _at("categories", "event_categories", default=())
    names_years: bool = _at("static.useCustomYears", default=False)
    hides_eras: bool = _at("static_data.settings.hide_eras", default=False)
    has_year_zero: bool = _at("static_data.settings.year_zero_exists", "year_zero", default=False)


def _saved_calendars(text: str) -> list[dict[str, Any]]:
    """The calendars in a plugin's data or an export, the default first. Raises `ValueError` if it is not JSON."""
    try:
        data = json.loads(text)
    except RecursionError:
        return []
    listed = data.get("calendars", [data]) if isinstance(data, dict) else data
    found = [
        # Calendarium has no such setting, and accepts a year 0.
        one | {"year_zero": "static" in one}
        for one in (listed if isinstance(listed, list) else ())
        if isinstance(one, dict) and one.keys() & {"static", "static_data"}
    ]
    default = data.get("defaultCalendar") if isinstance(data, dict) else None
    return sorted(found, key=lambda one: default is None or one.get("id") != default)


def read_saved(text: str, name: str | None, problems: Problems) -> SavedCalendar | None:
    """The calendar of that name, or else the default one."""
    try:
        found = _saved_calendars(text)
    except ValueError as error:
        problems.error(getattr(error, "lineno", 0), "this is not valid JSON; export the calendar again")
        return None
    if not found:
        problems.error(0, "this holds no calendar; use Calendarium's data.json, or an export as JSON")
        return None
    names = [str(one.get("name") or "") for one in found]
    slugs = [slug(one) for one in names]
    if name and slug(name) not in slugs:
        problems.error(0, unknown("calendar", name, names))
        return None
    if not name and len(found) > 1:
        others = ", ".join(f'"{other}"' for other in names[1:])
        problems.warn(0, f'"{names[0]}" is used, and not {others}; put `name:` beside `file:` to choose')
    try:
        return SavedCalendar.model_validate(found[slugs.index(slug(name)) if name else 0])
    except ValidationError as failure:
        mistake = failure.errors()[0]
        place = ".".join(map(str, mistake["loc"]))
        problems.error(0, f"`{place}`: {mistake['msg']}; correct it in the program that saved it")
        return None


def names_in(name: str) -> list[str]:
    """Splits a name such as `Hammer (Deepwinter)` into its two names."""
    match = _BRACKETED.fullmatch(name)
    return [part.strip() for part in match.groups()] if match else [name]


def months_of(saved: SavedCalendar, problems: Problems) -> Written:
    months: list[Written] = []
    for month in saved.months:
        months.append(_month(month, months, problems))
    apart: list[Written] = []
    for number, day in enumerate(saved.leap_days, 1):
        name = day.name or f"Leap Day {number}"
        if fault := _fault(day, len(months)):
            problems.warn(0, f'the leap day "{name}" is left out, as {fault}')
            continue
        if "every" in months[day.month] and day.rule != "1":
            problems.warn(
                0, f'the leap day "{name}" is counted by years, not by how often its month has come'
            )
        if not _join_month(day, saved.months[day.month], months[day.month]):
            after = _month_before(day, name, months, problems)
            rule = months[day.month].get("every", "1") if day.rule == "1" else day.rule
            apart.append({"name": name, "after": after, "every": rule})
    return {"months": "gregorian" if _are_gregorian(months) else months, "leap_days": apart}


def _month(month: SavedMonth, earlier: list[Written], problems: Problems) -> Written:
    name, *others = names_in(month.name)
    number = len(earlier) + 1
    if not any(map(str.isalpha, name)):
        name = f"Month {number}"
    elif any(key_of(name) == key_of(other["name"]) for other in earlier):
        problems.warn(0, f'two months are called "{name}", so month {number} is "{name} {number}"')
        name = f"{name} {number}"
    years = {} if month.rule in ("", "1") else {"every": month.rule}
    if years and not _is_rule(month.rule):
        problems.warn(0, f'"{name}" is counted in every year, as its rule "{month.rule}" cannot be followed')
        years = {}
    if month.length < 1:
        problems.warn(0, f'"{name}" has no days, and is given one')
    others += [month.subtitle, month.short, month.name if others else ""]
    return {"name": name, "days": max(month.length, 1), "short": [other for other in others if other]} | years


def _fault(day: SavedLeapDay, months: int) -> str | None:
    if not 0 <= day.month < months:
        return "its month does not exist"
    if day.removes_day:
        return "it takes a day away"
    return None if _is_rule(day.rule) else f'its rule "{day.rule}" cannot be followed'


def _is_rule(every: str) -> bool:
    try:
        leap_rule(every)
    except DateError:
        return False
    return True


def _join_month(day: SavedLeapDay, saved: SavedMonth, month: Written) -> bool:
    """Adds a day to its month if it is numbered with the others. A festival's leap day goes by its name."""
    numbered = not day.intercalary or day.numbered or not day.not_numbered
    if not numbered or (saved.type == "intercalary" and saved.length == 1):
        return False
    if day.rule == "1":
        month["days"] += 1
        return True
    if "leap" in month:
        return False
    month["leap"] = day.rule
    return True


def _month_before(day: SavedLeapDay, name: str, months: list[Written], problems: Problems) -> str:
    month = months[day.month]
    if day.intercalary and day.after == 0 and day.month > 0 and month["days"] > 1:
        return str(months[day.month - 1]["name"])
    if month["days"] > 1 and (not day.intercalary or (day.after is not None and day.after < month["days"])):
        problems.warn(0, f'"{name}" falls inside {month["name"]}, and is counted after it; write it by name')
    return str(month["name"])


def _are_gregorian(months: list[Written]) -> bool:
    ours = [(month.name, month.days, month.leap) for month in GREGORIAN_MONTHS]
    theirs = [(one["name"], one["days"], leap_rule(one["leap"]) if "leap" in one else None) for one in months]
    return ours == theirs and not any("every" in one for one in months)
