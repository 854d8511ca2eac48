"""The difference between what a source says and what the store holds for it."""

from collections.abc import Iterable, Iterator

from lore_engine.model.claim import ITEMS_PER_LINE, Claim

Addition = tuple[int, int, Claim]
"""A claim's key, its position, and the claim."""


class Diff:
    def __init__(self, held: dict[int, tuple[int, int]], quotes: dict[int, str]) -> None:
        self._held: dict[int, tuple[int, int] | None] = held  # type: ignore[assignment]
        self._quotes = quotes
        self.requoted: dict[int, str] = {}
        self.shifted: list[list[int]] = []
        """Runs of consecutive claims that all moved by the same distance: first id, last id, distance."""

    def additions(self, claims: Iterable[Claim]) -> Iterator[Addition]:
        """Streams the new claims. The other attributes are complete once it is spent."""
        held, quotes = self._held, self._quotes
        run = [0, 0, 0]
        for claim in claims:
            key = claim.key
            position = claim.line * ITEMS_PER_LINE + (claim.item and min(claim.item, ITEMS_PER_LINE - 1))
            if key not in held:
                yield key, position, claim
            elif stored := held[key]:
                claim_id, distance = stored[0], position - stored[1]
                if distance and claim_id == run[1] + 1 and distance == run[2]:
                    run[1] = claim_id
                elif distance:
                    run = [claim_id, claim_id, distance]
                    self.shifted.append(run)
                if (claim.quote or quotes) and claim.quote != quotes.get(claim_id, ""):
                    self.requoted[claim_id] = claim.quote
            held[key] = None

    def removals(self) -> list[int]:
        return [stored[0] for stored in self._held.values() if stored]
