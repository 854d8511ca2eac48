"""Drafts that stand in for the scenes of a frame story, with two narrators, namesakes and a ghost."""

import pytest

from lore_engine import LoreError

LORE = """
entities:
  - {name: Pell, type: Person}
  - {name: Nan, type: Person}
  - {id: old_hester, name: Hester, aliases: [Hester Crake], type: Person, born: 1765, died: chapter 5, eyes: brown}
  - {id: young_hester, name: Hester, aliases: [Hetty], type: Person, born: chapter 5}
  - {name: Joram, type: Person, age: {value: 16, at: chapter 3}}
  - {name: Edmund, type: Person, died: chapter 6}
  - {name: High Crake, type: Building}
  - {name: The Kitchen, type: Location, relations: [{type: PART_OF, to: High Crake}]}
  - {name: Low Hall, type: Building}
  - {name: Port, type: City}
  - {name: The Locket, type: Item}
  - {name: The Will, type: Document, destroyed: chapter 6}
facts:
  - {subject: High Crake, relation: ROUTE_TO, object: Low Hall, takes: an hour}
  - {subject: High Crake, relation: ROUTE_TO, object: Port, takes: 3 days}
  - {subject: old_hester, relation: SPOUSE_OF, object: Edmund, valid_from: chapter 4}
  - {subject: old_hester, relation: LOVES, object: Joram, secret: {learned_in: [chapter 3, chapter 7]}}
  - {subject: Edmund, relation: POSSESSES, object: The Locket, valid_from: chapter 4}
  - {subject: Joram, relation: LOCATED_IN, object: Port, valid_from: after chapter 3, valid_until: chapter 4 scene 2}
scenes:
  - {scene: chapter 1, when: November 1801, pov: Pell, present: [Joram, Hetty], where: High Crake}
  - {scene: chapter 2, when: that night, pov: Pell, present: [old_hester], where: High Crake, dream: true}
  - {scene: chapter 3, when: 1780, flashback: true, narrator: Nan, pov: Nan, present: [old_hester], where: The Kitchen}
  - {scene: chapter 4, flashback: true, narrator: Nan, pov: Nan, present: [old_hester, Edmund], where: Low Hall}
  - {scene: chapter 4 scene 1}
  - {scene: chapter 4 scene 2, when: next day}
  - {scene: chapter 5, when: 20 March 1784, flashback: true, narrator: Nan, pov: Nan, where: Low Hall,
     present: [old_hester, Hetty, Edmund, Joram]}
  - {scene: chapter 6, when: August 1801, flashback: true, narrator: Nan, pov: Nan, present: [Edmund], where: Low Hall}
  - {scene: chapter 7, when: 1802, pov: Pell, present: [Nan], where: Low Hall}
  - {scene: chapter 8, when: next day, pov: Pell, present: [Hetty], where: High Crake}
"""
LOVE = {"subject": "old_hester", "relation": "LOVES", "object": "Joram"}


@pytest.fixture(scope="module")
def check(lasting_desk):
    assert (
        lasting_desk.write({"lore.yaml": "calendar: {months: gregorian}", "world.yaml": LORE})["errors"] == []
    )

    def check(text="It rained.", **given):
        check.problems = lasting_desk.call("check_draft", text=text, **given)["problems"]
        return [(problem["rule"], problem["severity"]) for problem in check.problems]

    check.desk = lasting_desk
    return check


def link(subject, relation, other):
    return {"subject": subject, "relation": relation, "object": other}


def value(subject, key, said):
    return {"subject": subject, "property": key, "value": said}


def test_canon_is_sound(check):
    assert [check.desk.call(tool)["violations"] for tool in ("find_contradictions", "find_anachronisms")] == [
        [],
        [],
    ]


@pytest.mark.parametrize("chapter", range(1, 9))
def test_a_scene_as_it_stands_has_no_problem(check, chapter):
    text = "Hester Crake laughed, and Edmund spoke of Hetty to Joram."
    assert check(text, scene=f"chapter {chapter}", claims=[value("old_hester", "eyes", "Brown")]) == []


