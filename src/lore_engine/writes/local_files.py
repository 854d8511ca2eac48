"""Files that belong to this computer alone, and are no part of a world."""

import shutil
from pathlib import Path

from lore_engine.store import files

LOCAL_FOLDER = Path(".lore", "local")


def write_local(root: Path, name: str, text: str) -> None:
    """Writes a file in the part of a world's folder that git ignores."""
    files.replace(files.ignored_folder(root / LOCAL_FOLDER) / name, text.encode())


def replace_keeping_copy(path: Path, data: bytes) -> None:
    """Replaces another program's file. The first version that was replaced stays beside it."""
    copy = path.with_name(f"{path.name}.before-lore")
    if path.exists() and not copy.exists():
        shutil.copy2(path, copy)
    files.replace(path, data)
