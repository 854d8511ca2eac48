"""Tells which of a folder's files have changed since the last look, by their sizes and times."""

import os
import stat
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from lore_engine.ingest.disk import offloaded_by
from lore_engine.ingest.inotify import Inotify
from lore_engine.ingest.source import digest
from lore_engine.model.revision import JOURNAL_FILE
from lore_engine.store.database import STORE_FILE

Entries = Mapping[str, os.DirEntry[str]]

_SKIPPED = ("node_modules", "__pycache__")
_TICK, _COARSE_TICK = 50 * 10**6, 2100 * 10**6
"""For how many nanoseconds a second write may leave a file's times as they were. FAT counts in twos of seconds."""
_LARGEST_COMPARED = 2**24


class Stamp(NamedTuple):
    """What the disk says of a file; all zeros if it says nothing."""

    device: int = 0
    inode: int = 0
    mode: int = 0
    links: int = 0
    size: int = 0
    modified: int = 0
    changed: int = 0


class Stamps:
    """Looks at every file each time, unless the system can say for certain which ones were touched."""

    def __init__(self, root: Path) -> None:
        self.folders: dict[str, Entries] = {}
        """Each folder's entries, by its path. They are the same object for as long as none comes or goes."""
        self.linked: set[str] = set()
        """The paths of the symbolic links, and of the files with hard links."""
        self._root = str(root)
        self._identity: tuple[int, ...] = ()
        self._stamps: dict[str, Stamp] = {}
        self._recent: dict[str, object] = {}
        """The digests of the files that were stamped too soon after a write for their times to show the next."""
        self._inotify: Inotify | None = None
        self._unwatched: set[str] = set()
        self._is_whole = False
        """Whether every folder could be listed and watched."""
        self._changed: set[str] = set()

    def listen(self) -> None:
        """Asks the system for notices from now on, if it has any that can be relied on."""
        with suppress(OSError):
            self._inotify, self._identity = self._inotify or Inotify(Path(self._root)), ()

    def close(self) -> None:
        if self._inotify:
            self._inotify.close()
        self._inotify = None

    def look(self) -> set[str]:
        """Returns the paths of the files that have come, gone or changed."""
        try:
            self._look_at(self._touched())
        except BaseException:  # The notices have been taken, so only a walk can make up for it.
            self._is_whole = False
            raise
        changed, self._changed = self._changed, set()
        return changed

    def _look_at(self, touched: set[str] | None) -> None:
        if touched is None:
            self._unwatched, self._is_whole = set(), True
            self._scan(self._root, is_deep=True)
        for folder in sorted(self.folders.keys() & (touched or ())):
            if folder in self.folders:
                self._scan(folder, is_deep=False)
        for path in self._stamps.keys() & (touched or ()):
            self._stamp(path)

    def _touched(self) -> set[str] | None:
        """Returns the paths that may have changed, or None if any may have."""
        if not self._inotify:
            return None
        notices = [
            one for one in self._inotify.take() if one.is_sweeping or not self._skips(one.path, one.entry)
        ]
        before, self._identity = self._identity, stamp_of(self._root)[:2]
        if before != self._identity or not self._is_whole or any(one.is_sweeping for one in notices):
            return None
        entries = (os.path.join(one.path, one.entry) for one in notices if one.entry)  # noqa: PTH118
        return {*self._unwatched, *(one.path for one in notices), *entries}

    def _skips(self, folder: str, name: str) -> bool:
        if name.startswith("."):
            return not offloaded_by(name)
        return name in _SKIPPED or (
            folder == self._root and (name.startswith(STORE_FILE) or name == JOURNAL_FILE)
        )

    def _scan(self, folder: str, is_deep: bool) -> None:
        self._watch(folder, is_folder=True)
        try:
            with os.scandir(folder) as listing:
                entries = {
                    one.name: one for one in listing if not self._skips(folder, one.name) or _is_folder(one)
                }
        except OSError:  # An ingest will say why.
            if folder in self.folders:
                self._forget(folder)
            self._note(folder, stamp_of(folder))
            self._is_whole = False
            return
        if folder in self._stamps:
            self._forget(folder)
        before = self.folders.get(folder, {})
        kept = {name for name in before.keys() & entries if _kind(before[name]) == _kind(entries[name])}
        if folder not in self.folders or not len(kept) == len(before) == len(entries):
            self.folders[folder] = entries
        for name in before.keys() - kept:
            self._forget(before[name].path)
        for entry in entries.values() if is_deep else map(entries.__getitem__, entries.keys() - kept):
            if _is_folder(entry):
                if not self._skips(folder, entry.name):
                    self._scan(entry.path, is_deep=True)
                continue
            if entry.is_symlink():  # What it leads to may change without a notice.
                self._unwatched |= {folder, entry.path}
                self.linked.add(entry.path)
            self._stamp(entry.path)

    def _stamp(self, path: str) -> None:
        self._watch(path, is_folder=False)
        stamp, content = stamp_of(path), self._recent.pop(path, None)
        if content is None and self._stamps.get(path) == stamp:
            return
        is_recent = _is_recent(stamp)
        now = _content(path, stamp) if content or is_recent else None
        if is_recent:
            self._recent[path] = now
        if content and content != now:
            self._changed.add(path)
        self._note(path, stamp)

    def _note(self, path: str, stamp: Stamp) -> None:
        if self._stamps.get(path) != stamp:
            self._stamps[path] = stamp
            self._changed.add(path)
            if stamp.links > 1:
                self.linked.add(path)

    def _forget(self, path: str) -> None:
        for entry in self.folders.pop(path, {}).values():
            self._forget(entry.path)
        if self._stamps.pop(path, None):
            self._changed.add(path)
        self._recent.pop(path, None)
        self.linked.discard(path)

    def _watch(self, path: str, is_folder: bool) -> None:
        """Call it before looking, so that no change falls between the two."""
        try:
            if self._inotify and path not in self._unwatched:
                self._inotify.watch(path, is_folder)
        except OSError:
            self._unwatched.add(path)
            self._is_whole &= not is_folder


def stamp_of(path: str) -> Stamp:
    try:
        of = os.stat(path)  # noqa: PTH116  # Making a Path for each file would triple the cost.
    except OSError:
        return Stamp()
    return Stamp(of.st_dev, of.st_ino, of.st_mode, of.st_nlink, of.st_size, of.st_mtime_ns, of.st_ctime_ns)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    return entry.is_dir(follow_symlinks=False)


def _kind(entry: os.DirEntry[str]) -> tuple[bool, ...]:
    try:
        return entry.is_file(), entry.is_dir(), entry.is_symlink()
    except OSError:  # A loop of links.
        return ()


def _is_recent(stamp: Stamp) -> bool:
    tick, now = _TICK if stamp.modified % 10**7 else _COARSE_TICK, time.time_ns()
    return abs(now - stamp.changed) < tick or abs(now - stamp.modified) < tick


def _content(path: str, stamp: Stamp) -> object:
    """Returns a file's digest; or, if it is not to be read, something that equals no other."""
    if not stat.S_ISREG(stamp.mode):
        return None
    # A link may lead to the store, and closing that would drop SQLite's locks.
    if stamp.size <= _LARGEST_COMPARED and stamp.links <= 1 and not Path(path).is_symlink():
        with suppress(OSError):
            return digest(Path(path).read_bytes())
    return object()
