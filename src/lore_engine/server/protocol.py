"""The SDK's server, set up as every transport has it. It knows nothing of the engine, so it is quick to import."""

from collections.abc import Awaitable, Callable, Mapping
from importlib.metadata import version
from typing import Any

from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.server.lowlevel import NotificationOptions, Server
from mcp.server.models import InitializationOptions

Context = ServerRequestContext[Any]
Handler = Callable[[Context, Any], Awaitable[Any]]


class _ServerWithChangingLists(Server[Any]):
    def create_initialization_options(self, *_: Any, **__: Any) -> InitializationOptions:
        changing = NotificationOptions(prompts_changed=True, resources_changed=True, tools_changed=True)
        return super().create_initialization_options(changing)


def server_with(handlers: Mapping[str, Any], instructions: Callable[[Context], str | None]) -> Server[Any]:
    """Builds a server. Each handler is under the name of its argument to the SDK's `Server`."""

    async def instruct(ctx: Context, call_next: CallNext) -> HandlerResult:
        """A token may have fewer tools than the server, and is not told of the others."""
        result = await call_next(ctx)
        if ctx.method in ("initialize", "server/discover") and isinstance(result, dict):
            result.pop("instructions", None)
            if own := instructions(ctx):
                result["instructions"] = own
        return result

    server = _ServerWithChangingLists(
        "lore-engine", version=version("lore-engine"), get_tool_input_schema=lambda _name: None, **handlers
    )
    # This replaces the SDK's default, which would hand each call to any telemetry exporter installed.
    server.middleware[:] = [instruct]
    return server
