"""PostgreSQL against SQLite, on the same world; and calls a second with one server and with two."""

import json
import os
import random
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from unittest.mock import patch

import anyio
from mcp import Client

from benchmarks.calling import CALLS, Call, lore, sampled_facts, side_by_side, timed, was_true_at
from benchmarks.generate import HUB, THRONE, Generator
from benchmarks.ratio import Figure, Ratio, Result
from lore_engine import World
from tests.store.postgres.cluster import Cluster, is_installed

CALLERS = 8
SECONDS = 5


def measure(root: Path, entities: int) -> Iterator[Result]:
    if not is_installed():
        raise SystemExit('PostgreSQL is measured only with PATH="$(.ci/servers):$PATH".')
    Generator(entities).write(root, secret_share=0.05)
    twin = shutil.copytree(root, root.with_name("twin"))
    with Cluster(durable=True) as cluster:
        settings = {"LORE_DATABASE_URL": cluster.url(), "LORE_EMBEDDING_MODEL": "off"}
        on_sqlite = _ingest(root, settings | {"LORE_DATABASE_URL": ""})
        yield Ratio("Fresh ingest, on PostgreSQL", _ingest(twin, settings), "SQLite", on_sqlite, 3)
        facts = [fact for fact in sampled_facts(root) if fact[2] not in (HUB, THRONE)]
        yield from anyio.run(_point_calls, root, twin, settings, facts)
        for servers in (1, 2):
            rate = _calls_a_second(root.parent, settings, servers, was_true_at(facts))
            yield Figure(f"`was_true_at` over HTTP, {CALLERS} callers, servers: {servers}", f"{rate:.0f}/s")


def _ingest(root: Path, settings: dict[str, str]) -> float:
    start = time.perf_counter()
    with patch.dict(os.environ, settings), World.open(root) as world:
        if errors := world.ingest()["errors"]:
            raise SystemExit(errors)
    return time.perf_counter() - start


async def _point_calls(
    root: Path, twin: Path, settings: dict[str, str], facts: Sequence[list[str]]
) -> list[Ratio]:
    people = [fact[0] for fact in random.Random(3).sample(facts, CALLS)]
    writes = [{"subject": name, "relation": "WORSHIPS", "object": HUB} for name in people[:100]]
    cases: dict[str, list[Call]] = {
        "`was_true_at`": was_true_at(facts),
        "`entity_context`": [("entity_context", {"name": name}) for name in people],
        "One durable write": [("record_facts", {"facts": [fact]}) for fact in writes],
    }
    ratios = []
    async with Client(lore(twin).model_copy(update={"env": settings})) as ours, Client(lore(root)) as theirs:
        for client in (ours, theirs):
            await timed(client, ("lookup", {"query": HUB}))
        for name, calls in cases.items():
            seconds, on_sqlite = await side_by_side(ours, calls, theirs, calls)
            ratios.append(Ratio(f"{name}, on PostgreSQL", seconds, "SQLite", on_sqlite, 3))
    return ratios


def _calls_a_second(nowhere: Path, settings: dict[str, str], servers: int, calls: Sequence[Call]) -> float:
    with ExitStack() as stack, ThreadPoolExecutor(CALLERS) as callers:
        ports = [stack.enter_context(_serving(nowhere, settings)) for _ in range(servers)]
        for port in ports:
            _call_for(1, port, calls)
        made = callers.map(lambda caller: _call_for(SECONDS, ports[caller % servers], calls), range(CALLERS))
        return sum(made) / SECONDS


def _call_for(seconds: float, port: int, calls: Sequence[Call]) -> int:
    connection, end, made = HTTPConnection("127.0.0.1", port), time.monotonic() + seconds, 0
    while time.monotonic() < end:
        tool, arguments = random.choice(calls)
        connection.request("POST", f"/tools/{tool}", json.dumps(arguments))
        response = connection.getresponse()
        if (body := response.read()) and response.status != 200:
            raise SystemExit(body)
        made += 1
    return made


@contextmanager
def _serving(nowhere: Path, settings: dict[str, str]) -> Iterator[int]:
    """A server without the world's folder. Gives its port."""
    command = [sys.executable, "-m", "lore_engine", "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=nowhere, env=os.environ | settings, stderr=subprocess.PIPE) as server:
        try:
            yield int(re.findall(rb":(\d+) ", server.stderr.readline())[0])
        finally:
            server.terminate()
