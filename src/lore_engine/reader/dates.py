"""The dates of a reader's copy: which ends have been told, and how to word what names scenes and entities."""

from contextlib import suppress
from functools import cache

from lore_engine.model.claim import BIRTHS, DEATHS
from lore_engine.model.template import real_setting
from lore_engine.reader.cast import Cast
from lore_engine.reader.course import Named, Wording
from lore_engine.reader.telling import Telling
from lore_engine.store.scan.telling import CitedClaim
from lore_engine.story.address import PIN
from lore_engine.story.moments import Part
from lore_engine.story.outline import Outline
from lore_engine.time.date import UNKNOWN, DateError
from lore_engine.view.story.chronology import EVENT


class Dates:
    """The dates at one place, where the told scenes are those of `outline`."""

    def __init__(self, telling: Telling, place: int, cast: Cast, outline: Outline) -> None:
        self._telling, self._place, self._cast, self._outline = telling, place, cast, outline
        self.retold, self._wording = cache(self._retold), cache(self._wording_of)
        self._lives: dict[tuple[int, bool], int] = {}
        """Where each entity's start, or with True its end, is told."""
        for claim in map(telling.stock.claims.__getitem__, telling.places):
            if (claim.from_label and claim.predicate in (*BIRTHS, *DEATHS)) or telling.dates_an_event(claim):
                life, told = (claim.subject, claim.predicate in DEATHS), telling.places[claim.id]
                self._lives[life] = min(told, self._lives.get(life, told))

    def window(self, claim: CitedClaim) -> tuple[str, str]:
        """Returns a claim's start and end. An end that has not been told is open."""
        setting = real_setting(claim.setting)
        labels = claim.from_label, claim.until_label if claim.until_label and self._has_ended(claim) else ""
        start, end = (label and (self.retold(setting, label) or UNKNOWN.label) for label in labels)
        return start, end

    def _has_ended(self, claim: CitedClaim) -> bool:
        telling, setting, label = self._telling, real_setting(claim.setting), claim.until_label
        if not telling.secrecy.shows_end(claim):
            return False
        if label == claim.from_label or claim.id in telling.course.outline.claims:
            return True
        if (wording := self._wording(setting, label)) is None:
            return False
        if wording.is_within:
            return self._has_happened(wording.named[0], self._place)
        if (grounds := telling.grounds.get(claim.id)) is None:
            return False
        stated = [place for place in (grounds.marked, telling.end_cited(claim)) if place is not None]
        if not stated or (told := max(*stated, telling.places[claim.id])) > self._place:
            return False
        if date := telling.course.day_of(setting, label):
            reached = telling.course.reaches(date, told)
            return grounds.begins is None if reached is None else reached <= self._place
        return all(self._has_happened(named, told) for named in wording.named)

    def _has_happened(self, named: Named, place: int) -> bool:
        """Whether some scenes, or the date of an event, a birth or a death, have been told by a place."""
        if named.scenes:
            return named.scenes[-1].index <= place and all(
                self._outline.at(one.index) for one in named.scenes
            )
        told = self._lives.get((named.entity, named.part == "death"))
        return told is not None and max(told, self._telling.parties.told(named.entity, named.name)) <= place

    def _retold(self, setting: str, label: str) -> str | None:
        """Returns a date as written, but for what would not resolve in the copy; None if it names the untold."""
        if (wording := self._wording(setting, label)) is None:
            return None
        done, rest = "", " ".join(label.split()) if wording.named else label
        for named in wording.named:
            # An event may be spoken of before it comes, but to speak of a death is to tell it.
            if (named.scenes or named.part == "death") and not self._has_happened(named, self._place):
                return None
            if (text := self._address(named) if named.scenes else self._name(setting, named)) is None:
                return None
            before, _, rest = rest.partition(named.text)
            done += before + text
        return done + rest

    def _name(self, setting: str, named: Named) -> str | None:
        name = self._cast.named(setting, named.name)
        return named.text if name == named.name else name

    def _address(self, named: Named) -> str:
        scenes = [scene for scene in (self._outline.at(one.index) for one in named.scenes) if scene]
        with suppress(DateError):
            if not PIN.search(named.text) and self._outline.find(named.text) == scenes:
                return named.text
        return self._outline.address(scenes)

    def _wording_of(self, setting: str, label: str) -> Wording | None:
        parties = self._telling.parties

        def entity(text: str, part: Part) -> Named | None:
            for name in (text, text[4:] if text.casefold().startswith("the ") else f"the {text}"):
                key = parties.meant_by(setting, name) or 0
                if key in parties.defined and (part != "whole" or EVENT in parties.defined[key].types):
                    return Named(text, (), key, name, part)
            return None

        return self._telling.course.wording(setting, label, entity)
