"""Prints every ratio as a Markdown table: python -m benchmarks [--entities N] [--only PART] [--vault DIR]"""

import argparse
import compileall
import tempfile
from collections.abc import Iterator
from pathlib import Path

import anyio

import lore_engine
from benchmarks import (
    browsing,
    calling,
    exporting,
    loading,
    memory,
    postgres,
    searching,
    templating,
    vault,
    viewing,
)
from benchmarks.generate import Generator
from benchmarks.ratio import row

PARTS = ("core", "secrets", "templates", "memory", "vault", "export", "search", "pages", "postgres")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entities", type=int, default=100_000)
    parser.add_argument("--only", choices=PARTS)
    parser.add_argument("--vault", type=Path, help="A folder of notes, for the part `vault`.")
    options = parser.parse_args()
    # An installed package has its bytecode, as the SDK under the bare server does.
    compileall.compile_dir(Path(lore_engine.__file__).parent, quiet=1)
    print(row("Measure", "Result", "Baseline", "Ratio", "At most"), row(*["---"] * 5), sep="\n")
    for part in [options.only] if options.only else PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            for line in _measure(part, Path(scratch, "world"), options.entities, options.vault):
                print(line, flush=True)


def _measure(part: str, root: Path, entities: int, notes: Path | None) -> Iterator[object]:
    if part == "core":
        Generator(entities).write(root)
        yield from loading.measure(root)
        yield from anyio.run(calling.measure, root)
    elif part == "memory":
        yield from anyio.run(memory.measure, root, entities)
    elif part == "export":
        yield from exporting.measure(root, entities)
    elif part == "pages":
        yield from browsing.measure(root, entities)
    elif part == "postgres":
        yield from postgres.measure(root, entities)
    elif part == "search":
        yield from searching.measure(root, entities // 2)
    elif part == "vault":
        yield from vault.measure(root, notes) if notes else ["A vault is measured only with --vault FOLDER."]
    else:
        yield from anyio.run(viewing.measure if part == "secrets" else templating.measure, root, entities)


if __name__ == "__main__":
    main()
