import pytest

from lore_engine import LoreError

VYR = """
    source_type: family_tree
    lineage: Vyr
    members:
      - {name: Root, born: 1, died: 60}
      - {name: Younger, born: 25, parents: [Root]}
      - {name: Older, born: 20, parents: [Root]}
      - {name: Heir, born: 50, parents: [Older, Stranger]}
      - {name: Last, born: 80, parents: [Heir, Younger]}
"""
ASH = """
    source_type: family_tree
    lineage: Ash
    members: [{name: Heir}]
"""


def names(people):
    return [person["name"] for person in people]


def generations(people):
    return [(person["generation"], person["name"]) for person in people]


def test_ancestors_come_nearest_first_and_once_each(build):
    ancestors = build(VYR).call("ancestors_of", person="Last")["ancestors"]
    assert generations(ancestors) == [(1, "Younger"), (1, "Heir"), (2, "Root"), (2, "Older"), (2, "Stranger")]
    assert ancestors[2] == {
        "id": "root",
        "name": "Root",
        "born": "year_1",
        "died": "year_60",
        "generation": 2,
        "parent_of": "Younger",
        "sources": ["world.yaml:6"],
    }


def test_descendants_stop_at_the_generation_asked(build):
    world = build(VYR)
    assert names(world.call("descendants_of", person="Root", generations=1)["descendants"]) == [
        "Older",
        "Younger",
    ]
    assert world.call("descendants_of", person="Root")["total"] == 4


def test_a_cycle_of_parents_ends(build):
    world = build(
        "facts: [{subject: a, relation: PARENT_OF, object: b}, {subject: a, relation: CHILD_OF, object: b}]"
    )
    assert names(world.call("ancestors_of", person="a")["ancestors"]) == ["b"]


def test_the_lineage_of_ones_parents_comes_first(build):
    found = build(VYR, ash_yaml=ASH).call("lineage_of", person="Heir")
    assert (found["lineage"], names(found["other_lineages"])) == ("Vyr", ["Ash"])
    assert names(found["members"]) == ["Root", "Older", "Younger", "Heir", "Last"]


def test_without_a_lineage_the_blood_relatives_are_given(build):
    found = build(VYR).call("lineage_of", person="Stranger")
    assert (found["lineage"], names(found["members"])) == (None, ["Heir", "Last", "Stranger"])


def test_list_lineage(build):
    world = build(VYR, ash_yaml=ASH, house_yaml="entities: [{id: house, name: Vyr, type: House}]")
    lineages = world.call("list_lineage")["lineages"]
    assert [(line["name"], line["member_count"]) for line in lineages] == [("Ash", 1), ("Vyr", 5)]
    assert world.call("list_lineage", lineage="Vyr")["total"] == 5


def test_what_is_not_a_lineage_is_not_passed_off_as_one(build):
    world = build(VYR, guild_yaml="facts: [{subject: Root, relation: MEMBER_OF, object: Guild}]")
    assert "need not be kin" in world.call("list_lineage", lineage="Guild")["note"]
    with pytest.raises(LoreError, match="lineage_of"):
        world.call("list_lineage", lineage="Root")
