"""The hints on writes are true."""

import pytest

from lore_engine.tools.registry import TOOLS
from tests.secrets.plots import PICTURES
from tests.worlds import answer

FILES = {
    "lore.yaml": "calendar: {now: 50 TA}",
    "ann.png": next(iter(PICTURES.values())),
    "people.yaml": """
        entities: [{name: Ann, type: Person, observations: [Keeps owls.]}, {name: Bo}, {name: Annie}]
        facts: [{subject: Ann, relation: KNOWS, object: Bo}]
        """,
}
LINK = {"from": "Ann", "to": "Bo", "relationType": "KNOWS"}
CALLS = {
    "record_facts": lambda _: {"entities": [{"name": "Ann", "observations": ["Tall."]}]},
    "retract_facts": lambda call: {"ids": [call("find_facts")["facts"][0]["id"]]},
    "merge_entities": lambda _: {"keep": "Ann", "drop": "Annie"},
    "ingest_structured": lambda _: {"file": "people.yaml"},
    "review_proposals": lambda call: {
        "decision": "accept",
        "ids": call("record_facts", entities=[{"name": "Cy"}], propose=True)["proposals"],
    },
    "embed_images": lambda _: {},
    "create_entities": lambda _: {
        "entities": [{"name": name, "entityType": "cat", "observations": []} for name in ("Ann", "Cy")]
    },
    "create_relations": lambda _: {"relations": [LINK | {"relationType": "feeds"}]},
    "add_observations": lambda _: {"observations": [{"entityName": "Ann", "contents": ["Tall."]}]},
    "delete_entities": lambda _: {"entityNames": ["Bo"]},
    "delete_observations": lambda _: {"deletions": [{"entityName": "Ann", "observations": ["Keeps owls."]}]},
    "delete_relations": lambda _: {"relations": [LINK]},
}
WRITES = {name: tool.effect for name, tool in TOOLS.items() if tool.writes}


def claims(desk):
    graph = desk.call("read_graph")
    said = {
        (one["name"], text) for one in graph["entities"] for text in (one["entityType"], *one["observations"])
    }
    return said | {tuple(one.values()) for one in graph["relations"]}


def journal(desk):
    with desk.world._engine.views.snapshot() as snapshot:
        return snapshot.revisions.all()


@pytest.mark.parametrize("name", [name for name, effect in WRITES.items() if effect.is_idempotent])
def test_an_idempotent_write_does_nothing_the_second_time(desk, name):
    desk.write(FILES)
    arguments = CALLS[name](desk.call)
    assert name == "embed_images" or desk.call(name, **arguments)  # No model is loaded here.
    once = claims(desk), journal(desk)
    answer(desk.world, name, **arguments)
    assert (claims(desk), journal(desk)) == once


@pytest.mark.parametrize("name", [name for name, effect in WRITES.items() if not effect.is_destructive])
def test_a_write_that_is_not_destructive_takes_nothing_away(desk, name):
    desk.write(FILES)
    before = claims(desk)
    answer(desk.world, name, **CALLS[name](desk.call))
    assert claims(desk) > before or (name == "embed_images" and claims(desk) == before)


def test_a_templates_write_is_destructive_only_if_it_updates(mardonari):
    tools = mardonari.world._engine.offered(mardonari.world._tools)
    assert tools["log_mission"].effect.is_destructive
    assert not tools["log_battle"].effect.is_destructive
