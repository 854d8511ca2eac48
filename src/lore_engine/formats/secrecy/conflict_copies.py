"""The second copies that sync programs, merge tools and editors leave beside a file."""

import re
from collections.abc import Callable, Container

from rapidfuzz import fuzz

from lore_engine.formats.secrecy.marks import has_secret_word

_CERTAIN = re.compile(
    r"""(?ix)
    \ ?[(\[][^()\[\]]*(?:conflicted\ copy | case\ conflict | sfconflict | conflict\ copy
        | 競合コピー | 冲突副本 | 衝突的複本)[^()\[\]]*[)\]]
    | \ ?[(\[](?=[^()\[\]]*\d{4}-?\d\d-?\d\d)[^()\[\]]*(?:conflict|konflikt|conflit|конфликт|충돌)[^()\[\]]*[)\]]
    | [._ -](?:sync-)?conflict[-_ ]\d{4}-?\d\d-?\d\d[\w-]*
    """
)
_IF_ORIGINAL = re.compile(
    r"""(?x)
    (?: -(?:DESKTOP|LAPTOP)-[A-Z0-9]{7,8}(?:-\d+)? | -[^/.]*(?:MacBook|iMac)[^/.]*  # OneDrive
    | [._](?:BACKUP|BASE|LOCAL|REMOTE)[._]\d+  # git mergetool
    | (?i: \.conflict\d* | \ ?[(\[]conflict(?:ed)?(?:\ \d+)?[)\]] )  # rclone, pCloud, Google Drive
    )(?=\.\w+$)"""
)
_IF_ALIKE = re.compile(r"(?i)(?: \d+| ?\(\d+\)|(?: -)? copy(?: \(?\d+\)?)?)(?=\.\w+$)")
_MARK = re.compile(r"%%|\|\||<!--|\w+")
_COMPARED_BYTES, _LEAST_LIKENESS = 20_000, 95


def may_be_a_copy(name: str) -> bool:
    """Whether `original_of` could find an original, going by the name alone."""
    return any(pattern.search(name) for pattern in (_CERTAIN, _IF_ORIGINAL, _IF_ALIKE))


def original_of(name: str, names: Container[str], read: Callable[[str], bytes]) -> str | None:
    """Returns the name of the file that `name` is a conflict copy of, or None. That file may not exist."""
    if (original := _CERTAIN.sub("", name)) != name:
        return original
    if (original := _IF_ORIGINAL.sub("", name)) != name and original in names:
        return original
    # `Vex 2.md` is iCloud's copy, and `Session 2.md` is not. It matters only if it lacks a mark.
    if (original := _IF_ALIKE.sub("", name)) != name and original in names:
        own, other = (read(one)[:_COMPARED_BYTES].decode(errors="ignore") for one in (name, original))
        if (
            count_marks(own) < count_marks(other)
            and fuzz.token_set_ratio(own, other, processor=_words) >= _LEAST_LIKENESS
        ):
            return original
    return None


def count_marks(text: str) -> int:
    """Counts, roughly, the secret marks in a file of any format."""
    return sum(not word[0].isalnum() or has_secret_word(word) for word in _MARK.findall(text))


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text))
