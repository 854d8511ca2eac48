import pytest

from lore_engine.time.calendar import Calendar
from lore_engine.time.date import DateError
from lore_engine.time.spec import CalendarSpec

GREGORIAN = Calendar(CalendarSpec.model_validate("gregorian"))


@pytest.mark.parametrize(
    ("label", "spellings"),
    [
        ("year_1871.month_3", ["1871-03-00", "1871/03/??", "1871-03-XX", "00.03.1871", "03/00/1871"]),
        ("year_1871.month_3", ["??/03/1871", "00 MAR 1871", "?? March 1871", "1871-03-00T00:00:00"]),
        ("year_1871", ["1871-00-00", "1871-??-??", "1871-xx", "1871-00-15", "00/00/1871"]),
        ("about year_1871.month_3", ["c. 1871-03-00"]),
        ("unknown", ["0000-00-00"]),
    ],
)
def test_a_part_that_is_blanked_out_makes_a_date_less_precise(label, spellings):
    assert [GREGORIAN.parse(text).label for text in spellings] == [label] * len(spellings)


@pytest.mark.parametrize("text", ["1899-00", "12-03-00", "1871-13-00", "1871-??-?? x"])
def test_other_zeros_are_still_refused(text):
    with pytest.raises(DateError):
        GREGORIAN.parse(text)
