"""Rules about who can be where in a story, and what they can know."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple, TypeVar

from lore_engine.checks.cast import SceneName
from lore_engine.checks.geography import takes
from lore_engine.checks.itinerary import Appearance, Itinerary
from lore_engine.checks.rule import ASSUMED, Kind, Violation, error, listing, rough, warning
from lore_engine.checks.subjects import Link, Party
from lore_engine.model.claim import BIRTHS, DEATHS
from lore_engine.model.names import slug
from lore_engine.story.gaps import closer_than, meet, unassumed
from lore_engine.story.routes import ROUTE_TO, in_words, least_hours
from lore_engine.time.date import Date
from lore_engine.time.window import Lives, Window
from lore_engine.view.fact import Fact
from lore_engine.view.finding import Mention
from lore_engine.view.view import View

_MOST_ROUTES = 6
Time = TypeVar("Time", Date, Window)


class Ignorance(NamedTuple):
    """A fact that a character certainly does not know at some time."""

    view: View
    character: int
    fact: Fact
    at: Date | None
    learned: Sequence[Date]
    """The later times at which they may first know it, in order."""

    @property
    def is_assumed(self) -> bool:
        return any(self.at and is_assumed(Date.certainly_before, self.at, date) for date in self.learned)

    @property
    def is_doubtful(self) -> bool:
        """Whether to warn only. It may be their own deed, and their author have left them off the list."""
        relation = self.view.ontology.relation(self.fact.predicate)[0]
        is_own = self.fact.is_relation and self.fact.subject == self.character
        is_deed = is_own and not (relation.kinship or relation.spec.symmetric)
        return is_deed or self.is_assumed or rough(self.at, *self.learned[:1])


def is_assumed(holds: Callable[[Time, Time], bool], a: Time, b: Time) -> bool:
    """Whether something that holds of two dates or windows does so only by the assumed order of scenes."""
    return not holds(_unassumed(a), _unassumed(b))


def _unassumed(time: Time) -> Time:
    return unassumed(time) if isinstance(time, Date) else Window(*(date and unassumed(date) for date in time))


@error(Kind.ANACHRONISM)
def present_outside_life(one: Itinerary) -> Iterator[Violation]:
    """Someone is in a scene before their birth or after their death. To be spoken of is not to be there."""
    entity, party = one.entity, None
    for appearance in (other for other in one.judged if not other.fact) if entity.lives else ():
        if not (limits := _limits_passed(entity.lives, appearance.date)):
            continue
        party = party or Party(one.view, entity.key, one.view.values([entity.key]), entity.lives)
        is_unborn = limits[0][0] is appearance.date
        bound = party.dated_fact(limits[0][is_unborn], *(BIRTHS if is_unborn else DEATHS))
        assumed = any(is_assumed(Date.certainly_before, *pair) for pair in limits)
        where, parts = _described(one.view, appearance._replace(place=None), "a")
        fix = "Correct the date, take them out of `present`, or mark the scene `dream: true`."
        yield Violation(
            f"{{name}} is present {where}, but {{bound}}. {fix}" + ASSUMED * assumed,
            [entity.key],
            "early" if is_unborn else "late",
            assumed or rough(*limits[0]),
            name=party.name,
            bound=bound.fact,
            **parts,
        )


@error(Kind.CONTRADICTION)
def two_places(one: Itinerary) -> Iterator[Violation]:
    """Someone is in two places at once, and neither is inside the other. To live somewhere is not to be there."""
    for a, b in chain.from_iterable(one.moves):
        if meet(a.core, b.core):
            assumed = is_assumed(meet, a.core, b.core)
            # One who comes or goes during a scene may be said to be elsewhere from it, or until it.
            is_edge = (a.is_stay or b.is_stay) and not a.window.certainly_overlaps(b.window)
            message = (
                "{name} is {a}, and at the same time {b}. Change one, or put one place inside the other."
            )
            yield _of_move(one, a, b, message + ASSUMED * assumed, assumed or is_edge)


@error(Kind.ANACHRONISM)
def travel_too_fast(one: Itinerary) -> Iterator[Violation]:
    """Someone appears in two places closer in time than the quickest known route between them allows."""
    # One finding is enough for an arrival: whoever cannot have come from one place could seldom from another.
    for moves in one.moves:
        doubted = []
        for violation in (found for a, b in moves for found in _too_fast(one, a, b)):
            if not violation.doubtful:
                yield violation
                break
            doubted.append(violation)
        else:
            yield from doubted[:1]


@error(Kind.ANACHRONISM)
def knows_too_early(one: Ignorance) -> Iterator[Violation]:
    """A draft has a character act on a secret before they learn it."""
    message = "{name} cannot know{when} that {fact}. "
    if one.learned:
        message += "They learn of it in {learned}." + ASSUMED * one.is_assumed
    else:
        message += "Nothing tells them of it; if something does, add that to its `secret`."
    yield Violation(
        message,
        [one.character, *filter(None, (one.fact.subject, one.fact.object))],
        one.fact.predicate,
        one.is_doubtful,
        name=Mention("name", one.character),
        when=f" in {one.at.label}" if one.at else "",
        fact=one.fact,
        learned=one.learned[0].label if one.learned else "",
    )


@warning(Kind.ORPHAN)
def unclear_scene_name(name: SceneName) -> Iterator[Violation]:
    """A name under a scene's `present`, `pov` or `where` means nobody, or several. No rule can use it."""
    parts: dict[str, Any] = {"text": name.text, "place": Mention("entry", list(name.claims))}
    message = '"{text}"' + (" ({place})" if name.claims else "")
    if name.meant:
        message += " could mean {bearers}. Write the id of the one that is meant."
        parts["bearers"] = Mention("bearers", name.text)
    else:
        message += " is never defined.{hint} Define it under `entities:`, or correct the name."
        parts["hint"] = Mention("hint", name.text)
    yield Violation(message, [], slug(name.text), **parts)


