"""Decides which existing file or folder an export may replace: only an earlier export that nobody has changed.

A world records the digest of each file that it exports. A file with no record is judged by its form, which
cannot show every edit, so a copy of it is kept. A folder with no record is never replaced.
"""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from xxhash import xxh3_128_hexdigest

from lore_engine.export.archive import digest
from lore_engine.export.contents import ExportContents
from lore_engine.export.registry import EXPORTERS
from lore_engine.ingest.disk import names_in
from lore_engine.model.problem import BadValueError
from lore_engine.store.files import ignored_folder

_RECORDS = Path(".lore", "exports")
_COPIES = Path(".lore", "replaced-exports")


def check_replaceable(contents: ExportContents, target: Path) -> None:
    if not target.exists() or is_empty_file(target):
        return
    recorded = _read_record(contents.root, target)
    if recorded and target.is_file():
        if recorded == digest(target) or recorded == _digest_with_lf(target):
            return
        reason = "has been changed since it was exported"
    elif target.is_file() and _looks_exported(contents, target):
        return
    else:
        reason = "exists, and is not an export as `lore export` wrote it"
    raise BadValueError(
        f"{target} {reason}, so it is not overwritten; choose another name, or delete it first"
    )


def keep_copy_if_unrecorded(contents: ExportContents, target: Path, staging: Path) -> None:
    """Copies the file that is about to be replaced, unless it is known to be this world's own export."""
    if not target.is_file() or is_empty_file(target) or _read_record(contents.root, target):
        return
    if contents.root.is_dir() and (own := digest(target)) != digest(staging):
        copy = ignored_folder(contents.root / _COPIES) / f"{own[:12]}{target.suffix}"
        shutil.copyfile(target, copy)
        contents.notes.append(f"The export that this replaced is kept as {copy}, in case you had edited it.")


def record(root: Path, target: Path) -> None:
    _write_record(root, target, digest(target))


def earlier_files(root: Path, folder: Path) -> list[Path]:
    """Returns a folder's files. Refuses it unless each is just as this world exported it there."""
    try:
        recorded = dict(json.loads(_read_record(root, folder)))
    except (TypeError, ValueError):
        recorded = {}
    files = list(_files_in(folder))
    for path in files:
        name = path.relative_to(folder).as_posix()
        if name not in recorded or path.is_symlink() or not path.is_file():
            reason = "is not known to be from an earlier export"
        elif recorded[name] != digest(path):
            reason = "has been changed since it was exported"
        else:
            continue
        raise BadValueError(
            f"{folder} is not overwritten, because {name} there {reason}; name a new or an empty folder"
        )
    return files


def clear_for(root: Path, folder: Path, staging: Path) -> None:
    """Removes the earlier export from a folder, and records the staged one that is to take its place.

    Wherever this is cut short, the folder holds only recorded files, so the next export can finish it.
    """
    for path in earlier_files(root, folder) if folder.is_dir() else ():
        path.unlink()
        with suppress(OSError):  # Each folder that held it goes too, once it is empty.
            for inner in path.relative_to(folder).parents[:-1]:
                (folder / inner).rmdir()
    digests = {path.relative_to(staging).as_posix(): digest(path) for path in _files_in(staging)}
    _write_record(root, folder, json.dumps(digests))


def is_empty_file(path: Path) -> bool:
    """Whether a path is a regular file with no bytes. A device or a pipe is not one."""
    return path.is_file() and not path.stat().st_size


def _files_in(folder: Path) -> Iterator[Path]:
    """Yields all that is under a folder, less its folders and its clutter. No link is followed."""
    for path in (folder / name for name in names_in(folder)):
        if path.is_dir() and not path.is_symlink():
            yield from _files_in(path)
        else:
            yield path


def _write_record(root: Path, target: Path, text: str) -> None:
    with suppress(OSError):  # Without a record, a file is judged by its form, and a folder is refused.
        ignored_folder(root / _RECORDS)
        _record_of(root, target).write_text(text, encoding="ascii")


def _digest_with_lf(path: Path) -> str:
    """The digest that a file had before git checked it out with Windows' line ends."""
    hashed = hashlib.sha256()
    with path.open("rb") as lines:
        for line in lines:
            hashed.update(line.replace(b"\r\n", b"\n"))
    return hashed.hexdigest()


def _record_of(root: Path, target: Path) -> Path:
    return root / _RECORDS / xxh3_128_hexdigest(bytes(target))


def _read_record(root: Path, target: Path) -> str:
    try:
        return _record_of(root, target).read_text(encoding="ascii")
    except (OSError, ValueError):
        return ""


def _looks_exported(contents: ExportContents, target: Path) -> bool:
    for recognise in (exporter.recognise for exporter in EXPORTERS.values() if exporter.recognise):
        with suppress(UnicodeError), target.open(encoding="utf-8") as lines:
            if recognise(contents, lines):
                return True
    return False
