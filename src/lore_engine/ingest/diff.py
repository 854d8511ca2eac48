"""The difference between what a source says and what the store holds for it."""

from collections import defaultdict
from collections.abc import Sequence

from lore_engine.model.claim import Claim, claim_keys


class Diff:
    def __init__(self, held: dict[int, tuple[int, int] | None], quotes: dict[int, str]) -> None:
        """Takes the id and position of each stored claim, by key. Those that the source states become None."""
        self._held = held
        self._quotes = quotes
        self._moved: dict[int, list[int]] = defaultdict(list)
        self.requoted: dict[int, str] = {}

    def additions(self, claims: Sequence[Claim]) -> dict[int, Claim]:
        """Those of the source's next claims that are new, by key. Of two that are the same, the first counts."""
        held, quotes = self._held, self._quotes
        stated = dict(zip(reversed(claim_keys(claims)), reversed(claims), strict=True))
        for key in [key for key in stated if key in held]:
            claim = stated.pop(key)
            if stored := held[key]:
                claim_id, position = stored
                if distance := claim.position - position:
                    self._moved[distance].append(claim_id)
                if (claim.quote or quotes) and claim.quote != quotes.get(claim_id, ""):
                    self.requoted[claim_id] = claim.quote
                held[key] = None
        held.update(dict.fromkeys(stated))
        return stated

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
