import pytest

from lore_engine import LoreError

GALAXY = """
    calendar:
      year_zero: true
      eras: [{id: bby, short: BBY, backward: true}, {id: aby, short: ABY}]
"""
HARPTOS = """
    calendar:
      eras: [{id: dr, short: DR}]
      months: [{name: Hammer, days: 30}, {name: Midwinter, days: 1}, {name: Alturiak, days: 30}]
      leap_days: [{name: Shieldmeet, after: Alturiak, every: "4"}]
"""


def test_an_age_in_an_era_that_counts_down(build):
    world = build("entities: [{name: Qui, born: 82 BBY}]", GALAXY)
    assert world.call("state_at", entity="Qui", at_time="20 BBY")["age"] == 62


def test_year_zero_is_read_and_printed_back(build):
    world = build("entities: [{name: Ben, born: 57 BBY, died: 0 ABY}]", GALAXY)
    state = world.call("state_at", entity="Ben", at_time="0 ABY")
    assert (state["properties"]["died"], state["at_time"], state["age"]) == ("aby.year_0", "aby.year_0", 57)


@pytest.mark.parametrize(("length", "age"), [(", years: 500", 30), ("", None)])
def test_a_life_across_eras_has_an_age_only_if_the_first_has_a_length(build, length, age):
    config = f"calendar: {{eras: [{{id: old, short: OE{length}}}, {{id: new, short: NE}}]}}"
    world = build("entities: [{name: Wren, born: 480 OE, died: 31 NE}]", config)
    state = world.call("state_at", entity="Wren", at_time="10 NE")
    assert state["properties"] == {"born": "old.year_480", "died": "new.year_31"}
    assert (state["exists"], state["age"]) == (True, age)


def test_years_sort_as_numbers(build, triples):
    build("""
        facts:
          - {subject: far, relation: RULED, object: x, valid_from: 12400-02-21}
          - {subject: late, relation: RULED, object: x, valid_from: year_1000}
          - {subject: early, relation: RULED, object: x, valid_from: year_385}
    """)
    assert triples() == ["early RULED x", "late RULED x", "far RULED x"]


def test_a_festival_day_lies_between_two_months(build, ask):
    reigns = """
        facts:
          - {subject: a, relation: RULED, object: x, valid_until: 30 Hammer 1488}
          - {subject: a, relation: RULED, object: x, valid_from: 1 Alturiak 1488}
    """
    build(reigns, HARPTOS)
    days = ("30 Hammer 1488", "Midwinter 1488", "1 Alturiak 1488")
    assert [ask("a RULED x", day)["verdict"] for day in days] == ["yes", "no", "yes"]
    assert ask("a RULED x", 1488)["coverage"] == "part"


def test_a_leap_day_is_refused_in_other_years(build, ask):
    build("facts: [{subject: a, relation: RULED, object: x, valid_from: 1400}]", HARPTOS)
    assert ask("a RULED x", "Shieldmeet 1488")["was_true"] is True
    with pytest.raises(LoreError, match=r"Shieldmeet.*\b4\b"):
        ask("a RULED x", "Shieldmeet 1501")


def test_years_are_counted_to_the_worlds_own_now(build, ask):
    build("facts: [{subject: a, relation: SPOUSE_OF, object: b, valid_from: 1245}]", "calendar: {now: 1260}")
    assert ask("a SPOUSE_OF b", "current")["years"] == 15


def test_without_a_now_a_relative_date_names_the_setting(build, ask):
    build("facts: [{subject: a, relation: SPOUSE_OF, object: b}]", "setting: aerth")
    with pytest.raises(LoreError, match="aerth"):
        ask("a SPOUSE_OF b", "current")


def test_an_alliance_made_twice_is_two_facts(build, ask):
    world = build("""
        facts:
          - {subject: a, relation: ALLIED_WITH, object: b, valid_from: 300, valid_until: 350}
          - {subject: a, relation: ALLIED_WITH, object: b, valid_from: 100, valid_until: 150}
    """)
    assert world.call("find_facts", subject="a")["total"] == 2
    between = ask("a ALLIED_WITH b", 200)
    assert (between["was_true"], between["verdict"], between["valid_until"]) == (False, "no", "year_150")
    assert [window["valid_from"] for window in between["other_windows"]] == ["year_300"]
    assert ask("a ALLIED_WITH b", 320)["sources"] == ["world.yaml:3"]


def test_a_new_fact_changes_no_other(build):
    world = build("facts: [{subject: a, relation: LIVES_IN, object: x, valid_from: 10}]")
    before = world.call("find_facts", subject="a", at_time=30)["facts"]
    world.write({"more.yaml": "facts: [{subject: a, relation: LIVES_IN, object: y, valid_from: 20}]"})
    *old, new = world.call("find_facts", subject="a", at_time=30)["facts"]
    assert (old, new["object"]) == (before, "y")
