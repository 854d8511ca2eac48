"""The shape that every format of book is brought to: a run of blocks, and the sheets beside it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from lore_engine.model.problem import LoreError

Keys = Sequence[tuple[str, str]]
"""What a format states of a scene or chapter, such as `("pov", "Mira")`."""

_WORDS_IN = re.compile(r"[\w.…?!。\uff01\uff1f\"“”「」]")


class BookError(LoreError):
    """A book cannot be read. The message gives the cause and the fix."""


class Rank(IntEnum):
    """What a heading begins, in a format that says so."""

    BOOK = 1
    PART = 2
    CHAPTER = 3
    SCENE = 4
    SECTION = 5


class Block(NamedTuple):
    """A paragraph, a heading, or a remark that is the author's alone."""

    text: str
    level: int = 0
    """For a heading, 1 or more."""
    aside: str = ""
    """For what is the author's alone, what it is: `Comment`, `Synopsis`."""
    look: frozenset[str] = frozenset()
    """How a paragraph is set apart, as a heading may be: `bold`, `centred`."""
    keys: Keys = ()

    @property
    def is_prose(self) -> bool:
        return not (self.level or self.aside or self.is_break)

    @property
    def is_break(self) -> bool:
        """Whether it is only an ornament, such as `* * *`. Dots and quotation marks are a silence."""
        is_dots = self.text.count(". .") > 0 and "centred" in self.look
        return not (self.level or self.aside) and (
            is_dots or not _WORDS_IN.search(self.text.replace("_", ""))
        )


BREAK = Block("***")


class Sheet(NamedTuple):
    """The description of a character, place or the like."""

    name: str
    type: str
    blocks: Sequence[Block]
    aliases: Sequence[str] = ()


class Book(NamedTuple):
    """A book's text in order, with what its format says of it."""

    blocks: Sequence[Block]
    is_ranked: bool = False
    """Whether each heading's level is its `Rank`. Otherwise their words tell, as in Markdown."""
    sheets: Sequence[Sheet] = ()
    title: str = ""


def paragraphs(text: str) -> list[Block]:
    return [Block(line.strip()) for line in text.splitlines() if line.strip()]


def kept_back(what: str, blocks: Iterable[Block]) -> Iterator[Block]:
    """Yields a whole document as one aside, unless it is empty."""
    if text := " ".join(block.text for block in blocks if not block.is_break):
        yield Block(text, aside=what)
