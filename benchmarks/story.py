"""Story time: questions at a moment against the same at a date, and solving against the ingest."""

import csv
import random
import time
from pathlib import Path

import yaml
from mcp import Client

from benchmarks.calling import CALLS, Call, lore, side_by_side, timed
from benchmarks.loading import ingest_alone
from benchmarks.ratio import Ratio, Result
from lore_engine import World

SIZES = (500, 5000)
FACTS_A_SCENE = 20
_RELATIONS = ("FRIEND_OF", "RIVAL_OF", "KNOWS", "SERVES")


def _write(root: Path, scenes: int) -> list[list[str]]:
    """Writes a book with a date in every fiftieth scene, offsets in most others, and some flashbacks."""
    chance, people = random.Random(5), [f"Person {number}" for number in range(2 * scenes)]
    root.mkdir()
    (root / "lore.yaml").write_text("calendar: gregorian\nchapters: [book.md]\n", encoding="utf-8")
    text = (f"# Chapter {number}\n\nThe bell rang again.\n\n" for number in range(1, scenes + 1))
    (root / "book.md").write_text("".join(text), encoding="utf-8")
    listed = []
    for number in range(1, scenes + 1):
        keys: dict[str, object] = {"scene": f"chapter {number}", "pov": chance.choice(people[:20])}
        if number % 50 == 1:
            keys["when"] = f"March {1000 + number // 50 * 2}"
        elif number % 20 == 0:
            keys |= {"flashback": True, "when": f"{chance.randint(2, 30)} years earlier"}
        elif chance.random() < 0.6:
            keys["when"] = chance.choice(["next morning", "same day", "three days later", "a week later"])
        listed.append(keys)
    entities = [{"name": name, "type": "Person"} for name in people]
    (root / "bible.yaml").write_text(
        yaml.safe_dump({"entities": entities, "scenes": listed}), encoding="utf-8"
    )
    facts = []
    for start in (number for number in range(1, scenes + 1) for _ in range(FACTS_A_SCENE)):
        end = next(n for n in range(start + chance.randint(1, 200), scenes + 999) if n % 20)
        subject, other = chance.sample(people, 2)
        window = [f"chapter {start}", f"chapter {end}" if end <= scenes else ""]
        facts.append([subject, chance.choice(_RELATIONS), other, *window])
    with (root / "facts.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["subject", "relation", "object", "valid_from", "valid_until"], *facts])
    return facts


def _solving(root: Path) -> float:
    """Returns the seconds from an open store to a placed chapter, the imports aside."""
    import networkx  # noqa: F401

    with World.open(root) as world:
        world.call("lookup", query="Person 1")
        start = time.perf_counter()
        world.call("compare_times", a="chapter 1", b="chapter 2")
        return time.perf_counter() - start


async def measure(root: Path, scenes: int) -> list[Result]:
    facts, chance = _write(root, scenes), random.Random(6)
    ingest, solving = ingest_alone(root), _solving(root)
    results: list[Result] = [
        Ratio("Fresh ingest, with its full check", ingest, "solving", solving, growth=12),
        Ratio("Reading the outline, and solving", solving, "fresh ingest", ingest, 0.2, growth=12),
    ]
    asked = chance.sample(facts, CALLS)
    cases: dict[str, list[Call]] = {
        "`was_true_at`": [
            ("was_true_at", {"subject": a, "relation": how, "object": b}) for a, how, b, *_ in asked
        ],
        "`state_at`": [("state_at", {"entity": fact[0]}) for fact in asked],
    }
    async with Client(lore(root)) as ours, Client(lore(root)) as other:
        for client in (ours, other):
            await timed(client, ("state_at", {"entity": "Person 1", "at_time": "chapter 1"}))
        for name, calls in cases.items():
            moments = [
                (tool, given | {"at_time": f"chapter {chance.randint(1, scenes)}"}) for tool, given in calls
            ]
            dates = [
                (tool, given | {"at_time": str(1000 + chance.randrange(scenes // 25))})
                for tool, given in calls
            ]
            at_moment, at_date = await side_by_side(ours, moments, other, dates)
            results.append(Ratio(f"{name}, at a chapter", at_moment, "at a date", at_date, 2, growth=12))
    return results
