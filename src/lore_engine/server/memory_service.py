"""The service of `lore memory`, which answers questions while a large file is still being imported.

Until the first write, the memory is its file and nothing else. So the lines that bear on a question are made a small
world of their own, and the same tool is run on that. A write waits for the import, as does a question about much of it.
"""

import threading
from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import anyio

from lore_engine.engine import Engine
from lore_engine.formats.memory_excerpt import MemoryLines
from lore_engine.formats.registry import FORMATS
from lore_engine.model.problem import LoreError
from lore_engine.queries.paging import Json
from lore_engine.server.service import Service
from lore_engine.tools.registry import Toolbox
from lore_engine.writes.memory_file import bytes_to_import, lone_copy, write_world

SLOW_TO_IMPORT = 2**20
"""In bytes."""
_MOST_LINES = 5000


class MemoryService(Service):
    """A service on the world that `world_beside` has made."""

    def __init__(self, root: Path, tools: Toolbox) -> None:
        super().__init__(root, tools)
        self._is_slow = SLOW_TO_IMPORT <= bytes_to_import(root) <= FORMATS[".jsonl"].largest
        self._lines: MemoryLines | None = None
        self._reading = threading.Lock()

    async def call(self, tools: Toolbox, name: str, arguments: Mapping[str, Any]) -> Json:
        if self._ready.is_set() or not self._is_slow:
            self._lines = None
        elif answer := await anyio.to_thread.run_sync(self._early_answer, tools, name, arguments):
            return answer
        return await super().call(tools, name, arguments)

    def _early_answer(self, tools: Toolbox, name: str, arguments: Mapping[str, Any]) -> Json | None:
        """Returns None if the call must wait. So does a bad one, which is then refused in the usual way."""
        with suppress(LoreError, OSError):
            if (excerpt := self._excerpt(name, arguments)) is None or len(excerpt) > _MOST_LINES:
                return None
            with TemporaryDirectory(prefix="lore-") as scratch:
                write_world(Path(scratch), "\n".join(excerpt).encode())
                with closing(Engine(Path(scratch))) as engine:
                    return engine.call(tools, name, arguments)
        return None

    def _excerpt(self, name: str, arguments: Mapping[str, Any]) -> list[str] | None:
        match name, arguments:
            case "open_nodes", {"names": list(names)} if lines := self._file():
                return lines.about(list(map(str, names)))
            case "search_nodes", {"query": str(query)} if lines := self._file():
                return lines.holding(query)
        return None

    def _file(self) -> MemoryLines | None:
        if not (copy := lone_copy(self.root)):
            return None
        with self._reading:
            if (lines := self._lines) is None:
                lines = self._lines = MemoryLines(copy.read_bytes())
        return lines
