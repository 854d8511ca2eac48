"""Rewrites a caller's date so that it means the same on any later day, however the chapters are renumbered."""

import re
from collections.abc import Iterable
from contextlib import suppress

from lore_engine.model.problem import BadValueError
from lore_engine.story.address import PIN, is_address
from lore_engine.story.outline import GONE
from lore_engine.time.date import DateError
from lore_engine.view.view import View

_NOW = re.compile(r"\b(?:now|current|today)\b", re.IGNORECASE)
_AGO = re.compile(r"[ _]ago\b", re.IGNORECASE)


def pinned_time(view: View, text: str, as_end: bool = False) -> str:
    """Returns a date or a moment as it is to be recorded. One that cannot be read is left for the writer to report."""
    return with_pins(view, fixed_time(view, text, as_end))


def fixed_time(view: View, text: str, as_end: bool = False) -> str:
    """Returns a text with the present in place of `now`, `3 days ago` and their like."""
    calendar, now = view.calendar, view.calendar.now
    if not (now and calendar.is_relative(text)):
        return text
    with suppress(DateError):
        date = calendar.parse_end(text) if as_end else calendar.parse(text)
        if not (date and date.moment):
            return date.label if date else text
    if not (_NOW.search(text) or _AGO.search(text)) or _names_something(view, text):
        return text
    present = present_of(view)
    return _NOW.sub(lambda _: present, _AGO.sub(" before now", text).replace("_", " "))


def _names_something(view: View, text: str) -> bool:
    """Whether the word that seems to be the present is part of a name, as in `the Current War`."""
    try:
        anchors = view.story.phrase(text, view.calendar).anchors
    except DateError:
        return False
    return any(_NOW.search(one.text) or _AGO.search(one.text) for one in anchors)


def present_of(view: View) -> str:
    """Returns words for the present that will still mean it when it has moved. Nothing if there is none."""
    now = view.calendar.now
    if now and now.moment and not view.story.stated(now.label):
        raise BadValueError(f"the present is {now.label}, which is no one time; name the scene or the date")
    return now.label if now else ""


def with_pins(view: View, text: str) -> str:
    """Returns a moment with each address in it pinned to its scene."""
    if not view.story.exists or (view.calendar.try_parse(text) and not is_address(text)):
        return text
    rest, pieces = " ".join(text.split()), []
    try:
        phrase = view.story.phrase(rest)
    except DateError:
        return text
    for anchor in phrase.anchors:
        before, name, rest = rest.partition(anchor.text)
        pieces += [before, view.story.outline.pinned(name) if anchor.moment.scenes and name else name]
    pinned = "".join([*pieces, rest])
    with suppress(DateError):
        if view.story.phrase(pinned).moment == phrase.moment:
            return pinned
    return text


def unpinned(views: Iterable[View], text: str) -> str:
    """Returns a moment with today's addresses, by whichever setting has its scenes."""
    readings = (view.story.outline.unpinned(text) for view in views)
    return min(readings, key=lambda reading: reading.count(GONE), default=text)


def pinned_source(view: View, source: str) -> str:
    """Returns a `source` with a pin after it, if it is an address. Its words stay, as they may name a file too."""
    pin = PIN.search(with_pins(view, source)) if is_address(source) and not PIN.search(source) else None
    return source.strip() + pin[0] if pin else source
