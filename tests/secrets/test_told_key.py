"""`told` warns that a twist is coming, so nobody but the author sees it."""

import pytest

from tests.ingest.images.pictures import picture
from tests.secrets.outlets import by_exports, listings, lore

LORE = """
entities:
  - name: Mira
    told: chapter 31
    aliases: [{value: The Gull, told: chapter 32}]
    eyes: {value: grey, Told: chapter 33}
    passages: [{value: She keeps the light., told: chapter 34}]
facts:
  - {subject: Mira, relation: KNOWS, object: Tam, told: chapter 35, how: by sight}
images:
  - {file: mira.png, entity: Mira, told: chapter 36}
"""
FILES = {
    "Tam_md": "---\nTold: chapter 37\n---\nA pilot.",
    "cast_csv": "name,type,TOLD\nOdile,Person,chapter 38\n",
    "ties_csv": "subject,relation,object,Told\nOdile,KNOWS,Tam,chapter 39\n",
}


@pytest.fixture
def told(build):
    return build(LORE, mira_png=picture(), **FILES)


def test_a_player_gets_the_lore_and_no_told(told, tmp_path):
    seen = listings(told.world.viewed_as(tier="public")) + by_exports(told.root, tmp_path / "out", ["yaml"])
    assert all(word in seen for word in ("the gull", "grey", "by sight", "keeps the light", "odile"))
    assert "chapter 3" not in seen


def test_the_authors_export_keeps_every_told(told, tmp_path):
    lore(told.root, "export", "--format", "yaml", "--out", tmp_path / "out")
    text = "".join(path.read_text() for path in (tmp_path / "out").glob("*.yaml"))
    assert [number for number in range(31, 40) if f"told: chapter {number}" not in text] == []
    assert text.count("secret") == 1  # The path of the note.
