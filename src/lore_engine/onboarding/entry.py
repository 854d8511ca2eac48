"""The lines and blocks of a proposed lore.yaml, and how they are printed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from lore_engine.formats.yaml.writer import inline_scalar

_COMMENT_COLUMN = 64
_MOST_NAMED = 6


class Entry(NamedTuple):
    """A `key: value` line, or a list item if `key` is None. Unless `is_sure`, it is printed commented out."""

    key: str | None
    value: Any
    comment: str = ""
    is_sure: bool = True


class Block(NamedTuple):
    """A key with entries or blocks nested under it, and comment lines above it."""

    key: str
    parts: "Sequence[Entry | Block]"
    notes: Sequence[str] = ()

    @property
    def is_sure(self) -> bool:
        return any(part.is_sure for part in self.parts)


def lines_of(part: Entry | Block, indent: str = "") -> Iterator[str]:
    margin = indent if part.is_sure else f"{indent}# "
    if isinstance(part, Entry):
        line = margin + ("- " if part.key is None else f"{_flow(part.key)}: ") + _flow(part.value)
        yield f"{line:{_COMMENT_COLUMN}}  # {_one_line(part.comment)}" if part.comment else line
        return
    yield from (f"{indent}# {_one_line(note)}" for note in part.notes)
    if part.parts:
        yield f"{margin}{part.key}:"
    for inner in part.parts:
        yield from lines_of(inner, f"{indent}  ")


def counted(number: int, noun: str = "note") -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def escaped(path: str) -> str:
    return re.sub(r"[\[\]*?\\]|^[#!]", r"\\\g<0>", path)


def tally(counts: Mapping[str, int]) -> str:
    """Formats counts, commonest first: `NPC 320, City 12 and 4 more`."""
    ranked = sorted(counts, key=lambda name: (-counts[name], name))
    shown = ", ".join(f"{name} {counts[name]:,}" for name in ranked[:_MOST_NAMED])
    return f"{shown} and {len(ranked) - _MOST_NAMED} more" if len(ranked) > _MOST_NAMED else shown


def _flow(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_flow(key)}: {_flow(inner)}" for key, inner in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_flow, value)) + "]"
    # The manual writes our own key `on` bare, although other programs would read it as true.
    return "on" if value == "on" else inline_scalar(value)


def _one_line(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)
