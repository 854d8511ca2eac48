"""What Windows, macOS, git and iCloud do to a world's folder changes no answer."""

import sys
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pytest

from lore_engine import LoreError
from lore_engine.export import archive
from lore_engine.ingest import disk
from lore_engine.store import files
from tests.ingest.images.pictures import picture

WINDOWS = SimpleNamespace(platform="win32")
TEMPLATE = (Path(disk.__file__).parents[1] / "templates" / "starter.yaml").read_bytes()


def names(desk, **viewer):
    return {entity["name"] for entity in desk.call("find_entities", **viewer)["entities"]}


def with_crlf(path):
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))


def offload(path):
    """Does what iCloud does to save room. Gives a way to bring the file back."""
    stub, data = path.with_name(f".{path.name}.icloud"), path.read_bytes()
    stub.write_bytes(b"bplist00")
    path.unlink()
    return lambda: (path.write_bytes(data), stub.unlink())


@pytest.mark.long
@pytest.mark.sqlite_only
def test_a_checkout_with_crlf_changes_no_answer(mardonari):
    def answers():
        return [
            mardonari.call("entity_context", name="Aldric"),
            mardonari.call("search_lore", query="honest weight"),
            mardonari.call("find_contradictions"),
            names(mardonari),
        ]

    mardonari.call("record_facts", entities=[{"name": "Wren"}])
    before, warnings = answers(), mardonari.world.ingest()["warnings"]
    for path in mardonari.root.rglob("*"):
        if path.suffix in (".md", ".yaml", ".csv", ".json", ".ged"):
            with_crlf(path)
    report = mardonari.world.ingest()
    assert (report["errors"], report["warnings"], report["held"]) == ([], warnings, [])
    assert answers() == before
    mardonari.call("record_facts", entities=[{"name": "Hob"}])
    assert mardonari.world.ingest()["warnings"] == warnings
    assert (mardonari.root / "lore-journal.yaml").read_bytes().count(b"- revision:") == 2


def test_an_export_that_git_gave_crlf_is_not_an_edited_one(desk, lore, tmp_path):
    desk.write({"Ann.md": "A smith."})
    export = ("export", "--format", "graphml", "--author", "--out", "out.graphml", "--world", desk.root)
    assert lore(*export).code == 0
    with_crlf(tmp_path / "out.graphml")
    assert lore(*export).code == 0


def test_clutter_is_not_reported_and_leaves_a_folder_empty(desk, lore, tmp_path):
    clutter = (
        "._Ann.md",
        ".DS_Store",
        "Thumbs.db",
        "Desktop.ini",
        "$RECYCLE.BIN/Old.md",
        "__MACOSX/._Ann.md",
    )
    report = desk.write({"lore.yaml": "", "Ann.md": "A smith."} | dict.fromkeys(clutter, b"\0\5\26\7"))
    assert (report["read"], report["passed_over"], report["errors"]) == (["Ann.md"], 0, [])
    for folder in ("site", "restored"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / ".DS_Store").touch()
        (tmp_path / folder / "desktop.ini").touch()
    assert lore("export", "--format", "site", "--author", "--out", "site", "--world", desk.root).code == 0
    assert lore("backup", "saved.zip", "--world", desk.root).code == 0
    assert lore("restore", "saved.zip", "--world", "restored").code == 0


@pytest.mark.parametrize("name", ["Ann.md", "lore.yaml", "templates/voyage.yaml"])
def test_a_file_that_icloud_offloaded_is_not_a_deleted_one(desk, lore, name):
    desk.write({"lore.yaml": "setting: vale", "Ann.md": "A smith.", "templates/voyage.yaml": TEMPLATE})
    download = offload(desk.root / name)
    report = desk.world.ingest()
    assert (report["removed"], names(desk)) == ([], {"Ann"})
    assert [error for error in report["errors"] if error.startswith(name) and "Download Now" in error]
    assert "Download Now" in lore("backup", "saved.zip", "--world", desk.root).err
    download()
    assert desk.world.ingest()["errors"] == []


