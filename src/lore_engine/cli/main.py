"""The `lore` command, and its exit codes: 0 is fine, 1 is bad input or a failure, 2 is a wrong call."""

import gc
import io
import sys
from importlib.metadata import version as installed_version
from typing import Annotated

import typer

from lore_engine.cli.commands import Commands
from lore_engine.cli.options import WorldOption
from lore_engine.cli.output import complain, print_json
from lore_engine.model.problem import BadCallError, LoreError

app = typer.Typer(
    cls=Commands,
    help="Keep a fictional world in plain files, and ask it what was true when.",
    epilog="New here? Try `lore demo`. `lore COMMAND --help` says more of each.",
    context_settings={"help_option_names": ["--help", "-h"]},
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _print_version(asked: bool) -> None:
    if asked:
        print(installed_version("lore-engine"))
        raise typer.Exit


@app.callback()
def before_any_command(
    context: typer.Context,
    world: WorldOption = None,
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    context.obj = world
    if not gc.isenabled():  # The entry point turned it off for the imports, which are now done.
        gc.freeze()
        gc.enable()


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="lore")
    except LoreError as error:
        if "--json" in sys.argv:
            print_json(error.as_json())
        complain(error)
        sys.exit(2 if isinstance(error, BadCallError) else 1)
    except OSError as error:
        complain(f"{error.filename or 'lore'}: {error.strerror}")
        sys.exit(1)
