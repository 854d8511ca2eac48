"""`lore serve`, and the service that the other servers share with it."""

import logging
import sys
from pathlib import Path
from typing import Annotated

import anyio
import typer

from lore_engine.cli import options
from lore_engine.cli.open_world import check_viewer, world_root
from lore_engine.cli.output import printable
from lore_engine.model.secrecy import Viewer
from lore_engine.server.one_client import OneClient
from lore_engine.server.service import Service
from lore_engine.tools.registry import Toolbox


def open_for_one_client(
    context: typer.Context, world: Path | None, viewer: Viewer, groups: str | None
) -> OneClient:
    root = world_root(context, world)
    client = OneClient(logging_service(root, Toolbox.of(groups, check_viewer(root, viewer))))
    client.keep_greeting(groups)
    return client


def serve(
    context: typer.Context,
    host: Annotated[str, typer.Option(help="Any but a loopback address needs tokens.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8765,
    allow_host: Annotated[list[str] | None, typer.Option(help="A name that a proxy serves it under.")] = None,
    upto: options.Upto = None,
    groups: options.Tools = None,
    world: options.World = None,
) -> None:
    """Serve the web pages, MCP and REST over HTTP, following the world's files."""
    # The pages and their libraries would slow the start of `lore mcp`.
    from lore_engine.server.http import serve_http

    root = world_root(context, world)
    service = logging_service(root, Toolbox.of(groups, check_viewer(root, Viewer(upto=upto))))
    anyio.run(serve_http, service, host, port, allow_host or [])


class _PrintableFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


def logging_service(root: Path, tools: Toolbox, kind: type[Service] = Service) -> Service:
    """Returns the service for a world, having sent the log to standard error."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_PrintableFormatter())
    logging.basicConfig(handlers=[handler])
    logging.getLogger("lore").setLevel(logging.INFO)
    return kind(root, tools)
