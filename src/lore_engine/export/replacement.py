"""Decides which existing file an export may replace: only an earlier export that nobody has changed.

A world records the digest of each file that it exports. A file with no record is judged by its form, which
cannot show every edit, so a copy of it is kept.
"""

import hashlib
import shutil
from contextlib import suppress
from pathlib import Path

from xxhash import xxh3_128_hexdigest

from lore_engine.export.archive import digest
from lore_engine.export.contents import ExportContents
from lore_engine.export.registry import EXPORTERS
from lore_engine.model.problem import BadValueError
from lore_engine.store.files import ignored_folder

_RECORDS = Path(".lore", "exports")
_COPIES = Path(".lore", "replaced-exports")


def check_replaceable(contents: ExportContents, target: Path) -> None:
    if not target.exists() or is_empty_file(target):
        return
    recorded = _recorded_digest(contents.root, target)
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
    if not target.is_file() or is_empty_file(target) or _recorded_digest(contents.root, target):
        return
    if contents.root.is_dir() and (own := digest(target)) != digest(staging):
        copy = ignored_folder(contents.root / _COPIES) / f"{own[:12]}{target.suffix}"
        shutil.copyfile(target, copy)
        contents.notes.append(f"The export that this replaced is kept as {copy}, in case you had edited it.")


def record(root: Path, target: Path) -> None:
    with suppress(OSError):  # Without a record, the file is judged by its form.
        ignored_folder(root / _RECORDS)
        _record_of(root, target).write_text(digest(target), encoding="ascii")


def is_empty_file(path: Path) -> bool:
    """Whether a path is a regular file with no bytes. A device or a pipe is not one."""
    return path.is_file() and not path.stat().st_size


def _digest_with_lf(path: Path) -> str:
    """The digest that a file had before git checked it out with Windows' line ends."""
    hashed = hashlib.sha256()
    with path.open("rb") as lines:
        for line in lines:
            hashed.update(line.replace(b"\r\n", b"\n"))
    return hashed.hexdigest()


def _record_of(root: Path, target: Path) -> Path:
    return root / _RECORDS / xxh3_128_hexdigest(bytes(target))


def _recorded_digest(root: Path, target: Path) -> str:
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
