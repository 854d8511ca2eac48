"""`lore open`: from a folder or a manuscript to its wiki in a browser, in one step."""

import logging
import os
import sys
import threading
import webbrowser
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Annotated

import anyio
import typer

from lore_engine.cli import options
from lore_engine.cli.commands.serve import logging_service
from lore_engine.cli.output import say
from lore_engine.engine import Engine
from lore_engine.ingest.folder import resolved
from lore_engine.model.config import CONFIG_FILE
from lore_engine.model.environment import Variable
from lore_engine.model.problem import LoreError
from lore_engine.onboarding.setup import keep_up_secrecy, set_up, world_for
from lore_engine.server.http import free_listener, listen, serve_on
from lore_engine.server.running import LOOPBACK, running_port
from lore_engine.server.service import Service
from lore_engine.server.tickets import FIRST_PAGE, ticket_path
from lore_engine.tools.registry import Toolbox


def open_in_browser(
    context: typer.Context,
    path: Annotated[
        Path | None, typer.Argument(help="A folder, or one manuscript. Default: the current folder.")
    ] = None,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="Default: 8765, or the next that is free.")
    ] = None,
    world: options.World = None,
) -> None:
    """Set a folder or a manuscript up if need be, serve it on this computer, and open it in a browser."""
    root = world_for(resolved(path or world or context.obj or Path(os.environ.get(Variable.LORE_WORLD, ""))))
    _say(f"Opening {root}. The first time, a large world takes a minute.")
    if set_up(root):
        _say(f"Wrote {CONFIG_FILE} there, which says how your files are read. They are not changed.")
    if running := running_port(root):
        _show(_address(root, running), "It is open already, at")
        return
    listener = free_listener() if port is None else listen(LOOPBACK, port)
    service = logging_service(root, Toolbox.of())
    service.files.before_reading = partial(keep_up_secrecy, root)
    logging.getLogger("lore").setLevel(logging.ERROR)  # The pages show the warnings.

    async def serve() -> None:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(_show_when_read, service, listener.getsockname()[1])
            await serve_on(listener, service)
            tasks.cancel_scope.cancel()

    _say("Reading your files. Keep this window open while you use the pages; Ctrl+C stops them.")
    anyio.run(serve)


async def _show_when_read(service: Service, port: int) -> None:
    await service.ready()
    # Some browsers return only when they are closed, and must not keep the server from stopping.
    threading.Thread(target=lambda: _show(_address(service.root, port), "It is open at"), daemon=True).start()


def _address(root: Path, port: int) -> str:
    """The first page, by way of signing in if the world has tokens."""
    try:
        with closing(Engine(root)) as engine:
            needs_token = engine.tokens.are_required()
    except LoreError:  # The page will say what is wrong with the store.
        needs_token = False
    return f"http://{LOOPBACK}:{port}{ticket_path(root) if needs_token else FIRST_PAGE}"


def _show(address: str, lead: str) -> None:
    _say(f"{lead} {address}")
    if not webbrowser.open(address):
        _say("No browser could be started, so copy that address into one.")


def _say(text: str) -> None:
    say(text)
    sys.stdout.flush()
