"""Ingest, against loading the same facts into a plain table."""

import csv
import resource
import shutil
import sqlite3
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.ratio import Figure, Ratio, Result, Wait
from lore_engine import World

MOST_MEGABYTES = 500
TREE_SIZE = 200
FACTS_A_FILE = 100


def measure(root: Path) -> Iterator[Result]:
    plain, _ = alone(_plain_load, root)
    fresh, peak = alone(_ingest, root)
    yield Ratio("Fresh ingest, with its full check", fresh, "plain load", plain, 5, growth=12)
    yield peak_memory(peak)
    scattered = ingest_alone(_in_small_files(root, root.parent / "scattered"))
    yield Ratio(f"The same facts, {FACTS_A_FILE} to a file", scattered, "fresh ingest", fresh, 1.25)
    yield Ratio("Ingest, unchanged", ingest_alone(root), "fresh ingest", fresh, 0.02)

    # A change to the limits reads no source again, and runs every rule.
    with (root / "lore.yaml").open("a", encoding="utf-8") as config:
        config.write("checks: {limits: {longest_life: 121}}\n")
    yield Ratio("Full check", ingest_alone(root), "plain load", plain, 0.7, growth=12)

    for edit in _one_line_edits(root / "facts.csv"):
        yield Ratio(f"Ingest, one line {edit}", ingest_alone(root), "fresh ingest", fresh, 0.05)

    tree = ingest_alone(_family_tree(root.parent / "tree"))
    yield Wait(f"A family tree of {TREE_SIZE}, into a new store", tree)


def _one_line_edits(file: Path) -> Iterator[str]:
    """Makes each edit in turn, and yields its name. The first moves every other line."""
    lines = file.read_bytes().splitlines(keepends=True)
    middle = len(lines) // 2

    def reworded(line: bytes) -> bytes:
        return line.replace(line.split(b",")[1], b"RELATED_TO")

    lines.insert(1, reworded(lines[1]))
    file.write_bytes(b"".join(lines))
    yield "added at the top"
    lines[middle] = reworded(lines[middle])
    file.write_bytes(b"".join(lines))
    yield "changed in the middle"
    del lines[middle // 2]
    file.write_bytes(b"".join(lines))
    yield "removed"


def peak_memory(megabytes: int, most: int = MOST_MEGABYTES) -> Figure:
    return Figure("Its peak memory", f"{megabytes} MB", at_most=f"{most} MB", met=megabytes <= most)


def ingest_alone(root: Path) -> float:
    return alone(_ingest, root)[0]


def alone(work: Callable[[Path], None], root: Path) -> tuple[float, int]:
    """Seconds and peak megabytes, in a process of its own. The peak of its worker, if it has one, is added."""
    with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
        return pool.submit(_timed, work, root).result()


def _timed(work: Callable[[Path], None], root: Path) -> tuple[float, int]:
    start = time.perf_counter()
    work(root)
    peaks = (resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return time.perf_counter() - start, sum(peaks) // 1024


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


def _in_small_files(root: Path, copy: Path) -> Path:
    shutil.copytree(root, copy, ignore=shutil.ignore_patterns("lore.db*", "facts.csv"))
    header, *facts = (root / "facts.csv").read_bytes().splitlines(keepends=True)
    for first in range(0, len(facts), FACTS_A_FILE):
        (copy / f"facts-{first}.csv").write_bytes(b"".join([header, *facts[first : first + FACTS_A_FILE]]))
    return copy


def _family_tree(root: Path) -> Path:
    members = (
        f"  - {{name: Heir {n}, born: {20 * n.bit_length()} TA, parents: [Heir {n // 2}], spouses: [Consort {n}]}}"
        for n in range(1, TREE_SIZE + 1)
    )
    root.mkdir()
    (root / "tree.yaml").write_text("lineage: The Line\nmembers:\n" + "\n".join(members), encoding="utf-8")
    return root
