"""Times a reader's calls on a real novel, in CPU time: `python -m benchmarks.reading NOVEL.txt CAST.csv`.

The cast has the columns `Main Name` and `Aliases`, as in the Project Dialogism Novel Corpus.
"""

import ast
import csv
import json
import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from lore_engine import World

_FACTS = 2000


def _milliseconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return 1000 * (time.process_time() - start)


def cast_in(path: Path) -> list[dict[str, object]]:
    with path.open(encoding="utf-8") as lines:
        rows = [row for row in csv.DictReader(lines) if not row["Main Name"].startswith("_")]
    return [
        {"name": row["Main Name"], "type": "Person", "aliases": sorted(ast.literal_eval(row["Aliases"]))}
        for row in rows
    ]


def main(novel: Path, cast: Path, root: Path) -> None:
    entities, random = cast_in(cast), Random(0)
    names = [str(entity["name"]) for entity in entities]
    facts = [
        {"subject": a, "relation": "VISITED", "object": b, "at": f"volume 1, chapter {random.randint(1, 20)}"}
        for a, b in (random.sample(names, 2) for _ in range(_FACTS))
    ]
    shutil.copy(novel, root / "novel.txt")
    (root / "lore.yaml").write_text("chapters: [novel.txt]")
    (root / "cast.json").write_text(json.dumps({"entities": entities, "facts": facts}))
    with World.open(root) as world:
        print(f"The ingest: {_milliseconds(world.ingest):.0f} ms")

        def call(upto: str | None) -> float:
            return _milliseconds(lambda: world.call("entity_context", name=names[5], upto=upto))

        def after_a_write(told: str) -> float:
            world.call(
                "record_facts",
                facts=[{"subject": names[5], "relation": "OWES", "object": names[6], "told": told}],
            )
            return call("volume 1, chapter 20")

        print(
            f"The author's first call: {call(None):.0f} ms, later {median(call(None) for _ in range(99)):.1f} ms"
        )
        print(f"A reader's first, at chapter 20: {call('volume 1, chapter 20'):.0f} ms")
        print(f"Later: {median(call('volume 1, chapter 20') for _ in range(99)):.1f} ms")
        print(
            f"The first at chapter 5: {call('volume 1, chapter 5'):.0f} ms, and at the end: {call('volume 3'):.0f} ms"
        )
        print(f"After a write that is untold: {after_a_write('volume 2'):.0f} ms")
        print(f"After one that is told: {after_a_write('start'):.0f} ms")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(sys.argv[2]), Path(folder))
