"""Tells each MCP client when its own list of tools, prompts or resources has changed.

A notice that another viewer's list has changed would tell a player that something hidden had.
"""

from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import anyio
import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.session import ServerSession
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler
from mcp.shared.subscriptions import PromptsListChanged, ResourcesListChanged, ServerEvent, ToolsListChanged
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from lore_engine.engine import Engine
from lore_engine.model.names import key_of
from lore_engine.model.problem import LoreError
from lore_engine.queries.paging import as_text
from lore_engine.server import prompts, resources
from lore_engine.server.service import Service
from lore_engine.tools.registry import Toolbox

_MOST_SESSIONS = 1000


class Listing(NamedTuple):
    """One of the lists that a client keeps: its notice in each protocol, and its digest as it now stands."""

    event: ServerEvent
    send: Callable[[ServerSession], Awaitable[None]]
    digest: Callable[[Engine, Toolbox], int]


def tools_digest(listed: Toolbox) -> int:
    return key_of(as_text([(one.name, one.description, one.schema, one.effect) for one in listed.values()]))


def prompts_digest(listed: Toolbox) -> int:
    return hash(tuple(prompt.name for prompt in prompts.listed(listed)))


def _resources_digest(engine: Engine, tools: Toolbox) -> int:
    with engine.snapshot(tools) as snapshot:
        return resources.digest(snapshot, tools)


TOOLS = Listing(
    ToolsListChanged(),
    ServerSession.send_tool_list_changed,
    lambda engine, tools: tools_digest(engine.listed(tools)),
)
PROMPTS = Listing(
    PromptsListChanged(),
    ServerSession.send_prompt_list_changed,
    lambda engine, tools: prompts_digest(engine.listed(tools)),
)
RESOURCES = Listing(ResourcesListChanged(), ServerSession.send_resource_list_changed, _resources_digest)


@dataclass
class _Watch:
    """The clients that have the same rights, and so the same lists."""

    tools: Toolbox
    shown: dict[Listing, set[int]] = field(default_factory=dict)
    """The digests of the lists that they may be holding."""
    checked: int | None = None
    """The store's generation when those were last compared with the true lists."""
    subscribers: int = 0

    def __post_init__(self) -> None:
        self.bus = InMemorySubscriptionBus()
        self.listen = ListenHandler(self.bus)

    def show(self, listing: Listing, digest: int) -> None:
        self.shown.setdefault(listing, set()).add(digest)
        self.checked = None


class ListChanges:
    """Notifies newer clients through their subscription, and older ones through their session."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._watches: dict[Hashable, _Watch] = {}
        self._sessions: dict[str, tuple[ServerSession, Hashable]] = {}
        service.listeners.append(self._announce)

    def remember(
        self, context: ServerRequestContext[Any], tools: Toolbox, listing: Listing, digest: int
    ) -> None:
        """Notes a list that a client has been given."""
        name = context.request.headers.get("mcp-session-id") if context.request is not None else "stdio"
        if name and context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
            self._sessions.pop(name, None)
            self._sessions[name] = context.session, _rights(tools)
            if len(self._sessions) > _MOST_SESSIONS:
                del self._sessions[next(iter(self._sessions))]
        self._watch(tools).show(listing, digest)

    async def listen(
        self,
        context: ServerRequestContext[Any],
        tools: Toolbox,
        params: types.SubscriptionsListenRequestParams,
    ) -> types.SubscriptionsListenResult:
        watch = self._watch(tools)
        watch.subscribers += 1
        try:
            if TOOLS not in watch.shown:
                watch.show(TOOLS, tools_digest(await self._service.listed(tools)))
            return await watch.listen(context, params)
        finally:
            watch.subscribers -= 1

    def _watch(self, tools: Toolbox) -> _Watch:
        return self._watches.setdefault(_rights(tools), _Watch(tools))

    async def _announce(self) -> None:
        in_session = {rights for _, rights in self._sessions.values()}
        for rights, watch in list(self._watches.items()):
            if not (watch.subscribers or rights in in_session) or watch.checked == self._service.generation:
                continue
            watch.checked = self._service.generation
            for listing in list(watch.shown):
                if await self._has_changed(watch, listing):
                    await watch.bus.publish(listing.event)
                    async with anyio.create_task_group() as tasks:
                        for session, own in self._sessions.values():
                            if own == rights:
                                tasks.start_soon(_notify, session, listing)

    async def _has_changed(self, watch: _Watch, listing: Listing) -> bool:
        try:
            current = {await self._service.run(lambda engine: listing.digest(engine, watch.tools))}
        except LoreError:  # They keep the list that they have until the world can be read again.
            return False
        shown, watch.shown[listing] = watch.shown[listing], current
        return not shown <= current


def _rights(tools: Toolbox) -> Hashable:
    return tools.viewer, tools.groups, tools.writes


async def _notify(session: ServerSession, listing: Listing) -> None:
    """Notifies one client, briefly: one that has gone or stopped reading must not hold up the others."""
    with anyio.move_on_after(1), suppress(anyio.ClosedResourceError, anyio.BrokenResourceError):
        await listing.send(session)
