"""Who may know what: tiers, the audience of a secret, and the viewer who is asking."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from lore_engine.model.names import key_of, snake, unknown
from lore_engine.model.problem import BadCallError

PUBLIC_TIER = "public"
_MOST_TIERS = 200
"""Limit: Tiers, with the built-in ones."""
_PRESENT, _BUT = "lore_present", "\x1e"

Chain = Sequence[Sequence[str]]
"""Ascending ranks. The names within a rank are equals."""

DEFAULT_CHAINS: tuple[Chain, ...] = (
    (
        ("public", "commoner", "market_public"),
        ("noble", "merchant_knows"),
        ("outer_circle", "faction_internal", "guild_internal"),
        ("inner_circle", "inner_circle_only"),
        ("mythic",),
    ),
    (("outer_circle",), ("smuggler_inner",), ("mastermind_only",), ("mythic",)),
)


class TierError(ValueError):
    """A tier that nobody declared, or chains that disagree."""


class Tiers:
    """A partial order: a tier reaches itself, its equals and everything beneath them in any chain."""

    def __init__(self, chains: Iterable[Chain] = ()) -> None:
        ranked = [[frozenset(map(snake, rank)) for rank in chain] for chain in (*DEFAULT_CHAINS, *chains)]
        if len({name for chain in ranked for rank in chain for name in rank}) > _MOST_TIERS:
            raise TierError(
                f"there are over {_MOST_TIERS} tiers; keep fewer, and give each group its own with `of`"
            )
        rank_of: dict[str, frozenset[str]] = {}
        for rank in (rank for chain in ranked for rank in chain):
            equals = rank.union(*(rank_of.get(name, ()) for name in rank))
            rank_of.update(dict.fromkeys(equals, equals))

        beneath: dict[frozenset[str], set[frozenset[str]]] = defaultdict(set)
        for chain in ranked:
            ranks = [rank_of[min(rank)] for rank in chain if rank]
            for height, rank in enumerate(ranks):
                beneath[rank].update(ranks[:height], {rank_of[PUBLIC_TIER]} - {rank})
        try:
            ascending = list(TopologicalSorter(beneath).static_order())
        except CycleError as error:
            names = ", ".join(sorted({min(rank) for rank in error.args[1]}))
            raise TierError(f"the chains put a tier above itself ({names}); list each in one order") from None

        self._reach: dict[str, frozenset[str]] = {}
        for rank in ascending:
            reach = rank.union(*(self._reach[min(lower)] for lower in beneath[rank]))
            self._reach.update(dict.fromkeys(sorted(rank), reach))

    def __contains__(self, name: str) -> bool:
        return snake(name) in self._reach

    @property
    def names(self) -> list[str]:
        return list(self._reach)

    def named(self, name: str) -> str:
        if name not in self:
            raise TierError(unknown("tier", name, self._reach) + " (`tiers:` in lore.yaml declares more)")
        return snake(name)

    def reach(self, held: Iterable[str]) -> frozenset[str]:
        """Returns every tier whose secrets are open to someone who holds the given tiers."""
        return self._reach[PUBLIC_TIER].union(*(self._reach.get(snake(name), ()) for name in held))


class Grant(NamedTuple):
    """One way to be allowed a secret. Every part that is not empty must hold. `who` is a character or a group."""

    who: str = ""
    tier: str = ""
    since: str = ""

    @classmethod
    def learned_in(cls, scene: str, but: Iterable[str] = ()) -> "Grant":
        """Returns the grant to those present in a scene. Its `who` is nobody's name, so it opens nothing by mistake."""
        return cls(_BUT.join([_PRESENT, *sorted(but)]), since=scene)

    @property
    def is_learned(self) -> bool:
        """Whether it is to those present in the scene `since`."""
        return self.who.partition(_BUT)[0] == _PRESENT

    @property
    def excepted(self) -> list[str]:
        return self.who.split(_BUT)[1:]


Secret = frozenset[Grant]
"""The grants of one secret. Any one lets a viewer in; with none, only the author may know."""


class Audience(frozenset[Secret]):
    """Who may read a claim: the viewers allowed every secret in this set. The empty set means everybody."""

    def as_json(self) -> str:
        return json.dumps(self.as_lists())

    def as_lists(self) -> list[list[Grant]]:
        return sorted(sorted(secret) for secret in self)

    @classmethod
    def from_lists(cls, secrets: Iterable[Iterable[Sequence[str]]]) -> "Audience":
        return cls(frozenset(Grant(*grant) for grant in secret) for secret in secrets)

    @classmethod
    @lru_cache(maxsize=2**16)
    def from_json(cls, text: str) -> "Audience":
        return cls.from_lists(json.loads(text))

    @classmethod
    def strictest(cls, audiences: Iterable["Audience"]) -> "Audience":
        return cls(secret for audience in audiences for secret in audience)

    def covers(self, other: "Audience") -> bool:
        """Whether this audience is certainly at least as strict as the other."""
        return all(any(own <= secret for own in self) for secret in other)

    @property
    def key(self) -> int:
        return key_of(self.as_json()) if self else PUBLIC


def not_before(audience: Audience, told: str) -> Audience:
    """Returns the audience from a date on. No character can read a chapter that is still to come."""
    secrets = audience or [frozenset([Grant(tier=PUBLIC_TIER)])]
    # A grant has room for one date, so one that has its own is left out.
    return Audience(
        frozenset(grant._replace(since=told) for grant in secret if not grant.since) for secret in secrets
    )


PUBLIC = 0
EVERYBODY = Audience()
AUTHOR_ONLY = Audience([frozenset()])


@dataclass(frozen=True)
class Viewer:
    """Who is asking: a tier, or a character (or group) at a time, perhaps as a reader. With none, the author."""

    character: str | None = None
    at: str | None = None
    tier: str | None = None
    upto: str | None = None
    """The last scene that the author has let them read. With no tier or character, they are of the public."""
    stops: tuple[str, ...] = ()
    """The scenes at which they have chosen to stop. Each narrows what is left by the one before."""

    def __post_init__(self) -> None:
        # An empty value is most likely an unset shell variable, and must not fall back to the author.
        parts = self.character, self.at, self.tier, self.upto
        if any(part is not None and not part.strip() for part in parts):
            raise BadCallError(
                "a viewer's character, time, tier and scene cannot be empty; give a value, or leave it out"
            )
        if self.character and self.tier:
            raise BadCallError("a viewer is a character (--as) or a tier (--tier), not both")
        if self.at and not self.character:
            raise BadCallError("only a character has a time; add --as")

    @property
    def is_author(self) -> bool:
        return self.character is None and self.tier is None and not self.is_reader

    @property
    def is_reader(self) -> bool:
        return self.upto is not None or bool(self.stops)

    def reading(self, upto: str) -> "Viewer":
        """Returns the viewer of a call that has `upto`. The author becomes a reader, and others only see less."""
        return Viewer(upto=upto) if self.is_author else replace(self, stops=(*self.stops, upto))

    def __str__(self) -> str:
        if self.character:
            who = self.character + (f" at {self.at}" if self.at else "")
        else:
            who = f"tier {self.tier}" if self.tier else "reader" if self.is_reader else "author"
        return f"{who} up to {self.upto}" if self.upto else who


AUTHOR = Viewer()
