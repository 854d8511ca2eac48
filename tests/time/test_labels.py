import pytest

from lore_engine.time.labels import dates_in, reword_dates


@pytest.mark.parametrize(
    ("label", "parts"),
    [
        ("about 3rd_age.year_385.month_1.day_2", [("3rd_age", 385, 1, 2, "")]),
        ("old-count.year_-4.ravensday (roughly)", [("old-count", -4, None, None, "ravensday")]),
        ("between year_0 and year_7.month_12", [("", 0, None, None, ""), ("", 7, 12, None, "")]),
        ("3rd_age", []),
    ],
)
def test_a_label_is_read_into_its_parts(label, parts):
    assert [found[1:] for found in dates_in(label)] == parts


@pytest.mark.parametrize("text", ["fiscal_year_2020", "year_" + "9" * 5000], ids=["a key", "a long number"])
def test_text_that_only_resembles_a_date_stays(text):
    assert reword_dates(f"{text}, in year_3.", lambda parts: str(parts.year)) == f"{text}, in 3."
