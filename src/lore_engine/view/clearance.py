"""The tiers that a viewer holds, which alone decide what a template redacts for them."""

from collections.abc import Mapping
from typing import NamedTuple


class Clearance(NamedTuple):
    anywhere: frozenset[str]
    """Every tier that they reach."""
    within: Mapping[int, frozenset[str]]
    """The same, inside each group that they belong to."""
    highest: str = "public"

    def groups_with(self, tier: str) -> set[int]:
        return {key for key, tiers in self.within.items() if tier in tiers}

    def narrowed(self, outer: "Clearance | None") -> "Clearance":
        if outer is None:
            return self
        within = {
            key: tiers & (outer.anywhere | outer.within.get(key, frozenset()))
            for key, tiers in self.within.items()
        }
        return Clearance(self.anywhere & outer.anywhere, within, self.highest)
