"""Connecting an assistant: the command that starts `lore mcp`, and the ways to hand it to a client."""

import base64
import json
import os
import sys
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from lore_engine.model.names import slug
from lore_engine.model.problem import LoreError
from lore_engine.web.visit import Assistants
from lore_engine.writes.local_files import replace_keeping_copy

_SERVERS = "mcpServers"


def mcp_command(root: Path) -> list[str]:
    """Returns `lore mcp` with full paths, since clients start it from any folder, without the user's PATH."""
    world = ["--world", str(root)] if root.is_dir() else []
    return [sys.executable, "-P", "-m", "lore_engine", "mcp", *world]


def assistants_for(root: Path) -> Assistants:
    """Cursor and VS Code take a link, and ask before they add what is in it."""
    name, entry = server_name(root), _entry(root)
    packed = base64.b64encode(json.dumps(entry).encode()).decode()
    links = {
        "Cursor": f"cursor://anysphere.cursor-deeplink/mcp/install?{urlencode({'name': name, 'config': packed})}",
        "VS Code": f"vscode:mcp/install?{quote(json.dumps({'name': name} | entry), safe='')}",
    }
    try:
        is_added = entry in _desktop_settings()[_SERVERS].values()
    except LoreError:
        is_added = False
    text = json.dumps({_SERVERS: {name: entry}}, indent=2, ensure_ascii=False)
    return Assistants(text, links, _desktop_file().parent.is_dir(), is_added)


def add_to_claude_desktop(root: Path) -> None:
    """Adds the world to its settings. All that they hold stays, and the file as it was is kept beside them."""
    settings, entry, name = _desktop_settings(), _entry(root), server_name(root)
    servers = settings[_SERVERS]
    if entry in servers.values():
        return
    names = (f"{name}-{number}" if number > 1 else name for number in count(1))
    servers[next(one for one in names if one not in servers)] = entry
    try:
        replace_keeping_copy(_desktop_file(), json.dumps(settings, indent=2).encode())
    except OSError as error:
        raise _left_alone(error.strerror) from None


def server_name(root: Path) -> str:
    """Clients make it part of each tool's name, which must be short and in ASCII."""
    return f"lore-{slug(root.name).removesuffix('_lore').encode('ascii', 'ignore').decode()[:20]}".strip("-_")


def _entry(root: Path) -> dict[str, Any]:
    command, *args = mcp_command(root)
    return {"command": command, "args": args}


def _desktop_file() -> Path:
    folders = {"darwin": Path.home() / "Library" / "Application Support", "win32": os.environ.get("APPDATA")}
    folder = folders.get(sys.platform) or os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config"
    return Path(folder, "Claude", "claude_desktop_config.json")


def _desktop_settings() -> dict[str, Any]:
    try:
        settings = json.loads(_desktop_file().read_bytes().strip() or b"{}")
    except FileNotFoundError:
        settings = {}
    except (OSError, ValueError):
        settings = None
    if not (isinstance(settings, dict) and isinstance(settings.setdefault(_SERVERS, {}), dict)):
        raise _left_alone("they cannot be read")
    return settings


def _left_alone(cause: str | None) -> LoreError:
    return LoreError(f"the settings of Claude Desktop are left as they were ({cause}); copy the text below")
