import hashlib
import json
import threading
import zipfile
from itertools import count

import pytest

from lore_engine import World
from lore_engine.export.archive import MANIFEST
from tests.server.conftest import Served
from tests.worlds import everything

LORE = "entities: [{id: ann, name: Ann, born: 10 TA}]"


def knows(number):
    return [{"subject": "ann", "relation": "KNOWS", "object": f"friend {number}"}]


@pytest.fixture
def saved(build, lore, tmp_path):
    desk = build(LORE, "calendar: {now: 50 TA}")
    desk.write(
        {
            "templates/trades.yaml": "template: trade_log",
            "art/ann.png": b"\x89PNG",
            "é.yaml": "entities: [Bo]",
        }
    )
    desk.call("record_facts", facts=knows(0))
    assert lore("token", "create", "--author", "--name", "old", "--world", desk.root).code == 0
    assert lore("backup", tmp_path / "saved.zip", "--world", desk.root).code == 0
    return tmp_path / "saved.zip"


def files(root):
    paths = (path for path in root.rglob("*") if path.is_file() and not path.name.startswith("lore.db"))
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def tokens(lore, root):
    return {
        token["name"]: token["revoked"]
        for token in lore("token", "list", "--json", "--world", root).json["tokens"]
    }


def test_into_a_new_folder(saved, desk, lore, tmp_path):
    assert lore("restore", saved, "--world", tmp_path / "new").code == 0
    assert files(tmp_path / "new") == files(desk.root)
    assert tokens(lore, tmp_path / "new") == {"old": False}
    with World.open(tmp_path / "new") as world:
        assert everything(world) == everything(desk.world)


def test_what_is_only_missing_needs_no_flag(saved, desk, lore):
    before = files(desk.root)
    desk.write({"world.yaml": None})
    assert lore("restore", saved, "--world", desk.root, "--json").json["kept"] is None
    assert files(desk.root) == before


def test_a_world_that_differs_is_replaced_only_when_told_and_is_kept(saved, desk, lore, tmp_path):
    old = everything(desk.world)
    desk.write({"world.yaml": LORE.replace("10", "20"), "more.yaml": "entities: [Cy]"})
    desk.call("record_facts", facts=knows(1))
    (desk.root / "lore-journal.yaml").unlink()  # So that only the store has that revision.
    lore("token", "revoke", "old", "--world", desk.root)
    lore("token", "create", "--author", "--name", "new", "--world", desk.root)
    new, before = everything(desk.world), files(desk.root)

    refused = lore("restore", saved, "--world", desk.root, "--json")
    assert refused.json["differing"] == ["lore-journal.yaml", "more.yaml", "world.yaml"]
    assert (refused.code, files(desk.root)) == (1, before)

    kept = lore("restore", saved, "--world", desk.root, "--replace", "--json").json["kept"]
    desk.world.ingest()
    assert everything(desk.world) == old != new
    assert tokens(lore, desk.root) == {"old": True, "new": False}

    assert lore("restore", kept, "--world", desk.root, "--replace").code == 0
    assert everything(desk.world) == new


def test_a_hidden_calendar_file_is_kept(shared, desk, lore, tmp_path):
    calendar = (shared / "data" / "calendar" / "harptos-plugin-data.json").read_bytes()
    desk.write({".obsidian/data.json": calendar, "lore.yaml": "calendar: {file: .obsidian/data.json}"})
    for _ in range(2):  # The second must not hold the first.
        made = lore("backup", desk.root / "saved.zip", "--world", desk.root, "--json").json
        assert made["files"] == [".obsidian/data.json", "lore.yaml"]


def rewritten(saved, members=None, **manifest):
    with zipfile.ZipFile(saved) as archive:
        held = {name: archive.read(name) for name in archive.namelist()}
    held |= {MANIFEST: json.dumps(json.loads(held[MANIFEST]) | manifest)} | (members or {})
    with zipfile.ZipFile(saved, "w") as archive:
        for name, data in held.items():
            archive.writestr(name, data)


def holding(name):
    return lambda saved: rewritten(saved, {f"world/{name}": b""}, files={name: hashlib.sha256().hexdigest()})


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda saved: saved.write_bytes(saved.read_bytes()[:-40]), "damaged"),
        (lambda saved: saved.write_bytes(saved.read_bytes()[100:]), "damaged"),
        (lambda saved: rewritten(saved, {"world/world.yaml": b"entities: []"}), "world.yaml has changed"),
        (lambda saved: rewritten(saved, files={"lost.yaml": ""}), "damaged"),
        (lambda saved: rewritten(saved, version=2), "upgrade"),
        *((holding(name), "no path within") for name in ("../out.yaml", "a\\..\\..\\out.yaml", "lore.db")),
    ],
)
def test_a_bad_archive_changes_nothing(saved, desk, lore, tmp_path, spoil, message):
    spoil(saved)
    before = files(tmp_path)
    outcome = lore("restore", saved, "--world", desk.root, "--replace")
    assert (outcome.code, files(tmp_path)) == (1, before)
    assert message in outcome.err


def test_other_files_are_never_overwritten(saved, desk, lore, tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "diary.md").write_text("Mine")
    before = files(tmp_path)
    assert "neither a world nor empty" in lore("restore", saved, "--world", "home", "--replace").err
    assert "not a backup" in lore("backup", desk.root / "world.yaml", "--world", desk.root).err
    assert files(tmp_path) == before


@pytest.mark.long
def test_while_a_server_takes_writes(build, lore, tmp_path):
    desk, acknowledged, done = build(LORE), [], threading.Event()
    server = Served(desk.root)

    def write():
        for number in count():
            if done.is_set() or server.call("record_facts", facts=knows(number))[0] != 200:
                return
            acknowledged.append(number)

    def served():
        return server.call("find_facts")[1]["total"]

    try:
        server.wait_until_listening()
        (writer := threading.Thread(target=write)).start()
        while len(acknowledged) < 3 and writer.is_alive():
            done.wait(0.02)
        at_least = len(acknowledged)
        assert lore("backup", "saved.zip", "--world", desk.root).code == 0
        at_most = len(acknowledged) + 1
        while len(acknowledged) <= at_most and writer.is_alive():
            done.wait(0.02)
        done.set()
        writer.join()
        assert served() == len(acknowledged) > at_most

        restored = lore("restore", "saved.zip", "--world", desk.root, "--replace", "--json").json
        assert restored["ingest"]["errors"] == restored["ingest"]["warnings"] == []
        assert at_least <= (total := served()) <= at_most
        assert server.call("record_facts", facts=knows("more"))[1]["revision"] == total + 1
    finally:
        done.set()
        server.interrupt()
    assert "Traceback" not in server.log
