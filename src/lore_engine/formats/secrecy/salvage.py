"""Recovers the names that an unreadable file may be hiding, so that they stay hidden."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from lore_engine.formats.notes.note import name_of
from lore_engine.formats.registry import BOOK, CANVAS, CHAPTER, NOTE, Format
from lore_engine.formats.secrecy.marks import has_secret_word, means_to_hide
from lore_engine.formats.yaml.nodes import read_documents, values_under
from lore_engine.model.config_sections import BOOK_ENDINGS
from lore_engine.model.names import snake
from lore_engine.model.problem import Problems

_KEYED = (".yaml", ".yml", ".json", ".jsonl", ".lorebook")
_PACKED = (".xlsx", ".png", *BOOK_ENDINGS)
_NAME_KEYS = ("id", "name", "names", "alias", "aliases", "title", "comment", "display_name", "key", "keys")
_RULING_KEYS = ("template", "resn", "publish", "draft", "min_tier", "default_tier")
"""Besides the marks, these may make what stands under them secret."""
_WORD = re.compile(r"[^\W\d]+")


def is_unkeyed_text(name: str, data: bytes) -> bool:
    """Whether a file's text can be seen, but has no keys by which to tell its names, as in a broken table."""
    return not (_is_opaque(name, data) or name.lower().endswith(_KEYED))


def _is_opaque(name: str, data: bytes) -> bool:
    return name.lower().endswith(_PACKED) or not data


def names_at_risk(
    name: str, data: bytes, file_format: Format, is_secret: bool, with_parties: bool
) -> set[str] | None:
    """Returns the names that an unreadable file may hide, or None if they cannot be found.

    `is_secret` is whether its path hides the file. `with_parties` adds the parties of its marked facts.
    """
    if file_format in (CHAPTER, BOOK, CANVAS):
        return set()
    if _is_opaque(name, data):
        return {name_of(name)} if file_format is NOTE else None
    # Marks and keys are ASCII, so they show through whatever encoding it is in.
    text = data.replace(b"\0", b"").decode(errors="replace")
    if not (is_secret or _has_marks(text)):
        return set()
    if file_format is NOTE:
        return {name_of(name), *values_under(_NAME_KEYS, text.partition("\n---")[0])}
    if not name.lower().endswith(_KEYED):
        return None
    problems, keys = Problems(name), (*_NAME_KEYS, *(("subject", "object") if with_parties else ()))
    documents = [document.plain() for document in read_documents(text, problems)]
    names = set(values_under(keys, text) if problems.failed else _by_structure(documents, keys, is_secret))
    is_garbled = any("\ufffd" in one for one in names)
    return None if is_garbled or (problems.failed and not names and "subject" not in text) else names


def _has_marks(text: str) -> bool:
    return any(map(_is_mark, set(_WORD.findall(text))))


def _is_mark(word: str) -> bool:
    return means_to_hide(word) or has_secret_word(word) or snake(word) in (*_RULING_KEYS, "master")


def _by_structure(value: Any, keys: Sequence[str], is_marked: bool, is_name: bool = False) -> Iterator[str]:
    """Yields the names that stand beside a mark, or beneath one."""
    if isinstance(value, dict):
        is_marked = is_marked or any(map(_has_marks, value))
        for key, inner in value.items():
            names = snake(key) in (*keys, "entities") or (is_name and key == "value")
            yield from _by_structure(inner, keys, is_marked, names)
    elif isinstance(value, list):
        for inner in value:
            yield from _by_structure(inner, keys, is_marked, is_name)
    elif value and is_marked and is_name:
        yield value
