"""Measures each part, and prints its table."""

import argparse
import compileall
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import anyio

import lore_engine
from benchmarks import (
    books,
    browsing,
    calling,
    casting,
    editing,
    exporting,
    following,
    loading,
    memory,
    paging,
    postgres,
    publishing,
    reading,
    recall,
    searching,
    story,
    tables,
    templating,
    vault,
    viewing,
)
from benchmarks.generate import Generator
from benchmarks.ratio import Result

DATA = Path(__file__).parents[2] / "shared" / "data"


class Generated(NamedTuple):
    """A part that makes its own world, at two sizes."""

    measure: Callable[[Path, int], Iterable[Result]]
    sizes: Sequence[int] = (10_000, 100_000)
    unit: str = "entities"


Part = Generated | Callable[[Path], Iterable[Result]]


def _core(root: Path, entities: int) -> Iterator[Result]:
    Generator(entities).write(root)
    yield from loading.measure(root)
    yield from anyio.run(calling.measure, root)
    yield from anyio.run(paging.measure, root)


def _parts(options: argparse.Namespace) -> dict[str, Part]:
    labels = DATA / "cast/PrideAndPrejudice.csv"
    return {
        "edits": Generated(partial(anyio.run, editing.measure), editing.SIZES, "notes"),
        "following": Generated(following.measure, editing.SIZES, "notes"),
        "core": Generated(_core),
        "memory": Generated(partial(anyio.run, memory.measure)),
        "secrets": Generated(partial(anyio.run, viewing.measure)),
        "story": Generated(partial(anyio.run, story.measure), story.SIZES, "scenes"),
        "templates": Generated(partial(anyio.run, templating.measure)),
        "search": Generated(partial(searching.measure, novel=options.novel, fairytaleqa=options.fairytaleqa)),
        "pages": Generated(browsing.measure),
        "postgres": Generated(postgres.measure),
        "export": Generated(exporting.measure),
        "vault": partial(vault.measure, vault=options.vault),
        "books": partial(books.measure, novel=options.novel),
        "recall": partial(recall.measure, folder=options.fairytaleqa),
        "cast": partial(casting.measure, novels=DATA / "cast"),
        "reader": partial(reading.measure, labels=labels),
        "site": partial(publishing.measure, labels=labels),
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", metavar="PART")
    parser.add_argument("--entities", type=int, help="Measure one size of world.")
    parser.add_argument("--vault", type=Path, default=DATA / "vault/thellade", help="A folder of notes.")
    parser.add_argument("--novel", type=Path, default=DATA / "prose/sherlock-holmes.txt")
    parser.add_argument("--fairytaleqa", type=Path, default=DATA / "fairytaleqa", help="One split's folder.")
    parser.add_argument("--write", action="store_true", help=f"Put the tables in {tables.PAGE.name}.")
    options = parser.parse_args()
    parts = _parts(options)
    if not set(options.only or ()) <= set(parts):
        parser.error(f"the parts are {', '.join(parts)}")

    # An installed package has its bytecode, as the SDK under the bare server does.
    compileall.compile_dir(Path(lore_engine.__file__).parent, quiet=1)
    for name in options.only or parts:
        table = tables.table(_results(parts[name], options.entities))
        print(name, table, sep="\n\n", flush=True)
        if options.write:
            tables.write(name, table)


def _results(part: Part, size: int | None) -> dict[str, list[Result]]:
    if not isinstance(part, Generated):
        return {"Result": _in_scratch(part)}
    return {
        f"{one:,} {part.unit}": _in_scratch(part.measure, one) for one in ([size] if size else part.sizes)
    }


def _in_scratch(measure: Callable[..., Iterable[Result]], *arguments: int) -> list[Result]:
    with tempfile.TemporaryDirectory() as scratch:
        return list(measure(Path(scratch, "world"), *arguments))


if __name__ == "__main__":
    main()
