"""The journal's bytes on disk, and the copies of it that sync programs leave."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lore_engine.formats import journal
from lore_engine.ingest.disk import why_out_of_reach
from lore_engine.model.problem import StoreError
from lore_engine.model.revision import JOURNAL_FILE, is_journal_copy
from lore_engine.store import files

_MAKE_ROOM = "check the disk's free space, and that you may write there"


class JournalFile:
    """Reads and writes one journal file, and turns an OS error into a `StoreError`."""

    def __init__(self, root: Path, name: str = JOURNAL_FILE) -> None:
        self.name = name
        self._path = root / name

    def copies(self) -> list["JournalFile"]:
        """Returns the conflict copies beside the file. Links are left out, as one could lead to another world."""
        root = self._path.parent
        paths = sorted(path for path in root.glob(f"{self._path.stem}*") if is_journal_copy(path.name))
        return [JournalFile(root, path.name) for path in paths if path.is_file() and not path.is_symlink()]

    def stamp(self) -> str:
        try:
            status = self._path.stat()
        except FileNotFoundError:
            return "absent"
        return f"{status.st_size} {status.st_mtime_ns}"

    def read(self) -> str:
        return journal.decode(self._bytes())

    def convert_to_utf8(self) -> None:
        if journal.codec_of(data := self._bytes()) != journal.UTF_8:
            self.replace(journal.decode(data))

    def append(self, data: bytes) -> None:
        with self._explained("written", _MAKE_ROOM):
            files.append(self._path, data)

    def replace(self, text: str) -> None:
        with self._explained("written", _MAKE_ROOM):
            files.replace(self._path, text.encode(errors="surrogateescape"))

    def _bytes(self) -> bytes:
        with self._explained("read", "check its permissions"):
            try:
                return self._path.read_bytes()
            except FileNotFoundError:
                if why := why_out_of_reach(self._path):
                    raise StoreError(f"{self.name}: {why}") from None
                return b""

    @contextmanager
    def _explained(self, verb: str, fix: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = f"{self.name} cannot be {verb} ({error.strerror}), so nothing was changed"
            raise StoreError(f"{cause}; {fix}") from None
