"""The list of stories, and the outline of one."""

from collections.abc import Sequence
from typing import NamedTuple

from lore_engine.story.scene import Said, Scene
from lore_engine.view.entity import Entity
from lore_engine.view.story.scenes import name_in_scene, when_of
from lore_engine.view.view import View
from lore_engine.web import labels
from lore_engine.web.contents import ListedStory
from lore_engine.web.pages.story.appearing import cast_by_scene
from lore_engine.web.pages.story.findings import findings_by_scene
from lore_engine.web.request import MissingError, PageContent, PageRequest, paginate

_PER_PAGE = 150

Named = Entity | str
"""What a scene's key stands for. To the author, a name that means nobody stays as it was written."""


class Billing(NamedTuple):
    """When and where a scene takes place, and who is in it."""

    when: str
    dates: str
    """What `when` comes to on the calendar, if that says any more."""
    pov: Named | None
    narrator: Named | None
    where: Named | None
    present: Sequence[Named]
    named: Sequence[Entity]
    """The characters whom only its text names."""


def story(request: PageRequest) -> PageContent:
    stories = list(request.contents.stories.values())
    if not request.here.name and len(stories) != 1:
        return PageContent("story/stories.html", "Stories", {"stories": stories})
    chosen = story_of(request)
    paged = paginate(request, chosen.chapters, _PER_PAGE)
    scenes = [one.scene for chapter in paged.items for one in chapter.scenes]
    parts = {
        "story": chosen,
        "paged": paged,
        "billings": {scene.index: billing(request.view, scene) for scene in scenes},
        "findings": findings_by_scene(request),
        "current": current_scenes(request),
    }
    return PageContent("story/outline.html", chosen.title, parts)


def story_of(request: PageRequest) -> ListedStory:
    """The story that a request names, or else the first."""
    contents, name = request.contents, request.here.name or next(iter(request.contents.stories), "")
    if name in contents.stories:
        return contents.stories[name]
    if found := contents.find(name):
        return contents.stories[found.story]
    raise MissingError


def current_scenes(request: PageRequest) -> set[int]:
    """The indexes of the scenes that the time control is set to."""
    return {scene.index for scene in request.view.story.scenes_of(request.at)} if request.at else set()


def billing(view: View, scene: Scene) -> Billing:
    listed = scene.present or ([Said(scene.party, 0)] if scene.party else ())
    present = list(filter(None, (_named(view, said) for said in listed)))
    pov, narrator, where = (_named(view, said) for said in (scene.pov, scene.narrator, scene.where))
    keys = {one.key for one in (*present, narrator) if isinstance(one, Entity)}
    named = [one for one in cast_by_scene(view).get(scene.index, ()) if one.key not in keys]
    when, dates = when_in_words(view, scene)
    return Billing(when, dates, pov, narrator, where, [one for one in present if one != pov], named)


def when_in_words(view: View, scene: Scene) -> tuple[str, str]:
    """A scene's `when`, and the dates that it comes to if they say any more."""
    written, period = when_of(view, scene) or "", view.story.period(scene)
    when = labels.with_dates(view, written)
    if period.plain is None or (written and view.calendar.try_parse(written)):
        return when, ""
    dates = labels.with_dates(view, view.calendar.label_of(period.earliest, period.latest))
    return when, dates if dates != when else ""


def _named(view: View, said: Said | None) -> Named | None:
    return view.story.entity(said) or name_in_scene(view, said)
