"""A world's folder: lists and reads its source files, and compares them with those that the store has read."""

import os
import socket
import sys
from collections.abc import Container, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from pathspec import GitIgnoreSpec

from lore_engine.formats.books.projects import Projects, within
from lore_engine.formats.registry import MEGABYTE
from lore_engine.ingest.books import packed
from lore_engine.ingest.disk import (
    is_clutter,
    is_on_another_computer,
    is_same,
    offloaded_by,
    why_out_of_reach,
)
from lore_engine.ingest.stamps import Entries
from lore_engine.model.config import CONFIG_FILE, TEMPLATE_FOLDER, Config
from lore_engine.model.config_sections import with_slashes
from lore_engine.model.hold import HELD_SOURCE
from lore_engine.model.problem import BadSourceError, BadValueError, LoreError, Problem, Problems
from lore_engine.model.revision import JOURNAL_FILE, REVISION_PREFIX, UPLOAD_PREFIX, is_journal_copy
from lore_engine.store.rows import SourceRow
from lore_engine.store.session import Session
from lore_engine.store.write.sources import SourceWriter

NOT_TEXT = "this name is not in UTF-8, as can happen when an old archive is unpacked; rename it"
TOKENS_REQUIRED = "lore-tokens-required"
"""The file that marks a world as having had tokens. It travels with the folder: in git, copies and backups."""
_ALWAYS_IGNORED = (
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
NO_FOLDER = Path(os.devnull)
"""The root of a world that is opened from its store alone. Nothing is found under it, or can be put there."""


def composed(name: str) -> str:
    return normalize("NFC", name)


def name_of(saved: str, siblings: Container[str]) -> str:
    """Returns a file or folder's name in NFC, as macOS saves accents apart; or as saved, if `path_of` needs that."""
    if saved.isascii():
        return saved
    if sys.getfilesystemencoding() == "ascii":  # It would read as deleted, and so would its secrets.
        raise LoreError("Python cannot read the names of this world's files in this locale; set PYTHONUTF8=1")
    name = composed(saved)
    return name if normalize("NFD", name) == saved and name not in siblings else saved


def path_of(root: Path, name: str) -> Path:
    """Returns the path of a named file, whichever way the disk spells its accents."""
    if name.isascii() or is_on_another_computer(root, Path(name)):
        return root / name
    path = root
    for part in Path(name).parts:
        apart = path / normalize("NFD", part)
        path = apart if not os.path.lexists(path / part) and os.path.lexists(apart) else path / part
    return path


def printable(name: str) -> str:
    """Returns a name with `?` for each undecodable byte, which could not be stored or sent."""
    return name.encode(errors="replace").decode()


class _Contents(NamedTuple):
    """What one folder holds for a world."""

    files: list[str]
    misnamed: list[str]
    folders: dict[str, os.DirEntry[str]]


class Folder:
    """Walks a world's folder, leaving out what is ignored or lies outside it."""

    def __init__(self, root: Path, config: Config, seen: Mapping[str, Entries] | None = None) -> None:
        """`seen` has the entries of folders by path, as `Stamps` keeps them. The disk is not asked for those."""
        self.root = root
        chosen = [with_slashes(composed(pattern)) for pattern in config.spec.ignore]
        self._ignored = GitIgnoreSpec.from_lines([*chosen, *_ALWAYS_IGNORED, *_in_other_case(root)])
        self._chosen = GitIgnoreSpec.from_lines(chosen)
        self._calendars = set(map(composed, config.calendar_files))
        self._seen = {} if seen is None else seen
        self._known: dict[tuple[str, str], tuple[Entries, _Contents]] = {}
        self._is_wanted = cache(self._may_be_read)
        self.misnamed: list[str] = []
        """The files that `files` left out because their names are not UTF-8."""
        self.ignored: list[str] = []
        """The folders that `files` left out because of `ignore:`, each with its slash."""

    def files(self) -> list[str]:
        """Returns each file's path within the folder, with forward slashes on every system."""
        files, pending = list[str](), [self._contents(str(self.root), "")]
        self.misnamed, self.ignored = [], []
        while pending:
            contents = pending.pop()
            files += contents.files
            self.misnamed += contents.misnamed
            for name, entry in contents.folders.items():
                if self._is_known(entry.path, f"{name}/") or self._is_own(entry, name):
                    pending.append(self._contents(entry.path, f"{name}/"))
                elif self._chosen.match_file(f"{name}/"):
                    self.ignored.append(printable(f"{name}/"))
        return files

    def ignores(self, name: str) -> bool:
        """Whether a file of this name would be passed over, whether or not it exists."""
        above = (path_of(self.root, str(folder)) for folder in Path(name).parents[:-1])
        return self._ignored.match_file(composed(name)) or any(map(_is_world, above))

    def _is_known(self, directory: str, prefix: str) -> bool:
        known = self._known.get((directory, prefix))
        return known is not None and known[0] is self._seen.get(directory)

    def _contents(self, directory: str, prefix: str) -> _Contents:
        if self._is_known(directory, prefix):
            return self._known[directory, prefix][1]
        if (entries := self._seen.get(directory)) is None:
            # A folder that cannot be listed is a failure: passing over it would read as its files having gone.
            with os.scandir(directory) as listing:
                return self._sorted_out({entry.name: entry for entry in listing}, prefix)
        contents = self._sorted_out(entries, prefix)
        if not any(entry.is_symlink() for entry in entries.values()):  # A link may come to lead elsewhere.
            self._known[directory, prefix] = entries, contents
        return contents

    def _sorted_out(self, found: Entries, prefix: str) -> _Contents:
        contents = _Contents([], [], {})
        entries = {name: entry for name, entry in found.items() if not is_clutter(name)}
        # An offloaded file is listed, so that it keeps its last good version and is not taken for deleted.
        entries = {file: stub for stub in entries.values() if (file := offloaded_by(stub.name))} | entries
        for saved, entry in entries.items():
            name = prefix + name_of(saved, entries)
            if entry.is_symlink() and _leads_nowhere(entry):
                continue
            if entry.is_file():
                leads_out = entry.is_symlink() and not name_within(self.root, Path(entry.path))
                if self._is_wanted(name) and not leads_out:
                    (contents.files if name == printable(name) else contents.misnamed).append(printable(name))
            elif entry.is_dir():
                contents.folders[name] = entry
        return contents

    def _may_be_read(self, name: str) -> bool:
        return not (name in self._calendars or is_journal_copy(name) or self._ignored.match_file(name))

    def _is_own(self, folder: os.DirEntry[str], name: str) -> bool:
        """Links to folders are not followed, be they symbolic or the junctions of Windows."""
        path = Path(folder.path)
        is_link = folder.is_symlink() or not name_within(self.root, path)
        return not (is_link or self._ignored.match_file(f"{name}/") or _is_world(path))


def _in_other_case(root: Path) -> Iterator[str]:
    """Yields patterns for the engine's own files, where the disk takes `Lore.yaml` for `lore.yaml`."""
    for path in root.glob("[lLtT]*"):
        own = path.name.lower()
        if own != path.name and is_same(path, root / own):
            if own == TEMPLATE_FOLDER:  # A vault's `Templates` also holds notes, which are read on any disk.
                yield from (f"/{path.name}/**/*{ending}" for ending in (".yaml", ".yml"))
            elif own in (CONFIG_FILE, JOURNAL_FILE):
                yield f"/{path.name}"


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
    """Returns a path relative to the world's folder; None if it, or a link along it, leads outside."""
    if is_on_another_computer(root, path):
        return None
    try:
        real = Path(os.path.realpath(root / path))
    except (ValueError, RecursionError):  # A null character, or a very long chain of links.
        return None
    return real.relative_to(root).as_posix() if real.is_relative_to(root) else None


def resolved(path: Path) -> Path:
    """Returns a path that the user gave, made absolute and with its links followed."""
    try:
        return path.expanduser().resolve()
    except RuntimeError:
        raise BadValueError(f"{path} leads nowhere, as a loop of links does; give another path") from None


def too_large(largest: int) -> str:
    return f"this is over the limit of {largest // MEGABYTE} MB; split it into smaller files"


def is_there(path: Path) -> bool:
    """Whether a file exists, even if it cannot be reached just now."""
    return os.path.lexists(path) or bool(why_out_of_reach(path))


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
        cause = f"this cannot be read ({error.strerror}); check that it exists, and its permissions"
        message = why_out_of_reach(path) or cause
    raise BadSourceError([Problem(problems.source, 0, message)])


def read_source(root: Path, name: str, projects: Projects, largest: int, problems: Problems) -> bytes:
    """Returns a file's bytes, or for a project's index all of its text as one archive."""
    if name not in projects.texts:
        return read_file(path_of(root, name), largest, problems)
    paths = {within(name, one): path_of(root, one) for one in (name, *projects.texts[name])}
    if sum(map(size_of, paths.values())) > largest:
        raise BadSourceError([Problem(problems.source, 0, too_large(largest))])
    return packed((one, read_file(path, largest, problems)) for one, path in paths.items())


def stored_files(session: Session) -> dict[str, SourceRow]:
    return {name: row for name, row in SourceWriter(session).all().items() if _is_of_a_file(name)}


def stored_file_names(session: Session) -> list[str]:
    return list(filter(_is_of_a_file, SourceWriter(session).names()))


def _is_of_a_file(source: str) -> bool:
    return source not in (CONFIG_FILE, HELD_SOURCE) and not source.startswith(
        (UPLOAD_PREFIX, REVISION_PREFIX)
    )


def content_digest(stored: SourceRow) -> str:
    return stored.digest.partition(":")[0]


class NoFolderError(LoreError):
    """The world's files are somewhere else."""


def has_folder(session: Session, root: Path) -> bool:
    """Whether this folder filled the shared store. Ingesting another would remove every source that it lacks."""
    if not session.is_shared:
        return True
    if not root.is_dir():
        return False
    is_marked, is_origin = (root / CONFIG_FILE).is_file(), session.origin() == _place(root)
    if is_origin and is_marked:
        return True
    files = stored_files(session)
    present = sum(path_of(root, name).exists() for name in files)
    if is_origin and present:
        return True
    # Another checkout has most of the same files. Another world shares a name or two by chance.
    return (is_marked or not session.state().config) and 2 * present >= len(files)


def refuse_other_world(session: Session, root: Path) -> None:
    """Raises if the store holds another folder's world, as when LORE_DATABASE_URL is left set after a `cd`."""
    if (root / CONFIG_FILE).is_file() and not has_folder(session, root):
        raise NoFolderError(
            f"{root} lacks most of the files that the database in LORE_DATABASE_URL was filled from; "
            "use that world's folder, or unset the variable, or give this world a database of its own"
        )


def require_folder(session: Session, root: Path) -> None:
    if not has_folder(session, root):
        refuse_other_world(session, root)
        raise NoFolderError(
            f"this needs the world's folder, with its {CONFIG_FILE}; run `lore ingest` there, or pass --world"
        )


def adopt_folder(session: Session, root: Path) -> None:
    require_folder(session, root)
    session.note_origin(_place(root))


def _place(root: Path) -> str:
    return f"{socket.gethostname()} {root.as_uri()}"
