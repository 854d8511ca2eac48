"""The scenes in which facts are told, and the `timeline` in that order."""

from collections.abc import Mapping, Sequence

from lore_engine.model.problem import BadValueError
from lore_engine.queries.paging import Json, Page
from lore_engine.queries.story.events import ENDED, Event, rendered
from lore_engine.queries.timeline import events_between
from lore_engine.reader.sourced import sourced
from lore_engine.reader.telling import Sourced
from lore_engine.story.scene import Scene
from lore_engine.time.date import END, UNKNOWN, Date
from lore_engine.view.fact import Fact
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.story.scenes import address_of, witnessed
from lore_engine.view.view import View


def told_timeline(
    snapshot: Snapshot, view: View, name: str | None, since: Date | None, until: Date | None, page: Page
) -> Json:
    """Returns each scene with what it tells, and then what no scene tells.

    A limit that is an address counts in the telling, so a stretch of chapters has its flashbacks.
    """
    key = view.entities.asked(name).key if name else None
    first, last = (view.story.scenes_of(limit) if limit else [] for limit in (since, until))
    outline, sources = witnessed(view), sourced(snapshot, view)
    limits = (None if first else since), (None if last else until)
    events = [(told_in(view, sources, event), event) for event in events_between(view, key, *limits)]
    if first or last:
        stretch = {scene.index for scene in told_between(view, first, last)}
        events = [pair for pair in events if pair[0] in stretch]
    events.sort(key=lambda pair: (pair[0], not isinstance(pair[1].about, Scene)))

    def render(chosen: Sequence[tuple[int, Event]]) -> list[Json]:
        rows = rendered(view, [event for _, event in chosen], key)
        scenes = (outline.at(index) for index, _ in chosen)
        return [row | {"told": one and address_of(view, one)} for row, one in zip(rows, scenes, strict=True)]

    return page.finish({"events": page.take(events, render)})


def told_between(view: View, first: Sequence[Scene], last: Sequence[Scene]) -> list[Scene]:
    """Returns the scenes from one address to another, both included, in the books or in one campaign."""
    if first and last and first[0].campaign != last[-1].campaign:
        raise BadValueError(
            "those scenes are of different stories; give two of one campaign, or of the books"
        )
    if first and last and first[0].index > last[-1].index:
        names = (address_of(view, scene) for scene in (first[0], last[-1]))
        raise BadValueError("`since` ({}) is told after {}; swap them".format(*names))
    indexes = range(first[0].index if first else 0, last[-1].index + 1 if last else END)
    campaign = (first or last)[0].campaign
    return [one for one in view.story.outline.scenes if one.index in indexes and one.campaign == campaign]


def scenes_telling(
    view: View, sources: Mapping[int, Sourced], fact: Fact
) -> tuple[Scene | None, Scene | None]:
    """Returns the scene that tells a fact, and the one in which it ends, as far as the viewer is told of them."""
    outline, (start, end) = witnessed(view), fact.window
    if not outline.scenes:
        return None, None
    began = told_in(view, sources, Event(start or UNKNOWN, "", fact))
    ended = (
        END if _scene_of(view, end) is None else told_in(view, sources, Event(end or UNKNOWN, ENDED, fact))
    )
    return outline.at(began), outline.at(ended)


def told_in(view: View, sources: Mapping[int, Sourced], event: Event) -> int:
    """Returns the index of the scene that tells an event, or `END`. An end is told no sooner than its start."""
    if isinstance(event.about, Scene):
        return event.about.index
    dated, started = (_scene_of(view, date) for date in (event.date, event.about.window.start))
    places = []
    for claim in event.about.claims:
        marked, cited = sources.get(claim.id, Sourced())
        known = [marked] if marked is not None else [one for one in (cited, started) if one is not None]
        places.append(max(known, default=END))
    told = min(places)
    if event.kind == ENDED and dated is not None:
        told = dated if told == END else max(told, dated)
    return told if told < 0 or witnessed(view).at(told) else END


def _scene_of(view: View, date: Date | None) -> int | None:
    scenes = view.story.scenes_of(date) if date and date.moment else []
    return scenes[-1].index if scenes else None
