import json

import pytest

from lore_engine import LoreError, World
from lore_engine.model.secrecy import Viewer
from lore_engine.tools.registry import Toolbox

LORE = """
    entities:
      - {name: Aldric Vane, type: Person, observations: [Has a scar., {value: Is a spy., secret: true}]}
      - {name: Owls, type: Faction}
      - {name: The Veil, type: Faction, secret: true}
    facts:
      - {subject: aldric_vane, relation: member of, object: Owls}
      - {subject: aldric_vane, relation: member of, object: The Veil}
"""


def entity(name, *observations, kind="person"):
    return {"name": name, "entityType": kind, "observations": list(observations)}


def relation(source, kind, target):
    return {"from": source, "to": target, "relationType": kind}


def names(graph):
    return [one["name"] for one in graph["entities"]]


def test_the_group_is_off_until_it_is_named():
    assert "read_graph" not in Toolbox.of()
    assert len(Toolbox.of("memory")) == 9
    assert list(Toolbox.of("KG_TOOLS")) == list(Toolbox.of("memory"))
    assert set(Toolbox.of("memory", Viewer(tier="public"))) == {"read_graph", "search_nodes", "open_nodes"}


def test_the_graph_is_the_world_that_the_viewer_sees(build):
    desk = build(LORE)
    assert names(desk.call("search_nodes", query="A SPY")) == ["Aldric Vane"]
    public = desk.world.viewed_as(tier="public")
    assert public.call("search_nodes", query="A SPY") == {"entities": [], "relations": []}
    assert public.call("read_graph") == {
        "entities": [entity("Aldric Vane", "Has a scar.", kind="Person"), entity("Owls", kind="Faction")],
        "relations": [relation("Aldric Vane", "MEMBER_OF", "Owls")],
    }


def test_other_tools_see_what_is_remembered(build):
    desk = build(LORE)
    made = desk.call("create_entities", entities=[entity("Aldric Vane"), entity("Mira", "Keeps bees.")])
    assert names(made) == ["Mira"]
    desk.call("create_relations", relations=[relation("Mira", "child_of", "Aldric Vane")])
    mira = desk.call("entity_context", name="mira")
    assert (mira["id"], mira["type"], mira["observations"]) == ("mira", "Person", ["Keeps bees."])
    assert [(one["subject"], one["relation"]) for one in mira["facts"]] == [("Aldric Vane", "PARENT_OF")]
    assert desk.call("open_nodes", names=["Mira"])["relations"] == [
        relation("Mira", "child_of", "Aldric Vane")
    ]


def test_a_relation_goes_to_the_namesake_that_it_spells(build):
    desk = build()
    desk.call("create_entities", entities=[entity("Bob")])
    desk.call("create_entities", entities=[entity("bob")])
    desk.call("create_relations", relations=[relation("bob", "admires", "Bob")])
    (fact,) = desk.call("find_facts", relation="admires")["facts"]
    assert (fact["subject"], fact["object"]) == ("bob", "Bob")


def test_metadata_is_kept_and_repeats_are_not(build):
    desk, metadata = build(), {"metadata": {"z": [1, 2.5, None, True], "a": {"": "007"}}}
    made, link = entity("A", "x") | metadata, relation("A", "knows", "Ghost") | metadata
    desk.call("create_entities", entities=[made | {"observations": ["x", "x"]}, entity("A", "y")])
    desk.call("create_relations", relations=[link, link])
    assert json.dumps(desk.call("read_graph")) == json.dumps({"entities": [made], "relations": [link]})


def test_each_write_is_undone_in_turn_and_no_file_changes(build):
    desk = build(LORE)
    text = (desk.root / "world.yaml").read_bytes()
    writes = [
        ("add_observations", {"observations": [{"entityName": "Owls", "contents": ["Meet at dusk."]}]}),
        (
            "delete_observations",
            {"deletions": [{"entityName": "Aldric Vane", "observations": ["Is a spy."]}]},
        ),
        ("delete_relations", {"relations": [relation("Aldric Vane", "MEMBER_OF", "The Veil")]}),
        ("delete_entities", {"entityNames": ["Aldric Vane"]}),
        ("create_entities", {"entities": [entity("Aldric Vane", "Has a scar.")]}),
        ("create_relations", {"relations": [relation("Aldric Vane", "MEMBER_OF", "Owls")]}),
    ]
    graphs = [desk.call("read_graph")]
    for tool, arguments in writes:
        desk.call(tool, **arguments)
        graphs.append(desk.call("read_graph"))
        assert graphs[-1] != graphs[-2]
    while len(graphs) > 1:
        graphs.pop()
        desk.call("undo")
        assert desk.call("read_graph") == graphs[-1]
    assert names(desk.call("search_nodes", query="dusk")) == []
    assert (desk.root / "world.yaml").read_bytes() == text


def test_a_deleted_entity_is_not_confused_with_a_later_namesake(build):
    desk = build()
    desk.call("create_entities", entities=[entity("Bob", "first")])
    desk.call("delete_entities", entityNames=["Bob"])
    desk.call("create_entities", entities=[entity("bob", "second")])
    desk.call("undo", revision=2)
    assert desk.call("read_graph")["entities"] == [entity("Bob", "first"), entity("bob", "second")]


def test_search_follows_a_file_that_changes(build):
    desk = build(LORE)
    assert names(desk.call("search_nodes", query="scar")) == ["Aldric Vane"]
    desk.write({"world.yaml": "entities: [{name: Oscar}, {name: Aldric Vane}]"})
    assert names(desk.call("search_nodes", query="scar")) == ["Oscar"]


def test_what_is_written_takes_the_worlds_default_secrecy(build):
    desk = build(LORE, "writes: {secret: true}")
    public = desk.world.viewed_as(tier="public")
    before = public.call("read_graph")
    desk.call("create_entities", entities=[entity("Mira")])
    desk.call("add_observations", observations=[{"entityName": "Owls", "contents": ["Plot."]}])
    desk.call("create_relations", relations=[relation("Owls", "fears", "Aldric Vane")])
    assert public.call("read_graph") == before
    assert names(desk.call("search_nodes", query="plot")) == ["Owls"]


def test_adding_to_a_secret_entity_does_not_show_it(build):
    desk = build(LORE)
    desk.call("add_observations", observations=[{"entityName": "The Veil", "contents": ["Plot."]}])
    assert names(desk.world.viewed_as(tier="public").call("read_graph")) == ["Aldric Vane", "Owls"]


def test_a_world_that_reviews_writes_reviews_these(build):
    desk = build("", "writes: {propose: true}")
    assert "accepts" in desk.call("create_entities", entities=[entity("Mira")])["note"]
    assert names(desk.call("read_graph")) == []


def test_another_setting_has_a_graph_of_its_own(build):
    desk = build(LORE, "settings: [main, mirror]")
    desk.call("create_entities", entities=[entity("Mira")], setting="mirror")
    assert names(desk.call("read_graph", setting="mirror")) == ["Mira"]
    assert "Mira" not in names(desk.call("read_graph"))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"name": "A", "entityType": "t"}, r"entities\[0\].observations"),
        (entity(7), r"entities\[0\].name"),
        (entity("\ud83d"), "[Uu]nicode"),
    ],
)
def test_a_bad_call_says_where_and_writes_nothing(build, given, message):
    desk = build()
    with pytest.raises(LoreError, match=message):
        desk.call("create_entities", entities=[given, entity("B")])
    with World.open(desk.root) as again:
        assert names(again.call("read_graph")) == []
