"""Converts a saved calendar to a `CalendarSpec`, under the keys that lore.yaml gives beside its file.

Both programs keep every date on one signed count of years, so that count is the default era. An era
that restarts is a second count of the same years, and any other is a period.
"""

import re
from collections.abc import Iterable
from itertools import pairwise

from lore_engine.formats.calendars.saved import (
    SavedCalendar,
    SavedDate,
    SavedEra,
    Written,
    months_of,
    names_in,
    read_saved,
)
from lore_engine.formats.calendars.seasons import seasons_of
from lore_engine.formats.text import open_text
from lore_engine.model.problem import Problems
from lore_engine.time.build import Path
from lore_engine.time.calendar import Calendar, CalendarError
from lore_engine.time.spec import GREGORIAN_ERAS, CalendarSpec
from lore_engine.time.timeline import NAMELESS
from lore_engine.time.words import key_of, slug

_NOT_LABEL = re.compile(r"\{\{\s*\w*(year|era|name)\w*\s*\}\}|[{}]|^\s*year\b", re.IGNORECASE)
_LEADING_WORDS = re.compile(r"^(?:(?:year|of|in|the)\b\s*)+", re.IGNORECASE)
_YEAR_ONE = SavedDate(year=1)

# What is of no use once the author has replaced the part that it refers to.
_DEPENDENTS = {"months": ("leap_days", "seasons"), "eras": ("default_era", "year_zero")}


def dotted(date: SavedDate) -> str:
    return f"year_{date.year}.month_{date.month + 1}.day_{max(date.day, 1)}"


def _eras_of(saved: SavedCalendar, gregorian_months: bool, problems: Problems) -> Written:
    eras = sorted(_usable(saved.eras, problems), key=lambda era: (not era.is_first, _start(era)))
    backward = _backward_era(eras)
    if gregorian_months and (not eras or (backward and _is_before_christ(backward))):
        counts = [era.model_dump() for era in GREGORIAN_ERAS]
        for count, era in zip(counts, eras, strict=False):
            count["short"] += (names_in(era.name)[0],)
        named = eras[:2]
    elif eras:
        counts, named = _main_counts(saved, eras, backward)
    else:
        return {}
    second_counts = list(_second_counts(eras))
    named += [era for era, _ in second_counts]
    return {
        "eras": counts + [count for _, count in second_counts],
        "default_era": counts[-1]["id"],
        "year_zero": saved.has_year_zero and len(counts) > 1 and counts[0]["id"] != "bce",
        "periods": [
            _period(era, following, saved.has_year_zero)
            for era, following in zip(eras, [*eras[1:], None], strict=True)
            if era not in named and (following or not era.is_first)
        ],
    }


def _usable(eras: Iterable[SavedEra], problems: Problems) -> Iterable[SavedEra]:
    for era in eras:
        if not slug(era.name) or (era.date.year is None and not era.is_first):
            problems.warn(0, f'the era "{era.name}" is left out, as it lacks a name or a first day')
            continue
        if era.ends_year:
            problems.warn(0, f'"{era.name}" cuts a year short, and that year is counted in full')
        yield era


def _start(era: SavedEra) -> tuple[int, int, int]:
    return era.date.year or 0, era.date.month, max(era.date.day, 1)


def _restarts(era: SavedEra) -> bool:
    return not era.is_first and (era.restart or bool(re.search(r"era_(nth_)?year", era.format)))


def _labels(era: SavedEra) -> list[str]:
    """What is written beside its years: `PR` in "Year {{year}} - PR", and in the name "Post Rising (PR)"."""
    in_format = _LEADING_WORDS.sub("", _NOT_LABEL.sub("", era.format).strip(" -–—,:()"))
    labels = (in_format, era.short, *names_in(era.name)[1:])
    return [label for label in labels if any(map(str.isalpha, label)) and key_of(label) != key_of(era.name)]


def _backward_era(eras: list[SavedEra]) -> SavedEra | None:
    """The first era, if it is one like BC: it runs up to year 1, or shows its years without their sign."""
    if len(eras) < 2 or _restarts(eras[0]) or _start(eras[1]) not in ((0, 0, 1), (1, 0, 1)):
        return None
    first, second = eras[:2]
    shares_label = set(_labels(first)) & set(_labels(second))
    return first if "abs_" in first.format or (first.is_first and not shares_label) else None


def _is_before_christ(era: SavedEra) -> bool:
    return key_of(names_in(era.name)[0]) in map(key_of, ("Before Christ", "Before Common Era", "BC", "BCE"))


def _main_counts(
    saved: SavedCalendar, eras: list[SavedEra], backward: SavedEra | None
) -> tuple[list[Written], list[SavedEra]]:
    """The signed count, or its two halves; and the eras that they stand for."""
    restart = next((at for at, era in enumerate(eras) if _restarts(era)), len(eras))
    labelled = [label for era in eras[:restart] if era is not backward for label in _labels(era)]
    labels = list({key_of(label): label for label in labelled}.values())
    written = [era.name for era in eras] + [month.name for month in saved.months]
    taken = {slug(name) for part in written for name in names_in(part)}
    taken.update(map(slug, _labels(backward) if backward else ()))
    main_id = next((slug(label) for label in labels if slug(label) not in taken), NAMELESS)
    main: Written = {"id": main_id, "short": labels}
    if backward and len(eras) == restart == 2:
        return [_count(backward) | {"backward": True}, _count(eras[1])], eras[:2]
    if backward:
        return [_count(backward) | {"backward": True}, main], [backward]
    if len(eras) == 1 and eras[0].is_first:
        return [_count(eras[0])], eras[:1]
    if saved.has_year_zero:
        return [main], []
    return [{"id": f"before_{main_id}", "backward": True}, main], []


