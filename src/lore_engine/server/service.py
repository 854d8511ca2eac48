"""A world behind a server: opened in the background, and kept in step with its files."""

import logging
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, TypeVar

import anyio
from watchfiles import Change, awatch

from lore_engine.engine import Engine
from lore_engine.ingest.calendar_files import wanted_calendars
from lore_engine.ingest.origin import NoFolderError
from lore_engine.ingest.templating import FOLDER
from lore_engine.model.config import CONFIG_FILE
from lore_engine.model.problem import LoreError, Problem, StoreError
from lore_engine.model.revision import JOURNAL_FILE
from lore_engine.queries.paging import Json
from lore_engine.server.embedding import BackgroundEmbedding
from lore_engine.tools.registry import Toolbox
from lore_engine.tools.templated import GROUP

T = TypeVar("T")

log = logging.getLogger("lore")

_LOOK_SECONDS = 0.5


class InternalError(LoreError):
    """Stands in for a bug. Its text could hold anything, so that goes to the log and not to the caller."""


class Service:
    def __init__(self, root: Path, tools: Toolbox) -> None:
        self.tools = tools
        self._root = root
        self._engine: Engine | None = None
        self._embedding: BackgroundEmbedding | None = None
        self._opening = threading.Lock()
        self._wanted, self._ready = anyio.Event(), anyio.Event()
        self.listeners: list[Callable[[], Awaitable[None]]] = []
        self._announced: list[Any] = []
        self.problems: set[Problem] = set()
        """Those of every file, as of the last ingest."""
        self._calendars: set[Path] = set()
        self._failure: LoreError | None = None

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._follow_files)
            yield
            tasks.cancel_scope.cancel()
        if self._embedding:
            self._embedding.stop()
        if self._engine:
            self._engine.close()

    async def call(self, tools: Toolbox, name: str, arguments: Mapping[str, Any]) -> Json:
        return await self.run(lambda engine: engine.call(tools, name, arguments))

    async def offered(self, tools: Toolbox) -> Toolbox:
        """A world without templates need not wait for its first ingest. Any tool that comes of that is announced."""
        if not self._ready.is_set() and self._root.is_dir() and not (self._root / FOLDER).is_dir():
            return tools
        try:
            return await self.run(lambda engine: engine.offered(tools))
        except LoreError:  # Each call will say what is wrong.
            return tools

    async def announce_changes(self) -> None:
        """Tells the listeners if the tools have changed, whichever process changed them."""
        offered = await self.offered(self.tools)
        tools = [
            (tool.name, tool.description, tool.schema) for tool in offered.values() if tool.group == GROUP
        ]
        if tools != self._announced:
            self._announced = tools
            for listener in self.listeners:
                await listener()

    async def run(self, work: Callable[[Engine], T]) -> T:
        """Waits for the first ingest, then works in a thread. Raises only `LoreError`."""
        if not self._ready.is_set():
            self._wanted.set()
            await self._ready.wait()
        return await self.run_now(work)

    async def run_now(self, work: Callable[[Engine], T]) -> T:
        return await anyio.to_thread.run_sync(self._guarded, work)

    def _guarded(self, work: Callable[[Engine], T]) -> T:
        try:
            with self._opening:
                self._engine = self._engine or Engine(self._root)
            return work(self._engine)
        except LoreError:
            raise
        except Exception:
            log.exception("internal error")
            raise InternalError("the engine failed on this call; the server's log has the details") from None

    async def _follow_files(self) -> None:
        # An ingest would compete with the handshake, so it gives that a moment unless a call comes first.
        with anyio.move_on_after(0.2):
            await self._wanted.wait()
        await self._ingest()
        self._ready.set()
        await self.announce_changes()
        while not self._root.is_dir():
            await anyio.sleep(_LOOK_SECONDS)
            await self.announce_changes()
            self._start_embedding()
        # The first wake-up, even by timeout, catches whatever changed before the watch began.
        watching = False
        try:
            async for changes in awatch(
                self._root, watch_filter=self._matters, yield_on_timeout=True, rust_timeout=500
            ):
                changed = {Path(path) for _, path in changes}
                if not watching or isinstance(self._failure, StoreError) or await self._needs_ingest(changed):
                    await self._ingest()
                await self.announce_changes()
                watching = True
        except (OSError, RuntimeError) as error:
            log.error("cannot follow file changes (%s); run `lore ingest` after each edit", error)

    async def _needs_ingest(self, changed: set[Path]) -> bool:
        """Every write touches the journal, and needs no ingest after it."""
        if changed != {self._root / JOURNAL_FILE}:
            return bool(changed)
        try:
            return await self.run(lambda engine: engine.writer.journal_has_changed())
        except LoreError:
            return True

    def _start_embedding(self) -> None:
        searches = any(name.startswith(("search_lore", "search_images")) for name in self.tools)
        if searches and self._engine and not self._embedding:
            self._embedding = BackgroundEmbedding(self._engine.embedding)
            self._embedding.start()

    def _matters(self, _change: Change, path: str) -> bool:
        parts = Path(path).relative_to(self._root).parts if Path(path).is_relative_to(self._root) else ()
        return Path(path) in self._calendars or not any(part.startswith((".", "lore.db")) for part in parts)

    def _note_failure(self, error: LoreError) -> None:
        """An ingest that the store failed is tried again and again, but told of once."""
        if isinstance(error, NoFolderError):
            self._start_embedding()
        if str(error) != str(self._failure):
            if isinstance(error, NoFolderError) and not (self._root / CONFIG_FILE).is_file():
                log.info("The world's folder is not here, so it is served from the database alone.")
            else:
                log.error("%s", error)
        self._failure = error

    async def _ingest(self) -> None:
        # Plugins keep their calendars in hidden folders, which are otherwise not followed.
        self._calendars = await anyio.to_thread.run_sync(wanted_calendars, self._root)
        try:
            report = await anyio.to_thread.run_sync(
                self._guarded, lambda engine: engine.writer.ingest(), abandon_on_cancel=True
            )
        except LoreError as error:
            self._note_failure(error)
            return
        self._failure = None
        self._start_embedding()
        for problem in report.problems:
            if problem not in self.problems:
                log.warning("%s", problem)
        self.problems = {*report.problems, *report.earlier_warnings}
        if report.read or report.removed:
            log.info("%s", report.summary())
