"""Keeps every viewer but the author from being answered from files that have since changed."""

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from lore_engine.ingest.config import wanted_calendars
from lore_engine.ingest.doubts import Occasion, milliseconds
from lore_engine.ingest.folder import NoFolderError
from lore_engine.ingest.report import Progress, Report
from lore_engine.ingest.stamps import Stamp, Stamps, stamp_of
from lore_engine.ingest.survey import Survey
from lore_engine.model.config import CONFIG_FILE
from lore_engine.model.revision import JOURNAL_FILE
from lore_engine.writes.writer import Writer


class Freshness:
    """Knows whether this process has read the folder as it now is, and reads what has changed."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._lock = threading.Lock()
        self._stamps = Stamps(writer.root)
        self._survey: Survey | None = None
        self._is_served = self._has_read = False
        self._is_behind = True
        self._looks = self._last_whole_look = 0
        self._settling: int | None = None
        self._config, self._journal = Stamp(), Stamp()
        self.calendars: dict[Path, Stamp] = {}
        self.listener: Callable[[Report], None] = lambda _report: None

    def serve(self) -> None:
        """Says that the process is a server, to which a change is a save that may be under way."""
        with self._lock:
            if not self._is_served:
                self._stamps.listen()
            self._is_served = True

    def close(self) -> None:
        self._stamps.close()

    def ensure(self) -> None:
        """Returns once every change that was made before the call has been read. Callers who wait share a look."""
        begun = self._looks
        with self._lock, suppress(NoFolderError):  # A shared store is then as fresh as its author keeps it.
            if self._last_whole_look <= begun:
                self._catch_up()

    def catch_up(self) -> None:
        """Ingests if anything has changed or settled."""
        with self._lock:
            self._catch_up()

    def ingest(self, progress: Progress | None = None) -> Report:
        """Reads the whole folder, because the author has asked."""
        with self._lock:
            self._survey = None
            self._look()
            return self._ingest(Occasion.ASKED, progress)

    @property
    def is_settling(self) -> bool:
        """Whether the last ingest left a file to be looked at again, as it may still have been being saved."""
        return self._settling is not None

    @property
    def has_settled(self) -> bool:
        """Whether a file that was withheld has now been still for long enough."""
        return self._settling is not None and self._settling <= milliseconds()

    def _catch_up(self) -> None:
        self._looks += 1
        self._look()
        if self._is_behind or self.has_settled:
            self.listener(
                self._ingest(Occasion.SAVED if self._is_served and self._has_read else Occasion.STARTED)
            )
        self._last_whole_look = self._looks

    def _ingest(self, occasion: Occasion, progress: Progress | None = None) -> Report:
        """Ingests. The look predates the reading, so that a change during the ingest causes another."""
        survey, self._survey = self._survey or Survey(self._writer.root, self._stamps), None
        report = self._writer.ingest(None, progress, occasion, survey)
        self._survey, self._has_read, self._is_behind = survey, True, False
        self._settling = min((one.until for one in report.doubts if one.until), default=None)
        return report

    def _look(self) -> None:
        root = self._writer.root
        self._is_behind |= self._survey is None or self._survey.look()  # A new survey looks for itself.
        if self._is_behind:  # That spares a server with no folder the store's lock.
            self._writer.require_folder()
        wanted = set(self.calendars)
        if (config := stamp_of(str(root / CONFIG_FILE))) != self._config:
            # Plugins keep their calendars in hidden folders, which are otherwise not looked at.
            self._config, wanted = config, wanted_calendars(root)
        before, self.calendars = self.calendars, {path: stamp_of(str(path)) for path in wanted}
        self._is_behind |= before != self.calendars
        # Every write touches the journal, and needs no ingest after it.
        if (journal := stamp_of(str(root / JOURNAL_FILE))) != self._journal:
            self._is_behind = self._is_behind or self._writer.journal_has_changed()
            self._journal = journal
