"""Prints every ratio as a Markdown table: python -m benchmarks [--entities N] [--only PART]"""

import argparse
import compileall
import tempfile
from collections.abc import Iterator
from pathlib import Path

import anyio

import lore_engine
from benchmarks import calling, loading, templating, viewing
from benchmarks.generate import Generator
from benchmarks.ratio import row

PARTS = ("core", "secrets", "templates")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entities", type=int, default=100_000)
    parser.add_argument("--only", choices=PARTS)
    options = parser.parse_args()
    # An installed package has its bytecode, as the SDK under the bare server does.
    compileall.compile_dir(Path(lore_engine.__file__).parent, quiet=1)
    print(row("Measure", "Result", "Baseline", "Ratio", "At most"), row(*["---"] * 5), sep="\n")
    for part in [options.only] if options.only else PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            for line in _measure(part, Path(scratch, "world"), options.entities):
                print(line, flush=True)


def _measure(part: str, root: Path, entities: int) -> Iterator[object]:
    if part == "core":
        Generator(entities).write(root)
        yield from loading.measure(root)
        yield from anyio.run(calling.measure, root)
    else:
        yield from anyio.run(viewing.measure if part == "secrets" else templating.measure, root, entities)


if __name__ == "__main__":
    main()
