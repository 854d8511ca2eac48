"""A novel's site by chapter, against its one whole site: the size, the time, and what a visitor loads."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.ratio import Figure, Ratio, Result
from benchmarks.reading import cast_in
from lore_engine import World
from tests.export.visiting import Visit, places_in


def measure(root: Path, labels: Path) -> Iterator[Result]:
    """`labels` is the novel's cast, as in the Project Dialogism Novel Corpus. Its text lies beside it."""
    root.mkdir(parents=True)
    shutil.copyfile(labels.with_suffix(".txt"), root / "novel.txt")
    (root / "lore.yaml").write_text("chapters: [novel.txt]")
    (root / "cast.json").write_text(json.dumps({"entities": cast_in(labels)}))
    with World.open(root) as world:
        world.ingest()
        last = world.call("list_scenes", limit=500)["scenes"][-1]["scene"]
    whole, by_chapter = root.with_name("whole"), root.with_name("by chapter")
    whole_seconds, seconds = _export(root, whole, "--upto", last), _export(root, by_chapter, "--by-chapter")
    places = places_in(by_chapter)
    size, whole_size = _size(by_chapter), _size(whole)
    yield Figure(
        f"Size, with {len(places)} chapters",
        _megabytes(size),
        "one whole site",
        _megabytes(whole_size),
        f"{size / whole_size:.3g}×",
    )
    yield Ratio("Export, in CPU time", seconds, "one whole site", whole_seconds)
    loads = [_loaded(by_chapter, places[-1], name) for name in Visit(by_chapter, places[-1]).table["pages"]]
    yield Figure("A first page at the last chapter loads, at the median", _megabytes(median(loads)))


def _export(root: Path, out: Path, *options: str) -> float:
    """Returns the CPU time of an export, in a process of its own."""
    command = [sys.executable, "-m", "lore_engine", "export", "--world", str(root), "--format", "site"]
    before = os.times()
    subprocess.run([*command, "--out", str(out), *options], capture_output=True, check=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def _loaded(site: Path, place: str, page: str) -> int:
    visit = Visit(site, place)
    visit.page(page)
    return sum(map(len, visit.loaded.values()))


def _size(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def _megabytes(size: float) -> str:
    return f"{size / 10**6:.3g} MB"
