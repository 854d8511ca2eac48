"""`lore export`."""

from pathlib import Path
from typing import Annotated

import typer

from lore_engine.cli.open_world import going_out, world_root
from lore_engine.cli.output import (
    AsOption,
    AtOption,
    AuthorOption,
    JsonOption,
    TierOption,
    WorldOption,
    complain,
    print_json,
    say,
    viewer_from,
)
from lore_engine.cli.summary import left_out
from lore_engine.export import destination
from lore_engine.export.contents import ExportContents
from lore_engine.export.registry import exporter_for
from lore_engine.model.problem import BadCallError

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
    exporter, viewer = exporter_for(name), viewer_from(character, at, tier, author)
    if exporter.needs_viewer and viewer.is_author and not author:
        raise BadCallError(f"a {name} must name its viewer: --as CHARACTER, --tier TIER or --author")
    if out is None and not dry_run:
        raise BadCallError("say where to write it with --out, or add --dry-run")
    root = world_root(context, world)
    with going_out(root, viewer, "exported") as snapshot:
        extract, viewer = ExportContents(snapshot, root), snapshot.viewer
        sizes = destination.export(extract, exporter, out, dry_run)
        extract.notes += left_out(snapshot)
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


def _list(names: list[str], sizes: dict[str, int]) -> None:
    for name in names[:_MOST_LISTED]:
        say(f"  {name}")
    if len(names) > _MOST_LISTED:
        say(f"  and {len(names) - _MOST_LISTED:,} more, which --json lists")
    for file, size in sizes.items():
        say(f"{file}: {size:,} bytes")
