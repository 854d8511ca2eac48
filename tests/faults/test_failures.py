"""A store or a journal that cannot be used: each gives one clear message, and loses nothing."""

import ctypes
import io
import os
import random
import re
import signal
import sqlite3
import sys
import time
from contextlib import closing, contextmanager, redirect_stderr, redirect_stdout

import anyio
import pytest
from mcp import Client

from lore_engine import LoreError, World
from lore_engine.cli.main import main
from lore_engine.formats import journal
from lore_engine.model.revision import Revision
from lore_engine.server.mcp import mcp_server
from lore_engine.server.service import Service
from lore_engine.store.sqlite import store, wal
from lore_engine.tools.registry import Toolbox
from tests.faults.children import child, in_child
from tests.store.later import add_format

resource = pytest.importorskip("resource", reason="Windows cannot cap the size of a file")
pytestmark = pytest.mark.sqlite_only

JOURNAL = "lore-journal.yaml"
PAGE = 8192


def owning(thing, **more):
    return [{"subject": "Ann", "relation": "POSSESSES", "object": thing, **more}]


def owned(world):
    return sorted(fact["object"] for fact in world.call("find_facts", relation="POSSESSES")["facts"])


@pytest.fixture
def root(build):
    """A closed world in which a file gives Ann an axe, and a tool has given her a bow."""
    desk = build("facts: [{subject: Ann, relation: POSSESSES, object: axe}]", "calendar: {now: 50 TA}")
    desk.call("record_facts", facts=owning("bow"))
    desk.world.close()
    return desk.root


def from_the_command(root, *words):
    with pytest.MonkeyPatch.context() as patch, redirect_stdout(io.StringIO()):
        patch.setattr(sys, "argv", ["lore", *words, "--world", str(root)])
        with redirect_stderr(said := io.StringIO()), pytest.raises(SystemExit) as ending:
            main()
    assert ending.value.code == 1
    return said.getvalue().splitlines()


def from_the_tool(root):
    async def converse():
        service = Service(root, Toolbox.of())
        async with service.running(), Client(mcp_server(service, lambda _: service.tools)) as client:
            return await client.call_tool("record_facts", {"facts": owning("cup")})

    result = anyio.run(converse)
    assert result.is_error
    return result.structured_content["error"].splitlines()


def messages(root):
    """What an ingest that has work to do says at the command line, and what a write says over MCP."""
    return from_the_command(root, "ingest") + from_the_tool(root)


@pytest.fixture
def edited(root):
    (root / "more.yaml").write_text("facts: [{subject: Ann, relation: POSSESSES, object: harp}]")
    return root


def assert_each_says(said, pattern):
    assert len(said) == 2
    assert all(re.fullmatch(pattern, message) for message in said), said


def assert_nothing_is_lost(root, *things):
    """Once the cause is gone: the world has these, takes a write, and can be rebuilt."""
    with World.open(root) as world:
        assert world.ingest()["errors"] == []
        world.call("record_facts", facts=owning("zither"))
        assert owned(world) == [*things, "zither"]
    (root / "lore.db").unlink()
    with World.open(root) as world:
        assert (world.ingest()["errors"], owned(world)) == ([], [*things, "zither"])


