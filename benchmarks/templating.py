"""Template tools over many instances and a long log, and reloading many templates."""

import csv
import random
import time
from collections.abc import Iterable
from pathlib import Path
from statistics import median

from mcp import Client

from benchmarks.calling import BARE, NOTHING, Call, lore, side_by_side, timed
from benchmarks.loading import ingest_alone
from benchmarks.ratio import Ratio, Result, Wait
from lore_engine import World

TEMPLATES = 50

_JOB = """
template: {name}
fields:
  - {{name: code, type: string, required: true, unique: true}}
  - {{name: pay, type: int}}
  - {{name: status, type: enum, values: [open, done, failed]}}
tools: [list_{name}s, get_{name}, add_{name}]
rules: [{{id: {name}-pays, check: pay == null || pay > {least}}}]
"""
_CAMPAIGN = """
template: campaign
fields: [{name: campaign_code, type: string, required: true, unique: true}]
tools: [campaign_strength]
"""


async def measure(root: Path, entities: int) -> list[Result]:
    instances, entries, campaigns = entities // 10, entities * 10, entities // 100
    _write_world(root, instances, entries, campaigns)
    ingest_alone(root)
    choose = random.Random(5)
    listings: list[Call] = [
        (
            "list_jobs",
            {
                "filter_by": {"status": "open", "pay": {"gt": choose.randrange(900)}},
                "sort_by": "-pay",
                "limit": 20,
            },
        )
        for _ in range(200)
    ]
    strengths: list[Call] = [
        ("campaign_strength", {"campaign_code": f"C{number}", "faction": "Army 1", "as_of": "700 TA"})
        for number in choose.sample(range(campaigns), min(200, campaigns))
    ]
    ratios: list[Result] = []
    async with Client(BARE) as bare, Client(lore(root)) as ours:
        await timed(ours, ("lookup", {"query": "Army"}))
        first = await timed(ours, listings[0])
        for name, calls in (
            ("A filtered, sorted list of instances", listings),
            ("`campaign_strength`", strengths),
        ):
            seconds, nothing = await side_by_side(ours, calls, bare, [NOTHING] * len(calls))
            ratios.append(Ratio(name, seconds, "no-op call", nothing, 10))
        after = await _after_writes(ours, listings[:50])
    ratios[1:1] = [
        Ratio("The first such list after a write", after, "no-op call", nothing, 10),
        Ratio("The first such list of a process", first, "no-op call", nothing),
    ]
    reload = _reload(root.parent / "many")
    return [*ratios, Wait(f"Reloading {TEMPLATES} templates, one changed", reload)]


async def _after_writes(ours: Client, listings: list[Call]) -> float:
    times = []
    for number, listing in enumerate(listings):
        await timed(ours, ("add_job", {"code": f"New {number}", "pay": 950 + number, "status": "open"}))
        times.append(await timed(ours, listing))
    return median(times)


def _write_world(root: Path, instances: int, entries: int, campaigns: int) -> None:
    choose = random.Random(6)
    (root / "templates").mkdir(parents=True)
    (root / "templates" / "job.yaml").write_text(_JOB.format(name="job", least=0), encoding="utf-8")
    (root / "templates" / "campaign.yaml").write_text(_CAMPAIGN, encoding="utf-8")
    jobs = (
        ("job", f"J{n}", choose.randint(1, 1000), choose.choice(("open", "done", "failed")))
        for n in range(instances)
    )
    events = (
        (
            "campaign_event",
            f"C{n % campaigns}",
            choose.choice(("army_moved", "battle")),
            f"{1 + n // campaigns} TA",
            f"Army {choose.randrange(2)}",
            choose.randint(1, 9000),
            choose.randrange(9),
        )
        for n in range(entries)
    )
    _table(root / "armies.csv", "name,type", ((f"Army {n}", "Army") for n in range(2)))
    _table(root / "jobs.csv", "template,code,pay,status", jobs)
    _table(
        root / "campaigns.csv", "template,campaign_code", (("campaign", f"C{n}") for n in range(campaigns))
    )
    _table(
        root / "events.csv",
        "template,campaign_id,event_type,occurred_at,faction_id,army_size,casualties",
        events,
    )


def _table(path: Path, header: str, rows: Iterable[tuple[object, ...]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(header.split(","))
        writer.writerows(rows)


def _reload(root: Path) -> float:
    """Each template has twenty instances."""
    (root / "templates").mkdir(parents=True)
    for name in (f"job{number}" for number in range(TEMPLATES)):
        (root / "templates" / f"{name}.yaml").write_text(_JOB.format(name=name, least=0), encoding="utf-8")
        _table(root / f"{name}.csv", "template,code,pay", ((name, f"{name}-{n}", n + 2) for n in range(20)))
    with World.open(root) as world:
        world.ingest()
        (root / "templates" / "job7.yaml").write_text(_JOB.format(name="job7", least=1), encoding="utf-8")
        start = time.perf_counter()
        world.ingest()
        world.call("list_job7s")
        return time.perf_counter() - start
