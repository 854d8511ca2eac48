"""`lore backup` and `lore restore`."""

import os
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from lore_engine.cli import options
from lore_engine.cli.open_world import bring_up_to_date, world_root
from lore_engine.cli.output import print_json, say
from lore_engine.cli.summary import print_problems
from lore_engine.engine import Engine, find_world
from lore_engine.export import restore as restoring
from lore_engine.export.archive import unpack
from lore_engine.export.backup import back_up
from lore_engine.export.staging import scratch_folder
from lore_engine.ingest.disk import names_in
from lore_engine.ingest.folder import resolved
from lore_engine.model.environment import Variable
from lore_engine.model.problem import LoreError


def backup(
    context: typer.Context,
    path: Annotated[Path, typer.Argument(help="The archive to write, such as world.zip.")],
    world: options.World = None,
    as_json: options.Json = False,
) -> None:
    """Save the world's files, journal and tokens in one archive. A server may be running."""
    root = world_root(context, world)
    with closing(Engine(root)) as engine:
        bring_up_to_date(engine, "the backup holds it as it now is, errors and all")
        manifest = back_up(engine.writer, root, path)
    if as_json:
        print_json({"backup": str(path), "files": list(manifest.files), "tokens": len(manifest.tokens)})
    else:
        say(f"Backed up to {path} (files: {len(manifest.files):,}, tokens: {len(manifest.tokens)}).")


def restore(
    context: typer.Context,
    path: Annotated[Path, typer.Argument(help="An archive from `lore backup`.")],
    replace: Annotated[
        bool, typer.Option("--replace", "--force", help="Replace a world that differs, having saved it.")
    ] = False,
    world: options.World = None,
    as_json: options.Json = False,
) -> None:
    """Put a backup into the world's folder, or into a new one. A server may be running."""
    root = _folder_to_restore(world or context.obj)
    with scratch_folder(root) as unpacked:
        manifest = unpack(path.expanduser(), unpacked)
        restoring.check_folder(root, manifest)
        with closing(Engine(root)) as engine:
            report, kept = restoring.restore(engine.writer, root, unpacked, manifest, replace)
    if as_json:
        said = {"world": str(root), "created": manifest.created, "files": list(manifest.files)}
        print_json(said | {"kept": kept and str(kept), "ingest": report.as_json()})
        return
    print_problems(report.problems)
    say(f"Restored the backup of {manifest.created} into {root} (files: {len(manifest.files):,}).")
    if kept:
        say(f"The world that it replaced is saved as {kept}")


def _folder_to_restore(world: Path | None) -> Path:
    """Finds the world's folder, which need not exist yet. An empty folder is never skipped for its parent."""
    if given := world or os.environ.get(Variable.LORE_WORLD):
        return resolved(Path(given))
    here = Path.cwd().resolve()
    try:
        found = find_world(None) if names_in(here) else here
    except LoreError:
        return here
    return found if found.is_dir() else here
