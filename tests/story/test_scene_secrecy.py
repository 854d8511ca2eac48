import pytest

from lore_engine.model.secrecy import Viewer
from tests.conftest import Desk
from tests.story.outlines import addresses, keys, outline_of, summary

WORLD = {
    "lore.yaml": """
        chapters: [Book, {path: Book/3.md, secret: true}, {path: Book/1.md, at: 412}]
        sessions: [{path: Play, story: Embers, party: The Lantern Company}]
    """,
    "people.yaml": "entities: [{name: Mira, type: Person}, {name: Orsk, type: Person, secret: true}]",
    "Book/1.md": "---\npov: Mira\npresent: [Orsk]\n---\n# Zephyr\nMira sailed.\n\n***\n\nShe landed. She slept.",
    "Book/2 Orsk Returns.md": "Rain fell.\n\n%% Remember the knife. %%",
    "Book/3.md": "# The Knife\nIt was Orsk.",
    "Play/Session 1.md": "---\nfc-date: 413-05-02\ndate: 2024-03-01\n---\n## Recap\nThey met.\n## Loot\nGold.",
    "Play/Session 1 Prep.md": "An ambush.",
    "Play/Session 2 - The Plan.md": "---\ndate: 2024-03-08\n---\nThey plotted.",
    "Play/Session 3.md": "---\nstatus: planned\n---\nA dragon.",
    "scenes.yaml": """
        scenes:
          - {scene: chapter 1 scene 2, where: Saltmouth}
          - {scene: chapter 1, starts: She slept, dream: true}
          - {scene: chapter 2, where: Vale}
          - {scene: chapter 3, where: Keep}
          - {scene: chapter 4, where: Crypt, secret: true}
    """,
}


@pytest.fixture
def world(desk):
    report = desk.write(WORLD)
    assert (report["errors"], report["warnings"]) == ([], [])
    desk.call("record_facts", scenes=[{"scene": "chapter 2", "where": "Crypt", "secret": True}])
    return desk


def public_outline(desk):
    with desk.world._engine.access.views.snapshot(Viewer(tier="public")) as snapshot:
        return snapshot.view().story.outline


def test_a_scene_has_the_secrecy_of_its_source_and_of_what_it_names(world):
    outline = public_outline(world)
    assert {outline.address([one]): (one.title, keys(one)) for one in outline.scenes[1:]} == {
        "chapter 1 scene 2": (
            "Zephyr",
            {"when": "412", "pov": "Mira", "present": ["Mira"], "where": "Saltmouth"},
        ),
        "chapter 1 scene 3": ("Zephyr", {"when": "412", "pov": "Mira", "present": ["Mira"], "dream": True}),
        "chapter 2": ("", {"where": "Vale"}),
        "session 1": ("", {"when": "413-05-02"}),
        "session 2": ("The Plan", {}),
    }


def test_a_name_that_becomes_secret_or_public_takes_its_statements_along(world):
    world.write({"people.yaml": "entities: [{name: Mira, secret: true}, {name: Orsk, secret: false}]"})
    assert keys(public_outline(world).scenes[0]) == {"when": "412", "present": ["Orsk"]}


def test_a_plan_is_no_played_session(world):
    sessions = [one for one in outline_of(world).scenes if one.campaign == "Embers"]
    assert addresses(world)[-3:] == ["session 1", "session 2", "session 3"]
    assert [(one.planned, one.party) for one in sessions] == [
        (flag, "The Lantern Company") for flag in (False, False, True)
    ]
    for word in ("ambush", "dragon"):
        assert world.call("search_lore", query=word)["hits"]
        assert not world.world.viewed_as(tier="public").call("search_lore", query=word)["hits"]


def test_scenes_are_no_search_hits_and_only_sessions_are_entities(world):
    assert world.call("search_lore", query="Saltmouth Crypt")["hits"] == []
    entities = world.call("find_entities")["entities"]
    assert [one["name"] for one in entities if one["type"] != "Session"] == ["Mira", "Orsk"]


def test_a_link_to_a_session_is_a_finding_only_while_it_has_no_file(world):
    def undefined():
        return [one for one in world.call("find_orphans")["violations"] if one["rule"] == "undefined-entity"]

    world.write({"Wren.md": '---\nfirst_met: "[[Session 1]]"\nlast_seen: "[[Play/Session 9]]"\n---\n'})
    assert len(undefined()) == 1
    world.write({"Play/Session 9.md": "They parted."})
    assert undefined() == []
    world.write({"Play/Session 1.md": None})
    assert len(undefined()) == 1


@pytest.mark.parametrize("name", ["copy/world.yaml", "copy"])
def test_an_export_gives_the_same_scenes_and_secrecy(world, lore, tmp_path, name):
    pin = outline_of(world).pinned("chapter 1 scene 3")
    (tmp_path / name).parent.mkdir(exist_ok=True)
    lore("export", "--world", world.root, "--format", "yaml", "--out", tmp_path / name)
    copy = Desk(tmp_path / "copy")
    assert copy.world.ingest()["errors"] == []
    assert summary(copy) == summary(world)
    assert list(map(keys, public_outline(copy).scenes)) == list(map(keys, public_outline(world).scenes))
    assert outline_of(copy).unpinned(pin) == "chapter 1 scene 3"
    copy.world.close()


def test_a_players_export_has_no_secret_of_a_scene(world, lore, tmp_path):
    world.write({"more.yaml": "scenes: [{scene: chapter 2, when: before The Knife}]"})
    lore("export", "--world", world.root, "--format", "yaml", "--out", "copy.yaml", "--tier", "public")
    text = (tmp_path / "copy.yaml").read_text()
    assert "Saltmouth" in text
    assert [word for word in ("Orsk", "nife", "Crypt", "Keep", "Book/", "session 3") if word in text] == []


def test_a_secret_title_hides_its_whole_chapter(desk):
    text = "---\nwhere: Crypt\n---\n# The Secret Door\nIt opened."
    desk.write({"lore.yaml": "chapters: [Book]", "Book/1.md": text, "Book/2.md": "Rain."})
    assert [one.index for one in public_outline(desk).scenes] == [1]


def test_a_chapter_that_is_cut_short_and_loses_its_mark_stays_hidden(desk):
    text = "# Chapter 1: Canary\n\nIt opened, and behind it lay the vault.\n\nMore was said. #secret\n"
    desk.write({"lore.yaml": "chapters: [Book]", "Book/1.md": text})
    assert desk.write({"Book/1.md": text[:60]})["held"]
    assert public_outline(desk).scenes == []
    assert not desk.world.viewed_as(tier="public").call("search_lore", query="opened")["hits"]


def test_a_backup_restores_what_tools_recorded(world, lore, tmp_path):
    world.call("record_facts", scenes=[{"scene": "session 2", "starts": "plotted", "dream": True}])
    assert lore("backup", "all.zip", "--world", world.root).code == 0
    assert lore("restore", "all.zip", "--world", tmp_path / "copy").code == 0
    copy = Desk(tmp_path / "copy")
    copy.world.ingest()
    assert summary(copy) == summary(world)
    copy.world.close()
