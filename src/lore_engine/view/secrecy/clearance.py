"""The tiers that a viewer holds, which alone decide what a template redacts for them."""

from collections.abc import Mapping
from typing import NamedTuple

from lore_engine.time.date import END


class Clearance(NamedTuple):
    """A viewer's tiers, everywhere and within each of their groups."""

    anywhere: frozenset[str]
    """Every tier that they reach."""
    within: Mapping[int, frozenset[str]]
    """The same, inside each group that they belong to."""
    highest: str = "public"
    until: int = END
    """The first day on which they left a group or lost a tier."""
    since_then: "Clearance | None" = None
    """What they still hold, if that is less."""

    @property
    def remaining(self) -> "Clearance":
        return self.since_then or self

    def groups_with(self, tier: str) -> set[int]:
        return {key for key, tiers in self.within.items() if tier in tiers}

    def narrowed(self, outer: "Clearance | None") -> "Clearance":
        """Returns only the tiers that `outer` holds too."""
        if outer is None:
            return self
        within = {
            key: tiers & (outer.anywhere | outer.within.get(key, frozenset()))
            for key, tiers in self.within.items()
        }
        until = min(self.until, outer.until)
        since_then = self.remaining.narrowed(outer.remaining) if until != END else None
        return Clearance(self.anywhere & outer.anywhere, within, self.highest, until, since_then)
