"""32 clients read and write on one `lore serve` for a minute, while its files change and its templates reload."""

import json
import shutil
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import count
from pathlib import Path

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client

from lore_engine import World
from lore_engine.store.sqlite import wal
from tests.server.conftest import Served

pytestmark = [
    pytest.mark.long,
    pytest.mark.sqlite_only,
    pytest.mark.skipif(sys.platform != "linux", reason="it reads the server's memory from /proc"),
]

CLIENTS, OVER_MCP, SECONDS = 32, 8, 60
FEWEST_ROUNDS = 10 * CLIENTS
"""A busy machine goes on past the minute, until it has done this many."""
MEGABYTE = 2**20


def request(server, method, path, arguments=None):
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=120)) as connection:
        connection.request(method, path, arguments and json.dumps(arguments))
        response = connection.getresponse()
        body = response.read().decode()
    assert response.status == 200, body
    return json.loads(body) if method == "POST" else body


@contextmanager
def over_rest(server):
    yield lambda tool, **arguments: request(server, "POST", f"/tools/{tool}", arguments)


@contextmanager
def over_mcp(server):
    def call(tool, **arguments):
        result = portal.call(client.call_tool, tool, arguments)
        assert not result.is_error, result.structured_content
        return result.structured_content

    address = f"http://127.0.0.1:{server.port}/mcp"
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(address)) as client:
        yield call


def save(root, name, text):
    (draft := root / ".draft").write_text(text)
    draft.replace(root / name)


def edit(root, edition):
    people = "".join(f"Guest {number},Person,{edition}\n" for number in range(CLIENTS))
    save(root, "guests.csv", "name,type,edition\n" + people)
    fields = f"[{{name: weight, type: int}}, {{name: mark{edition}, type: string}}]"
    save(
        root, "templates/crate.yaml", f"template: crate\nfields: {fields}\ntools: [list_crates, add_crate]\n"
    )
    (root / f"Rumour {edition - 1}.md").unlink(missing_ok=True)
    save(root, f"Rumour {edition}.md", f"Heard by [[Guest {edition % CLIENTS}]].\n" if edition % 2 else "")


class Crowd:
    def __init__(self, server):
        self.server = server
        self.is_over = threading.Event()
        self.coins, self.crates, self.revisions = [], [], []

    def visit(self, number):
        guest = f"Guest {number}"
        with (over_mcp if number < OVER_MCP else over_rest)(self.server) as call:
            for turn in count():
                if self.is_over.is_set():
                    return
                fact = {"subject": guest, "relation": "POSSESSES", "object": f"coin {number} {turn}"}
                self.revisions.append(call("record_facts", facts=[fact])["revision"])
                assert call("was_true_at", **fact, at_time="50 TA")["was_true"]
                assert call("find_facts", subject=guest, relation="POSSESSES", limit=5)["total"] == turn + 1
                # An ingest is whole or absent, so the guests are all there, whichever edition it is.
                assert call("find_entities", type="Person", limit=5)["total"] == CLIENTS
                assert call("search_lore", query="guest", limit=5)["hits"]
                if (turn + number) % 8 == 0:
                    self.revisions.append(
                        call("add_crate", name=f"crate {number} {turn}", weight=1)["revision"]
                    )
                    self.crates.append(number)
                    assert call("list_crates", limit=5)["total"] >= self.crates.count(number)
                    assert guest in request(self.server, "GET", f"/entity/guest_{number}")
                self.coins.append(guest)

    def keep_editing(self):
        for edition in count(1):
            edit(self.server.root, edition)
            if edition % 2:  # The server has to notice the others by itself.
                request(self.server, "POST", "/admin/templates/reload")
            if self.is_over.wait(1):
                break
        return edition


def resident(server):
    """The server's memory, in bytes."""
    status = Path(f"/proc/{server.pid}/status").read_text()
    return int(status.partition("RssAnon:")[2].split()[0]) * 1024


@pytest.fixture
def server(tmp_path):
    (tmp_path / "world" / "templates").mkdir(parents=True)
    save(tmp_path / "world", "lore.yaml", "calendar: {now: 50 TA}")
    edit(tmp_path / "world", 0)
    server = Served(tmp_path / "world")
    try:
        server.wait_until_listening()
        yield server
    finally:
        server.interrupt()


def test_no_error_no_lost_write_and_flat_memory(server, tmp_path):
    crowd, memory, longest_log = Crowd(server), {}, 0
    request(server, "POST", "/tools/list_worlds")
    with ThreadPoolExecutor(CLIENTS + 1) as pool:
        editor, end = pool.submit(crowd.keep_editing), time.monotonic() + SECONDS
        tasks = [editor, *(pool.submit(crowd.visit, number) for number in range(CLIENTS))]
        try:
            while (time.monotonic() < end or len(crowd.coins) < FEWEST_ROUNDS) and not any(
                task.done() for task in tasks
            ):
                memory[len(crowd.coins)] = resident(server)
                longest_log = max(longest_log, (server.root / "lore.db-wal").stat().st_size)
                time.sleep(0.2)
        finally:
            crowd.is_over.set()
    last_edition, *_ = [task.result() for task in tasks]
    server.interrupt()

    assert [line for line in server.log.splitlines() if not line.startswith(("Serving", "Files:"))] == []
    assert last_edition > 3
    assert len(set(crowd.revisions)) == len(crowd.revisions)
    rebuilt = shutil.copytree(server.root, tmp_path / "rebuilt", ignore=shutil.ignore_patterns("lore.db*"))
    for root in (server.root, rebuilt):
        with World.open(root) as world:
            for guest, coins in Counter(crowd.coins).items():
                assert world.call("find_facts", subject=guest, relation="POSSESSES")["total"] == coins
            assert world.call("list_crates")["total"] == len(crowd.crates)
            assert world.ingest()["errors"] == []

    halfway = max(size for rounds, size in memory.items() if rounds <= len(crowd.coins) / 2)
    assert max(memory.values()) < halfway + 25 * MEGABYTE
    assert longest_log < 4 * wal.LONGEST
