"""A mark of secrecy means the same in every format."""

import json
from base64 import b64encode

import pytest

from lore_engine.formats.config import read_config
from lore_engine.formats.context import Context
from lore_engine.formats.registry import format_of
from lore_engine.formats.secrecy.files import path_audience
from lore_engine.model.claim import claim_keys
from lore_engine.model.problem import Problems
from lore_engine.model.secrecy import AUTHOR_ONLY, EVERYBODY, Audience, Grant
from tests.formats.test_lorebook import picture as card
from tests.formats.test_workbook import saved, workbook
from tests.ingest.images.pictures import captions, picture

NOBLE = Audience([frozenset([Grant(tier="noble")])])
BOOK = {"entries": [{"keys": ["wax"], "comment": "Orsk", "content": "A chandler."}]}
CARD = {"name": "Orsk", "first_mes": "Hello.", "description": "A chandler."}
SOURCES = {
    "md": "---\nname: Orsk\n---\nA chandler.",
    "txt": "Orsk is a chandler.",
    "yaml": "entities: [{name: Orsk, job: chandler}]\nfacts: [{subject: Wick, relation: KNOWS, object: chandler}]",
    "json": json.dumps({"entities": [{"name": "Orsk", "job": "chandler"}]}),
    "book.json": json.dumps(BOOK),
    "jsonl": json.dumps(
        {"type": "entity", "name": "Orsk", "entityType": "a", "observations": ["A chandler."]}
    ),
    "csv": "name,job\nOrsk,chandler",
    "tsv": "name\tjob\nOrsk\tchandler",
    "xlsx": saved(workbook(Cast=[["Name", "Job"], ["Orsk", "chandler"]])),
    "ged": "0 HEAD\n0 @I1@ INDI\n1 NAME Orsk\n1 OCCU chandler\n0 TRLR",
    "png": card(chara=b64encode(json.dumps(CARD).encode()).decode()),
}
CONFIG = "chapters: ['*.txt']\nnotes: {secret: {folders: [Prep]}}"


def told(world):
    """All that a viewer is told of Orsk."""
    calls = {"entity_context": {"name": "Orsk"}, "search_lore": {"query": "chandler"}, "find_facts": {}}
    answers = {tool: world.call(tool, **arguments) for tool, arguments in calls.items()}
    return json.dumps([answers["entity_context"], answers["search_lore"]["hits"], answers["find_facts"]])


def public(desk):
    return desk.world.viewed_as(tier="public")


@pytest.mark.parametrize("ending", SOURCES)
def test_a_path_hides_every_format(desk, ending):
    hiding = [
        "GM/reeve",
        "Act 1/Prep/weir",
        "Dungeon Master/ford",
        "secrets",
        "DM session 3",
        "cast (private)",
    ]
    for stem in [*hiding, "The Secret Garden"]:
        name = f"{stem}.{ending}"
        assert desk.write({"lore.yaml": CONFIG, name: SOURCES[ending]})["errors"] == []
        assert "chandler" in told(desk.world), name
        assert ("chandler" in told(public(desk))) == (stem not in hiding), name
        desk.write({name: None})


@pytest.mark.parametrize(
    ("path", "audience"),
    [
        ("GM/Act 1/", AUTHOR_ONLY),
        ("Court/", NOBLE),
        ("Court/a.csv", NOBLE),
        ("Book/last.md", NOBLE),
        ("Book/", EVERYBODY),
        ("gamemaster_handouts.xlsx", AUTHOR_ONLY),
        ("GMs/a.md", AUTHOR_ONLY),
        ("Secret plans.md", AUTHOR_ONLY),
        ("upload:secrets.csv", AUTHOR_ONLY),
        ("Secret Door.md", EVERYBODY),
        ("Dogma/Admiral.md", EVERYBODY),
        ("art/x7gm2k.png", EVERYBODY),
        ("Master of the Game.md", EVERYBODY),
    ],
)
def test_the_audience_of_a_path(path, audience):
    rules = "chapters: [{path: Book/last.md, secret: noble}]\n"
    rules += "notes: {secret: {folders: [{path: Court, secret: noble}]}}"
    assert path_audience(path, read_config(rules)) == audience


def read(path, ending, **context):
    config, data = read_config(CONFIG), SOURCES[ending]
    batch = format_of(path, config).read(
        data if isinstance(data, bytes) else data.encode(), Problems(path), Context(config, **context)
    )
    claims = [claim for claim in batch.claims if claim.predicate != "lore_path"]
    # A scene says which file it is in.
    claims = [one._replace(object="") if one.predicate == "lore_scene" else one for one in claims]
    return claim_keys(claims), [(claim.terms.audience, claim.terms.imposed) for claim in claims]


