import os
import shutil
import subprocess
import sys
from contextlib import closing
from importlib.resources import files

import anyio
import pytest
from mcp import Client, StdioServerParameters
from mcp_types import ToolListChangedNotification

from lore_engine import LoreError, World
from lore_engine.engine import Engine, find_world
from lore_engine.model.secrecy import AUTHOR
from lore_engine.server.mcp import mcp_server
from lore_engine.server.service import Service
from lore_engine.tools.registry import Toolbox
from lore_engine.writes.grants import Terms
from tests.server.oauth.conftest import Assistant, site_of, token_of, works
from tests.store.postgres.cluster import Cluster
from tests.web.conftest import client_of
from tests.worlds import everything
from tests.writes.machines import WITHOUT_IDS

AXE = {"subject": "ann", "relation": "POSSESSES", "object": "axe"}


def things(world, relation="POSSESSES"):
    return [fact["object_id"] for fact in world.call("find_facts", relation=relation)["facts"]]


def lore(*arguments):
    subprocess.run([sys.executable, "-m", "lore_engine", *arguments], check=True)


@pytest.fixture
def nowhere(tmp_path, monkeypatch):
    (folder := tmp_path / "nowhere").mkdir()
    monkeypatch.chdir(folder)
    return folder


def test_a_world_without_its_folder_reads_and_writes(studio, nowhere):
    with World(Engine(find_world(None))) as away:
        away.call("record_facts", facts=[AXE])
        away.call("set_now", time="60 TA")
        assert things(studio.world) == ["axe"]
        assert things(away, "RULED") == ["keep"]
    assert not list(nowhere.iterdir())
    assert sorted(path.name for path in studio.root.iterdir()) == ["lore.yaml", "world.yaml"]


@pytest.mark.parametrize("names", [[], ["lore.yaml"]])
def test_another_folder_is_not_read_as_every_file_deleted(studio, nowhere, names):
    for name in names:
        (nowhere / name).touch()
    with World.open(nowhere) as other, pytest.raises(LoreError, match="world's folder"):
        other.ingest()
    assert things(studio.world, "RULED") == ["keep"]
    assert studio.write({"world.yaml": None})["removed"] == ["world.yaml"]


def test_another_world_is_not_answered_for_or_written_to(studio, nowhere):
    (nowhere / "lore.yaml").touch()
    with World.open(nowhere) as other, pytest.raises(LoreError, match="unset the variable"):
        other.call("record_facts", facts=[AXE])
    assert things(studio.world) == []


def test_a_server_without_the_folder_announces_a_new_template(studio, nowhere):
    async def listen():
        service = Service(find_world(None), Toolbox(AUTHOR))
        told = anyio.Event()

        async def handle(message):
            if isinstance(message, ToolListChangedNotification):
                told.set()

        server = mcp_server(service, lambda _: service.tools)
        async with service.running(), Client(server, mode="legacy", message_handler=handle) as client:
            before = len((await client.list_tools()).tools)
            shutil.copytree(files("lore_engine") / "sample/mardonari/templates", studio.root / "templates")
            await anyio.to_thread.run_sync(studio.world.ingest)
            with anyio.fail_after(60):
                await told.wait()
            return len((await client.list_tools()).tools) > before

    assert anyio.run(listen)


def test_a_world_moves_there_and_back_with_the_same_answers(database, tmp_path, monkeypatch):
    here, back, archive = tmp_path / "here", tmp_path / "back", tmp_path / "world.zip"
    here.mkdir()
    (here / "lore.yaml").write_text("calendar: {now: 50 TA}")
    (here / "world.yaml").write_text("entities: [{id: ann, observations: [Keeps owls.]}, {id: bo}]")
    with monkeypatch.context() as on_sqlite:
        on_sqlite.delenv("LORE_DATABASE_URL")
        with World.open(here) as world:
            world.call("record_facts", facts=[AXE])
            at_first = everything(world)
    with World.open(here) as world:
        assert everything(world) == at_first
        world.call("record_facts", facts=[AXE | {"object": "bow\x00\x01"}])
        at_last = everything(world)
    lore("backup", archive, "--world", here)
    monkeypatch.delenv("LORE_DATABASE_URL")
    lore("restore", archive, "--world", back)
    with World.open(back) as world:
        assert everything(world) == at_last != at_first


