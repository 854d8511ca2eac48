"""Identifies what a push stores in another program: one viewer's part of one world."""

import json
from pathlib import Path
from typing import Any, NamedTuple, Self

from xxhash import xxh3_128_hexdigest

from lore_engine.model.problem import BadCallError, LoreError
from lore_engine.model.secrecy import Viewer


class Copy(NamedTuple):
    """The identity of one pushed copy. `origin` is a hash of the folder's path, as two may share a name."""

    world: str
    viewer: str
    origin: str
    is_named: bool
    """Whether the user gave --name, and so means this copy, whichever folder it came from."""

    @classmethod
    def of(cls, root: Path, viewer: Viewer, name: str | None) -> Self:
        if name is not None and not name.strip():
            raise BadCallError("--name cannot be empty; give one, or leave it out")
        if name is None and not root.is_dir():
            raise BadCallError("the world's folder is not here to name the copy after; give --name")
        # A character may well have the id `author`.
        whose = f"as {viewer}" if viewer.character else str(viewer)
        return cls(name or root.name, whose, digest(str(root)), name is not None)

    def key(self, *parts: Any) -> str:
        """Returns a key for one node or edge, which no other copy shares."""
        return digest(self.world, self.viewer, *parts)

    def check_origins(self, found: list[str]) -> None:
        if not self.is_named and set(found) - {self.origin}:
            raise LoreError(
                f'a world named "{self.world}" was pushed there from another folder; '
                "give this one another --name, or pass that very name to replace it"
            )


def digest(*parts: Any) -> str:
    return xxh3_128_hexdigest(json.dumps(parts, sort_keys=True).encode())
