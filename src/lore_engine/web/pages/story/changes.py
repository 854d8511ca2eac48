"""What changes in a story, as lines of a page: all that one scene changes, or one entity's changes by scene."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lore_engine.model.claim import ALIAS, DEATHS, ID, OBSERVATION
from lore_engine.model.template import SECRECY
from lore_engine.queries import render
from lore_engine.queries.story import recap
from lore_engine.queries.story.events import ENDED, Event
from lore_engine.queries.story.learned import is_news, secrets_opened
from lore_engine.queries.story.stretch import Stretch
from lore_engine.queries.story.told import told_in
from lore_engine.queries.timeline import events_between
from lore_engine.reader.sourced import sourced
from lore_engine.story.scene import Scene
from lore_engine.time.date import UNKNOWN
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.story.scenes import witnessed
from lore_engine.web import labels
from lore_engine.web.pages.relations import Statement, statements
from lore_engine.web.request import PageRequest

_LONGEST_VALUE = 300


class Change(NamedTuple):
    """A fact that begins, ends or is learned, as a sentence."""

    line: Statement
    subject: Entity
    verb: str
    other: Entity | None
    value: str
    is_ending: bool
    learners: Sequence[str] = ()


class SceneChanges(NamedTuple):
    """What a scene brings in and changes."""

    introduced: Sequence[Entity]
    began: Sequence[Change]
    ended: Sequence[Change]
    learned: Sequence[Change]


def changes_in(request: PageRequest, scene: Scene) -> SceneChanges:
    view = request.view
    stretch, sources = Stretch(view, [scene]), sourced(request.snapshot, view)
    changes = as_changes(request, list(recap.changes(view, stretch, sources)))
    opened = [
        one for one in secrets_opened(request.snapshot, view, stretch, sources) if _is_shown(request, one[0])
    ]
    learned = as_changes(request, [Event(UNKNOWN, recap.STATED, fact) for fact, _ in opened])
    return SceneChanges(
        [entity for entity, _ in recap.introduced(view, stretch)],
        [one for one in changes if not _is_an_end(one)],
        [one for one in changes if _is_an_end(one)],
        [one._replace(learners=who) for one, (_, who) in zip(learned, opened, strict=True)],
    )


def _is_an_end(change: Change) -> bool:
    return change.is_ending or change.line.fact.predicate in DEATHS


def events_by_scene(request: PageRequest, entity: Entity, seen_in: Sequence[Scene]) -> dict[int, list[Event]]:
    """An entity's changes by the index of the scene that tells them, or else of its scene that they fall within."""
    view = request.view

    def gather() -> dict[int, list[Event]]:
        sources, found = sourced(request.snapshot, view), defaultdict(list)
        stretches = [Stretch(view, [scene]) for scene in seen_in]
        for event in _own_events(request, entity):
            within = (one.scenes[0] for one in stretches if one.holds(event.date))
            if scene := witnessed(view).at(told_in(view, sources, event)) or next(within, None):
                found[scene.index].append(event)
        return dict(found)

    return view.cached(("events by scene", entity.key), gather)


def _own_events(request: PageRequest, entity: Entity) -> Iterator[Event]:
    view = request.view
    for event in events_between(view, entity.key, None, None):
        if isinstance(event.about, Fact) and is_news(event.about) and _is_shown(request, event.about):
            yield event
    cited = view.cached_index("sourced facts", lambda: view.facts_of(sourced(request.snapshot, view).keys()))
    own = [fact for fact in cited if entity.key in (fact.subject, fact.object) and not fact.window.start]
    for fact in view.as_written(own):
        if is_news(fact) and fact.predicate != ID and _is_shown(request, fact):
            yield Event(UNKNOWN, recap.STATED, fact)


def _is_shown(request: PageRequest, fact: Fact) -> bool:
    return not fact.is_passage and (request.is_authors or fact.predicate != SECRECY)


def as_changes(request: PageRequest, events: Sequence[Event]) -> list[Change]:
    """Leaves out the entries of a timeline, which are a scene's own text."""
    shown = [
        (one, one.about) for one in events if isinstance(one.about, Fact) and _is_shown(request, one.about)
    ]
    lines = statements(request, [fact for _, fact in shown])
    return [_change(request, event, line) for (event, _), line in zip(shown, lines, strict=True)]


def _change(request: PageRequest, event: Event, line: Statement) -> Change:
    view, fact = request.view, line.fact
    verb, other, value = labels.phrase(fact.predicate), None, ""
    if event.whole or fact.predicate == ID:
        verb = "takes place" if event.whole else ""
    elif fact.is_relation:
        other = view.entities[fact.object]
    elif not fact.is_existence:
        verb = {OBSERVATION: "", ALIAS: "is also called"}.get(fact.predicate, f"{verb}:")
        value = labels.value(view, render.clipped(fact.value, _LONGEST_VALUE))
    return Change(line, view.entities[fact.subject], verb, other, value, event.kind == ENDED)
