"""Keeping a served world in step with its files."""

import logging
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import anyio
from watchfiles import Change, awatch

from lore_engine.engine import Engine
from lore_engine.ingest.calendar_files import wanted_calendars
from lore_engine.ingest.origin import NoFolderError
from lore_engine.ingest.report import Report
from lore_engine.model.config import CONFIG_FILE
from lore_engine.model.problem import LoreError, Problem, StoreError
from lore_engine.model.revision import JOURNAL_FILE

log = logging.getLogger("lore")

_LOOK_MILLISECONDS = 500


class Follower:
    def __init__(self, root: Path, with_engine: Callable[[Callable[[Engine], Any]], Any]) -> None:
        self.problems: set[Problem] = set()
        """Those of every file, as of the last ingest."""
        self._root = root
        self._with_engine = with_engine
        self._calendars: set[Path] = set()
        self._failure: LoreError | None = None

    @property
    def store_failed(self) -> bool:
        return isinstance(self._failure, StoreError)

    async def ingest(self) -> None:
        try:
            report = await anyio.to_thread.run_sync(self._with_engine, self._ingest, abandon_on_cancel=True)
        except LoreError as error:
            self._note_failure(error)
        else:
            self._note(report)

    async def follow(self, then: Callable[[], Awaitable[None]]) -> None:
        """For ever. It calls `then` after each change, and twice a second, as other processes write too."""
        while not self._root.is_dir():
            await self._rest(then)
        try:
            await self._watch(then)
        except (OSError, RuntimeError) as error:
            log.error("cannot follow file changes (%s); run `lore ingest` after each edit", error)
        while True:
            await self._rest(then)

    async def _rest(self, then: Callable[[], Awaitable[None]]) -> None:
        await anyio.sleep(_LOOK_MILLISECONDS / 1000)
        if self.store_failed:
            await self.ingest()
        await then()

    async def _watch(self, then: Callable[[], Awaitable[None]]) -> None:
        # The first wake-up, even by timeout, catches whatever changed before the watch began.
        watching = False
        async for changes in awatch(
            self._root,
            watch_filter=self._matters,
            yield_on_timeout=True,
            rust_timeout=_LOOK_MILLISECONDS,
            ignore_permission_denied=True,
        ):
            changed = {Path(path) for _, path in changes}
            if not watching or self.store_failed or await self._needs_ingest(changed):
                await self.ingest()
            await then()
            watching = True

    def _matters(self, _change: Change, path: str) -> bool:
        parts = Path(path).relative_to(self._root).parts if Path(path).is_relative_to(self._root) else ()
        return Path(path) in self._calendars or not any(part.startswith((".", "lore.db")) for part in parts)

    async def _needs_ingest(self, changed: set[Path]) -> bool:
        """Every write touches the journal, and needs no ingest after it."""
        if changed != {self._root / JOURNAL_FILE}:
            return bool(changed)
        try:
            return bool(await anyio.to_thread.run_sync(self._with_engine, _journal_has_changed))
        except LoreError:
            return True

    def _ingest(self, engine: Engine) -> Report:
        # Plugins keep their calendars in hidden folders, which are otherwise not followed.
        self._calendars = wanted_calendars(self._root)
        return engine.writer.ingest()

    def _note(self, report: Report) -> None:
        self._failure = None
        for problem in report.problems:
            if problem not in self.problems:
                log.warning("%s", problem)
        self.problems = {*report.problems, *report.earlier_warnings}
        if report.read or report.removed:
            log.info("%s", report.summary())

    def _note_failure(self, error: LoreError) -> None:
        """An ingest that the store failed is tried again and again, but told of once."""
        if str(error) != str(self._failure):
            if isinstance(error, NoFolderError) and not (self._root / CONFIG_FILE).is_file():
                log.info("The world's folder is not here, so it is served from the database alone.")
            else:
                log.error("%s", error)
        self._failure = error


def _journal_has_changed(engine: Engine) -> bool:
    return engine.writer.journal_has_changed()
