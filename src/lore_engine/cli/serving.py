"""Serving a world, and connecting a client to it."""

import logging
import shlex
import sys
from pathlib import Path
from typing import Annotated

import anyio
import typer

from lore_engine.cli.options import JsonOption, ToolsOption, WorldOption, world_root
from lore_engine.cli.output import complain, harmless, print_json
from lore_engine.model.names import slug, unknown
from lore_engine.model.problem import BadCallError
from lore_engine.server.service import Service
from lore_engine.tools.registry import Toolbox

_CLIENTS = {
    "claude-desktop": "Add this to claude_desktop_config.json (Settings > Developer > Edit Config), then restart:",
    "claude-code": "Save this as .mcp.json in your project, or run: claude mcp add lore -- {command}",
    "cursor": "Add this to .cursor/mcp.json in your project, or to ~/.cursor/mcp.json:",
    "vscode": "Add this to .vscode/mcp.json in your workspace:",
}


def mcp(context: typer.Context, groups: ToolsOption = None, world: WorldOption = None) -> None:
    """Serve MCP on standard input and output, following the world's files."""
    # The SDK takes longer to import than the other commands take to run.
    from lore_engine.server.mcp import serve_stdio

    anyio.run(serve_stdio, _service(world_root(context, world), groups))


def serve(
    context: typer.Context,
    host: Annotated[str, typer.Option(help="A loopback address.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8765,
    groups: ToolsOption = None,
    world: WorldOption = None,
) -> None:
    """Serve MCP and REST over HTTP, following the world's files."""
    from lore_engine.server.http import serve_http

    anyio.run(serve_http, _service(world_root(context, world), groups), host, port)


def connect(
    context: typer.Context,
    client: Annotated[str, typer.Argument(help=f"One of: {', '.join(_CLIENTS)}.")],
    groups: ToolsOption = None,
    world: WorldOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print the configuration that connects an MCP client to this world."""
    chosen = slug(client).replace("_", "-").replace("vs-code", "vscode")
    if chosen not in _CLIENTS:
        raise BadCallError(unknown("client", client, _CLIENTS))
    Toolbox.of(groups)
    command, *args = mcp_command(world_root(context, world)) + (["--tools", groups] if groups else [])
    entry = {"command": command, "args": args}
    if not as_json:
        complain(_CLIENTS[chosen].format(command=shlex.join([command, *args])))
    print_json(
        {"servers": {"lore": {"type": "stdio"} | entry}}
        if chosen == "vscode"
        else {"mcpServers": {"lore": entry}}
    )


def mcp_command(root: Path) -> list[str]:
    """Clients start servers without the user's PATH, and from any folder."""
    return [sys.executable, "-P", "-m", "lore_engine", "mcp", "--world", str(root)]


class _Harmless(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return harmless(super().format(record))


def _service(root: Path, groups: str | None) -> Service:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Harmless())
    logging.basicConfig(handlers=[handler])
    logging.getLogger("lore").setLevel(logging.INFO)
    return Service(root, Toolbox.of(groups))
