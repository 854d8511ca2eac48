"""What happened, in order, as the list beneath a timeline."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from lore_engine.formats.notes.inline import read_links
from lore_engine.model.claim import BIRTHS, DEATHS, IDENTITY, OBSERVATION
from lore_engine.queries.entries import entries_about, has_entries
from lore_engine.queries.happenings import calendar_dates
from lore_engine.queries.story.events import ENDED, HAPPENED, Event
from lore_engine.queries.tenses import is_deed
from lore_engine.queries.timeline import day_of, events_between
from lore_engine.story.scene import Scene
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.passages import is_of_chapter
from lore_engine.view.story.chronology import EVENT
from lore_engine.view.view import View
from lore_engine.web import labels
from lore_engine.web.editing.controls import Controls, controls, secrets_among
from lore_engine.web.pages import types
from lore_engine.web.pages.passages import ShownPassage, shown_passages
from lore_engine.web.pages.ties import some_facts
from lore_engine.web.request import ListPage, PageRequest, paginate

_PER_PAGE = 100
_KINDS = {"events": "Events", "lives": "Beginnings and ends", "ties": "Ties and deeds"}
_VERBS = {"born": "is born", "died": "dies", "revived": "returns to life", "started_at": "begins"}
_CHANGES = {
    "SPOUSE_OF": ("marries", "is no longer married to"),
    "MEMBER_OF": ("joins", "leaves"),
    "RULED": ("begins to rule", "ceases to rule"),
    "ALLIED_WITH": ("allies with", "is no longer allied with"),
    "AT_WAR_WITH": ("goes to war with", "is no longer at war with"),
}
"""The words for the start of a relation, and for its end."""
_PASSIVE = ("founded", "created", "dissolved", "destroyed")


class _Line(NamedTuple):
    """One thing that happened. It has a `passage`, or else a subject, words, and perhaps an object."""

    when: str
    is_secret: bool
    controls: Controls
    subject: Entity | None
    words: str = ""
    target: Entity | None = None
    remark: str = ""
    passage: ShownPassage | None = None


class Chronicle(NamedTuple):
    """One page of it. Up to a chosen time, the latest comes first."""

    kinds: dict[str, str]
    chosen: str | None
    paged: ListPage[Event]
    lines: Sequence[_Line]


def has_dates(view: View, entity: Entity) -> bool:
    """Whether an entity's chronicle is likely to have anything in it."""
    if any(any(fact.window) for fact in some_facts(view, entity)):
        return True
    return has_entries(view) and any(entries_about(view, entity.key))


def of(request: PageRequest, entity: Entity | None) -> Chronicle:
    view, at = request.view, request.at
    chosen = request.query.get("show") if request.query.get("show") in _KINDS else None
    key = entity.key if entity else None

    def wanted() -> Iterator[Event]:
        return (event for event in _events(request, key) if chosen in (None, _kind(view, event)))

    def whole() -> list[Event]:
        return [*wanted()][:: -1 if at else 1]

    # Only the world's events, from the beginning, can be read a page at a time.
    events: Iterable[Event] = wanted()
    if at or entity:
        events = view.cached(("chronicle", key, at, chosen), whole)
    elif not request.addresses.is_live:  # Every page will be saved, and each would read those before it.
        events = iter(view.remembered(("chronicle", chosen), whole))
    paged = paginate(request, events, _PER_PAGE)
    has_any = paged.items or any(islice(_events(request, key), 1))
    return Chronicle(_KINDS if has_any else {}, chosen, paged, _lines(request, paged.items))


def _events(request: PageRequest, key: int | None) -> Iterator[Event]:
    view, at = request.view, request.at
    near = None if key is None else {key, *(fact.other(key) for fact in some_facts(view, view.entities[key]))}
    by_property = [
        Event(date, HAPPENED, fact, whole=True)
        for fact in view.cached("event dates", lambda: calendar_dates(view))
        if (date := fact.window.start)
        and (near is None or fact.subject in near)
        and not (at and at.certainly_before(date))
    ]
    every = heapq.merge(sorted(by_property, key=day_of), events_between(view, key, None, at), key=day_of)
    return (event for event in every if _is_worth_a_line(view, event))


def _is_worth_a_line(view: View, event: Event) -> bool:
    """Scenes have pages of their own, and an event that ends as it begins is told once."""
    fact = event.about
    if isinstance(fact, Scene) or (fact.predicate in IDENTITY and not event.whole):
        return False
    if fact.predicate in DEATHS and _is_event(view, fact):
        return view.entities[fact.subject].born != event.date
    return True


def _is_event(view: View, fact: Fact) -> bool:
    return view.entities[fact.subject].is_a(EVENT, view.ontology)


def _kind(view: View, event: Event) -> str:
    fact = event.about
    if (
        isinstance(fact, Scene)
        or event.whole
        or fact.is_passage
        or (fact.is_existence and _is_event(view, fact))
    ):
        return "events"
    return "lives" if fact.is_existence else "ties"


def _lines(request: PageRequest, events: Sequence[Event]) -> list[_Line]:
    view = request.view
    told = [(event, event.about) for event in events if isinstance(event.about, Fact)]
    known = view.entities.load(
        key for _, fact in told for key in (fact.subject, fact.object) if key is not None
    )
    gists = types.summaries(
        request, [known[fact.subject] for one, fact in told if _is_opening(view, one, fact)]
    )
    passages = iter(shown_passages(request, [fact for _, fact in told if fact.is_passage]))
    lines = []
    for (event, fact), is_secret in zip(
        told, secrets_among(request, [fact for _, fact in told]), strict=True
    ):
        subject = None if is_of_chapter(view, fact) else known[fact.subject]
        line = _Line(labels.date(view, event.date), is_secret, controls(request, fact, is_secret), subject)
        if fact.is_passage:
            line = line._replace(passage=next(passages))
        elif _is_opening(view, event, fact):
            lasts = subject and subject.died and subject.died != event.date and not event.whole
            line = line._replace(words="begins" if lasts else "", remark=gists.get(fact.subject, ""))
        elif fact.is_existence:
            line = line._replace(words=_verb(fact.predicate))
        elif fact.is_relation:
            line = line._replace(words=_change(view, event, fact), target=known[fact.object])
        else:
            line = line._replace(remark=_value(view, event, fact))
        lines.append(line)
    return lines


def _is_opening(view: View, event: Event, fact: Fact) -> bool:
    return event.whole or (fact.predicate in BIRTHS and _is_event(view, fact))


def _verb(predicate: str) -> str:
    return _VERBS.get(predicate) or (f"is {predicate}" if predicate in _PASSIVE else "ends")


def _change(view: View, event: Event, fact: Fact) -> str:
    words, has_ended = labels.phrase(fact.predicate), event.kind == ENDED
    if event.kind == HAPPENED or (is_deed(view, fact.predicate) and not has_ended):
        return words
    return _CHANGES.get(fact.predicate, (f"now {words}", f"no longer {words}"))[has_ended]


def _value(view: View, event: Event, fact: Fact) -> str:
    text = labels.value(view, read_links(fact.value).text)
    said = text if fact.predicate == OBSERVATION else f"{labels.label(fact.predicate)}: {text}"
    return f"{said} (until then)" if event.kind == ENDED else said
