"""The commands, and their exit codes: 0 is fine, 1 is bad input or a failure, 2 is a wrong call."""

import io
import sys
from importlib.metadata import version as installed_version
from typing import Annotated

import typer

from lore_engine.cli import (
    answering,
    asking,
    bridging,
    demo,
    drafts,
    embedding,
    exporting,
    extracting,
    memory,
    reviewing,
    serving,
    starting,
    templates,
    tokens,
)
from lore_engine.cli.options import WorldOption
from lore_engine.cli.output import complain, print_json
from lore_engine.model.problem import BadCallError, LoreError

app = typer.Typer(
    help="Keep a fictional world in plain files, and ask it what was true when.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    demo.demo,
    starting.init,
    starting.ingest,
    embedding.embed,
    asking.call,
    asking.tools,
    answering.ask,
    extracting.extract,
    reviewing.check,
    drafts.check_draft,
    reviewing.review,
    reviewing.history,
    reviewing.undo,
    exporting.export,
    exporting.backup,
    exporting.restore,
    serving.connect,
    serving.mcp,
    serving.serve,
    memory.memory,
):
    app.command()(command)
app.command()(templates.schema)
app.add_typer(bridging.push, name="push")
app.add_typer(bridging.pull, name="pull")
app.add_typer(templates.app, name="template")
app.add_typer(tokens.app, name="token")


@app.callback(invoke_without_command=True)
def before_any_command(
    context: typer.Context,
    world: WorldOption = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if version:
        print(installed_version("lore-engine"))
        raise typer.Exit
    context.obj = world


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
