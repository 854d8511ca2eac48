"""How the patterns under `notes:` match paths, tags and names."""

import re
import unicodedata
from functools import lru_cache

from pathspec import GitIgnoreSpec

from lore_engine.formats.marks import words_in
from lore_engine.model.notes import Hidden

_GAPS = re.compile(r"[\s_-]+")


def folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


def in_name(pattern: str, name: str) -> bool:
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
    return in_path(rule.path, name) if kind == "folders" else in_name(rule.path, name)


@lru_cache(maxsize=4096)
def loosely(name: str) -> str:
    return _GAPS.sub(" ", folded(name).replace("’", "'").strip("#[!] "))


def is_tag(pattern: str, tag: str) -> bool:
    """`#Location` is also `#location/district`."""
    return f"{folded(tag)}/".startswith(f"{folded(pattern).strip('#/* ')}/")


def in_path(pattern: str, path: str) -> bool:
    """Whether a pattern is any part of a note's folders. What hides may match too much, never too little."""
    folders = f"/{path.rpartition('/')[0]}/"
    return in_name(pattern.replace("\\", "/"), folders) or is_under(pattern, path)


def is_under(pattern: str, path: str, anywhere: bool = True) -> bool:
    """Whether a note is at or under a path, which may have wildcards, and may begin in any folder."""
    pattern, path = folded(pattern).removeprefix("./"), folded(path)
    if "*" in pattern:
        return _wildcards(pattern, anywhere).match_file(path)
    wanted = "/" + pattern.replace("\\", "/").strip("/") + "/"
    return wanted in f"/{path}/" if anywhere else f"/{path}/".startswith(wanted)


@lru_cache(maxsize=1024)
def _wildcards(pattern: str, anywhere: bool) -> GitIgnoreSpec:
    deeper = [f"**/{pattern}"] if anywhere and not pattern.startswith("/") else []
    return GitIgnoreSpec.from_lines([pattern, *deeper])
