"""Puts stretches of text in the order of telling, and numbers their chapters."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from posixpath import dirname, splitext

from lore_engine.story.address import CHAPTER_WORD, CLOSINGS, OPENINGS, PART_WORD, VOLUME, Part
from lore_engine.story.numerals import CHINESE, IN_WORDS, NUMBER, number_in, size_of
from lore_engine.story.telling.chapter import Chapter, Slot
from lore_engine.story.telling.records import Story, Stretch

Placed = tuple[Stretch, Slot]
Key = list[tuple[int, int, str]]

_LABELLED = re.compile(rf"(?<![a-z])(?:{CHAPTER_WORD}|{PART_WORD}|scene)[\s._#-]*({NUMBER})|^({IN_WORDS})$")
_IN_CHINESE = re.compile(rf"第({CHINESE})[章回卷部]")
_RUN = re.compile(r"(\d{1,18})|[^\W\d_]+")
_FIRST, _NUMBERED, _NAMED, _LAST = range(4)


def natural_key(name: str) -> Key:
    """Returns a key that sorts names with `2` before `10`, and `Chapter Two` before `ch 3`."""
    name = _IN_CHINESE.sub(lambda found: f" {number_in(found[1])} ", name)
    name = _LABELLED.sub(lambda found: f" {number_in(found[1] or found[2])} ", name.casefold())
    return [(_NUMBERED, int(run[1]), "") if run[1] else (_NAMED, 0, run[0]) for run in _RUN.finditer(name)]


def _name_key(first: Stretch, is_alone: bool) -> Key:
    """Returns the key of a file within its folder, given its first stretch and whether it has one chapter."""
    if first.index_note:
        return [(_NUMBERED, 0, first.index_note), (_NUMBERED, first.place, "")]
    key = natural_key(splitext(first.file.rpartition("/")[2])[0])
    if first.word in OPENINGS and is_alone and not (key and key[0][0] == _NUMBERED):
        return [(_FIRST, OPENINGS.index(first.word), ""), *key]
    if any(kind == _NUMBERED for kind, _, _ in key):
        return key
    if first.word in CLOSINGS:
        return [(_LAST, CLOSINGS.index(first.word), ""), *key]
    return [(_NUMBERED, size_of(first.number)[0], ""), *key] if first.number else key


def _in_order(placed: Sequence[Placed]) -> list[Placed]:
    """Sorts one story's stretches by the entries that list them, and then by their files' names."""
    files: dict[str, list[Placed]] = defaultdict(list)
    for one in sorted(placed, key=lambda one: (one[0].ordinal, one[0].group)):
        files[one[0].file].append(one)
    firsts = {file: own[0][0] for file, own in files.items()}
    names = {
        file: _name_key(first, first.group == files[file][-1][0].group) for file, first in firsts.items()
    }
    homes = {file: dirname(first.index_note or file) for file, first in firsts.items()}
    # An entry that only dates or hides some files of a wider one does not move them.
    reach = Counter(rule for first in firsts.values() for rule in first.rules)
    entries = {
        file: min(first.rules, key=lambda rule: -reach[rule], default=-1) for file, first in firsts.items()
    }
    numbered = [file for file in files if names[file] and names[file][0][0] == _NUMBERED]
    earliest: dict[str, int] = {}
    for file in sorted(numbered, key=entries.__getitem__):
        entries[file] = earliest.setdefault(homes[file], entries[file])
    folders = {folder: [natural_key(name) for name in folder.split("/") if name] for folder in homes.values()}

    def key(file: str) -> tuple[int, list[Key], str]:
        return entries[file], [*folders[homes[file]], names[file]], file

    return [one for file in sorted(files, key=key) for one in files[file]]


def chapters_of(placed: Sequence[Placed], stories: Sequence[Story]) -> list[Chapter]:
    """Returns the numbered chapters of all stories: the books as listed, and then the campaigns."""
    by_story: dict[Story, list[Placed]] = {story: [] for story in stories}
    for one in sorted(placed, key=lambda one: (one[0].file, one[0].ordinal)):
        by_story.setdefault(Story(one[0].story, one[0].is_session), []).append(one)
    chapters = []
    for story in sorted(by_story, key=lambda story: story.is_campaign):
        copied = list(_grouped(story, [one for one in by_story[story] if one[0].scene]))
        written = list(_grouped(story, _in_order([one for one in by_story[story] if not one[0].scene])))
        _mark_volumes(written := _one_for_each_session(written) if story.is_campaign else written)
        _number(written, copied)
        chapters += [*copied, *written]
    return chapters


def _grouped(story: Story, placed: Sequence[Placed]) -> Iterator[Chapter]:
    parts: tuple[Part, ...] = ()
    folder = None
    for _, group in groupby(placed, key=lambda one: one[0].group):
        stretches, slots = zip(*group, strict=True)
        first = stretches[0]
        # A part that one file's heading opens goes on in the files beside it.
        if first.parts or first.scene or folder != dirname(first.file):
            parts, folder = first.parts, dirname(first.file)
        yield Chapter(story, parts, first.word, first.number, _one_for_each_number(slots), first.party)


def _one_for_each_number(slots: Sequence[Slot]) -> list[Slot]:
    """A copy has a planned scene once for each claim that lists it."""
    kept: dict[int, Slot] = {}
    for place, slot in enumerate(slots):
        if (first := kept.setdefault(slot.number or -place, slot)) is not slot:
            first.claims += slot.claims
    return list(kept.values())


def _one_for_each_session(chapters: Sequence[Chapter]) -> list[Chapter]:
    """Joins the notes of one session. Once it has been played, its plan is no part of it."""
    kept: dict[object, Chapter] = {}
    for chapter in chapters:
        key = (chapter.parts, chapter.word, chapter.number) if chapter.number else chapter
        if (first := kept.setdefault(key, chapter)) is not chapter:
            slots = [*first.slots, *chapter.slots]
            first.slots = [slot for slot in slots if not slot.planned] or slots
    sessions = list(kept.values())
    # Numbers outrank the folders that the notes lie in, unless each part counts from 1 again.
    numbers = [one.number for one in sessions if one.is_counted]
    if all(numbers) and len(set(numbers)) == len(sessions):
        sessions.sort(key=lambda one: size_of(one.number))
    return sessions


def _mark_volumes(chapters: Sequence[Chapter]) -> None:
    """Begins a volume wherever the numbers start again under no heading."""
    for parts, run in groupby(list(chapters), key=lambda chapter: chapter.parts):
        volume, last = 1, 0
        for chapter in run if VOLUME not in dict(parts) else ():
            if chapter.is_counted and chapter.number:
                volume += chapter.number == "1" and last > 1
                last = size_of(chapter.number)[0]
            if volume > 1:
                chapter.parts = (*parts, Part(VOLUME, str(volume)))


def _number(chapters: Sequence[Chapter], before: Sequence[Chapter]) -> None:
    """Gives each chapter that states no number the next one, unless another chapter states that."""
    taken = {(one.parts, one.number) for one in chapters if one.is_counted}
    last = max((size_of(one.number)[0] for one in before if one.is_counted), default=0)
    for chapter in chapters:
        if chapter.is_counted and not chapter.number and (chapter.parts, str(last + 1)) not in taken:
            chapter.number = str(last + 1)
        if chapter.is_counted and chapter.number:
            last = size_of(chapter.number)[0]
        for number, slot in enumerate(chapter.slots, 1):
            slot.number = number
