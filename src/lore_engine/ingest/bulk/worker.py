"""A second process that reads new files while the first one writes their rows.

It is a plain child with pipes. `multiprocessing` would either fork a server's threads, or run the user's script again.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from queue import Queue

from lore_engine.ingest.bulk.parcels import NewFile, Parcel, ParcelReader
from lore_engine.store.rows import State
from lore_engine.templates.catalog import configured

_MOST_AHEAD = 16
"""Parcels that are read and not yet taken."""


class WorkerError(Exception):
    """The worker could not be started, or has stopped. What it was given can be read without it."""


def can_use_worker() -> bool:
    """Whether there is a second core, and a Python to start: a frozen or embedding program is none."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    is_python = Path(sys.executable or "").name.lower().startswith("python")
    return cores > 1 and is_python and not getattr(sys, "frozen", False)


class Worker:
    """A `ParcelReader` in another process, under the configuration in a store's `state`. Call `close`."""

    def __init__(self, state: State) -> None:
        self._state = state
        # -P keeps the current folder, which may be anybody's world, from being searched for modules.
        path = os.pathsep.join(entry for entry in sys.path if entry and isinstance(entry, str))
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"PYTHONPATH": path},
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise WorkerError from error

    def read(self, files: Sequence[NewFile]) -> Iterator[Parcel]:
        """Yields the parcels of files that need no neighbours. All must be taken before the next call."""
        requests, replies = self._process.stdin, self._process.stdout
        assert requests
        assert replies
        bare = [file._replace(context=file.context.portable()) for file in files]
        try:
            pickle.dump((self._state, bare), requests, pickle.HIGHEST_PROTOCOL)
            requests.flush()
            while parcel := pickle.load(replies):
                yield parcel
        except Exception as error:  # Whatever else writes to its output can make unpickling raise anything.
            raise WorkerError from error

    def close(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()


def _serve() -> None:
    """Answers each request with its parcels and then None, until its input ends."""
    gc.disable()
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    ahead: Queue[bytes] = Queue(_MOST_AHEAD)

    def send() -> None:
        try:
            while True:
                replies.write(ahead.get())
                replies.flush()
        finally:
            os._exit(1)  # Nobody is listening, and the reader would wait for ever on a full queue.

    threading.Thread(target=send, daemon=True).start()
    while True:
        state, files = pickle.load(requests)
        config = configured(state.config, state.nows, state.templates, state.calendars)
        files = [file._replace(context=replace(file.context, config=config)) for file in files]
        for parcel in ParcelReader(config).read(files):
            ahead.put(pickle.dumps(parcel, pickle.HIGHEST_PROTOCOL))
        del files
        gc.collect()
        ahead.put(pickle.dumps(None))


if __name__ == "__main__":
    try:
        _serve()
    finally:
        os._exit(1)  # An orderly exit could wait for the thread that is sending.
