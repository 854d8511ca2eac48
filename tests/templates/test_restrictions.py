"""Ways round a template's secrecy that do not go through the template."""

import json
from random import Random
from shutil import copytree, ignore_patterns

import pytest

from lore_engine import LoreError, World
from tests.templates.test_instances import FLEET, SHIP, STORM
from tests.worlds import answer

TIERS = ("public", "noble", "inner_circle")
GUARDED = SHIP.replace("inner_circle}]", "inner_circle}, {field: OWNED_BY, min_tier: noble}]")
BY_DEFAULT = GUARDED.replace("npc_knowledge: {", "npc_knowledge: {default_tier: noble, ")
GALE = "template: storm\nevents: [{id: Great Gale, ship: Wraith, at: 390}]"


@pytest.fixture
def harbour(desk):
    assert desk.write({"lore.yaml": "", "templates/ship.yaml": GUARDED, "fleet.yaml": FLEET})["errors"] == []
    return desk


def in_public(desk):
    return desk.world.viewed_as(tier="public").call("entity_context", name="S-1")


def told(world, name="S-1"):
    """Which of the restricted things a viewer is told of a ship."""
    ship = json.dumps(world.call("entity_context", name=name))
    return {word for word in ("tea", "Ann") if word in ship}


def told_by_tier(world):
    return [told(world.viewed_as(tier=tier)) for tier in TIERS]


PLAIN = {
    "entities": [{"id": "ship_S-1", "Cargo": ["tea"]}],
    "facts": [{"subject": "S-1", "relation": "owned by", "object": "Ann"}],
}
BY_TIER = [set(), {"Ann"}, {"Ann", "tea"}]


@pytest.mark.parametrize(
    "files",
    [
        {"more.json": json.dumps(PLAIN)},
        {"a.csv": "id,name,cargo\nship_S-1,S-1,tea", "b.csv": "subject,relation,object\nS-1,OWNED_BY,Ann"},
        {"S-1.md": "---\nid: ship_S-1\ncargo: tea\n---\nowned by:: [[Ann]]"},
        {
            "fleet.yaml": "entities: [{name: S-1, type: Ship, cargo: tea, relations: [{type: OWNED_BY, to: Ann}]}]"
        },
    ],
    ids=["yaml", "tables", "note", "no instance"],
)
def test_a_restricted_field_is_restricted_in_any_file(harbour, files):
    assert harbour.write(files)["errors"] == []
    assert told_by_tier(harbour.world) == BY_TIER


def test_deleting_the_template_publishes_nothing(harbour):
    ship = "entities: [{name: S-1, type: Ship, cargo: tea, relations: [{type: OWNED_BY, to: Ann}]}]"
    assert harbour.write({"fleet.yaml": ship})["errors"] == []
    assert harbour.write({"templates/ship.yaml": None})["errors"] == []
    assert told_by_tier(harbour.world) == BY_TIER


def test_and_when_it_is_recorded_until_it_is_revealed(harbour):
    harbour.call("record_facts", **PLAIN)
    assert told_by_tier(harbour.world) == BY_TIER
    (owner,) = harbour.call("find_facts", relation="OWNED_BY")["facts"]
    harbour.call("reveal", id=owner["id"], to="public")
    assert told_by_tier(harbour.world)[0] == {"Ann"}
    harbour.call("undo")
    assert told_by_tier(harbour.world) == BY_TIER


def test_the_tier_of_a_whole_instance_holds_for_a_plain_entity_too(harbour):
    def totals():
        return [
            harbour.world.viewed_as(tier=tier).call("find_entities", type="Ship")["total"] for tier in TIERS
        ]

    harbour.write({"Gull.md": "---\ntype: Ship\n---"})
    assert totals() == [2, 2, 2]
    harbour.write({"templates/ship.yaml": BY_DEFAULT})
    assert totals() == [0, 2, 2]
    harbour.write({"Gull.md": "---\ntype: Ship\nsecrecy: inner_circle\n---"})
    assert totals() == [0, 1, 2]


def test_a_log_entry_with_an_id_is_as_secret_as_what_it_refers_to(harbour):
    def found():
        seen = (harbour.world.viewed_as(tier=tier).call("lookup", query="Great Gale") for tier in TIERS)
        return [bool(one["matches"]) for one in seen]

    harbour.write({"templates/storm.yaml": STORM, "gale.yaml": GALE})
    assert found() == [True, True, True]
    harbour.write({"wraith.yaml": "entities: [{name: Wraith, secret: inner_circle}]"})
    assert found() == [False, False, True]
    harbour.call("reveal", id="wraith", to="noble")
    assert found() == [False, True, True]
    harbour.write({"gale.yaml": GALE.replace("Wraith", "S-1")})
    assert found() == [True, True, True]


