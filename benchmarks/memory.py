"""`lore memory` against the reference memory server, over stdio, on the same file."""

import json
import random
import shutil
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import anyio
from mcp import Client, StdioServerParameters

from benchmarks.ratio import Figure, Ratio, Result

REFERENCE = Path(__file__).parents[1] / ".npm/node_modules/@modelcontextprotocol/server-memory/dist/index.js"
ROUNDS = 31
WRITES_EACH = 200

_WORDS = ("keeps", "bees", "owes", "silver", "speaks", "river", "fears", "winter", "sold", "maps", "tower")

Call = tuple[str, dict[str, Any]]


class Start(NamedTuple):
    """A server's first answer, and the seconds from its launch to that and to a first write."""

    answer: Any
    answered: float
    written: float


def lore(file: Path) -> StdioServerParameters:
    return _server(file, sys.executable, "-m", "lore_engine", "memory")


def reference(file: Path) -> StdioServerParameters:
    return _server(file, "node", str(REFERENCE))


def _server(file: Path, command: str, *args: str) -> StdioServerParameters:
    return StdioServerParameters(command=command, args=list(args), env={"MEMORY_FILE_PATH": str(file)})


async def measure(root: Path, entities: int) -> list[Result]:
    if not REFERENCE.exists():
        raise SystemExit("The reference memory server is not installed: run .ci/servers.")
    root.mkdir()
    _write(root / "ours.jsonl", entities)
    shutil.copy(root / "ours.jsonl", root / "theirs.jsonl")
    start, ours = await _timed(lore(root / "ours.jsonl"), entities)
    their_start, theirs = await _timed(reference(root / "theirs.jsonl"), entities)
    assert start.answer == their_start.answer, (start, their_start)
    kept, their_kept = [
        await _kept(server(root / f"{server.__name__}.jsonl")) for server in (lore, reference)
    ]
    made, baseline = 2 * WRITES_EACH, "the reference server"
    # It reads its whole file for each call, so how far behind it falls depends on the size.
    target = 0.01 if entities >= 100_000 else None
    return [
        *(Ratio(f"`{tool}`", ours[tool], baseline, theirs[tool], target) for tool in reversed(ours)),
        Ratio("First answer, during the import", start.answered, baseline, their_start.answered, 5),
        Ratio("First write, which waits for the import", start.written, baseline, their_start.written),
        Figure(
            f"Writes kept of {made}, from two processes",
            f"{kept}",
            baseline,
            f"{their_kept}",
            met=kept == made,
        ),
    ]


def _entity(number: int) -> dict[str, Any]:
    chance = random.Random(number)
    observations = [" ".join(chance.choices(_WORDS, k=6)), f"Holds the ticket T{number:07d}"]
    kind = chance.choice(("person", "project", "place"))
    return {"name": f"Entity {number}", "entityType": kind, "observations": observations}


def _write(file: Path, entities: int) -> None:
    chance = random.Random(1)
    with file.open("w", encoding="utf-8") as lines:
        for number in range(entities):
            print(json.dumps({"type": "entity"} | _entity(number)), file=lines)
        for number in range(entities):
            ends = {"from": f"Entity {number}", "to": f"Entity {chance.randrange(entities)}"}
            print(json.dumps({"type": "relation", **ends, "relationType": "knows"}), file=lines)


def _round(known: int, new: int) -> Sequence[Call]:
    """The reads come just after a write, when nothing is remembered."""
    return [
        ("create_entities", {"entities": [_entity(new)]}),
        ("search_nodes", {"query": f"t{known:07d}"}),
        ("open_nodes", {"names": [f"Entity {known}"]}),
    ]


async def _timed(server: StdioServerParameters, entities: int) -> tuple[Start, dict[str, float]]:
    """How it started, and each tool's median."""
    seconds: dict[str, list[float]] = {}
    start = time.perf_counter()
    async with Client(server) as client:
        found = await client.call_tool("search_nodes", {"query": f"t{entities // 2:07d}"})
        answered = time.perf_counter() - start
        await client.call_tool("create_entities", {"entities": [_entity(entities + ROUNDS)]})
        first = Start(found.structured_content, answered, time.perf_counter() - start)
        for place, known in enumerate(random.Random(2).sample(range(entities), ROUNDS)):
            for tool, arguments in _round(known, entities + place):
                start = time.perf_counter()
                result = await client.call_tool(tool, arguments)
                seconds.setdefault(tool, []).append(time.perf_counter() - start)
                assert len(result.structured_content["entities"]) == 1, result
    return first, {tool: median(taken) for tool, taken in seconds.items()}


async def _kept(server: StdioServerParameters) -> int:
    async def write(client: Client, first: int) -> None:
        for number in range(first, first + WRITES_EACH):
            await client.call_tool("create_entities", {"entities": [_entity(number)]})

    async with Client(server) as one, Client(server) as other:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(write, one, 0)
            tasks.start_soon(write, other, WRITES_EACH)
        return len((await one.call_tool("read_graph", {})).structured_content["entities"])
