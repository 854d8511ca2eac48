"""Converts Calendarium's seasons."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from lore_engine.formats.calendars.saved import SavedCalendar, Written, names_in
from lore_engine.model.problem import Problems
from lore_engine.time.words import key_of

_MOST_DRIFT = 1.5
"""In days. Seasons are often given a share of the mean year, which includes the leap days."""


def seasons_of(saved: SavedCalendar, problems: Problems) -> Written:
    is_dated = saved.season_type.lower() == "dated" or not any(one.duration for one in saved.seasons)
    starts = [(one.month, one.day) for one in saved.seasons] if is_dated else _starts(saved, problems)
    months = {key_of(name) for month in saved.months for name in names_in(month.name)}
    seasons = [
        # A month of the same name keeps it.
        {"name": f"{season.name} season" if key_of(season.name) in months else season.name}
        | {"from": f"month_{month + 1}.day_{max(day, 1)}"}
        for season, (month, day) in zip(saved.seasons, starts, strict=False)
    ]
    return {"seasons": seasons} if seasons else {}


def _starts(saved: SavedCalendar, problems: Problems) -> Iterator[tuple[int, int]]:
    """The month and day on which each season begins, if they are the same in every year."""
    *months, year = accumulate((max(month.length, 1) for month in saved.months), initial=0)
    *seasons, cycle = accumulate((one.duration + one.peak for one in saved.seasons), initial=0.0)
    if abs(cycle - year) > _MOST_DRIFT:
        problems.warn(0, f"its seasons are left out, as they last {cycle:g} days, and its year {year}")
        return
    for start in seasons:
        day = round(start + saved.season_offset) % year
        month = bisect_right(months, day) - 1
        yield month, day - months[month] + 1
