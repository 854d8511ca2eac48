"""Serves a saved greeting at once, and loads the engine behind it. Loading takes half as long again as the SDK does."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any

import anyio
import mcp_types as types

from lore_engine.server.greeting import Greeting
from lore_engine.server.protocol import Context, Handler, server_with
from lore_engine.server.stdio import serve_on_stdio

if TYPE_CHECKING:
    from lore_engine.server.one_client import OneClient

_HANDSHAKE_SECONDS = 0.2
"""Loading would compete with the handshake, so it waits this long, unless a request needs the engine."""


class EarlyStart:
    """Stands before a `OneClient` that `load` makes, and hands it every request but the first lists of tools."""

    def __init__(self, greeting: Greeting, load: Callable[[], "OneClient"]) -> None:
        self._greeting, self._load = greeting, load
        self._greeted: Context | None = None
        self._handlers: dict[str, Handler] = {}
        self._wanted, self._loaded, self._closed = anyio.Event(), anyio.Event(), anyio.Event()

    async def serve(self) -> None:
        handlers = {name: self._forwarding(name) for name in self._greeting.handlers}
        server = server_with(handlers, lambda _: self._greeting.instructions)
        await serve_on_stdio(server, self._running())

    def _forwarding(self, name: str) -> Handler:
        async def handle(context: Context, params: Any) -> Any:
            if not self._loaded.is_set():
                if name == "on_list_tools":
                    self._greeted = context
                    return types.ListToolsResult.model_validate({"tools": self._greeting.tools})
                self._wanted.set()
                await self._loaded.wait()
            return await self._handlers[name](context, params)

        return handle

    @asynccontextmanager
    async def _running(self) -> AsyncIterator[None]:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._run_engine)
            yield
            self._closed.set()
            self._wanted.set()

    async def _run_engine(self) -> None:
        with anyio.move_on_after(_HANDSHAKE_SECONDS):
            await self._wanted.wait()
        if self._closed.is_set():
            return
        client = await anyio.to_thread.run_sync(self._load)
        if self._greeted:
            client.was_greeted(self._greeted, self._greeting)
        async with client.service.running():
            self._handlers = client.handlers
            self._loaded.set()
            await self._closed.wait()
