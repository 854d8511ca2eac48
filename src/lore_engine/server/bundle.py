"""Writes an MCP bundle (`.mcpb`), which Claude Desktop installs on a double-click.

The bundle starts the engine that wrote it, by its full path. Its server type is `binary` because the others
would have the client look for a Python of its own, or fetch a second engine, which the first upgrade of the
store's format would lock out. So it holds a command, and nothing of the world.
"""

import json
import sys
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from lore_engine.model.names import key_of
from lore_engine.model.problem import BadCallError, LoreError
from lore_engine.model.secrecy import Viewer
from lore_engine.queries.paging import Json
from lore_engine.server.assistants import server_name

_SUFFIX = ".mcpb"
_ENTRY_POINT = "server/start.py"
_LAUNCHER = """\
#!/usr/bin/env python3
# For a client that runs the entry point, and not the command in manifest.json.
import subprocess
import sys

sys.exit(subprocess.call({command!a}))
"""
_HARMLESS = ("LORE_EMBEDDING_MODEL", "LORE_EMBEDDING_TIMEOUT", "LORE_PUBLIC_URL", "LORE_S3_REGION")
"""The variables whose values a bundle may hold. Any other may have a password in it, so the client asks for it."""


def write_bundle(
    path: Path, root: Path, viewer: Viewer, command: Sequence[str], environment: Mapping[str, str]
) -> Path:
    """Writes the bundle at a path, or within it if it is a folder, and returns the file's path."""
    manifest = _manifest(root, viewer, command, environment)
    if path.is_dir():
        path /= manifest["name"] + _SUFFIX
    if path.suffix.lower() != _SUFFIX:
        raise BadCallError(f"{path} would not open as a bundle; end its name in {_SUFFIX}")
    packed = BytesIO()
    with ZipFile(packed, "w") as archive:
        archive.writestr(_member("manifest.json", 0o644), json.dumps(manifest, indent=2))
        archive.writestr(_member(_ENTRY_POINT, 0o755), _LAUNCHER.format(command=list(command)))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(packed.getvalue())
    except OSError as error:
        raise LoreError(f"cannot write {path} ({error.strerror}); give another path") from None
    return path


def _member(name: str, mode: int) -> ZipInfo:
    member = ZipInfo(name)
    member.external_attr = (0o100000 | mode) << 16
    return member


def _manifest(root: Path, viewer: Viewer, command: Sequence[str], environment: Mapping[str, str]) -> Json:
    held = {name: value for name, value in environment.items() if name in _HARMLESS}
    asked = [name for name in environment if name not in held]
    for word in (*command, *held.values()):
        if "${" in word:  # The format has no way to escape it.
            raise BadCallError(f'a client would read the "${{" in "{word}" as a variable; rename that')
    world = root.name if root.is_dir() else "your world"
    whose = "" if viewer.is_author else f" ({viewer})"
    return {
        "manifest_version": "0.3",
        "name": _name(root, viewer),
        "display_name": f"Lore: {world}{whose}",
        "version": version("lore-engine"),
        "description": f"The canon of {world}{whose}, from the Lore Engine on this computer.",
        "author": {"name": "Lore Engine"},
        "license": "MIT",
        "server": {
            "type": "binary",
            "entry_point": _ENTRY_POINT,
            "mcp_config": {
                "command": command[0],
                "args": list(command[1:]),
                "env": held | {name: f"${{user_config.{name.lower()}}}" for name in asked},
            },
        },
        "user_config": {name.lower(): _question(name) for name in asked},
        "tools_generated": True,
        "prompts_generated": True,
        "compatibility": {"platforms": [sys.platform]},
    }


def _name(root: Path, viewer: Viewer) -> str:
    """A bundle replaces any of its name. Another world's or viewer's must not, and a later chapter's should."""
    key = key_of(ascii((str(root), viewer.character, viewer.tier, viewer.is_reader)))
    return f"{server_name(root)}-{key & 0xFFFFFF:06x}"


def _question(variable: str) -> Json:
    description = "The value that it has where you run `lore`."
    return {
        "type": "string",
        "title": variable,
        "description": description,
        "sensitive": True,
        "required": True,
    }
