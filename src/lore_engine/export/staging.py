"""Writes a file or a folder so that it appears whole, or not at all."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from lore_engine.store.files import move

_SYNCS_AT_ONCE = 16
"""A site has thousands of files, and a disk takes many in one flush."""


@contextmanager
def scratch_folder(within: Path) -> Iterator[Path]:
    """A temporary folder: on the target's disk, and hidden so that no world ingests it."""
    within.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".lore-", dir=within, ignore_cleanup_errors=True) as folder:
        yield Path(folder)


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """A path to write to, which takes the target's place if the block ends well."""
    with scratch_folder(target.parent) as folder:
        yield (staging := folder / target.name)
        with ThreadPoolExecutor(_SYNCS_AT_ONCE) as threads:
            list(threads.map(_sync, filter(Path.is_file, [staging, *staging.rglob("*")])))
        _move_into_place(staging, target)


def _move_into_place(source: Path, target: Path) -> None:
    if target.is_dir():
        # It looks empty, but it may hold clutter or be where someone's shell is, so it stays.
        for path in list(source.iterdir()):
            _move_into_place(path, target / path.name)
    else:
        move(source, target)


def _sync(path: Path) -> None:
    with path.open("ab") as file:
        os.fsync(file.fileno())
