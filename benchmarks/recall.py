"""How often `search_lore` finds the section that answers a question of FairytaleQA, beside plain BM25.

The set is by Xu and others (2022), under Apache-2.0: https://github.com/uci-soe/FairytaleQAData
"""

import csv
import os
import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from benchmarks.ratio import Figure, Result
from lore_engine import World
from lore_engine.inference.embedder import MODEL

_HITS = 5
_LEAST_LEAD = 4


class Question(NamedTuple):
    text: str
    story: int
    sections: set[int]
    """Those that hold its answer, numbered through all the stories."""


def read_set(folder: Path) -> tuple[list[str], list[Question]]:
    """Returns the sections and questions of the `-story.csv` and `-questions.csv` files under a folder."""
    sections: list[str] = []
    questions: list[Question] = []
    asked = {path.name: path for path in folder.rglob("*-questions.csv")}
    for story, path in enumerate(sorted(folder.rglob("*-story.csv"))):
        rows = _rows(path)
        numbers = {row["section"]: number for number, row in enumerate(rows, len(sections))}
        sections += [row["text"] for row in rows]
        for row in _rows(asked[path.name.replace("-story.csv", "-questions.csv")]):
            answers = {numbers[one] for one in re.findall(r"\d+", row["cor_section"]) if one in numbers}
            questions.append(Question(row["question"], story, answers))
    if not questions:
        raise SystemExit(f"{folder} has no stories: name a split of FairytaleQA with --fairytaleqa.")
    return sections, questions


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def measure(root: Path, folder: Path) -> Iterator[Result]:
    """All the stories are one world, with a chapter for each section."""
    sections, questions = read_set(folder)
    root.mkdir(parents=True)
    (root / "lore.yaml").write_text('chapters: "*.txt"', encoding="utf-8")
    for number, text in enumerate(sections):
        (root / f"{number}.txt").write_text(text, encoding="utf-8")

    with closing(_plain_index(sections)) as index:
        plain = _answered(questions, partial(_by_bm25, index))
    with patch.dict(os.environ, {MODEL: "off"}), World.open(root) as world:
        by_words = _answered(questions, partial(_by_search, world))
    with World.open(root) as world:
        world.embed()
        in_full = _answered(questions, partial(_by_search, world))

    def figure(measure: str, answered: set[int], among: Sequence[int], lead: float = 0) -> Figure:
        ours, theirs = (100 * len(one.intersection(among)) / len(among) for one in (answered, plain))
        met = ours >= theirs + lead
        return Figure(f"{measure}, of {len(among):,}", f"{ours:.1f}%", "BM25", f"{theirs:.1f}%", met=met)

    every = range(len(questions))
    yield figure("Answered in the first five hits", in_full, every, _LEAST_LEAD)
    for half, name in enumerate(("odd", "even")):
        among = [place for place in every if questions[place].story % 2 == half]
        yield figure(f"In the {name} stories", in_full, among)
    yield figure("By words alone", by_words, every)


def _answered(questions: Sequence[Question], search: Callable[[str], Sequence[int]]) -> set[int]:
    return {place for place, one in enumerate(questions) if one.sections.intersection(search(one.text))}


def _by_search(world: World, query: str) -> list[int]:
    hits = world.call("search_lore", query=query, limit=_HITS)["hits"]
    return [int(hit["sources"][0].partition(".")[0]) for hit in hits]


def _plain_index(sections: Sequence[str]) -> sqlite3.Connection:
    """The baseline is SQLite's own BM25, with Porter's stemmer, over whole sections."""
    index = sqlite3.connect(":memory:")
    index.execute("CREATE VIRTUAL TABLE sections USING fts5(text, tokenize='porter unicode61')")
    index.executemany("INSERT INTO sections (rowid, text) VALUES (?, ?)", enumerate(sections))
    return index


def _by_bm25(index: sqlite3.Connection, query: str) -> list[int]:
    words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query))
    rows = index.execute("SELECT rowid FROM sections(?) ORDER BY rank LIMIT ?", [words, _HITS])
    return [number for (number,) in rows]
