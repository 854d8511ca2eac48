"""Options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

from lore_engine.engine import find_world

WorldOption = Annotated[
    Path | None,
    typer.Option(
        "--world", help="The world's folder. Default: LORE_WORLD, else the nearest with a lore.yaml."
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
ToolsOption = Annotated[
    str | None,
    typer.Option("--tools", envvar="LORE_TOOLS", help="Tool groups, with commas between. Default: all."),
]


def world_root(context: typer.Context, world: Path | None) -> Path:
    """--world may stand before the command or after it."""
    return find_world(world or context.obj)
