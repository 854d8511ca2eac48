"""Safe handling of a world's files: writes that survive a crash, and rules that keep secrets out of git."""

import os
import re
import secrets
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import IO

from pathspec import GitIgnoreSpec

from lore_engine.store.database import STORE_FILE

_GITIGNORE = ".gitignore"
_RULE = f"# Lore Engine's store holds every secret, and `lore ingest` builds it again.\n{STORE_FILE}*\n"
_STORE_FILES = (STORE_FILE, f"{STORE_FILE}-wal", f"{STORE_FILE}-shm")
_PAUSES = (0.01, 0.03, 0.1, 0.3, 1.0, 2.0)


def replace(path: Path, data: bytes) -> None:
    """Replaces a file's content, so that a crash leaves either the old or the new."""
    path = path.resolve()
    temporary = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with temporary.open("xb") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(path, temporary)
            file.write(data)
            file.flush()
            _sync(file)
        move(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)
    _sync_folder(path.parent)


def append(path: Path, data: bytes) -> None:
    """Appends to a file. An error adds nothing, but a crash may leave a part, which readers must detect."""
    with path.open("ab", buffering=0) as file:
        size, rest = file.tell(), memoryview(data)
        try:
            while rest:
                rest = rest[file.write(rest) :]
            _sync(file)
        except BaseException:
            file.truncate(size)
            raise
    if not size:
        _sync_folder(path.parent)


def move(source: Path, target: Path) -> None:
    """Puts one file in another's place. Windows refuses while either is open, as in a virus scanner or OneDrive."""
    for pause in _PAUSES if sys.platform == "win32" else ():
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause)
    source.replace(target)


def _sync(file: IO[bytes]) -> None:
    if sys.platform == "darwin":  # Its fsync leaves the data in the drive's cache.
        import fcntl

        with suppress(OSError):  # Some network disks lack the other call.
            fcntl.fcntl(file, fcntl.F_FULLFSYNC)
            return
    os.fsync(file.fileno())


def _sync_folder(folder: Path) -> None:
    """Saves a new file's name to disk, where possible. Windows and some network disks cannot sync a folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def ignored_folder(folder: Path) -> Path:
    """Makes a folder that git ignores, whatever the repository's own rules say, and returns it."""
    folder.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError), (folder / _GITIGNORE).open("xb") as file:
        file.write(b"*\n")
    return folder


def add_store_to_gitignore(root: Path) -> bool:
    """Adds the store to a world's .gitignore, unless that has a rule on it. Returns whether it did."""
    if is_needed := not all(_has_rule(root / _GITIGNORE, name) for name in _STORE_FILES):
        _add_rule(root / _GITIGNORE)
    return is_needed


def keep_store_out_of_git(root: Path) -> None:
    """Makes git ignore the store of a world that has no rule on it, such as one that never ran `lore init`.

    Within a repository the rule goes in its own list, which changes no tracked file and holds on every branch.
    """
    for folder in (root, *root.parents):
        name, git = (root / STORE_FILE).relative_to(folder).as_posix(), folder / ".git"
        if _has_rule(folder / _GITIGNORE, name) or _has_rule(git / "info" / "exclude", name):
            return
        with suppress(OSError):  # The store itself says what is wrong with a folder that cannot be written.
            if (git / "HEAD").is_file():
                (git / "info").mkdir(exist_ok=True)
                _add_rule(git / "info" / "exclude")
                return
            if git.is_file():  # A linked worktree or a submodule, whose list is elsewhere.
                break
    with suppress(OSError):
        _add_rule(root / _GITIGNORE)


def _has_rule(rules: Path, name: str) -> bool:
    """Whether a file of git's patterns ignores a name, or takes it in on purpose with `!`."""
    try:
        lines = rules.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    except OSError:
        return False
    for line in reversed(lines):  # The last that fits decides.
        # Git passes over a pattern that it cannot read, and keeps the rest.
        with suppress(ValueError, re.error):
            ignores = GitIgnoreSpec.from_lines([line]).check_file(name).include
            if ignores is not None:
                return ignores or STORE_FILE in line
    return False


def _add_rule(rules: Path) -> None:
    before = rules.read_bytes() if rules.exists() else b""
    added = ("\n" if before and not before.endswith(b"\n") else "") + _RULE
    append(rules, added.replace("\n", "\r\n" if b"\r\n" in before else "\n").encode())
