"""Fingerprints of scenes, by which what a tool recorded follows its scene through edits and renumbering.

A scene's marks are hashes of some runs of three words. A pin holds a few that no other scene has, with
hashes of the scene's title and file. Those two alone cannot be trusted: a renumbering passes them on.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from heapq import nsmallest
from zlib import crc32

from xxhash import xxh32_intdigest

from lore_engine.story.address import plain
from lore_engine.story.telling.chapter import Chapter, Found, title_among

_DIGITS = "0123456789abcdefghijklmnopqrstuv"
_WIDTH = 5
_IN_A_SCENE, _IN_A_PIN = 32, 5
_MARK = re.compile("." * _WIDTH)
_NO_TITLE = "0" * _WIDTH
_SENTENCE_END = re.compile(r"[.!?…。]|\n\n")
_WORD = re.compile(r"[\u2e80-\ud7ff]|\w+")


def _spelled(number: int) -> str:
    return "".join(_DIGITS[number >> 5 * place & 31] for place in range(_WIDTH))


def _hashed(text: str) -> str:
    return _spelled(crc32(text.encode()))


def marks_of(text: str, seed: int = 0) -> str:
    """Returns a text's marks. They are its smallest hashes, so an edit elsewhere in it leaves them alone."""
    runs: set[str] = set()
    for sentence in _SENTENCE_END.split(text.lower()):
        words = _WORD.findall(sentence)
        runs.update(
            map(" ".join, zip(words, words[1:], words[2:], strict=False) if len(words) > 2 else [words])
        )
    hashes = [xxh32_intdigest(run.encode(), seed) for run in runs if run]
    return "".join(map(_spelled, nsmallest(_IN_A_SCENE, hashes)))


def _split(marks: str) -> list[str]:
    return _MARK.findall(marks)


def _title(found: Found) -> str:
    title = title_among(found.slot.statements) if found.slot else found.chapter.title
    return _hashed(plain(title)) if title else _NO_TITLE


class Pins:
    """Makes pins for some chapters and scenes, and finds what a pin was made for."""

    def __init__(self, chapters: Sequence[Chapter]) -> None:
        self._chapters = chapters

    @cached_property
    def _bearers(self) -> dict[str, tuple[Found, ...]]:
        bearers: dict[str, tuple[Found, ...]] = {}
        for found in (Found(chapter, slot) for chapter in self._chapters for slot in chapter.slots):
            own = dict.fromkeys(_split(found.slots[0].marks), (found,))
            bearers |= own | {mark: (*bearers[mark], found) for mark in own if mark in bearers}
        return bearers

    @cached_property
    def _titled(self) -> dict[tuple[bool, str], list[Found]]:
        titled = defaultdict(list)
        for chapter in self._chapters:
            for found in (Found(chapter), *(Found(chapter, slot) for slot in chapter.slots)):
                titled[bool(found.slot), _title(found)].append(found)
        return titled

    def pin(self, found: Found, words: int) -> str:
        """Returns the pin to put after an address of so many words; nothing for a scene that has no text."""
        if not any(slot.marks for slot in found.slots):
            return ""
        is_scene, title = bool(found.slot), _title(found)
        if len(self._titled[is_scene, title]) > 1:
            title = _NO_TITLE
        # Taken from each scene in turn, so that a chapter outlasts the loss of one.
        ranked = sorted((rank, mark) for slot in found.slots for rank, mark in enumerate(_split(slot.marks)))
        own = [mark for _, mark in ranked if self._bearing(mark, is_scene) == {found}]
        head = f"@{'s' if is_scene else 'c'}{_DIGITS[min(words, 31)]}"
        return head + title + _hashed(found.slots[0].file) + "".join(list(dict.fromkeys(own))[:_IN_A_PIN])

    def _bearing(self, mark: str, is_scene: bool) -> set[Found]:
        return {found if is_scene else Found(found.chapter) for found in self._bearers.get(mark, ())}

    def find(self, pin: str, as_written: Found | None) -> Found | None:
        """Returns what a pin means today, or None if that is gone. `as_written` is what its address now means."""
        is_scene, (title, file, *marks) = pin[1] == "s", _split(pin[3:])
        if (
            as_written
            and marks
            and all(any(mark in slot.marks for slot in as_written.slots) for mark in marks)
        ):
            return as_written  # As it mostly is, and this needs no index.

        def is_in_file(found: Found) -> bool:
            return any(_hashed(slot.file) == file for slot in found.slots)

        votes = Counter(found for mark in marks for found in self._bearing(mark, is_scene))
        titled = self._titled.get((is_scene, title), []) if title != _NO_TITLE else []
        votes.update(titled * 2 if len(titled) == 1 else titled)
        if as_written and not marks and is_in_file(as_written) and title == _NO_TITLE:
            return as_written  # Its every word was also another scene's.
        scores = {found: (count, is_in_file(found), found == as_written) for found, count in votes.items()}
        best = sorted(scores, key=scores.__getitem__, reverse=True)[:2]
        if not best or (len(best) > 1 and scores[best[0]] == scores[best[1]]):
            return None
        # One run of words in common may be chance.
        return best[0] if votes[best[0]] > 1 or len(marks) <= 2 or best[0] == as_written else None
