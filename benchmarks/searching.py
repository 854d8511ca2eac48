"""Search with the default model: how often it finds the answer in a novel, and how fast over many passages."""

import os
import random
import re
import shutil
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np

from benchmarks.ratio import Figure, Ratio, Result, duration
from lore_engine import World
from lore_engine.inference.embedder import MODEL, Embedder, chosen_embedder

_PASSAGE_LENGTH = 1500
_PASSAGES_IN_A_FILE = 100


class Question(NamedTuple):
    first: int
    last: int
    text: str

    def is_answered_by(self, hit: dict[str, Any]) -> bool:
        """The hit must hold the middle of the answer's lines."""
        line = int(hit["sources"][0].rpartition(":")[2])
        return line <= (self.first + self.last) // 2 <= line + hit["text"].count("\n")


def measure(root: Path, entities: int, novel: Path) -> Iterator[Result]:
    with World.open(_world_of(novel, root / "novel")) as world:
        world.embed()
    yield from _speed(root / "library", novel, entities // 2, _vectors_in(root / "novel"))


def recall(root: Path, novel: Path) -> Iterator[Result]:
    with patch.dict(os.environ, {MODEL: "off"}), World.open(_world_of(novel, root)) as world:
        by_words = answered(world)
    with World.open(root) as world:
        world.embed()
        fused = answered(world)
    measure = f"Answered in the first five hits, of {len(questions())}"
    yield Figure(measure, f"{fused}", "words alone", f"{by_words}", met=fused > by_words)


def questions() -> list[Question]:
    lines = Path(__file__).with_name("holmes_questions.tsv").read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return [Question(int(first), int(last), text) for first, last, text in rows]


def answered(world: World) -> int:
    """How many questions have their answer among the first five hits."""
    return sum(
        any(map(question.is_answered_by, world.call("search_lore", query=question.text, limit=5)["hits"]))
        for question in questions()
    )


def _world_of(novel: Path, root: Path) -> Path:
    if not novel.is_file():
        raise SystemExit(
            f"{novel} is absent: name the text that holmes_questions.tsv asks about with --novel."
        )
    root.mkdir(parents=True)
    shutil.copyfile(novel, root / "novel.txt")
    (root / "lore.yaml").write_text("chapters: novel.txt", encoding="utf-8")
    return root


def _vectors_in(root: Path) -> list[bytes]:
    with closing(sqlite3.connect(root / "lore.db")) as database:
        return [vector for (vector,) in database.execute("SELECT vector FROM vectors")]


def _speed(root: Path, novel: Path, passages: int, vectors: list[bytes]) -> Iterator[Result]:
    """The passages are the novel's sentences, shuffled. Embedding so many would take an hour, so they are
    given the novel's vectors in turn. Each question is asked once, with the real model.
    """
    _write_library(root, novel, passages)
    stock = cycle(vectors)
    stand_in = patch.object(Embedder, "vectors", lambda _, texts: list(islice(stock, len(texts))))
    with stand_in, World.open(root) as world:
        count = world.embed()["embedded"]
    embedder = chosen_embedder()
    matrix = np.array([np.frombuffer(vector, np.int16) for vector in islice(stock, count)], np.float32)

    def baseline(query: str) -> object:
        return matrix @ np.frombuffer(embedder.query_vector(query), np.int16).astype(np.float32)

    with World.open(root) as world:

        def search(query: str) -> object:
            return world.call("search_lore", query=query)

        baseline("first")
        first = _seconds(search, "first")
        times = [(_seconds(search, one.text), _seconds(baseline, one.text)) for one in questions()]
    ours, theirs = map(median, zip(*times, strict=True))
    yield Ratio(f"`search_lore`, {count:,} passages", ours, "query's vector and dot product", theirs, 3)
    yield Figure("`search_lore`, the first of a process", duration(first))


def _write_library(root: Path, novel: Path, passages: int) -> None:
    sentences = re.split(r"(?<=[.!?])\s+", " ".join(novel.read_text(encoding="utf-8").split()))
    short, chance = [sentence for sentence in sentences if len(sentence) < 250], random.Random(1)

    def passage() -> str:
        text = "# Scene\n\n"
        while len(text) < _PASSAGE_LENGTH:
            text += chance.choice(short) + " "
        return text + "\n\n"

    root.mkdir()
    (root / "lore.yaml").write_text('chapters: "*.md"', encoding="utf-8")
    for number in range(passages // _PASSAGES_IN_A_FILE):
        text = "".join(passage() for _ in range(_PASSAGES_IN_A_FILE))
        (root / f"{number}.md").write_text(text, encoding="utf-8")


def _seconds(work: Callable[[str], object], query: str) -> float:
    start = time.perf_counter()
    work(query)
    return time.perf_counter() - start
