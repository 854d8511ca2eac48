"""A viewer's table of contents: their stories, chapters and scenes, with the names that pages give them."""

from collections.abc import Container, Sequence
from itertools import count, groupby
from typing import NamedTuple

from lore_engine.model.names import slug
from lore_engine.story.outline import Outline
from lore_engine.story.scene import Scene
from lore_engine.story.telling.chapter import Chapter
from lore_engine.story.telling.records import Story
from lore_engine.time.date import DateError
from lore_engine.view.story.scenes import witnessed
from lore_engine.view.view import View


class ListedScene(NamedTuple):
    """A scene, with the name of its page."""

    scene: Scene
    name: str
    """Unlike its shortest address, this stays the same however much of the story the viewer has."""
    label: str
    """Such as `Chapter 3, scene 2`."""
    story: str
    """The name of its story's page."""

    @property
    def heading(self) -> str:
        return f"{self.label}: {self.scene.title}" if self.scene.title else self.label


class ListedChapter(NamedTuple):
    """A chapter or session."""

    name: str
    label: str
    number: str
    """What stands for it where there is room for only a few characters."""
    title: str
    part: str
    scenes: Sequence[ListedScene]

    @property
    def is_planned(self) -> bool:
        return all(one.scene.planned for one in self.scenes)


class ListedStory(NamedTuple):
    """A book or a campaign."""

    name: str
    title: str
    is_campaign: bool
    chapters: Sequence[ListedChapter]

    @property
    def unit(self) -> str:
        return "session" if self.is_campaign else "chapter"

    @property
    def scenes(self) -> list[ListedScene]:
        return [one for chapter in self.chapters for one in chapter.scenes]

    @property
    def told(self) -> list[ListedChapter]:
        """Its chapters without the plans of sessions, in which nobody has appeared yet."""
        return [one for one in self.chapters if not all(listed.scene.is_unplayed for listed in one.scenes)]

    @property
    def words(self) -> int:
        return sum(one.scene.words for one in self.scenes)


class Contents:
    """The stories of an outline, in telling order."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self.stories: dict[str, ListedStory] = {}
        self.chapters: dict[str, ListedChapter] = {}
        for story, chapters in groupby(outline.chapters, lambda chapter: chapter.story):
            self._add_story(story, list(chapters))
        self.scenes = {one.scene.index: one for story in self.stories.values() for one in story.scenes}
        self._named = {one.name: one for one in self.scenes.values()}

    def find(self, text: str) -> ListedScene | None:
        """The scene that has a page's name, or else the first of an address."""
        try:
            return self._named.get(text) or self.scenes[self._outline.find(text)[0].index]
        except (DateError, IndexError):
            return None

    def _add_story(self, story: Story, chapters: Sequence[Chapter]) -> None:
        kind = "campaign" if story.is_campaign else "book"
        name = _unused(slug(story.name) or kind, self.stories)
        listed = [self._add_chapter(chapter, name) for chapter in chapters]
        self.stories[name] = ListedStory(name, story.name or f"The {kind}", story.is_campaign, listed)

    def _add_chapter(self, chapter: Chapter, story: str) -> ListedChapter:
        unit, part = f"{chapter.word} {chapter.number}".strip(), ", ".join(map(str, chapter.parts))
        name, label = _unused(slug(f"{story} {part} {unit}"), self.chapters), unit.capitalize()
        is_divided = any(slot.number > 1 for slot in chapter.slots)
        scenes = [
            ListedScene(
                scene,
                name + f"_scene_{slot.number}" * (slot.number > 1),
                label + f", scene {slot.number}" * is_divided,
                story,
            )
            for slot in chapter.slots
            if (scene := self._outline.at(slot.index))
        ]
        number = (chapter.number or "·") if chapter.is_counted else label[:1]
        self.chapters[name] = ListedChapter(name, label, number, chapter.title, part.capitalize(), scenes)
        return self.chapters[name]


def contents_of(view: View) -> Contents:
    return view.cached_index("contents", lambda: Contents(witnessed(view)))


def _unused(name: str, taken: Container[str]) -> str:
    names = (f"{name}_{number}" if number > 1 else name for number in count(1))
    return next(one for one in names if one not in taken)
