"""How well `lore cast` agrees with the alias lists of the Project Dialogism Novel Corpus.

An alias counts if the text uses it three times or more, and it belongs to one character.
"""

import ast
import csv
import json
import re
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.ratio import Figure, Result, duration

LEAST_USES = 3
FOUND, JOINED = 0.97, 0.61
WRONG_A_NOVEL = 5 / 8

Pair = tuple[str, str]


class Score(NamedTuple):
    """The characters who are not minor, and the pairs of aliases, by what became of them."""

    found: list[str]
    missed: list[str]
    joined: list[Pair]
    apart: list[Pair]
    wrong: list[Pair]


def score(labels: Path, cast: Sequence[dict[str, Any]], any_case: bool = False) -> Score:
    """Scores the `cast` of `lore cast --json` against a novel's labels, which lie beside its text.

    With `any_case`, a label such as `My Dear Jane` or `The Child` counts as used where the text has it in lower case.
    """
    with labels.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    text = " ".join(labels.with_suffix(".txt").read_text(encoding="utf-8").replace("_", " ").split())
    written = [{row["Main Name"], *ast.literal_eval(row["Aliases"])} for row in rows]
    aliases = [set(map(_plain, own)) for own in written]
    bearers = Counter(alias for own in aliases for alias in own)
    flags = re.IGNORECASE if any_case else re.NOFLAG
    owner = {
        _plain(alias): place
        for place, own in enumerate(written)
        for alias in own
        if bearers[_plain(alias)] == 1
        and len(re.findall(rf"\b{re.escape(alias)}\b", text, flags)) >= LEAST_USES
    }
    entries = [owner.keys() & set(map(_plain, (one["name"], *one["aliases"]))) for one in cast]
    together, belonging = _pairs(entries), _pairs(own & owner.keys() for own in aliases)
    seen = {owner[alias] for entry in entries for alias in entry}
    main = [(place, row["Main Name"]) for place, row in enumerate(rows) if row["Category"] != "minor"]
    return Score(
        [name for place, name in main if place in seen],
        [name for place, name in main if place not in seen],
        sorted(belonging & together),
        sorted(belonging - together),
        sorted(together - belonging),
    )


def total(scores: Iterable[Score]) -> Score:
    return Score(*([item for part in parts for item in part] for parts in zip(*scores, strict=True)))


def cast_of(novel: Path, root: Path) -> list[dict[str, Any]]:
    """Runs `lore cast` on a new world that holds one novel."""
    root.mkdir(parents=True)
    shutil.copyfile(novel, root / novel.name)
    (root / "lore.yaml").write_text(f"chapters: [{novel.name}]\n", encoding="utf-8")
    command = [sys.executable, "-m", "lore_engine", "cast", "--json", "--world", str(root)]
    return list(json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["cast"])


def measure(root: Path, novels: Path) -> Iterator[Result]:
    scores, loose = [], []
    for labels in sorted(novels.glob("*.csv")):
        start = time.perf_counter()
        cast = cast_of(labels.with_suffix(".txt"), root / labels.stem)
        seconds = duration(time.perf_counter() - start)
        scores.append(one := score(labels, cast))
        loose.append(score(labels, cast, any_case=True))
        yield Figure(labels.stem, f"{_in_words(one)}; in {seconds}")
    whole = total(scores)
    yield Figure("All", _in_words(whole), met=meets_targets(whole, len(scores)))
    yield Figure("All, counting labels that the text has only in lower case", _in_words(total(loose)))


def meets_targets(whole: Score, novels: int) -> bool:
    found, missed, joined, apart, wrong = map(len, whole)
    is_complete = found >= FOUND * (found + missed) and joined >= JOINED * (joined + apart)
    return is_complete and wrong <= WRONG_A_NOVEL * novels


def _in_words(one: Score) -> str:
    found, missed, joined, apart, wrong = map(len, one)
    return f"{found} of {found + missed} found, {joined} of {joined + apart} pairs joined, {wrong} wrongly"


def _plain(text: str) -> str:
    return " ".join(text.casefold().replace("’", "'").replace("_", " ").split())


def _pairs(groups: Iterable[set[str]]) -> set[Pair]:
    return {pair for group in groups for pair in combinations(sorted(group), 2)}
