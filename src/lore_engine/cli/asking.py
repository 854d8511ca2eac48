"""Calling tools from a shell."""

import json
import textwrap
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any

import typer

from lore_engine.cli.options import (
    AsOption,
    AtOption,
    AuthorOption,
    JsonOption,
    TierOption,
    ToolsOption,
    WorldOption,
    viewer_from,
    world_root,
)
from lore_engine.cli.output import complain, print_json, print_result, progress_bar, say
from lore_engine.cli.summary import print_problems
from lore_engine.engine import Engine
from lore_engine.model.problem import BadCallError, LoreError
from lore_engine.model.viewer import Viewer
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
    character: AsOption = None,
    at: AtOption = None,
    tier: TierOption = None,
    author: AuthorOption = False,
    groups: ToolsOption = None,
    world: WorldOption = None,
    as_json: JsonOption = False,
) -> None:
    """Call a tool, as in: lore call entity_context name=Aldric"""
    viewer = viewer_from(character, at, tier, author)
    # The memory tools are off by default only so that they do not crowd a model's list.
    tools = Toolbox(viewer) if groups is None else Toolbox.of(groups, viewer)
    arguments = _json("--args", args)
    if not isinstance(arguments, dict):
        raise BadCallError('--args takes one JSON object, such as {"name": "Aldric"}')
    with opened(world_root(context, world)) as engine:
        tools = replace(tools, viewer=settled(engine, viewer))
        chosen = engine.offered(tools)[tool]
        arguments |= dict(_argument(chosen, pair) for pair in pairs or ())
        print_result(engine.call(tools, tool, arguments), as_json)


@contextmanager
def opened(root: Path) -> Iterator[Engine]:
    """A world that is ready to ask, with a word of warning where its files have moved on."""
    with closing(Engine(root)) as engine:
        if not engine.writer.has_ingested():
            with progress_bar() as progress:
                print_problems(engine.writer.ingest(None, progress).problems)
        elif stale := engine.writer.stale_files():
            complain(f"Changed since they were read: {', '.join(stale[:5])}. Run `lore ingest`.")
        yield engine


def settled(engine: Engine, viewer: Viewer) -> Viewer:
    return viewer if viewer.is_author else engine.access.views.settled(viewer)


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


def _offered(context: typer.Context, world: Path | None, tools: Toolbox) -> Toolbox:
    """Outside any world, the built-in ones."""
    try:
        root = world_root(context, world)
    except LoreError:
        if world or context.obj or not tools.viewer.is_author:
            raise
        return tools
    with opened(root) as engine:
        return engine.offered(replace(tools, viewer=settled(engine, tools.viewer)))


def tools(
    context: typer.Context,
    character: AsOption = None,
    at: AtOption = None,
    tier: TierOption = None,
    author: AuthorOption = False,
    groups: ToolsOption = None,
    world: WorldOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the tools."""
    offered = _offered(context, world, Toolbox.of(groups, viewer_from(character, at, tier, author))).values()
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
