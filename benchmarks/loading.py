"""Ingest, against loading the same facts into a plain table."""

import csv
import resource
import sqlite3
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.ratio import Ratio, row
from lore_engine import World

MOST_MEGABYTES = 500
TREE_SIZE = 200


def measure(root: Path) -> Iterator[object]:
    plain, _ = _alone(_plain_load, root)
    fresh, peak = _alone(_ingest, root)
    yield Ratio("Fresh ingest, with its full check", fresh, "plain load", plain, 6)
    yield row("Its peak memory", f"{peak} MB", "", "", f"{MOST_MEGABYTES} MB", met=peak <= MOST_MEGABYTES)
    yield Ratio("Ingest, unchanged", _alone(_ingest, root)[0], "fresh ingest", fresh, 0.02)

    # A change to the limits reads no source again, and runs every rule.
    with (root / "lore.yaml").open("a", encoding="utf-8") as config:
        config.write("checks: {limits: {longest_life: 121}}\n")
    yield Ratio("Full check", _alone(_ingest, root)[0], "plain load", plain, 1)

    # At the top, where it moves every other line.
    header, first, rest = (root / "facts.csv").read_bytes().split(b"\n", 2)
    added = first.replace(first.split(b",")[1], b"RELATED_TO")
    (root / "facts.csv").write_bytes(b"\n".join((header, added, first, rest)))
    yield Ratio("Ingest, one line added", _alone(_ingest, root)[0], "fresh ingest", fresh, 0.3)

    tree, _ = _alone(_ingest, _family_tree(root.parent / "tree"))
    yield row(
        f"A family tree of {TREE_SIZE}, into a new store",
        f"{tree * 1000:.0f} ms",
        "",
        "",
        "1 s",
        met=tree <= 1,
    )


def ingest_alone(root: Path) -> None:
    _alone(_ingest, root)


def _alone(work: Callable[[Path], None], root: Path) -> tuple[float, int]:
    """Seconds and peak megabytes, in a process of its own."""
    with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
        return pool.submit(_timed, work, root).result()


def _timed(work: Callable[[Path], None], root: Path) -> tuple[float, int]:
    start = time.perf_counter()
    work(root)
    return time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def _plain_load(root: Path) -> None:
    database = sqlite3.connect(root.parent / "plain.db")
    database.execute("CREATE TABLE facts (subject, relation, object, valid_from, valid_until)")
    with (root / "facts.csv").open(newline="", encoding="utf-8") as file:
        database.executemany("INSERT INTO facts VALUES (?, ?, ?, ?, ?)", csv.reader(file))
    database.execute("CREATE INDEX by_subject ON facts (subject, relation)")
    database.execute("CREATE INDEX by_object ON facts (object, relation)")
    database.commit()
    database.close()


def _ingest(root: Path) -> None:
    with World.open(root) as world:
        report = world.ingest()
    if report["errors"] or report["warnings"] or report["open_findings"]["error"]:
        raise SystemExit(report)


def _family_tree(root: Path) -> Path:
    members = (
        f"  - {{name: Heir {n}, born: {20 * n.bit_length()} TA, parents: [Heir {n // 2}], spouses: [Consort {n}]}}"
        for n in range(1, TREE_SIZE + 1)
    )
    root.mkdir()
    (root / "tree.yaml").write_text("lineage: The Line\nmembers:\n" + "\n".join(members), encoding="utf-8")
    return root
