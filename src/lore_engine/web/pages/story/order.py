"""The page that sets the order in which a story is told against the order in which it happens."""

from collections.abc import Sequence
from typing import NamedTuple

from lore_engine.time.date import Date
from lore_engine.time.instant import precedes
from lore_engine.web.contents import ListedScene
from lore_engine.web.pages.story.outline import current_scenes, story_of, when_in_words
from lore_engine.web.request import PageContent, PageRequest, paginate

_PER_PAGE = 150


class Placing(NamedTuple):
    """A scene, with the first and the last place that it may have in the order of events, counted from 0."""

    listed: ListedScene
    first: int
    last: int
    when: str
    dates: str
    goes_back: bool
    """It is a flashback, or certainly happens before the scene that is told before it."""

    @property
    def is_exact(self) -> bool:
        return self.first == self.last


def order(request: PageRequest) -> PageContent:
    view, story = request.view, story_of(request)
    scenes = [one for one in story.scenes if not one.scene.is_unplayed]
    periods = [view.story.period(one.scene) for one in scenes]
    paged = paginate(request, range(len(scenes)), _PER_PAGE)
    places = view.cached(
        ("order of events", story.name, paged.number),
        lambda: {told: _places(periods, told) for told in paged.items},
    )
    placings = [
        Placing(
            scenes[told],
            *places[told],
            *when_in_words(view, scenes[told].scene),
            scenes[told].scene.flashback or (told > 0 and _begins_before(periods[told], periods[told - 1])),
        )
        for told in paged.items
    ]
    parts = {
        "story": story,
        "paged": paged,
        "placings": placings,
        "count": len(scenes),
        "current": current_scenes(request),
    }
    return PageContent("story/order.html", f"{story.title}: Order of events", parts)


def _places(periods: Sequence[Date], told: int) -> tuple[int, int]:
    earlier = sum(_begins_before(other, periods[told]) for other in periods)
    later = sum(_begins_before(periods[told], other) for other in periods)
    return earlier, len(periods) - 1 - later


def _begins_before(a: Date, b: Date) -> bool:
    return precedes(a.first, b.first, strictly=True) and a.compares_with(b)
