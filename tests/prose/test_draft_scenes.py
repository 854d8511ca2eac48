"""Drafts in a story that has no dates at all."""

import pytest

LORE = """
entities:
  - {name: Mira, type: Person, eyes: grey, age: {value: 16, at: chapter 1}}
  - {name: Tam, type: Person, died: chapter 4, age: 30}
  - {name: Odile, type: Person, hair: [{value: black, valid_until: chapter 2}, {value: white, valid_from: chapter 3}]}
  - {name: Key, type: Item, destroyed: chapter 5}
  - {name: Saltmouth, type: Settlement}
  - {name: Orr, type: Settlement}
facts:
  - {subject: Saltmouth, relation: ROUTE_TO, object: Orr, takes: 5 days}
  - {subject: Mira, relation: POSSESSES, object: Key, valid_from: chapter 1}
  - {subject: Odile, relation: KILLED, object: Tam, at: chapter 4, secret: {learned_in: [chapter 6]}}
  - {subject: Odile, relation: OWES, object: Tam, secret: {learned_in: [chapter 7]}}
scenes:
  - {scene: chapter 1, pov: Mira, where: Saltmouth}
  - {scene: chapter 2, pov: Mira, where: Saltmouth, when: next day}
  - {scene: chapter 3, pov: Mira, where: Saltmouth}
  - {scene: chapter 4, pov: Tam, where: Saltmouth}
  - {scene: chapter 5, pov: Mira, where: Saltmouth}
  - {scene: chapter 6, pov: Mira, where: Saltmouth}
  - {scene: chapter 7, pov: Mira, thread: north}
  - {scene: chapter 8, pov: Odile, thread: south}
"""
KILLING = {"subject": "Odile", "relation": "KILLED", "object": "Tam"}
DEBT = {"subject": "Odile", "relation": "OWES", "object": "Tam"}


@pytest.fixture(scope="module")
def check(lasting_desk):
    assert lasting_desk.write({"world.yaml": LORE})["errors"] == []

    def check(*claims, **given):
        found = lasting_desk.call("check_draft", text="It rained.", claims=list(claims), **given)
        return [f"{problem['severity']} {problem['rule']}" for problem in found["problems"]]

    return check


def value(subject, key, said):
    return {"subject": subject, "property": key, "value": said}


def holds(subject):
    return {"subject": subject, "relation": "POSSESSES", "object": "Key"}


@pytest.mark.parametrize(
    ("time", "claim", "expected"),
    [
        ("chapter 3", value("Mira", "eyes", "green"), "error conflicting-values"),
        ("chapter 3", value("Mira", "eyes", "Gray"), None),
        ("chapter 5", value("Odile", "hair", "black"), "warning conflicting-values"),
        ("chapter 1", value("Odile", "hair", "black"), None),
        ("chapter 2", value("Mira", "age", 19), "error conflicting-ages"),
        ("chapter 3", value("Mira", "age", 15), "warning conflicting-ages"),
        ("chapter 3", value("Mira", "age", 19), None),
        ("chapter 3", value("Tam", "age", 31), "warning conflicting-ages"),
        ("chapter 3", value("Tam", "age", "thirty"), None),
        ("chapter 3", holds("Odile"), "warning two-holders"),
        ("chapter 3", holds("Mira"), None),
        ("chapter 6", holds("Odile"), "warning acts-after-death"),
        ("chapter 2", {"subject": "Tam", "relation": "DIED"}, "warning conflicting-deaths"),
        ("chapter 2", {"subject": "Mira", "relation": "DIED"}, "warning present-outside-life"),
        ("chapter 5", {"subject": "Mira", "knows": KILLING}, "warning knows-too-early"),
        ("chapter 6", {"subject": "Mira", "knows": KILLING}, None),
        ("chapter 6", {"subject": "Odile", "knows": KILLING}, "warning knows-too-early"),
        ("chapter 6", {"subject": "Mira", "knows": DEBT}, "warning knows-too-early"),
        ("chapter 8", {"subject": "Mira", "knows": DEBT}, None),
    ],
)
@pytest.mark.parametrize("argument", ["scene", "at_time"])
def test_a_claim_at_a_moment(check, argument, time, claim, expected):
    assert check(claim, **{argument: time}) == [expected] * bool(expected)


@pytest.mark.parametrize(
    ("time", "given", "expected"),
    [
        ("2 days after chapter 3", {"pov": "Mira", "where": "Orr"}, ["error travel-too-fast"]),
        ("2 days before chapter 1", {"pov": "Mira", "where": "Orr"}, ["error travel-too-fast"]),
        ("5 days after chapter 3", {"pov": "Mira", "where": "Orr"}, []),
        ("after chapter 3", {"pov": "Mira", "where": "Orr"}, []),
        ("after death of Tam", {"present": ["Tam"]}, ["error present-outside-life"]),
        ("2 days after chapter 3", {"present": ["Tam"]}, []),
    ],
)
def test_a_draft_that_is_no_scene(check, time, given, expected):
    assert check(at_time=time, **given) == expected


def test_a_claim_dated_by_nothing_is_reported(check):
    assert check(holds("Odile") | {"at": "chapter 40"}) == ["warning unknown-moment"]


def test_two_ages_in_one_draft_must_fit_each_other(check):
    ages = value("Odile", "age", 40) | {"at": "chapter 1"}, value("Odile", "age", 50)
    assert check(*ages, scene="chapter 2") == ["error conflicting-ages"]


CHAPTER = (
    "# Chapter 1\n\n%% when: 1790; pov: Tam %%\nHe woke.\n\n***\n\n%% when: 1791; pov: Tam %%\nHe slept.\n"
)


def test_a_draft_may_stand_in_for_a_written_chapter_or_one_of_its_scenes(desk):
    files = {"lore.yaml": "chapters: [{path: Book/**}]", "Book/1.md": CHAPTER}
    assert desk.write(files | {"world.yaml": "entities: [{name: Tam, died: 1795}, {name: Mira}]"})["ok"]

    def rules(scene, **given):
        return [one["rule"] for one in desk.call("check_draft", text="x", scene=scene, **given)["problems"]]

    assert rules("chapter 1") == []
    assert rules("chapter 1", at_time="1800") == ["present-outside-life"]
    assert rules("chapter 1 scene 2", at_time="ten years later") == ["present-outside-life"]
    assert rules("chapter 1 scene 2", at_time="ten years later", pov="Mira") == []


GHOSTS = """
entities: [{name: Mira, type: Person}, {name: Tam, type: Person, died: 410}]
scenes:
  - {scene: chapter 1, when: 430}
  - {scene: chapter 2, flashback: true, when: 400}
  - {scene: chapter 2 scene 1}
  - {scene: chapter 2 scene 2, flashback: false, when: 430}
  - {scene: chapter 3 scene 1, when: 431}
  - {scene: chapter 3 scene 2, dream: true}
"""


@pytest.mark.parametrize("present", [None, ["Mira", "Tam"]])
def test_a_chapters_frame_or_dream_makes_no_ghost_of_its_cast(build, present):
    desk = build(GHOSTS)

    def rules(scene):
        found = desk.call("check_draft", text="Tam poured the tea.", scene=scene, present=present)
        return [one["rule"] for one in found["problems"]]

    assert rules("chapter 2") == rules("chapter 3") == []
    assert rules("chapter 3 scene 1") == ["present-outside-life" if present else "already-dead"]
