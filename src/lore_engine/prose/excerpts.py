"""Passages as the author sees them: each with its file, its line, and who may know what it says."""

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from lore_engine.formats.yaml.terms import secrecy_keys
from lore_engine.model.claim import Citation, Passage
from lore_engine.model.secrecy import Audience, not_before
from lore_engine.prose.quotes import QuoteMatcher
from lore_engine.story.scene import Scene
from lore_engine.time.date import Date
from lore_engine.time.instant import precedes
from lore_engine.view import passages
from lore_engine.view.fact import Fact
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View

_SHORTEST_OVERLAP, _LONGEST_OVERLAP = 8, 600


class Excerpt(NamedTuple):
    """A stored passage with its file and line."""

    file: str
    line: int
    passage: Passage
    fact: Fact
    scene: int | None = None
    """The index of the scene whose text it is."""

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"

    @property
    def context(self) -> str:
        """The passage's headings and dates."""
        dates = dict.fromkeys(date.label for date in self.fact.window if date)
        return "; ".join([*self.passage.headings, *dates])

    def line_at(self, offset: int) -> int:
        return self.line + self.passage.lines_before(offset)


def citations(view: View) -> dict[int, Citation]:
    """Returns each passage's citation by claim id: those of notes in file order, then scenes in telling order."""

    def in_order() -> dict[int, Citation]:
        cited, scenes = view.citations(passages.every_passage(view)), _scenes(view)
        return dict(sorted(cited.items(), key=lambda pair: (scenes.get(pair[0], -1), pair[1])))

    return view.cached("passage citations", in_order)


def passages_within(view: View, paths: Collection[str]) -> list[int]:
    """Returns the claim ids of the passages in some files or folders, or of all if `paths` is empty."""
    cited = citations(view)
    files = {citation.source for citation in cited.values()}
    if paths:
        files = {file for file in files if any(PurePosixPath(file).is_relative_to(path) for path in paths)}
    return [claim for claim, citation in cited.items() if citation.source in files]


def excerpts(view: View, claim_ids: Iterable[int]) -> list[Excerpt]:
    ids = list(claim_ids)
    cited = view.citations(ids)
    scenes = _scenes(view)
    return [
        Excerpt(cited[claim].source, cited[claim].line, passages.passage(fact), fact, scenes.get(claim))
        for claim, fact in zip(ids, passages.passages_by_id(view, ids), strict=True)
    ]


def _scenes(view: View) -> dict[int, int]:
    scenes = view.story.outline.scenes if view.story.exists else ()
    return view.cached(
        "scenes of passages",
        lambda: {claim: scene.index for scene in scenes for claim in (*scene.passages, *scene.shared)},
    )


def joined(run: Sequence[Excerpt]) -> str:
    """Returns the text of passages that follow each other, without the words that each repeats of the last."""
    pieces = []
    for last, own in pairwise(["", *(one.passage.text for one in run)]):
        sizes = range(min(len(own), _LONGEST_OVERLAP), _SHORTEST_OVERLAP, -1)
        repeated = next((size for size in sizes if last.endswith(own[:size])), 0)
        pieces.append(own[repeated:] if repeated or not last else f"\n\n{own}")
    return "".join(pieces)


def all_prose(view: View) -> QuoteMatcher:
    """Returns every passage as one text. A paragraph that has only moved still supports what it did."""
    return view.cached("all prose", lambda: QuoteMatcher(joined(excerpts(view, citations(view)))))


def text_of_scene(view: View, scene: Scene) -> QuoteMatcher:
    return view.cached(
        ("text of scene", scene.index),
        lambda: QuoteMatcher(joined(excerpts(view, (*scene.shared, *scene.passages)))),
    )


def audience_of(snapshot: Snapshot, view: View, excerpt: Excerpt) -> Audience:
    keys = view.audiences_over([excerpt.fact.claims[0].id])
    return Audience.strictest(snapshot.audiences()[key] for key in keys)


def secret_of(snapshot: Snapshot, view: View, excerpt: Excerpt, start: Date | None) -> Any:
    """Returns the `secret` value that makes a claim as secret as its passage, or None if that is public."""
    audience, told = audience_of(snapshot, view, excerpt), excerpt.fact.window.start
    if told and not (start and precedes(told.first, start.first)):
        audience = not_before(audience, told.label)
    return secrecy_keys(audience).get("secret")
