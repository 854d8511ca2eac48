"""Applies `notes:` in lore.yaml: matches its patterns, and finds what a note's path, tags and keys mean."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from pathspec import GitIgnoreSpec

from lore_engine.formats.secrecy.marks import words_in
from lore_engine.model.config import Config
from lore_engine.model.config_sections import Hidden, KeySpec, with_slashes
from lore_engine.model.names import snake
from lore_engine.model.ontology import Ontology

UNTYPED = "Untyped"
"""Under `on`, the notes that have no type."""

_GAPS = re.compile(r"[\s_-]+")

_AS_WRITTEN, _IGNORED = KeySpec(), KeySpec(ignore=True)
# The dates of the file, and what Obsidian, its publishing service and common plugins keep for themselves.
_NOT_LORE = frozenset(
    ("created", "modified", "date_created", "date_modified", "cssclass", "cssclasses", "publish", "permalink")
) | {"obsidian_uimode", "excalidraw_plugin", "kanban_plugin", "collapsed"}
"""Vocabulary: These keys are about a note's file, and are left out."""


def folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


def _in_name(pattern: str, name: str) -> bool:
    """Whether a pattern is any part of a tag, key, heading or callout."""
    return loosely(pattern) in loosely(name)


def in_words(pattern: str, name: str) -> bool:
    """Whether a pattern's words, or their plurals, stand together in a name."""
    return _stems(pattern) in _stems(name)


@lru_cache(maxsize=4096)
def _stems(name: str) -> str:
    return " " + "".join(f"{word.removesuffix('s')} " for word in words_in(name) if word != "s")


def applies(rule: Hidden, kind: str, name: str) -> bool:
    """Whether a rule under `notes.secret` matches a name. For `folders`, the name is a file's path."""
    if rule.whole_words:
        return in_words(rule.path, name.rpartition("/")[0] if kind == "folders" else name)
    return _in_path(rule.path, name) if kind == "folders" else _in_name(rule.path, name)


@lru_cache(maxsize=4096)
def loosely(name: str) -> str:
    """Returns a name without the case, separators and punctuation that patterns ignore."""
    return _GAPS.sub(" ", folded(name).replace("’", "'").strip("#[!] "))


def is_tag(pattern: str, tag: str) -> bool:
    """Whether a tag is the pattern or lies under it, as `#location/district` does under `#Location`."""
    return f"{folded(tag)}/".startswith(f"{folded(pattern).strip('#/* ')}/")


def _in_path(pattern: str, path: str) -> bool:
    """Whether a pattern is any part of a note's folders. What hides may match too much, never too little."""
    folders = f"/{path.rpartition('/')[0]}/"
    return _in_name(pattern.replace("\\", "/"), folders) or is_under(pattern, path)


def is_under(pattern: str, path: str, anywhere: bool = True) -> bool:
    """Whether a note is at or under a path, which may have wildcards, and may begin in any folder."""
    pattern, path = with_slashes(folded(pattern)).removeprefix("./"), folded(path)
    if "*" in pattern:
        return _wildcards(pattern, anywhere).match_file(path)
    wanted = "/" + pattern.replace("\\", "/").strip("/") + "/"
    return wanted in f"/{path}/" if anywhere else f"/{path}/".startswith(wanted)


@lru_cache(maxsize=1024)
def _wildcards(pattern: str, anywhere: bool) -> GitIgnoreSpec:
    deeper = [f"**/{pattern}"] if anywhere and not pattern.startswith("/") else []
    return GitIgnoreSpec.from_lines([pattern, *deeper])


def is_draft(path: str, config: Config) -> bool:
    return any(is_under(pattern, path) for pattern in config.spec.notes.drafts)


def meaning_of(
    key: str, note_type: str, config: Config, target_type: Callable[[], str] = str, where: str = "fields"
) -> KeySpec:
    meaning = first_fitting(meanings_of(key, config, where), note_type, target_type, config.ontology)
    return meaning or (_IGNORED if snake(key) in _NOT_LORE else _AS_WRITTEN)


def first_fitting(
    meanings: Iterable[KeySpec], note_type: str, target_type: Callable[[], str], ontology: Ontology
) -> KeySpec | None:
    """Returns the first meaning whose `on` and `to` fit. A type that is not declared is as good as none."""
    for meaning in meanings:
        is_on = (
            not meaning.on
            or any(ontology.is_a(note_type, wanted) for wanted in meaning.on)
            or (UNTYPED in meaning.on and not ontology.declares(note_type))
        )
        if is_on and (not meaning.to or ontology.fits([target_type()], meaning.to)):
            return meaning
    return None


@lru_cache(maxsize=4096)
def meanings_of(key: str, config: Config, where: str = "fields") -> Sequence[KeySpec]:
    return [meaning for meaning in _by_key(config).get(snake(key), ()) if meaning.where in ("", where)]


@lru_cache(maxsize=2)
def _by_key(config: Config) -> dict[str, list[KeySpec]]:
    found: dict[str, list[KeySpec]] = {}
    for written, meanings in config.spec.notes.keys.items():
        found.setdefault(snake(written), []).extend(meanings)
    return found


def stood_for(text: str, meaning: KeySpec) -> dict[str, str] | None:
    """The properties that one of a key's `values` stands for."""
    return next((said for word, said in meaning.values.items() if folded(word) == folded(text)), None)
