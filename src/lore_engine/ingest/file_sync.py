"""Brings the store up to date with a world's source files."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import closing, nullcontext
from functools import partial
from itertools import chain
from pathlib import Path

from lore_engine.formats.context import Context
from lore_engine.formats.registry import NOTE, format_of
from lore_engine.formats.secrecy.files import path_audience
from lore_engine.formats.secrecy.salvage import is_unkeyed_text, names_at_risk
from lore_engine.ingest.bulk.load import BulkLoad, Pending, is_bulk, seems_facts
from lore_engine.ingest.doubts import Doubts
from lore_engine.ingest.folder import (
    NOT_TEXT,
    content_digest,
    is_there,
    path_of,
    size_of,
    stored_files,
)
from lore_engine.ingest.holds.claims import NamesakeWatch, watching_for_truncation
from lore_engine.ingest.holds.paths import PathSecrecyKeeper
from lore_engine.ingest.holds.register import HoldRegister
from lore_engine.ingest.images import ImageFiles
from lore_engine.ingest.loader import Loader
from lore_engine.ingest.notes.event_notes import EventNotes
from lore_engine.ingest.notes.neighbours import NeighbourWatch
from lore_engine.ingest.notes.note_ids import Clashes, Rename, RenameWatch
from lore_engine.ingest.pieces import PiecedFile, stored_pieces
from lore_engine.ingest.report import Progress, Report
from lore_engine.ingest.scenes import FileCuts, wanted_cuts
from lore_engine.ingest.secrecy.reveals import paragraph_cuts
from lore_engine.ingest.source import HELD_FOR, Source, digest, kept_warnings, warnings_of
from lore_engine.ingest.survey import Survey
from lore_engine.model.claim import Batch, Claim
from lore_engine.model.problem import BadSourceError, Problem, Problems, Severity
from lore_engine.store.rows import SourceRow
from lore_engine.store.session import batches
from lore_engine.store.write.pieces import PieceRows
from lore_engine.store.write.revisions import MarkKind, Revisions
from lore_engine.store.write.sources import WHOLE

_IGNORE = "list it under `ignore:`"
_EXPORT = (
    f"passed over, as it may be a copy of the chapters around it; name it under `chapters:`, or {_IGNORE}"
)
_AN_INDEX = ":index"
_HEAD_BYTES = 32
_NO_WARNINGS = kept_warnings(())
_PADDING = b" \t\r\n\0\xef\xbb\xbf\xff\xfe"
_STUBS = (b"", b"-", b"--", b"---")


class FileSync:
    """Loads the files that have changed, and removes the sources whose files have gone."""

    def __init__(
        self,
        loader: Loader,
        survey: Survey,
        report: Report,
        register: HoldRegister,
        doubts: Doubts,
        progress: Progress | None = None,
    ) -> None:
        root = survey.root
        self._loader, self._survey, self._root, self._report = loader, survey, root, report
        self._register, self._doubts = register, doubts
        self._images = ImageFiles(loader.session, root)
        self._progress = progress
        self._listing = survey.listing(loader.config, self._was_an_index)
        self._clashes = Clashes(loader.session, self._listing, loader.config, survey.clashes)
        self._event_notes = EventNotes(self._listing, self._clashes, loader.config)
        self._watch = RenameWatch(loader.session)
        linked = survey.linked(self._listing.formats)
        self.paths = PathSecrecyKeeper(loader.session, loader.config, self._listing, register, linked)
        self._namesakes = NamesakeWatch(loader.session)
        self._cuts = self._wanted_cuts()
        self._sorts = NeighbourWatch(loader.session, self._listing, loader.config, self.paths.kept_for)
        self._moved_whole: set[str] = set()
        self._outdated: set[str] = set()
        self._digests: dict[str, str] = {}
        self._bytes_done = self._bytes_in_all = 0

    def run(self, within: Collection[str] | None, known: Collection[str] = ()) -> list[Rename]:
        """Syncs the files at or under these paths (all, for None), and any that the config outdates.

        `known` are the files that the last ingest had. Returns the renames, for the caller to journal.
        """
        config, formats, report = self._loader.config, self._listing.formats, self._report
        stored = self._survey.stored(self._loader.session)
        for name in self._listing.folder.misnamed:
            if format_of(name, config):
                report.fail(name, [Problem(name, 0, NOT_TEXT)])

        new = formats.keys() - stored.keys() - self._survey.unfit
        self.paths.follow_moves({name for name in new if name not in known}, known)

        def wanted(name: str) -> bool:
            if within is None or (name in stored and self._is_outdated(stored[name])):
                return True
            owners = map(self._listing.projects.owner, within)
            return any(Path(name).is_relative_to(path) for path in within) or name in owners

        unchanged, unfit = self._unchanged(stored), self._survey.unfit.difference(stored)
        present = set(filter(wanted, self._listing.names - unchanged))
        candidates = {name for name in present - unfit if name in formats}
        readable = {
            name for name in candidates if name in stored or formats[name].fits(path_of(self._root, name))
        }
        report.passed_over += present - readable
        if within is None:
            report.unchanged += unchanged
            warned = (
                row for row in stored.values() if row.warnings != _NO_WARNINGS and row.name in unchanged
            )
            report.earlier_warnings += chain.from_iterable(map(warnings_of, warned))
        for name in sorted(filter(wanted, stored.keys() - unchanged - readable)):
            self._before_change(name, stored[name])
            self._loader.remove(name)
            self._report.removed.append(name)
            if not (self.paths.is_traced(name) or name in self._doubts.names):
                self._moved_whole.add(content_digest(stored[name]))
        for name in set(self._doubts.names) - formats.keys():
            self._doubts.clear(name)
        self._sync_all(readable, stored)
        if self._report.read or self._report.removed:
            self._read_neighbours_again(stored)
            self._cut_again()
        self._register.add(*self._namesakes.holds(self._loader.changes))

        self._survey.follow(self._loader.session, {*report.read, *report.removed})
        self._survey.unfit |= candidates - readable
        self._survey.taken.update(report.read, readable.intersection(report.unchanged))
        self._survey.distrust(report.failed)
        report.drafts += self._listing.of(NOTE, self._listing.drafts)
        if within is None:
            self._warn_of_the_folder(readable)
        return list(self._watch.renames(report.removed, self._listing.of(NOTE, readable & new)))

    def is_whole(self, source: str) -> bool:
        """Whether a source says anything. An empty file is a failed save, or a link that was clicked."""
        return source not in self._listing.formats or self._listing.peek(source).strip(_PADDING) not in _STUBS

    def _unchanged(self, stored: dict[str, SourceRow]) -> set[str]:
        """Returns the files that need no comparing: they are as they were, and so is all that they depend on."""
        if not self._survey.taken:
            return set()
        listing = self._listing
        had_suffix = [row.name for row in stored.values() if ":" in row.digest]
        calendars = (one.file for one in self._loader.config.event_calendars)
        has_suffix = chain(self._cuts, self._clashes.names, calendars, listing.listed, self.paths.kept())
        unchanged = self._survey.taken.intersection(listing.formats)
        unchanged.difference_update(had_suffix, has_suffix, self._doubts.names)
        return unchanged

    def _warn_of_the_folder(self, compared: Collection[str]) -> None:
        listing, stored = self._listing, self._survey.stored(self._loader.session)

        def digest_of(name: str) -> str:
            return self._digests.get(name) or (stored[name].digest if name in stored else "")

        self._report.problems += map(_passed_over, listing.conflict_copies.items())
        self._report.problems += (Problem(name, 0, _EXPORT, Severity.WARNING) for name in listing.exports)
        self._report.problems += self._survey.patterns.warnings(self._loader, listing, compared, digest_of)

    def _sync_all(self, readable: Collection[str], stored: dict[str, SourceRow]) -> None:
        sizes = {name: size_of(path_of(self._root, name)) for name in readable}
        self._bytes_in_all = sum(sizes.values())
        # Known files go first, as one of them may have to give up its id to a new namesake.
        self._sync_each({name: size for name, size in sizes.items() if name in stored}, stored)
        new = {name: size for name, size in sizes.items() if name not in stored}
        clear = {name: size for name, size in new.items() if self._doubts.is_clear(name)}
        if is_bulk(clear.values()):
            for name, problems in self._load_in_bulk(clear).items():
                self._report.read.append(name)
                self._report.problems += problems.all()
                self._bytes_done += new.pop(name)
        self._sync_each(new, stored)

    def _sync_each(self, sizes: Mapping[str, int], stored: dict[str, SourceRow]) -> None:
        # Large tables of facts go last, when the entities that they name are already there to bind to.
        for name in sorted(sizes, key=lambda name: (sizes[name], name)):
            try:
                self._sync(name, stored.get(name))
            except BadSourceError as error:
                # One that has gone since it was listed is left to the next ingest, which may find it renamed.
                if is_there(path_of(self._root, name)):
                    self._report.fail(name, error.problems)
                self._note_broken(name, was_read=name in stored)
            self._bytes_done += sizes[name]

    def _load_in_bulk(self, sizes: Mapping[str, int]) -> Mapping[str, Problems]:
        """Loads those of some new files that give no trouble, and returns their warnings."""
        listing = self._listing

        def turn(name: str) -> tuple[bool, bool, int, str]:
            is_prose = listing.formats[name].has_neighbours
            return not is_prose and seems_facts(path_of(self._root, name)), is_prose, sizes[name], name

        with closing(BulkLoad(self._loader, self._tell_progress)) as bulk:
            for name in sorted(sizes, key=turn):
                self._offer(name, bulk)
            bulk.finish()
        return bulk.loaded

    def _offer(self, name: str, bulk: BulkLoad) -> None:
        if data := self._listing.peek(name):
            source = self._source(name, data, digest(data))
            self.paths.trace(name, data)
            self._before_change(name, None)
            pieced = self._in_pieces(source, None, data)
            bulk.add(Pending(source, self._listing.formats[name], data, self._context(name), pieced))

    def _read_neighbours_again(self, stored: dict[str, SourceRow]) -> None:
        """Reads again the unchanged files that name a note whose type has changed."""
        done = {*self._report.read, *self._report.removed, *self._report.failed}
        self._outdated |= self._sorts.outdated(stored.keys(), done)
        self._report.forget(self._outdated)
        self._sync_all(self._outdated, stored)

    def _cut_again(self) -> None:
        """Reads again the files whose cuts have changed, which is known only once every file is in."""
        before, self._cuts = self._cuts, self._wanted_cuts()
        names = {name for name, _ in before.items() ^ self._cuts.items()} & self._listing.formats.keys()
        if names := names.difference(self._report.failed):
            self._report.forget(names)
            self._sync_all(names, stored_files(self._loader.session))

    def _wanted_cuts(self) -> FileCuts:
        session, config = self._loader.session, self._loader.config
        cuts = paragraph_cuts(session, config)
        in_notes = {name: cuts[name] for name in self._listing.of(NOTE, cuts)}
        return in_notes | wanted_cuts(session, config)

    def _before_change(self, name: str, stored: SourceRow | None) -> None:
        self._namesakes.look()
        if format_of(name) is NOTE:
            self._sorts.see(name, stored is not None)
        if stored and format_of(stored.name) is NOTE:
            self._watch.see(stored.name)

    def _is_outdated(self, stored: SourceRow) -> bool:
        marked_now = content_digest(stored) + self._digest_suffix(stored.name)
        return stored.digest != marked_now or self._loader.outdates(stored)

    def _digest_suffix(self, name: str) -> str:
        """Returns what follows a file's digest, so that it is read again when its namesakes or holds change."""
        kept_for = self.paths.kept_for(name)
        cut = f":cut {digest(repr(self._cuts[name]).encode())}" if name in self._cuts else ""
        marks = self._clashes.mark(name) + self._event_notes.mark(name)
        if listed := self._listing.listed.get(name):
            marks += _AN_INDEX if listed.index_note == name else f":listed {digest(repr(listed).encode())}"
        return marks + cut + (f"{HELD_FOR}{kept_for.key}" if kept_for else "")

    def _was_an_index(self, name: str) -> bool:
        stored = self._loader.sources.get(Source(name, "").key)
        return stored is not None and _AN_INDEX in stored.digest

    def _note_broken(self, name: str, was_read: bool) -> None:
        data = self._listing.peek(name)
        is_secret = bool(path_audience(name, self._loader.config) or self.paths.kept_for(name))
        # With no last good version, amendments of its facts cannot follow them.
        with_parties = not was_read and bool(Revisions(self._loader.session).marks(MarkKind.RETRACT))
        at_risk = names_at_risk(name, data, self._listing.formats[name], is_secret, with_parties)
        self._doubts.note_broken(
            name, at_risk, refuses=at_risk is None and (not was_read or is_unkeyed_text(name, data))
        )

    def _sync(self, name: str, stored: SourceRow | None) -> None:
        problems, file_format = Problems(name), self._listing.formats[name]
        data = self._listing.read(name, problems)
        content = digest(data)
        if stored and content != content_digest(stored):
            self.paths.follow_copy(name, data)
            self.paths.follow_conflict(name, data, content_digest(stored))
        source = self._source(name, data, content)
        if stored and self._loader.is_current(source, stored) and name not in self._outdated:
            self._report.unchanged.append(name)
            self._report.earlier_warnings += warnings_of(stored)
            self._doubts.note_unchanged(name)
            return
        self.paths.trace(name, data)
        accepted_once = stored is not None and stored.digest == source.digest and bool(stored.templates)
        read = partial(file_format.read, context=self._context(name, lenient=accepted_once))
        if pieced := self._in_pieces(source, stored, data):
            batch = pieced.read(data, read, problems, warnings_of(stored) if stored else ())
        else:
            batch = read(data, problems)
        if batch is None and problems.failed:  # It could not be decoded, so it may well be lore.
            raise BadSourceError(problems.all())
        if batch is None and stored:
            raise BadSourceError(
                [Problem(name, 1, f"{file_format.hint}. If it is no longer lore, {_IGNORE}")]
            )
        if batch is None:
            problems.warn(0, f"passed over: {file_format.hint}. If it is not lore, {_IGNORE}")
            self._report.passed_over.append(name)
            self._doubts.clear(name)
        else:
            self._load(source, stored, batch._replace(claims=self._with_progress(batch, len(data))), pieced)
        self._report.problems += problems.all()

    def _source(self, name: str, data: bytes, content: str) -> Source:
        self._digests[name] = content + self._digest_suffix(name)
        return Source(name, self._digests[name], size=len(data), head=data[:_HEAD_BYTES].hex())

    def _context(self, name: str, lenient: bool = False) -> Context:
        return Context(
            self._loader.config,
            lenient=lenient,
            clashing=self._clashes.of(name),
            neighbours=self._sorts.neighbours,
            event_notes=self._event_notes.of(name),
            listed=self._listing.listed.get(name),
            kept_for=self.paths.kept_for(name),
            cuts=self._cuts.get(name, ()),
        )

    def _in_pieces(self, source: Source, stored: SourceRow | None, data: bytes) -> PiecedFile | None:
        if not (cut_up := self._listing.formats[source.name].cut):
            return None
        rows = PieceRows(self._loader.session, source.key)
        earlier = stored_pieces(rows) if stored else {}
        reusable = list(earlier) if stored and not self._loader.outdates(stored) else []
        cut = cut_up(data, source.name, self._loader.config, reusable, self._digest_suffix(source.name))
        return cut and PiecedFile(rows, earlier, cut)

    def _load(
        self, source: Source, stored: SourceRow | None, batch: Batch, pieced: PiecedFile | None
    ) -> None:
        part = pieced.part if pieced else WHOLE
        session, content = self._loader.session, source.digest.partition(":")[0]
        self._before_change(source.name, stored)
        may_be_cut = stored and source.size < stored.size and stored.head.startswith(source.head)
        is_as_before = stored is not None and content == content_digest(stored)
        with (
            watching_for_truncation(session, self._register, source, part)
            if may_be_cut and self.is_whole(source.name)
            else nullcontext(),
            self._doubts.reading(source, batch, part, is_as_before, is_moved=content in self._moved_whole),
            session.savepoint(),
            self._images.required(),
        ):
            self._loader.load(source, batch, pieced)
        self._report.read.append(source.name)

    def _with_progress(self, batch: Batch, size: int) -> Iterable[Claim]:
        def watch() -> Iterator[Claim]:
            for claims in batches(batch.claims, 5000):
                self._tell_progress(batch.problems.source, size * min(1, claims[-1].line / (batch.lines + 1)))
                yield from claims

        return watch() if self._progress else batch.claims

    def _tell_progress(self, name: str, more_bytes: float) -> None:
        if self._progress:
            self._progress(name, min(1, (self._bytes_done + more_bytes) / (self._bytes_in_all + 1)))


def _passed_over(copy: tuple[str, str]) -> Problem:
    message = f"passed over, as a second copy of {copy[1]}; merge the two and delete this one, or rename it"
    return Problem(copy[0], 0, message, Severity.WARNING)
