"""Starting a world, and reading its files."""

import json
from collections.abc import Iterable
from contextlib import closing
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from lore_engine.cli.options import JsonOption, WorldOption, world_root
from lore_engine.cli.output import complain, counted, print_json, progress_bar, say
from lore_engine.engine import Engine
from lore_engine.model.config import CONFIG_FILE
from lore_engine.model.names import slug
from lore_engine.model.problem import LoreError, Problem, Severity

_WARNINGS_PER_FILE = 10


def init(
    context: typer.Context,
    folder: Annotated[Path | None, typer.Argument(help="Default: the current folder.")] = None,
    world: WorldOption = None,
    as_json: JsonOption = False,
) -> None:
    """Start a world: write a commented lore.yaml."""
    root = (folder or world or context.obj or Path()).resolve()
    config = root / CONFIG_FILE
    if config.exists():
        raise LoreError(f"{config} exists already, and is left as it is")
    root.mkdir(parents=True, exist_ok=True)
    starter = files("lore_engine").joinpath("sample", "starter.yaml").read_text(encoding="utf-8")
    setting = json.dumps(slug(root.name) or "world", ensure_ascii=False)
    config.write_text(starter.replace("my_world", setting, 1), encoding="utf-8")
    if as_json:
        print_json({"written": str(config)})
    else:
        say(f"Wrote {config}.\nPut YAML or CSV files beside it (it shows how), then run `lore ingest`.")


def ingest(
    context: typer.Context,
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Files or folders. Default: the whole world.")
    ] = None,
    world: WorldOption = None,
    as_json: JsonOption = False,
) -> None:
    """Bring the store up to date with the world's files."""
    root = world_root(context, world)
    # A path is looked for from here, and then from the world's folder.
    wanted = [
        path.absolute() if path.exists() or Path.cwd().is_relative_to(root) else path for path in paths or ()
    ]
    with closing(Engine(root)) as engine, progress_bar() as progress:
        report = engine.writer.ingest(wanted or None, progress)
    if as_json:
        print_json(report.as_json())
    else:
        print_problems(report.problems)
        say(report.summary())
        if report.findings:
            say(f"The lore has {counted(report.findings)}; `lore check` lists them.")
        if report.failed:
            say(f"Nothing was written from: {', '.join(sorted(report.failed))}.")
    raise typer.Exit(0 if report.ok else 1)


def print_problems(problems: Iterable[Problem]) -> None:
    """Every error, and each file's first warnings."""
    warnings: dict[str, int] = {}
    for problem in problems:
        if problem.severity is Severity.WARNING:
            warnings[problem.source] = warnings.get(problem.source, 0) + 1
        if problem.severity is Severity.ERROR or warnings[problem.source] <= _WARNINGS_PER_FILE:
            complain(problem)
    for source, count in warnings.items():
        if count > _WARNINGS_PER_FILE:
            complain(f"{source}: and {count - _WARNINGS_PER_FILE:,} more warnings")
