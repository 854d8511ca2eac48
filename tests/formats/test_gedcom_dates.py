import pytest

GREGORIAN = "calendar: gregorian"
INVENTED = """
calendar:
  default_era: 3rd_age
  months: [{name: Hammer, days: 30}, {name: Alturiak, days: 30}]
  eras:
    - {id: before, short: BR, backward: true}
    - {id: 2nd_age, name: Second Age, short: SA, years: 3441}
    - {id: 3rd_age, name: Third Age, short: TA}
"""


@pytest.fixture
def births(desk, properties):
    """Gives how each of these dates is read, and the warnings."""

    def births(config, dates, version="5.5.1"):
        people = (f"0 @I{n}@ INDI|1 BIRT|2 DATE {date}|" for n, date in enumerate(dates))
        text = f"0 HEAD|1 GEDC|2 VERS {version}|{''.join(people)}0 TRLR".replace("|", "\n")
        report = desk.write({"lore.yaml": config, "a.ged": text})
        return {date: properties(f"I{n}")["born"] for n, date in enumerate(dates)}, report["warnings"]

    return births


def test_the_standard_forms(births):
    dates = {
        "3 Jan 85": "year_85.month_1.day_3",
        "NOVEMBER  12": "year_12.month_11",
        "ABT 1520": "about year_1520",
        "CAL 1520": "about year_1520",
        "Est. 1520": "about year_1520",
        "INT 1520 (the year of the flood)": "about year_1520",
        "(1520)": "year_1520",
        "BEF 1520": "before year_1520",
        "AFT MAY 1520": "after year_1520.month_5",
        "BET 10 BCE AND 5": "between bce.year_10 and year_5",
        "FROM 1520 TO 1522": "between year_1520 and year_1522",
        "FROM 1520": "year_1520 or later",
        "TO 1520": "year_1520 or earlier",
        "11 FEB 1699/00": "year_1700.month_2.day_11",
        "1056/1060": "year_1056 or year_1060",
        "15 MAR 44 B.C.": "bce.year_44.month_3.day_15",
        "@#DGREGORIAN@ 1520": "year_1520",
        "@#DJULIAN@ 4 OCT 1582": "about year_1582.month_10.day_4",
        "1520-06-02": "year_1520.month_6.day_2",
        "|3 PHRASE circa 1520": "about year_1520",
    }
    assert births(GREGORIAN, dates) == (dates, [])


def test_a_bound_includes_its_date_in_version_7(births):
    dates = {"BEF 1520": "year_1520 or earlier", "AFT 1520": "year_1520 or later"}
    assert births(GREGORIAN, dates, "7.0") == (dates, [])


def test_other_calendars_and_phrases_are_kept_as_text(births):
    dates = {
        "@#DHEBREW@ 2 TSH 5700": "HEBREW 2 TSH 5700",
        "BEF FRENCH_R 8": "before FRENCH_R 8",
        "(in the old king's time)": "in the old king's time",
    }
    read, warnings = births(GREGORIAN, dates)
    assert (read, len(warnings)) == (dates, 3)


def test_with_no_calendar_it_says_what_to_set(births):
    dates = {
        "2 MAY 1520": "year_1520.month_5.day_2",
        "31 MAY 1520": "year_1520.month_5",
        "31 DEC 1520": "year_1520.month_12",
        "44 BC": "year_-44",
        "2890|2 TYPE Third Age": "3rd_age.year_2890",
    }
    read, (warning,) = births("", dates)
    assert read == dates
    assert warning.startswith("a.ged:9: ")
    assert "`calendar: gregorian`" in warning


def test_invented_eras(births):
    dates = {
        "2 FEB 100": "3rd_age.year_100.month_2.day_2",
        "100|2 TYPE S.A.": "2nd_age.year_100",
        "BET 100 AND 102|2 TYPE Birth (the Second Age)": "between 2nd_age.year_100 and 2nd_age.year_102",
        "2 Hammer 100|2 TYPE SA": "2nd_age.year_100.month_1.day_2",
        "ABT 100 SA": "about 2nd_age.year_100",
        "100 BC": "before.year_100",
        "100|2 TYPE Stillborn": "3rd_age.year_100",
    }
    assert births(INVENTED, dates) == (dates, [])


def test_an_era_that_the_calendar_lacks_is_not_guessed(births):
    read, warnings = births(INVENTED, ["1169|2 TYPE Years of the Trees"])
    assert list(read.values()) == ["1169 Years of the Trees"]
    assert "add it to `eras:`" in " ".join(warnings)