@pytest.mark.parametrize("ending", SOURCES)
def test_a_file_that_is_kept_secret_reads_as_it_does_in_a_secret_folder(ending):
    kept = read(f"Open/a.{ending}", ending, kept_for=AUTHOR_ONLY)
    assert kept == read(f"Prep/a.{ending}", ending) != read(f"Open/a.{ending}", ending)


@pytest.mark.parametrize("path", ["GM/a.yaml", "Prep/a.json", "secrets.yaml", "GM notes.csv", "DM tree.ged"])
def test_these_paths_leave_the_keys_that_journals_hold(path):
    ending = path.rpartition(".")[2]
    assert read(path, ending)[0] == read(f"a.{ending}", ending)[0]


def test_in_a_file_named_secrets_an_entry_may_say_who_knows(build):
    secrets = """
        entities:
          - {id: orsk, aliases: [{value: The Moth, secret: noble}]}
          - {name: Cellar, size: small, secret: noble}
          - {name: Tunnel}
        facts:
          - {subject: The Moth, relation: OWNS, object: Cellar}
          - {subject: Orsk, relation: KILLED, object: Reeve}
        """
    desk = build("entities: [Orsk]", secrets_yaml=secrets)
    noble = desk.world.viewed_as(tier="noble")
    assert [one["id"] for one in public(desk).call("find_entities")["entities"]] == ["orsk"]
    assert {one["id"] for one in noble.call("find_entities")["entities"]} == {"orsk", "cellar"}
    assert [fact["relation"] for fact in noble.call("find_facts")["facts"]] == ["OWNS"]
    assert public(desk).call("find_facts")["facts"] == []


KEYS = ["gm_notes", "GM notes", "DMNotes", "Game Master Notes", "dungeonmaster", "🔒 Secret aim", "true_name"]
KEY_RULE = "notes: {secret: {keys: [true_name]}}"


@pytest.mark.parametrize("key", KEYS)
def test_a_key_hides_in_every_format(desk, key):
    def entity(name):
        return {"name": name, "job": "smith", key: "lich"}

    files = {
        "A.md": f"---\njob: smith\n{key}: lich\n---",
        "b.yaml": f"entities: [{{name: B, job: smith, {key}: [lich]}}]",
        "c.json": json.dumps({"entities": [entity("C")]}),
        "d.csv": f"name,job,{key}\nD,smith,lich",
        "e.xlsx": saved(workbook(Cast=[["name", "job", key], ["E", "smith", "lich"]])),
        "f.json": json.dumps({"source_type": "family_tree", "members": [entity("F")]}),
        "g.json": json.dumps({"entities": [{"name": "G", "job": "smith", "stats": {"deep": {key: "lich"}}}]}),
    }
    report = desk.write({"lore.yaml": KEY_RULE} | files)
    assert report["errors"] == []
    desk.call("record_facts", entities=[entity("H")])
    for name in "ABCDEFGH":
        assert "lich" in str(desk.call("entity_context", name=name)), name
        assert public(desk).call("entity_context", name=name)["properties"] == {"job": "smith"}, name


def test_a_rule_for_a_key_that_only_a_table_has_is_no_mistake(desk):
    assert desk.write({"lore.yaml": KEY_RULE, "a.csv": "name,True Name\nOrsk,Ib"})["warnings"] == []


def test_a_secret_key_gives_way_to_a_rule_or_to_its_own_secret(build):
    lore = "entities: [{name: Orsk, secret_door: north, secret_name: {value: Ib, secret: noble}, gm: lich}]"
    desk = build(lore, "notes: {secret: {keys: [{name: secret_door, secret: false}]}}")
    seen = desk.world.viewed_as(tier="noble").call("entity_context", name="Orsk")["properties"]
    assert seen == {"secret_door": "north", "secret_name": "Ib"}


def test_a_key_that_says_yes_hides_its_owner(desk):
    files = {
        "a.yaml": """
            entities: [{name: A, spoilers: yes}, {name: B, game_master_only: 1}, {name: C, spoilers: no}]
            facts: [{subject: C, relation: OWNS, object: Knife, gm: true}]
            """,
        "b.csv": "name,Spoilers\nD,x\nE,",
        "c.csv": "subject,relation,object,Spoilers\nC,KILLED,E,yes\nC,KNOWS,E,no",
    }
    assert desk.write(files)["errors"] == []
    assert {one["id"] for one in public(desk).call("find_entities")["entities"]} == {"c", "e"}
    assert [fact["relation"] for fact in public(desk).call("find_facts")["facts"]] == ["KNOWS"]


