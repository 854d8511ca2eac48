"""Which files of a world's folder are its sources, and reading them within their limits."""

import os
from collections.abc import Iterator
from pathlib import Path

from pathspec import GitIgnoreSpec

from lore_engine.formats.registry import MEGABYTE
from lore_engine.model.config import CONFIG_FILE, Config
from lore_engine.model.problem import BadSourceError, Problem, Problems
from lore_engine.model.revision import JOURNAL_FILE

_NEVER = (
    ".*",
    "~$*",
    "node_modules/",
    "__pycache__/",
    "/templates/",
    f"/{CONFIG_FILE}",
    f"/{JOURNAL_FILE}",
    "/lore.db*",
)


class Folder:
    def __init__(self, root: Path, config: Config) -> None:
        self.root = root
        self._ignored = GitIgnoreSpec.from_lines([*config.spec.ignore, *_NEVER])
        self._calendars = config.calendar_files

    def files(self) -> Iterator[str]:
        """Each file's path within the folder, with forward slashes on every system."""
        for directory, folders, files in os.walk(self.root, onerror=_refuse):
            here = Path(directory)
            within = here.relative_to(self.root)
            # A folder with a lore.yaml of its own is another world.
            folders[:] = [
                name
                for name in folders
                if not self._ignored.match_file(f"{(within / name).as_posix()}/")
                and not (here / name / CONFIG_FILE).exists()
            ]
            for name in files:
                path = (within / name).as_posix()
                if path in self._calendars:
                    continue
                if not self._ignored.match_file(path) and name_within(self.root, here / name):
                    yield path


def name_within(root: Path, path: Path) -> str | None:
    """A path as the world names it; None if it, or a link along it, leads out of the folder."""
    try:
        resolved = Path(os.path.realpath(root / path))
    except ValueError:  # A null character.
        return None
    return resolved.relative_to(root).as_posix() if resolved.is_relative_to(root) else None


def too_large(largest: int) -> str:
    return f"this is over the limit of {largest // MEGABYTE} MB; split it into smaller files"


def size_of(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0


def read_file(path: Path, largest: int, problems: Problems) -> bytes:
    try:
        if size_of(path) <= largest:
            return path.read_bytes()
        message = too_large(largest)
    except OSError as error:
        message = f"this cannot be read ({error.strerror}); check that it exists, and its permissions"
    raise BadSourceError([Problem(problems.source, 0, message)])


def _refuse(error: OSError) -> None:
    # Passing over a folder that cannot be listed would read as its files having been deleted.
    raise error
