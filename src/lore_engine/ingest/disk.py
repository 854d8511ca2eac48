"""What Windows, macOS and their sync programs do to a folder, that is no doing of its author's."""

import os
import re
import sys
from pathlib import Path, PurePath

_CLUTTER = (
    ".DS_Store",
    ".localized",
    "Icon\r",
    "__MACOSX",
    "desktop.ini",
    "Thumbs.db",
    "ehthumbs.db",
    "$RECYCLE.BIN",
    "System Volume Information",
)
_FOLDED_CLUTTER = frozenset(map(str.casefold, _CLUTTER))
_CLOUD_STUB = re.compile(r"\.([^.].*)\.icloud")
_LONGEST_ON_WINDOWS = 259


def is_clutter(name: str) -> bool:
    """Whether a file or folder is one that Finder or Explorer leaves behind."""
    return name.casefold() in _FOLDED_CLUTTER or name.startswith("._")


def names_in(folder: Path) -> list[str]:
    """Returns the names in a folder, less its clutter, so that a folder that looks empty is."""
    return sorted(name for name in os.listdir(folder) if not is_clutter(name))  # noqa: PTH208


def offloaded_by(name: str) -> str | None:
    """Returns the name of the file that iCloud has replaced with this stub, if it is one."""
    found = _CLOUD_STUB.fullmatch(name)
    return found[1] if found else None


def why_out_of_reach(path: Path) -> str | None:
    """Says why a file that seems not to exist has not been deleted, and what to do. None if it has, or is there."""
    if os.path.lexists(path):
        return None
    if os.path.lexists(path.parent / f".{path.name}.icloud"):
        return "this is in iCloud, and not on this Mac; choose Download Now for the world's folder in Finder"
    if sys.platform == "win32" and len(str(path)) > _LONGEST_ON_WINDOWS:
        return (
            "this path is too long for Windows; shorten it, or move the world to a folder with a shorter one"
        )
    return None


def is_same(one: Path, other: Path) -> bool:
    """Whether two paths are one file or folder, as they are on a disk that ignores letter case."""
    try:
        return one.samefile(other)
    except OSError:
        return False


def is_on_another_computer(root: PurePath, path: PurePath) -> bool:
    """Tells by the text alone: merely to look for a file on a network share, Windows would sign in there."""
    drive = path.drive.casefold()
    return str(path).startswith("\\??\\") or (drive.startswith("\\\\") and drive != root.drive.casefold())
