"""The entry point for every change to a world."""

import time
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from lore_engine.formats.registry import FORMATS, NOTE, format_of
from lore_engine.ingest.config import changed_calendars, changed_templates
from lore_engine.ingest.doubts import Occasion
from lore_engine.ingest.folder import (
    composed,
    has_folder,
    name_within,
    refuse_other_world,
    require_folder,
    stored_files,
)
from lore_engine.ingest.images import ImageFiles
from lore_engine.ingest.listing import changed_files
from lore_engine.ingest.loader import Loader
from lore_engine.ingest.moments import dates_to_come
from lore_engine.ingest.report import Progress, Report, Written, held_line
from lore_engine.ingest.survey import Survey
from lore_engine.model.census import Census
from lore_engine.model.config import CONFIG_FILE
from lore_engine.model.problem import BadSourceError, BadValueError, LoreError, Problem, StoreError
from lore_engine.model.revision import JOURNAL_FILE
from lore_engine.store import time_indexes
from lore_engine.store.database import STORE_FILE, Store
from lore_engine.store.scan.census import take_census
from lore_engine.store.session import Session
from lore_engine.store.text_search import Substrings
from lore_engine.store.versions import empty
from lore_engine.store.write.mentions import Mentions
from lore_engine.store.write.sources import SourceWriter
from lore_engine.view.snapshot import stored_config
from lore_engine.view.view import View
from lore_engine.writes.commit import EditMaker, RevisionWriter
from lore_engine.writes.edits import Edit
from lore_engine.writes.effects import receive, upload_source
from lore_engine.writes.journal.shared import journal_of
from lore_engine.writes.sync import Sync

_NOT_A_SOURCE = (
    f"this is not a source; name one file that `ignore:` does not list, ending in {', '.join(FORMATS)}"
)


def census_of(session: Session) -> Census:
    notes = [row.key for name, row in stored_files(session).items() if format_of(name) is NOTE]
    config = stored_config(session)
    return take_census(session, notes, config, dict(dates_to_come(session, config)))


def hiding_names_in(session: Session) -> Counter[str]:
    return Mentions(session).hiding_names()


