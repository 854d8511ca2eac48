import json

import pytest

from lore_engine.formats.calendars.reader import import_calendar
from lore_engine.model.problem import Problems
from lore_engine.time.calendar import Calendar, CalendarError
from lore_engine.time.date import DateError
from lore_engine.time.spec import CalendarSpec

MONTHS = [{"name": name, "days": 30} for name in ("Thaw", "Bloom", "Reap", "Frost")]


def calendar(written):
    return Calendar(CalendarSpec.model_validate(written))


def assert_spans(calendar, text, first, last):
    date = calendar.parse(text)
    assert (date.earliest, date.latest) == (calendar.parse(first).earliest, calendar.parse(last).latest)
    assert calendar.parse(date.label) == date


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("spring 412", "March 412", "May 412"),
        ("Spring, 1811", "March 1811", "May 1811"),
        ("1811, in the fall", "September 1811", "November 1811"),
        ("the winter of 1811", "December 1811", "29 February 1812"),
        ("winter 1811-12", "December 1811", "February 1812"),
        ("winter 44 BC", "December 44 BC", "February 43 BC"),
        ("early spring 412", "1 March 412", "31 March 412"),
        ("spring 1811 to summer 1812", "March 1811", "August 1812"),
    ],
)
def test_gregorian_seasons(text, first, last):
    assert_spans(calendar("gregorian"), text, first, last)


@pytest.mark.parametrize(
    "seasons",
    [
        {"winter": ["Frost", "Thaw"]},
        {"winter": ["thaw", "frost"]},
        {"winter": "Frost to Thaw"},
        {"winter": "Frost, Thaw"},
        {"winter": [4, 1]},
        {"winter": {"from": "Frost", "until": "Thaw"}},
        [{"name": "Winter", "months": ["Frost", "Thaw"]}],
        [{"name": "Winter", "from": "1st of Frost", "until": "Thaw 30"}],
        [{"name": "Winter", "from": "Frost"}, {"name": "Summer", "from": "1 Bloom"}],
    ],
)
def test_every_way_of_writing_a_season_agrees(seasons):
    assert_spans(calendar({"months": MONTHS, "seasons": seasons}), "winter 412", "Frost 412", "Thaw 413")


@pytest.mark.parametrize(
    ("seasons", "message"),
    [
        ({"winter": ["Frots"]}, 'did you mean "Frost"'),
        ({"winter": ["Thaw", "Reap"]}, "skips a month"),
        ({"Thaw": ["Thaw"]}, "already names month 1"),
        ({"winter": "31 Frost to Thaw"}, "Frost has no day 31"),
    ],
)
def test_a_faulty_season_is_explained(seasons, message):
    with pytest.raises(CalendarError, match=message):
        calendar({"months": MONTHS, "seasons": seasons})


@pytest.mark.parametrize(
    ("written", "text", "message"),
    [
        ("gregorian", "spring", "has no year"),
        ("gregorian", "winter 1811-14", "does not end in 14"),
        ("gregorian", "spring May 1811", "cannot read"),
        ({}, "spring 412", "add it to the calendar's `seasons`"),
    ],
)
def test_what_is_no_season_is_refused(written, text, message):
    with pytest.raises(DateError, match=message):
        calendar(written).parse(text)


@pytest.mark.parametrize(
    "seasonal",
    [
        {
            "type": "Dated",
            "seasons": [{"name": "Wet", "month": 3, "day": 21}, {"name": "Dry", "month": 1, "day": 21}],
        },
        {
            "type": "Periodic",
            "offset": -10,
            "seasons": [{"name": name, "duration": 60} for name in ("Wet", "Dry")],
        },
    ],
)
def test_calendariums_seasons_are_imported(seasonal):
    saved = {
        "static": {"months": [{"name": one["name"], "length": 30} for one in MONTHS]},
        "seasonal": seasonal,
    }
    spec = import_calendar(json.dumps(saved).encode(), CalendarSpec(), Problems("data.json"))
    assert_spans(Calendar(spec), "wet 412", "21 Frost 412", "20 Bloom 413")
