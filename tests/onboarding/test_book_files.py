import pytest
import yaml

from lore_engine.onboarding.proposal import propose
from tests.formats.books.making import PROSE, Project, docx, epub, novelwriter, styled
from tests.formats.books.test_long_text import BOOK as CHINESE
from tests.formats.books.test_longform import FILES as LONGFORM
from tests.formats.books.test_novelwriter import ROOTS

WORD = docx(styled("Chapter 1"), PROSE, styled("Chapter 2"), PROSE)
EPUB = epub({"a": f"<h1>Chapter 1</h1><p>{PROSE}</p>"})
SCRIVENER = Project(3).bound([])


@pytest.mark.parametrize(
    ("files", "chapters"),
    [
        (
            {
                "Salt.docx": WORD,
                "~$Salt.docx": b"x",
                "Outline.docx": WORD,
                "Letter.docx": docx("Dear agent."),
            },
            ["Salt.docx"],
        ),
        ({"Salt v1.docx": WORD, "Salt v2.docx": WORD, "Salt.epub": EPUB}, ["Salt v2.docx"]),
        ({"B/Chapter 1.docx": docx(PROSE), "B/Chapter 2.docx": docx(PROSE)}, ["B/**"]),
        (SCRIVENER | {"Salt.docx": WORD, "Salt.scriv/Files/Data/A/content.md": "Research"}, ["Salt.scriv"]),
        (novelwriter(ROOTS), ["Salt"]),
        (LONGFORM, ["Salt"]),
        (LONGFORM | {"Salt/Guilds/Salters.md": "A guild."}, ["Salt/Index.md"]),
        ({"Tale.md": "---\nlongform:\n  format: single\n---\nOnce."}, ["Tale.md"]),
        ({"Notes from Orr.epub": EPUB}, ["Notes from Orr.epub"]),
        ({"书.txt": CHINESE}, ["书.txt"]),
        (
            {"2.epub": EPUB, "1 Ebb.docx": WORD},
            [{"path": "1 Ebb.docx", "story": "1 Ebb"}, {"path": "2.epub", "story": "The Salt Road"}],
        ),
    ],
    ids=[
        "word",
        "versions",
        "a file each",
        "scrivener",
        "novelwriter",
        "longform",
        "in a vault",
        "single",
        "notes",
        "chinese",
        "two",
    ],
)
def test_init_names_each_book_once(desk, files, chapters):
    desk.write(files)
    proposed = propose(desk.root).text
    assert yaml.safe_load(proposed)["chapters"] == chapters
    assert desk.write({"lore.yaml": proposed})["errors"] == []
