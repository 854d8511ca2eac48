"""Finds labels such as `**GM note:**`, which make text secret without a heading or a callout."""

import re
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from lore_engine.formats.secrecy.marks import (
    EMOJI,
    INVISIBLE,
    has_secret_word,
    is_secret_label,
    may_have_secret_word,
    means_to_hide,
)

_DECORATION = re.compile(rf"[{EMOJI}{INVISIBLE}]|</?(?:b|i|u|em|strong|mark|span|p)\b[^<>]*>|~~")
_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)])\s")
_OPENING = re.compile(
    r"[^\w#\[`\"“]*(?P<label>[^\W_][\w '’\"-]{0,40}?)[*_=) ]*(?::(?!:)| [-–—] |\s*$)(?P<rest>.*)"
)
_ANY_LABEL = re.compile(r"\||\W*\w[\w '’-]{0,30}[*_]*:")
_KEY = re.compile(r"[^\w#\[`\"“|]*+_*+([^\W_][\w '’-]{1,40}?)[*_]*:(?!:)")
_BARE_WORD = re.compile(r"\w+[^\w:]*")
_LETTER = re.compile(r"[^\W_]")
_WITHIN = re.compile(
    rf"(?:(?<![\[\]])(?P<bracket>[(\[])|(?<=[.!?|] )|(?<=。)|(?<!\S)(?=\*|__|==|[{EMOJI}]))[*_= {EMOJI}]{{0,8}}+"
    rf"(?P<label>[^\W_][\w '’{INVISIBLE}-]{{1,40}}?)[*_= {EMOJI}]{{0,8}}[:\uff1a](?!:)"
)
_WRAPPED_LINES = re.compile(r".*(?:\n(?![ \t>]*(?:$|[-*+#|`:]|\d+[.)] |\w[\w '’-]{0,30}:)).+)*", re.MULTILINE)
_CELL = re.compile(r"(?:\[\[[^\[\]\n]*\]\]|\\\||[^|\n])*+")
_BRACKETED = re.compile(r"\((?:[^()\n]|\([^()\n]*\))*+\)|\[(?:[^\[\]\n]|\[\[[^\[\]\n]*\]\])*+\](?!\()")
RULE = re.compile(r"[ >]*+[ |:]*+-[ |:-]*")
"""The line under a table's head."""


class Reach(Enum):
    """How far a label hides. Each reach also covers whatever is indented under the label."""

    PARAGRAPH = auto()
    TABLE = auto()
    SECTION = auto()


class Label(NamedTuple):
    """A secret label that opens a line."""

    name: str
    reach: Reach

    def runs_into(self, line: str) -> bool:
        """Whether the label covers a line that follows with no gap, and is not indented under it."""
        return self.reach is Reach.TABLE or not (_ITEM.match(line) or _ANY_LABEL.match(line))


def label_of(line: str, following: str) -> Label | None:
    """Returns the secret label that opens a line or heads a table column, if any."""
    if not may_have_secret_word(line):
        return None
    line = _DECORATION.sub("", line).replace("\uff1a", ": ")
    if "|" in line:
        is_head = "|" in following and RULE.fullmatch(following)
        cells = line.strip("| ").split("|")
        for cell in cells if is_head else cells[:1]:
            if is_secret_label(cell) and "[" not in cell:
                return Label(cell.strip("*: "), Reach.TABLE if is_head else Reach.PARAGRAPH)
    item = _ITEM.match(line)
    opening = _OPENING.match(line, item.end() if item else 0)
    if not (opening and is_secret_label(opening["label"])):
        return None
    if item or _LETTER.search(opening["rest"]):
        return Label(opening["label"], Reach.PARAGRAPH)
    # One bare word may be the title of a chapter, or the end of a sentence that was wrapped.
    return None if _BARE_WORD.fullmatch(line.strip()) else Label(opening["label"], Reach.SECTION)


def key_of(line: str) -> str:
    """Returns the label that opens a line, if any."""
    found = _KEY.match(line) if ":" in line else None
    return found[1] if found else ""


def label_by_rule(line: str, is_secret_key: Callable[[str], bool]) -> Label | None:
    """Returns the label that opens a line, if only a rule in lore.yaml makes it secret, as with `Plot hook:`."""
    is_ruled = (
        (key := key_of(line)) and is_secret_key(key) and not (has_secret_word(key) or means_to_hide(key))
    )
    return Label(key, Reach.PARAGRAPH) if is_ruled else None


def label_within(text: str, start: int, stop: int) -> tuple[int, int] | None:
    """Returns the span hidden by a mid-line label, as in `Tall. **Secret:** a lich`.

    The label covers its brackets or its table cell, or else the rest of its paragraph.
    """
    if not may_have_secret_word(text[start:stop]):
        return None
    line = text.rfind("\n", 0, start) + 1
    item = _ITEM.match(text, line, stop)
    first_letter = _LETTER.search(text, item.end() if item else line, stop)
    for found in _WITHIN.finditer(text, start, stop):
        if first_letter and first_letter.start() < found.start() and is_secret_label(found["label"]):
            in_table = text[line : first_letter.start()].lstrip("> ").startswith("|")
            rest = _CELL if in_table else _WRAPPED_LINES
            reach = _BRACKETED.match(text, found.start()) or rest.match(text, found.start())
            return reach.span() if reach else None
    return None
