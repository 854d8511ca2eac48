"""Each export of the generated world, against ingesting it."""

from collections.abc import Iterator
from contextlib import redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path

from benchmarks.generate import Generator
from benchmarks.loading import alone, ingest_alone, peak_memory
from benchmarks.ratio import Ratio, Result
from lore_engine.cli.main import app
from lore_engine.export.registry import EXPORTERS


def measure(root: Path, entities: int) -> Iterator[Result]:
    Generator(entities).write(root)
    fresh = ingest_alone(root)
    for name in EXPORTERS:
        seconds, peak = alone(partial(_export, name), root)
        yield Ratio(f"Export as `{name}`", seconds, "fresh ingest", fresh)
        yield peak_memory(peak)


def _export(name: str, root: Path) -> None:
    options = ["--world", str(root), "--format", name, "--out", str(root.parent / name), "--author"]
    with redirect_stdout(StringIO()):
        app(["export", *options], standalone_mode=False)
