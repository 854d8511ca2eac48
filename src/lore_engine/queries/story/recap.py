"""The `recap` query: what a scene, or a stretch of scenes, brought in and changed."""

import re
from collections.abc import Iterator, Mapping, Sequence

from lore_engine.model.claim import DEATHS, ID
from lore_engine.model.problem import BadValueError
from lore_engine.queries import render
from lore_engine.queries.paging import Json, Page
from lore_engine.queries.story.events import ENDED, Event, at_moments, rendered, starts
from lore_engine.queries.story.learned import is_news, learned_within
from lore_engine.queries.story.scenes import addressed
from lore_engine.queries.story.stretch import Stretch
from lore_engine.queries.story.told import told_between
from lore_engine.queries.timeline import on_the_calendar
from lore_engine.reader.sourced import sourced
from lore_engine.reader.telling import Sourced
from lore_engine.story.scene import Scene
from lore_engine.time.date import UNKNOWN
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.passages import passages_by_id
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.story.scenes import Appearance, address_of, appearances, perhaps_in, text_of, witnessed
from lore_engine.view.view import View

STATED = "stated"
_SHARE = 0.2
"""The most that one list may take of the room that is left, so that the text has about half of it."""


def recap(snapshot: Snapshot, view: View, scene: str, since: str | None, page: Page) -> Json:
    last = scenes_named(view, scene)
    stretch = Stretch(view, told_between(view, scenes_named(view, since), last) if since else last)
    sources = sourced(snapshot, view)
    events = list(changes(view, stretch, sources))
    began = [event for event in events if event.kind not in (ENDED, *DEATHS)]
    ended = [event for event in events if event.kind in (ENDED, *DEATHS)]
    text = ((one, claim) for one in stretch.witnessed for claim in text_of(one))
    result = {
        "scene": view.story.outline.address(stretch.scenes),
        "introduced": page.take(introduced(view, stretch), lambda chosen: _met(view, chosen), _SHARE),
        "began": page.take(began, lambda chosen: rendered(view, chosen), _SHARE),
        "ended": page.take(ended, lambda chosen: rendered(view, chosen), _SHARE),
        "learned": page.take(learned_within(snapshot, view, stretch, sources), list, _SHARE),
        "text": page.take(text, lambda chosen: _text(view, chosen)),
    }
    is_planned = stretch.witnessed and all(one.planned for one in stretch.witnessed)
    return page.finish(result | ({"planned": True} if is_planned else {}))


def scenes_named(view: View, text: str) -> Sequence[Scene]:
    if scenes := addressed(view, text):
        return scenes
    if text.casefold() in ("now", "current", "today") and (now := view.calendar.now):
        scenes = view.story.scenes_of(now)
    if not scenes:
        raise BadValueError(view.story.outline.directory.unknown(text))
    return scenes


def changes(view: View, stretch: Stretch, sources: Mapping[int, Sourced]) -> Iterator[Event]:
    """Yields the starts and ends that fall within a stretch, and then the other facts that cite it."""
    if not stretch.witnessed:
        return
    period, seen = stretch.periods[0], set[int]()
    by_days = on_the_calendar(view, None, period, period) if period.plain is not None else ()
    for event in (*at_moments(view), *by_days):
        if isinstance(event.about, Fact) and stretch.holds(event.date):
            seen.update(claim.id for claim in event.about.claims)
            yield event
    citing = [claim for claim, one in sources.items() if one.cited in stretch.indexes and claim not in seen]
    for fact in view.as_written(
        [one for one in view.facts_of(citing) if is_news(one) and one.predicate != ID]
    ):
        yield next(starts([fact]), Event(UNKNOWN, STATED, fact))


def introduced(view: View, stretch: Stretch) -> Iterator[tuple[Entity, Appearance]]:
    """Yields the entities that no earlier scene of the books, or of this campaign, has."""
    found = []
    for entity in perhaps_in(view, stretch.witnessed):
        own = (one for one in appearances(view, entity) if one.scene.campaign == stretch.scenes[0].campaign)
        if (first := next(own, None)) and first.scene.index in stretch.indexes:
            found.append((entity, first))
    yield from sorted(found, key=lambda pair: pair[1].scene.index)


def _met(view: View, chosen: Sequence[tuple[Entity, Appearance]]) -> list[Json]:
    claims = [one.scene.claims[0] if one.passage is None else one.passage for _, one in chosen]
    cited = view.citations(claims)
    return [
        render.brief(entity)
        | {"scene": address_of(view, one.scene), "sources": render.cited([cited[claim]] if cited else [])}
        for (entity, one), claim in zip(chosen, claims, strict=True)
    ]


def _text(view: View, chosen: Sequence[tuple[Scene, int]]) -> list[Json]:
    passages = passages_by_id(view, [claim for _, claim in chosen])
    return [
        {
            "scene": address_of(view, scene),
            "text": render.clipped(last_words(fact.value, witnessed(view).words_in(scene, claim))),
            "sources": render.cited(cited),
        }
        for (scene, claim), fact, cited in zip(chosen, passages, view.sources(passages), strict=True)
    ]


def last_words(text: str, count: int) -> str:
    """A passage begins by repeating the end of the one before, which helps a search and not a reader."""
    words = list(re.finditer(r"\S+", text))
    return text[words[-count].start() :] if 0 < count < len(words) else text
