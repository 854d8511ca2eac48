import random

import pytest

from tests.conftest import Desk

LORE = """
entities:
  - {name: Mira, type: Person}
  - {name: Tam, type: Person, died: chapter 2}
  - {name: The Guard, type: Faction}
  - {name: Saltmouth, type: Settlement}
  - {name: The Eel, type: Building, relations: [{type: LOCATED_IN, to: Saltmouth}]}
  - {name: The Docks, type: Building, relations: [{type: LOCATED_IN, to: Saltmouth}]}
  - {name: Orr, type: Settlement}
  - {name: Fen, type: Settlement}
  - {name: Ford, type: Settlement}
facts:
  - {subject: Saltmouth, relation: ROUTE_TO, object: Orr, takes: 5 days}
  - {subject: Fen, relation: ROUTE_TO, object: Orr, takes: two days}
  - {subject: Ford, relation: ROUTE_TO, object: Saltmouth, takes: 6 hours}
"""
RULES = ("present-outside-life", "two-places", "travel-too-fast", "unclear-scene-name", "unreadable-route")
TOOLS = ("find_contradictions", "find_anachronisms", "find_orphans", "find_ontology_violations")


def findings(desk):
    found = (one for tool in TOOLS for one in desk.call(tool, limit=200)["violations"])
    return [one for one in found if one["rule"] in RULES]


def listed(scenes):
    return "scenes:\n" + "".join(f"  - {{scene: chapter {n}, {keys}}}\n" for n, keys in enumerate(scenes, 1))


@pytest.fixture
def story(build):
    def story(*scenes, more="", lore=LORE):
        story.desk = build(lore, "calendar: {months: gregorian}", scenes_yaml=listed(scenes), more_yaml=more)
        story.found = findings(story.desk)
        return [(one["rule"], one["severity"]) for one in story.found]

    return story


def test_the_dead_are_in_no_later_scene(story):
    assert story("pov: Tam", "pov: Tam", "present: [Mira, Tam]") == [("present-outside-life", "warning")]
    (found,) = story.found
    assert "flashback: true" in found["message"]
    assert (found["entities"], found["sources"]) == (["tam"], ["world.yaml:4", "scenes.yaml:4"])


def test_it_is_an_error_where_the_order_is_stated(story):
    assert story("pov: Tam", "pov: Tam", "pov: Tam, when: next morning") == [
        ("present-outside-life", "error")
    ]
    assert "flashback" not in story.found[0]["message"]


@pytest.mark.parametrize(
    "third",
    [
        "pov: Tam, dream: true",
        "pov: Tam, flashback: true",
        "pov: Tam, when: before chapter 1",
        "narrator: Tam",
    ],
)
def test_the_dead_may_be_dreamt_of_or_looked_back_on(story, third):
    assert story("pov: Tam", "pov: Tam", third) == []


def test_births_and_revivals(story):
    more = "entities: [{name: Ivy, born: chapter 2}, {name: Tam, revived: chapter 4}]"
    assert story("pov: Tam", "pov: Ivy", "pov: Ivy", "pov: Tam", "pov: Tam", more=more) == []
    assert len(story("pov: Ivy", "pov: Ivy", "pov: Tam", "pov: Tam", "pov: Tam", more=more)) == 2


@pytest.mark.parametrize(
    ("second", "is_wrong"),
    [
        ("pov: Mira, where: Orr, when: during chapter 1", True),
        ("pov: Mira, where: The Docks, when: meanwhile", True),
        ("pov: Mira, where: Saltmouth, when: during chapter 1", False),
        ("present: [The Guard], where: Orr, when: during chapter 1", False),
        ("pov: Mira, where: The Docks, when: same day", False),
        ("pov: Mira, where: Orr, when: during chapter 1, dream: true", False),
    ],
)
def test_nobody_is_in_two_scenes_at_once(story, second, is_wrong):
    assert story("present: [Mira, The Guard], where: The Eel", second) == [("two-places", "error")] * is_wrong


@pytest.mark.parametrize(
    ("fact", "severity"),
    [
        ("LOCATED_IN, object: Orr, valid_from: 3 May 1800, valid_until: 1801", "error"),
        ("LOCATED_IN, object: Orr, at: chapter 2", "error"),
        ("LOCATED_IN, object: Orr, valid_from: chapter 2", "warning"),
        ("LOCATED_IN, object: Orr, valid_from: after chapter 2", None),
        ("LOCATED_IN, object: Orr, at: 1800", None),
        ("LOCATED_IN, object: Orr", None),
        ("LOCATED_IN, object: Saltmouth, valid_from: 1799", None),
        ("LIVES_IN, object: Orr, valid_from: 1799", None),
    ],
)
def test_nor_in_a_scene_while_a_fact_has_them_elsewhere(story, fact, severity):
    more = f"facts: [{{subject: Mira, relation: {fact}}}]"
    found = story("when: 1799", "pov: Mira, where: The Eel, when: 9 May 1800", more=more)
    assert found == [("two-places", severity)] * bool(severity)


