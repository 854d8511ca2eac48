"""The scenes of a world in telling order, and their addresses."""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import chain, pairwise

from lore_engine.story.address import PIN, AddressError, words_before
from lore_engine.story.scene import Said, Scene
from lore_engine.story.telling.chapter import Chapter, Found, Slot
from lore_engine.story.telling.directory import Directory
from lore_engine.story.telling.records import PLANNED, PRESENT, TITLE, WHEN, YES, Statement

GONE = "a scene that is gone"
_MOST_NARROWED = 4


class Outline:
    """The scenes that one viewer knows of. `outside` are the passages of chapters that are in no scene."""

    def __init__(self, chapters: Sequence[Chapter] = (), outside: Sequence[int] = ()) -> None:
        self.chapters, self.outside = chapters, outside
        self._places = {slot.index: Found(chapter, slot) for chapter in chapters for slot in chapter.slots}
        self._scenes = {slot.index: _scene(chapter, slot) for chapter in chapters for slot in chapter.slots}
        self.scenes: Sequence[Scene] = list(self._scenes.values())

    @cached_property
    def directory(self) -> Directory:
        return Directory(self.chapters)

    @cached_property
    def claims(self) -> frozenset[int]:
        """The ids of all the claims that it rests on, passages included."""
        return frozenset((*self.outside, *self.chapter_of))

    @cached_property
    def chapter_of(self) -> dict[int, Chapter]:
        """The chapter of each claim that is in one, or speaks of one."""
        found = {}
        for chapter in self.chapters:
            ids = [one.claim for one in chapter.statements]
            for slot in chapter.slots:
                ids += (*slot.claims, *slot.passages, *slot.shared, *(one.claim for one in slot.statements))
                ids += [slot.cut_from] if slot.cut_from else []
            found.update(dict.fromkeys(ids, chapter))
        return found

    @cached_property
    def extensions(self) -> frozenset[int]:
        """The claims that prolong a session's `when` to one of its later days."""
        found: set[int] = set()
        for session in (chapter for chapter in self.chapters if chapter.story.is_campaign):
            said = chain(session.statements, *(slot.statements for slot in session.slots))
            whens = sorted(one for one in said if one.key == WHEN)
            found.update(later.claim for earlier, later in pairwise(whens) if later.prolongs(earlier))
        return frozenset(found)

    def at(self, index: int) -> Scene | None:
        """Returns the scene with an index, if this viewer knows of it."""
        return self._scenes.get(index)

    def words_in(self, scene: Scene, passage: int) -> int:
        """Returns how many words a passage adds to its scene."""
        slot = self._places[scene.index].slots[0]
        return slot.passages.get(passage) or slot.shared.get(passage, 0)

    def find(self, text: str) -> Sequence[Scene]:
        """Returns the scenes of an address or title, and none for any other text.

        Raises `AddressError` for an address that is unknown or ambiguous.
        """
        return [self._scenes[slot.index] for found in self.directory.find(text) for slot in found.slots]

    def address(self, scenes: Sequence[Scene]) -> str:
        """Returns the shortest address of a scene or a chapter, or `A to B` for a longer run of scenes."""
        first, last = self._places[scenes[0].index], self._places[scenes[-1].index]
        if first.slot is first.chapter.slots[0] and last.slot is last.chapter.slots[-1]:
            first, last = Found(first.chapter), Found(last.chapter)
        return " to ".join(map(self.directory.name, dict.fromkeys((first, last))))

    def pinned(self, text: str) -> str:
        """Returns an address with a pin, by which `find` follows its scene. Other text is returned as it is."""
        found = self.directory.find(text)
        if len(found) != 1:
            return text
        name = self.directory.name(found[0], always_scene=True)
        pin = self.directory.pins.pin(found[0], len(name.split()))
        return name + pin if pin else text

    def unpinned(self, text: str) -> str:
        """Returns a phrase with today's address in place of each pinned one."""
        pieces, done = [], 0
        for pin in PIN.finditer(text):
            words = [word.start() for word in re.finditer(r"\S+", text[done : pin.start()])]
            start = done + next(iter(words[-words_before(pin[0]) :]), 0)
            try:
                today = self.address(self.find(text[start : pin.end()]))
            except AddressError:
                today = GONE
            pieces += [text[done:start], today]
            done = pin.end()
        return "".join([*pieces, text[done:]])

    def known(
        self, claim_ids: Container[int], keep: Callable[[Scene], bool] = lambda _scene: True
    ) -> "Outline":
        """Returns this with only these claims, and only the scenes to `keep`. Numbers and indexes stay."""
        kept = frozenset(scene.index for scene in self.scenes if keep(scene))
        return self._narrowed(frozenset(filter(claim_ids.__contains__, self.claims)), kept)

    @cached_property
    def _narrowed(self) -> Callable[[frozenset[int], frozenset[int]], "Outline"]:
        """Most writes leave an outline as it is, and each viewer then narrows it as before."""
        return lru_cache(_MOST_NARROWED)(self._only)

    def _only(self, claim_ids: frozenset[int], kept: frozenset[int]) -> "Outline":
        chapters = []
        for chapter in self.chapters:
            slots = [
                _known(slot, claim_ids)
                for slot in chapter.slots
                if any(claim in claim_ids for claim in slot.claims)
                and (not slot.cut_from or slot.cut_from in claim_ids)
                and slot.index in kept
            ]
            if slots:
                chapters.append(
                    replace(chapter, slots=slots, statements=_among(chapter.statements, claim_ids))
                )
        return Outline(chapters, [claim for claim in self.outside if claim in claim_ids])


