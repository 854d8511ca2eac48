"""A saved calendar's months and leap days."""

import re
from typing import Any

from lore_engine.formats.calendars.saved import SavedCalendar, SavedLeapDay, SavedMonth
from lore_engine.model.problem import Problems
from lore_engine.time.date import DateError
from lore_engine.time.months import GREGORIAN_MONTHS, leap_rule
from lore_engine.time.words import key_of

Written = dict[str, Any]
"""A part of a calendar, as lore.yaml would give it."""

_BRACKETED = re.compile(r"([^()]+)\(([^()]+)\)")


def names_in(name: str) -> list[str]:
    """`Hammer (Deepwinter)` is two names."""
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
