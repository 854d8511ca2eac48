"""The scenes that one reader follows: the books, or one campaign. A place in it is the index of a scene."""

import re
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from lore_engine.model.claim import TOLD, is_told_at_start
from lore_engine.model.config import Config
from lore_engine.model.template import real_setting
from lore_engine.store.rows import read_detail
from lore_engine.store.scan.telling import CitedClaim
from lore_engine.story.address import is_address
from lore_engine.story.moments import Anchor, Part, has_address, read_moment
from lore_engine.story.outline import Outline
from lore_engine.story.scene import Scene
from lore_engine.time.date import Date, DateError
from lore_engine.time.instant import Instant, Moment

START, NEVER = -1, 2**62
"""The places of what is common knowledge, and of what is not told in this course."""

_WITHIN_A_SCENE = re.compile(
    r"[,;:(\s]+(?:(?:pp?|pages?|lines?|para\w*)\b[\s.\d,–-]+|notes|recap)\)?$", re.IGNORECASE
)
_ANY_MOMENT = Moment(Instant("first"), Instant("last"))


class Named(NamedTuple):
    """What a date names: some scenes, or else an event or someone's birth or death."""

    text: str
    scenes: Sequence[Scene] = ()
    entity: int = 0
    name: str = ""
    """The text, with or without its `the`, as it means the entity."""
    part: Part = "whole"


class Wording(NamedTuple):
    """What a date is made of. A calendar date names nothing."""

    named: Sequence[Named] = ()
    is_within: bool = False
    """It falls within the one thing that it names, as `during chapter 3` does."""


class Course:
    """Gives the places of addresses and dates. Its scenes are all of one setting."""

    def __init__(self, config: Config, setting: str, outline: Outline, campaign: str | None) -> None:
        self._config, self.setting, self.outline, self.campaign = config, setting, outline, campaign
        self.scenes = [scene for scene in outline.scenes if scene.campaign == campaign]
        self.told, self.begins = cache(self._told), cache(self._begins)
        dates = ((scene.index, scene.when and self.day_of(setting, scene.when.text)) for scene in self.scenes)
        self._dated: Mapping[int, Date] = {place: date for place, date in dates if date}
        self._dated_places = list(self._dated)

    def place_of(self, scenes: Sequence[Scene]) -> int:
        return scenes[-1].index if scenes[-1].campaign == self.campaign else NEVER

    def marked(self, claim: CitedClaim) -> int | None:
        """Returns the place that a claim's own `told` gives; None if it has none."""
        if TOLD not in claim.detail:  # Most have none, and parsing every detail is slow.
            return None
        marks = (text for name, text in read_detail(claim.detail).qualifiers if name == TOLD)
        return max((self.told(real_setting(claim.setting), text) for text in marks), default=None)

    def cited_by(self, setting: str, source: str) -> int | None:
        """Returns the place of a source that is an address, perhaps with a page; None for any other source."""
        try:
            scenes = self._find(setting, source) or self._find(setting, _WITHIN_A_SCENE.sub("", source))
        except DateError:
            return NEVER
        return self.place_of(scenes) if scenes else None

    def day_of(self, setting: str, label: str) -> Date | None:
        """Returns a calendar date, or None for anything else."""
        calendar = self._config.setting(setting).calendar
        return None if calendar.is_relative(label) else calendar.try_parse(label)

    def reaches(self, date: Date, place: int) -> int | None:
        """Returns the first place from this one on where the story's own date may be as late as a date.

        It is None if no scene has been given a date by this place.
        """
        first = bisect_right(self._dated_places, max(place, self.scenes[0].index)) - 1
        if first < 0:
            return None
        later = (one for one in self._dated_places[first:] if not self._dated[one].certainly_before(date))
        return max(place, next(later, NEVER))

    def wording(
        self, setting: str, label: str, entity: Callable[[str, Part], Named | None]
    ) -> Wording | None:
        """Returns what a date is made of, or None if it cannot be read. `entity` looks up a name."""
        calendar, found = self._config.setting(setting).calendar, dict[tuple[str, int | None], Named]()

        def find(text: str, part: Part) -> Anchor | None:
            # As in a view, an event comes before a chapter that is named after it.
            named = None if is_address(text) else entity(text, part)
            if not named and part == "whole" and (scenes := self._find(setting, text)):
                named = Named(text, scenes)
            if not named:
                return None
            found[text, named.entity] = named
            return Anchor(text, _ANY_MOMENT, named.entity)

        if calendar.is_relative(label):
            return None
        try:
            phrase = read_moment(label, calendar, find, previous=_ANY_MOMENT)
        except DateError:
            return None
        named = [found[anchor.text, anchor.entity] for anchor in phrase.anchors]
        is_within = {*phrase.moment[:2]} <= {*_ANY_MOMENT[:2]} and not phrase.approximate
        return Wording(named, is_within and len(named) == 1)

    def _told(self, setting: str, told: str) -> int:
        """Returns the place that a `told` gives."""
        if is_told_at_start(told):
            return START
        place = self.begins(setting, told)
        return NEVER if place is None else place

    def _begins(self, setting: str, label: str) -> int | None:
        """Returns the place of a date that is a scene or a chapter, or is within one; None for any other."""
        if not label:
            return None
        if wording := self.wording(setting, label, lambda _name, _part: None):
            return self.place_of(wording.named[0].scenes) if wording.is_within else None
        return NEVER if has_address(label) else None  # Its chapter may have been deleted.

    def chapter_end(self, place: int) -> int:
        """Returns the last scene of the chapter that a place is in."""
        scene = self.outline.at(place)
        while scene and (following := self.outline.at(place + 1)) and following.chapter == scene.chapter:
            place += 1
        return place

    def _find(self, setting: str, text: str) -> Sequence[Scene]:
        return self.outline.find(text) if setting == self.setting else ()
