"""Keeps every viewer but the author from being answered from files that have since changed."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from lore_engine.ingest.config import wanted_calendars
from lore_engine.ingest.doubts import Occasion, milliseconds
from lore_engine.ingest.folder import NoFolderError
from lore_engine.ingest.report import Progress, Report
from lore_engine.model.config import CONFIG_FILE
from lore_engine.model.revision import JOURNAL_FILE
from lore_engine.store.database import STORE_FILE
from lore_engine.writes.writer import Writer

_SKIPPED = (".", STORE_FILE, "node_modules", "__pycache__")
_WORK_PER_LOOK = 50
"""A server also has a watcher, so it spends no more than one part in this many on looking for changes."""


class _Stamp(NamedTuple):
    files: int
    journal: tuple[object, ...]


class Freshness:
    """Knows, by the size and times of each file, whether this process has read the folder as it now is."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._lock = threading.Lock()
        self._read: _Stamp | None = None
        self._settling: int | None = None
        self._next_look = 0.0
        self._config: object = None
        self.calendars: set[Path] = set()
        self.is_served = False
        """Whether the process is a server, to which a change is a save that may be under way."""
        self.listener: Callable[[Report], None] = lambda _report: None

    def ensure(self) -> None:
        """Ingests if anything has changed or settled. A caller waits for an ingest that is under way."""
        with self._lock:
            start = time.monotonic()
            if start < self._next_look:
                return
            try:
                has_read = self._catch_up()
            except NoFolderError:  # A shared store is then as fresh as its author keeps it.
                has_read = False
            if self.is_served and not has_read:
                self._next_look = start + _WORK_PER_LOOK * (time.monotonic() - start)

    def catch_up(self) -> None:
        """Does what `ensure` does, without its rate limit, for a watcher that has seen a change."""
        with self._lock:
            self._catch_up()

    def ingest(self, progress: Progress | None = None) -> Report:
        """Reads the whole folder, because the author has asked."""
        with self._lock:
            return self._ingest(self._stamp(), Occasion.ASKED, progress)

    def _catch_up(self) -> bool:
        self._next_look = 0.0
        if is_stale := self._is_stale(stamp := self._stamp()):
            occasion = Occasion.SAVED if self.is_served and self._read else Occasion.STARTED
            self.listener(self._ingest(stamp, occasion))
        return is_stale

    def _ingest(self, stamp: _Stamp, occasion: Occasion, progress: Progress | None = None) -> Report:
        """Ingests. The stamp predates the reading, so that a change during the ingest causes another."""
        report = self._writer.ingest(None, progress, occasion)
        self._read = stamp
        self._settling = min((one.until for one in report.doubts if one.until), default=None)
        return report

    def _stamp(self) -> _Stamp:
        self._writer.require_folder()
        root = self._writer.root
        if (config := _stamp(str(root / CONFIG_FILE))) != self._config:
            # Plugins keep their calendars in hidden folders, which are otherwise not looked at.
            self._config, self.calendars = config, wanted_calendars(root)
        paths, journal = {*_files_in(str(root)), *map(str, self.calendars)}, str(root / JOURNAL_FILE)
        return _Stamp(hash(frozenset(map(_stamp, paths - {journal}))), _stamp(journal))

    @property
    def has_settled(self) -> bool:
        """Whether a file that was withheld has now been still for long enough."""
        return self._settling is not None and self._settling <= milliseconds()

    def _is_stale(self, stamp: _Stamp) -> bool:
        if self._read is None or self._read.files != stamp.files or self.has_settled:
            return True
        # Every write touches the journal, and needs no ingest after it.
        if self._read.journal != stamp.journal and self._writer.journal_has_changed():
            return True
        self._read = stamp
        return False


def _files_in(folder: str) -> Iterator[str]:
    try:
        with os.scandir(folder) as listing:
            entries = [entry for entry in listing if not entry.name.startswith(_SKIPPED)]
    except OSError:  # An ingest will say why.
        yield folder
        return
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            yield from _files_in(entry.path)
        else:
            yield entry.path


def _stamp(path: str) -> tuple[object, ...]:
    try:
        status = os.stat(path)  # noqa: PTH116  # Making a Path for each file would triple the cost.
    except OSError:
        return (path,)
    return path, status.st_size, status.st_mtime_ns, status.st_ctime_ns
