"""A world that is exported as YAML and ingested into an empty one gives the same answers."""

import os
import shutil
from itertools import count

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from lore_engine import World
from lore_engine.export.yaml import world as yaml_world
from tests import worlds
from tests.conftest import Desk
from tests.ingest.images.pictures import picture
from tests.secrets.plots import Plotter, staged
from tests.secrets.questions import Asker
from tests.secrets.test_non_interference import SEEDS, offered, viewer_of
from tests.templates.test_instances import FLEET, SHIP
from tests.worlds import answer

PUBLIC = {"tier": "public"}
PAGED = ("observations", "values", "dated", "facts", "passages")
STEP = int(os.environ.get("LORE_TEST_NOTES_STEP", "24"))
"""Every so-manyth note of the vault is tried. 1 tries them all."""


def keys_of(viewer):
    return {"character": viewer.character, "at": viewer.at, "tier": viewer.tier}


def unsourced(result):
    """Less its sources, and the URLs that each world signs with its own key."""
    if isinstance(result, dict):
        return {key: unsourced(value) for key, value in result.items() if key not in ("sources", "url")}
    return list(map(unsourced, result)) if isinstance(result, list | tuple) else result


def whole_answer(world, tool, arguments):
    """Sources take up room, so they decide where a long profile is cut into pages."""
    result = answer(world, tool, **arguments)
    if "relations" in result and "entities" in result:  # A memory graph comes in the order of its sources.
        return {key: sorted(map(str, part)) for key, part in result.items()}
    while tool in ("entity_context", "state_at") and "next_cursor" in result:
        page = world.call(tool, **arguments | {"cursor": result.pop("next_cursor")})
        for key, part in page.items():
            result[key] = result.get(key, []) + part if key in PAGED else part
        result["facts"].sort(key=lambda fact: fact["id"])
    return result


def viewed(world, viewer):
    return world.viewed_as(**viewer) if viewer else world


def assert_same(ours, theirs, calls, viewers=({},)):
    for viewer in viewers:
        given, due = (
            [unsourced(whole_answer(world, tool, arguments)) for tool, arguments in calls]
            for world in (viewed(theirs, viewer), viewed(ours, viewer))
        )
        for call, got, wanted in zip(calls, given, due, strict=True):
            assert got == wanted, (call, viewer)


def about_all(world, every=1, time=None):
    """Calls that reach every claim of every so-manyth entity."""
    calls = [
        ("list_worlds", {}),
        ("find_facts", {"limit": 40}),
        ("timeline", {"limit": 40}),
        ("list_lineage", {}),
    ]
    page, ids = {"next_cursor": "0"}, []
    while "next_cursor" in page:
        page = world.call("find_entities", limit=200, cursor=page["next_cursor"])
        ids += [entity["id"] for entity in page["entities"]]
    for name in ids[::every]:
        calls += [("entity_context", {"name": name, "itemize": True})]
        calls += [("state_at", {"entity": name, "at_time": time})] if time else []
    return calls


def findings(world):
    return sorted((found["id"], found["rule"]) for found in worlds.findings(world))


@pytest.fixture
def copied(lore, tmp_path):
    """Exports a world, and opens the copy."""
    numbers, opened = count(), []

    def copied(root, *viewer, file=""):
        folder = tmp_path / f"copy{next(numbers)}"
        outcome = lore("export", "--world", root, "--format", "yaml", "--out", folder / file, *viewer)
        assert outcome.code == 0, outcome.err
        opened.append(world := World.open(folder))
        assert world.ingest()["errors"] == []
        return world

    yield copied
    for world in opened:
        world.close()


@pytest.mark.long
@pytest.mark.parametrize("file", ["", "all.yaml"])
def test_the_sample_world(mardonari, copied, file, tmp_path):
    ours, theirs = mardonari.world, copied(mardonari.root, file=file)
    calls = about_all(ours, 7 if file else 10, "381 TA")
    calls += [(name, {}) for name in offered(ours) if name.startswith("list_")]
    assert "  passages:\n  - " in "".join(path.read_text("utf-8") for path in tmp_path.glob("copy0/*.yaml"))
    calls += [("search_lore", {"query": "the night at the keep"})]
    calls += [("search_lore", {"query": "guild loan"}), ("lookup", {"query": "aldrik"})]
    assert "list_missions" in dict(calls)
    assert_same(ours, theirs, calls, [{}, PUBLIC, {"character": "yara", "at": "425 TA"}, {"tier": "mythic"}])
    assert findings(theirs) == findings(ours) != []


@pytest.mark.long
@pytest.mark.parametrize("seed", SEEDS[::6])
def test_worlds_full_of_secrets(seed, tmp_path, copied):
    plot = Plotter(seed).plot()
    viewer = viewer_of(plot)
    with staged(plot, tmp_path / "plot") as ours:
        for entity in ("cy", "moths", "heist_H-1", "tithe_T-1"):
            for to in ("ann", "tier:noble"):
                answer(ours, "reveal", id=entity, to=to, at="40 TA")
        for fact in ours.call("find_facts")["facts"][::4]:
            answer(ours, "reveal", id=fact["id"], to="owls", at="30 TA")
        theirs = copied(tmp_path / "plot")
        calls = Asker(seed).calls(offered(ours.viewed_as(tier="public")), each=2) + about_all(ours)
        assert_same(ours, theirs, calls, [{}, keys_of(viewer), {"character": "ann"}, {"tier": "noble"}])
        assert findings(theirs) == findings(ours)


