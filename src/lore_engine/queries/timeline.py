"""The `timeline` query: births, deaths, scenes, and the starts and ends of facts, in the order that they happened."""

import heapq
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby

from lore_engine.model.problem import BadValueError
from lore_engine.queries.bookmarks import take_resumed
from lore_engine.queries.entries import entries_about, has_entries
from lore_engine.queries.paging import Json, Page
from lore_engine.queries.story.events import Event, at_moments, ends, entries_of_world, rendered, starts
from lore_engine.story.scene import Scene
from lore_engine.time.date import BEGINNING, END, Date
from lore_engine.time.instant import precedes
from lore_engine.view.fact import Fact
from lore_engine.view.story.scenes import scenes_listing
from lore_engine.view.view import View, moment


def timeline(view: View, name: str | None, since: Date | None, until: Date | None, page: Page) -> Json:
    key = view.entities.asked(name).key if name else None
    events_from, render = (
        partial(events_between, view, key, since, until),
        partial(rendered, view, viewpoint=key),
    )
    shown = take_resumed(view, page, ("events", key, since, until), events_from, day_of, render)
    return page.finish({"events": shown})


def events_between(
    view: View, key: int | None, since: Date | None, until: Date | None, resumed: int | None = None
) -> Iterator[Event]:
    """Yields the events of one entity, or of the world, that may lie between two times, from the day `resumed` on."""
    if since and until and until.certainly_before(since):
        raise BadValueError(f"`since` ({since.label}) is after `until` ({until.label}); swap them")
    events = on_the_calendar(view, key, since, until, resumed)
    if placed := _from(at_moments(view), resumed):
        own = placed if key is None else _concerning(view, placed, key)
        events = heapq.merge(own, events, key=day_of)
    return (event for event in events if _may_lie_between(event.date, since, until))


def on_the_calendar(
    view: View, key: int | None, since: Date | None, until: Date | None, resumed: int | None = None
) -> Iterator[Event]:
    """Yields the events that have calendar dates, in order. A whole world's are streamed from the store."""
    first, last = since.earliest if since else BEGINNING, until.latest if until else END
    events: Iterable[Event]
    if key is None:
        days = first, last, BEGINNING if resumed is None else resumed
        streams = starts(view.dated("from", *days)), ends(view.dated("until", *days))
        entries = view.cached("entries by day", lambda: sorted(starts(entries_of_world(view)), key=day_of))
        events = _by_step(heapq.merge(*streams, _from(entries, resumed), key=day_of))
    else:
        facts = [*view.values([key]), *(view.links_if_few(key) or view.links_of(key)), *_entries(view, key)]
        events = _from(
            sorted((*starts(facts), *ends(facts)), key=lambda event: (day_of(event), event.step)), resumed
        )
    return (
        event
        for event in events
        if (date := event.date).plain is not None
        and not date.moment
        and date.earliest <= last
        and date.latest >= first
    )


def _from(events: list[Event], day: int | None) -> list[Event]:
    return events if day is None else events[bisect_left(events, day, key=day_of) :]


def _entries(view: View, key: int) -> Iterable[Fact]:
    return entries_about(view, key) if has_entries(view) else ()


def day_of(event: Event) -> int:
    return event.date.order[0] if event.date.moment else moment(event.date)


def _by_step(events: Iterable[Event]) -> Iterator[Event]:
    for _, together in groupby(events, day_of):
        yield from sorted(together, key=lambda event: event.step)


def _concerning(view: View, events: Iterable[Event], key: int) -> Iterator[Event]:
    scenes = scenes_listing(view, key)
    entries = {claim.id for fact in _entries(view, key) for claim in fact.claims}
    for event in events:
        if isinstance(about := event.about, Scene):
            yield from [event] if about.index in scenes else ()
        elif key in (about.subject, about.object) or about.claims[0].id in entries:
            yield event


def _may_lie_between(date: Date, since: Date | None, until: Date | None) -> bool:
    """A time that nothing orders against the limits is left out, or every chapter would bring all of history."""
    limits = [limit for limit in (since, until) if limit]
    if not limits or not (date.moment or any(limit.moment for limit in limits)):
        return True
    if (since and date.certainly_before(since)) or (until and until.certainly_before(date)):
        return False
    is_on_the_calendar = date.plain is not None and any(limit.plain is not None for limit in limits)
    return is_on_the_calendar or any(_is_ordered_with(date, limit) for limit in limits)


def _is_ordered_with(a: Date, b: Date) -> bool:
    ends_of_a, ends_of_b = ([end for end in (one.first, one.last) if not end.is_open] for one in (a, b))
    return any(precedes(one, other) or precedes(other, one) for one in ends_of_a for other in ends_of_b)
