"""A person's tier is the author's alone, though it still decides what they know."""

import json

import pytest

from lore_engine.export.contents import ExportContents
from tests.secrets.test_non_interference import EXPORTERS, exported
from tests.web.conftest import client_of

LORE = """
entities:
  - {name: Ann, type: NPC, tier: smuggler_inner, told: start}
  - {name: Bo, type: Person, tier: noble, told: start}
  - {name: Owls, type: Guild, told: start}
  - {name: Spark, type: Spell, tier: {value: third, told: start}, told: start}
facts:
  - {subject: Ann, relation: MEMBER_OF, object: Owls, tier: inner_circle, told: start}
  - {subject: Bo, relation: STOLE, object: Spark, secret: noble, told: start}
"""
VIEWERS = [
    {"tier": "public"},
    {"character": "Ann"},
    {"upto": "chapter 1"},
    {"character": "Bo", "at": "chapter 1"},
]
CALLS = [
    ("entity_context", {"name": "Ann", "itemize": True}),
    ("state_at", {"entity": "Ann", "at_time": "chapter 1"}),
    ("find_facts", {"subject": "Ann"}),
    ("search_lore", {"query": "Ann smuggler tier"}),
    ("query_as_npc", {"npc_name": "Ann", "question": "What is your tier in the Owls?"}),
]


@pytest.fixture(scope="module")
def world(lasting_desk):
    files = {
        "lore.yaml": "chapters: chapters",
        "world.yaml": LORE,
        "chapters/1.md": "# Chapter 1\n\nAnn met Bo.",
    }
    assert lasting_desk.write(files)["errors"] == []
    return lasting_desk.world


def tiers_in(text):
    return [
        tier for tier in ("smuggler_inner", "smuggler inner", "inner_circle", "inner circle") if tier in text
    ]


def answers(world):
    return json.dumps([{**world.call(tool, **arguments), "query": ""} for tool, arguments in CALLS])


def test_the_author_is_told(world):
    assert tiers_in(answers(world)) == ["smuggler_inner", "inner_circle"]


@pytest.mark.long
@pytest.mark.parametrize("viewer", VIEWERS, ids=str)
def test_no_tool_or_export_tells_anyone_else(world, viewer, lasting_desk):
    theirs = world.viewed_as(**viewer)
    assert tiers_in(answers(theirs)) == []
    assert theirs.call("entity_context", name="Spark")["properties"]["tier"] == "third"
    assert theirs.call("find_entities", where={"tier": "noble"})["total"] == 0
    with theirs._engine.access.views.snapshot(theirs._tools.viewer) as snapshot:
        for name, exporter in EXPORTERS.items():
            assert tiers_in(str(exported(ExportContents(snapshot, lasting_desk.root), exporter))) == [], name


def test_no_page_does(world, lasting_desk):
    with client_of(lasting_desk) as client:
        queries = ("", "as=tier:public", "as=ann&at=chapter 1", "upto=chapter 1")
        pages = [client.get(f"/entity/ann?{query}").text.partition("<main")[2] for query in queries]
    assert list(map(tiers_in, pages)) == [["smuggler inner", "inner circle"], [], [], []]


def test_a_character_still_knows_by_their_tier(world):
    answer = world.viewed_as(tier="noble").call("query_as_npc", npc_name="Bo", question="Who stole Spark?")
    assert "STOLE" in json.dumps(answer).upper()
    assert answer["answer"] != "unknown"
