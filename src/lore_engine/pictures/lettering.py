"""Fitting text to a width. The reader's font is unknown, so widths are those of a broad one."""

import re
import unicodedata

_NARROW = frozenset(" .,:;'’!|()[]-/Iijlftr")
_BROAD = frozenset("MWmw@%…—")
# What XML cannot hold, and the controls that would reverse the text around a name.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_LONGEST = 300


def printable(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub(" ", text[:_LONGEST]).split())


def width(text: str, size: float) -> float:
    return size * sum(map(_advance, text))


def clipped(text: str, size: float, room: float) -> str:
    text = printable(text)
    if width(text, size) <= room:
        return text
    return text[: _fitting(text, size, room - width("…", size))].rstrip() + "…"


def wrapped(text: str, size: float, room: float) -> list[str]:
    """One line or two, broken at a space where there is one."""
    text = printable(text)
    fitting = _fitting(text, size, room)
    if fitting == len(text):
        return [text]
    space = text.rfind(" ", 0, fitting + 1)
    end = space if space > 0 else fitting
    return [text[:end], clipped(text[end:], size, room)]


def _fitting(text: str, size: float, room: float) -> int:
    """How many of the first characters fit."""
    for count, character in enumerate(text):
        room -= size * _advance(character)
        if room < 0:
            return count
    return len(text)


def _advance(character: str) -> float:
    if unicodedata.combining(character):
        return 0
    if character in _BROAD or unicodedata.east_asian_width(character) in "WF":
        return 1
    if character in _NARROW:
        return 0.35
    return 0.72 if character.isupper() else 0.63