@pytest.mark.sqlite_only
def test_an_offloaded_journal_is_not_begun_again(desk):
    desk.write({"Ann.md": "A smith."})
    desk.call("record_facts", entities=[{"name": "Wren"}])
    offload(desk.root / "lore-journal.yaml")
    with pytest.raises(LoreError, match="Download Now"):
        desk.call("record_facts", entities=[{"name": "Hob"}])
    assert not (desk.root / "lore-journal.yaml").exists()


def test_a_vaults_templates_folder_may_also_be_ours(desk, lore):
    (desk.root / "Templates").mkdir()
    if not (desk.root / "templates").exists():  # This disk tells them apart, so a link makes them one.
        (desk.root / "templates").symlink_to("Templates")
    report = desk.write({"lore.yaml": "", "Templates/voyage.yaml": TEMPLATE, "Templates/Ann.md": "A smith."})
    assert (report["read"], report["errors"], report["warnings"]) == (["Templates/Ann.md"], [], [])
    saved = lore("backup", "saved.zip", "--json", "--world", desk.root).json["files"]
    assert saved == ["Templates/Ann.md", "lore.yaml", "templates/voyage.yaml"]


def test_paths_may_be_written_with_backslashes(desk, lore):
    config = r"""
        ignore: ['Old\Cut\', '\#*.md']
        notes: {secret: {folders: ['Cults\Ember\*.md']}}
    """
    notes = dict.fromkeys(("Ann.md", "#Bo.md", "Old/Cut/Cy.md", "Cults/Ember/Di.md"), "A smith.")
    art = {
        "art.yaml": r"images: [{file: 'Art\ann.png', entity: ann, caption: Ann}]",
        "Art/ann.png": picture(),
    }
    assert desk.write({"lore.yaml": config} | notes | art)["errors"] == []
    assert names(desk) == {"Ann", "Di"}
    public = lore("call", "find_entities", "--tier", "public", "--world", desk.root).json
    assert [entity["name"] for entity in public["entities"]] == ["Ann"]


@pytest.mark.parametrize(
    ("root", "path", "is_elsewhere"),
    [
        ("C:/World", "//host/share/a.png", True),
        ("C:/World", r"\\?\UNC\host\share\a.png", True),
        ("C:/World", r"\??\UNC\host\share\a.png", True),
        ("//nas/books/World", "//host/books/a.png", True),
        ("//nas/books/World", "//NAS/Books/World/a.png", False),
        ("C:/World", "c:/World/a.png", False),
        ("C:/World", "art/a.png", False),
    ],
)
def test_a_path_on_another_computer_is_known_by_its_text(root, path, is_elsewhere):
    assert disk.is_on_another_computer(PureWindowsPath(root), PureWindowsPath(path)) == is_elsewhere


def test_a_path_too_long_for_windows_is_not_taken_for_deleted(tmp_path, monkeypatch):
    monkeypatch.setattr(disk, "sys", WINDOWS)
    assert "too long for Windows" in disk.why_out_of_reach(tmp_path / ("a" * 130) / ("b" * 130))
    assert disk.why_out_of_reach(tmp_path / "gone.md") is None


@pytest.mark.parametrize("name", ["Who?.md", "Act 1: Dawn.md", "Aux.md", "Etc./Ann.md"])
def test_a_backup_with_a_name_that_windows_forbids_says_which(tmp_path, monkeypatch, name):
    monkeypatch.setattr(archive, "sys", WINDOWS)
    archive.write_archive(tmp_path / "saved.zip", {"Auxiliary.md": b"", name: b""}, [])
    with pytest.raises(LoreError, match="Windows does not allow") as refusal:
        archive.unpack(tmp_path / "saved.zip", tmp_path)
    assert f'"{name}"' in str(refusal.value)


def test_a_file_is_replaced_once_another_program_lets_go_of_it(tmp_path, monkeypatch):
    (path := tmp_path / "lore.yaml").write_bytes(b"old")
    with path.open("rb") as scanner:
        if sys.platform != "win32":
            replace = Path.replace

            def as_on_windows(source, target):
                if not scanner.closed:
                    raise PermissionError
                return replace(source, target)

            monkeypatch.setattr(files, "sys", WINDOWS)
            monkeypatch.setattr(Path, "replace", as_on_windows)
        monkeypatch.setattr(files, "time", SimpleNamespace(sleep=lambda _: scanner.close()))
        files.replace(path, b"new")
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"new", [path])
