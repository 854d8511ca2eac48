"""The difference between what a source says and what the store holds for it."""

from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter

from lore_engine.model.claim import Claim, claim_keys, positions


class Diff:
    def __init__(self, held: dict[int, tuple[int, int] | None], quotes: dict[int, str]) -> None:
        """Takes the id and position of each stored claim, by key. Those that the source states become None."""
        self._held = held
        self._quotes = quotes
        self._moved: dict[int, list[int]] = defaultdict(list)
        self.requoted: dict[int, str] = {}

    def split(self, claims: Sequence[Claim]) -> tuple[dict[int, Claim], dict[int, Claim]]:
        """The source's next claims, by key and last first: new ones, and others. Of twins, the first counts."""
        stated = dict(zip(reversed(claim_keys(claims)), reversed(claims), strict=True))
        kept = {key: stated.pop(key) for key in list(filter(self._held.__contains__, stated))}
        self._keep(kept)
        self._held.update(dict.fromkeys(stated))
        return stated, kept

    def _keep(self, kept: dict[int, Claim]) -> None:
        held, quotes, claims = self._held, self._quotes, kept.values()
        places = positions(map(attrgetter("line"), claims), map(attrgetter("item"), claims))
        for key, claim, place in zip(kept, claims, places, strict=True):
            if stored := held[key]:
                claim_id, position = stored
                if place != position:
                    self._moved[place - position].append(claim_id)
                if (claim.quote or quotes) and claim.quote != quotes.get(claim_id, ""):
                    self.requoted[claim_id] = claim.quote
                held[key] = None

    def removals(self) -> list[int]:
        return [stored[0] for stored in self._held.values() if stored]

    def shifts(self) -> list[list[int]]:
        """Runs of consecutive ids that all moved by one distance: the first, the last, and the distance."""
        runs: list[list[int]] = []
        for distance, ids in self._moved.items():
            run: list[int] = []
            for claim_id in sorted(ids):
                if run and claim_id == run[1] + 1:
                    run[1] = claim_id
                else:
                    runs.append(run := [claim_id, claim_id, distance])
        return runs
