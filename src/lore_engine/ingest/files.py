"""Bringing the store up to date with a world's files."""

import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from lore_engine.formats.context import Context
from lore_engine.formats.notes.meanings import is_draft
from lore_engine.formats.registry import NOTE, format_of
from lore_engine.ingest.clashing import Clashes
from lore_engine.ingest.exposure.removals import RemovalWatch
from lore_engine.ingest.file_names import NOT_TEXT, path_of
from lore_engine.ingest.folder import Folder, size_of
from lore_engine.ingest.listing import Listing
from lore_engine.ingest.load import Source, digest, warnings_of
from lore_engine.ingest.loader import Loader
from lore_engine.ingest.pictures import Pictures
from lore_engine.ingest.renames import Rename, RenameWatch
from lore_engine.ingest.report import Progress, Report
from lore_engine.ingest.stored_files import content_digest
from lore_engine.ingest.unmatched import unmatched_patterns
from lore_engine.model.claim import Batch, Claim
from lore_engine.model.problem import BadSourceError, Problem, Problems, Severity
from lore_engine.store.rows import SourceRow
from lore_engine.store.session import batches

_IGNORE = "list it under `ignore:`"


class FileSync:
    def __init__(self, loader: Loader, root: Path, report: Report, progress: Progress | None) -> None:
        self._loader = loader
        self._root = root
        self._report = report
        self._pictures = Pictures(loader.session, root)
        self._progress = progress
        self._folder = Folder(root, loader.config)
        self._listing = Listing(self._folder, loader.config)
        self._clashes = Clashes(loader.session, self._listing, loader.config)
        self._watch = RenameWatch(loader.session)
        self.removals = RemovalWatch(loader.session)
        self._digests: dict[str, str] = {}
        self._bytes_done = self._bytes_in_all = 0

    def run(self, stored: dict[str, SourceRow], within: Collection[str] | None) -> list[Rename]:
        """Syncs the files at or under these paths (all, for None), and any that the config outdates.

        Gives the renames that it has noticed, which are for the caller to journal.
        """
        config, formats = self._loader.config, self._listing.formats
        for name in self._folder.misnamed:
            if format_of(name, config):
                self._report.fail(name, [Problem(name, 0, NOT_TEXT)])

        def wanted(name: str) -> bool:
            if within is None or (name in stored and self._is_outdated(stored[name])):
                return True
            return any(Path(name).is_relative_to(path) for path in within)

        present = set(filter(wanted, self._listing.names))
        readable = {
            name
            for name in present & formats.keys()
            if name in stored or formats[name].fits(path_of(self._root, name))
        }
        self._report.passed_over += present - readable
        for name in sorted(filter(wanted, stored.keys() - readable)):
            self._before_change(stored[name])
            self._loader.remove(name)
            self._report.removed.append(name)
        self._sync_all(readable, stored)

        notes = self._listing.of(NOTE)
        self._report.drafts += (name for name in notes if is_draft(name, config))
        if within is None:
            self._report.problems += unmatched_patterns(self._loader, self._listing, self._digests)
        return list(self._watch.renames(self._report.removed, (notes.keys() & readable) - stored.keys()))

    def _sync_all(self, readable: Collection[str], stored: dict[str, SourceRow]) -> None:
        sizes = {name: size_of(path_of(self._root, name)) for name in readable}
        self._bytes_in_all = sum(sizes.values())
        # Great tables of facts go last, when the entities that they name are already there to bind to.
        for name in sorted(readable, key=lambda name: (sizes[name], name)):
            try:
                self._sync(name, stored.get(name))
            except BadSourceError as error:
                # One that has gone since it was listed is left to the next ingest, which may find it renamed.
                if os.path.lexists(path_of(self._root, name)):
                    self._report.fail(name, error.problems)
                self._seal_if_outdated(stored.get(name))
            self._bytes_done += sizes[name]

    def _before_change(self, stored: SourceRow | None) -> None:
        if stored:
            self.removals.look()
            if format_of(stored.name) is NOTE:
                self._watch.see(stored.name)

    def _is_outdated(self, stored: SourceRow) -> bool:
        marked_now = content_digest(stored) + self._clashes.mark(stored.name)
        return stored.digest != marked_now or self._loader.outdates(stored)

    def _seal_if_outdated(self, stored: SourceRow | None) -> None:
        """Its template may now hide more than it did when the file was last read."""
        if stored and stored.templates and self._loader.outdates(stored):
            self._loader.seal(stored)
            message = "its template or lore.yaml has changed, so only the author sees it until it is fixed"
            self._report.problems.append(Problem(stored.name, 0, message, Severity.WARNING))

    def _sync(self, name: str, stored: SourceRow | None) -> None:
        problems, file_format = Problems(name), self._listing.formats[name]
        data = self._listing.read(name, problems)
        source = Source(name, digest(data) + self._clashes.mark(name))
        self._digests[name] = source.digest
        if stored and self._loader.is_current(source, stored):
            self._report.unchanged.append(name)
            self._report.earlier_warnings += warnings_of(stored)
            return
        accepted_once = stored is not None and stored.digest == source.digest and bool(stored.templates)
        clashing = self._clashes.of(name)
        batch = file_format.read(
            data, problems, Context(self._loader.config, lenient=accepted_once, clashing=clashing)
        )
        if batch is None and problems.failed:  # It could not be decoded, so it may well be lore.
            raise BadSourceError(problems.all())
        if batch is None and stored:
            raise BadSourceError(
                [Problem(name, 1, f"{file_format.hint}. If it is no longer lore, {_IGNORE}")]
            )
        if batch is None:
            problems.warn(0, f"passed over: {file_format.hint}. If it is not lore, {_IGNORE}")
            self._report.passed_over.append(name)
        else:
            self._before_change(stored)
            with self._loader.session.savepoint(), self._pictures.required():
                self._loader.load(source, batch._replace(claims=self._watched(batch, len(data))))
            self._report.read.append(name)
        self._report.problems += problems.all()

    def _watched(self, batch: Batch, size: int) -> Iterable[Claim]:
        def watch(progress: Progress) -> Iterator[Claim]:
            for claims in batches(batch.claims, 5000):
                done = self._bytes_done + size * min(1, claims[-1].line / (batch.lines + 1))
                progress(batch.problems.source, done / (self._bytes_in_all + 1))
                yield from claims

        return watch(self._progress) if self._progress else batch.claims