@warning(Kind.ONTOLOGY)
def unreadable_route(link: Link) -> Iterator[Violation]:
    """A route's `takes` is not a length of time, so no journey by it is too fast."""
    for text in takes(link.fact) if link.fact.predicate == ROUTE_TO else ():
        if least_hours(text, link.subject.view.calendar) is None:
            message = '{fact} takes "{text}", which cannot be read. Write it as "5 days" or "six hours".'
            yield Violation(message, link.ends, fact=link.fact, text=text)


def _limits_passed(lives: Lives, at: Date) -> list[tuple[Date, Date]]:
    """Returns the pairs of dates whose order puts a time outside every life. The first has the birth or death."""
    if (born := lives[0].start) and at.certainly_before(born):
        return [(at, born)]
    for (_, died), (revived, _) in pairwise((*lives, Window())):
        if died and died.certainly_before(at) and (not revived or at.certainly_before(revived)):
            return [(died, at), (at, revived)] if revived else [(died, at)]
    return []


def _too_fast(one: Itinerary, a: Appearance, b: Appearance) -> Iterator[Violation]:
    if a.is_stay or b.is_stay:
        return
    if not (
        a.place and b.place and (way := one.geography.quickest(a.place, b.place, Window(a.date, b.date)))
    ):
        return
    # Whole days count from any hour of one to any hour of another, so a part of a day always fits.
    hours, days = b.most_hours_after(a), int(way.hours // 24)

    def are_too_close(first: Date, second: Date) -> bool:
        return closer_than(first, second, days) and closer_than(second, first, days)

    is_by_hours = hours is not None and hours < way.hours
    if (is_by_hours or (days and are_too_close(a.core, b.core))) and not meet(a.core, b.core):
        assumed = not is_by_hours and is_assumed(are_too_close, a.core, b.core)
        routes, parts = listing([one.geography.routes[route] for route in way.routes], _MOST_ROUTES)
        message = (
            f"{{name}} is {{a}}, and then {{b}}, too soon for a journey of {in_words(way.hours)}: {routes}. "
            "Allow more time, or add a quicker route."
        )
        yield _of_move(one, a, b, message + ASSUMED * assumed, assumed, **parts)


def _of_move(
    one: Itinerary, a: Appearance, b: Appearance, message: str, doubtful: bool, **more: Any
) -> Violation:
    for name, appearance in (("a", a), ("b", b)):
        words, parts = _described(one.view, appearance, name)
        message, more = message.replace(f"{{{name}}}", words), more | parts
    entities = [one.entity.key, *filter(None, (a.place, b.place))]
    return Violation(
        message,
        entities,
        "",
        doubtful or rough(*a.window, *b.window),
        name=Mention("name", entities[0]),
        **more,
    )


def _described(view: View, one: Appearance, name: str) -> tuple[str, dict[str, Any]]:
    """Returns a format string for where and when an appearance is, and its parts, whose keys begin with `name`."""
    parts: dict[str, Any] = {f"{name}_place": Mention("name", one.place)} if one.place else {}
    words = f"in {{{name}_place}} " if one.place else ""
    if one.fact:
        return f"{words}because {{{name}_fact}}", parts | {f"{name}_fact": one.fact}
    if not one.scene:
        return f"{words}in this draft ({{{name}_time}})", parts | {f"{name}_time": one.date.label}
    parts |= {f"{name}_scene": one.date.label, f"{name}_source": Mention("entry", list(one.claims))}
    return f"{words}in {{{name}_scene}} ({{{name}_source}})", parts
