import json
import shutil

import pytest

from lore_engine import World
from lore_engine.engine import Engine
from lore_engine.formats.calendars.reader import import_calendar
from lore_engine.model.problem import Problems
from lore_engine.time.calendar import Calendar
from lore_engine.time.date import DateError
from lore_engine.time.spec import CalendarSpec

PLUGIN_DATA = ".obsidian/plugins/calendarium/data.json"
MONTHS = [{"name": "Thaw", "length": 10}, {"name": "Frost", "length": 20}]
SELDOM = {"name": "Ember", "length": 7, "interval": 4}


def calendarium(name="Vale", today=(5, 0, 1), **static):
    current = dict(zip(("year", "month", "day"), today, strict=True))
    return {"id": name, "name": name, "static": {"months": MONTHS} | static, "current": current}


def fantasy(eras=(), year_zero=False, **year_data):
    static = {"year_data": {"timespans": MONTHS} | year_data, "eras": eras}
    return {"name": "Vale", "static_data": static | {"settings": {"year_zero_exists": year_zero}}}


def era(name, year, formatting="", timespan=0, day=1, **settings):
    date = {"year": year, "timespan": timespan, "day": day}
    return {"name": name, "formatting": formatting, "date": date, "settings": settings}


def load(saved, **beside):
    problems = Problems("calendar.json")
    data = saved if isinstance(saved, bytes) else json.dumps(saved).encode()
    spec = import_calendar(data, CalendarSpec.model_validate(beside), problems)
    return spec and Calendar(spec), [problem.message for problem in problems.all()]


def days(calendar, text):
    date = calendar.parse(text)
    return date.latest - date.earliest + 1


def same(calendar, *texts):
    return len({calendar.parse(text)[1:3] for text in texts}) == 1


@pytest.mark.parametrize(
    ("file", "now", "year", "length", "date"),
    [
        ("calendar/gregorian.json", "20 September 2020", "1900", 365, "15 March 44 BC"),
        ("calendar/gregorian-export.json", "1 Feb 2022 AD", "2000", 366, "29 February 2000"),
        ("calendar/harptos-custom-export.json", "2 Marpenoth 1498", "1496", 366, "Shieldsmeet 1496"),
        ("calendar/harptos-plugin-data.json", "3 Tarsakh 1499", "1497", 365, "2 Deepwinter 1400"),
        ("calendar/imperial-export.json", "1135-1-336", "1105", 365, "the Rebellion"),
        (f"vault/thellade/{PLUGIN_DATA}", "15 Frostfall -327 PR", "0 PR", 160, "-0428.07.08 PR"),
    ],
)
def test_real_files(shared, file, now, year, length, date):
    calendar, warnings = load((shared / "data" / file).read_bytes())
    assert [warning for warning in warnings if "its events" not in warning] == []
    assert calendar.now == calendar.parse(now)
    assert days(calendar, year) == length
    assert calendar.parse(date).latest < calendar.now.earliest


@pytest.mark.parametrize("file", ["harptos-custom-export.json", "imperial-export.json"])
def test_days_are_counted_as_fantasy_calendar_counts_them(shared, file):
    data = (shared / "data/calendar" / file).read_bytes()
    saved, (calendar, _) = json.loads(data), load(data)
    first = "0" if saved["static_data"]["settings"].get("year_zero_exists") else "1"
    assert calendar.now.earliest - calendar.parse(first).earliest == saved["dynamic_data"]["epoch"]


@pytest.mark.parametrize("offset", [0, 1, 3, -2])
@pytest.mark.parametrize("rule", ["4", "12,!6,2", "!+10,3", "9,!4,+2"])
def test_leap_days_follow_their_intervals_and_offset(rule, offset):
    def is_leap(year):
        for piece in rule.split(","):
            if (year - (0 if "+" in piece else offset)) % int(piece.strip("!+")) == 0:
                return "!" not in piece
        return False

    conditions = [
        {"interval": int(piece.strip("!+")), "exclusive": "!" in piece, "ignore": "+" in piece}
        for piece in rule.split(",")
    ]
    day = {"name": "Extra", "timespan": 0, "offset": offset}
    for saved in (
        fantasy(leap_days=[day | {"interval": rule}], year_zero=True),
        calendarium(leapDays=[day | {"interval": conditions}]),
    ):
        calendar, _ = load(saved)
        for year in range(-40, 40):
            assert days(calendar, f"year_{year}") == 30 + is_leap(year)
            assert days(calendar, f"year_{year}.month_1") == 10 + is_leap(year)


def test_an_unnumbered_leap_day_stands_between_months():
    day = {
        "name": "Yule",
        "timespan": 1,
        "interval": "2",
        "intercalary": True,
        "not_numbered": True,
        "day": 0,
    }
    calendar, warnings = load(fantasy(leap_days=[day]))
    assert warnings == []
    assert calendar.parse("Yule 100").earliest == calendar.parse("Thaw 100").latest + 1
    with pytest.raises(DateError, match="every 2 years"):
        calendar.parse("Yule 101")


