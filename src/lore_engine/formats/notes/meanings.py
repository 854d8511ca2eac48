"""What `notes:` makes of a note's place, tags and keys."""

from collections.abc import Sequence
from functools import lru_cache

from lore_engine.formats.notes.patterns import folded, is_tag, is_under
from lore_engine.model.config import Config
from lore_engine.model.names import snake
from lore_engine.model.notes import KeySpec

_AS_WRITTEN, _IGNORED = KeySpec(), KeySpec(ignore=True)
# The dates of the file, and what Obsidian, its publishing service and common plugins keep for themselves.
_NOT_LORE = frozenset(
    ("created", "modified", "date_created", "date_modified", "cssclass", "cssclasses", "publish", "permalink")
) | {"obsidian_uimode", "excalidraw_plugin", "kanban_plugin", "collapsed"}


def is_draft(path: str, config: Config) -> bool:
    return any(is_under(pattern, path) for pattern in config.spec.notes.drafts)


def mapped_type(path: str, tags: Sequence[str], config: Config) -> str:
    """A tag is more specific than a folder, and a deeper pattern than a shallower one."""
    types = config.spec.notes.types
    matching = [pattern for pattern in types if matches_type(pattern, path, tags)]
    if not matching:
        return ""
    best = max(matching, key=_specificity)
    if not best.startswith("#"):
        return types[best]
    # Tags pile up, as #Character and #NPC do, and the narrowest type among them is meant.
    narrower = (types[pattern] for pattern in matching if config.ontology.is_a(types[pattern], types[best]))
    return max(narrower, key=lambda name: len(config.ontology.ancestry(name)))


def matches_type(pattern: str, path: str, tags: Sequence[str]) -> bool:
    return any(is_tag(pattern, tag) for tag in tags) if pattern.startswith("#") else is_under(pattern, path)


def meaning_of(key: str, note_type: str, config: Config) -> KeySpec:
    for meaning in meanings_of(key, config):
        if not meaning.on or any(config.ontology.is_a(note_type, wanted) for wanted in meaning.on):
            return meaning
    return _IGNORED if snake(key) in _NOT_LORE else _AS_WRITTEN


@lru_cache(maxsize=4096)
def meanings_of(key: str, config: Config) -> Sequence[KeySpec]:
    keys = config.spec.notes.keys
    return [meaning for written in keys if snake(written) == snake(key) for meaning in keys[written]]


def stood_for(text: str, meaning: KeySpec) -> dict[str, str] | None:
    """The properties that one of a key's `values` stands for."""
    return next((said for word, said in meaning.values.items() if folded(word) == folded(text)), None)


def _specificity(pattern: str) -> tuple[bool, int, int]:
    return pattern.startswith("#"), sum(1 for step in pattern.split("/") if step.strip("*")), len(pattern)
