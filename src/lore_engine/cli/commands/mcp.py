"""`lore mcp`. It imports no engine, so that a client can be greeted before that is loaded."""

import gc
from pathlib import Path
from typing import TYPE_CHECKING

import anyio
import typer

from lore_engine.cli import options
from lore_engine.model.environment import Variable
from lore_engine.server.early_start import EarlyStart
from lore_engine.server.greeting import saved_greeting

if TYPE_CHECKING:
    from lore_engine.server.one_client import OneClient


def mcp(
    context: typer.Context,
    character: options.As = None,
    at: options.At = None,
    tier: options.Tier = None,
    upto: options.Upto = None,
    author: options.Author = False,
    groups: options.Tools = None,
    world: options.World = None,
) -> None:
    """Serve MCP on standard input and output, following the world's files."""
    viewer = options.viewer_from(character, at, tier, upto, author)

    def load() -> "OneClient":
        gc.disable()  # As the entry point does for its own imports.
        from lore_engine.cli.commands.serve import open_for_one_client

        gc.freeze()
        gc.enable()
        return open_for_one_client(context, world, viewer, groups)

    folder = world or context.obj or Variable.LORE_WORLD.text
    greeting = saved_greeting(Path(folder), groups) if folder and viewer.is_author else None
    anyio.run((EarlyStart(greeting, load) if greeting else load()).serve)
