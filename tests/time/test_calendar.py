import json

import pytest
from pydantic import ValidationError

from lore_engine.time.calendar import Calendar, CalendarError
from lore_engine.time.date import BEGINNING, END, UNKNOWN, DateError, stretch_of
from lore_engine.time.spec import CalendarSpec


def calendar(**spec):
    return Calendar(CalendarSpec.model_validate(spec))


def years(calendar, start, end):
    return calendar.years_between(calendar.parse(start), calendar.parse(end))


YAVIN = [{"id": "bby", "short": "BBY", "backward": "true"}, {"id": "aby", "short": "ABY"}]
DEFAULT = Calendar(CalendarSpec())
GREGORIAN = Calendar(CalendarSpec.model_validate("gregorian"))
HARPTOS = calendar(
    months=[
        {"name": "Hammer", "days": "30"},
        {"name": "Midwinter", "days": "1"},
        {"name": "Alturiak", "days": "30"},
    ],
    leap_days=[{"name": "Shieldmeet", "after": "Midwinter", "every": "4"}],
)
AGES = calendar(
    eras=[
        {"id": "first", "short": "FA"},
        {"id": "second", "short": "SA", "years": "300"},
        {"id": "third", "short": "TA"},
        {"id": "shire", "short": "SR", "year_one": "291 SA", "years": "20"},
    ]
)


@pytest.mark.parametrize(
    ("calendar", "start", "end", "expected"),
    [
        (calendar(eras=YAVIN), "82 BBY", "20 BBY", 62),
        (calendar(eras=YAVIN), "1 BBY", "1 ABY", 1),
        (calendar(eras=YAVIN, year_zero="true"), "1 BBY", "1 ABY", 2),
        (calendar(now="1260"), "1245", "current", 15),
        (AGES, "290 SA", "10 TA", 20),
        (AGES, "290 FA", "10 SA", None),
        (DEFAULT, "385", "390 TA", None),
        (DEFAULT, "385 or 386", "390", None),
        (DEFAULT, "before 385", "390", None),
        (DEFAULT, "unknown", "390", None),
        (DEFAULT, "2nd_age", "390 SA", None),
        (DEFAULT, "about 385", "late 390", 5),
        (GREGORIAN, "1970-06-15", "1980-06-14", 9),
        (GREGORIAN, "1970-06-15", "1980-06-15", 10),
        (GREGORIAN, "1970-06-15", "1980-06", 10),
        (GREGORIAN, "1970-06-15", "1980-05", 9),
        (GREGORIAN, "1970-12-31", "1980", 10),
        (GREGORIAN, "1980", "1970", -10),
        (GREGORIAN, "1980-06-15", "1980-06-14", -1),
    ],
)
def test_years_between(calendar, start, end, expected):
    assert years(calendar, start, end) == expected


def test_year_zero_lies_in_both_eras():
    yavin = calendar(eras=YAVIN, year_zero="true")
    zero = yavin.parse("0 ABY")
    assert zero.label == "aby.year_0"
    assert zero == yavin.parse("0 BBY")
    assert (yavin.parse("aby").earliest, yavin.parse("bby").latest) == (zero.earliest, zero.latest)


def test_years_sort_as_numbers():
    assert DEFAULT.parse("year_385").certainly_before(DEFAULT.parse("year_1000"))


@pytest.mark.parametrize(
    ("today", "tomorrow"),
    [
        ("30 Hammer 1488", "Midwinter 1488"),
        ("Midwinter 1488", "Shieldmeet 1488"),
        ("Shieldmeet 1488", "1 Alturiak 1488"),
        ("Midwinter 1489", "1 Alturiak 1489"),
    ],
)
def test_the_next_day(today, tomorrow):
    assert HARPTOS.day(HARPTOS.parse(today).latest + 1) == HARPTOS.parse(tomorrow)


@pytest.mark.parametrize(
    ("calendar", "start", "count", "end"),
    [
        (GREGORIAN, "2000-02-29", 1, "2001-02-28"),
        (GREGORIAN, "2000-02-29", 4, "2004-02-29"),
        (GREGORIAN, "0001-03-01", -1, "1 March 1 BC"),
        (HARPTOS, "Shieldmeet 1488", 1, "Midwinter 1489"),
        (AGES, "299-5-5 SA", 3, "2-5-5 TA"),
    ],
)
def test_add_years(calendar, start, count, end):
    assert calendar.add_years(calendar.parse(start).earliest, count) == calendar.parse(end).earliest


def test_add_years_stays_in_the_stretch():
    age = DEFAULT.parse("3rd_age")
    assert DEFAULT.add_years(age.earliest, -1) == age.earliest - 360
    assert DEFAULT.add_years(age.latest, 1) == DEFAULT.add_years(age.earliest, 10**20) == age.latest


def test_a_day_that_no_era_holds_has_no_date():
    with pytest.raises(DateError, match="outside First Age"):
        DEFAULT.day(DEFAULT.parse("1st_age").earliest - 1)


def test_shortest_year():
    assert [c.shortest_year for c in (DEFAULT, GREGORIAN, HARPTOS)] == [360, 365, 61]


