"""GraphML, lorebooks and memory files, as the programs that open them would find them."""

import json
from contextlib import closing

import networkx
import pytest

from lore_engine import World
from lore_engine.export.lorebook import LONGEST_ENTRY

WORLD = """
entities:
  - id: ann
    type: Person
    name: Ann
    aliases: [/.*/i, "{{user}}", {value: Moth, secret: true}]
    triggers: [wood]
    born: 2nd_age.year_100.month_2.day_3
    died: 190 SA
    label: "a <b> & \\"c\\" \\x01\\r\\n]]>"
    passages:
      - Keeps owls.
      - {value: Wants the crown., headings: [Aims], secret: {of: Owls}}
      - {value: Is the heir., secret: true}
  - {id: owls, type: Faction, name: Owls}
  - {id: vex, type: Person, name: Vex, secret: true}
facts:
  - {subject: ann, relation: MEMBER_OF, object: owls, valid_from: 120 SA, valid_until: 130 SA}
  - {subject: ann, relation: MEMBER_OF, object: owls, valid_from: 140 SA, confidence: 0.5}
  - {subject: Stranger, relation: BETRAYED, object: ann, at: 125 SA}
  - {subject: vex, relation: KILLED, object: ann, at: 190 SA}
"""


@pytest.fixture(autouse=True)
def world(build):
    return build(WORLD, "calendar: {now: 200 SA}")


def test_graphml_opens_in_networkx(export):
    graph = networkx.read_graphml(export("graphml", "world.graphml"))
    assert set(graph) == {"ann", "owls", "vex", "stranger"}
    assert graph.nodes["ann"]["label"] == "Ann"
    assert graph.nodes["ann"]["label_"] == 'a <b> & "c" \N{REPLACEMENT CHARACTER}\r\n]]>'
    assert graph.nodes["vex"]["secret"] is True
    assert [(edge["valid_from"], edge["confidence"]) for edge in graph["ann"]["owls"].values()] == [
        ("2nd_age.year_120", 1),
        ("2nd_age.year_140", 0.5),
    ]


def test_graphml_for_a_tier(export):
    text = export("graphml", "world.graphml", "--tier", "public").read_text("utf-8")
    assert set(networkx.parse_graphml(text)) == {"ann", "owls", "stranger"}
    assert "Moth" not in text
    assert "secret" not in text


def entries(path):
    return {entry["comment"]: entry for entry in json.loads(path.read_bytes())["entries"].values()}


def test_a_lorebook_is_what_one_character_knows_at_one_time(export):
    book = entries(export("lorebook", "ann.json", "--as", "Ann", "--at", "150 SA"))
    assert list(book) == ["Now", "Ann", "Owls"]
    assert book["Now"]["content"] == "The present time is year 150 (Second Age)."
    assert book["Ann"]["key"] == ["Ann", ".*/i", "user}}", "wood"]
    lines = book["Ann"]["content"].splitlines()
    assert "Born: day 3 of Month 2, year 100 (Second Age)." in lines
    assert lines[-5:] == [
        "Ann was a member of Owls, from year 120 (Second Age) until year 130 (Second Age).",
        "Ann is a member of Owls, since year 140 (Second Age) (not certain).",
        "Stranger betrayed Ann, in year 125 (Second Age).",
        "Keeps owls.",
        "Aims: Wants the crown.",
    ]
    assert "Died" not in book["Ann"]["content"]


def test_a_lorebook_has_the_keys_of_a_real_one(export, shared):
    real = json.loads((shared / "data" / "lorebook" / "Eldoria.json").read_bytes())["entries"]["0"]
    ours = entries(export("lorebook", "all.json", "--author"))["Ann"]
    assert {key: type(ours.get(key)) for key in real} == {key: type(value) for key, value in real.items()}


def test_a_long_entry_is_split_and_loses_nothing(export, world):
    world.write({"long.yaml": f"entities: [{{id: owls, passages: {'Hoot hoot. ' * 500}}}]"})
    book = json.loads(export("lorebook", "all.json", "--author").read_bytes())
    parts = [one for one in book["entries"].values() if one["comment"] == "Owls"]
    assert max(len(part["content"]) for part in parts) <= LONGEST_ENTRY
    assert sum(part["content"].count("Hoot") for part in parts) == 500
    assert parts[0]["order"] > parts[1]["order"]


def test_a_lorebook_reads_back_as_the_same_entities(export, world, tmp_path):
    world.write({"long.yaml": f"entities: [{{id: owls, passages: {'Hoot hoot. ' * 500}}}]"})
    book = export("lorebook", "ann.json", "--as", "Ann", "--at", "150 SA")
    (tmp_path / "again").mkdir()
    (tmp_path / "again" / book.name).write_bytes(book.read_bytes())
    with closing(World.open(tmp_path / "again")) as again:
        again.ingest()
        assert [one["name"] for one in again.call("find_entities")["entities"]] == ["Ann", "Owls"]


def test_a_memory_file(export):
    lines = export("memory", "memory.jsonl", "--tier", "public").read_bytes().splitlines()
    records = list(map(json.loads, lines))
    assert [record["name"] for record in records if record["type"] == "entity"] == ["Ann", "Owls"]
    assert {"type": "relation", "from": "Ann", "to": "Owls", "relationType": "MEMBER_OF"} in records


def test_a_lorebook_names_a_leap_day(build, export):
    build(
        "entities: [{name: Ann, type: Person, born: 3rd_age.year_384.ravens_day}]",
        """calendar: {leap_days: [{name: "Raven's Day", after: Month 2, every: 4}]}""",
    )
    lines = entries(export("lorebook", "ann.json", "--author"))["Ann"]["content"].splitlines()
    assert "Born: Raven's Day, year 384 (Third Age)." in lines
