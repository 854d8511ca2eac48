"""Readying a world for search by meaning."""

import typer

from lore_engine.cli.asking import opened
from lore_engine.cli.options import JsonOption, WorldOption, world_root
from lore_engine.cli.output import complain, print_json, progress_bar, say
from lore_engine.model.meaning import Coverage


def embed(context: typer.Context, world: WorldOption = None, as_json: JsonOption = False) -> None:
    """Embed the world's texts, for search by meaning. If it is stopped, the next run goes on from there."""
    with opened(world_root(context, world)) as engine, progress_bar() as progress:

        def show(so_far: Coverage) -> None:
            if progress:
                progress(str(so_far), so_far.embedded / so_far.texts)

        coverage = engine.embedding.finish(announce=complain, progress=show)
    if as_json:
        print_json(coverage.as_json())
    else:
        say(coverage)
