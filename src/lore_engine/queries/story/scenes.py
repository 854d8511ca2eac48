"""The `list_scenes` query, and the stories that `list_worlds` describes."""

from collections.abc import Sequence
from itertools import groupby

from lore_engine.model.names import unknown
from lore_engine.model.problem import BadValueError
from lore_engine.queries import render
from lore_engine.queries.paging import Json, Page
from lore_engine.queries.search import snippet
from lore_engine.story.scene import Said, Scene
from lore_engine.time.date import DateError
from lore_engine.view.entity import Entity
from lore_engine.view.passages import passages_by_id
from lore_engine.view.story.scenes import (
    Appearance,
    address_of,
    appearances,
    name_in_scene,
    when_of,
    witnessed,
)
from lore_engine.view.view import View

_LONGEST_PASSAGE = 240
_MOST_PRESENT = 100
_MOST_STORIES = 30


def list_scenes(view: View, story: str | None, name: str | None, page: Page) -> Json:
    scenes = witnessed(view).scenes
    if story:
        wanted = {scene.index for scene in _scenes_of_story(view, story)}
        scenes = [scene for scene in scenes if scene.index in wanted]
    if not name:
        return page.finish(
            {"total": len(scenes), "scenes": page.take(scenes, lambda chosen: described(view, chosen))}
        )
    entity, among = view.entities.asked(name), {scene.index for scene in scenes}
    found = [one for one in appearances(view, entity) if one.scene.index in among]
    written = [one.scene for one in found if not one.scene.planned]
    return page.finish(
        {
            "total": len(found),
            "first": address_of(view, written[0]) if written else None,
            "last": address_of(view, written[-1]) if written else None,
            "scenes": page.take(found, lambda chosen: _appeared(view, entity, chosen)),
        }
    )


def addressed(view: View, text: str) -> Sequence[Scene]:
    """Returns the scenes of an address or a title, and none for any other text."""
    try:
        return view.story.outline.find(text)
    except DateError as error:
        raise BadValueError(str(error)) from None


def _scenes_of_story(view: View, text: str) -> Sequence[Scene]:
    if scenes := addressed(view, text):
        return scenes
    names = list(dict.fromkeys(scene.story for scene in witnessed(view).scenes if scene.story))
    raise BadValueError(unknown("story", text, names) if names else "no story has a name; leave `story` out")


def described(view: View, scenes: Sequence[Scene]) -> list[Json]:
    """Renders scenes, each with its address and what is stated of it."""
    cited = view.citations([claim for scene in scenes for claim in _claims(scene)])
    return [
        _description(view, scene)
        | {"sources": render.cited(cited[claim] for claim in _claims(scene) if claim in cited)[:5]}
        for scene in scenes
    ]


def _claims(scene: Scene) -> list[int]:
    stated = filter(None, (scene.when, scene.where, *scene.present))
    return [*scene.claims[:1], *(said.claim for said in stated)]


def _description(view: View, scene: Scene) -> Json:
    listed = scene.present or ([Said(scene.party, 0)] if scene.party else ())
    present = dict.fromkeys(filter(None, (name_in_scene(view, said) for said in listed)))
    period = view.story.period(scene)
    extras = {
        "bounds": period.plain is not None and view.calendar.label_of(period.earliest, period.latest),
        "story": scene.story,
        "thread": scene.thread,
        "narrator": name_in_scene(view, scene.narrator),
        "flashback": scene.flashback,
        "dream": scene.dream,
        "planned": scene.planned,
    }
    return {
        "scene": address_of(view, scene),
        "title": scene.title or None,
        "when": when_of(view, scene),
        "pov": name_in_scene(view, scene.pov),
        "present": list(present)[:_MOST_PRESENT],
        "where": name_in_scene(view, scene.where),
        "words": scene.words,
    } | {key: value for key, value in extras.items() if value}


def _appeared(view: View, entity: Entity, found: Sequence[Appearance]) -> list[Json]:
    rows, names = described(view, [one.scene for one in found]), " ".join(entity.known_as.names)
    for row, one in zip(rows, found, strict=True):
        row["appears"] = "present" if one.is_present else "named"
        if one.passage is not None:
            (passage,) = passages_by_id(view, [one.passage])
            row["passage"] = snippet(passage.value, names, _LONGEST_PASSAGE)
            row["sources"] = list(dict.fromkeys(render.cited(view.sources([passage])[0]) + row["sources"]))
    return rows


def describe_stories(view: View) -> Json:
    """Returns a setting's books and campaigns, and how to write a time in them. Nothing if it has none."""
    outline = witnessed(view)
    stories = []
    for story, group in groupby(outline.chapters, lambda chapter: chapter.story):
        chapters = [[scene for slot in one.slots if (scene := outline.at(slot.index))] for one in group]
        stories.append(
            {
                "name": story.name or None,
                "kind": "campaign" if story.is_campaign else "book",
                "first": address_of(view, chapters[0][0]),
                "last": address_of(view, chapters[-1][-1]),
                "scenes": sum(map(len, chapters)),
            }
        )
    if not stories:
        return {}
    example = stories[0]["first"]
    moments = (
        f'Wherever a date is read, so is a scene or an event: "{example}", "before {example}", '
        '"3 days after <event>", "death of <name>". Start with a story\'s name if an address fits several.'
    )
    return {"stories": stories[:_MOST_STORIES], "moments": moments}