@contextmanager
def no_file_larger_than(size):
    """A write past it fails, as on a full disk. It binds the whole process, so this is for a child."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_disk_with_no_room_at_all(edited):
    said = in_child(no_file_larger_than(0)(lambda: messages(edited)))
    assert_each_says(said, r"lore\.db: the disk refused .* Check its free space; nothing was written")
    assert_nothing_is_lost(edited, "axe", "bow", "harp")


def test_a_disk_that_fills_up_during_an_ingest(root, monkeypatch):
    (root / "crowd.csv").write_text("name\n" + "".join(f"Guest {number}\n" for number in range(500)))
    with monkeypatch.context() as patch:
        patch.setattr(store, "_PRAGMAS", (*store._PRAGMAS, "max_page_count = 1"))  # No page more.
        said = from_the_command(root, "ingest")
    assert said == ["lore.db: the disk is full. Free some space and try again; nothing was written"]
    with World.open(root) as world:
        assert not world.call("entity_context", name="Guest 7")["found"]
    assert_nothing_is_lost(root, "axe", "bow")


@pytest.mark.parametrize("full", ["journal", "store"])
def test_a_disk_that_fills_up_during_a_write_and_is_then_cleared(root, full):
    """The journal is written first. The message says which way it went, and the same process goes on."""

    def write():
        with World.open(root) as world:
            room = (root / JOURNAL).stat().st_size + (20 if full == "journal" else 1000)
            with no_file_larger_than(room), pytest.raises(LoreError) as failure:
                world.call("record_facts", facts=owning("cup"))
            world.call("record_facts", facts=owning("drum"))
            return str(failure.value)

    if full == "journal":
        assert re.fullmatch(
            f"{JOURNAL} cannot be written .*nothing was changed; check the disk's free space.*",
            in_child(write),
        )
        assert_nothing_is_lost(root, "axe", "bow", "drum")
    else:
        assert re.fullmatch(f"revision 2 is saved in {JOURNAL}, .*Do not repeat the call.*", in_child(write))
        assert_nothing_is_lost(root, "axe", "bow", "cup", "drum")


def heed_permissions():
    """Root ignores them until it gives up its capabilities. Another user might not be able to read Python."""
    if os.geteuid() == 0:
        version, none = (ctypes.c_uint32 * 2)(0x20080522), (ctypes.c_uint32 * 6)()
        assert ctypes.CDLL(None).capset(version, none) == 0


@contextmanager
def read_only(*paths):
    modes = {path: path.stat().st_mode for path in paths}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    try:
        yield
    finally:
        for path, mode in modes.items():
            path.chmod(mode)


@pytest.mark.parametrize("what", ["the folder", "a folder without a store", "the store"])
def test_what_may_not_be_written(edited, what):
    if what == "a folder without a store":
        (edited / "lore.db").unlink()
    with read_only(edited / "lore.db" if what == "the store" else edited):
        said = in_child(lambda: heed_permissions() or messages(edited))
    assert_each_says(said, r"lore\.db: it cannot be opened for writing\. Check that you may write .*")
    assert_nothing_is_lost(edited, "axe", "bow", "harp")


@pytest.mark.long
def test_a_journal_that_may_not_be_written(root):
    with read_only(root / JOURNAL):
        said = in_child(lambda: heed_permissions() or from_the_command(root, "undo") + from_the_tool(root))
    assert_each_says(said, rf"{JOURNAL} cannot be written \(Permission denied\), .* you may write there")
    assert_nothing_is_lost(root, "axe", "bow")


@contextmanager
def locked(root):
    def hold(tell):
        with World.open(root)._engine.writer.locked():
            tell("locked")
            signal.pause()

    with child(hold) as holder:
        holder.hear()
        yield holder


@pytest.mark.long
def test_a_locked_store_can_be_read_but_not_written(edited, monkeypatch):
    monkeypatch.setattr(store, "LOCK_SECONDS", 0.1)
    monkeypatch.setattr(store, "_BUSY_SECONDS", 0.01)
    with locked(edited):
        said = messages(edited)
        with World.open(edited) as world:
            assert owned(world) == ["axe", "bow"]
    assert_each_says(said, r"lore\.db: another process has it locked\. Try again when that one is done")
    assert_nothing_is_lost(edited, "axe", "bow", "harp")


@pytest.mark.long
@pytest.mark.parametrize("outcome", ["written", "interrupted"])
def test_a_wait_for_the_lock_is_announced_and_ends_with_it_or_with_ctrl_c(root, monkeypatch, outcome):
    def write(tell):
        monkeypatch.setattr(store, "_SILENT_SECONDS", 0)
        monkeypatch.setattr(store.log, "warning", lambda text, name: tell(text % name))
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            World.open(root).call("record_facts", facts=owning("cup"))
            tell("written")
        except KeyboardInterrupt:
            tell("interrupted")

    with locked(root) as holder, child(write) as writer:
        assert writer.hear() == "Waiting for another process to finish with lore.db."
        holder.kill() if outcome == "written" else writer.interrupt()
        assert writer.hear() == outcome
    assert_nothing_is_lost(root, "axe", "bow", *["cup"] * (outcome == "written"))


CORRUPT = r"lore\.db: it is corrupt, or not a store\. Move it aside and run `lore ingest`, .*"


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda data: b"my notes " * 100, id="another file"),
        pytest.param(lambda data: data[: len(data) // 2], id="cut short"),
        pytest.param(lambda data: data[:PAGE].ljust(len(data), b"\0"), id="zeroed"),
        pytest.param(
            lambda data: data.replace(b"CREATE TABLE claims", b"CREATE \xffABLE claims"), id="schema"
        ),
        pytest.param(lambda data: data.replace(b"now: 50 TA", b"now: \xff\xfe TA"), id="text"),
    ],
)
def test_a_corrupt_store_is_left_alone_and_its_advice_works(edited, damage):
    file = edited / "lore.db"
    file.write_bytes(damaged := damage(file.read_bytes()))
    assert_each_says(messages(edited), CORRUPT)
    assert file.rename(edited / "lore.db.damaged").read_bytes() == damaged
    assert_nothing_is_lost(edited, "axe", "bow", "harp")


@pytest.mark.long
def test_noise_in_any_one_page_is_reported_or_does_no_harm(edited):
    file, chance = edited / "lore.db", random.Random(0)
    data, written, reported = file.read_bytes(), (edited / JOURNAL).read_bytes(), []
    for start in range(0, len(data), PAGE):
        file.write_bytes(data[:start] + chance.randbytes(PAGE) + data[start + PAGE :])
        try:
            with World.open(edited) as world:
                world.ingest()
                assert owned(world) == ["axe", "bow", "harp"]
        except LoreError as error:
            reported.append(str(error))
        assert (edited / JOURNAL).read_bytes() == written
    assert len(reported) > 10
    assert all(re.fullmatch(CORRUPT, message) for message in reported)


NEWER_STORE = r"lore\.db: a newer Lore Engine wrote it \(its format is 9000, .*\)\. Upgrade Lore Engine"


def test_a_store_from_a_newer_version(edited, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        add_format(tmp_path, patch)
        World.open(edited).close()
    before = (edited / "lore.db").read_bytes()
    assert_each_says(messages(edited), NEWER_STORE)
    assert (edited / "lore.db").read_bytes() == before
    add_format(tmp_path / "upgraded", monkeypatch)
    assert_nothing_is_lost(edited, "axe", "bow", "harp")


def test_a_store_that_a_newer_version_migrates_while_it_is_open(root, tmp_path, monkeypatch):
    with World.open(root) as older:
        with monkeypatch.context() as patch:
            add_format(tmp_path, patch)
            World.open(root).close()
        for use in (owned, World.ingest):
            with pytest.raises(LoreError, match=NEWER_STORE):
                use(older)


@pytest.mark.parametrize("has_store", [True, False])
def test_a_journal_from_a_newer_version(edited, has_store):
    class Later(Revision):
        prophecy: str

    before = (edited / JOURNAL).read_text()
    newer = before + journal.dump(Later(revision=2, facts=owning("orb"), prophecy="It will shatter."))
    (edited / JOURNAL).write_text(newer)
    if not has_store:
        (edited / "lore.db").unlink()
    line = before.count("\n") + 1
    assert_each_says(
        messages(edited), f"{JOURNAL}:{line}: a newer Lore Engine wrote this .* Upgrade Lore Engine"
    )
    assert (edited / JOURNAL).read_text() == newer
    (edited / JOURNAL).write_text(before)
    assert_nothing_is_lost(edited, "axe", "bow", "harp")


def test_a_store_that_is_deleted_and_rebuilt_under_a_running_program(root):
    def serve(tell):
        world = World.open(root)
        tell(world.call("record_facts", facts=owning("cup"))["revision"])
        while not (root / ".rebuilt").exists():
            time.sleep(0.01)
        with pytest.raises(LoreError) as failure:
            world.call("record_facts", facts=owning("egg"))
        world.close()
        tell(str(failure.value))

    with child(serve) as server:
        assert server.hear() == 2
        (root / "lore.db").unlink()
        with World.open(root) as world:
            world.call("record_facts", facts=owning("drum"))
            (root / ".rebuilt").touch()
            assert re.fullmatch(
                r"lore\.db: it was moved or deleted .* Start the program again", server.hear()
            )
            assert owned(world) == ["axe", "bow", "cup", "drum"]
    assert_nothing_is_lost(root, "axe", "bow", "cup", "drum")


def test_the_store_is_never_opened_as_a_picture(root):
    with World.open(root) as world, pytest.raises(LoreError, match="is the world's store"):
        world.call("register_image", file="lore.db", entity_id="Ann")


def test_a_file_that_is_deleted_during_an_ingest_is_no_error(edited):
    (last := edited / "last.yaml").write_text("entities: [Bo]\n" + "# The longest file is read last.\n" * 9)
    with World.open(edited) as world:
        report = world._engine.writer.ingest(None, lambda *_: last.unlink(missing_ok=True))
    assert (report.read, report.problems) == (["more.yaml"], [])


def test_an_sqlite_that_is_too_old(root, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(LoreError, match=r"use one with 3\.35 or later"):
        World.open(root)


def test_the_log_is_cut_back_although_someone_was_reading(root, monkeypatch):
    monkeypatch.setattr(wal, "LONGEST", 20 * PAGE)
    monkeypatch.setattr(store, "_BUSY_SECONDS", 0.01)
    with World.open(root) as world, closing(sqlite3.connect(root / "lore.db")) as reader:
        reader.execute("BEGIN").execute("SELECT * FROM state").fetchall()
        for number in range(5):
            world.call("record_facts", facts=owning(f"coin {number}"))
        longest = (root / "lore.db-wal").stat().st_size
        reader.rollback()
        sizes = []
        for number in range(5):
            world.call("record_facts", facts=owning(f"gem {number}"))
            sizes.append((root / "lore.db-wal").stat().st_size)
        assert min(sizes) < 20 * PAGE < longest
