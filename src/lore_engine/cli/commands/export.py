"""`lore export`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from lore_engine.cli import options
from lore_engine.cli.open_world import export_engine, export_snapshot, resolve_viewer, world_root
from lore_engine.cli.output import print_json, progress_bar, say, warn
from lore_engine.cli.summary import left_out
from lore_engine.export import destination
from lore_engine.export.contents import ExportContents
from lore_engine.export.registry import Exporter, exporter_for
from lore_engine.export.site.by_chapter import SiteByChapter
from lore_engine.model.problem import BadCallError
from lore_engine.model.secrecy import PUBLIC_TIER, Viewer
from lore_engine.view.snapshot import Snapshot

_MOST_LISTED = 200


def export(
    context: typer.Context,
    name: Annotated[str, typer.Option("--format", help="yaml, memory, graphml, lorebook, site or bible.")],
    out: Annotated[
        Path | None,
        typer.Option(help="The file to write; a folder for a site or a bible, or for yaml without .yaml."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List what would go out; write nothing.")
    ] = False,
    by_chapter: Annotated[
        bool,
        typer.Option(
            "--by-chapter", help="Make a site whose visitors choose how far they have read, up to any --upto."
        ),
    ] = False,
    character: options.As = None,
    at: options.At = None,
    tier: options.Tier = None,
    upto: options.Upto = None,
    author: options.Author = False,
    world: options.World = None,
    as_json: options.Json = False,
) -> None:
    """Write out the world, or the part of it that a character, a tier or a reader may know."""
    exporter, viewer = exporter_for(name), options.viewer_from(character, at, tier, upto, author)
    is_site = exporter is exporter_for("site")
    if by_chapter and not is_site:
        raise BadCallError("only a site can be read by chapter; give --format site, or one place with --upto")
    if by_chapter and author:
        raise BadCallError("a reader is never the author; leave out --author, or --by-chapter")
    if exporter.needs_viewer and viewer.is_author and not (author or by_chapter):
        raise BadCallError(
            f"a {name} must name its viewer: --as CHARACTER, --tier TIER, --upto SCENE or --author"
            + ("; or add --by-chapter, for readers who choose their own place" if is_site else "")
        )
    if out is None and not dry_run:
        raise BadCallError("say where to write it with --out, or add --dry-run")
    root = world_root(context, world)
    with _by_chapter(root, viewer) if by_chapter else _whole(root, viewer, exporter) as opened:
        snapshot, viewer, exporter = opened
        contents = ExportContents(snapshot, root)
        sizes = destination.export(contents, exporter, out, dry_run)
        with snapshot.sorting_much():
            contents.notes += left_out(snapshot)
    counts = {"entities": 0} | +contents.counts
    if as_json:
        listed = {"names": contents.names} if dry_run else {}
        said = {"format": name, "viewer": str(viewer), "dry_run": dry_run, "files": sizes, "counts": counts}
        print_json(said | listed | {"notes": contents.notes})
        return
    if dry_run:
        _list(contents.names, sizes)
    tally = ", ".join(f"{kind}: {count:,}" for kind, count in counts.items())
    say(f"{'Would export' if dry_run else 'Exported'} as {viewer}{f' to {out}' if out else ''} ({tally}).")
    for note in contents.notes:
        warn(note)


@contextmanager
def _whole(root: Path, viewer: Viewer, exporter: Exporter) -> Iterator[tuple[Snapshot, Viewer, Exporter]]:
    with export_snapshot(root, viewer, "exported") as snapshot:
        yield snapshot, snapshot.viewer, exporter


@contextmanager
def _by_chapter(root: Path, viewer: Viewer) -> Iterator[tuple[Snapshot, Viewer, Exporter]]:
    """Yields the author's snapshot, from which the site opens a reader's at each place."""
    readers = Viewer(tier=PUBLIC_TIER) if viewer.is_author else viewer
    with export_engine(root, readers, "exported") as engine, progress_bar() as progress:
        site = SiteByChapter(engine.views, resolve_viewer(engine, viewer), progress)
        with engine.views.snapshot() as authors:
            exporter = exporter_for("site")._replace(as_folder=site.as_folder)
            yield authors, readers if viewer.is_author else site.viewer, exporter


def _list(names: list[str], sizes: dict[str, int]) -> None:
    for name in names[:_MOST_LISTED]:
        say(f"  {name}")
    if len(names) > _MOST_LISTED:
        say(f"  and {len(names) - _MOST_LISTED:,} more, which --json lists")
    for file, size in sizes.items():
        say(f"{file}: {size:,} bytes")
