"""What the commands share for talking to the user: options, printing and the progress bar."""

import json
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from lore_engine.model.problem import BadCallError
from lore_engine.model.secrecy import Viewer

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")

WorldOption = Annotated[
    Path | None,
    typer.Option(
        "--world", help="The world's folder. Default: LORE_WORLD, else the nearest with a lore.yaml."
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
ToolsOption = Annotated[
    str | None,
    typer.Option(
        "--tools", envvar="LORE_TOOLS", help="Tool groups, with commas between. Default: all but memory."
    ),
]
AsOption = Annotated[str | None, typer.Option("--as", help="See only what this character or group knows.")]
AtOption = Annotated[str | None, typer.Option("--at", help="The character's time. Default: the world's now.")]
TierOption = Annotated[str | None, typer.Option("--tier", help="See only what this tier may know.")]
AuthorOption = Annotated[bool, typer.Option("--author", help="See everything.")]


def harmless(text: object) -> str:
    """Lore must not be able to drive the terminal that it is printed on."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", str(text))


def say(text: object = "") -> None:
    print(harmless(text))


def complain(text: object) -> None:
    print(harmless(text), file=sys.stderr)


def print_json(result: Any) -> None:
    print(json.dumps(result, indent=2, ensure_ascii=not sys.stdout.encoding.lower().startswith("utf")))


def counted(by_severity: Mapping[str, int]) -> str:
    counts = ((by_severity.get(severity, 0), severity) for severity in ("error", "warning"))
    return " and ".join(f"{count:,} {severity}{'' if count == 1 else 's'}" for count, severity in counts)


def viewer_from(character: str | None, at: str | None, tier: str | None, author: bool) -> Viewer:
    viewer = Viewer(character, at, tier)
    if author and not viewer.is_author:
        raise BadCallError("--author goes with neither --as nor --tier")
    return viewer


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None] | None]:
    """Yields a callback that takes a label and the share done, or None if no terminal is watching."""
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
