"""Every way to write a date, and the text that must be refused rather than misread."""

import re

import pytest

from lore_engine.time.calendar import Calendar
from lore_engine.time.date import DateError
from lore_engine.time.spec import CalendarSpec

SPECS = {
    "default": {},
    "gregorian": "gregorian",
    "realm": {
        "now": "3rd_age.year_450",
        "months": [
            {"name": "Hammer", "days": "30"},
            {"name": "Midwinter", "days": "1"},
            {"name": "Alturiak", "days": "30"},
            {"name": "Sun's Dawn", "days": "30"},
            {"name": "Sun's Height", "days": "30"},
            {"name": "Second Seed", "days": "30"},
        ],
        "leap_days": [{"name": "Shieldmeet", "after": "Midwinter", "every": "4"}],
        "default_era": "3rd_age",
        "eras": [
            {"id": "before", "short": "BR", "backward": "true"},
            {"id": "2nd_age", "name": "Second Age", "short": ["SA", "2E"], "years": "3441"},
            {"id": "3rd_age", "name": "Third Age", "short": ["TA", "CA"]},
            {"id": "shire", "short": ["SR"], "year_one": "3rd_age.year_1601"},
        ],
        "periods": [
            {"name": "The Long Winter", "from": "2758 TA", "until": "2759 TA"},
            {"name": "Age of Fire and Blood", "from": "c. 10 SA", "until": "20 SA"},
            {"name": "Années Folles", "from": "3000 TA"},
        ],
    },
    "signed": {"eras": [{"id": "reckoning", "short": "PR"}]},
    "dated": {"months": "gregorian", "now": "2024-03-31"},
}
CALENDARS = {name: Calendar(CalendarSpec.model_validate(spec)) for name, spec in SPECS.items()}