def _count(era: SavedEra) -> Written:
    name = names_in(era.name)[0]
    return {"id": slug(name).removeprefix("the_"), "name": name, "short": _labels(era)}


def _second_counts(eras: list[SavedEra]) -> Iterable[tuple[SavedEra, Written]]:
    restarting = [era for era in eras if _restarts(era)]
    if restarting and eras[0].is_first and _start(restarting[0]) > (1, 0, 1) and not _backward_era(eras):
        # Until the first restart, the first era's years are those of the main count.
        first = _count(eras[0]) | {"short": [], "year_one": "year_1"}
        yield eras[0], first | {"years": _years(_YEAR_ONE, restarting[0].date)}
    for era, following in pairwise([*restarting, None]):
        assert era is not None
        years = _years(era.date, following.date) if following else None
        yield era, _count(era) | {"year_one": f"year_{era.date.year}", "years": years}


def _years(start: SavedDate, next_start: SavedDate) -> int:
    """Returns an era's length. A year in which one era gives way to another belongs to both."""
    shares_last_year = next_start.month > 0 or next_start.day > 1
    return max((next_start.year or 0) - (start.year or 0) + shares_last_year, 1)


def _period(era: SavedEra, following: SavedEra | None, has_year_zero: bool) -> Written:
    until = None
    if era.end.year is not None:
        until = dotted(era.end)
    elif following:
        until = _eve_of(following.date, has_year_zero)
    start = f"{until} or earlier" if era.is_first else dotted(era.date)
    return {"name": names_in(era.name)[0], "from": start, "until": until}


def _eve_of(date: SavedDate, has_year_zero: bool) -> str:
    """The day, month or year that ends just before a date."""
    if date.day > 1:
        return dotted(date.model_copy(update={"day": date.day - 1}))
    if date.month > 0:
        return f"year_{date.year}.month_{date.month}"
    year = (date.year or 0) - 1
    return f"year_{year if year or has_year_zero else -1}"


def import_calendar(data: bytes, written: CalendarSpec, problems: Problems) -> CalendarSpec | None:
    """Returns the file's calendar under the `written` keys, whose mistakes are left to be reported by line."""
    text = open_text(data, problems).read()
    saved = None if problems.failed else read_saved(text, written.name, problems)
    if saved is None:
        return None
    if saved.events and "events" not in written.model_fields_set:
        problems.warn(
            0, f"its events ({len(saved.events):,}) are not read; put `events: true` beside `file:`"
        )
    own = written.model_dump(include=written.model_fields_set - {"file", "name"})
    replaced = {*own, *(dependent for key in own for dependent in _DEPENDENTS.get(key, ()))}
    imported = {key: value for key, value in _convert(saved, problems).items() if key not in replaced}
    while True:
        spec = CalendarSpec.model_validate(imported | own)
        fault = next(((path, why) for path, why in _faults(spec) if path[0] in imported), None)
        if fault is None:
            return spec
        path, why = fault
        cause = why.partition(";")[0]
        if left_out := _leave_out(imported, path):
            problems.warn(0, f"{left_out} is left out: {cause}")
        else:
            problems.error(0, f"{cause}; correct it there, or give `{path[0]}` beside `file:`")
            return None


def _convert(saved: SavedCalendar, problems: Problems) -> Written:
    months = months_of(saved, problems)
    calendar = months | _eras_of(saved, months["months"] == "gregorian", problems)
    calendar |= seasons_of(saved, problems)
    if saved.today.year is not None:
        calendar["now"] = dotted(saved.today)
    if saved.names_years:
        problems.warn(0, "its years have names, which are not read; write their numbers")
    if saved.hides_eras and saved.eras:
        problems.warn(0, "it hides its eras from players, but here every viewer sees the calendar")
    return calendar


def _faults(spec: CalendarSpec) -> list[tuple[Path, str]]:
    try:
        Calendar(spec)
    except CalendarError as error:
        return error.problems
    return []


def _leave_out(imported: Written, path: Path) -> str | None:
    """Removes a faulty part and names it. None if the calendar cannot do without it."""
    match path:
        case ("now",):
            del imported["now"]
            return "the current date"
        case (str(key), int(index), "short", int(at)):
            part = imported[key][index]
            part["short"] = list(part["short"])
            return f'the name "{part["short"].pop(at)}"'
        case (str(key), int(index), *_) if key in ("periods", "leap_days", "seasons") or (
            key == "eras" and imported[key][index].get("year_one")
        ):
            return f'"{imported[key].pop(index)["name"]}"'
    return None
