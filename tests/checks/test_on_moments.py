"""The rules hold on moments as on dates, and some are about moments themselves."""

# ruff: noqa: E501

import pytest

from lore_engine.checks import scope
from lore_engine.checks.runner import RuleRunner
from tests.story.test_moments import book
from tests.worlds import findings, sketch

DATED = ", ".join(f"{{scene: chapter {n}, when: {n} May 1811}}" for n in range(1, 7))
BROKEN = [
    ("conflicting-values", "ann eyes: {value: grey, valid_from: chapter 1}; ann eyes: {value: blue, at: <chapter 4|before chapter 1>}"),
    ("two-holders", "ann POSSESSES ring chapter_1..<chapter_5|chapter_3>; bo POSSESSES ring chapter_3.."),
    ("two-holders", "ann died: <chapter 5|chapter 3>; ann POSSESSES ring chapter_1..; bo POSSESSES ring chapter_3.."),
    ("acts-after-death", "ring destroyed: chapter 3; ann POSSESSES ring <chapter_4|chapter_3>.."),
    ("acts-after-death", "ann died: chapter 3; ann RULED vale <chapter_4|chapter_3>.."),
    ("acts-before-birth", "ann born: chapter 3; ann RULED vale <chapter_2|chapter_3>.."),
    ("ends-before-it-starts", "ann RULED vale chapter_3..<chapter_2|chapter_3>"),
    ("never-coexisted", "ann died: chapter 2; bo born: <chapter 3|chapter 2>; ann SPOUSE_OF bo"),
    ("born-before-parent", "ann born: <chapter 3|30 years before chapter 2>; bo born: chapter 2; ann PARENT_OF bo"),
    ("conflicting-deaths", "ann died: chapter 2; ann died: <chapter 5|by chapter 5>"),
    ("dies-before-birth", "ann born: chapter 4; ann died: <chapter 2|chapter 4>"),
    ("cycle", "inn LOCATED_IN vale chapter_1..<chapter_5|chapter_2>; vale LOCATED_IN inn chapter_3.."),
    ("conflicting-ages", "ann age: {value: 20, at: chapter 2}; ann age: {value: <16|20>, at: chapter 5}"),
]  # fmt: skip


def found(desk, rule):
    return [one for one in findings(desk.world) if one["rule"] == rule]


def version(lore, place):
    before, _, rest = lore.partition("<")
    choices, _, after = rest.partition(">")
    return sketch(before + choices.split("|")[place] + after).replace("chapter_", "chapter ")


@pytest.mark.parametrize(("rule", "lore"), BROKEN)
def test_a_rule_warns_by_the_assumed_order_and_is_an_error_by_stated_dates(desk, rule, lore):
    book(desk, lore=version(lore, 0))
    (assumed,) = found(desk, rule)
    assert assumed["severity"] == "warning"
    assert "`flashback: true`" in assumed["message"]
    assert found(desk, "impossible-order") == []

    desk.write({"scenes.yaml": f"scenes: [{DATED}]"})
    (stated,) = found(desk, rule) + found(desk, "impossible-order")
    assert stated["severity"] == "error"
    assert "flashback" not in stated["message"]

    desk.write({"scenes.yaml": "scenes: []", "lore_of_it.yaml": version(lore, 1)})
    assert found(desk, rule) == []


@pytest.mark.parametrize(
    ("rule", "lore"),
    [
        ("parent-too-young", "ann born: chapter 2; bo born: <5|25> years after birth of ann; ann PARENT_OF bo"),
        ("parent-too-old", "ann born: <150|25> years before chapter 2; bo born: chapter 2; ann PARENT_OF bo"),
        ("lives-too-long", "ann born: <200|70> years before chapter 2; ann died: chapter 2"),
        ("married-too-young", "ann born: <5|25> years before the end of chapter 2; ann SPOUSE_OF bo chapter_2.."),
        ("born-long-after-fathers-death", "ann died: chapter 2; bo born: <3 years|3 months> after death of ann; ann PARENT_OF bo"),
    ],
)  # fmt: skip
def test_spans_of_years_need_no_calendar_date(desk, rule, lore):
    book(desk, lore=version(lore, 0))
    (finding,) = found(desk, rule)
    assert "flashback" not in finding["message"]
    desk.write({"lore_of_it.yaml": version(lore, 1)})
    assert found(desk, rule) == []


