"""The places that a reader may choose from: the end of each chapter or session, named so as to spoil nothing."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lore_engine.model.names import key_of
from lore_engine.model.secrecy import PUBLIC_TIER, Viewer
from lore_engine.reader.course import START
from lore_engine.reader.places import Place, Readership, place_of, telling_for
from lore_engine.reader.telling import Telling
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.story.scenes import witnessed


class Bookmark(NamedTuple):
    """A place. Its `key`, `unit` and `group` are for anyone, and the rest for those who have reached it."""

    place: Place
    key: str
    """It stands for the chapter's number, so it outlasts edits and later chapters."""
    unit: str
    """Such as `Chapter 3`."""
    group: str
    """Its story and part. A sequel is only `Book 2`."""
    label: str
    """Such as `Book 2, chapter 3`."""
    titled_unit: str
    titled_group: str


def bookmarks_for(authors: Snapshot, viewer: Viewer) -> list[list[Bookmark]]:
    """Returns the bookmarks of each course. A viewer with an `upto` has only those that lead up to it."""
    ends = [place_of(authors, viewer.upto)] if viewer.upto else _ends(authors, viewer)
    courses = (list(_bookmarks(authors, viewer, end)) for end in ends)
    return [course for course in courses if course]


def _audience(viewer: Viewer) -> list[Viewer]:
    """Returns a viewer and their tier. Those who follow a character read the other chapters too."""
    return [Readership.of(viewer).viewer, Viewer(tier=viewer.tier or PUBLIC_TIER)]


def _ends(authors: Snapshot, viewer: Viewer) -> Iterator[Place]:
    """Yields the end of the books, and the last session of each campaign that its players can see by now."""
    for setting in (one.id for one in authors.config.settings.values()):
        scenes = authors.view(setting).story.outline.scenes
        reached = {scene.index for scene in scenes if scene.campaign is None}
        for one in _audience(viewer) if len(reached) < len(scenes) else ():
            reached.update(scene.index for scene in witnessed(authors.for_viewer(one).view(setting)).scenes)
        lasts = {scene.campaign: scene.index for scene in scenes if scene.index in reached}
        yield from (Place(setting, *last) for last in lasts.items())


def _bookmarks(authors: Snapshot, viewer: Viewer, end: Place) -> Iterator[Bookmark]:
    own, tiers = (
        telling_for(authors, Readership(one, is_invited=True), end.setting, end.campaign)
        for one in _audience(viewer)
    )
    course = own.course
    lasts = {one.chapter: one.index for one in course.scenes if one.index <= end.scene and not one.planned}
    offered = course.outline.known(
        own.places.keys() | tiers.places.keys(), lambda scene: scene.index <= lasts.get(scene.chapter, -1)
    )
    titles = _titles(own, lasts)
    stories = list(dict.fromkeys(chapter.story for chapter in offered.chapters))
    twins = Counter[str]()
    for chapter in offered.chapters:
        number, parts = stories.index(chapter.story) + 1, list(map(str, chapter.parts))
        sequel, unit = f"book {number}" if number > 1 else "", f"{chapter.word} {chapter.number}".strip()
        twins[address := _phrase(sequel, *parts, unit)] += 1
        unit += f" ({twins[address]})" if twins[address] > 1 else ""
        yield Bookmark(
            end._replace(scene=lasts[chapter.index]),
            key=f"{key_of(end.setting, repr(end.campaign), sequel, *parts, unit) % 16**10:010x}",
            unit=_phrase(unit),
            group=_phrase(sequel or chapter.story.name, *parts),
            label=_phrase(end.campaign or "", sequel, *parts, unit),
            titled_unit=": ".join(filter(None, (_phrase(unit), titles.get(chapter.index)))),
            titled_group=_phrase(chapter.story.name or sequel, *parts),
        )


def _titles(telling: Telling, lasts: Mapping[int, int]) -> dict[int, str]:
    """Returns each chapter's title, or else its first scene's, as told by its last scene. Both are by its index."""
    whole = telling.course.outline
    owners = whole.chapter_of.items()
    outline = whole.known(
        {claim for claim, of in owners if telling.place_of(claim) <= lasts.get(of.index, START)}
    )
    firsts = {scene.chapter: scene.title for scene in reversed(outline.scenes)}
    return {chapter.index: chapter.title or firsts[chapter.index] for chapter in outline.chapters}


def _phrase(*parts: str) -> str:
    text = ", ".join(filter(None, parts))
    return text[:1].upper() + text[1:]
