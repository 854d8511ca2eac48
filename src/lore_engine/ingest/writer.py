"""Every way to change a world. Each method is one transaction."""

import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from lore_engine.formats.config import read_config
from lore_engine.formats.registry import FORMATS
from lore_engine.ingest.files import FileSync, adopt_config, changed_files
from lore_engine.ingest.folder import name_within
from lore_engine.ingest.load import Loader
from lore_engine.ingest.report import Progress, Report
from lore_engine.ingest.uploads import load_upload, receive
from lore_engine.model.config import CONFIG_FILE
from lore_engine.model.problem import BadSourceError, BadValueError, LoreError, Problem
from lore_engine.model.revision import UPLOAD_PREFIX, Revision
from lore_engine.store.database import Store
from lore_engine.store.revisions import Revisions
from lore_engine.store.rows import SourceRow
from lore_engine.store.session import Session
from lore_engine.store.sources import SourceWriter

_NOT_A_SOURCE = (
    f"this is not a source; name one file that `ignore:` does not list, ending in {', '.join(FORMATS)}"
)


class Writer:
    def __init__(self, store: Store, root: Path) -> None:
        self._store = store
        self._root = root

    def ingest(self, paths: Collection[Path] | None = None, progress: Progress | None = None) -> Report:
        """A file with an error is left as it was last read. The others go in, and show all at once."""
        within = None if paths is None else [self._name(path) for path in paths]
        with _timed() as report, self._store.writing() as session:
            if config := adopt_config(session, self._root, report):
                loader = Loader(session, config, report.counts)
                files = _files(session)
                for name in within or ():
                    if not (self._root / name).exists() and not any(
                        Path(file).is_relative_to(name) for file in files
                    ):
                        raise BadValueError(f'there is no "{name}" in the world\'s folder; check the path')
                FileSync(loader, self._root, report, progress).run(files, within)
                uploads = {
                    entry.upload.name: entry.upload for entry in Revisions(session).all() if entry.upload
                }
                for upload in uploads.values():
                    try:
                        load_upload(loader, upload, report)
                    except BadSourceError as error:
                        report.fail(UPLOAD_PREFIX + upload.name, error.problems)
        return report

    def ingest_file(self, path: Path) -> Report:
        """Like `ingest`, but it is a failure unless that one file goes in."""
        report, name = self.ingest([path]), self._name(path)
        if name in report.failed or (CONFIG_FILE in report.failed and not report.read + report.unchanged):
            raise BadSourceError(report.problems)
        if name not in (*report.read, *report.unchanged, *report.removed) or name in report.passed_over:
            raise BadSourceError(report.problems or [Problem(name, 0, _NOT_A_SOURCE)])
        return report

    def has_ingested(self) -> bool:
        with self._store.reading() as session:
            return session.config() is not None

    def stale_files(self) -> list[str]:
        """The files that have been edited or removed since they were last read."""
        with self._store.reading() as session:
            return changed_files(self._root, _files(session))

    def upload(self, file_name: str, data: bytes, source_type: str = "") -> Report:
        """Replaces any earlier upload of that name. Raises `BadSourceError` if it has an error."""
        upload = receive(file_name, data, source_type)
        with _timed() as report, self._store.writing() as session:
            loader = Loader(session, read_config(session.config() or ""), report.counts)
            if load_upload(loader, upload, report):
                revisions = Revisions(session)
                revisions.add(Revision(revision=revisions.last() + 1, upload=upload))
        return report

    def _name(self, path: Path) -> str:
        name = name_within(self._root, path)
        if name is None:
            raise BadValueError(f'"{path}" is outside the world\'s folder; move the file into it')
        return name


def _files(session: Session) -> dict[str, SourceRow]:
    sources = SourceWriter(session).all()
    return {name: source for name, source in sources.items() if not name.startswith(UPLOAD_PREFIX)}


@contextmanager
def _timed() -> Iterator[Report]:
    report, start = Report(), time.perf_counter()
    try:
        yield report
    except OSError as error:
        raise LoreError(
            f"{error.filename}: {error.strerror}; fix its permissions, or list it under `ignore:`"
        ) from error
    report.seconds = time.perf_counter() - start
