"""`lore ingest` and `lore embed`."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from lore_engine.cli import options
from lore_engine.cli.open_world import open_world, world_root
from lore_engine.cli.output import print_json, progress_bar, say, warn
from lore_engine.cli.summary import hidden_from_players, print_report
from lore_engine.engine import Engine
from lore_engine.model.semantic import Coverage


def ingest(
    context: typer.Context,
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Files or folders. Default: the whole world.")
    ] = None,
    world: options.World = None,
    as_json: options.Json = False,
) -> None:
    """Bring the store up to date with the world's files."""
    root = world_root(context, world)
    # A path is looked for from here, and then from the world's folder.
    wanted = [
        path.absolute() if path.exists() or Path.cwd().is_relative_to(root) else path for path in paths or ()
    ]
    with closing(Engine(root)) as engine, progress_bar() as progress:
        report = engine.writer.ingest(wanted or None, progress)
        coverage = engine.embedding.keep_up()
        census = None if as_json else engine.writer.census()
        with engine.access.views.snapshot() as snapshot:
            config = snapshot.config
    if census is None:
        print_json(report.as_json() | ({"meaning": coverage.as_json()} if coverage else {}))
    else:
        print_report(report, census)
        for line in hidden_from_players(config, census):
            say(line)
        if coverage:
            say(f"{coverage} {coverage.advice}".strip())
    raise typer.Exit(0 if report.ok else 1)


def embed(context: typer.Context, world: options.World = None, as_json: options.Json = False) -> None:
    """Embed the world's texts, for search by meaning. If it is stopped, the next run goes on from there."""
    with open_world(world_root(context, world)) as engine, progress_bar() as progress:

        def show(so_far: Coverage) -> None:
            if progress:
                progress(str(so_far), so_far.embedded / so_far.texts)

        coverage = engine.embedding.finish(announce=warn, progress=show)
    if as_json:
        print_json(coverage.as_json())
    else:
        say(coverage)
