"""Calls over stdio through the SDK's client, against a tool that does nothing."""

import csv
import random
import sqlite3
import sys
import time
import timeit
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from statistics import median
from typing import Any

from mcp import Client, StdioServerParameters

from benchmarks.generate import HUB, THRONE
from benchmarks.ratio import Ratio, Result
from lore_engine.server.greeting import GREETING_FILE

CALLS = 500
STARTS = 15

BARE = StdioServerParameters(command=sys.executable, args=[str(Path(__file__).with_name("bare_server.py"))])

Call = tuple[str, dict[str, Any]]
NOTHING: Call = ("nothing", {})


def lore(root: Path, *options: str) -> StdioServerParameters:
    """It embeds nothing, which would take a core from what is being timed."""
    args = ["-m", "lore_engine", "mcp", "--world", str(root), *options]
    return StdioServerParameters(command=sys.executable, args=args, env={"LORE_EMBEDDING_MODEL": "off"})


def sampled_facts(root: Path) -> list[list[str]]:
    with (root / "facts.csv").open(newline="", encoding="utf-8") as file:
        return [row for row in list(csv.reader(file))[1:] if row[3]]


def was_true_at(facts: Sequence[list[str]]) -> list[Call]:
    return [
        ("was_true_at", {"subject": subject, "relation": relation, "object": other, "at_time": start})
        for subject, relation, other, start, *_ in random.Random(2).sample(facts, min(CALLS, len(facts)))
    ]


async def measure(root: Path) -> list[Result]:
    facts = sampled_facts(root)
    ordinary = was_true_at([fact for fact in facts if fact[2] not in (HUB, THRONE)])
    people = [fact[0] for fact in random.Random(3).sample(facts, CALLS)]
    of_hub = was_true_at([fact for fact in facts if fact[2] == HUB])[:100]
    cases: dict[str, tuple[list[Call], float]] = {
        "`was_true_at`": (ordinary, 2),
        "`entity_context`": ([("entity_context", {"name": name}) for name in people], 2.2),
        "`was_true_at`, on the hub": (of_hub, 50),
        "`entity_context`, on the hub": ([("entity_context", {"name": HUB})] * 100, 50),
        "`entity_context`, on the hub at a time": (
            [("entity_context", {"name": HUB, "at_time": arguments["at_time"]}) for _, arguments in of_hub],
            50,
        ),
    }
    del facts
    ratios: list[Result] = []
    async with Client(BARE) as bare, Client(lore(root)) as ours:
        await timed(ours, ("lookup", {"query": HUB}))
        for name, (calls, target) in cases.items():
            seconds, nothing = await side_by_side(ours, calls, bare, [NOTHING] * len(calls))
            growth = None if "hub" in name else 1.5  # The hub itself grows with the world.
            ratios.append(
                Ratio(name, seconds, "no-op call", nothing, target, growth, has_fixed_baseline=True)
            )
        ratios.append(await _write(ours, bare, root, people))
    return [*ratios, *await _starts(root)]


async def _starts(root: Path) -> list[Ratio]:
    """A server that has read the world as it stands leaves a greeting, with which the next one starts."""
    starts = []
    for _ in range(STARTS):
        (root / GREETING_FILE).unlink(missing_ok=True)
        starts.append((await _start(lore(root)), await _start(lore(root)), await _start(BARE)))
    first, again, bare = map(median, zip(*starts, strict=True))
    return [
        Ratio("Start to `tools/list`, with no file changed", again, "bare server", bare, 1.2),
        Ratio("Start to `tools/list`, after a change", first, "bare server", bare, 1.2),
    ]


async def _write(ours: Client, bare: Client, root: Path, people: Sequence[str]) -> Ratio:
    facts = [{"subject": name, "relation": "WORSHIPS", "object": HUB} for name in people[:200]]
    calls: list[Call] = [("record_facts", {"facts": [fact]}) for fact in facts]
    seconds, nothing = await side_by_side(ours, calls, bare, [NOTHING] * len(calls))
    return Ratio(
        "One durable write, rechecked",
        seconds,
        "no-op call and bare commit",
        nothing + _bare_commit(root),
        target=4,
        growth=1.5,
        has_fixed_baseline=True,
    )


def _bare_commit(root: Path) -> float:
    with closing(sqlite3.connect(root.parent / "commits.db", isolation_level=None)) as database:
        database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE rows (n)")
        return median(
            timeit.repeat(lambda: database.execute("INSERT INTO rows VALUES (1)"), number=1, repeat=200)
        )


async def side_by_side(
    a: Client, a_calls: Sequence[Call], b: Client, b_calls: Sequence[Call]
) -> tuple[float, float]:
    """The median of each. They take turns in short runs, so that both meet the same noise."""
    a_times, b_times = [], []
    for start in range(0, len(a_calls), 25):
        a_times += [await timed(a, call) for call in a_calls[start : start + 25]]
        b_times += [await timed(b, call) for call in b_calls[start : start + 25]]
    return median(a_times), median(b_times)


async def timed(client: Client, call: Call) -> float:
    start = time.perf_counter()
    result = await client.call_tool(*call)
    seconds = time.perf_counter() - start
    if result.is_error or result.structured_content.get("found") is False:
        raise SystemExit(f"{call} failed: {result.structured_content}")
    return seconds


async def _start(server: StdioServerParameters) -> float:
    start = time.perf_counter()
    async with Client(server) as client:
        await client.list_tools()
        return time.perf_counter() - start
