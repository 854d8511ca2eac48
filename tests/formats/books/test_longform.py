import pytest

from tests.formats.books.making import hits, scenes, shelve, who_finds
from tests.story.outlines import keys, outline_of


def index(listed, folder="/", more=""):
    return f"---\nlongform:\n  format: scenes\n  sceneFolder: {folder}\n  scenes: {listed}\n{more}---\nA narwhal.\n"


FILES = {
    "Salt/Index.md": index("[The Storm, [Zenith, Arrival], The Calm, Unwritten]"),
    "Salt/The Storm.md": "---\npov: Mira\n---\n",
    "Salt/Zenith.md": "Mira ran. A heron.",
    "Salt/Arrival.md": "---\nwhere: Orr\n---\nMira came.",
    "Salt/The Calm.md": "Tam slept.",
    "Salt/scratch.md": "A walrus.",
    "Salt/Characters/Mira.md": "A pilot.",
}


@pytest.mark.parametrize("path", ["Salt", "Salt/**", "Salt/Index.md"])
def test_the_index_gives_order_and_chapters(desk, path):
    assert shelve(desk, FILES, path)["warnings"] == []
    assert scenes(desk) == [
        ("chapter 1 scene 1", "Zenith", "Mira ran."),
        ("chapter 1 scene 2", "Arrival", "Mira came."),
        ("chapter 2", "The Calm", "Tam slept."),
    ]
    assert keys(outline_of(desk).scenes[1]) == {"pov": "Mira", "present": ["Mira"], "where": "Orr"}
    assert outline_of(desk).address(outline_of(desk).find("The Storm")) == "chapter 1"
    assert [who_finds(desk, word) for word in ("walrus", "narwhal", "heron")] == ["author", "author", "all"]
    assert hits(desk.world, "pilot")[0]["name"] == "Mira"
    assert hits(desk.world, "heron")[0]["sources"] == ["Salt/Zenith.md:1"]


def test_a_change_of_the_index_alone_is_followed(desk):
    shelve(desk, FILES, "Salt")
    desk.write({"Salt/Index.md": index("[The Calm, scratch, Arrival]")})
    assert [(address, first) for address, _, first in scenes(desk)] == [
        ("chapter 1", "Tam slept."),
        ("chapter 2", "A walrus."),
        ("chapter 3", "Mira came."),
    ]
    assert who_finds(desk, "heron") == "author"


def test_scenes_in_a_folder_of_their_own_take_the_indexs_entry(desk):
    files = {
        "Salt.md": index("[b, a]", "scenes"),
        "scenes/a.md": "A heron.",
        "scenes/b.md": "An egret.",
        "Mira.md": "A pilot.",
    }
    shelve(desk, files, rule="secret: true")
    assert [first for *_, first in scenes(desk)] == ["An egret.", "A heron."]
    assert [who_finds(desk, word) for word in ("heron", "pilot")] == ["author", "all"]


@pytest.mark.parametrize(
    "change",
    [
        {"Salt/The Storm.md": "---\nsecret: true\n---\n"},
        {"Salt/Index.md": index("[Zenith]", more="secret: true\n")},
        {"Salt/Index.md": index("[Zenith")},
        {"Salt/Index.md": ""},
        {"Salt/Index.md": index("[The Calm]").replace("\n", "\r")},
    ],
    ids=["chapter", "index", "broken index", "emptied index", "unlisted"],
)
def test_what_is_above_a_scene_hides_it(desk, change):
    shelve(desk, FILES, "Salt")
    desk.write(change)
    assert who_finds(desk, "heron") == "author"
