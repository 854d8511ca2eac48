"""How the patterns under `notes:`, and the words that hide by default, match paths, tags and names."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache

from pathspec import GitIgnoreSpec

from lore_engine.model.notes import SECRET_WORDS

_WORD = re.compile(r"[^\W\d_]+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_LABEL_WORDS = frozenset(("note", "notes", "only", "info", "information", "eyes", "for", "s", *SECRET_WORDS))
_GAPS = re.compile(r"[\s_-]+")


@lru_cache(maxsize=4096)
def secret_words(name: str) -> Counter[str]:
    """`GM-only`, `dm_notes` and `GMNotes` each have one; `Admiral` and `Secretary` have none."""
    words = _WORD.findall(unicodedata.normalize("NFKC", name))
    parts = (part.casefold() for word in words for part in {word, *_HUMP.split(word)})
    return Counter(part for part in parts if part in SECRET_WORDS)


def has_secret_word(name: str) -> bool:
    return bool(secret_words(name))


def is_secret_label(name: str) -> bool:
    """Whether a name says nothing else: `DM's notes` and `Secrets` do not, and `The Secret Garden` does."""
    words = {part.casefold() for word in _WORD.findall(name) for part in _HUMP.split(word)}
    return words <= _LABEL_WORDS and has_secret_word(name)


def folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


def in_name(pattern: str, name: str) -> bool:
    """Whether a pattern is any part of a tag, key, heading or callout."""
    return loosely(pattern) in loosely(name)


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
