"""A file has one name on every system, though macOS saves a letter and its accent apart and others do not."""

import os
import sys
from collections.abc import Container
from pathlib import Path
from unicodedata import normalize

from lore_engine.model.problem import LoreError

NOT_TEXT = "this name is not in UTF-8, as can happen when an old archive is unpacked; rename it"


def composed(name: str) -> str:
    return normalize("NFC", name)


def name_of(saved: str, siblings: Container[str]) -> str:
    """That of a file or a folder. It is left as it was saved unless `path_of` can find it by the other."""
    if saved.isascii():
        return saved
    if sys.getfilesystemencoding() == "ascii":  # It would read as deleted, and so would its secrets.
        raise LoreError("Python cannot read the names of this world's files in this locale; set PYTHONUTF8=1")
    name = composed(saved)
    return name if normalize("NFD", name) == saved and name not in siblings else saved


def path_of(root: Path, name: str) -> Path:
    if name.isascii():
        return root / name
    path = root
    for part in Path(name).parts:
        apart = path / normalize("NFD", part)
        path = apart if not os.path.lexists(path / part) and os.path.lexists(apart) else path / part
    return path


def printable(name: str) -> str:
    """Python keeps each byte that it cannot decode as half a character, which cannot be stored or sent."""
    return name.encode(errors="replace").decode()
