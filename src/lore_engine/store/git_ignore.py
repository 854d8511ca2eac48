"""Keeping the store, and other files that hold every secret, out of git."""

import re
from contextlib import suppress
from pathlib import Path

from pathspec import GitIgnoreSpec

from lore_engine.store import durable
from lore_engine.store.database import STORE_FILE

GITIGNORE = ".gitignore"
_RULE = f"# Lore Engine's store holds every secret, and `lore ingest` builds it again.\n{STORE_FILE}*\n"
_STORE_FILES = (STORE_FILE, f"{STORE_FILE}-wal", f"{STORE_FILE}-shm")


def ignored_folder(folder: Path) -> Path:
    """Makes a folder that git ignores, whatever the repository's own rules say, and returns it."""
    folder.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError), (folder / GITIGNORE).open("xb") as file:
        file.write(b"*\n")
    return folder


def add_store_to_gitignore(root: Path) -> bool:
    """Adds the store to a world's .gitignore, unless that has a rule on it. Returns whether it did."""
    if is_needed := not all(_has_rule(root / GITIGNORE, name) for name in _STORE_FILES):
        _add_rule(root / GITIGNORE)
    return is_needed


def keep_store_out_of_git(root: Path) -> None:
    """Makes git ignore the store of a world that has no rule on it, such as one that never ran `lore init`.

    Within a repository the rule goes in its own list, which changes no tracked file and holds on every branch.
    """
    for folder in (root, *root.parents):
        name, git = (root / STORE_FILE).relative_to(folder).as_posix(), folder / ".git"
        if _has_rule(folder / GITIGNORE, name) or _has_rule(git / "info" / "exclude", name):
            return
        with suppress(OSError):  # The store itself says what is wrong with a folder that cannot be written.
            if (git / "HEAD").is_file():
                (git / "info").mkdir(exist_ok=True)
                _add_rule(git / "info" / "exclude")
                return
            if git.is_file():  # A linked worktree or a submodule, whose list is elsewhere.
                break
    with suppress(OSError):
        _add_rule(root / GITIGNORE)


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
    durable.append(rules, added.replace("\n", "\r\n" if b"\r\n" in before else "\n").encode())
