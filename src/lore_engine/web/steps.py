"""The stops of the two controls that step through chapters and sessions: the time, and the reader's place."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lore_engine.story.telling.chapter import Found
from lore_engine.time.date import Date
from lore_engine.view.view import View
from lore_engine.web.contents import ListedChapter, contents_of

_COUNTED = re.compile(r"#(\d{1,6})")


class Stop(NamedTuple):
    """A chapter that the caller may step to. The page's viewer may not have come to it yet."""

    chapter: ListedChapter
    address: str
    story: str
    """The name of its story's page."""
    kind_of_story: str
    """Such as `Book 2`, for where the story's title would tell too much."""
    campaign: str | None


class Bookmark(NamedTuple):
    """The last scene that has been read, as it was asked for and by its index among the caller's."""

    address: str
    scene: int


class Choice(NamedTuple):
    """A stop as a control shows it."""

    value: str
    label: str
    group: str
    campaign: str | None


class Stepper(NamedTuple):
    """The choices of one control, and the place among them of the one that is made."""

    choices: Sequence[Choice]
    place: int | None

    @property
    def chosen(self) -> Choice | None:
        return None if self.place is None else self.choices[self.place]

    def beside(self, step: int) -> Choice | None:
        """The next or the previous choice. Books follow each other, but a campaign leads to no other."""
        if self.place is None:
            return self.choices[0] if step > 0 and self.choices else None
        place = self.place + step
        is_there = 0 <= place < len(self.choices)
        is_same_course = is_there and self.choices[place].campaign == self.choices[self.place].campaign
        return self.choices[place] if is_same_course else None


def stops_of(view: View) -> Sequence[Stop]:
    return view.cached_index("stops", lambda: list(_stops(view)))


def _stops(view: View) -> Iterator[Stop]:
    outline, stories = view.story.outline, list(contents_of(view).stories.values())
    addresses = {chapter.index: outline.directory.name(Found(chapter)) for chapter in outline.chapters}
    for story in stories:
        number = [one.name for one in stories if one.is_campaign == story.is_campaign].index(story.name) + 1
        kind = f"{'Campaign' if story.is_campaign else 'Book'} {number}"
        for chapter in story.told:
            first = chapter.scenes[0].scene
            yield Stop(chapter, addresses[first.chapter], story.name, kind, first.campaign)


def address_for(stops: Sequence[Stop], upto: str) -> str:
    """The address that `upto` stands for. `#12` is the twelfth stop, whose address might give a title away."""
    number = int(counted[1]) if (counted := _COUNTED.fullmatch(upto)) else 0
    return stops[number - 1].address if 0 < number <= len(stops) else upto


def time_stepper(stops: Sequence[Stop], view: View, at: Date | None, is_reader: bool) -> Stepper:
    """The chapters to set the time to. A reader's time goes no further than they have read."""
    known = contents_of(view).chapters
    offered = [stop for stop in stops if not is_reader or stop.chapter.name in known]
    scenes = view.story.scenes_of(at) if at else []
    names = {
        one.name for one in known.values() if scenes and one.scenes[0].scene.chapter == scenes[-1].chapter
    }
    place = next(
        (
            n
            for n, stop in enumerate(offered)
            if stop.chapter.name in names or (at and stop.address == at.label)
        ),
        None,
    )
    return Stepper([_choice(view, stop, stop.address, has_title=True) for stop in offered], place)


def reading_stepper(
    stops: Sequence[Stop], view: View, bookmark: Bookmark | None, has_titles: bool
) -> Stepper:
    """The chapters to read up to. One that is unread has only its number."""
    known, choices, place = contents_of(view).chapters, list[Choice](), None
    for number, stop in enumerate(stops, 1):
        is_read = has_titles and stop.chapter.name in known
        value = stop.address if is_read or stop.address == stop.chapter.label.lower() else f"#{number}"
        choice, scenes = _choice(view, stop, value, is_read), stop.chapter.scenes
        marked = next((one for one in scenes if bookmark and one.scene.index == bookmark.scene), None)
        place = len(choices) if marked else place
        if bookmark and marked and marked is not scenes[-1]:
            choices.append(choice._replace(value=bookmark.address, label=marked.label))
        if marked or not stop.chapter.is_planned:
            choices.append(choice)
    return Stepper(choices, place)


def _choice(view: View, stop: Stop, value: str, has_title: bool) -> Choice:
    """Titles are taken from the page's own view, so that it shows none that its viewer lacks."""
    contents = contents_of(view)
    chapter, story = contents.chapters.get(stop.chapter.name), contents.stories.get(stop.story)
    title = f": {chapter.title}" if has_title and chapter and chapter.title else ""
    group = ", ".join(filter(None, (story.title if story else stop.kind_of_story, stop.chapter.part)))
    return Choice(value, stop.chapter.label + title, group, stop.campaign)
