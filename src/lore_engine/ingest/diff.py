"""The difference between what a source says and what the store holds for it."""

from collections import defaultdict
from collections.abc import Sequence

from lore_engine.model.claim import ITEMS_PER_LINE, Claim, claim_keys

Addition = tuple[int, int, Claim]
"""A claim's key, its position, and the claim."""


class Diff:
    def __init__(self, held: dict[int, tuple[int, int] | None], quotes: dict[int, str]) -> None:
        """Takes the id and position of each stored claim, by key. Those that the source states become None."""
        self._held = held
        self._quotes = quotes
        self._moved: dict[int, list[int]] = defaultdict(list)
        self.requoted: dict[int, str] = {}

    def additions(self, claims: Sequence[Claim]) -> list[Addition]:
        """Those of the source's next claims that are new."""
        held, quotes, new = self._held, self._quotes, []
        for key, claim in zip(claim_keys(claims), claims, strict=True):
            line, item, quote = claim[-3:]
            position = line * ITEMS_PER_LINE + (item and min(item, ITEMS_PER_LINE - 1))
            if key not in held:
                new.append((key, position, claim))
            elif stored := held[key]:
                claim_id, was = stored
                if position != was:
                    self._moved[position - was].append(claim_id)
                if (quote or quotes) and quote != quotes.get(claim_id, ""):
                    self.requoted[claim_id] = quote
            held[key] = None
        return new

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