def test_marking_the_flashback_ends_the_finding(desk):
    book(desk, lore=version("ann died: chapter 3; ann RULED vale <chapter_4>..chapter_4", 0))
    assert found(desk, "acts-after-death")
    desk.write({"scenes.yaml": "scenes: [{scene: chapter 4, flashback: true}]"})
    assert found(desk, "acts-after-death") == []


def test_an_impossible_order_is_one_finding_that_cites_each_statement(desk):
    scenes = "{scene: chapter 1, when: 1811},\n {scene: chapter 2, when: 3 years after chapter 1},\n {scene: chapter 3, when: during chapter 2}"
    lore = "entities: [{name: the Ball, type: Event, started_at: chapter 3, ended_at: 1812}]"
    (finding,) = found(book(desk, scenes, lore), "impossible-order")
    assert finding["severity"] == "error"
    assert "chapter 2 has `when: 3 years after chapter 1` (scenes.yaml:2)" in finding["message"]
    assert "the Ball ended_at year_1812 (lore_of_it.yaml:1)" in finding["message"]
    desk.write({"scenes.yaml": f"scenes: [{scenes.replace('3 years', 'about 9 years')}]"})
    assert [one["severity"] for one in found(desk, "impossible-order")] == ["warning"]


def test_ages_conflict_in_a_world_with_no_scenes(build):
    desk = build(sketch("ann born: 1790; ann age: {value: 16, at: 1811}"), "calendar: gregorian")
    (finding,) = found(desk, "conflicting-ages")
    assert (finding["severity"], finding["entities"]) == ("error", ["ann"])
    desk.write({"world.yaml": sketch("ann born: 1790; ann age: {value: 21, at: 1811}")})
    assert found(desk, "conflicting-ages") == []


def test_a_younger_age_in_a_scene_that_is_dated_earlier_is_no_finding(desk):
    lore = sketch("ann age: {value: 20, at: chapter 2}; ann age: {value: 10, at: chapter 3}")
    book(desk, "{scene: chapter 3, when: 10 years before chapter 2}", lore)
    assert found(desk, "conflicting-ages") == []


def test_the_facts_of_a_deleted_chapter_stay_reported(desk):
    book(desk, lore=version("ann RULED vale <chapter_6>..", 0))
    desk.write({"Book/6.md": None})
    desk.call("record_facts", facts=[{"subject": "Mira", "relation": "KNOWS", "object": "Tam"}])
    (finding,) = found(desk, "unknown-moment")
    assert '"chapter 6" (lore_of_it.yaml:' in finding["message"]
    desk.write({"Book/6.md": "# Chapter 6\n\nBack again."})
    assert found(desk, "unknown-moment") == []


def test_only_an_edit_that_moves_a_moment_brings_a_full_check(desk, monkeypatch):
    book(desk, lore=version("ann RULED vale <chapter_2>..chapter_4", 0))
    everything, checks, pairs = scope.everything, [], []
    monkeypatch.setattr(scope, "everything", lambda *given: checks.append(1) or everything(*given))
    desk.write(
        {
            "Book/2.md": "# Chapter 2\n\nOther words.",
            "more.yaml": version("bo born: 1790; bo RULED isle <chapter_5>..", 0),
        }
    )
    desk.write({"scenes.yaml": "scenes: [{scene: chapter 2, pov: Mira}]"})
    assert checks == []
    monkeypatch.setattr(RuleRunner, "_pairs", lambda _, some: pairs.extend(some))
    desk.write({"scenes.yaml": "scenes: [{scene: chapter 2, when: 1811}]"})
    assert (checks, pairs) == ([1], [])
