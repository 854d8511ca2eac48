"""How the world stands: who is in power, who is allied or at war, and who is alive."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from lore_engine.queries import profile
from lore_engine.time.date import Date
from lore_engine.time.window import Window
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.lasting import Among
from lore_engine.view.view import View
from lore_engine.web import listing
from lore_engine.web.pages import types
from lore_engine.web.pages.relations import Statement, statements
from lore_engine.web.request import MissingError, PageContent, PageRequest, paginate

POWER, LIVING = "power", "living"

_HEADINGS = {POWER: "In power", "alliances": "Allies and enemies", LIVING: "Among the living"}
_RELATIONS = {POWER: ("RULED", "HOLDS_TITLE", "LEADS"), "alliances": ("AT_WAR_WITH", "ALLIED_WITH")}
_MOST_LINES = 7
_MOST_READ = 500
_PER_PAGE = 100
_LONG_LIFE = 120


class _Aged(NamedTuple):
    person: Entity
    age: int | None


class Affair(NamedTuple):
    """The first lines of one list."""

    name: str
    heading: str
    lines: Sequence[Statement | _Aged]
    size: int | None  # None for a list too long to have been read to its end.


def in_brief(request: PageRequest, at: Date | None) -> list[Affair]:
    """The lists that have something on them at a time, or with none, at any time."""
    view, found = request.view, []
    for name in _RELATIONS:
        facts = _sorted(view, list(islice(_facts(view, name, at), _MOST_READ + 1)))
        size = len(facts) if len(facts) <= _MOST_READ else None
        found.append(Affair(name, _HEADINGS[name], statements(request, facts[:_MOST_LINES]), size))
    living = _living(view, at)
    found.append(Affair(LIVING, _HEADINGS[LIVING], _aged(view, living[:_MOST_LINES], at), len(living)))
    return [affair for affair in found if affair.lines]


def page(request: PageRequest) -> PageContent:
    """One whole list. With `now` in the query and no time chosen, it is for the world's present."""
    view, name = request.view, request.here.name
    if name not in _HEADINGS:
        raise MissingError
    at = request.at or (view.calendar.now if "now" in request.query or name == LIVING else None)
    if name == LIVING:
        people = listing.filtered(request, _living(view, at), lambda person: [person])
        of_people = paginate(request, people, _PER_PAGE)
        parts = {"total": len(people), "paged": of_people, "lines": _aged(view, of_people.items, at)}
    else:
        facts = view.cached(("affairs", name, at), lambda: _sorted(view, list(_facts(view, name, at))))
        facts = listing.filtered(request, facts, lambda fact: _parties(view, fact))
        paged = paginate(request, facts, _PER_PAGE)
        parts = {"total": len(facts), "paged": paged, "lines": statements(request, paged.items)}
    return PageContent("lists/affairs.html", _HEADINGS[name], {**parts, "when": at})


def _facts(view: View, name: str, at: Date | None) -> Iterator[Fact]:
    in_use = (view.ontology.relations[one] for one in _RELATIONS[name] if one in view.relations_in_use())
    return (fact for relation in in_use for fact in view.links(None, relation, None, at))


def _parties(view: View, fact: Fact) -> tuple[Entity, Entity]:
    return view.entities[fact.subject], view.entities[fact.object]


def _sorted(view: View, facts: list[Fact]) -> list[Fact]:
    """By relation, then by the realm or the ally, and then in order of time."""
    view.entities.load(key for fact in facts for key in (fact.subject, fact.object))
    places = {name: place for names in _RELATIONS.values() for place, name in enumerate(names)}

    def order(fact: Fact) -> tuple[object, ...]:
        subject, target = map(listing.by_name, _parties(view, fact))
        first, last = (target, subject) if fact.predicate in _RELATIONS[POWER] else (subject, target)
        return places[fact.predicate], first, fact.window.order, last

    return sorted(facts, key=order)


def _living(view: View, at: Date | None) -> list[Entity]:
    """The eldest first. Someone ancient whose death nobody wrote down comes last."""
    if at is None or not any(kind.name == "Person" for kind in types.kinds_in(view)):
        return []

    def seniority(person: Entity) -> tuple[object, ...]:
        age = profile.age(view, person, at)
        is_doubtful = age is None or (person.died is None and age > _LONG_LIFE)
        return is_doubtful, Window(None, person.born).order[1], listing.by_name(person)

    def read(among: Among) -> Iterator[Entity]:
        people = (one for one in types.members(view, "Person", None) if among is None or one.key in among)
        return (person for person in people if person.born and person.exists(at))

    if at.moment:  # Any write may move it.
        return view.cached(("living", at), lambda: sorted(read(None), key=seniority))
    return types.kept_in_order(view, ("living", at), read, seniority)


def _aged(view: View, people: Sequence[Entity], at: Date | None) -> list[_Aged]:
    return [_Aged(person, profile.age(view, person, at) if at else None) for person in people]
