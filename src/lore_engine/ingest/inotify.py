"""Linux's notices of changed files. Each is queued before the write returns, so silence proves that there was none.

A watcher library cannot prove that: it hands its events on from a thread, some time later. Nor can macOS or
Windows, which may hold a notice back, or a network drive, which never hears of another machine's writes.
"""

import ctypes
import errno
import os
import re
import struct
import sys
from collections import defaultdict
from collections.abc import Iterator
from io import FileIO
from pathlib import Path
from typing import NamedTuple

_MODIFIED, _ATTRIBUTES, _CLOSED, _MOVED_OUT, _MOVED_IN, _CREATED, _DELETED = 2, 4, 8, 0x40, 0x80, 0x100, 0x200
_UNMOUNTED, _OVERFLOWED, _UNWATCHED, _IS_FOLDER = 0x2000, 0x4000, 0x8000, 0x40000000
_IN_ADDITION = 0x20000000
_OF_A_FILE = _MODIFIED | _ATTRIBUTES | _CLOSED
_OF_A_FOLDER = _ATTRIBUTES | _MOVED_OUT | _MOVED_IN | _CREATED | _DELETED
_HEAD = struct.Struct("iIII")
_LOCAL_DISKS = {"bcachefs", "btrfs", "ext2", "ext3", "ext4", "f2fs", "overlay", "tmpfs", "xfs", "zfs"}
_MOUNTS, _WATCH_LIMIT = Path("/proc/self/mounts"), Path("/proc/sys/fs/inotify/max_user_watches")
_SHARE_OF_WATCHES = 4
"""The limit is for all of a user's programs, so a world takes at most one part in this many."""


class Notice(NamedTuple):
    path: str
    entry: str
    """The name within that folder that has changed; empty if it is the watched thing itself."""
    is_sweeping: bool
    """Whether more may have changed than one file: it is of a folder, or some notices were lost."""


class Inotify:
    """Watches folders for their entries, and each file by itself, as a hard link can change it from elsewhere."""

    _most: int
    _system: ctypes.CDLL
    _queue: FileIO

    def __init__(self, root: Path) -> None:
        """Raises `OSError` where the notices could not be relied on."""
        if sys.platform != "linux" or not is_on_local_disks(root, os.fsdecode(_MOUNTS.read_bytes())):
            raise OSError(errno.ENOTSUP, "changes may go unnoticed here")
        self._most = int(_WATCH_LIMIT.read_bytes()) // _SHARE_OF_WATCHES
        self._paths: dict[int, set[str]] = defaultdict(set)
        self._system = ctypes.CDLL(None, use_errno=True)
        self._queue = open(_checked(self._system.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)), "rb", 0)  # noqa: SIM115

    def watch(self, path: str, is_folder: bool) -> None:
        """Raises `OSError` if it cannot."""
        if len(self._paths) >= self._most:
            raise OSError(errno.ENOSPC, "too many files to watch")
        events = _IN_ADDITION | (_OF_A_FOLDER if is_folder else _OF_A_FILE)
        watch = self._system.inotify_add_watch(self._queue.fileno(), os.fsencode(path), events)
        self._paths[_checked(watch)].add(path)

    def take(self) -> Iterator[Notice]:
        """Yields the notices that have been queued since the last call."""
        while data := self._queue.read(2**16):
            start = 0
            while start < len(data):
                watch, events, _, length = _HEAD.unpack_from(data, start)
                start += _HEAD.size + length
                entry = os.fsdecode(data[start - length : start].rstrip(b"\0"))
                is_sweeping = bool(events & (_IS_FOLDER | _UNMOUNTED | _OVERFLOWED))
                yield from (Notice(path, entry, is_sweeping) for path in self._paths.get(watch, [""]))
                if events & _UNWATCHED:
                    self._paths.pop(watch, None)

    def close(self) -> None:
        self._queue.close()


def is_on_local_disks(root: Path, mounts: str) -> bool:
    """Whether a folder and all that is mounted within it can be changed only through this kernel."""
    kinds = {}
    for line in mounts.splitlines():
        _, place, kind, *_ = line.split(" ")
        kinds[Path(re.sub(r"\\(\d{3})", lambda code: chr(int(code[1], 8)), place))] = kind
    own = next((kinds[place] for place in (root, *root.parents) if place in kinds), "")
    return _LOCAL_DISKS.issuperset([own, *(kinds[place] for place in kinds if place.is_relative_to(root))])


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
