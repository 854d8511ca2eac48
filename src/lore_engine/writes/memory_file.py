"""A memory server's file, as a world of its own beside it.

The world holds a copy, so that nothing else in the file's folder is read, and every command works on it.
"""

from collections.abc import Callable
from datetime import date
from pathlib import Path

from xxhash import xxh3_64_hexdigest

from lore_engine.ingest.folder import size_of
from lore_engine.model.config import CONFIG_FILE
from lore_engine.model.problem import LoreError
from lore_engine.store import files
from lore_engine.store.database import STORE_FILE

_COPY = "memory.jsonl"
_CONFIG = """\
# `lore memory` keeps a memory here. memory.jsonl is its copy of the file that it was given, and
# lore-journal.yaml holds every change since. Keep both.
setting: memory
checks: {off: all}
"""


def world_beside(file: Path, tell: Callable[[str], None]) -> Path:
    """Makes the folder if need be, and brings its copy up to date. A copy outlasts a lost or emptied original."""
    if file.is_dir():
        raise LoreError(f"MEMORY_FILE_PATH is the folder {file}; name a file in it, such as {_COPY}")
    root = file.with_name(f"{file.name}.lore")
    try:
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not (root / CONFIG_FILE).exists():
            _put(root / CONFIG_FILE, _CONFIG.encode())
        if file.exists() and (data := file.read_bytes()).strip():
            if kept := _keep_earlier(root / _COPY, data):
                tell(f"{file} has lost or changed some of its lines. The earlier copy is kept as {kept}")
            _put(root / _COPY, data)
    except OSError as error:
        fix = "set MEMORY_FILE_PATH to the full path of a file in a folder that you may write in"
        raise LoreError(f"{error.filename or root}: {error.strerror}; {fix}") from None
    return root


def write_world(root: Path, data: bytes) -> None:
    """Makes an empty folder the world of a memory file's data. It is not made to outlast a crash."""
    (root / CONFIG_FILE).write_bytes(_CONFIG.encode())
    (root / _COPY).write_bytes(data)


def bytes_to_import(root: Path) -> int:
    """Returns the size of a world's copy, or 0 if a store looks as if it has that already."""
    size, store = size_of(root / _COPY), root / STORE_FILE
    was_cut_short = Path(f"{store}-journal").exists()
    return size if was_cut_short or size_of(store) < size else 0


def lone_copy(root: Path) -> Path | None:
    """Returns a world's copy, if nothing else bears on its answers: no write, other source or setting."""
    others = {path.name for path in root.iterdir()} - {_COPY, CONFIG_FILE, ".gitignore"}
    is_alone = all(name.startswith(STORE_FILE) or name.endswith(".bak") for name in others)
    return root / _COPY if is_alone and (root / CONFIG_FILE).read_bytes() == _CONFIG.encode() else None


def _keep_earlier(copy: Path, data: bytes) -> Path | None:
    """Saves the copy under another name, which is no source's, if the new data lacks any of its lines."""
    earlier = copy.read_bytes() if copy.exists() else b""
    if earlier == data or set(earlier.splitlines()) <= {b"", *data.splitlines()}:
        return None
    kept = copy.with_name(f"{copy.name}.{date.today()}.{xxh3_64_hexdigest(earlier)}.bak")
    _put(kept, earlier)
    return kept


def _put(path: Path, data: bytes) -> None:
    """Replaces a file atomically, since another server may be reading it."""
    if not path.exists() or path.read_bytes() != data:
        files.replace(path, data)
