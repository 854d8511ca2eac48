"""Cuts a scene in two at the words that `starts` quotes."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from lore_engine.model.words import UNSPACED
from lore_engine.story.telling.chapter import Chapter, Slot
from lore_engine.story.telling.pins import marks_of

Texts = Callable[[Collection[int]], Mapping[int, str]]
"""Reads the texts of some passages, by their claims."""

_WORD = re.compile(r"[^\W_]+")
_OF_QUOTES = 1
"""The seed of a quote's marks. With the usual one, the text that it was cut from would share them."""


def offset_of(quote: str, text: str) -> int | None:
    """Returns where a quote begins in a text, with any opening marks. Case, punctuation and wrapping may differ."""
    words = r"[\W_]+".join(map(re.escape, _WORD.findall(quote)))
    end = "" if UNSPACED.match(words[-1:]) else r"(?![^\W_])"
    found = re.search(rf"(?<![^\W_]){words}{end}", text, re.IGNORECASE) if words else None
    return len(text[: found.start()].rstrip("\"'“‘«([*_¿¡")) if found else None


class Spot(NamedTuple):
    """Where a quote stands: in which scene, in which of its passages, and how far into that."""

    chapter: Chapter
    slot: Slot
    place: int
    offset: int
    shared: frozenset[int]
    """The passages that have words from both sides of it."""


def spot_of(chapter: Chapter, quote: str, read: Texts) -> Spot | None:
    for slot in chapter.slots:
        texts, passages = read(slot.passages), list(slot.passages)
        for place, passage in enumerate(passages):
            # One with no words is a comment.
            if slot.passages[passage] and (offset := offset_of(quote, texts[passage])) is not None:
                # As passages overlap, the next may have the quote too.
                near = (one for one in passages[place : place + 2] if _has_words_before(quote, texts[one]))
                return Spot(chapter, slot, place, offset, frozenset(near if offset else ()))
    return None


def _has_words_before(quote: str, text: str) -> bool:
    return bool(_WORD.search(text[: offset_of(quote, text) or 0]))


def scene_from(spot: Spot, quote: str, claims: list[int]) -> Slot:
    """Returns the scene that begins at a spot, cutting it off if need be. Cut a scene's later spots first."""
    chapter, slot = spot.chapter, spot.slot
    counts = list(slot.passages.items())
    if not (spot.shared or any(words for _, words in counts[: spot.place])):
        return slot
    new = Slot(slot.number + 1, claims, planned=slot.planned, file=slot.file, cut_from=slot.claims[0])
    new.marks, slot.passages = marks_of(quote, _OF_QUOTES), dict(counts[: spot.place])
    for passage, words in counts[spot.place :]:
        (new.shared if passage in spot.shared else new.passages)[passage] = words
    place = chapter.slots.index(slot) + 1
    for later in chapter.slots[place:]:
        later.number += 1
    chapter.slots.insert(place, new)
    return new