def test_a_fact_is_hidden_with_a_remark_for_the_author(desk):
    report = desk.write({"a.yaml": "facts: [{subject: Orsk, relation: KNOWS, object: Ib, gm_notes: lich}]"})
    assert "`gm_notes` hides all that it belongs to" in report["warnings"][0]
    assert "lich" in told(desk.world)
    assert "lich" not in told(public(desk))


def test_a_secret_column_hides_the_relation_that_it_stands_for(build):
    desk = build("", "tables: {a.csv: {keys: {secret lover: LOVES}}}", a_csv="name,Secret lover\nOrsk,Ib")
    assert (len(desk.call("find_facts")["facts"]), public(desk).call("find_facts")["facts"]) == (1, [])


def test_a_memory_files_metadata_hides_by_its_keys(build):
    record = {"type": "entity", "name": "Orsk", "entityType": "chandler", "metadata": {"gm_notes": "lich"}}
    desk = build(a_jsonl=json.dumps(record))
    assert "lich" in told(desk.world)
    assert public(desk).call("entity_context", name="Orsk")["found"]
    assert "lich" not in told(public(desk))


@pytest.mark.parametrize(
    "comment", ["{{// a lich}} Sells wax.", "{{//{{user}} is\na lich}} Sells wax.", "Sells wax. {{// a lich"]
)
def test_a_lorebooks_comment_is_the_authors(build, comment):
    book = {"entries": [{"keys": ["wax"], "comment": "Orsk", "content": f"Old. {comment}"}]}
    character = json.dumps(CARD | {"name": "Wren", "description": f"Old. {comment}"})
    wren = card(chara=b64encode(character.encode()).decode())
    desk = build(a_json=json.dumps(book), b_png=wren)
    for name in ("Orsk", "Wren"):
        assert "lich" in str(desk.call("entity_context", name=name))
        passages = public(desk).call("entity_context", name=name)["passages"]
        assert [passage["text"] for passage in passages] == ["Old. Sells wax."]


def test_a_lorebooks_entry_hides_by_its_title(build):
    titles = ["GM notes", "Orsk (secret)", "The Secret Garden"]
    book = {"entries": [{"keys": ["wax"], "comment": title, "content": "Words."} for title in titles]}
    desk = build(a_json=json.dumps(book))
    assert [one["name"] for one in public(desk).call("find_entities")["entities"]] == ["The Secret Garden"]


def test_a_picture_is_as_secret_as_the_path_of_its_file(desk):
    pictures = {"GM/a.png": picture("red"), "b (DM).png": picture("blue"), "art/c.png": picture("green")}
    note = "![[a.png|lair]] ![[b (DM).png|traps]] ![[c.png|face]]"
    listed = "images: [{file: GM/a.png, entity: Ann, caption: listed}]"
    assert desk.write(pictures | {"Ann.md": note, "images.yaml": listed})["errors"] == []
    desk.call("register_image", file="GM/a.png", entity_id="ann", caption="registered")
    assert (len(captions(desk.world)), captions(public(desk))) == (5, ["face"])
    desk.write({"art/c.png": None, "GM/c.png": pictures["art/c.png"]})
    assert captions(public(desk)) == []
    desk.write({"art/c.png": pictures["art/c.png"], "GM/c.png": None})
    assert captions(public(desk)) == ["face"]


@pytest.mark.parametrize(
    ("name", "text", "hiding", "showing"),
    [
        ("a.yaml", "entities: [{name: Orsk, job: chandler, spoilers: @}]", "yes", "no"),
        ("a.csv", "subject,relation,object,Spoilers\nOrsk,KNOWS,chandler,@", "yes", "no"),
        ("secrets.yaml", "entities: [{name: Orsk, job: chandler@}]", "", ", secret: public"),
        ("a.json", json.dumps(BOOK).replace('"comment"', '"name": "Orsk", "comment": "@", "x"'), "GM", "Wax"),
    ],
)
def test_a_mark_follows_its_edits(desk, name, text, hiding, showing):
    for value in (showing, hiding, showing):
        assert desk.write({name: text.replace("@", value)})["errors"] == []
        assert ("chandler" in told(public(desk))) == (value == showing)


def test_an_upload_is_hidden_by_its_name(desk):
    desk.write({"lore.yaml": ""})
    desk.world._engine.writer.upload("GM cast.csv", SOURCES["csv"].encode())
    assert "chandler" in told(desk.world)
    assert "chandler" not in told(public(desk))