@pytest.mark.parametrize(
    ("given", "rule", "severity"),
    [
        ({"scene": "chapter 1", "present": ["Hester Crake"]}, "present-outside-life", "error"),
        ({"scene": "chapter 3", "present": ["Hetty"]}, "present-outside-life", "error"),
        ({"scene": "chapter 4", "pov": "Hetty"}, "present-outside-life", "warning"),
        ({"at_time": "2 days after chapter 6", "present": ["Nan, Edmund"]}, "present-outside-life", "error"),
        ({"at_time": "1790", "pov": "Hester Crake"}, "present-outside-life", "error"),
        ({"at_time": "during chapter 7", "present": ["Nan"], "where": "Port"}, "two-places", "error"),
        ({"scene": "chapter 8", "at_time": "during chapter 7"}, "two-places", "error"),
        ({"scene": "chapter 7", "claims": [link("Nan", "LOCATED_IN", "Port")]}, "two-places", "error"),
        ({"scene": "chapter 8", "where": "Port"}, "travel-too-fast", "error"),
        ({"scene": "chapter 8", "at_time": "ten minutes later"}, "travel-too-fast", "error"),
        ({"at_time": "2 days after chapter 5", "pov": "Joram", "where": "Port"}, "travel-too-fast", "error"),
        (
            {"at_time": "5 minutes after chapter 5", "pov": "Nan", "where": "The Kitchen"},
            "travel-too-fast",
            "error",
        ),
        ({"scene": "chapter 1", "claims": [{"subject": "Pell", "knows": LOVE}]}, "knows-too-early", "error"),
        ({"scene": "chapter 8", "claims": [{"subject": "Joram", "knows": LOVE}]}, "knows-too-early", "error"),
        ({"scene": "chapter 1", "claims": [LOVE | {"at": 1780}]}, "secret-fact", "error"),
        (
            {"scene": "chapter 5", "claims": [value("Hester Crake", "eyes", "blue")]},
            "conflicting-values",
            "error",
        ),
        ({"scene": "chapter 1", "claims": [value("Hetty", "age", 12)]}, "conflicting-ages", "error"),
        ({"scene": "chapter 5", "claims": [value("Joram", "age", "thirty")]}, "conflicting-ages", "error"),
        (
            {"scene": "chapter 4", "claims": [{"subject": "Edmund", "relation": "DIED"}]},
            "conflicting-deaths",
            "warning",
        ),
        (
            {"scene": "chapter 5", "claims": [{"subject": "Joram", "relation": "DIED"}]},
            "present-outside-life",
            "error",
        ),
        (
            {"scene": "chapter 8", "claims": [link("Hetty", "POSSESSES", "The Will")]},
            "acts-after-death",
            "error",
        ),
        ({"scene": "chapter 7", "claims": [link("Edmund", "RESCUED", "Hetty")]}, "acts-after-death", "error"),
        (
            {"scene": "chapter 5", "claims": [link("Joram", "POSSESSES", "The Locket")]},
            "two-holders",
            "warning",
        ),
        ({"scene": "chapter 7", "at_time": "2 years after chapter 8"}, "impossible-order", "error"),
        ({"scene": "chapter 7", "present": ["Hester"]}, "unclear-scene-name", "warning"),
        ({"at_time": "chapter 7", "where": "Low Hal"}, "unclear-scene-name", "warning"),
    ],
)
def test_a_slip_is_caught(check, given, rule, severity):
    ((found, how_bad),) = check(**given)
    assert (found, how_bad) == (rule, severity)
    assert how_bad == "error" or rule == "unclear-scene-name" or "flashback" in check.problems[0]["message"]


