"""`lore init`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from lore_engine.cli import options
from lore_engine.cli.output import print_json, say
from lore_engine.ingest.folder import resolved
from lore_engine.model.config import CONFIG_FILE
from lore_engine.model.problem import LoreError
from lore_engine.onboarding.proposal import propose, write_proposal


def init(
    context: typer.Context,
    folder: Annotated[Path | None, typer.Argument(help="Default: the current folder.")] = None,
    world: options.World = None,
    as_json: options.Json = False,
) -> None:
    """Start a world: write a commented lore.yaml, fitted to the notes that the folder holds."""
    root = resolved(folder or world or context.obj or Path())
    config = root / CONFIG_FILE
    if os.path.lexists(config):
        raise LoreError(f"{config} exists already, and is left as it is; edit it, or run `lore ingest`")
    root.mkdir(parents=True, exist_ok=True)
    try:
        proposal = propose(root)
    except OSError as error:
        raise LoreError(f"{error.filename}: {error.strerror}; fix its permissions") from error
    has_ignored = write_proposal(root, proposal)
    if as_json:
        print_json({"written": str(config), "found": proposal.summary})
        return
    for subject, found in proposal.summary.items():
        say(f"{subject.capitalize()}: {found}.")
    if has_ignored:
        say("Added lore.db to .gitignore, since it will hold every secret.")
    if proposal.summary:
        advice = "Look it over, above all what is secret"
    else:
        advice = "Keep your notes, YAML or CSV files beside it (it shows how)"
    say(f"Wrote {config}.\n{advice}, then run `lore ingest`.")
