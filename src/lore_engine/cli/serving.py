"""Serving a world, and connecting a client to it."""

import logging
import shlex
import sys
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

import anyio
import typer

from lore_engine.cli.options import (
    AsOption,
    AtOption,
    AuthorOption,
    JsonOption,
    TierOption,
    ToolsOption,
    WorldOption,
    viewer_from,
    world_root,
)
from lore_engine.cli.output import complain, harmless, print_json
from lore_engine.cli.summary import print_problems
from lore_engine.engine import Engine
from lore_engine.model.names import slug, unknown
from lore_engine.model.problem import BadCallError, ViewerError
from lore_engine.model.viewer import Viewer
from lore_engine.server.service import Service
from lore_engine.tools.registry import Toolbox

_CLIENTS = {
    "claude-desktop": "Add this to claude_desktop_config.json (Settings > Developer > Edit Config), then restart:",
    "claude-code": "Save this as .mcp.json in your project, or run: claude mcp add lore -- {command}",
    "cursor": "Add this to .cursor/mcp.json in your project, or to ~/.cursor/mcp.json:",
    "vscode": "Add this to .vscode/mcp.json in your workspace:",
}


def mcp(
    context: typer.Context,
    character: AsOption = None,
    at: AtOption = None,
    tier: TierOption = None,
    author: AuthorOption = False,
    groups: ToolsOption = None,
    world: WorldOption = None,
) -> None:
    """Serve MCP on standard input and output, following the world's files."""
    root = world_root(context, world)
    service = logging_service(
        root, Toolbox.of(groups, _checked(root, viewer_from(character, at, tier, author)))
    )
    # The SDK takes longer to import than the other commands take to run.
    from lore_engine.server.stdio import serve_stdio

    anyio.run(serve_stdio, service)


def serve(
    context: typer.Context,
    host: Annotated[str, typer.Option(help="Any but a loopback address needs tokens.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8765,
    allow_host: Annotated[list[str] | None, typer.Option(help="A name that a proxy serves it under.")] = None,
    groups: ToolsOption = None,
    world: WorldOption = None,
) -> None:
    """Serve the web pages, MCP and REST over HTTP, following the world's files."""
    from lore_engine.server.http import serve_http

    anyio.run(
        serve_http,
        logging_service(world_root(context, world), Toolbox.of(groups)),
        host,
        port,
        allow_host or [],
    )


def connect(
    context: typer.Context,
    client: Annotated[str, typer.Argument(help=f"One of: {', '.join(_CLIENTS)}.")],
    character: AsOption = None,
    at: AtOption = None,
    tier: TierOption = None,
    author: AuthorOption = False,
    groups: ToolsOption = None,
    world: WorldOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print the configuration that connects an MCP client to this world."""
    chosen = slug(client).replace("_", "-").replace("vs-code", "vscode")
    if chosen not in _CLIENTS:
        raise BadCallError(unknown("client", client, _CLIENTS))
    command, *args = launch_command(
        world_root(context, world), viewer_from(character, at, tier, author), groups
    )
    entry = {"command": command, "args": args}
    if not as_json:
        complain(_CLIENTS[chosen].format(command=shlex.join([command, *args])))
    print_json(
        {"servers": {"lore": {"type": "stdio"} | entry}}
        if chosen == "vscode"
        else {"mcpServers": {"lore": entry}}
    )


def launch_command(root: Path, viewer: Viewer, groups: str | None) -> list[str]:
    """The command that serves one viewer. What it would refuse is refused here, where the user can see."""
    Toolbox.of(groups)
    viewer = _checked(root, viewer)
    options = {"--tools": groups, "--as": viewer.character, "--at": viewer.at, "--tier": viewer.tier}
    return mcp_command(root) + [word for pair in options.items() if pair[1] for word in map(str, pair)]


def _checked(root: Path, viewer: Viewer) -> Viewer:
    """An unknown viewer is refused before anything is served. The files are read first only if need be."""
    if viewer.is_author:
        return viewer
    with closing(Engine(root)) as engine:
        with suppress(ViewerError):
            if engine.writer.has_ingested():
                return engine.access.views.settled(viewer)
        print_problems(engine.writer.ingest().problems)
        return engine.access.views.settled(viewer)


def mcp_command(root: Path) -> list[str]:
    """Clients start servers without the user's PATH, and from any folder."""
    world = ["--world", str(root)] if root.is_dir() else []
    return [sys.executable, "-P", "-m", "lore_engine", "mcp", *world]


class _Harmless(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return harmless(super().format(record))


def logging_service(root: Path, tools: Toolbox) -> Service:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Harmless())
    logging.basicConfig(handlers=[handler])
    logging.getLogger("lore").setLevel(logging.INFO)
    return Service(root, tools)
