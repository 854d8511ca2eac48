"""The options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

from lore_engine.model.environment import Variable
from lore_engine.model.problem import BadCallError
from lore_engine.model.secrecy import Viewer

World = Annotated[
    Path | None,
    typer.Option(
        "--world", help="The world's folder. Default: LORE_WORLD, else the nearest with a lore.yaml."
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Tools = Annotated[
    str | None,
    typer.Option(
        "--tools",
        envvar=Variable.LORE_TOOLS.value,
        help="Tool groups, with commas between. Default: all but memory.",
    ),
]
As = Annotated[str | None, typer.Option("--as", help="See only what this character or group knows.")]
At = Annotated[str | None, typer.Option("--at", help="The character's time. Default: the world's now.")]
Tier = Annotated[str | None, typer.Option("--tier", help="See only what this tier may know.")]
Upto = Annotated[
    str | None, typer.Option("--upto", help="See only what a reader has been told by the end of this scene.")
]
Author = Annotated[bool, typer.Option("--author", help="See everything.")]


def viewer_from(
    character: str | None, at: str | None, tier: str | None, upto: str | None, author: bool
) -> Viewer:
    viewer = Viewer(character, at, tier, upto)
    if author and not viewer.is_author:
        raise BadCallError("--author cannot be combined with --as, --tier or --upto; give only one of them")
    return viewer
