"""What a revision does to the store while it is in force, and taking that back."""

import json
from collections.abc import Collection, Iterator

from lore_engine.formats.journal import Entry, Reading, read_entry
from lore_engine.ingest.files import digest
from lore_engine.ingest.load import Source
from lore_engine.ingest.loader import Loader
from lore_engine.ingest.uploads import load_upload, upload_source
from lore_engine.model.names import key_of, slug
from lore_engine.model.problem import Problem, Problems
from lore_engine.model.revision import JOURNAL_FILE, REVISION_PREFIX, UPLOAD_PREFIX, Revision
from lore_engine.model.secrecy import Grant
from lore_engine.store.revisions import ON_CLAIMS, Mark, MarkKind, RevisionRow, Revisions
from lore_engine.view.views import stored_config


class Effects:
    def __init__(self, loader: Loader) -> None:
        self._loader = loader
        self._revisions = Revisions(loader.session)
        self.warnings: list[Problem] = []

    def enact(self, entry: Entry, reading: Reading, claim_ids: Collection[int] | None = None) -> None:
        """Puts a revision in force, in place of any earlier text of it. It is whole or absent.

        `claim_ids` are the claims that it marks, where the caller knows them.
        """
        revision = reading.revision
        with self._loader.session.savepoint():
            if revision.entities or revision.facts:
                self.load(entry, reading)
            else:
                self._loader.remove(f"{REVISION_PREFIX}{revision.revision}")
            self._revisions.put(row_for(entry, revision, in_force=True))
            self._mark(revision.revision, list(_marks(revision)), claim_ids)

    def withdraw(self, row: RevisionRow) -> None:
        with self._loader.session.savepoint():
            self._loader.remove(f"{REVISION_PREFIX}{row.number}")
            self._mark(row.number, [], None)
            self._revisions.put(row._replace(in_force=0))

    def load(self, entry: Entry, reading: Reading) -> None:
        revision, problems = reading.revision, Problems(JOURNAL_FILE)
        name, content = f"{REVISION_PREFIX}{revision.revision}", f"{entry.line}\n{entry.text}".encode()
        self._loader.load(
            Source(name, digest(content), revision.revision, revision.source), reading.batch(problems)
        )
        self.warnings += problems.all()

    def sync_upload(self, name: str) -> None:
        """The last upload of a name that is in force is the one that holds."""
        marks = [mark for mark in self._revisions.marks_on([key_of(name)]) if mark.kind == MarkKind.UPLOAD]
        row = self._revisions.get(marks[-1].revision) if marks else None
        upload = row and read_entry(Entry(row.line, row.text)).revision.upload
        if not upload:
            self._loader.remove(UPLOAD_PREFIX + name)
        elif not self._loader.is_current(
            source := upload_source(upload), self._loader.sources.get(source.key)
        ):
            self.warnings += load_upload(self._loader, upload)

    def _mark(self, number: int, marks: list[Mark], claim_ids: Collection[int] | None) -> None:
        old = self._revisions.marks_of(number)
        changed = set(old) ^ set(marks)
        kinds = {mark.kind for mark in changed}
        if changed:
            with self._loader.deriving() as derived:
                self._revisions.replace_marks(number, marks)
                if keys := {mark.key for mark in changed if mark.kind in ON_CLAIMS}:
                    derived.remark(self._revisions.claims_with(keys) if claim_ids is None else claim_ids)
                if MarkKind.MERGE in kinds:
                    derived.remerge()
        if MarkKind.NOW in kinds:
            self._move_now()
        for name in {mark.detail for mark in (*old, *marks) if mark.kind == MarkKind.UPLOAD}:
            self.sync_upload(name)

    def _move_now(self) -> None:
        nows = {}
        for mark in self._revisions.marks(MarkKind.NOW):
            setting, *now = json.loads(mark.detail)
            nows[slug(setting)] = now
        self._loader.session.set_state(nows=json.dumps(nows))
        self._loader.config = stored_config(self._loader.session)


def row_for(entry: Entry, revision: Revision, in_force: bool) -> RevisionRow:
    return RevisionRow(revision.revision, *entry, revision.undo or 0, int(revision.propose), int(in_force))


def _marks(revision: Revision) -> Iterator[Mark]:
    def mark(kind: MarkKind, key: int = 0, detail: str = "") -> Mark:
        return Mark(revision.revision, kind.value, key, detail)

    for kind, decisions in ((MarkKind.ACCEPT, revision.accept), (MarkKind.REJECT, revision.reject)):
        yield from (mark(kind, int(key, 16), one.proposal) for one in decisions for key in one.claims)
    yield from (mark(MarkKind.RETRACT, int(key, 16)) for one in revision.retract for key in one.claims)
    yield from (mark(MarkKind.DISMISS, int(one.finding, 16)) for one in revision.dismiss)
    if reveal := revision.reveal:
        grant = json.dumps(Grant(reveal.who, reveal.tier, reveal.since))
        yield from (mark(MarkKind.REVEAL, int(key, 16), grant) for key in reveal.claims)
    if merge := revision.merge:
        yield mark(MarkKind.MERGE, detail=json.dumps([revision.setting_id, merge.keep, merge.drop]))
    if now := revision.now:
        yield mark(MarkKind.NOW, detail=json.dumps([revision.setting_id, now.time, now.over]))
    if upload := revision.upload:
        yield mark(MarkKind.UPLOAD, key_of(upload.name), upload.name)
