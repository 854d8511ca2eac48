"""From which scene on secrecy no longer keeps a claim from a reader."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache

from lore_engine.model.secrecy import Grant
from lore_engine.model.template import real_setting
from lore_engine.reader.course import NEVER, START, Course
from lore_engine.reader.stock import Stock
from lore_engine.store.scan.telling import CitedClaim


class TierSecrecy:
    """What is kept from a reader whom the author has invited: the secrets above their tiers, until a `told`."""

    def __init__(self, stock: Stock, course: Course, tiers: Collection[str]) -> None:
        self._stock, self._course, self._tiers = stock, course, tiers
        self._unaided = cache(self._audience_opens)

    def shows_end(self, _claim: CitedClaim) -> bool:
        return True

    def opens(self, claim: CitedClaim, marked: int | None = None, is_cited: bool = False) -> int:
        """Returns where a claim ceases to be secret. `marked` is the place of a `told` that bears on it."""
        if claim.id in self._stock.barred:
            return NEVER
        if not claim.audience:
            return START
        unaided = self._unaided(real_setting(claim.setting), claim.audience, is_cited)
        # What a tool drew from a chapter follows it, if that is made secret afterwards.
        if marked is None or (is_cited and claim.added and self._is_secret_scene(marked)):
            return unaided
        return min(marked, unaided)

    def _is_secret_scene(self, place: int) -> bool:
        scene, claims = self._course.outline.at(place), self._stock.claims
        return bool(scene and all(self.opens(claims[one]) == NEVER for one in scene.claims if one in claims))

    def _audience_opens(self, setting: str, key: int, is_cited: bool) -> int:
        each = (
            min((self._grant_opens(setting, grant, is_cited) for grant in secret), default=NEVER)
            for secret in self._stock.audience(key)
        )
        return max(each, default=START)

    def _grant_opens(self, setting: str, grant: Grant, is_cited: bool) -> int:
        if grant.who or grant.tier not in self._tiers:
            return NEVER
        # What is drawn from a dated chapter is kept from characters until that date, but a reader has read it.
        if not grant.since or (is_cited and self._course.day_of(setting, grant.since)):
            return START
        since = self._course.begins(setting, grant.since)
        return NEVER if since is None else since


@dataclass(frozen=True)
class ViewSecrecy:
    """What is kept from any other reader: all that their view of the world lacks. No `told` opens it."""

    visible: Mapping[int, bool]
    """The claims in their view, each with whether its end is."""
    learned: Mapping[int, int]
    """For an audience that a character joins in a scene, the place of that scene."""

    def shows_end(self, claim: CitedClaim) -> bool:
        return self.visible.get(claim.id, False)

    def opens(self, claim: CitedClaim, _marked: int | None = None, _is_cited: bool = False) -> int:
        return self.learned.get(claim.audience, START) if claim.id in self.visible else NEVER


ReaderSecrecy = TierSecrecy | ViewSecrecy
