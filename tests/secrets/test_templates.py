import pytest

from lore_engine import LoreError
from tests.secrets.domains import HEIST, TITHE

STANDING = """
entities: [{id: moths, type: Guild}, {id: di, type: Person}]
facts:
  - {subject: ann, relation: MEMBER_OF, object: owls, tier: inner_circle}
  - {subject: bo, relation: MEMBER_OF, object: moths, tier: inner_circle}
  - {subject: di, relation: MEMBER_OF, object: owls}
"""
RECORDS = """
template: heist
instances:
  - {code: H-1, haul: 7, relations: [{type: AIMED_AT, to: di}]}
  - {code: H-2, relations: [{type: AIMED_AT, to: di}]}
---
template: tithe
events: [{payer: di, paid_at: 390, bribe: 5}]
"""


@pytest.fixture
def guilds(plot):
    """Ann is high among the owls, and Bo among the moths. Every record is the owls' business."""

    def guilds(default="public", by_path=True):
        desk = plot(STANDING)
        templates = {"heist": (HEIST, "AIMED_AT.MEMBER_OF"), "tithe": (TITHE, "payer.MEMBER_OF")}
        files = {
            f"templates/{name}.yaml": text.replace("DEFAULT", default).replace(
                "OF", path if by_path else "owls"
            )
            for name, (text, path) in templates.items()
        }
        assert desk.write(files | {"records.yaml": RECORDS})["errors"] == []
        return desk.world

    return guilds


@pytest.mark.parametrize("by_path", [True, False])
def test_a_rank_opens_the_fields_of_its_own_faction_alone(guilds, by_path):
    world = guilds(by_path=by_path)
    for viewer, entitled in (("ann", True), ("bo", False), ("cy", False)):
        seen = world.viewed_as(viewer)
        assert (seen.call("get_heist", code="H-1").get("haul") == 7) is entitled
        assert (seen.call("list_tithes")["tithes"][0].get("bribe") == 5) is entitled


@pytest.mark.parametrize("by_path", [True, False])
def test_a_default_tier_hides_whole_records(guilds, by_path):
    world = guilds("outer_circle", by_path)
    viewers = [*map(world.viewed_as, ("ann", "bo", "cy")), world.viewed_as(tier="outer_circle")]
    assert [one.call("list_heists")["total"] for one in viewers] == [2, 0, 0, 2]
    assert [one.call("list_tithes")["total"] for one in viewers] == [1, 0, 0, 1]


def test_a_restricted_field_is_redacted_with_or_without_a_value(guilds):
    viewer = guilds().viewed_as("cy")
    assert [one["haul"] for one in viewer.call("list_heists")["heists"]] == ["[REDACTED - inner_circle]"] * 2
    assert viewer.call("heist_report")["hauls"] == "[REDACTED - inner_circle]"
    for arguments in ({"sort_by": "haul"}, {"filter_by": {"haul": 7}}):
        with pytest.raises(LoreError, match="inner_circle"):
            viewer.call("list_heists", **arguments)


def test_no_access_does_not_depend_on_the_records(guilds, desk):
    world = guilds("outer_circle")

    def ask(who):
        return world.call("query_as_npc", npc_name=who, question="What heists are there?")

    refusal = ask("cy")
    assert (refusal["answer"], ask("ann")["answer"]) == ("no_access", "known")
    desk.write({"records.yaml": None})
    assert ask("cy") == refusal


def test_an_updated_field_is_open_to_the_same_faction(guilds):
    world = guilds("outer_circle")
    world.call("log_heist", code="H-1", haul=9, secrecy="inner_circle")
    assert world.viewed_as("ann").call("get_heist", code="H-1")["haul"] == 9
    assert not world.viewed_as("bo").call("get_heist", code="H-1")["found"]
    assert not world.viewed_as(tier="outer_circle").call("get_heist", code="H-1")["found"]
