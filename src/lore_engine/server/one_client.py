"""A service with its one client on standard input and output. For the author, it keeps a greeting saved."""

import json
import time
from contextlib import suppress

from lore_engine.engine import Engine
from lore_engine.ingest.original import original_of
from lore_engine.model.problem import LoreError
from lore_engine.server.greeting import GREETING_FILE, Greeting, basis_of, saved_greeting
from lore_engine.server.instructions import instructions_for
from lore_engine.server.list_changes import TOOLS, ListChanges, tools_digest
from lore_engine.server.mcp import mcp_handlers
from lore_engine.server.protocol import Context, server_with
from lore_engine.server.service import Service
from lore_engine.server.stdio import serve_on_stdio
from lore_engine.server.tool_list import described
from lore_engine.writes.local_files import write_local

QUIET_SECONDS = 10
"""A greeting is saved again once there has been no write for this long, so that no write pays for it."""


class OneClient:
    """The handlers of a service for the client that started it."""

    def __init__(self, service: Service) -> None:
        service.has_one_client = True
        self.service = service
        self._changes = ListChanges(service)
        self.handlers = mcp_handlers(service, lambda _: service.tools, self._changes)
        self._generation: int | None = None
        self._due: float | None = 0

    async def serve(self) -> None:
        server = server_with(self.handlers, lambda _: instructions_for(self.service.tools))
        await serve_on_stdio(server, self.service.running())

    def was_greeted(self, context: Context, greeting: Greeting) -> None:
        """Notes the list that the client holds, so that it is told if the true one differs."""
        self._changes.remember(context, self.service.tools, TOOLS, greeting.digest)

    def keep_greeting(self, groups: str | None) -> None:
        """Keeps a greeting saved for the next start with these groups, if the viewer is the author."""

        async def save_if_due() -> None:
            if self._generation not in (None, self.service.generation):
                self._due = time.monotonic() + QUIET_SECONDS
            self._generation = self.service.generation
            if self._due is not None and self._due <= time.monotonic():
                self._due = None
                with suppress(LoreError):  # The next start is then slower, and no less right.
                    await self.service.run(lambda engine: self._save(engine, groups))

        if self.service.tools.viewer.is_author:
            self.service.listeners.append(save_if_due)

    def _save(self, engine: Engine, groups: str | None) -> None:
        root, tools = engine.root, self.service.tools
        # A manuscript beside the folder, or a plugin's calendar, could change without changing the basis.
        if original_of(root) or engine.freshness.calendars:
            return
        if basis := basis_of(root, groups):  # It predates the reading, so that a change meanwhile voids it.
            engine.freshness.catch_up()
            if engine.freshness.is_settling:  # A changed template may not be in force yet.
                return
            listed = engine.listed(tools)
            entries = [
                one.model_dump(mode="json", by_alias=True, exclude_none=True)
                for one in described(listed.values())
            ]
            greeting = Greeting(
                basis, list(self.handlers), instructions_for(tools), entries, tools_digest(listed)
            )
            if greeting != saved_greeting(root, groups):
                with suppress(OSError):
                    write_local(root, GREETING_FILE.name, json.dumps(greeting._asdict()))
