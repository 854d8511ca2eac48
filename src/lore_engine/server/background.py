"""A server's background work: ingesting files as they change, and embedding new text."""

import logging
import threading
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import anyio
from watchfiles import Change, awatch

from lore_engine.engine import Engine
from lore_engine.ingest.embeddings import EmbeddingWriter
from lore_engine.ingest.folder import NoFolderError
from lore_engine.ingest.original import follow_original, original_of
from lore_engine.ingest.report import Report, held_line, refusal_line
from lore_engine.model.config import CONFIG_FILE
from lore_engine.model.problem import LoreError, Problem, StoreError
from lore_engine.writes.freshness import Freshness

log = logging.getLogger("lore")

_FILE_POLL_MILLISECONDS = 500
_STORE_POLL_SECONDS = 1.0
_RETRY_SECONDS = 60.0
_REPORT_SECONDS = 30.0
_STOP_SECONDS = 5.0


class FileWatcher:
    """Ingests the world's files as they change, and logs what is wrong with them."""

    def __init__(self, root: Path, with_engine: Callable[[Callable[[Engine], Any]], Any]) -> None:
        self.problems: set[Problem] = set()
        """The problems of every file, as of the last ingest."""
        self.refused: set[str] = set()
        """The files that it could not take. One whose only error is an unknown moment was taken."""
        self.report = Report()
        self.before_reading: Callable[[], None] = lambda: None
        self._root = root
        self._has_original = original_of(root) is not None
        self._with_engine = with_engine
        self._freshness: Freshness | None = None
        self._refusing: list[str] = []
        self._failure: LoreError | None = None

    @property
    def store_failed(self) -> bool:
        return isinstance(self._failure, StoreError)

    @property
    def _is_due(self) -> bool:
        return self.store_failed or bool(self._freshness and self._freshness.has_settled)

    async def ingest(self) -> None:
        try:
            await anyio.to_thread.run_sync(self._with_engine, self._catch_up, abandon_on_cancel=True)
        except LoreError as error:
            self._log_failure(error)
        else:
            self._failure = None

    async def follow(self, then: Callable[[], Awaitable[None]]) -> None:
        """Watches for ever. Calls `then` on each change, and twice a second, as other processes write."""
        while not self._root.is_dir():
            await self._poll(then)
        try:
            await self._watch(then)
        except (OSError, RuntimeError) as error:
            log.error("cannot follow file changes (%s); run `lore ingest` after each edit", error)
        while True:
            await self._poll(then)

    async def _poll(self, then: Callable[[], Awaitable[None]]) -> None:
        await anyio.sleep(_FILE_POLL_MILLISECONDS / 1000)
        if self._is_due:
            await self.ingest()
        await then()

    async def _watch(self, then: Callable[[], Awaitable[None]]) -> None:
        # The first wake-up, even by timeout, catches whatever changed before the watch began.
        watching = False
        async for changes in awatch(
            self._root,
            watch_filter=self._matters,
            yield_on_timeout=True,
            rust_timeout=_FILE_POLL_MILLISECONDS,
            ignore_permission_denied=True,
        ):
            if self._has_original:  # A new copy is a change, which the next wake-up brings.
                await anyio.to_thread.run_sync(follow_original, self._root)
            if changes or not watching:
                await anyio.to_thread.run_sync(self.before_reading)
            if changes or not watching or self._is_due:
                await self.ingest()
            await then()
            watching = True

    def _matters(self, _change: Change, path: str) -> bool:
        parts = Path(path).relative_to(self._root).parts if Path(path).is_relative_to(self._root) else ()
        is_calendar = bool(self._freshness and Path(path) in self._freshness.calendars)
        return is_calendar or not any(part.startswith((".", "lore.db")) for part in parts)

    def _catch_up(self, engine: Engine) -> None:
        self._freshness = engine.freshness
        engine.freshness.listener = self._log_report
        engine.freshness.serve()
        engine.freshness.catch_up()

    def _log_report(self, report: Report) -> None:
        for problem in report.problems:
            if problem not in self.problems:
                log.warning("%s", problem)
        self.problems = {*report.problems, *report.earlier_warnings}
        self.refused = set(report.failed)
        self.report = report
        for hold in report.held:
            log.warning("%s", held_line(hold))
        if report.refusing and report.refusing != self._refusing:
            log.warning("%s", refusal_line(report))
        self._refusing = report.refusing
        if report.read or report.removed:
            log.info("%s", report.summary())

    def _log_failure(self, error: LoreError) -> None:
        """Logs a failure once, though an ingest that the store failed is retried again and again."""
        if str(error) != str(self._failure):
            if isinstance(error, NoFolderError) and not (self._root / CONFIG_FILE).is_file():
                log.info("The world's folder is not here, so it is served from the database alone.")
            else:
                log.error("%s", error)
        self._failure = error


class BackgroundEmbedding(threading.Thread):
    """A thread that embeds new text, whichever process wrote it, so that no answer waits for the model."""

    def __init__(self, embedding: EmbeddingWriter) -> None:
        # A download cannot be interrupted, and must not keep the process alive.
        super().__init__(name="embedding", daemon=True)
        self._embedding = embedding
        self._stopping = threading.Event()
        self._failure = ""

    def run(self) -> None:
        done, pause = None, 0.0
        while not (self._embedding.embedder.absent or self._stopping.wait(pause)):
            try:
                if (generation := self._embedding.generation()) != done:
                    self._catch_up()
                done, pause = generation, _STORE_POLL_SECONDS
            except LoreError as error:
                if str(error) != self._failure:
                    log.warning("cannot embed, so new text is found by its words alone: %s", error)
                self._failure, pause = str(error), _RETRY_SECONDS

    def stop(self) -> None:
        self._stopping.set()
        self.join(_STOP_SECONDS)

    def _catch_up(self) -> None:
        backlog, reported = self._embedding.backlog(), time.monotonic()
        if backlog.texts:  # Even with nothing pending, so that the first search finds the model loaded.
            self._embedding.embedder.prepare(log.warning)
        for coverage in self._embedding.steps(backlog):
            if not coverage.pending or time.monotonic() > reported + _REPORT_SECONDS:
                log.info("%s", coverage)
                reported = time.monotonic()
            if self._stopping.is_set():
                return
