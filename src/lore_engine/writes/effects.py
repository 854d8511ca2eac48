"""Applies revisions to the store and withdraws them, including the uploaded files that they hold."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import PureWindowsPath

from lore_engine.formats.context import Context
from lore_engine.formats.journal import Reading
from lore_engine.formats.registry import FORMATS, MEGABYTE, format_of
from lore_engine.ingest.folder import too_large
from lore_engine.ingest.history import read_row
from lore_engine.ingest.loader import Loader
from lore_engine.ingest.source import Source, digest
from lore_engine.model.claim import Batch
from lore_engine.model.names import slug
from lore_engine.model.problem import BadSourceError, Problem, Problems
from lore_engine.model.revision import (
    JOURNAL_FILE,
    LIFT,
    REVISION_PREFIX,
    UPLOAD_PREFIX,
    Revision,
    Upload,
    undone,
)
from lore_engine.model.secrecy import Grant
from lore_engine.store.write.revisions import ON_CLAIMS, Mark, MarkKind, RevisionRow, Revisions
from lore_engine.view.snapshot import stored_config

LARGEST_UPLOAD = 32 * MEGABYTE
"""Limit: The size of an upload. A larger one gets status 413."""


def receive(file_name: str, data: bytes, source_type: str) -> Upload:
    """Returns an uploaded file as the text that its revision keeps. Raises `BadSourceError` if it cannot be."""
    name = PureWindowsPath(file_name).name  # This splits on both kinds of slash.
    problems = Problems(UPLOAD_PREFIX + name)
    if (file_format := format_of(name)) is None:
        endings = ", ".join(ending for ending, known in FORMATS.items() if known.as_text)
        problems.error(0, f"its name must end in one of: {endings}")
    elif file_format.as_text is None:
        fix = "put it in the world's folder, or export it as CSV or JSON"
        problems.error(0, f"only text can be uploaded, as the journal keeps it; {fix}")
    elif len(data) > LARGEST_UPLOAD:
        problems.error(0, f"{too_large(LARGEST_UPLOAD)}, or put it in the world's folder")
    else:
        content = file_format.as_text(data, problems)
    if problems.failed:
        raise BadSourceError(problems.all())
    return Upload(name=name, source_type=source_type, content=content)


def upload_source(upload: Upload) -> Source:
    return Source(UPLOAD_PREFIX + upload.name, digest(f"{upload.source_type}\n{upload.content}".encode()))


def _load_upload(loader: Loader, upload: Upload, lenient: bool = False) -> list[Problem]:
    """Loads an upload's claims, and returns its warnings."""
    source, file_format = upload_source(upload), format_of(upload.name)
    problems = Problems(source.name)
    batch = file_format and file_format.read(
        upload.content.encode(), problems, Context(loader.config, upload.source_type, lenient)
    )
    if not batch:
        hint = file_format.hint if file_format else "its extension is unknown"
        raise BadSourceError([Problem(source.name, 1, f"this cannot be read as lore: {hint}")])
    loader.load(source, batch)
    return problems.all()


