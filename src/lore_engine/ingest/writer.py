"""Every way to change a world. Each method is one transaction, which ends by running the rules."""

import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from lore_engine.checks.run import recheck
from lore_engine.formats.registry import FORMATS
from lore_engine.ingest import revising
from lore_engine.ingest.drafts import Draft
from lore_engine.ingest.files import FileSync, adopt_config, changed_files
from lore_engine.ingest.folder import name_within
from lore_engine.ingest.history import proposals_in
from lore_engine.ingest.journal import Journal
from lore_engine.ingest.load import Counts, Source
from lore_engine.ingest.loader import Loader
from lore_engine.ingest.report import Progress, Report, Written
from lore_engine.ingest.uploads import receive, upload_source
from lore_engine.model.config import CONFIG_FILE
from lore_engine.model.problem import BadSourceError, BadValueError, LoreError, Problem, Severity
from lore_engine.model.revision import JOURNAL_FILE, REVISION_PREFIX, UPLOAD_PREFIX
from lore_engine.store.database import Store
from lore_engine.store.findings import Findings
from lore_engine.store.rows import SourceRow
from lore_engine.store.session import Session
from lore_engine.store.sources import SourceWriter
from lore_engine.view.view import View
from lore_engine.view.views import stored_config, view_within

_NOT_A_SOURCE = (
    f"this is not a source; name one file that `ignore:` does not list, ending in {', '.join(FORMATS)}"
)

Drafting = Callable[[Session, View], Draft | None]


class Writer:
    def __init__(self, store: Store, root: Path) -> None:
        self._store = store
        self._root = root

    def ingest(self, paths: Collection[Path] | None = None, progress: Progress | None = None) -> Report:
        """A file with an error is left as it was last read. The others go in, and show all at once."""
        within = None if paths is None else [self._name(path) for path in paths]
        report, start = Report(), time.perf_counter()
        with self._writing() as session:
            if adopt_config(session, self._root, report):
                self._ingest(Loader(session), within, report, progress)
        report.seconds = time.perf_counter() - start
        return report

    def _ingest(
        self, loader: Loader, within: list[str] | None, report: Report, progress: Progress | None
    ) -> None:
        files = _files(loader.session)
        for name in within or ():
            if not (self._root / name).exists() and not any(
                Path(file).is_relative_to(name) for file in files
            ):
                raise BadValueError(f'there is no "{name}" in the world\'s folder; check the path')
        # The journal goes first, because it may move `now`, which files can count from.
        journal = Journal(self._root, loader)
        journal.reconcile()
        FileSync(loader, self._root, report, progress).run(files, within)
        journal.reload_outdated()
        report.problems += journal.problems
        report.failed += {
            problem.source for problem in journal.problems if problem.severity is Severity.ERROR
        }
        report.counts = loader.counts
        report.caused = recheck(loader.session, loader.config, loader.changes).caused
        report.findings = Findings(loader.session).tally()

    def ingest_file(self, path: Path) -> Report:
        """Like `ingest`, but it is a failure unless that one file goes in."""
        report, name = self.ingest([path]), self._name(path)
        if name in report.failed or (CONFIG_FILE in report.failed and not report.read + report.unchanged):
            raise BadSourceError(report.problems)
        if name not in (*report.read, *report.unchanged, *report.removed):
            raise BadSourceError(report.problems or [Problem(name, 0, _NOT_A_SOURCE)])
        return report

    def revise(self, action: str, setting: str | None, drafting: Drafting) -> Written:
        """Makes the revision that `drafting` gives, having seen the world as it is under the lock."""
        with self._writing() as session:
            loader = Loader(session)
            journal = Journal(self._root, loader)
            journal.catch_up()
            view, config, earlier = (
                view_within(session, loader.config, setting),
                loader.config,
                journal.problems,
            )
            loader.counts = Counts()
            draft = drafting(session, view)
            made = draft and revising.enact(journal, view, action, draft)
            if loader.config is not config:
                FileSync(loader, self._root, Report(), None).run(_files(session), within=())
                journal.reload_outdated()
            outcome = recheck(session, loader.config, loader.changes)
            if not made:
                return Written(None, "nothing has changed", loader.counts, outcome, [], [], [])
            entry, reading = made
            journal.append(entry)
            revision = reading.revision
            warnings = [
                revising.by_item(reading, problem) for problem in journal.problems if problem not in earlier
            ]
            proposed = [proposal.id for proposal in proposals_in(reading)] if revision.propose else []
            added = loader.sources.claims_of(Source(f"{REVISION_PREFIX}{revision.revision}", "").key)
            return Written(
                revision.revision, revision.summary, loader.counts, outcome, added, proposed, warnings
            )

    def upload(self, file_name: str, data: bytes, source_type: str = "") -> Written:
        """Replaces any earlier upload of that name. Raises `BadSourceError` if it has an error."""
        upload = receive(file_name, data, source_type)
        source = upload_source(upload)

        def drafting(session: Session, _view: View) -> Draft | None:
            stored = SourceWriter(session).get(source.key)
            return (
                None if stored and stored.digest == source.digest else Draft(upload.name, {"upload": upload})
            )

        return self.revise("upload", None, drafting)

    def journal_has_changed(self) -> bool:
        """Whether anything but a store's own writer has touched it."""
        with self._writing() as session:
            return Journal(self._root, Loader(session)).has_changed()

    def has_ingested(self) -> bool:
        with self._store.reading() as session:
            return session.state().config is not None

    def stale_files(self) -> list[str]:
        """The files that have changed since they were last read."""
        with self._store.reading() as session:
            files = changed_files(
                self._root, stored_config(session), _files(session), self._store.last_written()
            )
            return files + [JOURNAL_FILE] * Journal(self._root, Loader(session)).has_changed()

    @contextmanager
    def _writing(self) -> Iterator[Session]:
        try:
            with self._store.writing() as session:
                yield session
        except OSError as error:
            raise LoreError(
                f"{error.filename}: {error.strerror}; fix its permissions, or list it under `ignore:`"
            ) from error

    def _name(self, path: Path) -> str:
        name = name_within(self._root, path)
        if name is None:
            raise BadValueError(f'"{path}" is outside the world\'s folder; move the file into it')
        return name


def _files(session: Session) -> dict[str, SourceRow]:
    sources = SourceWriter(session).all()
    return {
        name: source
        for name, source in sources.items()
        if not name.startswith((UPLOAD_PREFIX, REVISION_PREFIX))
    }