VERSIONS = {
    "templates/ship.yaml": [GUARDED, BY_DEFAULT, SHIP, SHIP.replace("field: cargo", "field: masts")],
    "a.yaml": [
        None,
        "entities: [{name: Wraith, type: Ship}]",
        "entities: [{id: w, name: Wraith, type: Ship}]",
    ],
    "b.yaml": [None, "entities: [{name: Wraith, cargo: tea}]", "entities: [{name: Wraith, secret: noble}]"],
    "c.yaml": [None, "facts: [{subject: Wraith, relation: OWNED_BY, object: Ann}]"],
    "gale.yaml": [None, GALE],
}


@pytest.mark.long
@pytest.mark.parametrize("seed", range(2))
def test_what_is_imposed_does_not_depend_on_the_order_of_edits(harbour, tmp_path, seed):
    def answers(world):
        questions = [("find_entities", {}), ("find_facts", {}), ("entity_context", {"name": "wraith"})]
        viewers = [world.viewed_as(tier=tier) for tier in TIERS]
        return [answer(viewer, tool, **arguments) for viewer in viewers for tool, arguments in questions]

    harbour.write({"templates/storm.yaml": STORM})
    random = Random(seed)
    for step in range(25):
        for name in random.sample(sorted(VERSIONS), 2):
            if (text := random.choice(VERSIONS[name])) or (harbour.root / name).exists():
                assert harbour.write({name: text})["errors"] == []
        with World.open(
            copytree(harbour.root, tmp_path / str(step), ignore=ignore_patterns("lore.db*"))
        ) as fresh:
            assert answers(harbour.world) == answers(fresh)


def test_it_can_be_recorded_as_a_secret_and_any_other_key_freely(harbour):
    ship = {"name": "S-1", "cargo": {"value": "tea", "secret": True}, "flag": "red"}
    harbour.call("record_facts", entities=[ship, {"name": "Barge", "cargo": "coal"}])
    properties = in_public(harbour)["properties"]
    assert (properties["flag"], "cargo" in properties) == ("red", False)


def test_a_value_with_two_secrets_is_not_amended_down_to_one(harbour):
    harbour.write({"fleet.yaml": FLEET.replace("silk", "{value: silk, secret: noble}")})
    values = harbour.call("entity_context", name="S-1", itemize=True)["values"]
    (cargo,) = (value for value in values if value["property"] == "cargo")
    harbour.call("amend_fact", id=cargo["id"], value="tea")
    seen = [harbour.world.viewed_as(tier=tier).call("entity_context", name="S-1") for tier in TIERS]
    assert [one["properties"].get("cargo") for one in seen] == [None, None, "tea"]


@pytest.mark.parametrize("changed", [None, GUARDED.replace("field: cargo", "field: masts")])
def test_a_broken_source_stays_hidden_when_its_template_changes(harbour, changed):
    harbour.write({"fleet.yaml": FLEET + "  - {"})
    assert not in_public(harbour)["found"]
    harbour.write({"templates/ship.yaml": changed})
    assert not in_public(harbour)["found"]
    assert harbour.call("entity_context", name="S-1")["properties"]["masts"] == 2
    harbour.write({"fleet.yaml": FLEET, "templates/ship.yaml": GUARDED})
    assert in_public(harbour)["properties"]["masts"] == 2


def test_a_library_log_offers_its_tools_only_to_those_who_can_see_an_entry(build):
    desk = build(trades_yaml="template: trade_log\nevents: [{buyer_id: Ann, occurred_at: 3}]")
    assert desk.world.viewed_as(tier="mastermind_only").call("trades_by_buyer", buyer_id="Ann")["total"] == 1
    with pytest.raises(LoreError, match="unknown tool"):
        desk.world.viewed_as(tier="public").call("trades_by_buyer", buyer_id="Ann")


def test_one_who_has_left_a_faction_reads_no_restricted_field_of_later_entries(desk):
    tithe = """
    template: tithe
    log: {time: at, properties: [{name: at, type: time_ref}, {name: bribe, type: int}]}
    npc_knowledge: {of: Owls, field_overrides: [{field: bribe, min_tier: inner_circle}]}
    tools: [list_tithes]
    """
    lore = """
    entities: [{name: Ann, type: Person}, {name: Owls, type: Guild}]
    facts: [{subject: Ann, relation: MEMBER_OF, object: Owls, tier: inner_circle, valid_until: 395}]
    ---
    template: tithe
    events: [{at: 390, bribe: 5}, {at: 398, bribe: 7}]
    """
    assert desk.write({"lore.yaml": "calendar: {now: 400}", "templates/t.yaml": tithe, "w.yaml": lore})["ok"]
    tithes = desk.world.viewed_as("Ann").call("list_tithes")["tithes"]
    assert [tithe.get("bribe") for tithe in tithes] == [5, None]
