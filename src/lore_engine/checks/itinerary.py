"""Where one character is and when, and which of those appearances are compared."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from lore_engine.checks.geography import Geography
from lore_engine.story.moments import Phrase
from lore_engine.story.scene import Scene
from lore_engine.time.calendar import Calendar
from lore_engine.time.date import Date
from lore_engine.time.instant import Instant, Moment
from lore_engine.time.window import Window
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.view import View

_SPREAD_OUT = ("Faction", "Lineage", "Culture", "Species", "Deity", "Location", "Event", "Material")
_MOST_PLACES_BACK = 4
_ROUGHLY = 1.25


class Offset(NamedTuple):
    """The instant from which an appearance is dated."""

    node: str
    hours: float | None = None
    """The most hours after it, if that is stated. The network would round them up to whole days."""


def offset_of(phrase: Phrase | None, calendar: Calendar) -> Offset | None:
    """Returns what a phrase such as `two hours later` counts from."""
    if not (phrase and isinstance(last := phrase.moment.last, Instant)):
        return None
    length = phrase.offset
    hours = length.hours(calendar)[1] if length else None
    # An offset from another offset is not from the instant itself.
    if not (
        length and hours and (length.unit == "hour" or hours < 24) and last.days == length.days(calendar)[1]
    ):
        return Offset(last.node)
    return Offset(last.node, hours * (_ROUGHLY if phrase.approximate else 1))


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
    def order(self) -> tuple[int, ...]:
        return self.date.order if self.window.start else ()

    @property
    def end(self) -> str | None:
        """The node at which it ends, if it is a scene."""
        return self.date.last.node if self.scene and isinstance(self.date.last, Instant) else None

    @property
    def core(self) -> Date:
        """The period from when it has surely begun to when it may first be over. That may run backwards."""
        if self.scene:
            return self.date
        return self.date._replace(moment=Moment(*self.window.inner_limits))

    def most_hours_after(self, other: "Appearance") -> float | None:
        """Returns how long after another it is at the most, if it is dated in hours from that one's end."""
        return self.offset.hours if self.offset and self.offset.node == other.end else None


Move = tuple[Appearance, Appearance]
"""Two appearances, the earlier first as far as that is known."""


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
    def moves(self) -> list[list[Move]]:
        """For each arrival, the moves from other places that it may end, the likeliest first."""
        if any(self.entity.is_a(kind, self.view.ontology) for kind in _SPREAD_OUT):
            return []
        placed = sorted((one for one in self.appearances if one.place), key=attrgetter("order"))
        is_canon = self.judged is self.appearances
        return [
            [(a, b) for a, b in moves if a.place and b.place and self.geography.are_apart(a.place, b.place)]
            for moves in (_between_neighbours if is_canon else _around_drafts)(placed)
        ]


def _around_drafts(appearances: Sequence[Appearance]) -> Iterator[list[Move]]:
    """Pairs each of a draft's appearances with every one before it, and then with every one after."""
    for place, one in enumerate(appearances):
        if one.is_draft:
            yield [(other, one) for other in reversed(appearances[:place])]
            yield [(one, other) for other in appearances[place + 1 :] if not other.is_draft]


def _between_neighbours(appearances: Sequence[Appearance]) -> Iterator[list[Move]]:
    """Pairs each appearance with the one it is dated from, the latest in a few other places, and a few stays.

    The one before would not do: it may be of another thread, or in a place with no routes.
    """
    latest: dict[tuple[int | None, str], Appearance] = {}
    ending: dict[str | None, Appearance] = {}
    stays: list[Appearance] = []
    for one in appearances:
        key = one.place, one.scene.thread if one.scene else ""
        here = None if one.is_stay else latest.pop(key, None)
        others = list(islice(reversed(latest.values()), _MOST_PLACES_BACK))
        if here and here.date.certainly_before(one.date):  # If they had come here since, that was the move.
            others = [other for other in others if not other.date.certainly_before(here.date)]
        if one.offset and (base := ending.get(one.offset.node)):
            others = [base, *(other for other in others if other is not base)]
        yield [(other, one) for other in (*others, *stays[-_MOST_PLACES_BACK:]) if other.scene or one.scene]
        if one.is_stay:
            stays.append(one)
        else:
            latest[key] = ending[one.end] = one
