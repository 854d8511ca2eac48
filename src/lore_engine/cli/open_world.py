"""Finds and opens the world that a command works on."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import typer

from lore_engine.cli.output import progress_bar, warn
from lore_engine.cli.summary import print_holds, print_problems
from lore_engine.engine import Engine, find_world
from lore_engine.ingest.folder import NoFolderError
from lore_engine.ingest.report import Report
from lore_engine.model.problem import ViewerError
from lore_engine.model.secrecy import AUTHOR, Viewer
from lore_engine.view.snapshot import Snapshot


def world_root(context: typer.Context, world: Path | None) -> Path:
    """Returns the world's folder. --world may come before the command or after it."""
    return find_world(world or context.obj)


def read_files(engine: Engine) -> Report:
    with progress_bar() as progress:
        return engine.freshness.ingest(progress)


@contextmanager
def open_world(root: Path, viewer: Viewer = AUTHOR) -> Iterator[Engine]:
    """Opens a world for questions. If files have changed, warns the author, or reads them for anyone else."""
    with closing(Engine(root)) as engine:
        if (
            not viewer.is_author
        ):  # Errors and holds name files and secrets, and a player may read both streams.
            engine.ensure_readable(viewer)
        elif not engine.writer.has_ingested():
            _print_report(read_files(engine))
        elif stale := engine.writer.stale_files():
            warn(f"Changed since they were read: {', '.join(stale[:5])}. Run `lore ingest`.")
        yield engine


def _print_report(report: Report) -> None:
    print_problems(report.problems)
    print_holds(report)


def resolve_viewer(engine: Engine, viewer: Viewer, pinned: bool = False) -> Viewer:
    return viewer if viewer.is_author else engine.views.settled(viewer, pinned)


def bring_up_to_date(engine: Engine, consequence: str) -> None:
    """Ingests changed files. A file with errors gets a warning that ends with `consequence`."""
    try:
        report = read_files(engine)
    except NoFolderError:
        return
    for name in sorted(report.failed):
        warn(f"{name} has errors, which `lore ingest` shows; {consequence}.")
    print_holds(report)


@contextmanager
def export_engine(root: Path, viewer: Viewer, verb: str) -> Iterator[Engine]:
    """Opens a world for an export or a push. Ingests first, so that a new secret does not go out."""
    with closing(Engine(root)) as engine:
        bring_up_to_date(
            engine, f"it is {verb} as it was last read" if viewer.is_author else "it is left out"
        )
        engine.ensure_ingested()
        yield engine


@contextmanager
def export_snapshot(root: Path, viewer: Viewer, verb: str) -> Iterator[Snapshot]:
    with (
        export_engine(root, viewer, verb) as engine,
        engine.views.snapshot(resolve_viewer(engine, viewer)) as snapshot,
    ):
        yield snapshot


def check_viewer(root: Path, viewer: Viewer) -> Viewer:
    """Resolves a viewer, so that an unknown one is refused before serving. Ingests only if it has to."""
    if viewer.is_author:
        return viewer
    with closing(Engine(root)) as engine:
        with suppress(ViewerError):
            if engine.writer.has_ingested():
                return engine.access.views.settled(viewer)
        print_problems(engine.writer.ingest().problems)
        return engine.access.views.settled(viewer)