@pytest.mark.parametrize(
    ("where", "when", "is_wrong"),
    [
        ("Orr", "4 days later", True),
        ("Orr", "5 days later", False),
        ("Orr", "a week later", False),
        ("Orr", "later", False),
        ("Orr", "3 May 1800", True),
        ("Orr", "May 1800", False),
        ("Fen", "6 days later", True),
        ("Fen", "7 days later", False),
        ("Ford", "same day", False),
        ("Ford", "two hours later", True),
        ("Ford", "2 hours after chapter 1", True),
        ("Ford", "six hours later", False),
        ("The Docks", "a minute later", False),
    ],
)
def test_a_journey_takes_its_time(story, where, when, is_wrong):
    found = story("pov: Mira, where: The Eel, when: 1 May 1800", f"pov: Mira, where: {where}, when: {when}")
    assert found == [("travel-too-fast", "error")] * is_wrong


def test_a_journey_is_reported_once_with_its_routes(story):
    day = "pov: Mira, when: next day, where: "
    assert story("pov: Mira, where: Fen", day + "Saltmouth", day + "Saltmouth") == [
        ("travel-too-fast", "error")
    ]
    (found,) = story.found
    assert "7 days" in found["message"]
    assert "more like it" not in found["message"]
    assert set(found["sources"]) == {"scenes.yaml:2", "scenes.yaml:3", "world.yaml:13", "world.yaml:14"}


def test_a_place_with_no_routes_hides_no_journey(story):
    day, more = "pov: Mira, when: next day, where: ", "entities: [{name: Moor, type: Region}]"
    assert story("pov: Mira, where: Orr", day + "Moor", day + "Ford", more=more) == [
        ("travel-too-fast", "error")
    ]


def test_a_scene_is_held_against_the_one_that_it_is_dated_from(story):
    scenes = ["pov: Mira, where: Orr"] * 2
    assert story(*scenes, "pov: Mira, where: Fen, when: 1 day after chapter 1") == [
        ("travel-too-fast", "error")
    ]


def test_a_gap_that_only_the_order_closes_is_a_warning(story):
    scenes = "pov: Mira, where: Orr, when: 1 May 1800", "pov: Mira, where: Saltmouth", "when: 2 May 1800"
    assert story(*scenes) == [("travel-too-fast", "warning")]


@pytest.mark.parametrize(("dates", "is_wrong"), [("", False), (", valid_until: 1700", True)])
def test_a_quicker_route_counts_while_it_is_open(story, dates, is_wrong):
    more = f"facts: [{{subject: Orr, relation: ROUTE_TO, object: Saltmouth, takes: an hour{dates}}}]"
    scenes = "pov: Mira, where: Orr, when: 1800", "pov: Mira, where: Saltmouth, when: next day"
    assert bool(story(*scenes, more=more)) == is_wrong


def test_a_route_that_cannot_be_read_is_reported_and_accuses_nobody(story):
    more = "facts: [{subject: Orr, relation: ROUTE_TO, object: Saltmouth, takes: ages}]"
    found = story("pov: Mira, where: Orr", "pov: Mira, where: Saltmouth, when: same day", more=more)
    assert found == [("unreadable-route", "warning")]


def test_a_name_that_means_nobody_or_several_is_reported(story):
    more = "entities: [{id: elder, name: Cathy}, {id: younger, name: Cathy}]"
    assert len(story("pov: Myra, present: [Cathy], where: Saltmoth", "pov: Myra", more=more)) == 3
    said = " ".join(one["message"] for one in story.found)
    assert all(hint in said for hint in ('mean "Mira"', 'mean "Saltmouth"', "elder (more.yaml:1) or younger"))


@pytest.mark.long
@pytest.mark.parametrize("seed", range(3))
def test_findings_after_any_edit_are_those_of_a_fresh_check(desk, tmp_path, seed):
    chance = random.Random(seed)
    places = ["Orr", "Fen", "The Eel", "Ford", "Nowhere"]

    def scenes():
        whens = ["next day", "later", "two hours later", "during chapter 1", "9 days later"]
        keys = (
            f"pov: {chance.choice(['Mira', 'Tam'])}, where: {chance.choice(places)}, when: {chance.choice(whens)}"
            for _ in range(chance.randint(2, 6))
        )
        return listed(["pov: Mira, where: Orr", *keys])

    def more():
        place, other = chance.sample(places, 2)
        return chance.choice(
            [
                f"facts: [{{subject: {place}, relation: ROUTE_TO, object: {other}, takes: an hour}}]",
                f"facts: [{{subject: {place}, relation: PART_OF, object: {other}}}]",
                f"facts: [{{subject: Mira, relation: LOCATED_IN, object: {place}, valid_from: chapter 1}}]",
                "entities: [{name: Mira, died: chapter 1}]",
                "entities: [{name: Nowhere, type: Region}]",
                "entities: [{id: twin, name: Tam}]",
            ]
        )

    files, seen = {"world.yaml": LORE, "scenes.yaml": scenes()}, set()
    for step in range(8):
        name, make = chance.choice([("scenes.yaml", scenes), ("more.yaml", more), ("more.yaml", more)])
        files[name] = "" if step == 7 else make()
        desk.write(files)
        fresh = Desk(tmp_path / str(step))
        fresh.write(files)
        assert findings(desk) == findings(fresh)
        seen.update(one["rule"] for one in findings(desk))
        fresh.world.close()
    desk.write({"scenes.yaml": None})
    assert len(seen) > 1
    assert findings(desk) == []
