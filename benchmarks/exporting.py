"""Each export of the generated world, against ingesting it."""

from collections.abc import Iterator
from contextlib import redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path

from benchmarks.generate import Generator
from benchmarks.loading import MOST_MEGABYTES, _alone, _ingest
from benchmarks.ratio import row
from lore_engine.cli.main import app
from lore_engine.export.registry import EXPORTERS


def measure(root: Path, entities: int) -> Iterator[object]:
    Generator(entities).write(root)
    fresh, _ = _alone(_ingest, root)
    for name in EXPORTERS:
        seconds, peak = _alone(partial(_export, name), root)
        yield row(
            f"Export as {name}",
            f"{seconds:.1f} s",
            f"fresh ingest, {fresh:.1f} s",
            f"{seconds / fresh:.3g}",
            "",
        )
        yield row("Its peak memory", f"{peak} MB", "", "", f"{MOST_MEGABYTES} MB", met=peak <= MOST_MEGABYTES)


def _export(name: str, root: Path) -> None:
    options = ["--world", str(root), "--format", name, "--out", str(root.parent / name), "--author"]
    with redirect_stdout(StringIO()):
        app(["export", *options], standalone_mode=False)
