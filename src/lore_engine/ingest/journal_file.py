"""The journal's bytes on disk."""

import os
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from pathlib import Path

from lore_engine.model.problem import StoreError
from lore_engine.model.revision import JOURNAL_FILE


class JournalFile:
    def __init__(self, root: Path) -> None:
        self._path = root / JOURNAL_FILE

    def stamp(self) -> str:
        try:
            status = self._path.stat()
        except FileNotFoundError:
            return "absent"
        return f"{status.st_size} {status.st_mtime_ns}"

    def read(self) -> str:
        """The encoding is never guessed, or one bad byte would change the text of every entry."""
        data = self._path.read_bytes() if self._path.exists() else b""
        if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
            self._replace(data := data.decode("utf-16", "replace").encode())
        return data.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n").replace("\r", "\n")

    def append(self, data: bytes) -> None:
        """Whole and durable, or not at all."""
        try:
            with self._path.open("ab", buffering=0) as file:
                size, rest = file.tell(), memoryview(data)
                try:
                    while rest:
                        rest = rest[file.write(rest) :]
                    os.fsync(file.fileno())
                except OSError:
                    file.truncate(size)
                    raise
        except OSError as error:
            message = f"{JOURNAL_FILE} cannot be written ({error.strerror}), so nothing was changed"
            raise StoreError(message) from None

    def _replace(self, data: bytes) -> None:
        copy = self._path.with_name(f".{JOURNAL_FILE}")
        copy.write_bytes(data)
        copy.replace(self._path)
