"""A link that loops or dangles is passed over, and nothing is written through it."""

import os
from pathlib import Path

import pytest

from tests.cli.conftest import folder, lore  # noqa: F401
from tests.server.conftest import Served, _eventually

# ruff: noqa: F811

pytestmark = pytest.mark.skipif(os.name == "nt", reason="making links takes a privilege on Windows")


def tangle(folder, length, suffix):
    """Makes a ring of links, and one that dangles."""
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(length):
        (folder / f"ring{number}{suffix}").symlink_to(f"ring{(number + 1) % length}{suffix}")
    (folder / f"dangling{suffix}").symlink_to("nothing")


@pytest.mark.parametrize(("length", "suffix"), [(1, ""), (2, ".md"), (3, ".yaml"), (1100, ".json")])
def test_every_command_reads_the_rest(lore, tmp_path, length, suffix):
    root = tmp_path / "world"
    for place in (root, root / "Places", root / "templates", root / ".lore" / "images"):
        tangle(place, length, suffix)
    (root / "Places" / "Inn.md").write_text(f"A warm room. ![[ring0{suffix}.png]]")
    assert lore("init", root).code == 0
    report = lore("ingest", "--world", root, "--json").json
    assert (report["errors"], report["claims_added"] > 0) == ([], True)
    assert lore("template", "check", "--world", root).code == 0
    saved = lore("backup", "world.zip", "--world", root, "--json").json
    assert sorted(saved["files"]) == ["Places/Inn.md", "lore.yaml"]
    assert lore("restore", "world.zip", "--world", root).code == 0
    assert lore("call", "lookup", "query=Inn", "--world", root).code == 0


@pytest.mark.long
def test_a_server_goes_on_following(tmp_path):
    root = tmp_path / "world"
    tangle(root, 1, "")
    (root / "lore.yaml").touch()
    server = Served(root)
    try:
        server.wait_until_listening()
        for name in ("Ann", "Bo", "Cy"):
            (root / f"{name}.md").write_text("A sailor.")
            _eventually(lambda name=name: server.call("entity_context", name=name)[1].get("found"))
            tangle(root / f"{name}'s", 2, ".md")
    finally:
        server.interrupt()
    assert "cannot follow" not in server.log


@pytest.mark.parametrize(
    ("name", "command"), [("lore.yaml", ["init"]), ("templates/quest.yaml", ["template", "new", "quest"])]
)
def test_nothing_is_written_through_a_dangling_link(lore, tmp_path, name, command):
    (tmp_path / "templates").mkdir()
    (tmp_path / name).symlink_to(tmp_path / "unmounted.yaml")
    outcome = lore(*command, "--world", tmp_path)
    assert (outcome.code, "left as it is" in outcome.err) == (1, True)
    assert not (tmp_path / "unmounted.yaml").exists()


@pytest.mark.parametrize(
    "command", [["init"], ["demo"], ["ingest", "--world"], ["restore", "a.zip", "--world"]]
)
def test_a_loop_given_as_the_world_is_a_plain_error(lore, command):
    Path("self").symlink_to("self")
    outcome = lore(*command, "self")
    assert (outcome.code, "loop of links" in outcome.err) == (1, True)
