"""The list of commands. A command's module is imported only when it is run, since most bring the engine."""

from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup

from lore_engine.model.names import unknown

_COMMANDS = {
    "demo": ("demo.demo", "Build the sample world, and ask it some questions."),
    "init": ("starting.init", "Start a world, in a new folder or among your notes."),
    "ingest": ("ingesting.ingest", "Bring the store up to date with the world's files."),
    "embed": ("ingesting.embed", "Turn on search by meaning."),
    "call": ("asking.call", "Call a tool, as in: lore call lookup query=Aldric"),
    "tools": ("asking.tools", "List the tools."),
    "ask": ("answering.ask", "Have an LLM answer a question, with sources."),
    "extract": ("extracting.extract", "Have an LLM propose the facts that your prose states."),
    "check": ("reviewing.check", "List what is inconsistent."),
    "check-draft": ("drafts.check_draft", "Check a draft against canon."),
    "review": ("reviewing.review", "Accept or reject findings and proposals."),
    "history": ("reviewing.history", "List the revisions."),
    "undo": ("reviewing.undo", "Take back a revision."),
    "export": ("exporting.export", "Write out the world, or what a viewer may know of it."),
    "backup": ("backups.backup", "Save the world in one archive."),
    "restore": ("backups.restore", "Put a backup into the world's folder."),
    "connect": ("connecting.connect", "Print the configuration for an MCP client."),
    "mcp": ("serving.mcp", "Serve MCP on standard input and output."),
    "serve": ("serving.serve", "Serve the web pages, MCP and REST over HTTP."),
    "memory": ("memory.memory", "Stand in for the reference MCP memory server."),
    "token": ("tokens.app", "Make, list and revoke tokens for `lore serve`."),
    "template": ("templates.app", "Start a template, or check the world's."),
    "schema": ("templates.schema", "Write JSON Schemas, so that an editor completes your files."),
    "push": ("bridging.push", "Keep a copy of the world in Neo4j or Cognee."),
    "pull": ("bridging.pull", "Read a graph from Neo4j into a source file."),
}
"""Each one's function or group, as module.name within this package, and its line in `lore --help`."""


class Commands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in _COMMANDS:
            ctx.fail(unknown("command", cmd_name, _COMMANDS))
        module, _, name = _COMMANDS[cmd_name][0].partition(".")
        found = getattr(import_module(f"{__package__}.{module}"), name)
        app = typer.Typer(rich_markup_mode=None)
        if isinstance(found, typer.Typer):
            app.add_typer(found, name=cmd_name)
        else:
            app.command(cmd_name)(found)
        return typer.main.get_group(app).commands[cmd_name]

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in _COMMANDS.items()])
