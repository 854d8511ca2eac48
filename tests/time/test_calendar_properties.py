import datetime
from contextlib import suppress
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lore_engine.time.calendar import Calendar
from lore_engine.time.date import DateError
from lore_engine.time.spec import CalendarSpec
from lore_engine.time.words import KEYWORDS

GREGORIAN = Calendar(CalendarSpec.model_validate("gregorian"))

# Each leap rule, with a plain statement of it.
RULES = {
    "1": lambda year: True,
    "4": lambda year: year % 4 == 0,
    "3,2": lambda year: year % 2 == 0 or year % 3 == 0,
    "2,!3": lambda year: year % 2 == 0 and year % 3 != 0,
    "8,!4,2": lambda year: year % 8 == 0 or year % 4 == 2,
}
MONTHS = ["Hammer", "Ches", "Mirtul"]
ERAS = ["before", "old", "new", "late"]
OPEN_YEARS = 9


@st.composite
def specs(draw):
    months = [{"name": name, "days": draw(st.integers(1, 4))} for name in MONTHS[: draw(st.integers(1, 3))]]
    after = st.sampled_from([month["name"] for month in months])
    return {
        "months": months,
        "leap_days": [
            {"name": name, "after": draw(after), "every": draw(st.sampled_from(list(RULES)))}
            for name in ["Shieldmeet", "Overlithe"][: draw(st.integers(0, 2))]
        ],
        "year_zero": draw(st.booleans()),
        "eras": [
            {"id": id_, "backward": draw(st.booleans()), "years": draw(st.none() | st.integers(1, 9))}
            for id_ in ERAS[: draw(st.integers(1, 4))]
        ],
    }


def days_of(spec, era, year):
    for number, month in enumerate(spec["months"], start=1):
        for day in range(1, month["days"] + 1):
            yield f"{era['id']}.year_{year}.month_{number}.day_{day}"
        for leap in spec["leap_days"]:
            if leap["after"] == month["name"] and RULES[leap["every"]](year):
                yield f"{era['id']}.year_{year}.{leap['name'].lower()}"


def unbroken_runs(spec):
    """Every day by brute force, in a new list wherever an era's length is unknown."""
    runs = [[]]
    for era in spec["eras"]:
        years = list(range(1, (era["years"] or OPEN_YEARS) + 1))
        if era["backward"]:
            years = years[::-1] + [0] * spec["year_zero"]
            if not era["years"]:
                runs.append([])
        runs[-1] += [day for year in years for day in days_of(spec, era, year)]
        if not era["backward"] and not era["years"]:
            runs.append([])
    return runs


@given(specs())
def test_days_are_dense_in_order_and_print_back(spec):
    calendar = Calendar(CalendarSpec.model_validate(spec))
    runs = [[calendar.parse(text) for text in run] for run in unbroken_runs(spec) if run]
    for run in runs:
        assert [date.earliest - run[0].earliest for date in run] == list(range(len(run)))
        assert all(calendar.day(date.latest) == date == calendar.parse(date.label) for date in run)
    for earlier, later in pairwise(runs):
        assert earlier[-1].certainly_before(later[0])
        assert calendar.years_between(earlier[-1], later[0]) is None


@given(specs(), st.data())
def test_a_year_is_its_days_and_lies_in_its_era(spec, data):
    calendar = Calendar(CalendarSpec.model_validate(spec))
    era = data.draw(st.sampled_from(spec["eras"]))
    number = data.draw(st.integers(1, era["years"] or 10**9))
    days = [calendar.parse(text).earliest for text in days_of(spec, era, number)]
    year, whole = calendar.parse(f"{era['id']}.year_{number}"), calendar.parse(era["id"])
    assert (year.earliest, year.latest) == (days[0], days[-1])
    assert whole.earliest <= year.earliest <= year.latest <= whole.latest
    assert len(days) >= calendar.shortest_year
    assert calendar.parse(calendar.day(whole.latest).label).latest == whole.latest


@given(st.dates(), st.dates())
def test_gregorian_agrees_with_datetime(start, end):
    first, last = GREGORIAN.parse(start.isoformat()), GREGORIAN.parse(end.isoformat())
    assert last.earliest - first.earliest == (end - start).days
    assert first.label == f"year_{start.year}.month_{start.month}.day_{start.day}"
    assert GREGORIAN.day(first.earliest) == first
    birthday_to_come = (end.month, end.day) < (start.month, start.day)
    assert GREGORIAN.years_between(first, last) == end.year - start.year - birthday_to_come


@given(st.dates(max_value=datetime.date(400, 12, 31)))
def test_gregorian_repeats_every_400_years_into_bc(date):
    earlier = GREGORIAN.parse(f"{401 - date.year:04}-{date.month}-{date.day} BC")
    assert GREGORIAN.parse(date.isoformat()).earliest - earlier.earliest == 146_097


WORDS = [phrase for phrases in KEYWORDS.values() for phrase in phrases.split(", ")[:2]]
WORDS += [*MONTHS, *ERAS, "Shieldmeet", "Thaw", "old.year_1", "year_2", "2nd", "10s", "-", "/", ".", ",", "("]
NUMBERS = ["0", "1", "2", "4", "-3", "385", "9" * 11, "9" * 15]
WORD_SALAD = st.lists(st.sampled_from(WORDS) | st.sampled_from(NUMBERS), min_size=1, max_size=5).map(" ".join)


@pytest.mark.long
@settings(max_examples=60)
@given(specs(), st.lists(WORD_SALAD | st.text(), min_size=30, max_size=30))
def test_any_text_is_refused_or_has_a_label_that_reads_back_without_now(spec, texts):
    spec |= {"periods": [{"name": "Thaw", "from": "before.year_1"}]}
    timeless = Calendar(CalendarSpec.model_validate(spec))
    calendar = Calendar(CalendarSpec.model_validate(spec | {"now": "before.year_1"}))
    dates = []
    for text in texts:
        with suppress(DateError):
            dates.append(calendar.parse(text))
    assert [timeless.parse(date.label) for date in dates] == dates
    assert all(date.earliest <= date.latest for date in dates)