def test_a_bare_year_is_plain_only_where_no_era_can_take_it():
    assert DEFAULT.parse("385").plain
    assert calendar(default_era="TA").parse("385") == DEFAULT.parse("385 TA")
    assert calendar(eras=YAVIN).parse("4").label == "aby.year_4"
    assert stretch_of(GREGORIAN.parse("44 BC").earliest) == stretch_of(GREGORIAN.parse("1970").earliest) == 1


def test_bounds_of_uncertain_dates():
    parse = DEFAULT.parse
    year = parse("385")
    assert parse("unknown") == UNKNOWN
    assert parse("about 385")[1:4] == (year.earliest, year.latest, True)
    assert parse("before 385")[1:3] == (BEGINNING, year.earliest - 1)
    assert parse("385 or before")[1:3] == (BEGINNING, year.latest)
    assert parse("after 385")[1:3] == (year.latest + 1, END)
    assert parse("385 or later")[1:3] == (year.earliest, END)
    assert parse("385 or 380")[1:3] == (parse("380").earliest, year.latest)
    assert parse("early 385")[1:3] == (year.earliest, parse("385-4").latest)
    assert parse("before 3rd_age").latest == parse("2nd_age").latest
    assert parse("after 2nd_age").earliest == parse("3rd_age").earliest


def test_a_third_of_an_era_is_never_guessed():
    assert AGES.parse("late SA")[1:] == AGES.parse("201-300 SA")[1:]
    assert AGES.parse("late TA")[1:] == AGES.parse("TA")[1:]


def test_a_second_count_runs_across_eras():
    assert AGES.parse("11 SR") == AGES.parse("1 TA")
    assert AGES.parse("shire")[1:] == AGES.parse("291 SA to 10 TA")[1:]
    with pytest.raises(DateError, match="lasts 20 years"):
        AGES.parse("21 SR")


def test_describe():
    described = json.loads(json.dumps(calendar(now="450 TA", default_era="TA").describe()))
    assert described["eras"][2] == {"id": "3rd_age", "name": "Third Age", "short": ["TA"]}
    assert (described["now"], described["default_era"]) == ("3rd_age.year_450", "3rd_age")
    assert AGES.describe()["eras"][1]["years"] == 300
    assert GREGORIAN.describe()["months"][1] == {"name": "February", "days": 28}
    assert calendar(periods=[{"name": "Thaw", "from": "5 TA"}]).describe()["periods"] == [
        {"name": "Thaw", "from": "3rd_age.year_5", "until": None}
    ]


def test_every_problem_is_reported_at_once():
    with pytest.raises(CalendarError) as raised:
        calendar(
            now="1 year ago",
            default_era="secnd",
            months=[{"name": "Hammer", "days": "0"}, {"name": "hammer", "days": "30"}],
            leap_days=[{"name": "Shieldmeet", "after": "Hamer", "every": "often"}],
            eras=[
                {"id": "first", "short": "A", "years": "0"},
                {"id": "second", "short": ["B", "a"]},
                {"id": "first"},
                {"id": "new age", "name": "..."},
                {"id": "current", "year_one": "5"},
            ],
            periods=[
                {"name": "Thaw", "from": "9 B", "until": "5 B"},
                {"name": "Frost", "from": "then", "until": "5 B"},
            ],
        )
    expected = {
        ("months", 0, "days"): "not 0",
        ("months", 1, "name"): "already names month 1",
        ("leap_days", 0, "every"): "not a leap rule",
        ("leap_days", 0, "after"): 'did you mean "Hammer"?',
        ("eras", 0, "years"): "cannot last 0 years",
        ("eras", 1, "short", 1): 'already names the era "first"',
        ("eras", 2, "id"): 'already names the era "first"',
        ("eras", 3, "id"): 'write "new_age"',
        ("eras", 3, "name"): "needs a letter",
        ("eras", 4, "id"): "is a date already",
        ("eras", 4, "year_one"): "not one year of an era",
        ("default_era",): 'did you mean "second"?',
        ("periods", 0, "until"): "ends before it starts",
        ("periods", 1, "from"): "cannot read",
        ("now",): "needs a fixed date",
    }
    problems = dict(raised.value.problems)
    assert problems.keys() == expected.keys()
    assert [path for path, part in expected.items() if part not in problems[path]] == []


@pytest.mark.parametrize("every", ["0", "-4", "!4", "4,4", "4,", "4.5", ""])
def test_bad_leap_rules(every):
    with pytest.raises(CalendarError, match="not a leap rule"):
        calendar(leap_days=[{"name": "Leap", "after": "Month 6", "every": every}])


@pytest.mark.parametrize(
    ("spec", "place"),
    [
        ("julian", ()),
        ({"months": "lunar"}, ("months",)),
        ({"months": [{"name": "Hammer", "days": "many"}]}, ("months", 0, "days")),
        ({"eras": [{"id": "first", "length": "3"}]}, ("eras", 0, "length")),
    ],
)
def test_a_misshapen_spec_has_one_error_in_its_place(spec, place):
    with pytest.raises(ValidationError) as raised:
        CalendarSpec.model_validate(spec)
    assert [error["loc"] for error in raised.value.errors()] == [place]


@pytest.mark.parametrize("spec", ["gregorian", {"periods": [{"name": "Thaw", "from": "5", "until": "6"}]}])
def test_a_spec_survives_json(spec):
    spec = CalendarSpec.model_validate(spec)
    assert CalendarSpec.model_validate_json(spec.model_dump_json()) == spec