def test_eras_that_restart_renumber_the_years():
    eras = [
        era("Dawn Age", 0, starting_era=True),
        era("Age of Kings", 101, "Year {{era_year}} AK", restart=True),
        era("The Troubles", 120, timespan=1),
        era("Age of Ash (AA)", 151, timespan=1, restart=True),
    ]
    calendar, warnings = load(fantasy(eras))
    assert warnings == []
    assert same(calendar, "100", "100 Dawn Age")
    assert same(calendar, "112", "12 AK", "year 12 of the Age of Kings")
    assert same(calendar, "151", "51 AK", "1 AA")
    labels = [calendar.parse(written).label for written in ("100", "12 AK", "151", "-3")]
    assert labels == [
        "dawn_age.year_100",
        "age_of_kings.year_12",
        "age_of_ash.year_1",
        "before_absolute.year_3",
    ]
    assert calendar.parse("the Troubles").latest == calendar.parse("Thaw 151").latest
    with pytest.raises(DateError, match="lasts 51 years"):
        calendar.parse("52 AK")


@pytest.mark.parametrize(("year_zero", "between"), [(False, 9), (True, 10)])
def test_a_first_era_that_ends_at_year_one_counts_backward(year_zero, between):
    eras = [era("Before the Fall", -1, "{{abs_year}} BF", starting_era=True), era("After", 1, "{{year}} AF")]
    calendar, _ = load(fantasy(eras, year_zero))
    assert same(calendar, "5 BF", "-5")
    assert calendar.years_between(calendar.parse("5 BF"), calendar.parse("5 AF")) == between


def test_a_first_era_that_ends_later_is_a_period_without_a_beginning():
    calendar, warnings = load(fantasy([era("Myth", 0, starting_era=True), era("Second Age", 300)]))
    assert warnings == []
    assert calendar.parse("Myth").earliest < calendar.parse("-9000").earliest
    assert calendar.parse("Myth").latest + 1 == calendar.parse("Second Age").earliest


@pytest.mark.parametrize(
    ("saved", "warning"),
    [
        (fantasy(timespans=[{"name": "Adar", "length": 9, "interval": "!3"}]), "counted in every year"),
        (fantasy(timespans=[SELDOM, *MONTHS], leap_days=[{"interval": "2"}]), "is counted by years"),
        (fantasy(timespans=[*MONTHS, *MONTHS[:1]]), 'month 3 is "Thaw 3"'),
        (fantasy(timespans=[{"name": None, "length": 0}]), '"Month 1" has no days'),
        (fantasy(leap_days=[{"timespan": 7}]), "its month does not exist"),
        (fantasy(leap_days=[{"interval": "4", "removes_day": True}]), "takes a day away"),
        (fantasy(leap_days=[{"interval": "!4"}]), "cannot be followed"),
        (fantasy(leap_days=[{"interval": "4"}, {"interval": "5"}]), "falls inside Thaw"),
        (fantasy([era("Ruin", 9, ends_year=True)]), "cuts a year short"),
        (fantasy([era("Ruin", 9, day=99)]), '"Ruin" is left out: Thaw has days 1 to 10'),
        (fantasy([era("Frost", 9)]), "already names month 2"),
        (fantasy([era("", 9)]), "lacks a name"),
        (calendarium(today=(5, 0, 11)), "the current date is left out"),
        (calendarium() | {"events": [{}]}, "events (1) are not read"),
        (calendarium(useCustomYears=True), "years have names"),
    ],
)
def test_what_cannot_be_expressed_is_a_warning(saved, warning):
    calendar, warnings = load(saved)
    assert calendar is not None
    assert [warning in one for one in warnings] == [True]


def test_one_of_several_calendars_is_chosen():
    saved = {"calendars": [calendarium("Elves", (1, 0, 1)), calendarium("Men", (2, 0, 1))]}
    calendar, (warning,) = load(saved | {"defaultCalendar": "Men"})
    assert (calendar.now.label, "`name:`" in warning) == ("year_2.month_1.day_1", True)
    calendar, warnings = load(saved, name="elves")
    assert (calendar.now.label, warnings) == ("year_1.month_1.day_1", [])
    assert load(saved, name="Elvs") == (None, ['unknown calendar "Elvs"; did you mean "Elves"?'])


def test_keys_beside_the_file_override_it():
    saved = fantasy([era("Ruin", 9, "{{year}} XX")], leap_days=[{"interval": "4", "intercalary": True}])
    calendar, warnings = load(saved, eras=[{"id": "dr"}], now="12 DR", months=[{"name": "All", "days": 7}])
    assert (calendar.now.label, days(calendar, "12"), warnings) == ("dr.year_12", 7, [])
    assert calendar.parse("Ruin").earliest == calendar.parse("9 DR").earliest


def born(world, name="Ann", **arguments):
    return world.call("entity_context", name=name, **arguments)["properties"]["born"]


