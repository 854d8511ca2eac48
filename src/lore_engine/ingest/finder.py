"""Which file of the world's folder an image means."""

import os
import posixpath
from collections import defaultdict
from functools import cached_property
from pathlib import Path

from lore_engine.formats.pictures import BadPictureError
from lore_engine.ingest.file_names import composed, path_of
from lore_engine.ingest.folder import name_within
from lore_engine.model.image import PictureFile


class Finder:
    def __init__(self, root: Path) -> None:
        self._root = root

    def find(self, file: PictureFile) -> str | None:
        """Its path within the world, or None if there is no such file."""
        tried = [
            path_of(self._root, str(Path(folder, file.path))) for folder in dict.fromkeys((file.folder, ""))
        ]
        for path in tried:
            # Path.is_file raises on too long a name.
            if os.path.isfile(path) and (name := name_within(self._root, path)):  # noqa: PTH113
                return name
        if file.embedded:
            return self._by_ending(file)
        if not any(name_within(self._root, path) for path in tried):
            raise BadPictureError("is outside the world's folder; move the file into it")
        return None

    def _by_ending(self, file: PictureFile) -> str | None:
        """As Obsidian does: in any letter case, near the note if possible, and else nearest the top."""
        wanted = _folded(posixpath.normpath(file.path).lstrip("./"))
        namesakes = self._by_name.get(posixpath.basename(wanted), ())
        fitting = [path for path in namesakes if f"/{_folded(path)}".endswith(f"/{wanted}")]
        fitting.sort(
            key=lambda path: (not composed(path).startswith(f"{file.folder}/"), path.count("/"), path)
        )
        return next(filter(None, (name_within(self._root, Path(path)) for path in fitting)), None)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        """Folders of attachments are often under `ignore:`, so that is not heeded here."""
        paths = defaultdict(list)
        for directory, folders, files in os.walk(self._root):
            folders[:] = [name for name in folders if not name.startswith(".") and name != "node_modules"]
            within = Path(directory).relative_to(self._root)
            for name in files:
                paths[_folded(name)].append((within / name).as_posix())
        return paths


def _folded(path: str) -> str:
    return composed(path).casefold()