# For each calendar: a label, and its other spellings with a semicolon between them.
READ = {
    "default": {
        "unknown": "Unknown; ?",
        "3rd_age": "TA; Third Age; the third age; 3RD AGE",
        "99th_age.year_1": "1 99th Age",
        "3rd_age.year_385": "385 TA; TA 385; 385TA; ta385; 385 T.A.; 385\u00a0\t TA; 385 TA.; 385.0 TA; "
        "year 385 of the Third Age; the 385th year of the Third Age; Third Age, 385; 385 (TA); "
        "3RD_AGE.YEAR_385; TA.year_385; In 385 TA, at Thornwall; At the Twins, in 385 TA; 385 TA (near Bree)",
        "3rd_age.year_385.month_3.day_2": "385-3-2 TA; TA 385/03/02; day 2 of month 3, year 385 TA",
        "3rd_age.year_385.month_3": "385-3 TA; year 385, month 3 of the Third Age",
        "year_385": "385; year 385; 0385",
        "year_0": "0",
        "year_-35": "-35; −35; –35",
        "year_12400.month_2.day_21": "12400-02-21; 12,400-02-21; 12\u202f400–02–21",
        "year_-13800000000": "-13,800,000,000",
        "about year_385": "c. 385; c.385; circa 385; ~385; 385?; +/- 385; In or around 385; 385 (supposedly)",
        "about 3rd_age.year_41": "41.9TA; 41 TA (roughly)",
        "before year_385": "pre-385; < 385; In before 385",
        "after 3rd_age.year_385": "After 385 TA",
        "year_385 or earlier": "In or before 385; 385 or before; by 385; 385, at the latest",
        "3rd_age.year_385 or later": "In 385 TA or later; In or after 385TA; not before TA 385",
        "before year_385 (roughly)": "before about 385; before c. 385",
        "3rd_age.year_385 or 3rd_age.year_386": "385 or 386 TA; TA 385 or 386; either 386 TA or 385 TA",
        "year_281 or year_282 or year_283": "281, 282 or 283; 281, 282, or 283",
        "between year_1 and year_9": "1, 3, 5, 7 or 9; 1–9; 1 - 9; from 1 to 9",
        "between 3rd_age.year_380 and 3rd_age.year_385": "In or between 380 TA and 385 TA; 380-385 TA; "
        "380–385 TA; 380 TA-385 TA; TA 380-385; between 380 and 385 TA",
        "between year_380 and year_385 (roughly)": "between ~380 and 385; c. 380-385",
        "between year_-35 and year_-30": "-35 to -30",
        "between year_3500 and year_3599": "3500s; the 3,500s; 3500's",
        "between year_380 and year_389": "380s",
        "between year_3566 and year_3599": "late 3500s",
        "between year_201 and year_300": "3rd century; the third century",
        "before year_3500": "before the 3500s",
        "late 3rd_age": "late Third Age; late in the Third Age",
        "mid 3rd_age": "mid-Third Age; the middle of the Third Age",
        "late 3rd_age or earlier": "before the late Third Age",
        "early year_385": "early 385",
    },
    "realm": {
        "3rd_age.year_385": "385; year_385; CA 385; 385 CA",
        "3rd_age.year_385.month_1.day_2": "2nd of Hammer, 385 TA; Hammer 2, 385; 2 ham 385; 385 Hammer 2; "
        "the second of Hammer, 385; Hammer 2nd, TA 385; 385 TA, 2 Hammer; TA 385, Hammer 2; 2-Ham-385",
        "3rd_age.year_5.month_1.day_2": "TA 5, Hammer 2; 5 TA, 2 Hammer; 2 Hammer 5; 5-1-2",
        "3rd_age.year_5.month_1": "Hammer 5 TA; Hammer, year 5",
        "3rd_age.year_385.month_4": "Sun’s Dawn 385; suns dawn, 385",
        "3rd_age.year_385.month_6.day_2": "2nd of Second Seed, 385",
        "3rd_age.year_1488.month_2.day_1": "Midwinter 1488; 3rd_age.year_1488.month_2",
        "3rd_age.year_1488.shieldmeet": "Shieldmeet 1488; Shieldmeet, 1488 TA",
        "3rd_age.year_3018": "1418 SR; S.R. 1418; shire.year_1418",
        "2nd_age.year_427": "2E 427; 2E427",
        "between 2nd_age.year_3400 and 2nd_age.year_3441": "3400s SA",
        "before": "BR",
        "before before": "before BR",
        "before.year_5": "5 BR; 5 before; -5 SA",
        "before before.year_5": "before 5 BR",
        "before or 2nd_age": "SA or BR",
        "between before.year_389 and before.year_380": "380s BR; 389-380 BR",
        "The Long Winter": "long winter; during the Long Winter",
        "after The Long Winter": "after the long winter",
        "Age of Fire and Blood": "about the age of fire and blood",
        "Années Folles": "annees folles",
        "3rd_age.year_450": "current; now",
        "3rd_age.year_449": "1_year_ago; a year ago",
        "before 3rd_age.year_440": "before 10 years ago",
        "2nd_age.year_3441": "450 years ago",
        "between 3rd_age.year_449.month_4 and 3rd_age.year_450.month_3": "3 months ago",
    },
    "gregorian": {
        "year_1970": "1970; AD 1970; 1970 C.E.; ce.year_1970",
        "year_1970.month_6": "Jun, 1970; June 1970; 1970-06; 06/1970; Jun-1970; 1970 June",
        "year_1970.month_6.day_1": "1970-06-01; 1970/06/01; 1970.6.1; 1 June 1970; June 1, 1970; 1-Jun-1970; "
        "1st of Jun. 1970; 1970-06-01 00:00:00; 1970-06-01T00:00:00Z; 1970-06-01T23:59:59.5+02:00",
        "year_1970.month_12.day_25": "25/12/1970; 25.12.1970; 12/25/1970; 25-12-1970; 12/25/1970 1:00 PM",
        "year_1970.month_6.day_6": "6/6/1970",
        "year_70.month_1": "January 70 AD; Jan 0070",
        "year_2000.month_2.day_29": "29 Feb 2000",
        "bce.year_44": "44 BC; 44 B.C.E.; -44",
        "bce.year_1.month_2.day_29": "29 February 1 BC",
        "between bce.year_10 and year_5": "10 BC-5 AD; 10 BC to AD 5",
    },
    "signed": {
        "reckoning.year_-128.month_7.day_8": "-0128.07.08 PR; -128-7-8",
        "reckoning.year_0": "0 PR",
    },
    "dated": {
        "year_2024.month_2.day_29": "1 month ago; 31 days ago",
        "year_2023.month_12.day_31": "3 months ago",
        "year_2024.month_3.day_17": "2 weeks ago",
        "year_2014.month_3.day_31": "10_years_ago",
    },
}