@pytest.fixture
def vault(desk):
    files = {
        "lore.yaml": f"calendar: {{file: {PLUGIN_DATA}}}",
        PLUGIN_DATA: json.dumps({"calendars": [calendarium()]}),
        "ann.yaml": "entities: [{name: Ann, born: 3 Frost 2}]",
    }
    report = desk.write(files)
    assert report["errors"] + report["warnings"] == []
    return desk


def test_a_changed_calendar_is_noticed_and_sources_are_read_again(vault):
    engine = Engine(vault.root)
    assert (born(vault.world), engine.writer.stale_files()) == ("year_2.month_2.day_3", [])
    (vault.root / PLUGIN_DATA).write_text(json.dumps(calendarium(months=MONTHS[::-1])))
    assert engine.writer.stale_files() == [PLUGIN_DATA]
    assert vault.world.ingest()["read"] == ["ann.yaml"]
    assert (born(vault.world), engine.writer.stale_files()) == ("year_2.month_1.day_3", [])
    engine.close()


def test_the_store_answers_without_the_file(vault):
    shutil.rmtree(vault.root / ".obsidian")
    with World.open(vault.root) as world:
        assert world.call("state_at", entity="Ann", at_time="3 Frost 4")["age"] == 2


@pytest.mark.parametrize(
    ("files", "error"),
    [
        ({PLUGIN_DATA: "{\n\n,"}, f"{PLUGIN_DATA}:3: this is not valid JSON"),
        ({PLUGIN_DATA: "[1]"}, "holds no calendar"),
        ({PLUGIN_DATA: json.dumps(calendarium(months=[{"length": "long"}]))}, "`static.months.0.length`"),
        ({PLUGIN_DATA: None}, "lore.yaml:1: there is no file"),
        ({"lore.yaml": "calendar: {file: ../other.json}"}, "outside the world's folder"),
        ({"lore.yaml": f"calendar:\n  file: {PLUGIN_DATA}\n  now: 40 Thaw 3"}, "lore.yaml:3: Thaw has days"),
        ({"lore.yaml": "calendar: {name: Vale}"}, "`name` picks a calendar in a `file`"),
    ],
)
def test_a_calendar_that_cannot_be_used_leaves_the_last_in_force(vault, files, error):
    (message,) = vault.write(files)["errors"]
    assert error in message
    assert born(vault.world) == "year_2.month_2.day_3"


def test_each_setting_may_have_a_file_and_a_stray_one_does_no_harm(desk):
    report = desk.write(
        {
            "lore.yaml": "settings: {a: {calendar: {file: a.json}}, b: {calendar: {file: b.json}}}",
            "a.json": json.dumps(calendarium()),
            "b.json": json.dumps(fantasy(timespans=MONTHS[::-1])),
            "stray.json": json.dumps(fantasy() | {"events": []}, indent="\t"),
            "a.yaml": "entities: [{name: Ann, born: 3 Frost 2}]",
            "b.yaml": "setting_id: b\nentities: [{name: Ann, born: 3 Frost 2}]",
        }
    )
    assert report["errors"] == []
    assert all(warning.startswith("stray.json") for warning in report["warnings"])
    assert born(desk.world) == "year_2.month_2.day_3"
    assert born(desk.world, setting="b") == "year_2.month_1.day_3"


@pytest.mark.parametrize("offset", [0, 1, 7])
@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_month_that_only_some_years_have(offset, place):
    months = [*MONTHS[:place], SELDOM | {"offset": offset}, *MONTHS[place:]]
    today = (5, int(place == 0), 1)
    for saved in (fantasy(timespans=months, year_zero=True), calendarium(months=months, today=today)):
        calendar, warnings = load(saved)
        assert warnings == []
        for year in range(-6, 14):
            has_it = (year - offset) % 4 == 0
            assert days(calendar, f"year_{year}") == 30 + 7 * has_it
            if has_it:
                assert days(calendar, f"year_{year}.month_{place + 1}") == 7
            else:
                with pytest.raises(DateError, match=f"Ember falls every 4 years.*and {year} is not one"):
                    calendar.parse(f"2 Ember year {year}")


@pytest.mark.parametrize("place", [0, 1, 2])
def test_every_day_around_a_leap_month_with_a_leap_day_reads_back(place):
    months = [{"name": "Thaw", "days": 3}, {"name": "Frost", "days": 2, "leap": "5"}]
    months.insert(place, {"name": "Ember", "days": 4, "every": "!9,3", "leap": "2"})
    calendar = Calendar(CalendarSpec.model_validate({"months": months}))
    for year in range(1, 40):
        ember = (year % 3 == 0 and year % 9 != 0) * (4 + (year % 2 == 0))
        date, following = calendar.parse(f"year_{year}"), calendar.parse(f"year_{year + 1}")
        assert days(calendar, f"year_{year}") == 5 + (year % 5 == 0) + ember
        for day in range(date.earliest, date.latest + 1):
            assert calendar.parse(calendar.day(day).label)[1:3] == (day, day)
            assert following.earliest <= calendar.add_years(day, 1) <= following.latest
