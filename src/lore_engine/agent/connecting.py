"""Starting an MCP server, and finding out what it offers."""

import os
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from mcp import Client, MCPError, StdioServerParameters, stdio_client

from lore_engine.agent.toolkit import Toolkit
from lore_engine.inference.llm import PREFIX
from lore_engine.model.problem import LoreError


@asynccontextmanager
async def connected(command: Sequence[str], may_write: bool) -> AsyncIterator[Toolkit]:
    # The server needs the settings of its store and its images, but never the LLM's key.
    environment = {name: value for name, value in os.environ.items() if not name.startswith(PREFIX)}
    server = StdioServerParameters(command=command[0], args=list(command[1:]), env=environment)
    try:
        async with Client(stdio_client(server, sys.stderr)) as client:
            yield await Toolkit.discover(client, may_write)
    except (ExceptionGroup, MCPError) as raised:
        # The client's task groups wrap whatever passes through them.
        error: Exception = raised
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, MCPError):
            raise LoreError(f"the world's server stopped ({error.message}); try `lore ingest`") from None
        raise error from None
