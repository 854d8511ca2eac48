"""Writes blocks as Markdown, so that a book's marks of secrecy are those of a note and its prose is no markup."""

import html
import re
from collections.abc import Iterable
from typing import NamedTuple
from unicodedata import normalize

from lore_engine.formats.books.book import BREAK, Block, Keys
from lore_engine.formats.secrecy.marks import has_secret_word, may_have_secret_word

_ENTITY = r"&(?=#?\w{1,30};)"
_MARKUP = re.compile(rf"{_ENTITY}|^#|^%(?!%)|^[~=-](?=[~=-])|`|<(?!!--)|:(?=:)|\{{(?=\{{)|\](?=\()")
_ANY_MARK = re.compile(rf"{_ENTITY}|[#%<>|\[\]{{}}`~\uff03]|:(?=:)|^[=-]")
_SECRET_MARKUP = re.compile(r"^#+ ([^.!?]*)$|</?([\w-][^<>]*)>|([\w -]{1,40})::|^(?::::|```)(.*)")
_UNSEEN = re.compile(r"[\x00-\x08\x0e-\x1f\xad\u2060\ufeff\ufffc]")
_LONGEST_LABEL = 40


class Markdown(NamedTuple):
    """A text, and the keys of its headings by their lines."""

    text: str
    keys: dict[int, Keys]

    def heading_over(self, line: int) -> str:
        above = (one for one in reversed(self.text.split("\n", line)[:line]) if one.startswith("#"))
        return html.unescape(next(above, "").lstrip("# "))


def as_markdown(blocks: Iterable[Block]) -> Markdown:
    lines: list[str] = []
    keys = {}
    for block in blocks:
        if block.keys:
            keys[len(lines) + 1] = block.keys
        lines += [*_lines(block._replace(text=normalize("NFC", _UNSEEN.sub("", block.text)))), ""]
    return Markdown("\n".join(lines), keys)


def _lines(block: Block) -> list[str]:
    whole = " ".join(block.text.split())
    if block.aside:  # Nothing in it can end it, and after its label no word of it is taken for a scene's key.
        return ["% " + _ANY_MARK.sub(_as_entity, " ".join(f"({block.aside}) {whole}".split()))]
    if block.level:
        return [f"{'#' * min(block.level, 6)} {_escaped(whole)}"]
    if block.is_break:
        return [whole if whole in ("%%", "<!--", "-->", "||") else BREAK.text]
    if "bold" in block.look and len(whole) <= _LONGEST_LABEL and has_secret_word(whole):
        return [f"**{whole}**"]
    return [_escaped(line.strip()) for line in block.text.splitlines() if line.strip()]


def _escaped(line: str) -> str:
    """Returns a line that Markdown reads as it stands, unless its markup is there to hide something."""
    if may_have_secret_word(line):
        labels = (next(filter(None, mark.groups()), "") for mark in _SECRET_MARKUP.finditer(line))
        if any(map(has_secret_word, labels)):
            return line
    return _MARKUP.sub(_as_entity, line)


def _as_entity(mark: re.Match[str]) -> str:
    return f"&#{ord(mark[0])};"