def test_words_for_kin_keep_their_genders(build, copied):
    tree = "source_type: family_tree\nmembers: [{name: Di, mother: Ann, husband: Ed}, Ann, Ed]"
    ties = "subject,relation,object\nBo,father of,Cy\nCy,daughter of,Bo\nFay,has aunt,Gil\n"
    desk = build("entities: [Bo, Cy, Fay, Gil]", tree_yaml=tree, ties_csv=ties)
    for copy in (copied(desk.root), copied(desk.root, "--tier", "public")):
        genders = [
            copy.call("find_entities", where={"gender": one})["entities"] for one in ("male", "female")
        ]
        assert [[one["id"] for one in found] for found in genders] == [["bo", "ed"], ["ann", "cy", "gil"]]


@pytest.mark.long
def test_worlds_whose_names_collide(tmp_path, copied):
    numbers = count()

    @settings(max_examples=4)
    @given(st.lists(worlds.edits, min_size=3, max_size=5))
    def check(edits):
        desk = Desk(tmp_path / f"world{next(numbers)}")
        desk.write({"lore.yaml": worlds.CONFIGS[0]} | {name: text for name, text in edits if text})
        assert unsourced(worlds.everything(copied(desk.root))) == unsourced(worlds.everything(desk.world))
        desk.world.close()

    check()


@pytest.mark.long
def test_what_revisions_have_done(build, copied, lore):
    desk = build(
        """
        entities:
          - {id: ann, name: Ann, born: 300, died: 290, aliases: [{value: Moth, secret: true}]}
          - {id: bo, name: Bo, stats: {might: 3, tools: [saw]}, title: {value: Lord, confidence: 0.5, by: Ann}}
          - {id: bo_2, name: Old Bo, title: Exile}
        facts:
          - {subject: Moth, relation: KILLED, object: bo_2, at: 310, quote: In the dark.}
          - {subject: ann, relation: KNOWS, object: bo}
          - {subject: bo, relation: CHILD_OF, object: Nobody Known, believed_by: [ann]}
        """,
        "calendar: {now: 320}\nsettings: [{id: here}, {id: there, name: The Far Side, calendar: gregorian}]",
        far_yaml="setting_id: there\nentities: [{name: Cy, born: 1970-06-01}]",
        echo_yaml="facts: [{subject: Moth, relation: KILLED, object: bo_2, at: 310, quote: By night.}]",
    )
    desk.call("merge_entities", keep="bo", drop="bo_2")
    desk.call("retract_facts", ids=[desk.call("find_facts", relation="KNOWS")["facts"][0]["id"]])
    desk.call("set_now", time="350")
    desk.call("record_facts", facts=[{"subject": "bo", "relation": "OWES", "object": "ann"}], propose=True)
    mistake = desk.call("find_anachronisms")["violations"][0]["id"]
    assert lore("review", "accept", mistake, "--reason", "Time travel.", "--world", desk.root).code == 0

    calls = [("list_worlds", {}), ("find_facts", {}), ("entity_context", {"name": "Cy", "setting": "there"})]
    calls += [("entity_context", {"name": name}) for name in ("ann", "Moth", "Nobody Known")]
    for file in ("", "all.yaml"):
        theirs = copied(desk.root, file=file)
        assert_same(desk.world, theirs, calls, [{}, PUBLIC, {"character": "ann"}])
        assert findings(theirs) == findings(desk.world)
        assert mistake not in dict(findings(theirs))
        merged, due = (world.call("entity_context", name="bo_2") for world in (theirs, desk.world))
        assert unsourced(merged) == unsourced(due) | {"aliases": ["Old Bo", "bo_2"]}


def test_keys_and_texts_that_our_yaml_would_misread(build, copied):
    desk = build(
        ann_md="""\
        ---
        birth: one wet spring
        valid_from: No
        aliasses: ["null", "0212", "[[x"]
        known_by: "a: b, #c"
        ---
        She knows [[Bo|him]].\u2028😀

        ## Secret
            She is Bo's spy.
        """,
        memory_jsonl='{"type":"entity","name":"Bo","entityType":"person","observations":[" padded\\r\\n\\n"],'
        '"metadata":{"hidden":1}}\n{"type":"relation","from":"Bo","to":"ann","relationType":"works with"}',
    )
    assert_same(desk.world, copied(desk.root, file="all.yaml"), about_all(desk.world), [{}, PUBLIC])


def test_a_file_brings_its_calendar_into_a_world_fresh_from_init(build, export, lore, tmp_path):
    build("entities: [{name: Ann, born: 5 BF}]", "calendar: {eras: [{id: before, short: BF}]}")
    assert lore("init", tmp_path / "new").code == 0
    export("yaml", "new/old.yaml")
    with World.open(tmp_path / "new") as world:
        assert world.call("entity_context", name="Ann")["properties"] == {"born": "before.year_5"}


