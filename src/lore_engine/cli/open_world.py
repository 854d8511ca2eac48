"""Finding the world that a command is about, and readying it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import typer

from lore_engine.cli.output import complain, progress_bar
from lore_engine.cli.summary import print_holds, print_problems
from lore_engine.engine import Engine, find_world
from lore_engine.ingest.folder import NoFolderError
from lore_engine.ingest.report import Report
from lore_engine.model.problem import ViewerError
from lore_engine.model.secrecy import AUTHOR, Viewer
from lore_engine.view.snapshot import Snapshot


def world_root(context: typer.Context, world: Path | None) -> Path:
    """--world may stand before the command or after it."""
    return find_world(world or context.obj)


def read_files(engine: Engine) -> Report:
    with progress_bar() as progress:
        return engine.freshness.ingest(progress)


@contextmanager
def opened(root: Path, viewer: Viewer = AUTHOR) -> Iterator[Engine]:
    """Opens a world to ask. The author is warned if its files have moved on; for anyone else they are read."""
    with closing(Engine(root)) as engine:
        engine.freshness.listener = _print_report
        if not engine.writer.has_ingested():
            _print_report(read_files(engine))
        elif not viewer.is_author:
            engine.freshness.ensure()
        elif stale := engine.writer.stale_files():
            complain(f"Changed since they were read: {', '.join(stale[:5])}. Run `lore ingest`.")
        yield engine


def _print_report(report: Report) -> None:
    print_problems(report.problems)
    print_holds(report)


def settled(engine: Engine, viewer: Viewer) -> Viewer:
    return viewer if viewer.is_author else engine.access.views.settled(viewer)


def bring_up_to_date(engine: Engine, consequence: str) -> None:
    try:
        report = read_files(engine)
    except NoFolderError:
        return
    for name in sorted(report.failed):
        complain(f"{name} has errors, which `lore ingest` shows; {consequence}.")
    print_holds(report)


@contextmanager
def going_out(root: Path, viewer: Viewer, verb: str) -> Iterator[Snapshot]:
    """The world as it is to be `verb`. A secret marked a minute ago must not go out for want of an ingest."""
    with closing(Engine(root)) as engine:
        bring_up_to_date(
            engine, f"it is {verb} as it was last read" if viewer.is_author else "it is left out"
        )
        engine.ensure_ingested()
        with engine.access.views.snapshot(settled(engine, viewer)) as snapshot:
            yield snapshot


def checked(root: Path, viewer: Viewer) -> Viewer:
    """An unknown viewer is refused before anything is served. The files are read first only if need be."""
    if viewer.is_author:
        return viewer
    with closing(Engine(root)) as engine:
        with suppress(ViewerError):
            if engine.writer.has_ingested():
                return engine.access.views.settled(viewer)
        print_problems(engine.writer.ingest().problems)
        return engine.access.views.settled(viewer)
