"""Works out in which scene each claim is told to one reader."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lore_engine.model.claim import ALIAS, ID, NAME, TOLD, TYPE, Passage
from lore_engine.model.config import Config
from lore_engine.model.image import Image
from lore_engine.model.names import snake
from lore_engine.model.template import LOG_PREFIX, real_setting
from lore_engine.reader.citing import Citing
from lore_engine.reader.course import NEVER, START, Course
from lore_engine.reader.naming import Naming
from lore_engine.reader.parties import Parties
from lore_engine.reader.secrecy import ReaderSecrecy
from lore_engine.reader.stock import Stock
from lore_engine.store.rows import Binding, Kind, read_detail
from lore_engine.store.scan.census import NOUNS
from lore_engine.store.scan.telling import CitedClaim
from lore_engine.story.scene import Said, Scene
from lore_engine.story.telling.copy import copied_statements
from lore_engine.story.telling.records import PRESENT, WHEN
from lore_engine.view.story.chronology import EVENT, EVENT_DATES

LISTING_KEYS = (PRESENT, "pov", "where", "narrator")

_GENDERS = ("gender", "sex")


class Grounds(NamedTuple):
    """The places that a claim's `told`, its citation and its start give. Each is None if there is none."""

    marked: int | None
    cited: int | None
    begins: int | None

    @property
    def place(self) -> int | None:
        if self.marked is not None:
            return self.marked
        return max((place for place in (self.cited, self.begins) if place is not None), default=None)


class Sourced(NamedTuple):
    """The places of a claim that its dates do not show: the one that its `told` gives, and the one it cites."""

    marked: int | None = None
    cited: int | None = None


