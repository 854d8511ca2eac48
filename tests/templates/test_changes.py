import pytest

from lore_engine import LoreError

BEAST = """
template: {id: beast, noun: beast}
fields:
  - {name: tag, unique: true}
  - {name: legs}
  - {name: lair}
npc_knowledge: {field_overrides: [{field: lair, min_tier: noble}]}
tools: [list_beasts, add_beast]
"""
STRICTER = BEAST.replace("{name: legs}", "{name: legs, type: int}")
HERD = "template: beast\ninstances:\n  - {tag: B-1, legs: several, lair: Fen}\n"
FILE = "templates/beast.yaml"


@pytest.fixture
def zoo(desk):
    assert desk.write({"lore.yaml": "", FILE: BEAST, "herd.yaml": HERD, "other.yaml": "entities: [Ann]"})[
        "ok"
    ]
    desk.call("add_beast", tag="B-2", legs="lots")
    desk.world._engine.writer.upload("more.yaml", HERD.replace("B-1", "B-3").encode())
    return desk


def misfits(desk):
    found = desk.call("find_ontology_violations")["violations"]
    return sorted(one["entities"][0] for one in found if one["rule"] == "template-field")


def test_what_no_longer_fits_is_kept_and_reported(zoo):
    before = zoo.call("list_beasts")
    assert zoo.write({FILE: STRICTER})["errors"] == []
    assert zoo.call("list_beasts") == before
    assert misfits(zoo) == ["beast_B-1", "beast_B-2", "beast_B-3"]
    zoo.write({FILE: BEAST})
    assert misfits(zoo) == []


def test_a_new_misfit_is_still_refused(zoo):
    zoo.write({FILE: STRICTER})
    report = zoo.write({"herd.yaml": HERD.replace("several", "6") + "  - {tag: B-4, legs: few}\n"})
    assert "herd.yaml:4" in str(report["errors"])
    with pytest.raises(LoreError, match="legs"):
        zoo.call("add_beast", tag="B-5", legs="few")
    assert [one["legs"] for one in zoo.call("list_beasts")["beasts"]] == ["several", "lots", "several"]


def test_only_the_sources_that_a_change_affects_are_read_again(zoo):
    assert zoo.write({FILE: STRICTER})["read"] == ["herd.yaml"]
    assert zoo.write({FILE: STRICTER.replace("add_beast", "get_beast")})["read"] == []
    assert zoo.write({"templates/herb.yaml": "template: herb\nfields: [{name: scent}]"})["read"] == []


def test_a_new_template_takes_in_what_spells_its_type_in_another_way(zoo):
    zoo.write({"Rue.md": "---\ntype: herb\n---\nBitter."})
    zoo.call("record_facts", entities=[{"name": "Sage", "type": "HERB"}])
    herb = "template: herb\nfields: [{name: scent}]\ntools: [list_herbs]"
    assert zoo.write({"templates/herb.yaml": herb})["read"] == ["Rue.md"]
    assert [one["name"] for one in zoo.call("list_herbs")["herbs"]] == ["Rue", "Sage"]


def test_a_removed_template_hides_its_instances_until_it_is_back(zoo):
    viewer = zoo.world.viewed_as(tier="mythic")
    before = viewer.call("list_beasts")
    assert zoo.write({FILE: None})["errors"] == []
    with pytest.raises(LoreError, match="unknown tool"):
        zoo.call("list_beasts")
    for tag in ("B-1", "B-2", "B-3"):
        assert zoo.call("entity_context", name=tag)["found"]
        assert not viewer.call("entity_context", name=tag)["found"]
    assert zoo.write({FILE: BEAST})["errors"] == []
    assert viewer.call("list_beasts") == before
    assert before["total"] == 3


def test_renaming_a_restricted_field_does_not_publish_its_old_values(zoo):
    zoo.write({FILE: BEAST.replace("lair", "den")})
    assert zoo.call("entity_context", name="B-1")["properties"]["lair"] == "Fen"
    assert "Fen" not in str(zoo.world.viewed_as(tier="public").call("entity_context", name="B-1"))


def test_a_new_restriction_covers_what_is_already_stored(zoo):
    zoo.write({FILE: BEAST.replace("field: lair", "field: legs")})
    viewer = zoo.world.viewed_as(tier="public")
    for tag in ("B-1", "B-2", "B-3"):
        assert "legs" not in viewer.call("entity_context", name=tag)["properties"]
