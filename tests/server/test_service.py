from contextlib import closing

import anyio
import pytest

from lore_engine import LoreError
from lore_engine.engine import Engine
from lore_engine.server.service import Service
from lore_engine.tools.registry import Toolbox
from lore_engine.tools.tool import tool


def call_once(root, tools, name):
    async def call():
        service = Service(root, tools)
        async with service.running():
            try:
                return await service.call(service.tools, name, {})
            except LoreError as error:
                return error.as_json()

    return anyio.run(call)


def test_file_changes_are_followed(server, eventually):
    def mood():
        return server.call("entity_context", name="Moody")[1].get("properties", {}).get("mood")

    (server.root / "lore.yaml").touch()  # Or, once emptied, it would not be known for a world.
    file = server.root / "people" / "moody.yaml"
    file.parent.mkdir()
    file.write_text("entities: [{name: Moody, mood: calm}]")
    eventually(lambda: mood() == "calm")
    file.write_text("entities: [{name: Moody, mood: cross}]")
    eventually(lambda: mood() == "cross")
    file.write_text("entities: [{name: Moody, mood: glad, born: 3th_age}]")
    eventually(lambda: "people/moody.yaml:1: " in server.log)
    assert mood() == "cross"
    file.unlink()
    eventually(lambda: mood() is None)


@pytest.mark.long
def test_reads_are_answered_while_many_writes_wait_their_turn(build):
    root = build("entities: [{name: Mira}]").root

    async def crowd():
        service = Service(root, Toolbox.of())
        async with service.running(), anyio.create_task_group() as tasks:
            await service.call(service.tools, "list_worlds", {})
            with closing(Engine(root)) as other, other.writer.locked():
                for _ in range(50):
                    tasks.start_soon(
                        service.call, service.tools, "record_facts", {"entities": [{"name": "Bo"}]}
                    )
                await anyio.wait_all_tasks_blocked()
                with anyio.fail_after(60):
                    return await service.call(service.tools, "entity_context", {"name": "Mira"})

    assert anyio.run(crowd)["found"]


def test_the_text_of_a_bug_goes_to_the_log_and_not_to_the_caller(tmp_path, caplog):
    def faulty():
        raise KeyError("the butler did it")

    answer = call_once(tmp_path, Toolbox(declared={"faulty": tool("core")(faulty)}), "faulty")
    assert "log" in answer["error"]
    assert "butler" not in str(answer)
    assert "butler" in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("lore.yaml", "calender: gregorian", "lore.yaml:1: "),
        pytest.param("lore.db", "not a store " * 99, "Move it aside", marks=pytest.mark.sqlite_only),
    ],
)
def test_a_world_that_cannot_open_says_why_to_each_caller(tmp_path, name, content, advice):
    (tmp_path / name).write_text(content)
    assert advice in call_once(tmp_path, Toolbox.of(), "list_worlds")["error"]
