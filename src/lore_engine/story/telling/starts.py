"""Cuts a scene in two at the words that `starts` quotes."""

import re
from collections.abc import Callable, Collection, Mapping

from lore_engine.story.telling.chapter import Chapter, Found, Slot
from lore_engine.story.telling.pins import marks_of

Texts = Callable[[Collection[int]], Mapping[int, str]]
"""Reads the texts of some passages, by their claims."""

_WORD = re.compile(r"[^\W_]+")
_OF_QUOTES = 1
"""The seed of a quote's marks. With the usual one, the text that it was cut from would share them."""


def offset_of(quote: str, text: str) -> int | None:
    """Returns where a quote begins in a text, with any opening marks. Case, punctuation and wrapping may differ."""
    words = r"[\W_]+".join(map(re.escape, _WORD.findall(quote)))
    found = re.search(rf"(?<![^\W_]){words}(?![^\W_])", text, re.IGNORECASE) if words else None
    return len(text[: found.start()].rstrip("\"'“‘«([*_¿¡")) if found else None


def start_scene(found: Found, quote: str, claim: int, read: Texts) -> tuple[Slot, Slot] | None:
    """Returns the scene in which a quote stands, and the one that it begins, made if need be."""
    for slot in found.slots:
        texts = read(slot.passages)
        offsets = {one: offset_of(quote, texts[one]) for one in slot.passages}
        if (first := next((one for one, offset in offsets.items() if offset is not None), None)) is None:
            continue
        passages = list(slot.passages)
        rest = passages[passages.index(first) :]
        # As passages overlap, the next may have the quote too.
        shared = [one for one in rest[:2] if _WORD.search(texts[one][: offsets[one] or 0])]
        shared = shared if first in shared else []
        if rest == passages and not shared:
            slot.claims += [claim] if slot.cut_from else []
            return slot, slot
        return slot, _cut(
            found.chapter, slot, rest, shared, Slot(0, [claim], marks=marks_of(quote, _OF_QUOTES))
        )
    return None


def _cut(chapter: Chapter, slot: Slot, rest: list[int], shared: list[int], new: Slot) -> Slot:
    for passage in rest:
        (new.shared if passage in shared else new.passages)[passage] = slot.passages.pop(passage)
    new.number, new.file, new.planned = slot.number + 1, slot.file, slot.planned
    new.cut_from = slot.cut_from or slot.claims[0]
    place = chapter.slots.index(slot) + 1
    for later in chapter.slots[place:]:
        later.number += 1
    chapter.slots.insert(place, new)
    return new
