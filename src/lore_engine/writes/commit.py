"""Commits a revision: writes its entry, applies it to the store, and appends it to the journal."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from lore_engine.checks.changes import Changes
from lore_engine.formats.journal import Reading, dump, read_entry
from lore_engine.ingest.claim_writer import Counts
from lore_engine.ingest.doubts import Doubts, Occasion
from lore_engine.ingest.file_sync import FileSync
from lore_engine.ingest.folder import has_folder, stored_files
from lore_engine.ingest.history import proposal_ids
from lore_engine.ingest.holds.register import HoldRegister
from lore_engine.ingest.holds.rules import guards_of
from lore_engine.ingest.images import ImageFiles
from lore_engine.ingest.loader import Loader
from lore_engine.ingest.moments import problems_of
from lore_engine.ingest.report import Report, Written
from lore_engine.ingest.scenes import may_move_cuts, mistakes_in_scenes
from lore_engine.ingest.secrecy.origins import origins_of
from lore_engine.ingest.secrecy.reveals import paragraph_cuts
from lore_engine.ingest.survey import Survey
from lore_engine.model.claim import Claim
from lore_engine.model.problem import (
    BadItemsError,
    BadSourceError,
    BadValueError,
    Problem,
    Problems,
    UnknownNameError,
)
from lore_engine.model.revision import JOURNAL_FILE, Revision
from lore_engine.store.session import Session
from lore_engine.store.write.revisions import Revisions
from lore_engine.story.address import PIN
from lore_engine.view.snapshot import view_within
from lore_engine.view.view import View
from lore_engine.writes.edits import Edit
from lore_engine.writes.effects import source_of
from lore_engine.writes.journal.shared import journal_of

_LONGEST_SUMMARY = 300
_LONGEST_MESSAGE = 500

EditMaker = Callable[[Session, View], Edit | None]


class RevisionWriter:
    """Makes one revision. An exception must roll its transaction back."""

    def __init__(self, session: Session, root: Path) -> None:
        self._session, self._root = session, root
        self._loader = Loader(session)
        self._journal = journal_of(root, self._loader)
        self._reread = Report()
        self._config = self._loader.config
        self.journalled: int | None = None
        """The revision's number, once the journal holds it and no rollback can take it away."""

    @property
    def changes(self) -> Changes:
        return self._loader.changes

    def revise(self, action: str, setting: str | None, make_edit: EditMaker) -> Written:
        self._catch_up()
        reading = self._apply(action, setting, make_edit)
        pictures = ImageFiles(self._session, self._root)
        pictures.follow(self._loader.changes, self._reread)
        findings = self._loader.finish()
        pictures.keep_hidden(self._loader)
        warnings = list(_in_callers_terms(reading, [*self._journal.problems, *self._reread.problems]))
        if not reading:
            return Written(None, "nothing has changed", self._loader.counts, findings, [], [], warnings)
        revision = reading.revision
        added = self._loader.sources.claims_of(source_of(reading).key)
        self._journal.append(reading.entry)
        self.journalled = None if self._session.is_shared else revision.revision
        self._journal.remember()
        counts, proposals = self._loader.counts, proposal_ids(reading)
        return Written(revision.revision, revision.summary, counts, findings, added, proposals, warnings)

    def rehearse(self, action: str, setting: str | None, make_edit: EditMaker) -> Written:
        """Changes the store as `revise` would, and nothing outside it. The caller must roll back."""
        reading = self._apply(action, setting, make_edit)
        summary = reading.revision.summary if reading else "nothing would change"
        return Written(None, summary, self._loader.counts, self._loader.finish(), [], [], [])

    def _apply(self, action: str, setting: str | None, make_edit: EditMaker) -> Reading | None:
        session = self._session
        view, cuts = (
            view_within(session, self._loader.config, setting),
            paragraph_cuts(session, self._loader.config),
        )
        edit = make_edit(session, view)
        reading = edit and self._enact(view, self._as_entry(view, action, edit), edit)
        self._follow_now()
        if may_move_cuts(session, self._loader.changes) or cuts != paragraph_cuts(
            session, self._loader.config
        ):
            self._reread_files()
        return reading

    def _catch_up(self) -> None:
        if self._journal.has_changed():
            self._journal.reconcile()
            self._follow_now()
            self._loader.counts = Counts()

    def _follow_now(self) -> None:
        """Reads again whatever counts from `now`, if that has moved."""
        if self._loader.config is not self._config:
            self._config = self._loader.config
            self._reread_files()
            self._journal.effects.reload_outdated()

    def _reread_files(self) -> None:
        files = stored_files(self._session)
        if has_folder(self._session, self._root):
            register, doubts = HoldRegister(Revisions(self._session)), Doubts(self._loader, Occasion.STARTED)
            FileSync(self._loader, Survey(self._root), self._reread, register, doubts).run(within=())
        elif outdated := sorted(name for name, row in files.items() if self._loader.outdates(row)):
            raise BadValueError(
                f"{outdated[0]} has dates that count from now, and this server lacks the world's folder; "
                "make this change where the folder is"
            )

    def _as_entry(self, view: View, action: str, edit: Edit) -> Reading:
        """Returns the edit read back from its own text, so that what is applied is what a replay will find."""
        head = {
            "revision": self._journal.next_number,
            "id": self._journal.next_id(),
            "at": datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%SZ"),
            "action": action,
            "summary": " ".join(edit.summary[:_LONGEST_SUMMARY].split()),
            "setting_id": "" if view.setting is view.config.setting() else view.setting.id,
        }
        reading = self._read_back(head | edit.fields)
        more = origins_of(self._session, self._loader.config, reading) if reading.revision.source else {}
        more |= guards_of(self._session, self._loader.config, reading.revision)
        return self._read_back(head | edit.fields | more) if more else reading

    def _read_back(self, fields: dict[str, Any]) -> Reading:
        try:
            return read_entry(self._journal.entry_for(dump(Revision.model_validate(fields))))
        except UnicodeEncodeError:
            raise BadValueError("some of this text is not valid Unicode; send it as UTF-8") from None
        except BadSourceError as error:
            raise BadItemsError(problem.message[:_LONGEST_MESSAGE] for problem in error.problems) from None

    def _enact(self, view: View, reading: Reading, edit: Edit) -> Reading:
        if reading.revision.undo:
            self._journal.effects.apply({reading.revision.revision: reading})
            return reading
        problems = Problems(JOURNAL_FILE)
        batch = reading.batch(problems, self._loader.config, lenient=False)
        claims = list(batch.claims)
        if not reading.revision.memory:  # Its names are exact, and may be those of no entity.
            _refuse_ambiguities(view, claims, problems)
        first_claim = self._loader.sources.last_id() + 1
        try:
            self._journal.effects.introduce(reading, batch._replace(claims=claims), edit.claim_ids)
            # A file may wait for a chapter that is still to be written, but a caller can be told now.
            written = view_within(self._session, self._loader.config, view.setting.id)
            if unread := problems_of(written, first_claim) if claims or reading.revision.upload else []:
                raise BadSourceError(unread)
        except BadSourceError as error:
            if reading.revision.upload:
                raise
            raise BadItemsError(_in_callers_terms(reading, error.problems)) from None
        if reading.revision.scenes:
            found = mistakes_in_scenes(self._session, self._loader.config)
            if own := [one for one in found if one.source == JOURNAL_FILE and one.line >= reading.entry.line]:
                raise BadItemsError(_in_callers_terms(reading, own))
        return reading


def _in_callers_terms(reading: Reading | None, problems: Iterable[Problem]) -> Iterator[str]:
    """Yields problems named by the caller's arguments, and not by their lines in the new entry."""
    items = reading.items() if reading else []
    lines = [item.node.line for item in items]
    for problem in problems:
        above = bisect_right(lines, problem.line) if problem.source == JOURNAL_FILE else 0
        text = f"{items[above - 1].name}: {problem.message}" if above else str(problem)
        yield PIN.sub("", text)[:_LONGEST_MESSAGE]


def _refuse_ambiguities(view: View, claims: Sequence[Claim], problems: Problems) -> None:
    """Reports ambiguous names as errors. A file may leave them for later, but a caller can be asked now."""
    links = (claim for claim in reversed(claims) if claim.terms.relation)
    references = {text: claim.line for claim in links for text in (claim.subject, claim.object)}
    for text in view.entities.shared_names(references):
        try:
            view.entities.find(text)
        except UnknownNameError as error:
            problems.error(references[text], str(error))
