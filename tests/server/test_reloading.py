import sys
from contextlib import asynccontextmanager

import anyio
import pytest
from mcp import Client, StdioServerParameters
from mcp_types import ToolListChangedNotification

RELOAD = "/admin/templates/reload", "-X", "POST"


def write_template(root, noun, kind="int"):
    (root / "templates").mkdir(exist_ok=True)
    text = f"template: {noun}\nfields:\n  - {{name: size, type: {kind}}}\ntools: [list_{noun}s, add_{noun}]\n"
    (root / "templates" / f"{noun}.yaml").write_text(text)


def stdio(root):
    return StdioServerParameters(
        command=sys.executable, args=["-m", "lore_engine", "mcp", "--world", str(root)]
    )


@asynccontextmanager
async def listening(target, mode):
    """A client, and its notices that the tools have changed."""
    send, notices = anyio.create_memory_object_stream(100)

    async def handle(message):
        if isinstance(message, ToolListChangedNotification):
            send.send_nowait(message)

    with send, notices, anyio.fail_after(60):
        async with Client(target, mode=mode, message_handler=handle) as client:
            if mode == "legacy":
                yield client, notices
            else:
                async with client.listen(tools_list_changed=True) as subscription:
                    yield client, subscription


def call_when_announced(target, mode, tool, change):
    async def converse():
        async with listening(target, mode) as (client, notices):
            assert tool not in await names(client)
            await anyio.to_thread.run_sync(change)
            async for _ in notices:
                if tool in await names(client):
                    return (await client.call_tool(tool, {})).structured_content
        return None

    async def names(client):
        return [one.name for one in (await client.list_tools()).tools]

    return anyio.run(converse)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
@pytest.mark.parametrize("trigger", ["file", "route"])
def test_an_http_client_is_told_of_a_new_tool(server, mode, trigger):
    noun = f"{trigger}{mode}"

    def change():
        write_template(server.root, noun)
        if trigger == "route":
            status, report = server.curl(*RELOAD)
            assert status == 200
            assert [f"list_{noun}s", f"add_{noun}"] in [one["tools"] for one in report["templates"]]

    assert call_when_announced(f"{server.url}/mcp", mode, f"list_{noun}s", change)["total"] == 0


@pytest.mark.long
@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_stdio_client_is_told_of_a_worlds_first_template(tmp_path, mode):
    result = call_when_announced(
        stdio(tmp_path), mode, "list_kites", lambda: write_template(tmp_path, "kite")
    )
    assert result["total"] == 0


@pytest.mark.long
def test_a_second_process_on_the_store_follows(server):
    def change():
        write_template(server.root, "barge")
        server.curl(*RELOAD)
        assert server.call("add_barge", name="Slow Bess", size=3)[0] == 200

    assert call_when_announced(stdio(server.root), "auto", "list_barges", change)["total"] == 1


def test_a_broken_template_is_reported_and_its_last_good_version_serves(server, eventually):
    write_template(server.root, "raft")
    assert server.curl(*RELOAD)[0] == 200
    write_template(server.root, "raft", kind="itn")
    status, report = server.curl(*RELOAD)
    assert status == 400
    assert "templates/raft.yaml:3" in report["error"]
    eventually(lambda: "templates/raft.yaml:3" in server.log)
    assert server.call("add_raft", name="Driftwood", size=2)[0] == 200
    (server.root / "templates" / "raft.yaml").unlink()
    assert server.curl(*RELOAD)[0] == 200
    assert server.call("list_rafts")[0] == 404
