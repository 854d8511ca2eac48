"""An entity's way through the stories: the scenes that it appears in, and how it changes in them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup, escape

from lore_engine.model.name_finder import NameFinder, identifying_parts
from lore_engine.queries.render import clipped
from lore_engine.view.entity import Entity
from lore_engine.view.passages import mentioned_in, passages_by_id
from lore_engine.view.story.scenes import Appearance, appearances
from lore_engine.web.contents import ListedScene, ListedStory
from lore_engine.web.pages.passages import run_together
from lore_engine.web.pages.story.appearing import role_in
from lore_engine.web.pages.story.changes import Change, as_changes, events_by_scene
from lore_engine.web.pages.story.grid import Row, row_of
from lore_engine.web.request import PageContent, PageRequest, paginate

_PER_PAGE = 40
_MOST_TURNS = 12
_BEFORE, _AFTER = 70, 130


class Turn(NamedTuple):
    """A scene in which an entity appears or changes."""

    listed: ListedScene
    changes: Sequence[Change]
    role: str = ""
    excerpt: Markup = Markup()


class InStory(NamedTuple):
    """What an entity's own page says of its way through the stories."""

    rows: Sequence[tuple[ListedStory, Row]]
    turns: Sequence[Turn]
    """The first few scenes that change it."""
    has_more: bool


def in_story(request: PageRequest, entity: Entity) -> InStory | None:
    if not (request.has_scenes and "recap" in request.tools):
        return None
    seen, contents = _appearances(request, entity), request.contents
    rows = [
        (story, row)
        for story in contents.stories.values()
        if (row := row_of(request, story, entity, seen)).cells
    ]
    events = events_by_scene(request, entity, [one.scene for one in seen])
    turns = [
        Turn(contents.scenes[at], as_changes(request, events[at])) for at in sorted(events)[:_MOST_TURNS]
    ]
    return InStory(rows, turns, len(events) > len(turns)) if rows or turns else None


def appearances_page(request: PageRequest) -> PageContent:
    entity = request.entity(request.here.name)
    seen = {one.scene.index: one for one in _appearances(request, entity)}
    events = events_by_scene(request, entity, [one.scene for one in seen.values()])
    paged = paginate(request, sorted(seen.keys() | events.keys()), _PER_PAGE)
    turns = [
        Turn(
            request.contents.scenes[index],
            as_changes(request, events.get(index, ())),
            role_in(request.view, entity, seen[index]) if index in seen else "",
            _excerpt(request, entity, seen.get(index)),
        )
        for index in paged.items
    ]
    parts = {"entity": entity, "paged": paged, "turns": turns}
    return PageContent("story/appearances.html", f"{entity.name(request.at)}: Appearances", parts)


def first_mention(request: PageRequest, entity: Entity) -> Turn | None:
    """The first scene whose text names an entity, with the words around the name."""
    if not (request.has_scenes and "recap" in request.tools):
        return None
    first = next((one for one in appearances(request.view, entity) if one.passage is not None), None)
    return first and Turn(
        request.contents.scenes[first.scene.index], (), excerpt=_excerpt(request, entity, first)
    )


def _appearances(request: PageRequest, entity: Entity) -> list[Appearance]:
    return request.view.cached(("appearances", entity.key), lambda: list(appearances(request.view, entity)))


def _excerpt(request: PageRequest, entity: Entity, appearance: Appearance | None) -> Markup:
    """The words around an entity's first mention in a scene."""
    if not appearance or appearance.passage is None:
        return Markup()
    passages, known_as = passages_by_id(request.view, [appearance.passage]), entity.known_as
    own = {
        *known_as.names,
        *(part for name in known_as.names for part in identifying_parts(name, known_as.types)),
    }
    # With these to find too, `Darcy` is not taken from `Miss Darcy`.
    others = {name for other in mentioned_in(request.view, passages)[0] for name in other.known_as.names}
    return _around(passages[0].value, frozenset(own), frozenset(others))


@lru_cache(maxsize=4096)
def _around(passage: str, own: frozenset[str], others: frozenset[str]) -> Markup:
    text = " ".join(run_together(passage).split())
    found = next((one for one in NameFinder(own | others).find(text) if one.names & own), None)
    if not found:
        return escape(clipped(text, _BEFORE + _AFTER))
    before = text[: found.start]
    if len(before) > _BEFORE:
        before = "…" + before[-_BEFORE:].split(" ", 1)[-1]
    name, after = text[found.start : found.end], clipped(text[found.end :], _AFTER)
    return Markup("{}<mark>{}</mark>{}").format(before, name, after)
