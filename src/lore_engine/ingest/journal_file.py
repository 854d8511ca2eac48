"""The journal's bytes on disk."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lore_engine.model.problem import StoreError
from lore_engine.model.revision import JOURNAL_FILE
from lore_engine.store import durable

_MAKE_ROOM = "check the disk's free space, and that you may write there"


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
        with _explained("read", "check its permissions"):
            data = self._path.read_bytes() if self._path.exists() else b""
        if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
            self.replace(data := data.decode("utf-16", "replace").encode())
        return data.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n").replace("\r", "\n")

    def append(self, data: bytes) -> None:
        with _explained("written", _MAKE_ROOM):
            durable.append(self._path, data)

    def replace(self, data: bytes) -> None:
        with _explained("written", _MAKE_ROOM):
            durable.replace(self._path, data)


@contextmanager
def _explained(verb: str, fix: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"{JOURNAL_FILE} cannot be {verb} ({error.strerror}), so nothing was changed"
        raise StoreError(f"{cause}; {fix}") from None
