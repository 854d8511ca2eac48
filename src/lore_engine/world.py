"""The Python API."""

import os
from pathlib import Path
from typing import Any, Self

from lore_engine.engine import Engine, find_world
from lore_engine.tools.registry import Toolbox


class World:
    """A world's folder. Its methods give the same results as the tools, and raise `LoreError` on failure."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._tools = Toolbox.of()

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Self:
        return cls(Engine(find_world(Path(path))))

    def ingest(self, *paths: str | os.PathLike[str]) -> dict[str, Any]:
        """Brings the store up to date with the folder, or with these paths within it.

        A file with an error does not raise: `ok` is false, and `errors` gives each with its line.
        """
        return self._engine.writer.ingest([Path(path) for path in paths] or None).as_json()

    def call(self, tool: str, /, **arguments: Any) -> dict[str, Any]:
        return self._engine.call(self._tools[tool], arguments)

    def close(self) -> None:
        self._engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