class Effects:
    """Puts revisions in force and takes them back: their claims, marks and uploads."""

    def __init__(self, loader: Loader) -> None:
        self._loader = loader
        self._revisions = Revisions(loader.session)
        self._remarked: set[int] = set()
        self.problems: list[Problem] = []

    def introduce(self, reading: Reading, batch: Batch, claim_ids: Collection[int] | None) -> None:
        """Puts a new revision in force, or raises. `claim_ids` are the claims that it marks, if known."""
        revision = reading.revision
        if revision.has_claims:
            self._load(reading, batch)
        if revision.upload:
            self.problems += _load_upload(self._loader, revision.upload)
        self._revisions.add(_row(reading, in_force=True))
        self._mark(revision.revision, [], list(_marks(revision)))
        self._loader.changes.revisions[revision.revision] = reading
        self._follow_marks(claim_ids)

    def apply(self, fresh: Mapping[int, Reading], gone: Collection[int] = ()) -> None:
        """Takes in new or changed entries, and puts in force just those revisions that are not undone.

        `gone` are the revisions that have left the journal, or are among `fresh` under another number.
        """
        uploads = self._uploads()
        for number in sorted(gone, reverse=True):
            self._withdraw(number)
            self._revisions.drop(number)
        in_force = self._revisions.in_force()
        undoes = {number: reading.revision.undo or 0 for number, reading in fresh.items()}
        taken_back = undone(self._revisions.undoes() | undoes)
        for number in sorted(in_force.keys() | fresh.keys()):
            is_in_force, wanted, reading = in_force.get(number), number not in taken_back, fresh.get(number)
            if is_in_force and not wanted:
                self._withdraw(number)
            # It is kept even if it cannot be enacted, so that it can be listed and undone.
            if reading and not (is_in_force and wanted):
                self._revisions.put(_row(reading, in_force=False))
            if wanted and (reading or not is_in_force):
                with self._attempt():
                    self._enact(reading or self._stored(number))
        self._follow_marks()
        # Uploads go last, so that one which has since been replaced is never read.
        for name in uploads.keys() - self._uploads().keys():
            self._loader.remove(name)
        self._sync_uploads()

    def reload_outdated(self) -> None:
        """Reads again what revisions and uploads said under another calendar or ontology."""
        for name, source in sorted(self._loader.sources.in_file(JOURNAL_FILE).items()):
            if self._loader.outdates(source):
                reading = self._stored(int(name.removeprefix(REVISION_PREFIX)))
                with self._attempt():
                    self._load(reading, reading.batch(Problems(JOURNAL_FILE), self._loader.config))
        self._sync_uploads()

    @contextmanager
    def _attempt(self) -> Iterator[None]:
        try:
            with self._loader.session.savepoint():
                yield
        except BadSourceError as error:
            self.problems += error.problems

    def _stored(self, number: int) -> Reading:
        row = self._revisions.get(number)
        assert row is not None
        return read_row(row)

    def _enact(self, reading: Reading) -> None:
        revision, number = reading.revision, reading.revision.revision
        if revision.has_claims:
            self._load(reading, reading.batch(Problems(JOURNAL_FILE), self._loader.config))
        else:
            self._loader.remove(f"{REVISION_PREFIX}{number}")
        self._revisions.put(_row(reading, in_force=True))
        self._mark(number, self._revisions.marks_of(number), list(_marks(revision)))
        self._loader.changes.revisions[number] = reading

    def _withdraw(self, number: int) -> None:
        self._loader.remove(f"{REVISION_PREFIX}{number}")
        self._mark(number, self._revisions.marks_of(number), [])
        self._revisions.withdraw(number)
        self._loader.changes.revisions[number] = None

    def _load(self, reading: Reading, batch: Batch) -> None:
        self._loader.load(source_of(reading), batch)
        self._loader.changes.revisions[reading.revision.revision] = reading
        self.problems += batch.problems.all()

    def _uploads(self) -> dict[str, Source]:
        """Returns the latest upload in force under each name."""
        marks = self._revisions.marks(MarkKind.UPLOAD)
        sources = (Source(*json.loads(mark.detail))._replace(revision=mark.revision) for mark in marks)
        return {source.name: source for source in sources}

    def _sync_uploads(self) -> None:
        for source in self._uploads().values():
            if not self._loader.is_current(source, self._loader.sources.get(source.key)):
                upload = self._stored(source.revision).revision.upload
                assert upload is not None
                with self._attempt():
                    self.problems += _load_upload(self._loader, upload, lenient=True)

    def _mark(self, number: int, old: Sequence[Mark], new: Sequence[Mark]) -> None:
        changed = set(old) ^ set(new)
        if not changed:
            return
        kinds = {mark.kind for mark in changed}
        self._remarked |= {mark.key for mark in changed if mark.kind in ON_CLAIMS}
        if MarkKind.RELEASE in kinds:
            self._remarked |= {mark.key for mark in self._revisions.marks(MarkKind.HELD_CLAIM)}
        with self._loader.deriving() as derived:
            self._revisions.replace_marks(number, new)
            if MarkKind.MERGE in kinds:
                derived.remerge()
        if MarkKind.NOW in kinds:
            self._move_now()

    def _follow_marks(self, claim_ids: Collection[int] | None = None) -> None:
        """Recomputes the claims whose marks changed. Finding them by key is slow, so a replay does it once."""
        keys, self._remarked, counts = self._remarked, set(), self._loader.counts
        if not keys:
            return
        if claim_ids is None:
            claim_ids = self._revisions.claims_with(keys | self._revisions.heirs_of(keys))
        with self._loader.deriving() as derived:
            for before, after in derived.remark(claim_ids):
                counts.claims_added += after.is_canon and not before.is_canon
                counts.claims_removed += before.is_canon and not after.is_canon

    def _move_now(self) -> None:
        nows = {}
        for mark in self._revisions.marks(MarkKind.NOW):
            setting, *now = json.loads(mark.detail)
            nows[slug(setting)] = now
        self._loader.session.set_state(nows=json.dumps(nows))
        self._loader.config = stored_config(self._loader.session)


