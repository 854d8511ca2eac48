"""Ways round a template's secrecy that do not go through the template."""

import pytest

from lore_engine import LoreError
from tests.templates.test_instances import FLEET, SHIP

TIERS = ("public", "noble", "inner_circle")
GUARDED = SHIP.replace("inner_circle}]", "inner_circle}, {field: OWNED_BY, min_tier: noble}]")


@pytest.fixture
def harbour(desk):
    assert desk.write({"lore.yaml": "", "templates/ship.yaml": GUARDED, "fleet.yaml": FLEET})["errors"] == []
    return desk


def in_public(desk):
    return desk.world.viewed_as(tier="public").call("entity_context", name="S-1")


@pytest.mark.parametrize(
    "lore",
    [
        {"entities": [{"id": "ship_S-1", "Cargo": "tea"}]},
        {"entities": [{"name": "S-1", "cargo": [{"value": "rum", "secret": True}, "tea"]}]},
        {"entities": [{"name": "S-1", "relations": [{"type": "owned by", "to": "Ann"}]}]},
        {"facts": [{"subject": "S-1", "relation": "OWNED_BY", "object": "Ann"}]},
    ],
)
def test_a_restricted_field_cannot_be_recorded_in_the_open(harbour, lore):
    with pytest.raises(LoreError, match="is a restricted field of ship"):
        harbour.call("record_facts", **lore)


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
def test_a_broken_source_is_hidden_when_its_template_changes(harbour, changed):
    harbour.write({"fleet.yaml": FLEET + "  - {"})
    assert in_public(harbour)["found"]
    report = harbour.write({"templates/ship.yaml": changed})
    assert "only the author sees it" in str(report["warnings"])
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