def test_a_journal_from_elsewhere_is_merged_and_replaces_no_write(studio, tmp_path, monkeypatch):
    studio.call("record_facts", facts=[AXE])
    monkeypatch.delenv("LORE_DATABASE_URL")
    with World.open(shutil.copytree(studio.root, tmp_path / "laptop")) as laptop:
        laptop.call("record_facts", facts=[AXE | {"object": "bow"}])
    shutil.copy(tmp_path / "laptop" / "lore-journal.yaml", studio.root)
    file = studio.root / "lore-journal.yaml"
    file.write_bytes(theirs := (tmp_path / "laptop" / file.name).read_bytes())
    for _ in range(2):
        assert studio.world.ingest()["warnings"] == []
        assert sorted(things(studio.world)) == ["axe", "bow"]
    assert file.read_bytes() == theirs
    file.write_bytes(theirs.replace(b"bow", b"harp"))
    assert "holds another version" in studio.world.ingest()["warnings"][0]
    file.unlink()
    studio.call("undo", revision=1)
    studio.world.ingest()
    assert things(studio.world) == ["bow"]


def test_entries_without_ids_merge_and_keep_their_meaning_in_a_backup(studio, tmp_path, monkeypatch):
    desktop, laptop = ((WITHOUT_IDS / f"{name}.yaml").read_bytes() for name in ("desktop", "laptop"))
    for name, text in (("", laptop.partition(b"- revision: 3")[0]), ("", desktop), (" 2", laptop)):
        assert studio.write({f"lore-journal{name}.yaml": text})["errors"] == []
    assert sorted(things(studio.world)) == ["axe", "cup", "fan"]
    (studio.root / "lore-journal 2.yaml").unlink()
    lore("backup", tmp_path / "saved.zip", "--world", studio.root)
    monkeypatch.delenv("LORE_DATABASE_URL")
    lore("restore", tmp_path / "saved.zip", "--world", tmp_path / "back")
    with World.open(tmp_path / "back") as world:
        assert sorted(things(world)) == ["axe", "cup", "fan"]


def test_each_step_of_signing_in_may_go_to_another_server(studio, nowhere):
    token = token_of(studio)
    with site_of(studio.root) as one, site_of(find_world(None)) as other:
        assistant = Assistant(one, token_endpoint_auth_method="client_secret_post")
        assistant.site = other
        code = assistant.code(token)
        assistant.site = one
        grant = assistant.refresh(assistant.exchange(code).json()).json()
        assert works(other, grant)
        assistant.revoke(grant["refresh_token"])
        assert not works(other, grant)


def test_a_replica_is_read_only_while_it_keeps_up(cluster, database, studio, monkeypatch):
    with Cluster(follows=cluster) as replica:
        monkeypatch.setenv("LORE_DATABASE_REPLICA_URL", replica.url(database))
        with closing(Engine(studio.root)) as engine:

            def is_on_replica():
                with engine._store.reading() as session:
                    return session.query("SELECT pg_is_in_recovery()") == [(True,)]

            secret, token = engine.tokens.create(AUTHOR, "", False, "", 60)
            grant = engine.grants.exchange(engine.grants.begin(token, Terms("client", "", "", "", "")))
            assert any(is_on_replica() for _ in range(20_000))
            replica.sql("SELECT pg_wal_replay_pause()")
            engine.grants.end(grant.access)
            assert engine.grants.by_access(grant.access) is None
            engine.tokens.revoke(token.id)
            assert engine.tokens.check(secret)[0] is None
            World(engine).call("record_facts", facts=[AXE])
            assert things(World(engine)) == ["axe"]
            assert not is_on_replica()
            replica.crash()
            assert things(World(engine)) == ["axe"]


def test_no_request_holds_one_connection_while_it_waits_for_another(studio, monkeypatch):
    """Enough of them at once would each hold one, and all wait."""
    monkeypatch.setattr("lore_engine.store.postgres.store.READERS", 1)
    monkeypatch.setattr("lore_engine.store.postgres.store.WRITERS", 1)
    with client_of(studio) as client:
        revision = client.post("/tools/record_facts", json={"facts": [AXE]}).json()["revision"]
        assert client.get("/entity/ann?as=ann").status_code == 200
        assert client.post("/draft", data={"text": "Ann Vale ruled the Old Keep."}).status_code == 200
        assert client.post("/history", data={"undo": revision}).status_code == 200
    assert things(studio.world) == []


def test_a_memory_is_not_kept_in_a_worlds_database(cluster, database, tmp_path):
    async def remember():
        environment = os.environ | {"MEMORY_FILE_PATH": str(tmp_path / "memory.jsonl")}
        server = StdioServerParameters(
            command=sys.executable, args=["-m", "lore_engine", "memory"], env=environment
        )
        async with Client(server) as client:
            return await client.call_tool("read_graph", {})

    assert not anyio.run(remember).is_error
    assert cluster.sql("SELECT to_regclass('state')", database) == [(None,)]
