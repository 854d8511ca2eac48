"""Writes many new files as if they were one, so that none pays alone for statements, bindings and indexes."""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from lore_engine.formats.context import Context
from lore_engine.formats.registry import Format
from lore_engine.ingest.bulk.parcels import NewFile, Parcel, ParcelReader, Reading
from lore_engine.ingest.bulk.worker import Worker, can_use_worker
from lore_engine.ingest.child import WorkerError
from lore_engine.ingest.claim_writer import ClaimWriter
from lore_engine.ingest.derived import Derived
from lore_engine.ingest.loader import Loader
from lore_engine.ingest.pieces import PiecedFile
from lore_engine.ingest.source import Source
from lore_engine.model.problem import BadSourceError, Problems
from lore_engine.store.moments import add_moments
from lore_engine.store.write.bindings import BindingWriter
from lore_engine.store.write.revisions import Revisions
from lore_engine.store.write.sources import DeferredIndexes

FEWEST_FILES = 30
LARGE_FILE = 2**19
"""In bytes. Such a file is streamed. Smaller ones are read whole, and many at a time."""
WORTH_A_WORKER = 2**22
"""In bytes. Less is read in the time that a process takes to start."""

_GROUP_BYTES = WORTH_A_WORKER


class Pending(NamedTuple):
    """A file that waits to be loaded."""

    source: Source
    format: Format
    data: bytes
    context: Context
    pieced: PiecedFile | None


class _Group(NamedTuple):
    """One large file or some small ones, by name, which are being read."""

    sources: dict[str, Source]
    pieced: PiecedFile | None
    parcels: Iterable[Parcel]


def is_bulk(sizes: Collection[int]) -> bool:
    """Whether new files of these sizes are worth a `BulkLoad`."""
    return len(sizes) >= FEWEST_FILES or sum(sizes) >= LARGE_FILE


def seems_facts(path: Path) -> bool:
    """Whether a file looks like a list of facts. Those load faster after the entities that they name."""
    with suppress(OSError), path.open("rb", buffering=0) as file:
        return b"subject" in file.read(200).lower()
    return False


class BulkLoad:
    """Loads new files in groups. Until `finish`, bindings and indexes are incomplete, so no claim may change.

    A file that is not in `loaded` after that has left no trace. `progress` takes a name and the bytes done.
    """

    def __init__(self, loader: Loader, progress: Callable[[str, float], None]) -> None:
        self._loader, self._session, self._progress = loader, loader.session, progress
        self._first_id = loader.sources.last_id() + 1
        self._derived = Derived(loader.session, loader.config, loader.changes)
        self._indexes = DeferredIndexes(loader.session, stored=self._first_id)
        self._reader = ParcelReader(loader.config)
        self._worker: Worker | None = None
        self._may_start_worker = can_use_worker()
        self._files: list[Pending] = []
        self._group: _Group | None = None
        self._bytes = self._bytes_done = self._lines = 0
        self.loaded: dict[str, Problems] = {}
        """The files that have gone in, each with its warnings."""

    def add(self, file: Pending) -> None:
        is_large = len(file.data) >= LARGE_FILE or file.pieced is not None
        if self._files and (is_large or file.format.has_neighbours != self._files[0].format.has_neighbours):
            self._start_group()
        self._files.append(file)
        self._bytes += len(file.data)
        if is_large or self._bytes >= _GROUP_BYTES:
            self._start_group()

    def finish(self) -> None:
        self._start_group()
        self._finish_group()
        self.close()
        self._indexes.finish()
        self._derived.remark(Revisions(self._session).marked_claims(self._first_id))
        self._derived.settle()

    def close(self) -> None:
        if self._worker:
            self._worker.close()
        self._worker, self._may_start_worker = None, False

    def _start_group(self) -> None:
        """Has the files so far read, and meanwhile writes the group before them."""
        files, size, self._files, self._bytes = self._files, self._bytes, [], 0
        if not files:
            return
        new = [NewFile(one.source.name, one.source.key, one.data, one.context) for one in files]
        reader = self._reader if files[0].format.has_neighbours else self._reader_for(size)
        group = _Group({one.source.name: one.source for one in files}, files[0].pieced, reader.read(new))
        self._lines += sum(file.data.count(b"\n") for file in files)
        self._indexes.expect(self._lines)
        self._finish_group()
        self._group = group

    def _finish_group(self) -> None:
        group, self._group = self._group, None
        if group is None:
            return
        try:
            with self._session.savepoint():
                self._write(group)
        except (BadSourceError, WorkerError) as error:
            self._derived.forget_bindings()
            if isinstance(error, WorkerError) and self._worker:
                error.warn()
                self.close()
        self._bytes_done += sum(source.size for source in group.sources.values())

    def _reader_for(self, size: int) -> ParcelReader | Worker:
        if self._may_start_worker and size >= WORTH_A_WORKER:
            self._may_start_worker = False
            try:
                self._worker = Worker(self._session.state())
            except WorkerError as error:
                error.warn()
        return self._worker or self._reader

    def _write(self, group: _Group) -> None:
        writer, bindings = ClaimWriter(self._session, self._derived), BindingWriter(self._session)
        sources, pieced, parcels = group
        first = next(iter(sources.values()))
        readings: list[Reading] = []
        done, date_kinds = self._bytes_done, 0
        for parcel in parcels:
            for audience in set(parcel.audiences):
                bindings.intern(audience)
            writer.add(parcel.rows)
            if pieced:
                pieced.key_log.note(parcel.keys, parcel.lines)
            date_kinds |= parcel.date_kinds
            readings += parcel.readings
            done += sum(sources[one.problems.source].size for one in parcel.readings)
            name = readings[-1].problems.source if readings else first.name
            self._progress(name, done + parcel.share * first.size)
        self._loader.sources.note_dates(date_kinds)
        if not readings:
            raise BadSourceError([])
        if pieced:
            pieced.record()
        self._record({sources[one.problems.source]: one for one in readings})
        self._loader.counts += writer.counts

    def _record(self, readings: dict[Source, Reading]) -> None:
        self._loader.sources.put_new(
            [
                source.as_row(self._loader.config, one.problems, one.templates, one.relative)
                for source, one in readings.items()
            ]
        )
        add_moments(self._session, {text for one in readings.values() for text in one.moments})
        self.loaded |= {source.name: one.problems for source, one in readings.items()}
        self._loader.changes.files.update(source.name for source in readings)
