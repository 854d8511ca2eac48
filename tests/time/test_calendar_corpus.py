"""Dates that fans typed into two public tables, checked against the years in their text."""

import json
import re

import pytest

from lore_engine.time.calendar import Calendar
from lore_engine.time.date import BEGINNING, END, DateError
from lore_engine.time.spec import CalendarSpec

YEAR = 360
HEDGES = r"roughly|around|about|circa|~|\+/-|suspected|supposedly|allegedly|presumed|\.\d"


def ice_and_fire(tables):
    people = json.loads((tables / "ice-and-fire-characters.json").read_text(encoding="utf-8"))
    return [person[field] for person in people for field in ("Born", "Died")]


def star_wars(tables):
    people = json.loads((tables / "swapi-people.json").read_text(encoding="utf-8"))
    return [person["fields"]["birth_year"] for person in people]


def expected(text, backward, forward):
    """Bounds in days since year 1 began, and whether it is approximate, found without the parser."""
    text = re.sub(r", at .*", "", text)
    written = re.findall(rf"(\d+)(?:\.\d)?(?=.*?({backward}|{forward}))", text)
    years = [-int(number) if era == backward else int(number) - 1 for number, era in written]
    earliest, latest = min(years) * YEAR, (max(years) + 1) * YEAR - 1
    if "or before" in text:
        earliest = None
    elif "or after" in text or "or later" in text:
        latest = None
    elif "before" in text.lower():
        earliest, latest = None, earliest - 1
    elif "after" in text.lower():
        earliest, latest = latest + 1, None
    return earliest, latest, bool(re.search(HEDGES, text, re.IGNORECASE))


@pytest.mark.parametrize(
    ("values", "backward", "forward"), [(ice_and_fire, "BC", "AC"), (star_wars, "BBY", "ABY")]
)
def test_nearly_all_are_read_and_none_is_misread(shared, values, backward, forward):
    eras = [{"id": backward, "backward": True}, {"id": forward}]
    calendar = Calendar(CalendarSpec.model_validate({"eras": eras}))
    origin = calendar.parse(f"1 {forward}").earliest
    texts = [
        text for text in values(shared / "data/tables") if re.search(rf"\d ?({backward}|{forward})", text)
    ]
    refused = []
    for text in texts:
        try:
            date = calendar.parse(text)
        except DateError:
            refused.append(text)
            continue
        bounds = [None if day in (BEGINNING, END) else day - origin for day in (date.earliest, date.latest)]
        assert (*bounds, date.approximate) == expected(text, backward, forward), text
        assert calendar.parse(date.label) == date
    print(f"{len(texts) - len(refused)} of {len(texts)} read; refused: {refused}")
    assert len(refused) < len(texts) / 100
