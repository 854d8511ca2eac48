"""How fast search is over many passages, with the default model."""

import random
import re
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from unittest.mock import patch

import numpy as np

from benchmarks.ratio import Figure, Ratio, Result, duration
from benchmarks.recall import read_set
from lore_engine import World
from lore_engine.inference.embedder import Embedder, chosen_embedder

_PASSAGE_LENGTH = 1500
_PASSAGES_IN_A_FILE = 100
_REALLY_EMBEDDED = 1000


def measure(root: Path, entities: int, novel: Path, fairytaleqa: Path) -> Iterator[Result]:
    """The passages are the novel's sentences, shuffled. Embedding so many would take an hour, so they are
    given the vectors of a few sentences in turn. Each question is asked once, with the real model.
    """
    if not novel.is_file():
        raise SystemExit(f"{novel} is absent: name the text of a novel with --novel.")
    sentences = re.split(r"(?<=[.!?])\s+", " ".join(novel.read_text(encoding="utf-8").split()))
    short = [sentence for sentence in sentences if len(sentence) < 250]
    _write_library(root, short, entities // 2)
    questions = [question.text for question in read_set(fairytaleqa)[1][::10]]
    embedder = chosen_embedder()
    embedder.prepare(print)
    vectors = embedder.vectors(short[:_REALLY_EMBEDDED])
    stock = cycle(vectors)
    stand_in = patch.object(Embedder, "vectors", lambda _, texts: list(islice(stock, len(texts))))
    with stand_in, World.open(root) as world:
        count = world.embed()["embedded"]
    matrix = np.array([np.frombuffer(vector, np.int16) for vector in islice(stock, count)], np.float32)

    def baseline(query: str) -> object:
        return matrix @ np.frombuffer(embedder.query_vector(query), np.int16).astype(np.float32)

    with World.open(root) as world:

        def search(query: str) -> object:
            return world.call("search_lore", query=query)

        baseline("first")
        first = _seconds(search, "first")
        times = [(_seconds(search, one), _seconds(baseline, one)) for one in questions]
    ours, theirs = map(median, zip(*times, strict=True))
    yield Ratio("`search_lore`", ours, "query's vector and dot product", theirs, 3)
    yield Figure("`search_lore`, the first of a process", duration(first))


def _write_library(root: Path, sentences: Sequence[str], passages: int) -> None:
    chance = random.Random(1)

    def passage() -> str:
        text = "# Scene\n\n"
        while len(text) < _PASSAGE_LENGTH:
            text += chance.choice(sentences) + " "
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
