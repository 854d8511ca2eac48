"""A progress bar, for those who are watching a terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from lore_engine.cli.output import harmless
from lore_engine.ingest.report import Progress


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Reading", total=1)
        # The last stretch is for the indexes, which are built once everything has been read.
        yield lambda source, share: bar.update(task, description=harmless(source), completed=share * 0.85)
