import json
import subprocess
import sys

import anyio
import pytest
from mcp import Client, StdioServerParameters

from benchmarks.memory import lore

OLD = '{"type":"entity","name":"Old","entityType":"t","observations":[]}\n'


def new(name):
    return {"entities": [{"name": name, "entityType": "t", "observations": []}]}


async def names(client):
    return [one["name"] for one in (await client.call_tool("read_graph", {})).structured_content["entities"]]


def remember(server, name):
    async def session():
        async with Client(server) as client:
            await client.call_tool("create_entities", new(name))
            return await names(client)

    return anyio.run(session)


def run(*arguments, **options):
    command = [sys.executable, "-m", "lore_engine", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, input="", check=False, **options)


@pytest.mark.long
def test_a_memory_is_kept_and_comes_back_out(tmp_path):
    others = {
        "memory.json": OLD,
        "other.jsonl": OLD.replace("Old", "Other"),
        "lore.yaml": ": bad",
        "a.md": "A",
    }
    for name, text in others.items():
        (tmp_path / name).write_text(text)
    file = tmp_path / "memory.json"
    assert remember(lore(file), "A") == ["Old", "A"]
    assert {path.name: path.read_text() for path in tmp_path.iterdir() if path.is_file()} == others

    file.write_text(OLD + OLD.replace("Old", "Later"))
    assert remember(lore(file), "B") == ["Old", "Later", "A", "B"]
    out = tmp_path / "out.jsonl"
    assert run("export", "--world", f"{file}.lore", "--format", "memory", "--out", out).returncode == 0
    assert [json.loads(line)["name"] for line in out.read_text().splitlines()] == ["Old", "Later", "A", "B"]


@pytest.mark.long
def test_what_was_once_imported_is_kept(tmp_path):
    file = tmp_path / "memory.jsonl"
    file.write_text(OLD)
    assert remember(lore(file), "A") == ["Old", "A"]
    file.write_text("\n")
    assert remember(lore(file), "B") == ["Old", "A", "B"]
    file.write_text(OLD.replace("Old", "Other"))
    assert remember(lore(file), "C") == ["Other", "A", "B", "C"]
    file.write_text(OLD.replace("Old", "Other") + OLD.replace("Old", "More"))
    assert "More" in remember(lore(file), "D")
    assert [path.read_text() for path in tmp_path.glob("memory.jsonl.lore/*.bak")] == [OLD]


@pytest.mark.long
def test_two_servers_keep_every_write(tmp_path):
    server = lore(tmp_path / "not yet" / "memory.jsonl")

    async def write(prefix):
        async with Client(server) as client:
            for number in range(25):
                assert not (await client.call_tool("create_entities", new(f"{prefix}{number}"))).is_error

    async def both():
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(write, "a")
            tasks.start_soon(write, "b")

    anyio.run(both)
    assert len(remember(server, "c")) == 51


@pytest.mark.long
def test_the_path_may_be_relative_or_unset(tmp_path):
    (tmp_path / "mine.jsonl").write_text(OLD)
    home = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "APPDATA"), str(tmp_path / "home"))
    command = {"command": sys.executable, "args": ["-m", "lore_engine", "memory"], "cwd": tmp_path}
    relative = StdioServerParameters(**command, env=home | {"MEMORY_FILE_PATH": "mine.jsonl"})
    assert remember(relative, "A") == ["Old", "A"]
    assert remember(StdioServerParameters(**command, env=home), "B") == ["B"]
    assert list((tmp_path / "home").rglob("lore-journal.yaml"))


@pytest.mark.long
def test_a_folder_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("MEMORY_FILE_PATH", str(tmp_path))
    done = run("memory")
    assert (done.returncode, "name a file" in done.stderr) == (1, True)


def test_the_recorded_calls_of_the_reference_server(tmp_path, shared):
    def once_each(value):
        """Without the repeats that it stores, or the metadata that we keep."""
        if isinstance(value, dict):
            return {key: once_each(part) for key, part in value.items() if key != "metadata"}
        if isinstance(value, list):
            return [once_each(part) for place, part in enumerate(value) if part not in value[:place]]
        return value

    async def replay():
        async with Client(lore(tmp_path / "memory.jsonl")) as client:
            for call in json.loads((shared / "data/memory/reference-calls.json").read_bytes()):
                got, due = await client.call_tool(call["tool"], call["arguments"]), call["result"]
                assert got.is_error == due.get("isError", False), call
                if not got.is_error:
                    assert once_each(got.structured_content) == once_each(due["structuredContent"]), call

    (tmp_path / "memory.jsonl").write_text(OLD)
    anyio.run(replay)
