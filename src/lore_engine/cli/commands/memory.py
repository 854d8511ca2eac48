"""`lore memory`: a replacement for the reference MCP memory server."""

import os
from pathlib import Path

import anyio
import typer

from lore_engine.cli.commands.serve import logging_service
from lore_engine.cli.output import warn
from lore_engine.model.environment import Variable
from lore_engine.server.memory_service import MemoryService
from lore_engine.server.one_client import OneClient
from lore_engine.tools.memory import GROUP
from lore_engine.tools.registry import Toolbox
from lore_engine.writes.memory_file import world_beside


def memory() -> None:
    """Serve the nine memory tools on standard input and output, from the file at MEMORY_FILE_PATH."""
    given = Variable.MEMORY_FILE_PATH.text
    file = Path(given).expanduser().absolute() if given else Path(typer.get_app_dir("lore"), "memory.jsonl")
    root = world_beside(file, warn)
    # These belong to another world.
    for name in (Variable.LORE_DATABASE_URL, Variable.LORE_DATABASE_REPLICA_URL):
        os.environ.pop(name, None)
    warn(f"The memory is kept in {root}")
    if not file.exists():
        warn(f"There is no {file} to import. If you have a memory, set MEMORY_FILE_PATH to its full path.")
    anyio.run(OneClient(logging_service(root, Toolbox.of(GROUP), MemoryService)).serve)