def source_of(reading: Reading) -> Source:
    (line, text), number = reading.entry, reading.revision.revision
    return Source(
        f"{REVISION_PREFIX}{number}", digest(f"{line}\n{text}".encode()), number, reading.revision.source
    )


def _row(reading: Reading, in_force: bool) -> RevisionRow:
    revision = reading.revision
    flags = revision.undo or 0, int(revision.propose), int(in_force)
    return RevisionRow(revision.revision, *reading.entry, *flags, reading.targets)


def _marks(revision: Revision) -> Iterator[Mark]:
    def mark(kind: MarkKind, key: int = 0, detail: str = "") -> Mark:
        return Mark(revision.revision, kind.value, key, detail)

    for kind, decisions in ((MarkKind.ACCEPT, revision.accept), (MarkKind.REJECT, revision.reject)):
        yield from (mark(kind, int(key, 16), one.proposal) for one in decisions for key in one.claims)
    yield from (mark(MarkKind.RETRACT, int(key, 16)) for one in revision.retract for key in one.claims)
    yield from (mark(MarkKind.DISMISS, int(one.finding, 16)) for one in revision.dismiss)
    for carried in revision.carry:
        yield from (mark(MarkKind.CARRY, int(carried.claim, 16), str(int(key, 16))) for key in carried.was)
    if reveal := revision.reveal:
        grant = json.dumps(Grant(reveal.who, reveal.tier, reveal.since))
        kind = MarkKind.REVEAL_NAME if reveal.name_of else MarkKind.REVEAL
        yield from (mark(kind, int(key, 16), grant) for key in reveal.claims)
        if text := reveal.text:
            yield mark(
                MarkKind.PARAGRAPHS, detail=json.dumps([revision.setting_id, text.of, text.paragraphs])
            )
    if hide := revision.hide:
        yield from (mark(MarkKind.HIDE, int(key, 16)) for key in hide.claims)
    yield from (mark(MarkKind.GUARD, detail=one.model_dump_json()) for one in revision.guards)
    for hold in revision.hold:
        yield mark(MarkKind.HOLD, int(hold.id, 16), hold.model_dump_json(exclude_defaults=True))
        yield from (mark(MarkKind.HELD_CLAIM, int(key, 16), hold.id) for key in hold.claims)
    yield from (mark(MarkKind.RELEASE, int(hold_id, 16)) for hold_id in revision.release)
    yield from (mark(MarkKind.RELEASE, int(hold_id, 16), LIFT) for hold_id in revision.lift)
    if merge := revision.merge:
        yield mark(MarkKind.MERGE, detail=json.dumps([revision.setting_id, merge.keep, merge.drop]))
    if now := revision.now:
        yield mark(MarkKind.NOW, detail=json.dumps([revision.setting_id, now.time, now.over]))
    if upload := revision.upload:
        source = upload_source(upload)
        yield mark(MarkKind.UPLOAD, detail=json.dumps([source.name, source.digest]))