def _among(statements: Iterable[Statement], claim_ids: Container[int]) -> list[Statement]:
    return [one for one in statements if one.claim in claim_ids]


def _known(slot: Slot, claim_ids: Container[int]) -> Slot:
    return replace(
        slot,
        claims=[claim for claim in slot.claims if claim in claim_ids],
        passages={claim: words for claim, words in slot.passages.items() if claim in claim_ids},
        shared={claim: words for claim, words in slot.shared.items() if claim in claim_ids},
        statements=_among(slot.statements, claim_ids),
    )


def _holding(chapter: Chapter, slot: Slot) -> Iterator[Statement]:
    """Yields the statements about a scene, each after any that it overrules."""
    if len(chapter.slots) == 1 or not (chapter.statements and slot.statements):
        yield from sorted([*chapter.statements, *slot.statements])
        return
    inherited, own = sorted(chapter.statements), sorted(slot.statements)
    skipped = {PRESENT} & {one.key for one in own}
    # A scene that leaves its chapter's flashback, or enters one, is not of the chapter's time, place or cast.
    if _is_flashback(inherited) != _is_flashback([*inherited, *own]):
        is_narrated = any(one.key == "narrator" for one in (*inherited, *own))
        skipped |= {WHEN, "narrator", PRESENT, "where"} | ({"pov"} if is_narrated else set())
    yield from (one for one in inherited if one.key not in skipped)
    yield from own


def _is_flashback(statements: Sequence[Statement]) -> bool:
    return next((one.text == YES for one in reversed(statements) if one.key == "flashback"), False)


def _scene(chapter: Chapter, slot: Slot) -> Scene:
    said: dict[str, Said] = {}
    present: dict[str, Said] = {}
    for _, _, _, claim, key, text in _holding(chapter, slot):
        if key == PRESENT and text:
            present.setdefault(text.casefold(), Said(text, claim))
        elif key == PRESENT:  # An `unset`, or a draft that stands in for the scene, begins the list afresh.
            present.clear()
        elif text:
            said[key] = Said(text, claim)
        else:
            said.pop(key, None)
    if pov := said.get("pov"):
        present = {pov.text.casefold(): pov} | present
    texts = {key: one.text for key, one in said.items()}
    return Scene(
        slot.index,
        chapter.index,
        tuple(slot.claims),
        campaign=chapter.story.name if chapter.story.is_campaign else None,
        story=chapter.story.name,
        title=texts.get(TITLE, ""),
        when=said.get(WHEN),
        thread=texts.get("thread", "").casefold(),
        flashback=texts.get("flashback") == YES,
        resumes=texts.get("flashback") != YES and _is_flashback(sorted(chapter.statements)),
        dream=texts.get("dream") == YES,
        narrator=said.get("narrator"),
        pov=pov,
        present=tuple(present.values()),
        where=said.get("where"),
        party=chapter.party,
        passages=tuple(slot.passages),
        shared=tuple(slot.shared),
        words=sum(slot.passages.values()) + sum(slot.shared.values()),
        planned=slot.planned or texts.get(PLANNED) == YES,
    )
