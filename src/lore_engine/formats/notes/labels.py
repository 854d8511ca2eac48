"""Lines that call themselves secret, as `**GM note:** ...` does, without being a heading or a callout."""

import re
from enum import Enum, auto
from typing import NamedTuple

from lore_engine.formats.marks import SECRET_WORDS, is_secret_label

_MAY_HAVE_ONE = re.compile("|".join(SECRET_WORDS))
_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)])\s")
_OPENING = re.compile(
    r"[^\w#\[`\"“]*(?P<label>[^\W_][\w '’\"-]{0,40}?)[*_=)]*(?::(?!:)| [-–—] |\s*$)(?P<rest>.*)"
)
_ANY_LABEL = re.compile(r"\||\W*\w[\w '’-]{0,30}[*_]*:")
_BARE_WORD = re.compile(r"\w+[^\w:]*")
_LETTER = re.compile(r"[^\W_]")
RULE = re.compile(r"[ >]*+[ |:]*+-[ |:-]*")
"""The line under a table's head."""


class Reach(Enum):
    """Each also takes whatever is indented under it."""

    PARAGRAPH = auto()
    TABLE = auto()
    SECTION = auto()


class Label(NamedTuple):
    name: str
    reach: Reach

    def runs_into(self, line: str) -> bool:
        """Whether it takes a line that follows with no gap, and is not indented under it."""
        return self.reach is Reach.TABLE or not (_ITEM.match(line) or _ANY_LABEL.match(line))


def label_of(line: str, following: str) -> Label | None:
    if not _MAY_HAVE_ONE.search(line.lower()):
        return None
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
