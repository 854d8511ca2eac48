"""The world of a single manuscript: a folder beside it, with a copy that follows the original.

The manuscript's own folder would not do. It may be all of someone's documents, or hold a second book.
"""

import os
import shutil
import stat
from contextlib import suppress
from pathlib import Path

from lore_engine.formats.books.projects import Projects
from lore_engine.formats.registry import format_of
from lore_engine.model.config_sections import PROSE_ENDINGS
from lore_engine.store.files import move

_SUFFIX = " (Lore)"


def stands_alone(path: Path) -> bool:
    """Whether a path is one source: a file of a known format, or a Scrivener project."""
    if path.is_dir():
        return path.suffix.lower() == ".scriv"
    return path.is_file() and is_readable(path.name)


def is_readable(name: str) -> bool:
    return name.lower().endswith((*PROSE_ENDINGS, ".scriv")) or format_of(name) is not None


def folder_for(original: Path) -> Path:
    return original.with_name(original.name + _SUFFIX)


def original_of(root: Path) -> Path | None:
    """Returns the manuscript that a world's folder is named after, if it lies beside it."""
    original = root.parent / root.name.removesuffix(_SUFFIX)
    return original if original != root and stands_alone(original) else None


def follow_original(root: Path) -> None:
    """Brings a world's copy of its manuscript up to date, if it has one. The original is only read."""
    with suppress(OSError):  # A save may be under way. The last copy stands until the next look.
        if original := original_of(root):
            copy_original(original, root)


def copy_original(original: Path, root: Path) -> None:
    wanted = _files_of(original)
    for name in wanted:
        _copy(original.parent / name, root / name)
    for name in _files_of(root / original.name) - wanted if wanted else ():
        _remove(root / name)


def _files_of(source: Path) -> set[str]:
    """A file's name, or those of a project's index and texts. Its research and snapshots may be large."""
    if not source.is_dir():
        return {source.name}
    files = (path for path in source.rglob("*") if path.is_file() and not path.is_symlink())
    projects = Projects([path.relative_to(source.parent).as_posix() for path in files])
    return {name for index, texts in projects.texts.items() for name in (index, *texts)}


def _copy(source: Path, copy: Path) -> None:
    """The copy is read-only, so that nobody edits it by mistake and loses that to the next one."""
    if copy.is_file() and _stamp(copy) == _stamp(source):
        return
    copy.parent.mkdir(parents=True, exist_ok=True)
    partial, before = copy.with_name(f".{os.getpid()}.part"), source.stat()
    try:
        shutil.copyfile(source, partial)
        os.utime(partial, ns=(before.st_atime_ns, before.st_mtime_ns))
        with suppress(FileNotFoundError):
            copy.chmod(stat.S_IREAD | stat.S_IWRITE)  # Windows replaces no file that is read-only.
        move(partial, copy)
        copy.chmod(stat.S_IREAD)
    finally:
        partial.unlink(missing_ok=True)


def _remove(copy: Path) -> None:
    copy.chmod(stat.S_IREAD | stat.S_IWRITE)
    copy.unlink()


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns
