"""Which files of a world's folder are its sources, and reading them within their limits.

A file has one name on every system, though macOS saves a letter and its accent apart and others do not.

A folder's files as one ingest finds them, each with its format.
"""

import os
import sys
from collections.abc import Container, Iterator
from functools import partial
from pathlib import Path
from unicodedata import normalize

from pathspec import GitIgnoreSpec

from lore_engine.formats.registry import MEGABYTE, Format, Siblings, format_of
from lore_engine.formats.secrecy.conflict_copies import original_of
from lore_engine.model.config import CONFIG_FILE, Config
from lore_engine.model.problem import BadSourceError, BadValueError, LoreError, Problem, Problems
from lore_engine.model.revision import JOURNAL_FILE, is_journal_copy

NOT_TEXT = "this name is not in UTF-8, as can happen when an old archive is unpacked; rename it"


def composed(name: str) -> str:
    return normalize("NFC", name)


def name_of(saved: str, siblings: Container[str]) -> str:
    """That of a file or a folder. It is left as it was saved unless `path_of` can find it by the other."""
    if saved.isascii():
        return saved
    if sys.getfilesystemencoding() == "ascii":  # It would read as deleted, and so would its secrets.
        raise LoreError("Python cannot read the names of this world's files in this locale; set PYTHONUTF8=1")
    name = composed(saved)
    return name if normalize("NFD", name) == saved and name not in siblings else saved


def path_of(root: Path, name: str) -> Path:
    if name.isascii():
        return root / name
    path = root
    for part in Path(name).parts:
        apart = path / normalize("NFD", part)
        path = apart if not os.path.lexists(path / part) and os.path.lexists(apart) else path / part
    return path


def printable(name: str) -> str:
    """Python keeps each byte that it cannot decode as half a character, which cannot be stored or sent."""
    return name.encode(errors="replace").decode()


TOKENS_REQUIRED = "lore-tokens-required"
"""The file that marks a world as having had tokens. It travels with the folder: in git, copies and backups."""

_NEVER = (
    ".*",
    "~$*",
    "node_modules/",
    "__pycache__/",
    "/templates/",
    f"/{CONFIG_FILE}",
    f"/{JOURNAL_FILE}",
    "/lore.db*",
    f"/{TOKENS_REQUIRED}",
)


class Folder:
    def __init__(self, root: Path, config: Config) -> None:
        self.root = root
        self._ignored = GitIgnoreSpec.from_lines([*map(composed, config.spec.ignore), *_NEVER])
        self._chosen = GitIgnoreSpec.from_lines(map(composed, config.spec.ignore))
        self._calendars = set(map(composed, config.calendar_files))
        self.misnamed: list[str] = []
        """What `files` has left out, because its name is not text."""
        self.ignored: list[str] = []
        """The folders that it has left out, because of `ignore:`, each with its slash."""

    def files(self) -> Iterator[str]:
        """Each file's path within the folder, with forward slashes on every system."""
        return self._files_in(str(self.root), "")

    def ignores(self, name: str) -> bool:
        """Whether a file of this name would be passed over, whether or not it exists."""
        above = (path_of(self.root, str(folder)) for folder in Path(name).parents[:-1])
        return self._ignored.match_file(composed(name)) or any(map(_is_world, above))

    def _files_in(self, directory: str, prefix: str) -> Iterator[str]:
        # A folder that cannot be listed is a failure: passing over it would read as its files having gone.
        with os.scandir(directory) as listing:
            entries = {entry.name: entry for entry in listing}
        for saved, entry in entries.items():
            name = prefix + name_of(saved, entries)
            if entry.is_symlink() and _leads_nowhere(entry):
                continue
            if entry.is_file():
                leads_out = entry.is_symlink() and not name_within(self.root, Path(entry.path))
                if (
                    leads_out
                    or name in self._calendars
                    or is_journal_copy(name)
                    or self._ignored.match_file(name)
                ):
                    continue
                if name == printable(name):
                    yield name
                else:
                    self.misnamed.append(printable(name))
            elif entry.is_dir() and self._is_own(entry, name):
                yield from self._files_in(entry.path, f"{name}/")
            elif entry.is_dir() and self._chosen.match_file(f"{name}/"):
                self.ignored.append(printable(f"{name}/"))

    def _is_own(self, folder: os.DirEntry[str], name: str) -> bool:
        """Links to folders are not followed, be they symbolic or the junctions of Windows."""
        path = Path(folder.path)
        is_link = folder.is_symlink() or not name_within(self.root, path)
        return not (is_link or self._ignored.match_file(f"{name}/") or _is_world(path))


def _leads_nowhere(link: os.DirEntry[str]) -> bool:
    """Whether a link dangles or goes round in a loop."""
    try:
        link.stat()
    except OSError:
        return True
    return False


def _is_world(folder: Path) -> bool:
    """A folder with a lore.yaml of its own is another world."""
    return (folder / CONFIG_FILE).exists()


def name_within(root: Path, path: Path) -> str | None:
    """A path as the world names it; None if it, or a link along it, leads out of the folder."""
    try:
        real = Path(os.path.realpath(root / path))
    except (ValueError, RecursionError):  # A null character, or a very long chain of links.
        return None
    return real.relative_to(root).as_posix() if real.is_relative_to(root) else None


def resolved(path: Path) -> Path:
    """A path that the user gave, made absolute and with its links followed."""
    try:
        return path.expanduser().resolve()
    except RuntimeError:
        raise BadValueError(f"{path} leads nowhere, as a loop of links does; give another path") from None


def too_large(largest: int) -> str:
    return f"this is over the limit of {largest // MEGABYTE} MB; split it into smaller files"


def size_of(path: Path) -> int:
    try:
        return path.stat().st_size if path.is_file() else 0
    except OSError:  # Reading it will say why.
        return 0


def read_file(path: Path, largest: int, problems: Problems) -> bytes:
    try:
        if size_of(path) <= largest:
            return path.read_bytes()
        message = too_large(largest)
    except OSError as error:
        message = f"this cannot be read ({error.strerror}); check that it exists, and its permissions"
    raise BadSourceError([Problem(problems.source, 0, message)])


class Listing:
    def __init__(self, folder: Folder, config: Config) -> None:
        self._root = folder.root
        self.names = list(folder.files())
        self.ignored, self.ignores = folder.ignored, folder.ignores
        self._every = {name: found for name in self.names if (found := format_of(name, config))}
        originals = {name: original_of(name, self._every, self.peek) for name in sorted(self._every)}
        self.conflict_copies = {name: original for name, original in originals.items() if original}
        """Each with the file that it is a copy of. They may be older than a mark, and so are no sources."""
        self.formats = {name: found for name, found in self._every.items() if not originals[name]}

    def of(self, file_format: Format) -> Siblings:
        return {name: partial(self.peek, name) for name, own in self.formats.items() if own is file_format}

    def read(self, name: str, problems: Problems) -> bytes:
        return read_file(path_of(self._root, name), self._every[name].largest, problems)

    def peek(self, name: str) -> bytes:
        """Nothing, if it cannot be read. That is reported when its turn comes."""
        try:
            return self.read(name, Problems(name))
        except BadSourceError:
            return b""
