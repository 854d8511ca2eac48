"""Measures each part on worlds of 10,000 and 100,000 entities, and prints its table."""

import argparse
import compileall
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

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

SIZES = (10_000, 100_000)
DATA = Path(__file__).parents[2] / "shared" / "data"


def _core(root: Path, entities: int) -> Iterator[Result]:
    Generator(entities).write(root)
    yield from loading.measure(root)
    yield from anyio.run(calling.measure, root)
    yield from anyio.run(paging.measure, root)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", metavar="PART")
    parser.add_argument("--entities", type=int, help="Measure one size of world.")
    parser.add_argument("--vault", type=Path, default=DATA / "vault/thellade", help="A folder of notes.")
    parser.add_argument("--novel", type=Path, default=DATA / "prose/sherlock-holmes.txt")
    parser.add_argument("--fairytaleqa", type=Path, default=DATA / "fairytaleqa", help="One split's folder.")
    parser.add_argument("--write", action="store_true", help="Put the tables in docs/performance.md.")
    options = parser.parse_args()

    generated: dict[str, Callable[[Path, int], Iterable[Result]]] = {
        "core": _core,
        "memory": partial(anyio.run, memory.measure),
        "secrets": partial(anyio.run, viewing.measure),
        "templates": partial(anyio.run, templating.measure),
        "search": partial(searching.measure, novel=options.novel, fairytaleqa=options.fairytaleqa),
        "pages": browsing.measure,
        "postgres": postgres.measure,
        "export": exporting.measure,
    }
    real: dict[str, Callable[[Path], Iterable[Result]]] = {
        "vault": partial(vault.measure, vault=options.vault),
        "books": partial(books.measure, novel=options.novel),
        "recall": partial(recall.measure, folder=options.fairytaleqa),
        "cast": partial(casting.measure, novels=DATA / "cast"),
        "site": partial(publishing.measure, labels=DATA / "cast/PrideAndPrejudice.csv"),
    }
    of_vaults: dict[str, Callable[[Path, int], Iterable[Result]]] = {
        "edits": partial(anyio.run, editing.measure),
        "following": following.measure,
    }
    parts = [*generated, *real, "story", *of_vaults]
    if not set(options.only or ()) <= set(parts):
        parser.error(f"the parts are {', '.join(parts)}")

    def show(name: str, results: Mapping[str, Sequence[Result]]) -> None:
        table = tables.table(
            results, "Scenes" if name == "story" else "Notes" if name in of_vaults else "Entities"
        )
        print(name, table, sep="\n\n", flush=True)
        if options.write:
            tables.write(name, table)

    # An installed package has its bytecode, as the SDK under the bare server does.
    compileall.compile_dir(Path(lore_engine.__file__).parent, quiet=1)
    sizes = [options.entities] if options.entities else SIZES
    for name in options.only or parts:
        if name == "story":
            results = {
                f"{size:,}": _in_scratch(partial(anyio.run, story.measure), size) for size in story.SIZES
            }
            show(name, results)
            show("story-growth", {"": list(tables.growth(*results.values()))})
            continue
        if name in of_vaults:
            counts = [options.entities] if options.entities else editing.SIZES
            results = {f"{size:,}": _in_scratch(of_vaults[name], size) for size in counts}
            show(name, results)
            if counts == editing.SIZES:
                show(f"{name}-growth", {"": list(tables.growth(*results.values()))})
            continue
        if name in real:
            show(name, {"": _in_scratch(real[name])})
            continue
        results = {f"{size:,}": _in_scratch(generated[name], size) for size in sizes}
        show(name, results)
        if name == "core" and sizes == SIZES:
            show("growth", {"": list(tables.growth(*results.values()))})


def _in_scratch(measure: Callable[..., Iterable[Result]], *arguments: int) -> list[Result]:
    with tempfile.TemporaryDirectory() as scratch:
        return list(measure(Path(scratch, "world"), *arguments))


if __name__ == "__main__":
    main()
