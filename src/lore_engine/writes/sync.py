"""One ingest, step by step: the rules, the journal, the files, and then what has to be held."""

from collections.abc import Callable, Collection
from pathlib import Path

from lore_engine.checks.changes import Changes
from lore_engine.ingest.config import adopt_config, adopt_templates
from lore_engine.ingest.doubts import Doubts, Occasion, RuleDoubts
from lore_engine.ingest.file_sync import FileSync
from lore_engine.ingest.folder import adopt_folder, has_folder, path_of, stored_files
from lore_engine.ingest.holds import claims, spare
from lore_engine.ingest.holds.names import SecretNameKeeper
from lore_engine.ingest.holds.register import HoldRegister
from lore_engine.ingest.holds.rules import hold_rules
from lore_engine.ingest.images import ImageFiles
from lore_engine.ingest.loader import Loader
from lore_engine.ingest.moments import report_moments
from lore_engine.ingest.notes.note_ids import Rename, telling_ids
from lore_engine.ingest.report import Progress, Report
from lore_engine.ingest.scenes import mistakes_in_scenes
from lore_engine.ingest.survey import Survey
from lore_engine.model.problem import BadValueError
from lore_engine.model.revision import HOLD, JOURNAL_FILE, RENAME, REVISION_PREFIX, UPLOAD_PREFIX
from lore_engine.store.scan.origins import Dependencies
from lore_engine.store.scan.template_secrecy import SecrecyScan
from lore_engine.store.session import Session
from lore_engine.store.write.doubts import DoubtRows
from lore_engine.store.write.findings import Findings
from lore_engine.store.write.mentions import Mentions
from lore_engine.store.write.revisions import Revisions
from lore_engine.writes.commit import RevisionWriter
from lore_engine.writes.edits import Edit
from lore_engine.writes.journal.reconcile import Journal
from lore_engine.writes.journal.shared import journal_of


