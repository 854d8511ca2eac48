"""The order that scenes are assumed to happen in, from the order in which they are told."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lore_engine.model.names import slug
from lore_engine.story.scene import Scene


class Assumption(NamedTuple):
    """One scene is taken to end before another starts. Both are given by index."""

    earlier: int
    later: int


class AssumedOrder:
    """The assumptions about some scenes, in telling order."""

    def __init__(self, scenes: Iterable[Scene]) -> None:
        self.assumptions: list[Assumption] = []
        self.counts_from: dict[int, int] = {}
        """For each scene, the one from which an offset such as `next morning` counts."""
        tracks: dict[str | None, _Track] = defaultdict(_Track)
        for scene in scenes:
            assumed = list(tracks[scene.campaign].add(scene))
            self.assumptions += assumed
            before = [one.earlier for one in assumed if one.later == scene.index]
            resumed = [one for one in before if one not in tracks[scene.campaign].flashbacks]
            # A first flashback follows nothing, and "ten years earlier" counts from the scene that it leaves.
            if bases := (before if scene.flashback else resumed) or [
                one.later for one in assumed if scene.flashback
            ]:
                self.counts_from[scene.index] = max(bases)


class _Track:
    """The books, or one campaign, as far as it has been told."""

    def __init__(self) -> None:
        self.flashbacks: set[int] = set()
        self._tails: dict[str, int] = {}
        """The last scene of each thread, and under "" the last that joined them all. None is a flashback."""
        self._narrated: dict[str, int] = {}
        self._previous: int | None = None

    def add(self, scene: Scene) -> Iterator[Assumption]:
        yield from self._flashback(scene) if scene.flashback else self._onward(scene)
        self._previous = scene.index

    def _onward(self, scene: Scene) -> Iterator[Assumption]:
        thread, tails = slug(scene.thread), self._tails
        if not tails:  # The story opened with flashbacks, which had no scene to come before.
            earlier = sorted(self.flashbacks)
        elif thread:
            earlier = [tails[name] for name in (thread, "") if name in tails][:1]
        else:
            earlier = sorted(index for name, index in tails.items() if name) or [tails[""]]
        yield from (Assumption(index, scene.index) for index in earlier)
        self._tails = (tails if thread else {}) | {thread: scene.index}

    def _flashback(self, scene: Scene) -> Iterator[Assumption]:
        if self._tails:
            left = self._tails.get(slug(scene.thread)) if scene.thread else None
            yield Assumption(scene.index, max(self._tails.values()) if left is None else left)
        narrator = slug(scene.narrator.text) if scene.narrator else ""
        earlier = self.flashbacks & {self._narrated.get(narrator), self._previous}
        yield from (Assumption(index, scene.index) for index in sorted(earlier))
        self.flashbacks.add(scene.index)
        if narrator:
            self._narrated[narrator] = scene.index
