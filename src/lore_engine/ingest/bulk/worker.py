"""A second process that reads new files while the first one writes their rows."""

import gc
import os
import pickle
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from queue import Queue

from lore_engine.formats.context import Context
from lore_engine.ingest.bulk.parcels import NewFile, Parcel, ParcelReader
from lore_engine.ingest.child import Child, WorkerError, usable_cores
from lore_engine.store.rows import State
from lore_engine.templates.catalog import configured

_MOST_AHEAD = 40
"""Parcels that are read and not yet taken."""


def can_use_worker() -> bool:
    return usable_cores() > 1


class Worker:
    """A `ParcelReader` in another process, under the configuration in a store's `state`. Call `close`."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._child = Child(__name__)
        self._sender = ThreadPoolExecutor(1)

    def read(self, files: Sequence[NewFile]) -> Iterator[Parcel]:
        """Sets it to read files that need no neighbours. Take all of one call's parcels before the next one's."""
        self._sender.submit(
            self._send, [(file.name, file.key, file.data, file.context.portable()) for file in files]
        )
        return iter(self._child.receive, None)

    def close(self) -> None:
        self._child.close()
        self._sender.shutdown()

    def _send(self, files: Sequence[object]) -> None:
        try:
            self._child.send((self._state, files))
        except WorkerError:
            self._child.close()  # Or its answer would be awaited for ever.


def _pickled(parcel: Parcel | None) -> bytes:
    pickler = pickle.Pickler(buffer := BytesIO(), pickle.HIGHEST_PROTOCOL)
    pickler.fast = True  # A parcel has no cycles, and to look for them takes most of the time.
    pickler.dump(parcel)
    return buffer.getvalue()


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
        files = [NewFile(name, key, data, Context(config, **fields)) for name, key, data, fields in files]
        for parcel in ParcelReader(config).read(files):
            ahead.put(_pickled(parcel))
        del files
        gc.collect()
        ahead.put(_pickled(None))


if __name__ == "__main__":
    try:
        _serve()
    finally:
        os._exit(1)  # An orderly exit could wait for the thread that is sending.
