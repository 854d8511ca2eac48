"""The backup's format: a zip of the world's files, and a manifest with the hash of each and the tokens."""

import errno
import hashlib
import re
import shutil
import sys
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO

from pydantic import BaseModel, ValidationError

from lore_engine.export.staging import staged
from lore_engine.ingest.folder import name_within
from lore_engine.model.problem import BadValueError
from lore_engine.store.database import STORE_FILE
from lore_engine.store.write.tokens import TokenRow

VERSION = 1
MANIFEST = "lore-backup.json"
_FOLDER = "world/"
_LARGEST_MANIFEST = 2**28
_NOT_ON_WINDOWS = re.compile(r'(?i)[\\:*?"<>|\0-\x1f]|[. ](/|$)|(^|/)(con|prn|aux|nul|com\d|lpt\d) *([./]|$)')
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, UnicodeError, RuntimeError, ValidationError)
_FROM_DAMAGE = (None, errno.EINVAL, errno.EEXIST, errno.ENOTDIR, errno.EISDIR)
"""The error numbers that a damaged archive causes (a false offset, one path for two files), not the disk."""


class _Versioned(BaseModel):
    version: int


class Manifest(_Versioned):
    """The list of what a backup holds."""

    created: str
    files: dict[str, str]  # The SHA-256 of each file, by its path in the world.
    tokens: list[TokenRow]


def write_archive(target: Path, files: Mapping[str, Path | bytes], tokens: Sequence[TokenRow]) -> Manifest:
    hashes = {}
    with (
        staged(target) as staging,
        zipfile.ZipFile(staging, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive,
    ):
        staging.chmod(0o600)
        for name, source in sorted(files.items()):
            # Each is read just once, so that its hash is right even if it is being edited.
            data = source if isinstance(source, bytes) else source.read_bytes()
            archive.writestr(_FOLDER + name, data)
            hashes[name] = hashlib.sha256(data).hexdigest()
        created = datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%SZ")
        manifest = Manifest(version=VERSION, created=created, files=hashes, tokens=list(tokens))
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
    return manifest


def is_untouched_backup(path: Path) -> bool:
    """Whether a file is a backup to which nobody has added files of their own."""
    if not is_backup(path):
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            listed = {MANIFEST, *(_FOLDER + name for name in _manifest(path, archive).files)}
            return listed.issuperset(name for name in archive.namelist() if not name.endswith("/"))
    except _DAMAGE:
        return False


def is_backup(path: Path) -> bool:
    if not (path.is_file() and zipfile.is_zipfile(path)):
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            return MANIFEST in archive.namelist()
    except _DAMAGE:
        return False


def unpack(path: Path, folder: Path) -> Manifest:
    """Unpacks a backup into an empty folder. Raises unless every file matches its hash."""
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                manifest = _manifest(path, archive)
                _check_paths(path, manifest, folder)
                needed = sum(archive.getinfo(_FOLDER + name).file_size for name in manifest.files)
                if needed > shutil.disk_usage(folder).free:
                    raise BadValueError(f"{path} unpacks to {needed:,} bytes, and the disk lacks the room")
                for name, expected in manifest.files.items():
                    if (folder / name).is_file():
                        raise _unfit(path, name, "this disk takes for another of its files")
                    if _copied(archive.open(_FOLDER + name), folder / name) != expected:
                        raise zipfile.BadZipFile(f"{name} has changed")
        except (*_DAMAGE, OSError) as error:
            if isinstance(error, OSError) and error.errno not in _FROM_DAMAGE:
                raise
            cause = f" ({error})" if isinstance(error, zipfile.BadZipFile) else ""
            message = (
                f"{path} is damaged, or is not from `lore backup`{cause}; nothing was changed. Use another"
            )
            raise BadValueError(message) from None
    return manifest


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _manifest(path: Path, archive: zipfile.ZipFile) -> Manifest:
    with archive.open(MANIFEST) as file:
        text = file.read(_LARGEST_MANIFEST)
    if (version := _Versioned.model_validate_json(text).version) > VERSION:
        formats = f"its format is {version}, and this version reads up to {VERSION}"
        raise BadValueError(f"a newer Lore Engine wrote {path} ({formats}); upgrade Lore Engine")
    return Manifest.model_validate_json(text)


def _check_paths(path: Path, manifest: Manifest, folder: Path) -> None:
    for name in manifest.files:
        parts = [part.casefold() for part in PureWindowsPath(name).parts]
        if sys.platform == "win32" and ".." not in parts and _NOT_ON_WINDOWS.search(name):
            raise _unfit(path, name, "Windows does not allow")
        is_plain = name == PurePosixPath(name).as_posix() and name_within(folder, Path(name)) == name
        if not (is_plain and parts) or {"..", ".git"} & set(parts) or parts[0].startswith(STORE_FILE):
            raise BadValueError(
                f'{path} holds "{name}", which is no path within a world; nothing was changed'
            )


def _unfit(path: Path, name: str, why: str) -> BadValueError:
    fix = "rename the file where the backup was made, and make another"
    return BadValueError(f'{path} holds "{name}", a name that {why}; nothing was changed. To use it, {fix}')


def _copied(source: IO[bytes], target: Path) -> str:
    target.parent.mkdir(parents=True, exist_ok=True)
    with source, target.open("xb") as file:
        shutil.copyfileobj(source, file)
    return digest(target)
