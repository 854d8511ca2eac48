"""Moments in templates, tables, notes, searches and counts."""

# ruff: noqa: E501

import pytest
from typer.testing import CliRunner

from lore_engine.cli.main import app
from tests.story.recorded import begin
from tests.worlds import findings

TOLLS = """
template: toll
events: [{paid_at: chapter 4, coins: 100}, {paid_at: chapter 1, coins: 1}, {paid_at: chapter 3, coins: 10}]
"""
JOBS = """
template: job
instances:
  - {code: A, started_at: chapter 4, due: chapter 5}
  - {code: B, started_at: chapter 1, completed_at: chapter 2, due: chapter 3}
"""


def written(desk, files, config=""):
    assert begin(desk, config).write(files)["errors"] == []
    return desk


def test_a_log_is_filtered_sorted_and_totalled_by_order(desk):
    written(desk, {"tolls.yaml": TOLLS})

    def coins(world=desk.world, **arguments):
        return [one["coins"] for one in world.call("list_tolls", **arguments)["tolls"]]

    assert coins(sort_by="paid_at") == [1, 10, 100]
    assert coins(sort_by="-paid_at", since="chapter 3") == [100, 10]
    assert coins(sort_by="paid_at", filter_by={"paid_at": {"lt": "chapter 3"}}) == [1]
    assert coins(sort_by="paid_at", filter_by={"paid_at": {"gt": "chapter 3"}}) == [100]
    takings = desk.call("takings", as_of="chapter 3")
    assert (takings["coins"], takings["last"]) == (11, 10)
    assert sorted(coins(desk.world.viewed_as(character="Mira", at="chapter 3"))) == [1, 10]


def test_instances_are_ordered_and_checked_by_moments(desk):
    written(desk, {"jobs.yaml": JOBS})
    assert [one["code"] for one in desk.call("list_jobs", sort_by="due")["jobs"]] == ["B", "A"]
    assert [one["code"] for one in desk.call("list_jobs", filter_by={"due": "chapter 5"})["jobs"]] == ["A"]
    assert [one["rule"] for one in findings(desk.world) if one["kind"] != "orphan"] == []
    desk.write({"jobs.yaml": JOBS.replace("due: chapter 5", "due: chapter 2")})
    (late,) = (one for one in findings(desk.world) if one["rule"] == "due-after-start")
    assert late["severity"] == "warning"
    assert "flashback" in late["message"]


@pytest.mark.parametrize(
    "files",
    [
        {"a.csv": "subject,relation,object,valid_from,valid_until\nMira,MEMBER_OF,Watch,chapter 2,ch. 3\n"},
        {
            "a.yaml": "facts: [{subject: Mira, relation: MEMBER_OF, object: Watch, valid_from: Spoons, valid_until: Ferry}]"
        },
    ],
    ids=["table", "titles"],
)
def test_find_entities_and_years_go_by_moments(desk, files):
    written(desk, files | {"b.yaml": "scenes: [{scene: chapter 3, when: 400 days after chapter 2}]"})
    found = (
        desk.call("find_entities", where={"MEMBER_OF": "Watch"}, at_time=f"chapter {n}") for n in range(1, 5)
    )
    assert [len(one["entities"]) for one in found] == [0, 1, 1, 0]


def test_years_are_counted_where_the_gap_is_known(desk):
    since = (
        "facts: [{subject: Mira, relation: MEMBER_OF, object: Watch, valid_from: 400 days before chapter 2}]"
    )
    written(desk, {"a.yaml": since})
    times = ("the start of chapter 2", "chapter 5")
    assert [
        desk.call("find_facts", relation="MEMBER_OF", at_time=at)["facts"][0]["years"] for at in times
    ] == [1, None]


def test_a_note_s_front_matter_takes_moments(desk):
    written(
        desk, {"Pip.md": "---\ntype: Person\nborn: chapter 2\ndied: 3 days after chapter 3\n---\nA child."}
    )
    states = (
        desk.call("state_at", entity="Pip", at_time=at)
        for at in ("chapter 1", "chapter 3", "a year after chapter 3")
    )
    assert [state["exists"] for state in states] == [False, True, False]


def test_the_latest_name_is_that_of_the_later_chapter(desk):
    names = "[{value: Bee, valid_from: chapter 3}, {value: Abigail, valid_from: chapter 1}]"
    written(desk, {"a.yaml": f"entities: [{{id: kid, name: {names}}}]"})
    assert desk.call("entity_context", name="kid")["name"] == "Bee"


def test_a_search_at_a_moment_leaves_out_passages_of_another(desk):
    texts = "[{value: The lantern was lit., at: chapter 1}, {value: The lantern was out., at: chapter 4}]"
    written(desk, {"a.yaml": f"lore_export: {{version: 1}}\npassages: {texts}"})
    found = str(desk.call("search_lore", query="lantern", at_time="chapter 4"))
    assert ("was out" in found, "was lit" in found) == (True, False)


def test_planes_go_by_moments(desk):
    stays = ", ".join(
        f"{{subject: Mira, relation: LOCATED_IN, object: {plane}, valid_from: chapter {n}, valid_until: chapter {n + 1}}}"
        for plane, n in (("Ash", 1), ("Brine", 2))
    )
    planes = "[{name: Ash, type: Plane}, {name: Brine, type: Plane}]"
    written(desk, {"a.yaml": f"entities: {planes}\nfacts: [{stays}]"})
    found = (desk.call("entity_planes_at_time", entity="Mira", at=f"chapter {n}") for n in (1, 2, 4))
    assert [[plane["name"] for plane in one["planes"]] for one in found] == [["Ash"], ["Brine", "Ash"], []]


def test_what_lies_after_a_present_that_is_a_moment_is_counted(desk, tmp_path):
    written(desk, {"jobs.yaml": JOBS}, "calendar: {now: chapter 3}")
    commands = (
        ["ingest"],
        ["export", "--format", "lorebook", "--tier", "public", "--out", str(tmp_path / "out")],
    )
    said = [CliRunner().invoke(app, [*words, "--world", str(desk.root)]).output for words in commands]
    assert "after now, chapter 3" in said[0]
    assert "still to come after now, chapter 3 (entities: 1" in said[1]
