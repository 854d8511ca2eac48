"""How a relation stands at a time: it holds, it is over, it is still to come, or nothing says."""

from collections.abc import Callable, Mapping
from enum import StrEnum

from lore_engine.time.date import Date
from lore_engine.time.window import Verdict, Window
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.view import View


class Tense(StrEnum):
    """`UNDATED` is for a deed that no date places before, at or after the time."""

    PRESENT = "present"
    PAST = "past"
    UNDATED = "undated"
    FUTURE = "future"


_Dating = Callable[[Entity, Entity], Window]

_DATED_BY_A_LIFE: Mapping[tuple[str, ...], _Dating] = {
    ("BORN_IN",): lambda subject, _: Window(subject.born, subject.born),
    ("DIED_IN", "BURIED_IN"): lambda subject, _: Window(subject.died, subject.died),
    ("OCCURS_IN",): lambda event, _: _course_of(event),
    ("FOUNDED", "CREATED", "WROTE", "SIGNED", "CAUSED"): lambda _, made: Window(made.born, made.born),
    ("KILLED", "DESTROYED", "WON"): lambda _, ended: Window(ended.died, ended.died),
    ("PARTICIPATED_IN", "FOUGHT_IN", "WITNESSED"): lambda _, event: _course_of(event),
}
"""The deeds whose time, where none is written, follows from a beginning or an end of a party."""
_DATINGS = {name: dating for names, dating in _DATED_BY_A_LIFE.items() for name in names}
_LASTING = frozenset({"RULED", "IMPRISONED", "COMMANDED", "PRECEDED", "OWNED", "LOVED", "SERVED", "MARRIED"})
"""Names in the past tense that tell of a state."""
_IRREGULAR = frozenset(
    {"STOLE", "LOST", "FORETOLD", "EXILED_FROM", "MET", "SLEW", "FOUGHT", "FOUND", "BUILT"}
)


def is_deed(view: View, relation: str) -> bool:
    """Whether a relation happens once, as KILLED does, and does not go on holding."""
    if relation in _DATINGS or relation in _IRREGULAR or view.ontology.relation(relation)[0].spec.deed:
        return True
    return relation.endswith("ED") and "_" not in relation and relation not in _LASTING


def tense_of(view: View, fact: Fact, at: Date) -> Tense:
    parties = view.entities[fact.subject], view.entities[fact.object]
    start = fact.window.start
    if at.certainly_before(start) if start else not all(party.is_born_by(at) for party in parties):
        return Tense.FUTURE
    if is_deed(view, fact.predicate):
        return _of_deed(view, fact, _time_of_deed(fact, *parties), at)
    return Tense.PAST if view.verdict(fact, at) is Verdict.NO else Tense.PRESENT


def _time_of_deed(fact: Fact, subject: Entity, target: Entity) -> Window:
    start, end = fact.window
    if start or end:
        return Window(start or end, end or start)
    dating = _DATINGS.get(fact.predicate)
    return dating(subject, target) if dating else Window()


def _course_of(event: Entity) -> Window:
    """An event's time. One with no recorded end is taken to be brief, unless it is the kind that drags on."""
    goes_on = any(kind in event.known_as.types for kind in ("War", "Quest"))
    return Window(event.born or event.died, event.died or (None if goes_on else event.born))


def _of_deed(view: View, fact: Fact, when: Window, at: Date) -> Tense:
    if when.start and at.certainly_before(when.start):
        return Tense.FUTURE
    if (when.end and when.end.certainly_before(at)) or _is_outlived(view, fact, at):
        return Tense.PAST
    if not when.start:
        return Tense.UNDATED
    is_bounded = not (when.has_moment or when.start.first.is_open or when.start.last.is_open or at.moment)
    return Tense.PRESENT if is_bounded or when.verdict(at) is Verdict.YES else Tense.UNDATED


def _is_outlived(view: View, fact: Fact, at: Date) -> bool:
    """Whether a deed must be over, because someone who had to be there for it has gone."""
    keys = view.parties_that_cut(fact)
    if view.ontology.relation(fact.predicate)[0].spec.deed and not any(fact.window):
        keys = [*keys, fact.subject]
    return any((died := view.entities[key].died) and died.certainly_before(at) for key in keys)
