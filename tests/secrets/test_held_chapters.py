"""A chapter that a mishap turns into a note, or takes from under its rule, is held."""

import shutil

import pytest

from tests.formats.books.making import Project, docx, paragraph, shelve, styled, who_finds
from tests.formats.books.test_longform import index
from tests.secrets.players import lose_store
from tests.secrets.test_holds import TOWN, assert_held, holds, move

TEXT = "The margrave keeps a basilisk under the granary, where nobody ever thinks of looking."
INDEX = index("[Storm]", "scenes")
PROJECT = TOWN | {"Salt/Index.md": INDEX, "Salt/scenes/Storm.md": TEXT}


@pytest.mark.parametrize(
    "mishap",
    [
        {"Salt/Index.md": None},
        {"Salt/Index.md": None, "Salt/Contents.md": INDEX},
        {"Salt/Index.md": INDEX.replace("longform", "longfrom")},
        {"Salt/Index.md": index("[Storm", "scenes")},
        {"Salt/Index.md": ""},
    ],
    ids=["deleted", "renamed", "misspelled", "broken", "emptied"],
)
def test_scenes_outlast_their_index_until_it_is_back(desk, mishap):
    shelve(desk, PROJECT, "Salt/Index.md", "secret: true")
    desk.write(mishap)
    assert who_finds(desk, "basilisk") == "author"
    desk.write(dict.fromkeys(mishap.keys() - PROJECT.keys()) | PROJECT)
    assert (who_finds(desk, "basilisk"), holds(desk)) == ("author", 0)


@pytest.mark.sqlite_only
def test_an_index_that_was_marked_secret_may_go_with_the_store(desk):
    shelve(desk, PROJECT | {"Salt/Index.md": index("[Storm]", "scenes", "secret: true\n")}, "Salt")
    lose_store(desk)
    desk.write({"Salt/Index.md": None})
    assert_held(desk, "basilisk")


@pytest.mark.parametrize("left", [None, ""], ids=["deleted", "emptied"])
def test_a_scene_outlasts_the_secret_note_that_it_is_indented_under(desk, left):
    head = {
        "Salt/Index.md": index("[Night, [Storm]]", "scenes"),
        "Salt/scenes/Night.md": "---\nsecret: true\n---",
    }
    shelve(desk, PROJECT | head, "Salt")
    desk.write({"Salt/scenes/Night.md": left})
    assert_held(desk, "basilisk")


def test_a_renamed_project_is_held(desk):
    shelve(desk, PROJECT, "Salt/Index.md", "secret: true")
    move(desk, "Salt", "Brine")
    assert_held(desk, "basilisk")


def test_a_project_is_opened_by_its_rule(desk):
    shelve(desk, PROJECT, "Salt/Index.md", "secret: true")
    assert desk.write({"lore.yaml": "chapters: []"})["held"] == []
    assert who_finds(desk, "basilisk") == "all"


@pytest.mark.parametrize("key", ["chapters", "sessions"])
@pytest.mark.parametrize("rule", ["", "secret: noble"])
@pytest.mark.parametrize("is_moved_back", [False, True])
def test_a_renamed_folder_is_held_until_it_is_named_again(desk, key, rule, is_moved_back):
    desk.write(TOWN | {"lore.yaml": f"{key}: [{{path: Book, {rule}}}]", "Book/1.md": TEXT})
    before = who_finds(desk, "basilisk")
    assert len(move(desk, "Book", "Novel")["held"]) == 1
    assert who_finds(desk, "basilisk") == "author"
    if is_moved_back:
        move(desk, "Novel", "Book")
    else:
        desk.write({"lore.yaml": f"{key}: [{{path: Novel, {rule}}}]"})
    assert (who_finds(desk, "basilisk"), holds(desk)) == (before, 0)


def test_a_rule_that_lacks_the_old_secrecy_ends_no_hold(desk):
    shelve(desk, TOWN | {"Book/1.md": TEXT}, "Book", "secret: noble")
    move(desk, "Book", "Novel")
    desk.write({"lore.yaml": "chapters: [{path: Novel}]"})
    assert_held(desk, "basilisk")


def test_a_chapter_that_is_renamed_among_chapters_is_not_held(desk):
    shelve(desk, {"Book/1.md": TEXT}, "Book")
    assert move(desk, "Book/1.md", "Book/2.md")["held"] == []


@pytest.mark.parametrize("is_copied", [False, True])
def test_a_secret_word_file_is_known_by_its_text(desk, is_copied):
    rules = "chapters: [{path: Books}, {path: Books/Salt.docx, secret: true}]"
    book = styled("Chapter 1"), paragraph(TEXT)
    desk.write(TOWN | {"lore.yaml": rules, "Books/Salt.docx": docx(*book)})
    saved = {"Books/Salt v2.docx": docx(*book, paragraph("Rain."))}
    desk.write(saved if is_copied else saved | {"Books/Salt.docx": None})
    assert_held(desk, "basilisk")


@pytest.mark.parametrize("change", [shutil.move, shutil.copytree])
def test_a_secret_scrivener_project_is_known_by_its_text(desk, change):
    project = Project(3)
    rules = "chapters: [{path: '*.scriv'}, {path: Salt.scriv, secret: true}]"
    desk.write(TOWN | {"lore.yaml": rules} | project.bound([project.item("Storm", text=TEXT)]))
    change(desk.root / "Salt.scriv", new := desk.root / "Brine.scriv")
    (new / "Salt.scrivx").rename(new / "Brine.scrivx")
    desk.world.ingest()
    assert_held(desk, "basilisk")
