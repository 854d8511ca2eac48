"""Prints text, JSON and a progress bar for the commands."""

import json
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: object) -> str:
    """Replaces control characters, so that a world's text cannot drive the terminal."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", str(text))


def say(text: object = "") -> None:
    print(printable(text))


def warn(text: object) -> None:
    print(printable(text), file=sys.stderr)


def print_json(result: Any) -> None:
    # PowerShell reads a pipe or a redirection in a code page of its own, which only ASCII is sure to survive.
    is_recoded = sys.platform == "win32" and not sys.stdout.isatty()
    keeps_letters = sys.stdout.encoding.lower().startswith("utf") and not is_recoded
    print(json.dumps(result, indent=2, ensure_ascii=not keeps_letters))


def severity_counts(by_severity: Mapping[str, int]) -> str:
    counts = ((by_severity.get(severity, 0), severity) for severity in ("error", "warning"))
    return " and ".join(f"{count:,} {severity}{'' if count == 1 else 's'}" for count, severity in counts)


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
        yield lambda source, share: bar.update(task, description=printable(source), completed=share * 0.85)
