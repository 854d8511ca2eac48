"""Which world a path belongs to, and how one is set up with no questions."""

from contextlib import closing

import docx
import pytest

from lore_engine import LoreError, World
from lore_engine.onboarding.setup import keep_up_secrecy, set_up, world_for

BINDER = """<ScrivenerProject Version="2.0"><Binder><BinderItem UUID="D" Type="DraftFolder"><Title>Draft</Title>
<Children><BinderItem UUID="A" Type="Text"><Title>Chapter 1</Title>
<MetaData><IncludeInCompile>Yes</IncludeInCompile></MetaData></BinderItem></Children></BinderItem></Binder>
</ScrivenerProject>"""


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def found_in(root, word, **viewer):
    with closing(World.open(root)) as world:
        assert world.ingest()["errors"] == []
        asked = world.viewed_as(**viewer) if viewer else world
        return f" {word}" in str(asked.call("search_lore", query=word)["hits"])


def save_word_file(path, text):
    document = docx.Document()
    document.add_paragraph(text)
    document.save(path)


def test_a_manuscript_is_followed_and_its_neighbours_are_left_out(tmp_path):
    save_word_file(book := tmp_path / "Tide.docx", "The heron waited.")
    write(tmp_path, {"Taxes.md": "An otter owes money."})
    saved = book.read_bytes()
    root = world_for(book)
    assert set_up(root)
    assert found_in(root, "heron")
    assert not found_in(root, "otter")
    assert book.read_bytes() == saved
    assert {path.name for path in tmp_path.iterdir()} == {"Tide.docx", "Taxes.md", root.name}
    save_word_file(book, "The marten waited longer.")
    assert (world_for(book), set_up(root)) == (root, False)
    assert found_in(root, "marten")
    assert not found_in(root, "heron")


def test_nothing_is_written_in_a_scrivener_project(tmp_path):
    project, text = tmp_path / "Tide.scriv", "Files/Data/A/content.rtf"
    write(project, {"Tide.scrivx": BINDER, text: r"{\rtf1 The heron waited.}"})
    before = set(project.rglob("*"))
    root = world_for(project)
    assert root == world_for(project / "Tide.scrivx")
    set_up(root)
    assert found_in(root, "heron")
    assert set(project.rglob("*")) == before
    (project / text).unlink()
    World.open(root).close()
    assert not (root / project.name / text).exists()


def test_notes_that_come_to_an_empty_folder_have_their_secrets_found(tmp_path):
    root = world_for(tmp_path / "new")
    assert set_up(root)
    assert not set_up(root)
    write(root, {"Ann.md": "She keeps bees.\n\n## Plot Hooks\nShe is a heron."})
    assert set_up(root)
    assert found_in(root, "heron")
    assert not found_in(root, "heron", tier="public")
    write(root, {"lore.yaml": "setting: mine"})
    assert (set_up(root), (root / "lore.yaml").read_text()) == (False, "setting: mine")


def test_an_empty_world_gains_rules_as_notes_come_and_loses_none(tmp_path):
    config = tmp_path / "lore.yaml"
    set_up(tmp_path)
    for name, text in {
        "Ann.md": "She keeps bees.\n\n## Plot Hooks\nShe is a heron.",
        "Behind the Screen/Bo.md": "He is a heron.",
        "Cy.md": "---\npublish: false\n---\nHe is a heron.",
    }.items():
        write(tmp_path, {name: text})
        keep_up_secrecy(tmp_path)
        assert found_in(tmp_path, "bees", tier="public")
        assert not found_in(tmp_path, "heron", tier="public")
    (tmp_path / "Behind the Screen").rename(tmp_path / "Stuff")
    for step in (keep_up_secrecy, set_up):
        step(tmp_path)
        assert not found_in(tmp_path, "heron", tier="public")
    assert config.read_text().startswith("# Proposed")


def test_no_rule_is_added_to_a_file_that_has_been_edited(tmp_path):
    set_up(tmp_path)
    write(tmp_path, {"Ann.md": "## Plot Hooks\nShe is a heron."})
    keep_up_secrecy(tmp_path)
    edited = (tmp_path / "lore.yaml").read_text() + "ignore: [Old/]\n"
    write(tmp_path, {"lore.yaml": edited, "Bo.md": "## True name\nOrsk."})
    keep_up_secrecy(tmp_path)
    assert (set_up(tmp_path), (tmp_path / "lore.yaml").read_text()) == (False, edited)


def test_a_list_of_things_to_do_is_hidden_and_a_note_with_that_tag_is_not(tmp_path):
    write(tmp_path, {"Ann.md": "#TODO\n\nShe keeps bees.\n\n## To do\nMake her a heron."})
    assert set_up(tmp_path)
    assert found_in(tmp_path, "bees", tier="public")
    assert not found_in(tmp_path, "heron", tier="public")


def test_a_part_of_a_world_opens_that_world_unless_it_is_ignored(tmp_path):
    write(tmp_path, {"lore.yaml": "ignore: [/Other/]", "People/Ann.md": "", "Other/Bo.md": ""})
    parts = ("People", "People/Ann.md", "lore.yaml", "Other")
    assert [world_for(tmp_path / part) for part in parts] == [*[tmp_path] * 3, tmp_path / "Other"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Lost.docx", "check its spelling"),
        ("no/such/folder", "check its spelling"),
        ("Tide.pdf", "cannot be read"),
        ("", "more than one world"),
    ],
)
def test_what_is_no_world_is_refused(tmp_path, monkeypatch, name, message):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    write(tmp_path, {"Tide.pdf": ""})
    with pytest.raises(LoreError, match=message):
        world_for(tmp_path / name)
