"""Each export of the generated world, against ingesting it."""

from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path

from benchmarks.generate import Generator
from benchmarks.loading import alone, ingest_alone, peak_memory
from benchmarks.ratio import Ratio, Result
from lore_engine.cli.main import app
from lore_engine.export.registry import EXPORTERS

_HANDED_OUT = ("lorebook", "site")
_STREAMED = ("memory", "yaml", "graphml")
_MOST_MEGABYTES = 300
_MOST_HANDED_OUT = 1000
"""Nobody hands players a page for each of 100,000 entities, so these two are made of a smaller world."""


def measure(root: Path, entities: int) -> Iterator[Result]:
    yield from _exports(root / "whole", entities, [name for name in EXPORTERS if name not in _HANDED_OUT])
    yield from _exports(root / "small", min(entities, _MOST_HANDED_OUT), _HANDED_OUT)


def _exports(root: Path, entities: int, formats: Sequence[str]) -> Iterator[Result]:
    Generator(entities).write(root)
    fresh = ingest_alone(root)
    for name in formats:
        seconds, peak = alone(partial(_export, name), root)
        size = f", {entities:,} entities" if name in _HANDED_OUT else ""
        yield Ratio(
            f"Export as `{name}`{size}", seconds, "fresh ingest", fresh, 10 if name == "site" else None
        )
        yield peak_memory(peak, _MOST_MEGABYTES) if name in _STREAMED else peak_memory(peak)


def _export(name: str, root: Path) -> None:
    options = ["--world", str(root), "--format", name, "--out", str(root.parent / name), "--author"]
    with redirect_stdout(StringIO()):
        app(["export", *options], standalone_mode=False)
