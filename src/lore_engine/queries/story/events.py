"""The lines of a timeline: which there are, their order, and their JSON."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from lore_engine.model.claim import BIRTHS
from lore_engine.model.names import snake
from lore_engine.queries import entries, render
from lore_engine.queries.paging import Json
from lore_engine.queries.story.scenes import described
from lore_engine.story.chronology import life_moment
from lore_engine.story.moments import Phrase
from lore_engine.story.scene import Scene
from lore_engine.story.sorting import in_order
from lore_engine.time.date import UNKNOWN, Date, DateError
from lore_engine.time.instant import Limit, identity
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.passages import every_entry
from lore_engine.view.story.chronology import EVENT, EVENT_DATES
from lore_engine.view.story.scenes import address_of, witnessed
from lore_engine.view.view import View

SCENE, ENDED, HAPPENED = "scene", "ended", "happened"

_STEPS = {SCENE: -1, **dict.fromkeys(BIRTHS, 0), ENDED: 1, HAPPENED: 2, "began": 3}
_OF_A_SCENE = ("scene", "title", "when", "bounds", "flashback", "dream", "planned", "sources")


class Event(NamedTuple):
    """One line of a timeline."""

    date: Date
    kind: str
    about: Fact | Scene
    whole: bool = False
    """It stands for an Event entity, whose fact is only its source."""

    @property
    def step(self) -> int:
        """Within a date come scenes, births, ends, one-off events, starts, and then deaths."""
        return _STEPS.get(self.kind, 4)


def starts(facts: Iterable[Fact]) -> Iterator[Event]:
    for fact in facts:
        start, end = fact.window
        if start:
            is_brief = start == end or fact.is_passage
            kind = fact.predicate if fact.is_existence else HAPPENED if is_brief else "began"
            yield Event(start, kind, fact)


def ends(facts: Iterable[Fact]) -> Iterator[Event]:
    return (
        Event(end, ENDED, fact) for fact in facts if (end := fact.window.end) and end != fact.window.start
    )


def entries_of_world(view: View) -> Iterable[Fact]:
    return every_entry(view) if entries.has_entries(view) else ()


def at_moments(view: View) -> list[Event]:
    """Returns all that the calendar alone does not date, in order: scenes, events, and the facts dated by them."""

    def build() -> list[Event]:
        facts, scenes = view.placed(), witnessed(view).scenes
        events = [Event(view.story.period(scene), SCENE, scene) for scene in scenes if not scene.is_unplayed]
        events += (*_undated_events(view, facts, scenes), *starts(facts), *ends(facts))
        events += starts(entries_of_world(view))
        return _sorted([event for event in events if event.date.moment and not event.date.is_unknown])

    return view.cached_index("events at moments", build) if view.story.exists else []


def _undated_events(view: View, facts: Sequence[Fact], scenes: Sequence[Scene]) -> Iterator[Event]:
    """Yields the events that have no start or end, but a `when` that is a moment, or a date that names them."""
    story = view.story
    labels = {date.label for fact in facts for date in fact.window if date and date.moment}
    phrases = [
        *map(story.written.phrases.get, labels),
        *(story.chronology.whens.get(one.index) for one in scenes),
    ]
    candidates = view.entities.load(story.chronology.entities)
    undated = {
        key: entity
        for key in story.chronology.entities
        if (entity := candidates.get(key)) and entity.is_a(EVENT, view.ontology) and not entity.lives
    }
    whens = {fact.subject: fact for fact in view.values(undated) if snake(fact.predicate) in EVENT_DATES}
    dates = {key: story.stated(fact.value) for key, fact in whens.items()}
    for key in (key for key, date in dates.items() if date and date.moment):
        with suppress(DateError):  # It may count from an event that is still to come.
            phrases.append(story.phrase(whens[key].value, as_stored=True))
    named = {anchor.entity for one in phrases if isinstance(one, Phrase) for anchor in one.anchors}
    definitions = {fact.subject: fact for fact in view.definitions(undated)}
    for key in sorted(undated, key=lambda key: undated[key].known_as.ids):
        date = dates.get(key)
        if key in named or (date and date.moment):
            period = _period(view, undated[key], date)
            yield Event(period, HAPPENED, whens.get(key) or definitions[key], whole=True)


def _period(view: View, event: Entity, written: Date | None) -> Date:
    period = Date.of(UNKNOWN.label, life_moment(event.key).on(view.story.network))
    return period._replace(label=written.label if written else view.calendar.label_of(*period[1:3]))


def _sorted(events: Sequence[Event]) -> list[Event]:
    together: dict[tuple[object, ...], tuple[Limit, list[Event]]] = {}
    for event in events:
        instant = event.date.last if event.date.first.is_open else event.date.first
        together.setdefault(identity(instant), (instant, []))[1].append(event)
    instants, groups = zip(*together.values(), strict=True) if together else ((), ())
    return [
        event for place in in_order(instants) for event in sorted(groups[place], key=lambda one: one.step)
    ]


def rendered(view: View, events: Sequence[Event], viewpoint: int | None = None) -> list[Json]:
    facts = [event.about for event in events if isinstance(event.about, Fact)]
    scenes = iter(described(view, [event.about for event in events if isinstance(event.about, Scene)]))
    view.entities.load(key for fact in facts for key in (fact.subject, fact.object) if key is not None)
    citations, rows = iter(view.sources(facts)), []
    for date, kind, about, whole in events:
        if isinstance(about, Scene):
            what = {key: value for key, value in next(scenes).items() if key in _OF_A_SCENE}
            rows.append({"date": address_of(view, about), "event": kind} | what)
        else:
            what = stated(view, about, date, viewpoint, whole) | {"sources": render.cited(next(citations))}
            rows.append({"date": date.label, "event": kind} | what)
    return rows


def stated(
    view: View, fact: Fact, at: Date | None = None, viewpoint: int | None = None, only_subject: bool = False
) -> Json:
    """Renders what a fact says, without its dates."""
    if fact.is_passage:
        return entries.described(view, fact)
    if fact.is_relation:
        return render.triple(view, fact, at, viewpoint)
    subject = view.entities[fact.subject]
    what: Json = {"subject": subject.name(at), "subject_id": subject.id}
    if only_subject or fact.is_existence:
        return what
    return what | {"property": fact.predicate, "value": render.value_of(fact)}
