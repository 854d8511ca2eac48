import pytest

from lore_engine import LoreError, World

SHIP = """
template: {id: ship, noun: ship}
fields:
  - {name: code, unique: true, required: true}
  - {name: masts, type: int, default: 1}
  - {name: cargo}
  - {name: port, type: ref}
  - {name: secrecy}
relations: [{name: OWNED_BY}]
npc_knowledge: {field_overrides: [{field: cargo, min_tier: inner_circle}]}
tools: [list_ships, get_ship, add_ship, log_ship]
"""
STORM = """
template: {id: storm, noun: storm}
log:
  time: at
  properties: [{name: ship, type: ref}, {name: at, type: time_ref}, {name: lost, type: int}]
tools: [list_storms, log_storm]
"""
TEMPLATES = {"templates/ship.yaml": SHIP, "templates/storm.yaml": STORM}
FLEET = "template: ship\ninstances:\n  - {code: S-1, masts: 2, cargo: silk, port: Dunmouth}\n"
GALE = "template: storm\nevents:\n  - {ship: S-1, at: 390, lost: 2}\n"


@pytest.fixture
def harbour(desk):
    assert desk.write({"lore.yaml": "calendar: {now: 400}"} | TEMPLATES)["errors"] == []
    return desk


def rows(world, noun):
    found = world.call(f"list_{noun}s")[f"{noun}s"]
    return [{key: value for key, value in row.items() if key != "sources"} for row in found]


def assert_survives_a_rebuild(desk):
    calls = ("list_ships", "list_storms", "find_ontology_violations")

    def answers(world):
        return [*map(world.call, calls), rows(world.viewed_as(tier="public"), "ship")]

    before = answers(desk.world)
    desk.world.close()
    for path in desk.root.glob("lore.db*"):
        path.unlink()
    with World.open(desk.root) as rebuilt:
        assert rebuilt.ingest()["errors"] == []
        assert answers(rebuilt) == before


def upload(desk, name, text):
    desk.world._engine.writer.upload(name, text.encode())


def through_tools(desk):
    desk.call("add_ship", code="S-1", masts=2, cargo="silk", port="Dunmouth")
    desk.call("log_storm", ship="S-1", at="390", lost=2)


WAYS_IN = {
    "yaml": lambda desk: desk.write({"fleet.yaml": FLEET, "gale.yaml": GALE}),
    "csv": lambda desk: desk.write(
        {
            "all.csv": "template,code,masts,cargo,port,ship,at,lost\nship,S-1,2,silk,Dunmouth,,,\nstorm,,,,,S-1,390,2\n"
        }
    ),
    "upload": lambda desk: (upload(desk, "fleet.yaml", FLEET), upload(desk, "gale.yaml", GALE)),
    "tools": through_tools,
}


@pytest.mark.parametrize("way", WAYS_IN)
def test_every_way_in_gives_the_same_rows(harbour, way):
    WAYS_IN[way](harbour)
    ship = {"id": "ship_S-1", "name": "S-1", "code": "S-1", "masts": 2, "cargo": "silk", "port": "Dunmouth"}
    assert rows(harbour.world, "ship") == [ship]
    assert [(row["ship"], row["lost"]) for row in rows(harbour.world, "storm")] == [("S-1", 2)]
    assert_survives_a_rebuild(harbour)


def test_identical_entries_are_each_counted(harbour):
    twice = GALE + "  - {ship: S-1, at: 390, lost: 2}\n"
    harbour.write({"gale.yaml": f"{twice}---\n{GALE}", "copy.yaml": GALE})
    for _ in range(2):
        harbour.call("log_storm", ship="S-1", at="390", lost=2)
    assert harbour.call("list_storms")["total"] == 6
    harbour.call("undo")
    harbour.write({"gale.yaml": twice})
    assert harbour.call("list_storms")["total"] == 4
    assert_survives_a_rebuild(harbour)


@pytest.mark.parametrize(
    ("item", "complaint"),
    [
        ("{code: S-2, masts: many}", "give a whole number"),
        ("{code: S-2, masts: [1, 2]}", "takes one value"),
        ("{code: S-2, mast: 2}", "masts"),
        ("{masts: 2}", "has no `code`"),
        ("{code: S-1}", "also on line 3"),
        ("{code: S-2, secrecy: nobel}", "noble"),
        ("{code: S-2, relations: [{type: OWNED_BI, to: Ann}]}", "OWNED_BY"),
    ],
)
def test_a_bad_instance_is_an_error_and_nothing_of_its_file_is_written(harbour, item, complaint):
    (error,) = harbour.write({"fleet.yaml": f"{FLEET}  - {item}\n"})["errors"]
    assert "fleet.yaml:4" in str(error)
    assert complaint in str(error)
    assert rows(harbour.world, "ship") == []


@pytest.mark.parametrize("arguments", [{"code": "S-1"}, {"code": "S-2", "secrecy": "nobel"}])
def test_a_bad_call_writes_nothing(harbour, arguments):
    harbour.write({"fleet.yaml": FLEET})
    with pytest.raises(LoreError, match=r"exists already|noble"):
        harbour.call("add_ship", **arguments)
    assert not (harbour.root / "lore-journal.yaml").exists()


def test_an_update_replaces_only_what_it_gives_and_can_be_undone(harbour):
    harbour.write({"fleet.yaml": FLEET})
    (before,) = rows(harbour.world, "ship")
    harbour.call("log_ship", code="S-1", cargo="tea", port="Eastwick")
    assert rows(harbour.world, "ship") == [before | {"cargo": "tea", "port": "Eastwick"}]
    assert harbour.world.viewed_as(tier="noble").call("search_lore", query="tea")["hits"] == []
    harbour.call("undo")
    assert rows(harbour.world, "ship") == [before]
    harbour.call("log_ship", code="S-1", masts=3, port="Dunmouth")
    assert rows(harbour.world, "ship") == [before | {"masts": 3}]
    assert_survives_a_rebuild(harbour)


def test_an_update_does_not_expose_an_instance_whose_file_is_gone(harbour):
    harbour.write({"fleet.yaml": FLEET.replace("masts: 2", "secrecy: noble")})
    harbour.call("log_ship", code="S-1", masts=3)
    harbour.write({"fleet.yaml": None})
    viewer = harbour.world.viewed_as(tier="public")
    assert viewer.call("lookup", query="S-1")["matches"] == rows(viewer, "ship") == []
    assert not viewer.call("entity_context", name="ship_S-1")["found"]


def test_a_proposal_is_not_canon(harbour):
    harbour.write({"lore.yaml": "calendar: {now: 400}\nwrites: {propose: true}"})
    through_tools(harbour)
    assert rows(harbour.world, "ship") == rows(harbour.world, "storm") == []
    assert_survives_a_rebuild(harbour)


def test_an_amended_field_stays_restricted(harbour):
    harbour.write({"fleet.yaml": FLEET.replace("masts: 2", "secrecy: noble")})
    context = harbour.call("entity_context", name="S-1", itemize=True)
    listed = [one for part in context.values() if isinstance(part, list) for one in part]
    (cargo,) = (one for one in listed if isinstance(one, dict) and one.get("value") == "silk")
    harbour.call("amend_fact", id=cargo["id"], value="tea")
    for tier, seen in (("noble", None), ("inner_circle", "tea")):
        assert (
            harbour.world.viewed_as(tier=tier).call("entity_context", name="S-1")["properties"].get("cargo")
            == seen
        )
    assert_survives_a_rebuild(harbour)
