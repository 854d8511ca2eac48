import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import anyio
import pytest
import yaml
from mcp import Client, StdioServerParameters

from lore_engine import World
from tests.server.conftest import Served

pytestmark = pytest.mark.long


@pytest.fixture
def root(tmp_path):
    (tmp_path / "world").mkdir()
    return tmp_path / "world"


def facts(number):
    return [{"subject": "Ann", "relation": "POSSESSES", "object": f"coin{number}"}]


def assert_all_kept(root, revisions):
    """`revisions` holds the one that each write was told."""
    assert sorted(revisions) == list(range(1, len(revisions) + 1))
    journal = yaml.safe_load((root / "lore-journal.yaml").read_text())
    assert [entry["revision"] for entry in journal] == sorted(revisions)
    assert all(journal[revision - 1]["facts"] == facts(number) for number, revision in enumerate(revisions))
    with World.open(root) as world:
        assert world.call("find_facts")["total"] == len(revisions)
        report = world.ingest()
    assert report["errors"] == report["warnings"] == []


def test_two_servers_keep_every_write(root):
    # Each server's log goes beside the path that it is given.
    alias = root.parent / "second" / "world"
    alias.parent.mkdir()
    alias.symlink_to(root)
    with ExitStack() as stack:
        servers = [Served(root), Served(alias)]
        for server in servers:
            stack.callback(server.interrupt)
        for server in servers:
            server.wait_until_listening()
        with ThreadPoolExecutor(20) as pool:
            answers = list(
                pool.map(lambda n: servers[n % 2].call("record_facts", facts=facts(n)), range(200))
            )
    assert {status for status, _ in answers} == {200}
    assert not any("warning" in server.log or "Traceback" in server.log for server in servers)
    assert_all_kept(root, [result["revision"] for _, result in answers])


def test_one_connection_keeps_fifty_writes_made_at_once(root):
    revisions = [0] * 50

    async def write(client, number):
        result = await client.call_tool("record_facts", {"facts": facts(number)})
        revisions[number] = result.structured_content["revision"]

    async def converse():
        arguments = ["-m", "lore_engine", "mcp", "--world", str(root)]
        server = StdioServerParameters(command=sys.executable, args=arguments)
        async with Client(server) as client, anyio.create_task_group() as tasks:
            for number in range(len(revisions)):
                tasks.start_soon(write, client, number)

    anyio.run(converse)
    assert_all_kept(root, revisions)
