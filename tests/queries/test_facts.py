import pytest

from lore_engine import LoreError

COURT = """
    facts:
      - {subject: Ann, relation: RULED, object: Vale, valid_from: 10, valid_until: 20}
      - {subject: Vale, relation: RULED_BY, object: Bo, valid_from: 21}
      - {subject: Ann, relation: SPOUSE_OF, object: Cy, valid_from: 5}
      - {subject: Ann, relation: hums to, object: Bo, valid_from: 30, tune: low}
"""


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ({}, ["Ann SPOUSE_OF Cy", "Ann RULED Vale", "Bo RULED Vale", "Ann HUMS_TO Bo"]),
        ({"relation": "ruled", "object": "Vale"}, ["Ann RULED Vale", "Bo RULED Vale"]),
        ({"relation": "RULED", "at_time": 25}, ["Bo RULED Vale"]),
        ({"subject": "Vale", "relation": "RULED_BY"}, ["Vale RULED_BY Ann", "Vale RULED_BY Bo"]),
        ({"subject": "Vale"}, ["Vale RULED_BY Bo"]),
        ({"subject": "Cy"}, ["Cy SPOUSE_OF Ann"]),
        ({"object": "Ann", "relation": "SPOUSE_OF"}, ["Cy SPOUSE_OF Ann"]),
        ({"subject": "Ann", "object": "Bo"}, ["Ann HUMS_TO Bo"]),
    ],
)
def test_facts_come_in_time_order_and_the_way_round_they_were_asked(build, triples, pattern, expected):
    build(COURT)
    assert triples(**pattern) == expected


def test_either_direction_answers(build, ask):
    build(COURT)
    assert ask("Vale RULED_BY Ann", 15)["id"] == ask("Ann RULED Vale", 15)["id"]
    assert ask("Cy SPOUSE_OF Ann", 15)["id"] == ask("Ann SPOUSE_OF Cy", 15)["id"]
    assert ask("Bo RULED Vale", 25)["was_true"] is True


def test_a_fact_has_its_window_years_qualifiers_and_source(build):
    (fact,) = build(COURT).call("find_facts", relation="HUMS_TO", at_time=34)["facts"]
    assert fact == {
        "id": fact["id"],
        "subject": "Ann",
        "subject_id": "ann",
        "relation": "HUMS_TO",
        "object": "Bo",
        "object_id": "bo",
        "valid_from": "year_30",
        "valid_until": None,
        "verdict": "yes",
        "years": 4,
        "qualifiers": {"tune": "low"},
        "sources": ["world.yaml:6"],
    }


def test_an_empty_list_says_why(build):
    world = build(COURT)
    assert "other times" in world.call("find_facts", relation="RULED", at_time=1)["note"]
    assert "swapped" in world.call("find_facts", subject="Vale", relation="RULED")["note"]
    assert "no relation" in world.call("find_facts", relation="JUGGLES")["note"]
    silent = world.call("find_facts", subject="Cy", relation="RULED")
    assert (silent["facts"], silent["total"]) == ([], 0)
    assert silent["note"].startswith("No such fact is recorded. Cy has facts of SPOUSE_OF.")


def test_claims_that_agree_fold_with_all_their_sources(build, ask):
    world = build(
        "facts: [{subject: a, relation: ALLIED_WITH, object: b, valid_from: 10, confidence: 0.4}]",
        more_yaml="facts: [{subject: B, relation: alliedWith, object: A, valid_from: year_10, confidence: 0.7}]",
    )
    (fact,) = world.call("find_facts")["facts"]
    assert (fact["sources"], fact["confidence"]) == (["more.yaml:1", "world.yaml:1"], 0.7)
    assert ask("a ALLIED_WITH b", 12)["confidence"] == 0.7


def test_a_fact_about_oneself_is_listed_once(build, triples):
    build("facts: [{subject: a, relation: ENEMY_OF, object: a}]")
    assert triples(subject="a") == triples(subject="a", relation="ENEMY_OF") == ["a ENEMY_OF a"]


def test_settings_keep_their_own_entities_and_calendars(build, triples):
    world = build(
        "facts: [{subject: Ann, relation: RULED, object: Vale, valid_from: 10}]",
        "setting: aerth\nsettings: [{id: terra, calendar: gregorian}]",
        terra_yaml="setting_id: terra\nfacts: [{subject: Ann, relation: LEADS, object: Rome, at: 44 BC}]",
    )
    assert triples(subject="Ann") == ["Ann RULED Vale"]
    assert triples(subject="Ann", at_time="44 BC", setting="terra") == ["Ann LEADS Rome"]
    assert world.call("entity_context", name="Rome")["found"] is False
    described = [(one["id"], one["default"], one["relations"]) for one in world.call("list_worlds")["worlds"]]
    assert described == [("aerth", True, ["RULED"]), ("terra", False, ["LEADS"])]
    with pytest.raises(LoreError, match='did you mean "terra"'):
        triples(setting="tera")
