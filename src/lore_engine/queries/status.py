"""Statuses, which notes word in many ways: `condition: Deceased` answers a question for `status: dead`."""

from collections.abc import Iterator, Sequence

from lore_engine.model.names import snake
from lore_engine.model.status import ENDINGS, is_status_key, statuses_in
from lore_engine.time.date import Date
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.view import View


def with_status(view: View, wanted: Sequence[str], at: Date | None) -> set[int]:
    """Returns the entities that state one of these statuses in any words, or that have ended as it says."""
    words = {snake(text) for text in wanted}
    meant = {status for text in wanted for status in statuses_in(text)[:1]}
    found = {
        fact.subject
        for fact in _stated(view)
        if fact.may_hold(at) and (snake(fact.value) in words or meant.intersection(statuses_in(fact.value)))
    }
    ends = [fact for status in meant & ENDINGS.keys() for fact in view.values_of(ENDINGS[status])]
    ended, when = {fact.subject for fact in ends}, at or view.calendar.now
    known = view.entities.load(ended)
    return found | {key for key in ended if _is_over(known[key].died, when)}


def _stated(view: View) -> Iterator[Fact]:
    return (fact for name in view.properties_in_use() if is_status_key(name) for fact in view.values_of(name))


def _is_over(end: Date | None, at: Date | None) -> bool:
    return end is not None and (at is None or end.is_unknown or end.ends_by(at))


def exists(view: View, entity: Entity, at: Date) -> bool | None:
    """Whether an entity exists at a time. An end of unknown date has come by now, if a status says so."""
    found, now = entity.exists(at), view.calendar.now
    is_undated_end = entity.died is not None and entity.died.is_unknown
    if found is not None or not (is_undated_end and now and at.earliest >= now.earliest):
        return found
    stated = (
        fact for fact in view.values([entity.key]) if is_status_key(fact.predicate) and fact.may_hold(at)
    )
    return False if any(ENDINGS.keys() & statuses_in(fact.value) for fact in stated) else None
