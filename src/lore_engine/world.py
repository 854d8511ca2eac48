"""The Python API."""

import os
from pathlib import Path
from typing import Any, Self

from lore_engine.engine import Engine, find_world
from lore_engine.model.problem import ViewerError
from lore_engine.model.secrecy import AUTHOR, Viewer
from lore_engine.tools.registry import Toolbox


class World:
    """A world's folder. Its methods give the same results as the tools, and raise `LoreError` on failure."""

    def __init__(self, engine: Engine, viewer: Viewer = AUTHOR) -> None:
        self._engine = engine
        self._tools = Toolbox(viewer)

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Self:
        return cls(Engine(find_world(Path(path))))

    def viewed_as(
        self,
        character: str | None = None,
        *,
        at: str | None = None,
        tier: str | None = None,
        upto: str | None = None,
    ) -> Self:
        """Returns a read-only world, as a character (or group) knows it at a time, or as a tier does.

        With `upto`, it holds only what a reader has been told by the end of that scene.
        """
        self._require_author()
        viewer = Viewer(character, at, tier, upto)
        if viewer.is_author:
            raise ViewerError("name a character or a tier to view the world as, or give `upto`")
        self._engine.freshness.ensure()
        self._engine.ensure_ingested()
        return type(self)(self._engine, self._engine.access.views.settled(viewer))

    def ingest(self, *paths: str | os.PathLike[str]) -> dict[str, Any]:
        """Reads what has changed in the world's files. With `paths`, it looks at those alone.

        A file with an error does not raise: `ok` is false, and `errors` gives each with its line.
        """
        self._require_author()
        engine = self._engine
        report = engine.writer.ingest(list(map(Path, paths))) if paths else engine.freshness.ingest()
        coverage = self._engine.embedding.keep_up()
        return report.as_json() | ({"meaning": coverage.as_json()} if coverage else {})

    def embed(self) -> dict[str, Any]:
        """Turns search by meaning on: it embeds every text, and downloads the model the first time."""
        self._require_author()
        self._engine.ensure_ingested()
        return self._engine.embedding.finish().as_json()

    def call(self, tool: str, /, **arguments: Any) -> dict[str, Any]:
        return dict(self._engine.call(self._tools, tool, arguments))

    def close(self) -> None:
        self._engine.close()

    def _require_author(self) -> None:
        if not self._tools.viewer.is_author:
            raise ViewerError("only the author may do this")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