REFUSED = [
    ("default", "3th_age", 'unknown era "3th_age"; did you mean "3rd_age"?'),
    ("default", "3th_age.year_5", 'unknown era "3th_age"; did you mean "3rd_age"?'),
    ("default", "year 5 of the Thrid Age", 'unknown era "Thrid Age"; did you mean "Third Age"?'),
    ("default", "19BBY", 'unknown era "BBY"; use one of FA, SA, TA'),
    ("default", "100th_age", "unknown era"),
    ("default", "1_year_ago", "set `now` in the calendar"),
    ("default", "current", "set `now` in the calendar"),
    ("default", "0 TA", "Third Age has no year 0"),
    ("default", "-5 TA", "Third Age has no year -5"),
    ("default", "385-13-1", "there is no month 13; months run from 1 to 12"),
    ("default", "year_385.month_0", "there is no month 0"),
    ("default", "385-1-0", "there is no day 0"),
    ("default", "between 385 and 380", "ends before it starts"),
    ("default", "between year_380 and 385 TA", "set `default_era`"),
    ("default", "9" * 30 + " TA", "too far off"),
    ("default", "1" * 201, "at most 200 characters"),
    ("default", "1.500", "write a whole year"),
    ("default", "25.12", "write a whole year"),
    ("default", "3/4", "no clear year"),
    ("realm", "Shieldmeet 1501", "Shieldmeet falls every 4 years, and 1501 is not one"),
    ("realm", "year_1488.sheildmeet", 'unknown leap day "sheildmeet"'),
    ("realm", "3442 SA", "Second Age lasts 3441 years, so it has no year 3442"),
    ("realm", "0 BR", "set `year_zero`"),
    ("realm", "31 Hammer 385", "Hammer has days 1 to 30, so there is no day 31"),
    ("realm", "2 Midwinter 385", "Midwinter has one day"),
    ("realm", "2 Hamer 385", 'unknown month "Hamer"; did you mean "Hammer"?'),
    ("realm", "2 Sun 385", 'unknown month "Sun"'),
    ("realm", "Hammer 2", "has no year"),
    ("realm", "2nd of Hammer", "has no year"),
    ("realm", "the Long Wintre", 'did you mean "The Long Winter"?'),
    ("realm", "after Années Folles", "open at that end"),
    ("realm", f"{10**20} years ago", "name a year and era"),
    ("gregorian", "1/2/1970", "could be 1 February 1970 or 2 January 1970; write 1970-02-01 or 1970-01-02"),
    ("gregorian", "29 Feb 1900", "every 4 years, but not every 100, yet every 400, and 1900 is not one"),
    ("gregorian", "Jan-70", "may be cut short"),
    ("gregorian", "1-Jun-70", "may be cut short"),
    ("gregorian", "25/12/70", "may be cut short"),
    ("gregorian", "25-12-20", "may be cut short"),
    ("gregorian", "12-25", "may be cut short"),
    ("gregorian", "the 70s", "may be cut short"),
    ("gregorian", "19700601", "may not be a year"),
    ("gregorian", "6-1970", "a month or a range"),
    ("gregorian", "1914-18", "write each in full"),
    ("gregorian", "1970 or 71", "write each in full"),
    ("gregorian", "1 or 2 June 1970", "write each in full"),
    ("gregorian", "June 1 or 2, 1970", "has no year"),
    ("gregorian", "between 44 BC and 14", "add its era"),
]

LEFTOVERS = [
    "",
    "not 385",
    "385 386",
    "385 and 386",
    "385 or",
    "from 385",
    "until 385",
    "385-",
    "385-?",
    "38??",
    "385²",
    "385 +/- 5",
    "385 TA SA",
    "TA-385",
    "385 or before 390",
    "before 385 or 386",
    "385 (old style)",
    "385, in the old reckoning",
    "385, at Thornwall, or later",
    "385, at Thornwall, or 386",
    "385 years after the Fall",
    "5 years",
    "in 5 years",
    "at Thornwall",
]


@pytest.mark.parametrize(
    ("calendar", "label", "text"),
    [
        (calendar, label, text)
        for calendar, labels in READ.items()
        for label, spellings in labels.items()
        for text in spellings.split("; ")
    ],
)
def test_a_spelling_has_its_label_and_the_label_reads_back(calendar, label, text):
    parse = CALENDARS[calendar].parse
    assert parse(text).label == label
    assert parse(text) == parse(label) == parse(f"  {text.upper()} ")


@pytest.mark.parametrize(("calendar", "text", "message"), REFUSED)
def test_a_refusal_says_why(calendar, text, message):
    with pytest.raises(DateError, match=re.escape(message)):
        CALENDARS[calendar].parse(text)


@pytest.mark.parametrize("text", LEFTOVERS)
def test_text_that_could_change_the_meaning_is_refused(text):
    with pytest.raises(DateError):
        CALENDARS["default"].parse(text)


@pytest.mark.parametrize("text", ["never", "Alive", " immortal ", "PRESENT", "ongoing", "living"])
def test_some_words_mean_no_end(text):
    assert CALENDARS["default"].parse_end(text) is None


def test_any_other_end_is_a_date():
    assert CALENDARS["default"].parse_end("385 TA").label == "3rd_age.year_385"


@pytest.mark.parametrize(
    ("text", "relative"),
    [
        *((text, True) for text in ("current", "Now", "1_year_ago", "3 months ago", "before 10 days ago")),
        *((text, False) for text in ("385 TA", "unknown", "385, at the current capital", "snow", "")),
    ],
)
def test_is_relative(text, relative):
    assert CALENDARS["default"].is_relative(text) is relative
