"""The `lore` command: finds the subcommand, and turns errors into messages and exit codes.

0 is fine, 1 is bad input or a failure, and 2 is a wrong call.
"""

import gc
import io
import sys
from importlib import import_module
from importlib.metadata import version as installed_version
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from lore_engine.cli import options
from lore_engine.cli.output import print_json, warn
from lore_engine.model.names import unknown
from lore_engine.model.problem import BadCallError, LoreError

_COMMANDS = {
    "open": ("open.open_in_browser", "Open a folder or a manuscript in the browser, in one step."),
    "demo": ("demo.demo", "Build the sample world, and ask it some questions."),
    "init": ("init.init", "Start a world, in a new folder or among your notes."),
    "ingest": ("ingest.ingest", "Bring the store up to date with the world's files."),
    "embed": ("ingest.embed", "Turn on search by meaning."),
    "call": ("call.call", "Call a tool, as in: lore call lookup query=Aldric"),
    "tools": ("call.tools", "List the tools."),
    "ask": ("ask.ask", "Have an LLM answer a question, with sources."),
    "cast": ("cast.cast", "List a book's people, places and groups, with their names."),
    "extract": ("extract.extract", "Have an LLM propose the facts that your prose states."),
    "check": ("review.check", "List what is inconsistent."),
    "check-draft": ("check_draft.check_draft", "Check a draft against canon."),
    "review": ("review.review", "Accept or reject findings and proposals."),
    "history": ("review.history", "List the revisions."),
    "undo": ("review.undo", "Take back a revision."),
    "export": ("export.export", "Write out the world, or what a viewer may know of it."),
    "backup": ("backup.backup", "Save the world in one archive."),
    "restore": ("backup.restore", "Put a backup into the world's folder."),
    "connect": ("connect.connect", "Print the configuration for an MCP client."),
    "mcp": ("mcp.mcp", "Serve MCP on standard input and output."),
    "serve": ("serve.serve", "Serve the web pages, MCP and REST over HTTP."),
    "memory": ("memory.memory", "Stand in for the reference MCP memory server."),
    "token": ("token.app", "Make, list and revoke tokens for `lore serve`."),
    "template": ("template.app", "Start a template, or check the world's."),
    "schema": ("template.schema", "Write JSON Schemas, so that an editor completes your files."),
    "push": ("bridges.push", "Keep a copy of the world in Neo4j or Cognee."),
    "pull": ("bridges.pull", "Read a graph from Neo4j into a source file."),
}
"""Each command's function or group, as module.name within commands/, and its line in `lore --help`."""


class _LazyCommands(TyperGroup):
    """Imports a command's module only when the command is run, since most load the whole engine."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in _COMMANDS:
            ctx.fail(unknown("command", cmd_name, _COMMANDS))
        module, _, name = _COMMANDS[cmd_name][0].partition(".")
        found = getattr(import_module(f"{__package__}.commands.{module}"), name)
        app = typer.Typer(rich_markup_mode=None)
        if isinstance(found, typer.Typer):
            app.add_typer(found, name=cmd_name)
        else:
            app.command(cmd_name)(found)
        return typer.main.get_group(app).commands[cmd_name]

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in _COMMANDS.items()])


app = typer.Typer(
    cls=_LazyCommands,
    help="Keep a fictional world in plain files, and ask it what was true when.",
    epilog="New here? Try `lore demo`, or `lore open FOLDER`. `lore COMMAND --help` says more of each.",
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
    world: options.World = None,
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
        # On Windows, Typer would expand the wildcards and variables in every argument, even in a quoted question.
        app(prog_name="lore", windows_expand_args=False)
    except LoreError as error:
        if "--json" in sys.argv:
            print_json(error.as_json())
        warn(error)
        sys.exit(2 if isinstance(error, BadCallError) else 1)
    except OSError as error:
        warn(f"{error.filename or 'lore'}: {error.strerror}")
        sys.exit(1)
