"""An entity's page against the `entity_context` call, both over HTTP from one server."""

import json
import os
import random
import re
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from urllib.parse import quote, urlencode

from benchmarks.calling import sampled_facts
from benchmarks.generate import HUB, Generator
from benchmarks.ratio import Ratio

PAGES = 200


def measure(root: Path, entities: int) -> Iterator[Ratio]:
    Generator(entities).write(root)
    facts = random.Random(4).sample(sampled_facts(root), PAGES)
    cases = {
        "An entity's page": [(fact[0], "") for fact in facts],
        "The hub's page": [(HUB, "")] * 50,
        "The hub's page at a time": [(HUB, fact[3]) for fact in facts[:50]],
    }
    command = [sys.executable, "-m", "lore_engine", "serve", "--port", "0", "--world", str(root)]
    environment = os.environ | {"LORE_EMBEDDING_MODEL": "off"}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as server:
        try:
            port = int(re.search(r"127\.0\.0\.1:(\d+)", server.stderr.readline())[1])
            with closing(HTTPConnection("127.0.0.1", port)) as connection:
                _timed(connection, f"/entity/{quote(HUB)}")
                yield from (_ratio(connection, name, asked) for name, asked in cases.items())
        finally:
            server.terminate()


def _ratio(connection: HTTPConnection, measure: str, asked: Sequence[tuple[str, str]]) -> Ratio:
    """The page goes first, so it is the call that finds the entity remembered."""
    pages, calls = [], []
    for name, at in asked:
        pages.append(_timed(connection, f"/entity/{quote(name)}?{urlencode({'at': at})}"))
        calls.append(_timed(connection, "/tools/entity_context", json.dumps({"name": name, "at_time": at})))
    return Ratio(measure, median(pages), "`entity_context`", median(calls), 10)


def _timed(connection: HTTPConnection, path: str, body: str | None = None) -> float:
    start = time.perf_counter()
    connection.request("POST" if body else "GET", path, body)
    response = connection.getresponse()
    response.read()
    if response.status != 200:
        raise SystemExit(f"{path} answered {response.status}")
    return time.perf_counter() - start
