"""Writing to a file so that a crash or a power cut leaves all of the change, or none."""

import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path


def replace(path: Path, data: bytes) -> None:
    path = path.resolve()
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(path, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    _sync_folder(path.parent)


def append(path: Path, data: bytes) -> None:
    """A failure adds nothing. A crash may leave a part, which the reader has to tell from the whole."""
    with path.open("ab", buffering=0) as file:
        size, rest = file.tell(), memoryview(data)
        try:
            while rest:
                rest = rest[file.write(rest) :]
            os.fsync(file.fileno())
        except BaseException:
            file.truncate(size)
            raise
    if not size:
        _sync_folder(path.parent)


def _sync_folder(folder: Path) -> None:
    """Syncing a file does not save its name. Windows cannot sync a folder, nor can some network disks."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