@pytest.mark.parametrize(
    "given",
    [
        {"scene": "chapter 2", "present": ["Edmund"], "claims": [link("Edmund", "RESCUED", "Pell")]},
        {"scene": "chapter 7", "where": "High Crake"},
        {"scene": "chapter 8", "where": "Port", "at_time": "4 days later"},
        {"scene": "chapter 8", "where": "Port", "pov": "Joram", "present": []},
        {"scene": "chapter 7", "claims": [LOVE | {"at": 1780}, {"subject": "Pell", "knows": LOVE}]},
        {"scene": "chapter 7", "pov": "Joram", "claims": [LOVE | {"at": 1780}]},
        {"scene": "chapter 7", "at_time": "chapter 7", "claims": [{"subject": "Edmund", "relation": "DIED"}]},
        {"scene": "chapter 7", "claims": [link("Edmund", "RESCUED", "Hetty") | {"at": "1790"}]},
        {"scene": "chapter 6", "claims": [{"subject": "Edmund", "relation": "DIED"}]},
        {"scene": "chapter 1", "claims": [value("Hetty", "age", 17), value("Joram", "age", 37)]},
        {"at_time": "3 days after chapter 5", "pov": "Joram", "where": "Port"},
    ],
)
def test_what_may_be_so_is_let_be(check, given):
    assert check(**given) == []


def test_a_claim_that_may_only_recall_the_dead_is_no_error(check):
    found = check(scene="chapter 7", claims=[link("Hester Crake", "SPOUSE_OF", "Edmund")])
    assert found == [("not-at-that-time", "warning"), ("acts-after-death", "warning")]


def test_one_who_is_written_out_of_a_scene_learns_nothing_there(check):
    claims = [{"subject": "Pell", "knows": LOVE}]
    assert check(scene="chapter 7", pov="Nan", claims=claims) == [("knows-too-early", "error")]
    assert check(scene="chapter 7", claims=claims) == [], "and nothing of that draft was kept"


@pytest.mark.parametrize(
    "head",
    [
        "---\r\nscene: Chapter VIII\r\nPresent: Hetty, Edmund\r\n---\r\n",
        "%% scene: chapter 8, present: [Hetty, Edmund] %%\n",
        "# Eight\n%% when: 1802 %%\n%% present: Edmund %%\n\n",
        "---\ntime: 1802\npresent:\n  - '[[Edmund]]'\n---\n",
    ],
)
def test_a_draft_may_set_its_own_scene(check, head):
    text = head + "And there stood Edmund."
    assert check(text) == [("present-outside-life", "error")]
    assert [text[slice(*span)] for span in check.problems[0]["spans"]] == ["Edmund"]
    assert check(text, present=["Hetty"]) == []


def test_a_key_that_changes_within_a_draft_is_not_taken_for_all_of_it(check):
    text = "%% when: 1790; pov: Joram %%\nHe rode.\n\n***\n\n%% pov: Nan %%\nHester Crake had loved Joram."
    assert check(text) == []
    assert check(text.replace("Nan", "Joram")) == [("secret-fact", "warning")]


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"scene": "chapter 12"}, "nearest.*chapter 8"),
        ({"scene": "the storm"}, "cannot stand in"),
        ({"scene": "chapter 7", "at_time": "soonish"}, 'cannot read the date "soonish"'),
        ({"scene": "chapter 7", "pov": "Hester"}, "old_hester.*young_hester"),
    ],
)
def test_a_scene_that_cannot_be_set_is_refused(check, given, said):
    with pytest.raises(LoreError, match=said):
        check(**given)


def test_a_narrator_may_have_hindsight(build):
    lore = """
        entities: [{name: Nan}, {name: Joram, aliases: [{value: Captain Vey, secret: {learned_in: [chapter 1]}}]}]
        scenes:
          - {scene: chapter 1, when: 1801, pov: Nan}
          - {scene: chapter 2, when: 1780, pov: Nan, flashback: true, narrator: Nan}
          - {scene: chapter 3, when: 1781, pov: Nan, flashback: true}
    """
    world = build(lore)
    found = [world.call("check_draft", text="Captain Vey rode in.", scene=f"chapter {n}") for n in (2, 3)]
    assert [[one["severity"] for one in some["problems"]] for some in found] == [["warning"], ["error"]]
