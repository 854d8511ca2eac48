"""Finds the scenes that an address means, and the shortest address that means some scenes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from lore_engine.model.names import closest, misspelling_of
from lore_engine.story.address import (
    BOOK,
    PIN,
    VOLUME,
    Address,
    AddressError,
    AmbiguousAddressError,
    Part,
    after_a_name,
    is_address,
    normalised,
    parse,
    plain,
)
from lore_engine.story.numerals import size_of
from lore_engine.story.telling.chapter import Chapter, Found, title_among
from lore_engine.story.telling.pins import Pins
from lore_engine.story.telling.records import Story

_MOST_LISTED = 8


class Directory:
    """An index of chapters by their numbers and titles."""

    def __init__(self, chapters: Sequence[Chapter], stories: Iterable[Story] = ()) -> None:
        """`stories` are those that may have no chapter yet."""
        self.chapters = chapters
        self.stories = list(dict.fromkeys([*stories, *(chapter.story for chapter in chapters)]))
        self._books = [story for story in self.stories if not story.is_campaign]
        self._names = sorted(
            {plain(story.name) for story in self.stories if story.name}, key=len, reverse=True
        )
        self._numbered: dict[tuple[str, str], list[Chapter]] = defaultdict(list)
        self._part_words: set[tuple[Story, str]] = set()
        for chapter in chapters:
            self.add(chapter)

    def add(self, chapter: Chapter) -> None:
        self._numbered[chapter.word, chapter.number].append(chapter)
        if chapter.number and not chapter.is_counted:
            self._numbered[chapter.word, ""].append(chapter)
        self._part_words.update((chapter.story, part.word) for part in chapter.parts)

    @cached_property
    def _titled(self) -> dict[str, list[Found]]:
        titled = defaultdict(list)
        for chapter in self.chapters:
            if whole := plain(chapter.title):
                titled[whole].append(Found(chapter))
            for slot in chapter.slots:
                if (own := plain(title_among(slot.statements))) not in ("", whole):
                    titled[own].append(Found(chapter, slot))
        return titled

    def read(self, text: str) -> tuple[str, Address]:
        """Returns the plain name of the story that a text begins with, if any, and the address that follows."""
        words, twin = normalised(text)
        address = parse(words, twin)
        if not address.word and not twin and plain(text) in self._titled:
            return "", Address(title=plain(text))
        for name in self._names:
            if f"{words} ".startswith(f"{name} "):
                within = parse(words[len(name) + 1 :], twin)
                if not within.title or within.title in self._titled or address.title not in self._titled:
                    return name, within
        return "", address

    def find(self, text: str) -> list[Found]:
        """Returns what a text means: nothing if it is no address or title, and several chapters for a part."""
        if pin := PIN.search(text):
            return [self._pinned(text[: pin.start()], pin[0])] if is_address(text) else []
        story, address = self.read(text)
        found = self.matching(story, address)
        is_whole_part = not (address.word or address.title)
        if len({one.chapter.story for one in found} if is_whole_part else found) > 1:
            raise AmbiguousAddressError(f'"{text}" fits several; say which: {self._listing(found)}')
        if found and address.scene:
            return [self._scene(text, found[0].chapter, address.scene)]
        if not found and (address.is_shaped or after_a_name(text)):
            raise AddressError(self.unknown(text))
        return found

    @cached_property
    def pins(self) -> Pins:
        return Pins(self.chapters)

    def _pinned(self, written: str, pin: str) -> Found:
        as_written = None
        with suppress(AddressError):
            as_written = next(iter(self.find(written)), None)
        if found := self.pins.find(pin, as_written):
            return found
        raise AddressError(
            f'what was "{written}" when this was recorded is gone; restore it, or name another'
        )

    def matching(self, story: str, address: Address) -> list[Found]:
        """Returns every chapter or titled scene that fits an address, whatever its scene number."""
        if address.word:
            found = list(map(Found, self._numbered.get((address.word, address.number), ())))
        elif address.title:
            found = self._titled.get(address.title, [])
        else:
            found = list(map(Found, self.chapters)) if story or address.parts else []
        if story or address.parts:
            found = [one for one in found if self.is_within(one.chapter, story, address.parts)]
        return found[address.twin - 1 : address.twin] if address.twin else found

    def is_within(self, chapter: Chapter, story: str, parts: Iterable[Part]) -> bool:
        is_of_story = not story or plain(chapter.story.name) == story
        return is_of_story and all(self._is_in(chapter, part) for part in parts)

    def _is_in(self, chapter: Chapter, part: Part) -> bool:
        """Whether a chapter is in a part. A word that its story does not use stands for the one that it does."""
        if own := next((one for one in chapter.parts if one.word == part.word), None):
            return own == part
        if (chapter.story, part.word) in self._part_words:
            return part == (VOLUME, "1")  # Where numbering starts again under no heading, the first has none.
        if chapter.story.is_campaign and not chapter.parts:
            return False
        if part.word == BOOK and len(self._books) > 1 and not chapter.story.is_campaign:
            return part.number == str(self._books.index(chapter.story) + 1)
        return part.number == (chapter.parts[0].number if chapter.parts else "1")

    def _scene(self, text: str, chapter: Chapter, number: int) -> Found:
        if slot := next((slot for slot in chapter.slots if slot.number == number), None):
            return Found(chapter, slot)
        nearest = sorted(chapter.slots, key=lambda slot: abs(slot.number - number))[:3]
        listing = self._listing([Found(chapter, slot) for slot in chapter.slots if slot in nearest])
        raise AddressError(f'there is no "{text}"; the nearest: {listing}')

    def unknown(self, text: str) -> str:
        """Returns the error for an address that fits nothing."""
        if not self.chapters:
            return f'there is no "{text}", as there are no chapters or sessions'
        _, address = after_a_name(text) or self.read(text)
        if address.title:
            titles = closest(address.title, self._titled)
            nearest = [self._titled[title][0] for title in titles] or [Found(self.chapters[-1])]
        else:
            nearest = list(map(Found, self._nearest(address)))
        return f'there is no "{text}"; the nearest: {self._listing(nearest)}'

    def _nearest(self, address: Address) -> list[Chapter]:
        def distance(chapter: Chapter) -> tuple[bool, int]:
            return chapter.word != address.word, abs(size_of(chapter.number)[0] - size_of(address.number)[0])

        nearest = sorted(self.chapters, key=distance)[:3]
        return [chapter for chapter in self.chapters if chapter in nearest]

    def has_a_title_like(self, title: str) -> bool:
        return misspelling_of(title, self._titled) is not None

    def is_a_new_story(self, name: str) -> bool:
        return not closest(plain(name), self._names)

    def _listing(self, found: Sequence[Found]) -> str:
        more = f"; and {len(found) - _MOST_LISTED} more" if len(found) > _MOST_LISTED else ""
        return "; ".join(map(self.name, found[:_MOST_LISTED])) + more

    def name(self, found: Found, always_scene: bool = False) -> str:
        """Returns the shortest address of a chapter or scene."""
        chapter, slot = found
        has_scene = slot and (always_scene or len(chapter.slots) > 1)
        return self._name(chapter) + (f" scene {slot.number}" if slot and has_scene else "")

    def _name(self, chapter: Chapter) -> str:
        title = chapter.title if not chapter.number and chapter.is_counted else ""
        unit = title or f"{chapter.word} {chapter.number}".strip()
        address = Address(title=plain(title)) if title else Address((), chapter.word, chapter.number)
        is_named = title or chapter.number or not chapter.is_counted
        for story, parts in _qualifiers(chapter) if is_named else ():
            fitting = self.matching(story and plain(story), address._replace(parts=parts))
            if fitting == [Found(chapter)]:
                return ", ".join(filter(None, (story, *map(str, parts), unit)))
        fitting = self.matching(plain(chapter.story.name), address)
        unit = f"{unit} ({fitting.index(Found(chapter)) + 1})"
        return ", ".join(filter(None, (chapter.story.name, unit)))


def _qualifiers(chapter: Chapter) -> Iterator[tuple[str, tuple[Part, ...]]]:
    """Yields what could be put before a chapter's number, shortest first."""
    story, parts = chapter.story.name, chapter.parts
    yield "", ()
    if story:
        yield story, ()
    for name in dict.fromkeys(("", story)):
        yield from ((name, (part,)) for part in parts)
        yield name, parts
        if VOLUME not in dict(parts):
            yield name, (*parts, Part(VOLUME, "1"))
