"""`lore call` and `lore tools`."""

import json
import sys
import textwrap
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any

import typer
import yaml

from lore_engine.cli import options
from lore_engine.cli.open_world import open_world, resolve_viewer, world_root
from lore_engine.cli.output import print_json, say
from lore_engine.model.problem import BadCallError, LoreError
from lore_engine.tools.registry import Toolbox
from lore_engine.tools.tool import Tool


def call(
    context: typer.Context,
    tool: Annotated[str, typer.Argument(help="A name from `lore tools`.")],
    pairs: Annotated[
        list[str] | None,
        typer.Argument(metavar="[KEY=VALUE]...", help="Its arguments. A list has commas between."),
    ] = None,
    args: Annotated[str, typer.Option(help="Arguments as one JSON object, for nested ones.")] = "{}",
    character: options.As = None,
    at: options.At = None,
    tier: options.Tier = None,
    upto: options.Upto = None,
    author: options.Author = False,
    groups: options.Tools = None,
    world: options.World = None,
    as_json: options.Json = False,
) -> None:
    """Call a tool, as in: lore call entity_context name=Aldric"""
    viewer = options.viewer_from(character, at, tier, upto, author)
    # The memory tools are off by default only so that they do not crowd a model's list.
    tools = Toolbox(viewer) if groups is None else Toolbox.of(groups, viewer)
    arguments = _json("--args", args)
    if not isinstance(arguments, dict):
        raise BadCallError('--args takes one JSON object, such as {"name": "Aldric"}')
    with open_world(world_root(context, world), viewer) as engine:
        tools = replace(tools, viewer=resolve_viewer(engine, viewer))
        chosen = engine.offered(tools)[tool]
        arguments |= dict(_argument(chosen, pair) for pair in pairs or ())
        _print_result(engine.call(tools, tool, arguments), as_json)


def _print_result(result: Any, as_json: bool) -> None:
    """Prints YAML on a terminal, and JSON when asked to or when a program is reading."""
    if as_json or not sys.stdout.isatty():
        print_json(result)
    else:
        plain = json.loads(json.dumps(result))  # YAML would mark a list that appears twice with an anchor.
        print(yaml.safe_dump(plain, allow_unicode=True, sort_keys=False, width=100), end="")


def _argument(tool: Tool, pair: str) -> tuple[str, Any]:
    key, equals, value = pair.partition("=")
    if not equals:
        raise BadCallError(f'"{pair}" is not key=value; quote a value that has spaces: name="House Vyr"')
    kind = tool.schema["properties"].get(key, {}).get("type")
    if kind == "array" and not value.startswith("["):
        return key, value.split(",")
    return key, _json(key, value) if kind in ("object", "array") else value


def _json(what: str, text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadCallError(f"{what} must be JSON: {error}") from None


def _offered(context: typer.Context, world: Path | None, tools: Toolbox, everything: bool) -> Toolbox:
    """Returns the tools of the world, or the built-in ones outside any world."""
    try:
        root = world_root(context, world)
    except LoreError:
        if world or context.obj or not tools.viewer.is_author:
            raise
        return tools
    with open_world(root, tools.viewer) as engine:
        tools = replace(tools, viewer=resolve_viewer(engine, tools.viewer))
        return engine.offered(tools) if everything else engine.listed(tools)


def tools(
    context: typer.Context,
    character: options.As = None,
    at: options.At = None,
    tier: options.Tier = None,
    upto: options.Upto = None,
    author: options.Author = False,
    groups: options.Tools = None,
    world: options.World = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Also those that it has nothing for yet.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """List the tools that the world has something for."""
    viewer = options.viewer_from(character, at, tier, upto, author)
    offered = _offered(context, world, Toolbox.of(groups, viewer), everything).values()
    if as_json:
        listing = [
            {
                "name": tool.name,
                "group": tool.group,
                "description": tool.description,
                "inputSchema": tool.schema,
            }
            for tool in offered
        ]
        print_json({"tools": listing})
        return
    for group, members in groupby(offered, lambda tool: tool.group):
        say(group)
        for tool in members:
            say(f"  {tool.signature}")
            say(textwrap.fill(tool.description, 100, initial_indent=" " * 6, subsequent_indent=" " * 6))
