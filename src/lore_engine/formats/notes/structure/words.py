"""Loads the word lists in words.yaml, and tests labels and headings against them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple

import yaml

from lore_engine.model.names import slug

_WORD = re.compile(r"[^\W\d_]+")
_BRACKETS = re.compile(r"\([^()]*\)")
_POSSESSIVE = re.compile(r"\w['’]s\b|s['’] ")
_JOINTS = ("and", "for")
_UNFILLED = re.compile(r"\[(?!\[)[^\[\]]*\]|<[^<>]*>|[\W_]*")


class Words(NamedTuple):
    """The contents of words.yaml."""

    sections: frozenset[str]
    fillers: frozenset[str]
    doubts: frozenset[str]
    former: frozenset[str]
    not_by_birth: frozenset[str]
    titles: frozenset[str]
    prepositions: frozenset[str]
    compass: frozenset[str]
    outside: frozenset[str]
    kinds: frozenset[str]
    overviews: frozenset[str]
    name_columns: frozenset[str]
    value_columns: frozenset[str]
    aliases: frozenset[str]
    blanks: frozenset[str]


_LISTS = yaml.load(files(__package__).joinpath("words.yaml").read_text(encoding="utf-8"), yaml.CBaseLoader)
WORDS = Words(**{name: frozenset(words.split()) for name, words in _LISTS.items()})


@lru_cache(maxsize=8192)
def words_of(text: str) -> Sequence[str]:
    return tuple(_WORD.findall(text.lower()))


def is_among(word: str, words: frozenset[str]) -> bool:
    """Whether a word, or its singular, is in a list."""
    return not words.isdisjoint((word, word.removesuffix("s"), word.removesuffix("es"), word[:-3] + "y"))


@lru_cache(maxsize=8192)
def has_any(text: str, words: frozenset[str]) -> bool:
    return any(
        not words.isdisjoint((word, word.removesuffix("s"), word.replace("ies", "y")))
        for word in words_of(text)
    )


@lru_cache(maxsize=8192)
def has_only(text: str, words: frozenset[str]) -> bool:
    """Whether a text has no words but these and fillers."""
    return all(word in WORDS.fillers or is_among(word, words) for word in words_of(text))


def is_doubtful(text: str) -> bool:
    return "?" in text or has_any(text, WORDS.doubts)


def is_possessive(text: str) -> bool:
    return bool(_POSSESSIVE.search(text))


def is_blank(text: str) -> bool:
    """Whether a value is what a template leaves: `?`, `---`, `Unknown` or `[name here]`."""
    return bool(_UNFILLED.fullmatch(text.strip())) or slug(text) in WORDS.blanks


@lru_cache(maxsize=4096)
def is_section(title: str) -> bool:
    """Whether a heading only names a part of a note, as `Quick Facts` does, and not a subject of its own."""
    if is_doubtful(title) or is_possessive(title) or ":" in title.rstrip(": "):
        return False
    words = words_of(_BRACKETS.sub("", title).replace("&", " and "))
    heads = [word for word, after in zip(words, [*words[1:], "and"], strict=False) if after in _JOINTS]
    return has_only(title, frozenset()) or any(is_among(word, WORDS.sections) for word in heads)
