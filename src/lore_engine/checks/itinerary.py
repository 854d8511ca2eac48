"""Where each character is and when, from the scenes that list them and the facts that place them."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice
from typing import NamedTuple

from lore_engine.checks.geography import Geography, containing
from lore_engine.story.moments import Phrase
from lore_engine.story.scene import Said, Scene
from lore_engine.time.calendar import Calendar
from lore_engine.time.date import Date
from lore_engine.time.instant import Instant, Moment
from lore_engine.time.window import Window
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.view import View

_SPREAD_OUT = ("Faction", "Lineage", "Culture", "Species", "Deity", "Location", "Event", "Material")
_MOST_PLACES_BACK = 4


class Offset(NamedTuple):
    """The most hours from the end of some moment, which the network would round up to whole days."""

    node: str
    hours: float


def offset_of(phrase: Phrase | None, calendar: Calendar) -> Offset | None:
    """Returns what a phrase such as `two hours later` says."""
    if not (phrase and phrase.offset and isinstance(last := phrase.moment.last, Instant)):
        return None
    hours, days = phrase.offset.hours(calendar)[1], phrase.offset.days(calendar)[1]
    # Days are no finer in hours, and an offset from another offset is not from the moment itself.
    if hours is None or last.days != days or not (phrase.offset.unit == "hour" or 0 < hours < 24):
        return None
    return Offset(last.node, hours * (1.25 if phrase.approximate else 1))


class Appearance(NamedTuple):
    """Someone's being somewhere: throughout a scene, as a fact states, or else in a draft that is no scene."""

    window: Window
    place: int | None
    scene: Scene | None = None
    fact: Fact | None = None
    claims: tuple[int, ...] = ()
    offset: Offset | None = None
    is_draft: bool = False

    @property
    def date(self) -> Date:
        date = self.window.start or self.window.end
        assert date
        return date

    @property
    def is_stay(self) -> bool:
        """Whether it lasts from one time to another, and is not at one."""
        return self.window.start != self.window.end

    @property
    def core(self) -> Date:
        """The period from when it has surely begun to when it may first be over. That may run backwards."""
        if self.scene:
            return self.date
        return self.date._replace(moment=Moment(*self.window.inner_limits))

    def most_hours_after(self, other: "Appearance") -> float | None:
        """Returns how long after another it is at the most, if it is dated in hours from that one's end."""
        end = other.core.last
        return (
            self.offset.hours
            if self.offset and isinstance(end, Instant) and end.node == self.offset.node
            else None
        )


class SceneName(NamedTuple):
    """A name under `present`, `pov` or `where` that does not mean just one entity."""

    view: View
    text: str
    meant: Sequence[Entity]
    claims: Sequence[int]


@dataclass(frozen=True)
class Itinerary:
    """One entity's appearances. If any is a draft's, the rules judge only that against the rest."""

    view: View
    geography: Geography
    entity: Entity
    appearances: Sequence[Appearance]

    @cached_property
    def judged(self) -> Sequence[Appearance]:
        return [one for one in self.appearances if one.is_draft] or self.appearances

    @cached_property
    def moves(self) -> list[tuple[Appearance, Appearance]]:
        """The pairs of neighbouring appearances that are in different places. An army or a god has none."""
        if any(self.entity.is_a(kind, self.view.ontology) for kind in _SPREAD_OUT):
            return []
        is_canon = self.judged is self.appearances
        return [
            (a, b)
            for a, b in _neighbours(one for one in self.appearances if one.place is not None)
            if (bool(a.scene or b.scene) if is_canon else a.is_draft or b.is_draft)
            and a.place is not None
            and b.place is not None
            and self.geography.are_apart(a.place, b.place)
        ]


