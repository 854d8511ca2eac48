"""Prints every ratio as a Markdown table: python -m benchmarks [--entities N]"""

import argparse
import compileall
import tempfile
from pathlib import Path

import anyio

import lore_engine
from benchmarks import calling, loading
from benchmarks.generate import Generator
from benchmarks.ratio import row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entities", type=int, default=100_000)
    entities = parser.parse_args().entities
    # An installed package has its bytecode, as the SDK under the bare server does.
    compileall.compile_dir(Path(lore_engine.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "world")
        Generator(entities).write(root)
        print(row("Measure", "Result", "Baseline", "Ratio", "At most"), row(*["---"] * 5), sep="\n")
        for line in loading.measure(root):
            print(line, flush=True)
        print(*anyio.run(calling.measure, root), sep="\n")


if __name__ == "__main__":
    main()
