"""The grid of a story's characters by chapter."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from lore_engine.view.entity import Entity
from lore_engine.view.story.scenes import Appearance
from lore_engine.web.contents import ListedScene, ListedStory
from lore_engine.web.pages.story.appearing import ROLES, characters, role_in
from lore_engine.web.pages.story.outline import current_scenes, story_of
from lore_engine.web.request import PageContent, PageRequest, paginate

_PER_PAGE = 80


class Cell(NamedTuple):
    """Someone's largest role in a chapter, and the first scene in which they have it."""

    role: str
    scene: ListedScene


class Row(NamedTuple):
    """An entity's cells in one story, by the chapter's place in it."""

    entity: Entity
    cells: Mapping[int, Cell]


_ORDERS: dict[str, Callable[[Row], Any]] = {
    "": lambda row: -len(row.cells),
    "first": lambda row: min(row.cells),
    "name": lambda row: row.entity.name().casefold(),
}


def grid(request: PageRequest) -> PageContent:
    story, current = story_of(request), current_scenes(request)
    order = asked if (asked := request.query.get("sort", "")) in _ORDERS else ""
    rows = [row for one in characters(request.view) if (row := row_of(request, story, *one)).cells]
    paged = paginate(request, sorted(rows, key=_ORDERS[order]), _PER_PAGE)
    parts = {
        "story": story,
        "paged": paged,
        "order": order,
        "roles": {cell.role for row in paged.items for cell in row.cells.values()},
        "current": {one.name for one in story.chapters if any(s.scene.index in current for s in one.scenes)},
    }
    return PageContent("story/grid.html", f"{story.title}: Characters", parts)


def row_of(request: PageRequest, story: ListedStory, entity: Entity, seen: Iterable[Appearance]) -> Row:
    places = {chapter.scenes[0].scene.chapter: place for place, chapter in enumerate(story.told)}
    cells: dict[int, Cell] = {}
    for one in (one for one in seen if one.scene.chapter in places):
        place, role = places[one.scene.chapter], role_in(request.view, entity, one)
        if place not in cells or ROLES.index(role) > ROLES.index(cells[place].role):
            cells[place] = Cell(role, request.contents.scenes[one.scene.index])
    return Row(entity, cells)
