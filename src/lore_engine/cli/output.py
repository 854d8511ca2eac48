"""Printing for people, and for programs."""

import json
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import yaml

from lore_engine.ingest.report import Progress

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def harmless(text: object) -> str:
    """Lore must not be able to drive the terminal that it is printed on."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", str(text))


def say(text: object = "") -> None:
    print(harmless(text))


def complain(text: object) -> None:
    print(harmless(text), file=sys.stderr)


def print_json(result: Any) -> None:
    print(json.dumps(result, indent=2, ensure_ascii=not sys.stdout.encoding.lower().startswith("utf")))


def print_result(result: Any, as_json: bool) -> None:
    """An outline on a terminal; JSON when asked for, or when a program is reading."""
    if as_json or not sys.stdout.isatty():
        print_json(result)
    else:
        plain = json.loads(json.dumps(result))  # YAML would mark a list that appears twice with an anchor.
        print(yaml.safe_dump(plain, allow_unicode=True, sort_keys=False, width=100), end="")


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


def counted(by_severity: Mapping[str, int]) -> str:
    counts = ((by_severity.get(severity, 0), severity) for severity in ("error", "warning"))
    return " and ".join(f"{count:,} {severity}{'' if count == 1 else 's'}" for count, severity in counts)
