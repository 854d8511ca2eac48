"""Whose lives and reigns a timeline shows."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from lore_engine.model.claim import BIRTHS
from lore_engine.pictures import reading
from lore_engine.pictures.axis import is_fixed
from lore_engine.pictures.reading import eldest_first, related
from lore_engine.time.date import BEGINNING, END, Date
from lore_engine.time.window import Window
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.view import View

_REIGNS, _REIGNED_BY = ("RULED", "HOLDS_TITLE", "LEADS"), ("RULED_BY", "TITLE_HELD_BY", "LED_BY")
_MOST_ROWS, _MOST_SEATS, _MOST_REIGNS = 24, 6, 8
_MOST_SEARCHED = 10_000
_CIRCLES = {
    "Parents": ("CHILD_OF", "ADOPTED_BY"),
    "Spouses": ("SPOUSE_OF",),
    "Children": ("PARENT_OF", "ADOPTIVE_PARENT_OF"),
    "Members": ("HAS_MEMBER",),
    "Took part": ("HAD_PARTICIPANT", "FOUGHT_BY"),
}


class Reign(NamedTuple):
    seat: Entity
    window: Window


class Lifeline(NamedTuple):
    entity: Entity
    reigns: Sequence[Reign] = ()

    @property
    def days(self) -> list[int]:
        """Those of its dates that have a place on an axis."""
        windows = [*self.entity.lives, *(reign.window for reign in self.reigns)]
        dates = [date for window in windows for date in window if date]
        return [day for date in dates for day in (date.earliest, date.latest) if is_fixed(day)]

    @property
    def first_day(self) -> int:
        """Of its reign, if it has one."""
        return self.reigns[0].window.outer[0] if self.reigns else min(self.days)


class Section(NamedTuple):
    heading: str
    lifelines: Sequence[Lifeline]
    rest: str = ""


def around(view: View, entity: Entity, at: Date | None) -> list[Section]:
    own = Lifeline(entity, _reigns(view, reading.ties(view, entity, *_REIGNS)))
    rulers = _rulers(view, reading.ties(view, entity, *_REIGNED_BY, at=at))
    sections = [_section("", [own], at), _section("Rulers", rulers, at)]
    for heading, relations in _CIRCLES.items():
        people = eldest_first(related(view, entity, *relations, at=at))
        section = _section(heading, [Lifeline(person) for person in people], at)
        reigning = [
            Lifeline(line.entity, _reigns(view, reading.ties(view, line.entity, *_REIGNS)))
            for line in section.lifelines
        ]
        sections.append(section._replace(lifelines=reigning))
    return [section for section in sections if section.lifelines]


def of_world(view: View, at: Date | None) -> list[Section]:
    """The seats with the most rulers; or, where nobody ruled, plain lives."""
    seats = defaultdict(list)
    for name in _REIGNS:
        for fact in reading.links(view, None, view.ontology.relations[name], None, at):
            if any(fact.window):
                seats[fact.object].append(fact)
    known = view.cast.load(seats)
    busiest = sorted(seats, key=lambda key: (-len(seats[key]), known[key].name(at), key))[:_MOST_SEATS]
    sections = [_section(known[key].name(at), _rulers(view, seats[key]), at) for key in busiest]
    if not seats:
        sections = [_section("Lives and events", _lives(view, at), at)]
    sections = [section for section in sections if section.lifelines]
    if sections and len(seats) > len(busiest):
        sections.append(Section("Other seats", [], reading.more(len(seats) - len(busiest), False)))
    return sections


def _lives(view: View, at: Date | None) -> list[Lifeline]:
    """From the first birth; or, where there are too many, from a century before the time asked about."""

    def born_since(day: int) -> list[int]:
        dated = islice(view.dated("from", day, END), _MOST_SEARCHED)
        return [fact.subject for fact in reading.first(one for one in dated if one.predicate in BIRTHS)]

    keys = born_since(BEGINNING)
    if at and len(keys) == reading.MOST_READ:
        keys = born_since(at.earliest - 100 * view.calendar.shortest_year) or keys
    known = view.cast.load(keys)
    return [Lifeline(entity) for entity in eldest_first(known[key] for key in keys)]


def _rulers(view: View, facts: Sequence[Fact]) -> list[Lifeline]:
    held = defaultdict(list)
    for fact in sorted(facts, key=lambda fact: fact.window.outer):
        held[fact.subject].append(fact)
    known = view.cast.load(held)
    return [Lifeline(known[key], _reigns(view, theirs)) for key, theirs in held.items()]


def _reigns(view: View, facts: Iterable[Fact]) -> list[Reign]:
    """A death ends an open reign, but a birth does not begin one."""
    dated = [fact for fact in facts if any(fact.window)][:_MOST_REIGNS]
    return [
        Reign(view.cast[fact.object], piece if fact.window.start else Window(None, piece.end))
        for fact in dated
        for piece in view.pieces(fact)
    ]


def _section(heading: str, lifelines: Sequence[Lifeline], at: Date | None) -> Section:
    """Of a long list, the part around the time asked about."""
    dated = [line for line in lifelines if line.days]
    begun = sum(line.first_day <= at.latest for line in dated) if at else 0
    start = max(0, min(begun - _MOST_ROWS * 2 // 3, len(dated) - _MOST_ROWS))
    shown = dated[start : start + _MOST_ROWS]
    rest = len(lifelines) - len(shown)
    return Section(heading, shown, reading.more(rest, len(lifelines) >= reading.MOST_READ) if rest else "")