class Writer:
    """Ingests, revises and uploads. Each is one transaction, which ends by running the rules."""

    def __init__(self, store: Store, root: Path) -> None:
        self._store = store
        self.root = root

    def ingest(
        self,
        paths: Collection[Path] | None = None,
        progress: Progress | None = None,
        occasion: Occasion = Occasion.ASKED,
        survey: Survey | None = None,
    ) -> Report:
        """Reads the changed files. One with an error keeps its last good claims, for the author alone."""
        within = None if paths is None else [self._name(path) for path in paths]
        report, start = Report(), time.perf_counter()
        with self._writing() as session:
            Sync(session, self.root, report, survey).run(within, progress, occasion)
        report.seconds = time.perf_counter() - start
        return report

    def locked(self) -> AbstractContextManager[Session]:
        """Keeps every other writer, in any process, from the store and the journal."""
        return self._store.writing()

    def rebuild(self, session: Session) -> Report:
        """Forgets all but the tokens, revisions included, and reads the folder afresh. It needs `locked`."""
        empty(session)
        Sync(session, self.root, report := Report()).run()
        return report

    def census(self) -> Census:
        with self._store.reading() as session:
            return census_of(session)

    def ingest_file(self, path: Path) -> Report:
        """Like `ingest`, but it is a failure unless that one file goes in."""
        report, name = self.ingest([path]), self._name(path)
        if name in report.failed or (CONFIG_FILE in report.failed and not report.read + report.unchanged):
            raise BadSourceError(report.problems)
        if name not in (*report.read, *report.unchanged, *report.removed):
            raise BadSourceError(report.problems or [Problem(name, 0, _NOT_A_SOURCE)])
        return report

    def revise(self, action: str, setting: str | None, make_edit: EditMaker) -> Written:
        """Commits the edit that `make_edit` returns. That is called under the lock, so it sees the latest world."""
        revision_writer = None
        try:
            with self._writing(journalled=True) as session:
                sync = Sync(session, self.root, report := Report())
                revision_writer = RevisionWriter(session, self.root)
                written = revision_writer.revise(action, setting, make_edit)
                sync.follow_write(revision_writer.changes)
                return written._replace(warnings=[*written.warnings, *map(held_line, report.held)])
        except Exception as error:
            if not (revision_writer and revision_writer.journalled):
                raise
            # The lock is gone, so another process may have replayed the entry. It cannot be taken out.
            message = (
                f"revision {revision_writer.journalled} is saved in {JOURNAL_FILE}, but {STORE_FILE} could not be "
                "written; check the disk. Do not repeat the call: the next ingest or write takes it in"
            )
            raise StoreError(message, revision=revision_writer.journalled) from error

    @contextmanager
    def rehearsal(
        self, action: str, setting: str | None, make_edit: EditMaker
    ) -> Iterator[tuple[Session, Written]]:
        """Yields the store as `revise` would leave it, and then rolls that back."""
        with self._store.dry_run() as session:
            yield session, RevisionWriter(session, self.root).rehearse(action, setting, make_edit)

    def upload(self, file_name: str, data: bytes, source_type: str = "") -> Written:
        """Replaces any earlier upload of that name. Raises `BadSourceError` if it has an error."""
        upload = receive(file_name, data, source_type)
        source = upload_source(upload)

        def make_edit(session: Session, _view: View) -> Edit | None:
            stored = SourceWriter(session).get(source.key)
            return (
                None if stored and stored.digest == source.digest else Edit(upload.name, {"upload": upload})
            )

        return self.revise("upload", None, make_edit)

    def require_folder(self) -> None:
        """Raises `NoFolderError` if the store was filled from some other folder."""
        with self._store.reading() as session:
            require_folder(session, self.root)

    def journal_has_changed(self) -> bool:
        """Whether anything but this store's own writer has changed the journal."""
        with self._writing() as session:
            return journal_of(self.root, Loader(session)).has_changed()

    def index_substrings(self) -> None:
        """Starts keeping the substring index that makes `search_nodes` fast."""
        with self._store.reading() as session:
            if Substrings(session).is_kept():
                return
        with self._writing() as session:
            Substrings(session).start()

    def index_time_order(self) -> None:
        """Starts keeping the indexes that make a page of the whole world's facts, or of its timeline, fast."""
        with self._store.reading() as session:
            if not time_indexes.wanted(session):
                return
        with self._store.caching() as session:
            for index in time_indexes.wanted(session):
                session.create_index(index)

    def has_ingested(self) -> bool:
        """Whether the store has been filled. Raises if it holds some other folder's world."""
        with self._store.reading() as session:
            refuse_other_world(session, self.root)
            return session.state().config is not None

    def stale_files(self) -> list[str]:
        """Returns the files that have changed since they were last read."""
        with self._store.reading() as session:
            if not has_folder(session, self.root):
                return []
            files = changed_files(
                self.root, stored_config(session), stored_files(session), self._store.last_written()
            )
            files += changed_templates(session, self.root)
            files += ImageFiles(session, self.root).changed_files()
            files += changed_calendars(session, self.root)
            return files + [JOURNAL_FILE] * journal_of(self.root, Loader(session)).is_stale()

    @contextmanager
    def _writing(self, journalled: bool = False) -> Iterator[Session]:
        try:
            with self._store.writing(journalled) as session:
                yield session
        except OSError as error:
            raise LoreError(
                f"{error.filename}: {error.strerror}; fix its permissions, or list it under `ignore:`"
            ) from error

    def _name(self, path: Path) -> str:
        name = name_within(self.root, path)
        if name is None:
            raise BadValueError(f'"{path}" is outside the world\'s folder; move the file into it')
        return composed(name)
