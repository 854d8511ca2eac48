"""`lore connect`, and the command line that starts `lore mcp`."""

import os
import re
import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from lore_engine.cli import options
from lore_engine.cli.open_world import check_viewer, world_root
from lore_engine.cli.output import print_json, say, warn
from lore_engine.model.names import slug, unknown
from lore_engine.model.problem import BadCallError
from lore_engine.model.secrecy import Viewer
from lore_engine.server.assistants import mcp_command
from lore_engine.server.bundle import write_bundle
from lore_engine.tools.registry import Toolbox

_CLIENTS = {
    "claude-desktop": "Add this to claude_desktop_config.json (Settings > Developer > Edit Config), then restart:",
    "claude-code": "Save this as .mcp.json in your project, or run: claude mcp add lore -- {command}",
    "cursor": "Add this to .cursor/mcp.json in your project, or to ~/.cursor/mcp.json:",
    "vscode": "Add this to .vscode/mcp.json in your workspace:",
}
_FOR_THE_SERVER = ("LORE_DATABASE_", "PGPASSWORD", "LORE_S3_", "LORE_EMBEDDING_", "LORE_PUBLIC_URL")


def connect(
    context: typer.Context,
    client: Annotated[str, typer.Argument(help=f"One of: {', '.join(_CLIENTS)}.")],
    bundle: Annotated[
        Path | None, typer.Option(help="For claude-desktop: write an .mcpb here, to install by double-click.")
    ] = None,
    character: options.As = None,
    at: options.At = None,
    tier: options.Tier = None,
    upto: options.Upto = None,
    author: options.Author = False,
    groups: options.Tools = None,
    world: options.World = None,
    as_json: options.Json = False,
) -> None:
    """Print the configuration that connects an MCP client to this world, or write a bundle that does."""
    chosen = slug(client).replace("_", "-").replace("vs-code", "vscode")
    if chosen not in _CLIENTS:
        raise BadCallError(unknown("client", client, _CLIENTS))
    if bundle and chosen != "claude-desktop":
        raise BadCallError("only claude-desktop installs a bundle; leave --bundle out")
    root, viewer = world_root(context, world), options.viewer_from(character, at, tier, upto, author)
    command, *args = launch_command(root, viewer, groups)
    needed = {
        name: text for name, text in sorted(os.environ.items()) if name.startswith(_FOR_THE_SERVER) and text
    }
    if bundle:
        _report_bundle(write_bundle(bundle, root, viewer, [command, *args], needed), viewer, as_json)
        return
    entry = {"command": command, "args": args}
    if not as_json:
        warn(_CLIENTS[chosen].format(command=as_typed(command, *args)))
    # Their values may hold passwords, and a client's configuration is often committed.
    if needed:
        warn(f'A client does not pass on your environment, so add these under "env": {", ".join(needed)}')
    print_json(
        {"servers": {"lore": {"type": "stdio"} | entry}}
        if chosen == "vscode"
        else {"mcpServers": {"lore": entry}}
    )


def _report_bundle(path: Path, viewer: Viewer, as_json: bool) -> None:
    if as_json:
        print_json({"bundle": str(path.resolve()), "viewer": str(viewer)})
    else:
        say(f"Wrote {path} (viewer: {viewer}). Double-click it on this computer to add it to Claude Desktop.")


def launch_command(root: Path, viewer: Viewer, groups: str | None) -> list[str]:
    """Returns the command that serves one viewer. Bad options are refused now, where the user can see it."""
    Toolbox.of(groups)
    settled = check_viewer(root, viewer)
    viewer = viewer if viewer.is_reader else settled  # A character's id may be a name that is yet to be told.
    flags = {"--tools": groups, "--as": viewer.character, "--at": viewer.at, "--tier": viewer.tier}
    flags["--upto"] = viewer.upto
    return mcp_command(root) + [word for pair in flags.items() if pair[1] for word in map(str, pair)]


def as_typed(*words: str) -> str:
    """Quotes words for this system's shell. The Windows shell does not know single quotes."""
    return " ".join(map(_for_windows, words)) if sys.platform == "win32" else shlex.join(words)


def _for_windows(word: str) -> str:
    """`subprocess.list2cmdline` would leave `R&D` and `Ann's` bare, as it does not quote for a shell."""
    if re.fullmatch(r"[\w\\/:.=-]+", word):
        return word
    return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""') + '"'
