"""A reader's calls on a real novel, in CPU time."""

import ast
import csv
import json
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.ratio import Figure, Result, duration
from lore_engine import World

_FACTS = 2000
_PLACE = "volume 1, chapter 20"


def cast_in(path: Path) -> list[dict[str, object]]:
    with path.open(encoding="utf-8") as lines:
        rows = [row for row in csv.DictReader(lines) if not row["Main Name"].startswith("_")]
    return [
        {"name": row["Main Name"], "type": "Person", "aliases": sorted(ast.literal_eval(row["Aliases"]))}
        for row in rows
    ]


def measure(root: Path, labels: Path) -> Iterator[Result]:
    """`labels` is the novel's cast, as in the Project Dialogism Novel Corpus. Its text lies beside it."""
    entities, random = cast_in(labels), Random(0)
    names = [str(entity["name"]) for entity in entities]
    facts = [
        {"subject": a, "relation": "VISITED", "object": b, "at": f"volume 1, chapter {random.randint(1, 20)}"}
        for a, b in (random.sample(names, 2) for _ in range(_FACTS))
    ]
    root.mkdir(parents=True)
    shutil.copyfile(labels.with_suffix(".txt"), root / "novel.txt")
    (root / "lore.yaml").write_text("chapters: [novel.txt]")
    (root / "cast.json").write_text(json.dumps({"entities": entities, "facts": facts}))
    with World.open(root) as world:
        world.ingest()

        def call(upto: str) -> float:
            start = time.process_time()
            world.call("entity_context", name=names[5], upto=upto)
            return time.process_time() - start

        def after_a_write(told: str) -> float:
            fact = {"subject": names[5], "relation": "OWES", "object": names[6], "told": told}
            world.call("record_facts", facts=[fact])
            return call(_PLACE)

        yield Figure("A reader's first call, at chapter 20", duration(call(_PLACE)))
        yield Figure("Their later calls", duration(median(call(_PLACE) for _ in range(99))))
        yield Figure("The first at the end of the book", duration(call("volume 3")))
        yield Figure("The first after a write that they are not told of", duration(after_a_write("volume 2")))
        yield Figure("The first after one that they are told of", duration(after_a_write("start")))