def _neighbours(appearances: Iterable[Appearance]) -> Iterator[tuple[Appearance, Appearance]]:
    """Pairs each appearance with the latest in each of the last few places, and with the last few stays.

    The one before would not do: it may be of another thread, or in a place with no routes.
    """
    latest: dict[int | None, Appearance] = {}
    stays: list[Appearance] = []
    for one in sorted(appearances, key=lambda one: one.date.order if one.window.start else ()):
        yield from ((stay, one) for stay in stays[-_MOST_PLACES_BACK:])
        here = None if one.is_stay else latest.pop(one.place, None)
        has_been_here = here is not None and here.date.certainly_before(one.date)
        for other in islice(reversed(latest.values()), _MOST_PLACES_BACK):
            # If they had already come here from there, that was the move.
            if not (here and has_been_here and other.date.certainly_before(here.date)):
                yield other, one
        if one.is_stay:
            stays.append(one)
        else:
            latest[one.place] = one


class Cast:
    """Those whom the scenes of one view list, and where."""

    def __init__(self, view: View) -> None:
        self._view, self._geography = view, Geography(view)
        self.meant = cache(self._find_meant)
        # A person who is part of something is not thereby anywhere.
        self._placing = [relation for relation in containing(view.ontology) if relation.name != "PART_OF"]

    def entity(self, name: str, is_place: bool = False) -> Entity | None:
        found = self.meant(name, is_place)
        return found[0] if len(found) == 1 else None

    def unclear_names(self, scenes: Iterable[Scene]) -> list[SceneName]:
        claims: dict[tuple[str, bool], list[int]] = defaultdict(list)
        for scene in scenes:
            for said in filter(None, (*scene.present, scene.where)):
                claims[said.text, said is scene.where].append(said.claim)
        unclear = (name for name in claims if not self.entity(*name))
        return [SceneName(self._view, name[0], self.meant(*name), claims[name]) for name in sorted(unclear)]

    def appearances(
        self, of: Set[int] | None = None, drafted: Container[int] = ()
    ) -> defaultdict[int, list[Appearance]]:
        """Returns the scenes of some entities, or of all. A draft stands in for those whose indexes are `drafted`."""
        found: defaultdict[int, list[Appearance]] = defaultdict(list)
        story = self._view.story
        for scene in story.outline.scenes if story.exists and of != set() else ():
            listed = {entity.key: said for said in scene.present if (entity := self.entity(said.text))}
            if not scene.dream and (keys := listed.keys() if of is None else listed.keys() & of):
                appearance = self._in_scene(scene)._replace(is_draft=scene.index in drafted)
                for key in keys:
                    found[key].append(appearance._replace(claims=(listed[key].claim, *appearance.claims)))
        return found

    def itinerary(self, key: int, scenes: Sequence[Appearance], drafted: Container[int] = ()) -> Itinerary:
        """Adds the dated facts that place an entity to its scenes. `drafted` are the claims that a draft makes."""
        view = self._view
        entity = view.entities[key]
        fitting = (
            one for one in self._placing if view.ontology.fits(entity.known_as.types, one.spec.subjects)
        )
        stays = [
            Appearance(
                fact.window, fact.object, fact=fact, is_draft=any(one.id in drafted for one in fact.claims)
            )
            for relation in fitting
            for fact in view.links(key, relation)
            if any(fact.window) and not view.entities.is_ambiguous(fact.object)
        ]
        return Itinerary(view, self._geography, entity, [*stays, *scenes])

    def _in_scene(self, scene: Scene) -> Appearance:
        story = self._view.story
        date, offset = (
            story.date_of([scene]),
            offset_of(story.chronology.whens.get(scene.index), self._view.calendar),
        )
        place = self.entity(scene.where.text, is_place=True) if scene.where else None
        claims = tuple(said.claim for said in (scene.where, scene.when) if said)
        return Appearance(Window(date, date), place and place.key, scene, None, claims, offset)

    def _find_meant(self, name: str, is_place: bool) -> list[Entity]:
        if is_place:
            return self._view.entities.matching(name, "Location")
        # It must be whoever learns the scene's secrets.
        entity = self._view.story.entity(Said(name, 0))
        return [entity] if entity else self._view.entities.matching(name)
