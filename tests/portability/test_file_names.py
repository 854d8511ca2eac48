import os
from unicodedata import normalize

import pytest

from tests.conftest import Desk
from tests.ingest.images.pictures import picture

CONFIG = """\
ignore: [Privé/**]
chapters: [Récit/**]
tables: {rôles.csv: {type: Faction}}
notes: {types: {Héros/**: Person}}
"""
FILES = {
    "Héros/Éowyn.md": "Rides with [[Théoden]].",
    "Héros/Théoden.md": "A king.",
    "Héros/art.yaml": "images: [{file: épée.png, entity: eowyn, caption: A sword}]",
    "Héros/épée.png": picture(),
    "Privé/Gríma.md": "Not lore.",
    "Récit/Départ.md": "Éowyn rode.",
    "rôles.csv": "name\nRiders\n",
}


def answers(root, form):
    desk = Desk(root)
    with desk.world:
        report = desk.write({"lore.yaml": CONFIG} | {normalize(form, name): FILES[name] for name in FILES})
        assert report["errors"] == report["warnings"] == []
        assert desk.call("ingest_structured", file="rôles.csv")["unchanged"] == 1
        assert desk.call("recall_images", entity_id="eowyn")["images"]
        return report["read"], desk.call("find_entities"), desk.call("read_passages", file="Récit")


def test_names_as_macos_saves_them_give_the_same_answers(tmp_path):
    assert answers(tmp_path / "mac", "NFD") == answers(tmp_path / "other", "NFC")


def test_two_files_that_differ_only_in_how_an_accent_is_saved_are_both_read(desk):
    files = {normalize(form, "é.yaml"): f"entities: [{{name: {form}}}]" for form in ("NFC", "NFD")}
    desk.write(files)
    if len(list(desk.root.glob("*.yaml"))) == 1:
        pytest.skip("this file system takes them for one")
    assert {entity["name"] for entity in desk.call("find_entities")["entities"]} == {"NFC", "NFD"}


def test_a_name_that_is_not_text_is_reported_and_the_rest_is_read(desk):
    try:
        (desk.root / os.fsdecode("Théoden.md".encode("latin-1"))).write_bytes(b"A king.")
    except (OSError, UnicodeError):
        pytest.skip("this file system allows no such name")
    report = desk.write({"Mira.md": "A sailor."})
    assert report["read"] == ["Mira.md"]
    assert "Th?oden.md" in report["errors"][0]
    assert "rename it" in report["errors"][0]
