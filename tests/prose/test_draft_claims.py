import pytest

from lore_engine import LoreError

LORE = """
entities:
  - name: Mira
    type: Person
    born: 200
    Eye Colour: pale grey
    hair: [{value: black, valid_until: 249}, {value: white, valid_from: 250}]
    blood: {value: royal, secret: {known_by: [Mira, {who: Tam, since: 240}]}}
  - {name: Tam, type: Person, born: 200, eyes: gray}
  - {name: Odile, type: Person}
  - {name: Orr, type: Person, died: {value: 230, secret: {known_by: [Mira]}}}
  - {id: ann_1, name: Ann, type: Person}
  - {id: ann_2, name: Ann, type: Person}
facts:
  - {subject: Mira, relation: KILLED, object: Orr, at: 230,
     secret: {known_by: [Mira, {who: Tam, since: between 240 and 245}]}}
  - {subject: Mira, relation: SPOUSE_OF, object: Tam, valid_from: 250}
"""
KILLING = {"subject": "Orr", "relation": "killed by", "object": "Mira"}


@pytest.fixture(scope="module")
def found(lasting_desk):
    assert lasting_desk.write({"world.yaml": LORE})["ok"]
    return lambda *claims, **scene: lasting_desk.call("check_draft", text="x", claims=list(claims), **scene)[
        "problems"
    ]


def rules(problems):
    return [(problem["rule"], problem["severity"]) for problem in problems]


@pytest.mark.parametrize(
    ("subject", "key", "value", "more", "is_wrong"),
    [
        ("Tam", "eyes", "brown", {}, True),
        ("Tam", "eyes", "GREY", {}, False),
        ("Tam", "eye_color", "brown", {}, True),
        ("Mira", "eyes", "Gray", {}, False),
        ("Mira", "eyes", "pale blue", {}, True),
        ("Mira", "hair", "black", {}, False),
        ("Mira", "hair", "white", {}, True),
        ("Mira", "hair", "white", {"when": 260}, False),
        ("Mira", "hair", "black", {"at": 260}, True),
        ("Mira", "height", 6, {}, False),
    ],
)
def test_a_value_is_held_against_canon(found, subject, key, value, more, is_wrong):
    problems = found({"subject": subject, "property": key, "value": value, **more}, at_time="220")
    assert rules(problems) == [("conflicting-values", "error")] * is_wrong


def test_at_no_time_a_value_contradicts_only_what_never_changes(found):
    assert found({"subject": "Mira", "property": "hair", "value": "red"}) == []
    (problem,) = found({"subject": "Tam", "property": "eyes", "value": "red"})
    assert (problem["sources"], problem["quote"]) == (["world.yaml:9"], "Tam eyes red")


def test_canon_may_spell_a_colour_both_ways(build):
    world = build("entities: [{name: Tam, eyes: Gray}]", more_yaml="entities: [{name: Tam, eyes: grey}]")
    assert world.call("find_contradictions")["violations"] == []


@pytest.mark.parametrize(
    ("knower", "known", "at", "is_early"),
    [
        ("Tam", KILLING, "235", True),
        ("Tam", KILLING, "242", False),
        ("Tam", KILLING, "250", False),
        ("Odile", KILLING, "250", True),
        ("Mira", KILLING, "235", False),
        ("Tam", {"subject": "Mira", "property": "blood", "value": "Royal"}, "235", True),
        ("Tam", {"subject": "Mira", "property": "blood"}, "241", False),
        ("Tam", {"subject": "Orr", "relation": "DIED"}, "241", True),
        ("Odile", {"subject": "Mira", "relation": "SPOUSE_OF", "object": "Tam"}, "241", True),
        ("Odile", {"subject": "Mira", "relation": "SPOUSE_OF", "object": "Tam"}, "251", False),
        ("Odile", {"subject": "Mira", "relation": "LOVES", "object": "Tam"}, "251", False),
    ],
)
def test_nobody_acts_on_what_they_have_yet_to_learn(found, knower, known, at, is_early):
    claim = {"subject": knower, "knows": known}
    assert rules(found(claim, at_time=at)) == [("knows-too-early", "error")] * is_early
    assert found(claim | {"at": at}, at_time="300") == found(claim, at_time=at)


def test_the_problem_says_when_they_learn(found):
    (problem,) = found({"subject": "Tam", "knows": {"subject": "Mira", "property": "blood"}}, at_time="235")
    assert "They learn of it in year_240" in problem["message"]
    assert (problem["entities"], problem["sources"]) == (["tam", "mira"], ["world.yaml:8"])


def test_a_value_may_be_a_secret_from_the_point_of_view(found):
    claim = {"subject": "Mira", "property": "blood", "value": "royal"}
    assert rules(found(claim, at_time="235", pov="Tam")) == [("secret-fact", "error")]
    assert found(claim, at_time="241", pov="Tam") == []


def test_a_claim_about_nobody_or_several_is_reported(found):
    (unknown,) = found({"subject": "Myra", "property": "eyes", "value": "red"})
    assert (unknown["rule"], 'did you mean "Mira"' in unknown["message"]) == ("undefined-entity", True)
    (shared,) = found({"subject": "Ann", "knows": KILLING})
    assert (shared["rule"], shared["entities"]) == ("ambiguous-reference", ["ann_1", "ann_2"])


@pytest.mark.parametrize(
    "bad",
    [
        {"subject": "Tam", "property": "eyes"},
        {"subject": "Tam", "property": "eyes", "value": ["a"]},
        {"subject": "Tam", "property": "eyes", "value": "red", "at": "soonish"},
        {"subject": "Tam", "knows": "the secret"},
        {"subject": "Tam", "knows": {"subject": "Mira"}},
        {"property": "eyes", "value": "red"},
    ],
)
def test_a_bad_claim_is_named(found, bad):
    with pytest.raises(LoreError, match=r"claims\[0\]"):
        found(bad)
