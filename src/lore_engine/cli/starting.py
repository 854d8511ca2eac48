"""Starting a world, and reading its files."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from lore_engine.cli.options import JsonOption, WorldOption, world_root
from lore_engine.cli.output import print_json, progress_bar, say
from lore_engine.cli.summary import print_report
from lore_engine.engine import Engine
from lore_engine.model.config import CONFIG_FILE
from lore_engine.model.problem import LoreError


def init(
    context: typer.Context,
    folder: Annotated[Path | None, typer.Argument(help="Default: the current folder.")] = None,
    world: WorldOption = None,
    as_json: JsonOption = False,
) -> None:
    """Start a world: write a commented lore.yaml, fitted to the notes that the folder holds."""
    root = (folder or world or context.obj or Path()).resolve()
    config = root / CONFIG_FILE
    if config.exists():
        raise LoreError(f"{config} exists already, and is left as it is")
    root.mkdir(parents=True, exist_ok=True)
    from lore_engine.onboarding.proposal import propose  # Its vocabulary would slow every other command.

    try:
        proposal = propose(root)
    except OSError as error:
        raise LoreError(f"{error.filename}: {error.strerror}; fix its permissions") from error
    config.write_text(proposal.text, encoding="utf-8")
    if as_json:
        print_json({"written": str(config), "found": proposal.account})
        return
    for subject, found in proposal.account.items():
        say(f"{subject.capitalize()}: {found}.")
    if proposal.account:
        say(f"Wrote {config}.\nLook it over, above all what is secret, then run `lore ingest`.")
    else:
        say(
            f"Wrote {config}.\nPut notes, YAML or CSV files beside it (it shows how), then run `lore ingest`."
        )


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
        coverage = engine.embedding.keep_up()
        census = None if as_json else engine.writer.census()
    if census is None:
        print_json(report.as_json() | ({"meaning": coverage.as_json()} if coverage else {}))
    else:
        print_report(report, census)
        if coverage:
            say(f"{coverage} {coverage.advice}".strip())
    raise typer.Exit(0 if report.ok else 1)