def test_images_go_with_a_folder(desk, copied, tmp_path):
    images = """
    entities: [Ann]
    images:
      - {file: red.png, entity: Ann, caption: At home, tags: [portrait], era: 10}
      - {file: the-traitor.png, entity: Ann, caption: At work, secret: true}
    """
    assert desk.write({"a.yaml": images, "red.png": picture("red"), "the-traitor.png": picture("blue")})["ok"]

    def shown(world):
        return unsourced(world.call("recall_images", entity_id="ann"))

    theirs, public = copied(desk.root), desk.world.viewed_as(tier="public")
    assert shown(theirs) == shown(desk.world)
    assert (
        shown(theirs.viewed_as(tier="public"))
        == shown(copied(desk.root, "--tier", "public"))
        == shown(public)
    )
    assert [path.read_bytes() for path in (tmp_path / "copy1" / "images").iterdir()] == [picture("red")]


@pytest.mark.long
def test_long_lists_are_split(build, copied, monkeypatch, tmp_path):
    desk = build(facts_csv="subject,relation,object\n" + "".join(f"p{n},KNOWS,q{n}\n" for n in range(450)))
    monkeypatch.setattr(yaml_world, "PART_SIZE", 100)
    assert copied(desk.root).call("find_facts")["total"] == 450
    parts = sorted((tmp_path / "copy0").glob("facts*.yaml"))
    assert [len(yaml.safe_load(part.read_bytes())["facts"]) for part in parts] == [200, 200, 50]


@pytest.mark.long
@pytest.mark.parametrize("seed", SEEDS[1::5])
def test_a_viewers_export_is_the_world_as_they_know_it(seed, tmp_path, copied):
    plot = Plotter(seed).plot()
    viewer = viewer_of(plot)
    flags = ["--tier", viewer.tier] if viewer.tier else ["--as", viewer.character]
    with staged(plot, tmp_path / "plot") as whole:
        ours = whole.viewed_as(**keys_of(viewer))
        theirs = copied(tmp_path / "plot", *flags, *(["--at", viewer.at] if viewer.at else []))
        assert_same(ours, theirs, [("find_facts", {"limit": 500}), ("timeline", {})])
        if total := ours.call("list_tithes").get("total"):
            assert theirs.call("list_tithe")["total"] == total
    text = "".join(path.read_text("utf-8") for path in (tmp_path / "copy0").rglob("*.yaml"))
    assert [mark for mark in ("secre", "believed_by", "known_by", "min_tier", "quote") if mark in text] == []


def test_a_real_family_tree(shared, desk, copied):
    shutil.copy(shared / "data" / "gedcom" / "Lord_of_the_Rings_Family_Tree.ged", desk.root)
    assert desk.write({})["errors"] == []
    assert_same(desk.world, copied(desk.root), about_all(desk.world, 3))


def test_a_real_vault_and_its_calendar(shared, desk, copied, lore):
    vault = shared / "data" / "vault" / "thellade"
    for note in sorted(vault.rglob("*.md"))[::STEP]:
        desk.root.joinpath(name := note.relative_to(vault)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(note, desk.root / name)
    shutil.copyfile(shared / "data" / "calendar" / "harptos-plugin-data.json", desk.root / "dates.json")
    assert desk.write({"lore.yaml": "calendar: {file: dates.json}"})["errors"] == []
    calls = [*about_all(desk.world, 4), ("search_lore", {"query": "the king's war"})]
    assert len(calls) > 20
    assert_same(desk.world, copied(desk.root), calls, [{}, PUBLIC])


def test_passages_as_people_write_them(build):
    desk = build("""
        entities:
          - {id: vex, secret: true}
          - id: ann
            passages:
              - Keeps owls.
              - {value: Has a friend., headings: [Life, Friends], links: vex}
              - {value: Spies., secret: noble}
    """)

    def read(world):
        return [(one["heading"], one["text"]) for one in world.call("entity_context", name="ann")["passages"]]

    assert read(desk.world) == [("", "Keeps owls."), ("Life > Friends", "Has a friend."), ("", "Spies.")]
    assert read(desk.world.viewed_as(tier="public")) == [("", "Keeps owls.")]
    errors = desk.write({"bad.yaml": "entities: [{id: bo, passages: [{value: Hush., secrte: true}]}]"})[
        "errors"
    ]
    assert 'did you mean "secret"' in str(errors)


def test_a_template_still_governs_its_instances(desk, copied, tmp_path):
    desk.write({"lore.yaml": "", "templates/ship.yaml": SHIP, "fleet.yaml": FLEET})
    copy = copied(desk.root)

    def shown():
        return set(copy.viewed_as(**PUBLIC).call("entity_context", name="S-1")["properties"])

    assert shown() == {"code", "masts"}
    stricter = SHIP.replace("field_overrides: [", "field_overrides: [{field: masts, min_tier: noble}, ")
    (tmp_path / "copy0/templates/ship.yaml").write_text(stricter)
    copy.ingest()
    assert shown() == {"code"}
