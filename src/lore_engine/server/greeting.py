"""What `lore mcp` tells the author's client on connecting, saved so that the next start need not wait for the engine.

The tools that a world lists follow from its files, so a greeting holds for as long as none of those has changed. No
other viewer gets one: what a player's list leaves out is decided afresh.
"""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from xxhash import xxh3_128_hexdigest

from lore_engine.model.environment import Variable

GREETING_FILE = Path(".lore", "local", "greeting.json")

_PROGRAM = Path(__file__).parents[1]
_SKIPPED = (".", "lore.db", "node_modules", "__pycache__")


class Greeting(NamedTuple):
    """The instructions and the tools, with the `basis` that they were worked out on."""

    basis: str
    handlers: list[str]
    """The names of the requests that the server handles, from which a client learns what it offers."""
    instructions: str | None
    tools: list[dict[str, Any]]
    digest: int
    """That of the tools, by which the engine tells whether its own list is another."""


def saved_greeting(root: Path, groups: str | None) -> Greeting | None:
    try:
        saved = Greeting(**json.loads((root / GREETING_FILE).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None
    return saved if saved.basis == basis_of(root, groups) else None


def basis_of(root: Path, groups: str | None) -> str | None:
    """Returns a digest of the groups, the world's files and our own. None if the store is not the folder's alone."""
    if Variable.LORE_DATABASE_URL.text:
        return None
    return xxh3_128_hexdigest(ascii((groups, [*_stamps(root)], [*_stamps(_PROGRAM)])).encode())


def _stamps(folder: Path | str) -> Iterator[tuple[object, ...]]:
    try:
        with os.scandir(folder) as listing:
            entries = [entry for entry in listing if not entry.name.startswith(_SKIPPED)]
    except OSError:
        return
    for entry in sorted(entries, key=lambda entry: entry.name):
        try:
            if entry.is_dir(follow_symlinks=False):
                yield entry.name, *_stamps(entry.path)
            else:
                of = entry.stat()
                yield entry.name, of.st_size, of.st_mtime_ns, of.st_ctime_ns
        except OSError:
            yield (entry.name,)
