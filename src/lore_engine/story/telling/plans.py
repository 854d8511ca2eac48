"""Makes room for the chapters and scenes that are listed, and not yet written."""

from collections.abc import Iterator, Mapping, Sequence

from lore_engine.story.address import CHAPTER, CLOSINGS, OPENINGS, SESSION, Address, after_a_name, plain
from lore_engine.story.numerals import size_of
from lore_engine.story.telling.chapter import Chapter, Slot
from lore_engine.story.telling.directory import Directory
from lore_engine.story.telling.records import PLANNED, TITLE, YES, Mistake, Statement, Story

_FAR = 10
"""A planned chapter whose number is further than this from the last before it may be a slip."""


class Planner:
    """Adds planned chapters and scenes to a directory's chapters."""

    def __init__(self, chapters: list[Chapter], stories: Mapping[Story, str]) -> None:
        """`stories` are those of lore.yaml, each with its party."""
        self._chapters, self._parties = chapters, stories
        self._directory = Directory(chapters, stories)
        self._written_only = Directory(list(chapters), stories)
        self._written = {chapter.story for chapter in chapters}
        self._runs: dict[tuple[Story, object], list[Chapter]] = {}
        for chapter in chapters:
            self._runs.setdefault((chapter.story, chapter.parts), []).append(chapter)

    def plan(self, listed: Mapping[str, Sequence[Statement]]) -> list[Mistake]:
        """Plans what each address lacks. They are in the order of their files, which titles keep."""
        read = {text: self._read(text) for text in listed}
        # A title may be one that is given to a numbered chapter, so those come first.
        shaped = sorted(
            (text for text in listed if read[text][1].word), key=lambda text: _size(read[text][1])
        )
        mistakes = [one for text in shaped for one in self._plan(text, *read[text], listed[text])]
        given = {plain(one.text) for said in listed.values() for one in said if one.key == TITLE}
        for text, (story, address) in read.items():
            if address.title and address.title not in given and not self._is_slip(address.title):
                mistakes += self._plan(text, story, address, listed[text])
        stories = list(dict.fromkeys([*self._directory.stories, *(story for story, _ in self._runs)]))
        runs = sorted(self._runs, key=lambda key: (key[0].is_campaign, stories.index(key[0])))
        self._chapters[:] = self._merged([chapter for key in runs for chapter in self._runs[key]], stories)
        return mistakes

    def _merged(self, by_run: list[Chapter], stories: list[Story]) -> list[Chapter]:
        """Returns the written chapters as they were, each planned one after the chapter before it in its run."""
        places = {chapter: place for place, chapter in enumerate(self._chapters)}
        keys, place = {}, -1
        for count, chapter in enumerate(by_run):
            place = places.get(chapter, place if count and by_run[count - 1].story == chapter.story else -1)
            keys[chapter] = chapter.story.is_campaign, stories.index(chapter.story), place, count
        return sorted(by_run, key=keys.__getitem__)

    def _is_slip(self, title: str) -> bool:
        return bool(self._written) and self._directory.has_a_title_like(title)

    def _read(self, text: str) -> tuple[str, Address]:
        story, address = self._directory.read(text)
        if not (story or address.is_shaped) and (named := after_a_name(text)):
            # A name that is nearly a story's is left to be reported.
            return named if self._directory.is_a_new_story(named[0]) else ("", Address())
        return story, address

    def _plan(self, text: str, name: str, address: Address, said: Sequence[Statement]) -> Iterator[Mistake]:
        found = self._directory.matching(name and plain(name), address)
        if len(found) > 1 or address.twin or address.scene < 0 or (found and found[0].slot):
            return
        claims = [one.claim for one in said]
        if found:
            chapter = found[0].chapter
            is_far = bool(chapter.slots[0].file) and address.scene > chapter.slots[-1].number + 1
        else:
            chapter, gap = self._new_chapter(name, address)
            is_of_new_story = bool(name) and chapter.story not in self._directory.stories
            is_far = (gap > _FAR and chapter.story in self._written) or is_of_new_story or bool(address.title)
            if address.title:
                chapter.statements += [one._replace(key=TITLE, text=text.rpartition(", ")[2]) for one in said]
        if is_far and self._written and (PLANNED, YES) not in ((one.key, one.text) for one in said):
            fix = "If it is yet to be written, add `planned: true`"
            yield Mistake(claims[0], f"{self._written_only.unknown(text)}. {fix}")
        number = address.scene or (chapter.slots[0].number if chapter.slots else 1)
        if not (slot := next((slot for slot in chapter.slots if slot.number == number), None)):
            chapter.slots.append(slot := Slot(number, [], planned=True))
            chapter.slots.sort(key=lambda slot: slot.number)
        if not slot.file:
            slot.claims += claims

    def _new_chapter(self, name: str, address: Address) -> tuple[Chapter, int]:
        """Returns a chapter that is put in its place, and how far its number is past the one before."""
        story = self._story(name, address)
        runs = [run for (own, _), run in self._runs.items() if own == story]
        runs = [run for run in runs if self._directory.is_within(run[0], "", address.parts)]
        size = size_of(address.number)
        begun = (
            [run for run in runs if not address.number or min(map(_number, run)) <= size]
            if runs[1:]
            else runs
        )
        run = (runs[0] if address.word in OPENINGS else (begun or runs[:1])[-1]) if runs else []
        parts = run[0].parts if run else address.parts
        word = address.word or (SESSION if story.is_campaign else CHAPTER)
        chapter = Chapter(story, parts, word, address.number, [], self._parties.get(story, ""))
        place = len(run)
        while place and _comes_before(chapter, run[place - 1]):
            place -= 1
        self._runs.setdefault((story, parts), run).insert(place, chapter)
        self._directory.add(chapter)
        return chapter, size[0] - (_number(run[place - 1])[0] if place else 0)

    def _story(self, name: str, address: Address) -> Story:
        """Returns the story that is named, or else the one that is being written."""
        known = [*self._directory.stories, *(story for story, _ in self._runs)]
        if name:
            named = (story for story in known if plain(story.name) == plain(name))
            return next(named, Story(name, address.word == SESSION))
        fitting = [
            story for story in self._directory.stories if story.is_campaign == (address.word == SESSION)
        ]
        begun = [story for story in fitting if story in self._written]
        return begun[-1] if begun else next(iter(fitting), Story("", address.word == SESSION))


def _number(chapter: Chapter) -> tuple[int, str]:
    return size_of(chapter.number)


def _size(address: Address) -> tuple[list[tuple[int, str]], tuple[int, str], int]:
    return [size_of(part.number) for part in address.parts], size_of(address.number), address.scene


def _comes_before(new: Chapter, other: Chapter) -> bool:
    if new.word in OPENINGS or other.word in CLOSINGS:
        return True
    return new.is_counted and bool(new.number) and other.is_counted and _number(new) < _number(other)
