"""Exports, backups and restoring."""

import os
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from lore_engine.cli.asking import settled
from lore_engine.cli.options import (
    AsOption,
    AtOption,
    AuthorOption,
    JsonOption,
    TierOption,
    WorldOption,
    viewer_from,
    world_root,
)
from lore_engine.cli.output import complain, print_json, progress_bar, say
from lore_engine.cli.summary import print_problems
from lore_engine.engine import Engine, find_world
from lore_engine.ingest.origin import NoFolderError
from lore_engine.model.problem import BadCallError, LoreError

_MOST_LISTED = 200


def export(
    context: typer.Context,
    name: Annotated[str, typer.Option("--format", help="yaml, memory, graphml, lorebook or site.")],
    out: Annotated[
        Path | None,
        typer.Option(help="The file to write; a new folder for a site, or for yaml without .yaml."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List what would go out; write nothing.")
    ] = False,
    character: AsOption = None,
    at: AtOption = None,
    tier: TierOption = None,
    author: AuthorOption = False,
    world: WorldOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write out the world, or the part of it that a character or a tier may know."""
    from lore_engine.export import destination
    from lore_engine.export.extract import Extract
    from lore_engine.export.registry import exporter_for

    exporter, viewer = exporter_for(name), viewer_from(character, at, tier, author)
    if exporter.needs_viewer and viewer.is_author and not author:
        raise BadCallError(f"a {name} must name its viewer: --as CHARACTER, --tier TIER or --author")
    if out is None and not dry_run:
        raise BadCallError("say where to write it with --out, or add --dry-run")
    root = world_root(context, world)
    with closing(Engine(root)) as engine:
        # A secret that was marked a minute ago must not go out for want of an ingest.
        bring_up_to_date(engine, "it is exported as it was last read")
        engine.ensure_ingested()
        viewer = settled(engine, viewer)
        with engine.access.views.snapshot(viewer) as snapshot:
            extract = Extract(snapshot, root)
            sizes = destination.export(extract, exporter, out, dry_run)
    counts = {"entities": 0} | +extract.counts
    if as_json:
        listed = {"names": extract.names} if dry_run else {}
        said = {"format": name, "viewer": str(viewer), "dry_run": dry_run, "files": sizes, "counts": counts}
        print_json(said | listed | {"notes": extract.notes})
        return
    if dry_run:
        _list(extract.names, sizes)
    tally = ", ".join(f"{kind}: {count:,}" for kind, count in counts.items())
    say(f"{'Would export' if dry_run else 'Exported'} as {viewer}{f' to {out}' if out else ''} ({tally}).")
    for note in extract.notes:
        complain(note)


def backup(
    context: typer.Context,
    path: Annotated[Path, typer.Argument(help="The archive to write, such as world.zip.")],
    world: WorldOption = None,
    as_json: JsonOption = False,
) -> None:
    """Save the world's files, journal and tokens in one archive. A server may be running."""
    from lore_engine.export.backup import back_up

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
    world: WorldOption = None,
    as_json: JsonOption = False,
) -> None:
    """Put a backup into the world's folder, or into a new one. A server may be running."""
    from lore_engine.export import restore as restoring
    from lore_engine.export.archive import unpack
    from lore_engine.export.staging import scratch_folder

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


def bring_up_to_date(engine: Engine, consequence: str) -> None:
    try:
        with progress_bar() as progress:
            report = engine.writer.ingest(None, progress)
    except NoFolderError:
        return
    for name in sorted(report.failed):
        complain(f"{name} has errors, which `lore ingest` shows; {consequence}.")


def _list(names: list[str], sizes: dict[str, int]) -> None:
    for name in names[:_MOST_LISTED]:
        say(f"  {name}")
    if len(names) > _MOST_LISTED:
        say(f"  and {len(names) - _MOST_LISTED:,} more, which --json lists")
    for file, size in sizes.items():
        say(f"{file}: {size:,} bytes")


def _folder_to_restore(world: Path | None) -> Path:
    """As for any command; but it need not exist yet, and an empty folder is never passed over for its parent."""
    if given := world or os.environ.get("LORE_WORLD"):
        return Path(given).expanduser().resolve()
    here = Path.cwd().resolve()
    try:
        found = find_world(None) if any(here.iterdir()) else here
    except LoreError:
        return here
    return found if found.is_dir() else here
