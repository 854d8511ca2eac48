"""Finds the world that a folder or a manuscript belongs to, and sets one up with no questions if there is none."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from lore_engine.formats.books.projects import is_index
from lore_engine.formats.config import read_config
from lore_engine.ingest.folder import Folder
from lore_engine.ingest.original import copy_original, folder_for, is_readable, original_of, stands_alone
from lore_engine.model.config import CONFIG_FILE
from lore_engine.model.config_sections import BOOK_ENDINGS
from lore_engine.model.problem import LoreError
from lore_engine.onboarding.entry import Block, Entry, lines_of
from lore_engine.onboarding.proposal import is_starter, propose
from lore_engine.onboarding.scan import scan_folder
from lore_engine.onboarding.starter_secrets import rules_in, starter_of, with_rules
from lore_engine.store import files

_READABLE = "a folder of notes, or a Word, EPUB, Scrivener, Markdown or text file"
_GENERAL_FOLDERS = ("", "Desktop", "Documents", "Downloads")


def world_for(path: Path) -> Path:
    """Returns the folder that is, or is to be, the world of an absolute path. It writes nothing."""
    if path.is_file() and (path.name == CONFIG_FILE or is_index(path.name)):
        path = path.parent
    if not path.exists() and (is_readable(path.name) or not path.parent.is_dir()):
        raise LoreError(f"there is no {path}; check its spelling")
    if found := next(_worlds_around(path), None):
        return found
    if stands_alone(path):
        return folder_for(path)
    if path.is_file():
        raise LoreError(f"{path.name} is of a kind that cannot be read; give {_READABLE}")
    if path in (Path(path.anchor), *(Path.home().resolve() / name for name in _GENERAL_FOLDERS)):
        raise LoreError(f"{path} holds more than one world's files; give {_READABLE}")
    return path


def _worlds_around(path: Path) -> Iterator[Path]:
    """A world within another would take its files out of that one, and from under its rules of secrecy."""
    for root in (path, *path.parents):
        if os.path.lexists(root / CONFIG_FILE) and (root == path or not _ignores(root, path)):
            yield root


def _ignores(root: Path, path: Path) -> bool:
    try:
        config = read_config((root / CONFIG_FILE).read_text(encoding="utf-8-sig"))
    except (LoreError, OSError, UnicodeError):
        return False
    return Folder(root, config).ignores(path.relative_to(root).as_posix() + "/" * path.is_dir())


def set_up(root: Path) -> bool:
    """Writes the proposed lore.yaml if there is none, and returns whether it did.

    The example that an empty folder got counts as none until it is edited, or notes that were
    brought in later would never have their secrets found.
    """
    config = root / CONFIG_FILE
    before = _unedited_starter(root)
    if os.path.lexists(config) and not before:
        return False
    root.mkdir(exist_ok=True)
    if original := original_of(root):
        copy_original(original, root)
    name = original.name.removesuffix(".zip").rpartition(".")[0] if original else ""
    text = propose(root, name, rules_in(before) if before else {}).text
    is_prose = original and original.name.lower().endswith((*BOOK_ENDINGS, ".txt"))
    if (
        original and is_prose and not read_config(text).spec.chapters
    ):  # It is too short to be taken for a book.
        text += "\n".join(["", *lines_of(Block("chapters", [Entry(None, original.name)])), ""])
    if text != before:
        files.replace(config, text.encode())
    return text != before


def keep_up_secrecy(root: Path) -> None:
    """Gives a world that began empty the rules of secrecy that its notes now call for."""
    with suppress(OSError, LoreError):  # The ingest that follows says what cannot be read.
        if before := _unedited_starter(root):
            text = with_rules(before, scan_folder(root).notes)
            if text != before and _unedited_starter(root) == before:
                files.replace(root / CONFIG_FILE, text.encode())


def _unedited_starter(root: Path) -> str:
    config = root / CONFIG_FILE
    text = config.read_text(encoding="utf-8", errors="replace") if config.is_file() else ""
    return text if is_starter(starter_of(text), root) else ""
