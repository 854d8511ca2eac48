"""Tells each MCP client when its own list of tools has changed.

A notice that another viewer's list has changed would tell a player that something hidden had.
"""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import anyio
import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.session import ServerSession
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler
from mcp.shared.subscriptions import ToolsListChanged
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from lore_engine.model.problem import LoreError
from lore_engine.queries.paging import as_text
from lore_engine.server.service import Service
from lore_engine.tools.registry import Toolbox

_MOST_SESSIONS = 1000


@dataclass
class _Watch:
    """The clients that have the same rights, and so the same list."""

    tools: Toolbox
    shown: set[int] = field(default_factory=set)
    """The digests of the lists that they may be holding."""
    checked: int | None = None
    """The store's generation when those were last compared with the true list."""
    subscribers: int = 0

    def __post_init__(self) -> None:
        self.bus = InMemorySubscriptionBus()
        self.listen = ListenHandler(self.bus)

    def show(self, listed: Toolbox) -> None:
        self.shown.add(_digest(listed))
        self.checked = None


class ToolChanges:
    """Notifies newer clients through their subscription, and older ones through their session."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._watches: dict[Hashable, _Watch] = {}
        self._sessions: dict[str, tuple[ServerSession, Hashable]] = {}
        service.listeners.append(self._announce)

    def remember(self, context: ServerRequestContext[Any], tools: Toolbox, listed: Toolbox) -> None:
        """Notes the list that a client has been given."""
        name = context.request.headers.get("mcp-session-id") if context.request is not None else "stdio"
        if name and context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
            self._sessions.pop(name, None)
            self._sessions[name] = context.session, _rights(tools)
            if len(self._sessions) > _MOST_SESSIONS:
                del self._sessions[next(iter(self._sessions))]
        self._watch(tools).show(listed)

    async def listen(
        self,
        context: ServerRequestContext[Any],
        tools: Toolbox,
        params: types.SubscriptionsListenRequestParams,
    ) -> types.SubscriptionsListenResult:
        watch = self._watch(tools)
        watch.subscribers += 1
        try:
            if not watch.shown:
                watch.show(await self._service.listed(tools))
            return await watch.listen(context, params)
        finally:
            watch.subscribers -= 1

    def _watch(self, tools: Toolbox) -> _Watch:
        return self._watches.setdefault(_rights(tools), _Watch(tools))

    async def _announce(self) -> None:
        in_session = {rights for _, rights in self._sessions.values()}
        for rights, watch in list(self._watches.items()):
            if (watch.subscribers or rights in in_session) and await self._has_changed(watch):
                await watch.bus.publish(ToolsListChanged())
                async with anyio.create_task_group() as tasks:
                    for session, own in self._sessions.values():
                        if own == rights:
                            tasks.start_soon(_notify, session)

    async def _has_changed(self, watch: _Watch) -> bool:
        if watch.checked == self._service.generation:
            return False
        watch.checked = self._service.generation
        try:
            current = {_digest(await self._service.run(lambda engine: engine.listed(watch.tools)))}
        except LoreError:  # They keep the list that they have until the world can be read again.
            return False
        shown, watch.shown = watch.shown, current
        return not shown <= current


def _rights(tools: Toolbox) -> Hashable:
    return tools.viewer, tools.groups, tools.writes


def _digest(listed: Toolbox) -> int:
    return hash(as_text([(one.name, one.description, one.schema, one.effect) for one in listed.values()]))


async def _notify(session: ServerSession) -> None:
    """Notifies one client, briefly: one that has gone or stopped reading must not hold up the others."""
    with anyio.move_on_after(1), suppress(anyio.ClosedResourceError, anyio.BrokenResourceError):
        await session.send_tool_list_changed()
