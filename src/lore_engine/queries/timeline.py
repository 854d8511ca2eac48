"""The `timeline` query: births, deaths, and the starts and ends of facts, in date order."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from lore_engine.model.claim import BIRTHS
from lore_engine.model.problem import BadValueError
from lore_engine.queries import render
from lore_engine.queries.entries import described, entries_about, has_entries
from lore_engine.queries.paging import Json, Page
from lore_engine.time.date import BEGINNING, END, Date
from lore_engine.view.fact import Fact
from lore_engine.view.passages import every_entry
from lore_engine.view.view import View, moment


class Event(NamedTuple):
    """One line of a timeline."""

    date: Date
    kind: str
    fact: Fact

    @property
    def order(self) -> tuple[int, int]:
        """The sort key. Within a date come births, ends, one-off events, starts, and then deaths."""
        steps = {"ended": 1, "happened": 2, "began": 3}
        return moment(self.date), 0 if self.kind in BIRTHS else steps.get(self.kind, 4)


def timeline(view: View, name: str | None, since: Date | None, until: Date | None, page: Page) -> Json:
    first, last = since.earliest if since else BEGINNING, until.latest if until else END
    if since and until and until.certainly_before(since):
        raise BadValueError(f"`since` ({since.label}) is after `until` ({until.label}); swap them")
    key = view.entities.resolve(name).key if name else None
    events: Iterable[Event]
    if key is None:
        streams = _starts(view.dated("from", first, last)), _ends(view.dated("until", first, last))
        told = sorted(_starts(every_entry(view) if has_entries(view) else ()), key=lambda event: event.order)
        events = _by_step(heapq.merge(*streams, told, key=lambda event: moment(event.date)))
    else:
        facts = [*view.values([key]), *view.links_of(key)]
        facts += entries_about(view, key) if has_entries(view) else ()
        events = sorted((*_starts(facts), *_ends(facts)), key=lambda event: event.order)
    wanted = (
        event
        for event in events
        if event.date.plain is not None and event.date.earliest <= last and event.date.latest >= first
    )
    return page.finish({"events": page.take(wanted, lambda chosen: _rendered(view, chosen, key))})


def _starts(facts: Iterable[Fact]) -> Iterator[Event]:
    for fact in facts:
        start, end = fact.window
        if start:
            is_brief = start == end or fact.is_passage
            kind = fact.predicate if fact.is_existence else "happened" if is_brief else "began"
            yield Event(start, kind, fact)


def _ends(facts: Iterable[Fact]) -> Iterator[Event]:
    return (
        Event(end, "ended", fact) for fact in facts if (end := fact.window.end) and end != fact.window.start
    )


def _by_step(events: Iterable[Event]) -> Iterator[Event]:
    for _, together in groupby(events, lambda event: moment(event.date)):
        yield from sorted(together, key=lambda event: event.order)


def _rendered(view: View, events: Sequence[Event], viewpoint: int | None) -> list[Json]:
    facts = [event.fact for event in events]
    view.entities.load(key for fact in facts for key in (fact.subject, fact.object) if key is not None)
    rows = []
    for (date, kind, fact), citations in zip(events, view.sources(facts), strict=True):
        if fact.is_passage:
            what = described(view, fact)
        elif fact.is_relation:
            what = render.triple(view, fact, date, viewpoint)
        else:
            subject = view.entities[fact.subject]
            what = {"subject": subject.name(date), "subject_id": subject.id}
            what |= {} if fact.is_existence else {"property": fact.predicate, "value": render.value_of(fact)}
        rows.append({"date": date.label, "event": kind} | what | {"sources": render.cited(citations)})
    return rows
