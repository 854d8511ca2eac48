"""The open world that all of a server's requests share."""

import logging
import re
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import anyio

from lore_engine.engine import Engine
from lore_engine.model.config import CONFIG_FILE, TEMPLATE_FOLDER
from lore_engine.model.problem import LoreError, StoreError, UnknownToolError, ViewerError
from lore_engine.queries.paging import Json
from lore_engine.server.background import BackgroundEmbedding, FileWatcher
from lore_engine.tools.registry import Toolbox
from lore_engine.tools.relevance import always
from lore_engine.writes.dry_run import DryRun

T = TypeVar("T")

log = logging.getLogger("lore")

_MOST_WRITERS = 4
"""Writes run one at a time. Too many waiting would use up the threads and connections that reads need."""
_POINT_CALLS = ("was_true_at", "entity_context", "state_at", "open_nodes", "search_nodes")
"""Quick calls. A thread adds half to their time, so with only one client they run on the event loop."""
_LONGEST_WAIT_TO_LIST = 5
"""In seconds, for the first ingest. A client gives up on a server that is slow to list its tools."""
_STORIES = re.compile(rb"\b(?:chapters|sessions) *:")


class InternalError(LoreError):
    """Raised in place of an unexpected exception, whose text could hold a secret and goes only to the log."""


class Service:
    """Opens a world in the background, keeps it up to date, and runs calls on it in threads."""

    def __init__(self, root: Path, tools: Toolbox) -> None:
        self.tools = tools
        self.has_one_client = False
        self._unthreaded: set[str] = set()
        self.files = FileWatcher(root, self._with_engine)
        self.root = root
        self._engine: Engine | None = None
        self._embedding: BackgroundEmbedding | None = None
        self._opening = threading.Lock()
        self._wanted, self._ready = anyio.Event(), anyio.Event()
        self.listeners: list[Callable[[], Awaitable[None]]] = []
        self.generation = -1
        """The store's, when it was last looked at. It rises with every write."""
        self._locking_tools = _locking_tools(tools)
        self._writers = anyio.CapacityLimiter(_MOST_WRITERS)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._keep_up)
            yield
            tasks.cancel_scope.cancel()
        if self._embedding:
            self._embedding.stop()
        if self._engine:
            self._engine.close()

    async def call(self, tools: Toolbox, name: str, arguments: Mapping[str, Any]) -> Json:
        def work(engine: Engine) -> Json:
            return engine.call(tools, name, arguments)

        if name in self._unthreaded:
            return self._with_engine(work)
        answer = await self.run(work, name in self._locking_tools)
        if self.has_one_client and name in _POINT_CALLS:  # Whatever a first call sets up is now done.
            self._unthreaded.add(name)
        return answer

    async def listed(self, tools: Toolbox) -> Toolbox:
        """Returns the tools that the caller's world has something for, or all of them if that cannot be told."""
        if not (self._ready.is_set() or _may_add_tools(self.root)):
            if any(tool.listed_if is not always for tool in tools.values()):
                with anyio.move_on_after(_LONGEST_WAIT_TO_LIST):
                    await self.ready()
            if not self._ready.is_set():
                return tools
        try:
            return await self.run(lambda engine: engine.listed(tools))
        except LoreError:  # Each call will say what is wrong.
            return tools

    async def announce_changes(self) -> None:
        """Has the listeners look for changes to the tools, whichever process made them."""
        with suppress(LoreError):
            generation = await self.run(lambda engine: engine.embedding.generation())
            if generation != self.generation:
                self.generation = generation
                self._locking_tools = _locking_tools(
                    await self.run(lambda engine: engine.offered(self.tools))
                )
        for listener in self.listeners:
            await listener()

    async def ready(self) -> None:
        """Waits for the first ingest."""
        if not self._ready.is_set():
            self._wanted.set()
            await self._ready.wait()

    async def run(self, work: Callable[[Engine], T], writes: bool = False) -> T:
        """Waits for the first ingest, then works in a thread. Raises only `LoreError`."""
        await self.ready()
        return await anyio.to_thread.run_sync(
            self._with_engine, work, limiter=self._writers if writes else None
        )

    async def run_now(self, work: Callable[[Engine], T]) -> T:
        """Works in a thread, without waiting for the first ingest."""
        return await anyio.to_thread.run_sync(self._with_engine, work)

    def _with_engine(self, work: Callable[[Engine], T]) -> T:
        try:
            with self._opening:
                self._engine = self._engine or Engine(self.root)
            return work(self._engine)
        except LoreError:
            raise
        except Exception:
            log.exception("internal error")
            raise InternalError("the engine failed on this call; the server's log has the details") from None

    async def _keep_up(self) -> None:
        # An ingest would compete with the handshake, so it gives that a moment unless a call comes first.
        with anyio.move_on_after(0.2):
            await self._wanted.wait()
        await self.files.ingest()
        self._ready.set()
        await self._follow_store()
        await self.files.follow(then=self._follow_store)

    async def _follow_store(self) -> None:
        if self._engine and not (self._embedding or self.files.store_failed) and self._offers_search:
            self._embedding = BackgroundEmbedding(self._engine.embedding)
            self._embedding.start()
        await self.announce_changes()

    @property
    def _offers_search(self) -> bool:
        return any(name.startswith(("search_lore", "search_images")) for name in self.tools)


def _may_add_tools(root: Path) -> bool:
    """Whether a world that has not been read yet looks as if it has templates or scenes."""
    try:
        return (root / TEMPLATE_FOLDER).is_dir() or bool(_STORIES.search((root / CONFIG_FILE).read_bytes()))
    except OSError:
        return not root.is_dir()


def _locking_tools(tools: Toolbox) -> set[str]:
    """Returns the names of the tools that take the write lock, if only for a dry run."""
    return {tool.name for tool in tools.values() if tool.writes or DryRun in tool.needs}


def status_of(error: LoreError, otherwise: int) -> int:
    """Returns the HTTP status for an error."""
    statuses = {ViewerError: 403, UnknownToolError: 404, InternalError: 500, StoreError: 503}
    return next((status for kind, status in statuses.items() if isinstance(error, kind)), otherwise)
