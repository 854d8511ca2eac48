"""How the patterns under `notes:` match paths, tags and names."""

import re
import unicodedata
from functools import lru_cache

from pathspec import GitIgnoreSpec

_GAPS = re.compile(r"[\s_-]+")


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
