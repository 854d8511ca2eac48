import shutil

import pytest
from typer.testing import CliRunner

from lore_engine.cli.main import app
from tests.formats.books.making import hits, novelwriter, scenes, shelve, who_finds
from tests.story.outlines import keys, outline_of

NOVEL = [
    "#! The Salt Road\n\nBy a walrus",
    "# Ebb\n\nAn epigraph.\n\n## The Storm\n@pov: mira\n@location: Orr\n%Synopsis: A narwhal",
    "### Arrival\n@char: Tam, Mira\n\n% pov: a dugong\nMira _ran_.[footnote:a] <<\n\n#### Later\n\nA [b]heron[/b].",
    "### Leaving\n@pov: Tam\n\nTam left.\n\n##! Letters\n\nDear Tam.\n\n## The Calm\n\nTam slept.",
]
ROOTS = {
    "NOVEL": NOVEL,
    "CHARACTER": ["# Mira Vane\n@tag: Mira | Wren\n%Short: A manatee\nA pilot.\n\n# Tam Reed\n@tag: Tam"],
    "WORLD": ["# Orr\n@tag: Orr"],
    "PLOT": ["# Twist\nAn otter."],
    "ARCHIVE": ["### Old\nA beaver."],
    "TRASH": ["### Gone\nA squid."],
}


def test_headings_give_chapters_and_keywords_give_keys(desk):
    assert shelve(desk, novelwriter(ROOTS), "Salt")["warnings"] == []
    assert scenes(desk) == [
        ("chapter 1 scene 1", "Arrival", "Mira ran."),
        ("chapter 1 scene 2", "Leaving", "Tam left."),
        ("interlude", "Letters", "Dear Tam."),
        ("chapter 2", "The Calm", "Tam slept."),
    ]
    first, second = map(keys, outline_of(desk).scenes[:2])
    assert (first["pov"], first["where"], set(first["present"])) == (
        "Mira Vane",
        "Orr",
        {"Mira Vane", "Tam Reed"},
    )
    assert (second["pov"], second["where"]) == ("Tam Reed", "Orr")


@pytest.mark.long
def test_notes_are_entities_or_the_authors(desk):
    shelve(desk, novelwriter(ROOTS | {"NOVEL": [*NOVEL, "### Cut\nAn inactive mink."]}), "Salt")
    assert {
        who_finds(desk, word)
        for word in ("walrus", "narwhal", "dugong", "manatee", "otter", "beaver", "mink")
    } == {"author"}
    assert {who_finds(desk, word) for word in ("squid", "shark")} == {"nobody"}
    assert {who_finds(desk, word) for word in ("heron", "pilot")} == {"all"}
    assert (hits(desk.world, "Wren")[0]["name"], hits(desk.world, "Wren")[0]["type"]) == (
        "Mira Vane",
        "Person",
    )
    assert not hits(desk.world.viewed_as(upto="chapter 1"), "pilot")


def test_a_finding_cites_the_chapter(desk):
    files = {
        "lore.yaml": "chapters: [Salt]",
        "tam.yaml": "entities: [{name: Tam Reed, died: before chapter 1}]",
    }
    desk.write(novelwriter(ROOTS) | files)
    output = CliRunner().invoke(app, ["check", "--world", str(desk.root)]).output
    assert "Salt/nwProject.nwx, chapter 1" in output
    assert "nwProject.nwx:1" not in output


def test_a_secret_project_hides_its_sheets_too(desk):
    shelve(desk, novelwriter(ROOTS), "Salt", "secret: true")
    assert {who_finds(desk, word) for word in ("heron", "pilot", "Wren")} == {"author"}


def test_a_real_project(desk, shared):
    shutil.copytree(shared / "data/manuscript/novelwriter", desk.root / "sample")
    assert shelve(desk, {}, "sample")["warnings"] == []
    (scene,) = outline_of(desk).find("We Found John!")
    assert keys(scene) == {"pov": "John Smith", "present": ["John Smith"], "where": "Mars"}