class Telling:
    """The place at which each claim is told in one course."""

    def __init__(
        self, stock: Stock, config: Config, course: Course, secrecy: ReaderSecrecy, heard: ReaderSecrecy
    ) -> None:
        """Scenes that `heard` opens bring in names too: a character is not shown all that a reader has read."""
        self.stock, self.config, self.course, self.secrecy, self._heard = (
            stock,
            config,
            course,
            secrecy,
            heard,
        )
        self.parties, self._citing = Parties(stock, course, secrecy), Citing(stock, course)
        self.places: dict[int, int] = {}
        """By claim. A claim that is never told has none."""
        self.grounds: dict[int, Grounds] = {}
        self.unmarked: Counter[str] = Counter()
        """How many things of each kind are kept back only for want of a `told`."""
        self._amended = {(one.retracted, *_gist(one)): one for one in stock.retracted}
        self._tell_scenes()
        self._tell_entities()
        for claim in stock.claims.values():
            is_of_a_scene = claim.kind == Kind.SCENE or claim.id in course.outline.claims
            if not is_of_a_scene and claim.predicate not in (ID, NAME, ALIAS, TOLD):
                self._tell(claim)

    def place_of(self, claim_id: int) -> int:
        return self.places.get(claim_id, NEVER)

    def end_cited(self, claim: CitedClaim) -> int | None:
        """Returns the scene that is cited for a claim's end. An amendment gives its own source, and keeps the quote."""
        is_amended = (claim.added, *_gist(claim)) in self._amended
        return self._citing.place_of(claim._replace(quote="") if is_amended else claim)

    def dates_an_event(self, claim: CitedClaim) -> bool:
        """Whether a claim is an event's `when`, whose value is its date."""
        party = self.parties.defined.get(claim.subject) if claim.predicate in EVENT_DATES else None
        return claim.kind == Kind.PROPERTY and party is not None and EVENT in party.types

    def _put(self, claim: CitedClaim, *places: int, marked: int | None = None) -> None:
        """Tells a claim at the latest of some places, if it is not secret then."""
        if (place := max([*places, self.secrecy.opens(claim, marked)])) < self.place_of(claim.id):
            self.places[claim.id] = place

    def _tell_scenes(self) -> None:
        claims, setting = self.stock.claims, self.course.setting
        naming = Naming(self.stock, self.parties, self.course)
        for scene in self.course.scenes:
            self._tell_scene(scene, naming)
        naming.settle()
        for scene in self.course.scenes:
            for text, claim in _listed(scene):
                self._put(
                    claims[claim], scene.index, self.parties.told(self.parties.meant_by(setting, text), text)
                )
        # The other keys go with their scene. These may be meant only for a chapter's later scenes.
        for claim, stated in copied_statements(self.course.outline):
            if stated.key not in (*LISTING_KEYS, WHEN) or not stated.text:
                self._put(claims[claim])

    def _tell_scene(self, scene: Scene, naming: Naming) -> None:
        def heard(claim: CitedClaim, place: int) -> int:
            return max(place, min(self.secrecy.opens(claim), self._heard.opens(claim)))

        claims, listed = self.stock.claims, set()
        for claim_id in (*scene.claims, *([scene.when.claim] if scene.when else ())):
            self._put(claims[claim_id], scene.index)
        for text, claim_id in _listed(scene):
            key, place = (
                self.parties.meant_by(self.course.setting, text),
                heard(claims[claim_id], scene.index),
            )
            if key is not None and place != NEVER:
                naming.meet(place, key, text)
                listed.add(key)
        for passage in map(claims.__getitem__, (*scene.shared, *scene.passages)):
            # Whoever has a book has read it all, while a game master's notes may say more than was played.
            place = max(scene.index, START if scene.campaign is None else self.parties.mentions_open(passage))
            self._put(passage, place)
            if heard(passage, place) != NEVER:
                naming.hear(heard(passage, place), passage, listed)

    def _tell_entities(self) -> None:
        for party in self.parties.defined.values():
            if party.told != NEVER:
                self.places |= {claim.id: party.told for claim in party.definitions}
                self.places |= {name.claim.id: name.told for name in party.names if name.told != NEVER}
                twists = (name for name in party.names if name.is_marked and name.told != NEVER)
                self.grounds |= {name.claim.id: Grounds(name.told, None, None) for name in twists}
            elif party.opens == START and party.marked is None:
                self.unmarked["entities"] += 1

    def _tell(self, claim: CitedClaim) -> None:
        grounds = self._grounds_of(claim)
        place, marked = grounds.place, grounds.marked
        party = self.parties.defined.get(claim.subject)
        if party and marked is None and _comes_with_its_entity(claim):
            place = START
            # A secret file hides an entity's type along with it.
            marked = (
                party.marked if any(one.audience == claim.audience for one in party.definitions) else None
            )
        opens = self.secrecy.opens(claim, marked, grounds.cited is not None)
        if place is None or place == NEVER:
            self.unmarked[NOUNS.get(Kind(claim.kind), "other details")] += opens == START and marked is None
        elif (place := max(place, opens)) != NEVER:
            place = max(place, self.parties.mentions_open(claim), *self._waits(claim, marked is not None))
            if place != NEVER:
                self.places[claim.id], self.grounds[claim.id] = place, grounds

    def _grounds_of(self, claim: CitedClaim) -> Grounds:
        first = claim
        while first.added and (earlier := self._amended.get((first.added, *_gist(first)))):
            first = earlier  # To give a fact an end does not put off its telling.
        start = claim.from_label or (claim.value if self.dates_an_event(claim) else "")
        begins = self.course.begins(real_setting(claim.setting), start)
        return Grounds(self.course.marked(claim), self._citing.place_of(first), begins)

    def _waits(self, claim: CitedClaim, is_marked: bool) -> Iterator[int]:
        """Yields the places at which a claim's parties, and any names that are held back in its text, are told."""
        setting, parties = real_setting(claim.setting), self.parties
        if claim.kind == Kind.RELATION:
            for reference in map(
                self.stock.references.__getitem__, (claim.subject_reference, claim.object_reference)
            ):
                # A placeholder has nowhere to put a `told`, so it comes with the fact.
                if not (is_marked and reference.binding == Binding.PLACEHOLDER):
                    yield parties.told(reference.entity, reference.text)
        elif claim.kind in (Kind.IMAGE, Kind.LOG_ENTRY):
            keys = ((parties.meant_by(setting, text), text) for text in self._referred_to(claim))
            yield from (
                parties.told(key, text) for key, text in keys if key is None or key in parties.defined
            )
        elif party := parties.defined.get(claim.subject):
            yield party.told
        elif claim.kind != Kind.PASSAGE:
            yield NEVER
        if claim.kind == Kind.PASSAGE:
            headings = Passage.stored("", read_detail(claim.detail).qualifiers).headings
            yield from (parties.allows(setting, heading) for heading in headings)
        if claim.kind >= Kind.PROPERTY:
            yield parties.allows(setting, claim.value)

    def _referred_to(self, claim: CitedClaim) -> Sequence[str]:
        """Returns whom an image depicts, or whom a log entry names in the fields that all may see."""
        if claim.kind == Kind.IMAGE:
            return Image.stored(read_detail(claim.detail).qualifiers).depicts
        template, entry = (
            self.config.templates.get(claim.predicate.removeprefix(LOG_PREFIX)),
            json.loads(claim.value),
        )
        fields = (field.name for field in (template.references if template else ()) if not field.min_tier)
        return [text for field in fields for text in entry.get(field, ())]


def _listed(scene: Scene) -> list[Said]:
    return [*scene.present, *filter(None, (scene.where, scene.narrator))]


def _comes_with_its_entity(claim: CitedClaim) -> bool:
    is_gender = claim.kind == Kind.PROPERTY and snake(claim.predicate) in _GENDERS
    return (claim.predicate == TYPE or is_gender) and not claim.from_label


def _gist(claim: CitedClaim) -> tuple[object, ...]:
    return claim.subject, claim.predicate, claim.object, claim.value, claim.from_label