class Sync:
    """Runs an ingest, or follows up a write, in one transaction. Make it before that changes anything."""

    def __init__(self, session: Session, root: Path, report: Report, survey: Survey | None = None) -> None:
        self._session, self._root, self._report = session, root, report
        self._survey = survey or Survey(root)
        self._register = HoldRegister(Revisions(session))

    def run(
        self,
        within: Collection[str] | None = None,
        progress: Progress | None = None,
        occasion: Occasion = Occasion.ASKED,
    ) -> None:
        """Reads the files at or under some paths; all, for None."""
        session, root, report = self._session, self._root, self._report
        adopt_folder(session, root)
        self._survey.begin(session)
        self._require(within or (), stored_files(session) if within else ())
        recalled = spare.recall(session, root, self._register)
        rules_before = session.state()
        rules = RuleDoubts(session, root, occasion)
        if not (opened := self._read_rules_and_journal(rules)):
            return
        (loader, journal), files = opened, self._survey.stored(session)
        doubts = Doubts(loader, occasion, rules.have_settled)
        sync = FileSync(loader, self._survey, report, self._register, doubts, progress)
        known = set(recalled.files) or files
        renames = sync.run(within, known)
        journal.effects.reload_outdated()
        report.note(journal.problems)
        report.counts = loader.counts
        report.caused = loader.finish().caused
        self._survey.images = ImageFiles(session, root).sync(report, loader, sync.paths, self._survey.images)
        # After a checkout, notes have the names of another branch, and nobody renamed them.
        read = {*report.read, *self._follow_renames([] if journal.checked_out else renames, occasion)}
        loader.changes.orphaned |= claims.orphaned_meanwhile(session, loader.config, recalled.derived)
        self._hold(loader.changes, sync.is_whole, {name for name in read if name not in known})

        report_moments(session, loader.config, report)
        if read:
            report.problems += telling_ids(session, loader.config, read)
        if within is None or read or report.removed:
            report.problems += mistakes_in_scenes(session, loader.config)
        report.findings = Findings(session).tally()
        if occasion is not Occasion.SAVED:  # It reads every mention of a secret, and a server logs none.
            report.hiding_names = Mentions(session).hiding_names()
        report.doubts = list(DoubtRows(session).all().values())
        report.holds = len(self._register.in_force)
        has_derived = bool(loader.changes.by_setting) and Dependencies(session).any()
        is_due = session.state() != rules_before or bool(report.removed) or has_derived
        spare.keep_up(session, root, loader.changes, is_due, self._survey.stored(session))

    def follow_write(self, changes: Changes) -> None:
        """Holds what a revision has opened as a side effect, and opens what it has released."""
        self._register.question_lifts()
        self._hold(changes, lambda source: source.startswith((REVISION_PREFIX, UPLOAD_PREFIX)))
        if self._register.released and has_folder(self._session, self._root):
            self.run((), occasion=Occasion.STARTED)
        spare.keep_up(self._session, self._root, changes)

    def _hold(
        self, changes: Changes, is_whole: Callable[[str], bool], new_files: Collection[str] = ()
    ) -> None:
        """Holds what some changes have opened as a side effect, and journals that."""
        session, register = self._session, self._register
        register.add(*claims.orphaned(session, changes.orphaned))
        loader = Loader(session)
        if changes.by_setting:
            claims.lift_needless(session, loader.config, register)
        SecretNameKeeper(loader, register, is_whole).update(changes, new_files)
        if loader.changes.by_setting:
            outcome = loader.finish()
            ImageFiles(session, self._root).keep_hidden(loader)
            self._report.caused = (self._report.caused - outcome.resolved) | outcome.caused
        if register.made or register.lifted:
            RevisionWriter(session, self._root).revise(
                HOLD, None, lambda *_: Edit(register.summary, register.fields)
            )
            self._report.held += register.made.values()
            spare.keep_up(session, self._root, changes, is_due=True)
            register.made, register.lifted = {}, {}

    def _read_rules_and_journal(self, doubts: RuleDoubts) -> tuple[Loader, Journal] | None:
        """Reads lore.yaml, the templates and the journal. They precede the files, as the journal may move `now`."""
        session, root = self._session, self._root
        written = adopt_config(session, root, self._report, doubts)
        if session.state().config is None:
            return None
        self._report.note(adopt_templates(session, root, doubts))
        loader, journal = self._read_journal()
        if hold_rules(session, self._register, written):  # The journal has rules that the folder has lost.
            loader.finish()
            loader, journal = self._read_journal()
            with loader.deriving() as derived:
                derived.remark(SecrecyScan(session).altered())
        if journal.has_lost_secrets():
            doubts.refuse(JOURNAL_FILE)
        doubts.store()
        return loader, journal

    def _read_journal(self) -> tuple[Loader, Journal]:
        journal = journal_of(self._root, loader := Loader(self._session))
        journal.reconcile()
        if journal.checked_out:
            self._register.held_at_first.clear()  # A hold that went with its branch was not released.
        self._register.question_lifts()
        return loader, journal

    def _follow_renames(self, renames: Collection[Rename], occasion: Occasion) -> list[str]:
        """Journals them, and returns the notes that then had to be read again, to leave a retired id."""
        for rename in renames:
            edit = Edit(rename.summary, rename.fields)
            written = RevisionWriter(self._session, self._root).revise(
                RENAME, rename.setting, lambda *_, one=edit: one
            )
            self._report.caused |= written.findings.caused
            self._report.renamed.append(rename.summary)
        if not renames:
            return []
        loader, again = Loader(self._session), Report()
        sync = FileSync(loader, self._survey, again, self._register, Doubts(loader, occasion))
        more = sync.run(within=())
        loader.finish()
        if again.read:
            self._survey.images = None
        return [*again.read, *self._follow_renames(more, occasion)]

    def _require(self, paths: Collection[str], files: Collection[str]) -> None:
        for name in paths:
            if not path_of(self._root, name).exists() and not any(
                Path(file).is_relative_to(name) for file in files
            ):
                raise BadValueError(f'there is no "{name}" in the world\'s folder; check the path')
