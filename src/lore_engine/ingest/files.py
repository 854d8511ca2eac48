"""Bringing the store up to date with a world's files."""

import json
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from pathlib import Path

from xxhash import xxh3_128_hexdigest

from lore_engine.formats.chapters.headings import read_manuscript
from lore_engine.formats.chapters.reader import read_chapter
from lore_engine.formats.chapters.rules import is_chapter, mistakes_in_chapters
from lore_engine.formats.context import Context
from lore_engine.formats.notes.ids import passed_by
from lore_engine.formats.notes.meanings import is_draft
from lore_engine.formats.notes.note import Note, read_note
from lore_engine.formats.notes.secrecy import SECRET, restricted, secrecy_under
from lore_engine.formats.notes.unmatched import mistakes_in_config
from lore_engine.formats.registry import NOTE, Format, Siblings, format_at, format_of
from lore_engine.formats.tables.unmatched import mistakes_in_tables
from lore_engine.ingest.file_names import NOT_TEXT, path_of
from lore_engine.ingest.folder import Folder, read_file, size_of
from lore_engine.ingest.load import Source
from lore_engine.ingest.loader import Loader
from lore_engine.ingest.pictures import Pictures
from lore_engine.ingest.renames import Rename, RenameWatch, retired_ids
from lore_engine.ingest.report import Progress, Report
from lore_engine.model.claim import Batch, Claim
from lore_engine.model.config import Config
from lore_engine.model.names import key_of
from lore_engine.model.problem import BadSourceError, Problem, Problems, Severity
from lore_engine.model.revision import REVISION_PREFIX, UPLOAD_PREFIX
from lore_engine.store.rows import SourceRow
from lore_engine.store.session import Session, batches
from lore_engine.store.sources import SourceWriter

_CHAPTER = Format(read_chapter, "", NOTE.largest)
_IGNORE = "list it under `ignore:`"


class FileSync:
    def __init__(self, loader: Loader, root: Path, report: Report, progress: Progress | None) -> None:
        self._loader = loader
        self._root = root
        self._report = report
        self._pictures = Pictures(loader.session, root)
        self._progress = progress
        self._clashing: dict[str, frozenset[str]] = {}
        self._watch = RenameWatch(loader.session)
        self._bytes_done = self._bytes_in_all = 0

    def run(self, stored: dict[str, SourceRow], within: Collection[str] | None) -> list[Rename]:
        """Syncs the files at or under these paths (all, for None), and any that the config outdates.

        Gives the renames that it has noticed, which are for the caller to journal.
        """
        config = self._loader.config
        folder = Folder(self._root, config)
        every = list(folder.files())
        for name in folder.misnamed:
            if format_of(name) or is_chapter(name, config):
                self._report.fail(name, [Problem(name, 0, NOT_TEXT)])
        chapters = {name for name in every if is_chapter(name, config)}
        others = [name for name in every if name not in chapters]
        notes = self._siblings(others, NOTE)
        self._clashing = self._clashes(others)
        if retired := retired_ids(self._loader.session):
            self._clashing |= {
                name: passed_by(name, retired.union(self._clashing.get(name, ()))) for name in notes
            }

        def wanted(name: str) -> bool:
            if within is None or (name in stored and self._is_outdated(stored[name])):
                return True
            return any(Path(name).is_relative_to(path) for path in within)

        present = set(filter(wanted, every))
        formats = {
            name: format_of(name) if name in stored else format_at(path_of(self._root, name))
            for name in present
        }
        readable = {name: found for name, found in formats.items() if found}
        readable |= dict.fromkeys(present & chapters, _CHAPTER)
        self._report.passed_over += present - readable.keys()
        for name in sorted(filter(wanted, stored.keys() - readable.keys())):
            self._watch_note(stored[name])
            self._loader.remove(name)
            self._report.removed.append(name)
        self._sync_all(readable, stored)

        self._report.drafts += (name for name in notes if is_draft(name, config))
        if within is None:
            texts = {**notes, **self._readers(chapters)}
            self._report.problems += mistakes_in_config(texts, config, partial(_read_either, chapters))
            self._report.problems += mistakes_in_chapters(every, config)
            self._report.problems += mistakes_in_tables(every, self._peek, config)
        return list(self._watch.renames(self._report.removed, (notes.keys() & readable) - stored.keys()))

    def _sync_all(self, readable: dict[str, Format], stored: dict[str, SourceRow]) -> None:
        sizes = {name: size_of(path_of(self._root, name)) for name in readable}
        self._bytes_in_all = sum(sizes.values())
        # Great tables of facts go last, when the entities that they name are already there to bind to.
        for name in sorted(readable, key=lambda name: (sizes[name], name)):
            try:
                self._sync(name, readable[name], stored.get(name))
            except BadSourceError as error:
                self._report.fail(name, error.problems)
                self._seal_if_outdated(stored.get(name))
            self._bytes_done += sizes[name]

    def _clashes(self, names: Collection[str]) -> dict[str, frozenset[str]]:
        clashing: dict[str, frozenset[str]] = {}
        for file_format in set(map(format_of, names)):
            if file_format and file_format.clashes:
                clashing |= file_format.clashes(self._siblings(names, file_format), self._loader.config)
        return clashing

    def _siblings(self, names: Iterable[str], file_format: Format) -> Siblings:
        return self._readers(name for name in names if format_of(name) is file_format)

    def _readers(self, names: Iterable[str]) -> Siblings:
        return {name: partial(self._peek, name) for name in names}

    def _watch_note(self, stored: SourceRow | None) -> None:
        if stored and format_of(stored.name) is NOTE:
            self._watch.see(stored.name)

    def _peek(self, name: str) -> bytes:
        try:
            return read_file(path_of(self._root, name), (format_of(name) or _CHAPTER).largest, Problems(name))
        except BadSourceError:  # It is reported when its turn comes.
            return b""

    def _clash_mark(self, name: str) -> str:
        """Follows the digest, so that a file is read again when a namesake comes or goes."""
        ids = self._clashing.get(name)
        return f":{key_of(*sorted(ids))}" if ids else ""

    def _is_outdated(self, stored: SourceRow) -> bool:
        marked_now = content_digest(stored) + self._clash_mark(stored.name)
        return stored.digest != marked_now or self._loader.outdates(stored)

    def _seal_if_outdated(self, stored: SourceRow | None) -> None:
        """Its template may now hide more than it did when the file was last read."""
        if stored and stored.templates and self._loader.outdates(stored):
            self._loader.seal(stored)
            message = "its template or lore.yaml has changed, so only the author sees it until it is fixed"
            self._report.problems.append(Problem(stored.name, 0, message, Severity.WARNING))

    def _sync(self, name: str, file_format: Format, stored: SourceRow | None) -> None:
        problems = Problems(name)
        data = read_file(path_of(self._root, name), file_format.largest, problems)
        source = Source(name, digest(data) + self._clash_mark(name))
        if stored and self._loader.is_current(source, stored):
            self._report.unchanged.append(name)
            self._report.earlier_warnings += (
                Problem(name, line, message, Severity.WARNING)
                for line, message in json.loads(stored.warnings)
            )
            return
        accepted_once = stored is not None and stored.digest == source.digest and bool(stored.templates)
        clashing = self._clashing.get(name, frozenset())
        batch = file_format.read(
            data, problems, Context(self._loader.config, lenient=accepted_once, clashing=clashing)
        )
        if batch is None and stored:
            raise BadSourceError(
                [Problem(name, 1, f"{file_format.hint}. If it is no longer lore, {_IGNORE}")]
            )
        if batch is None:
            problems.warn(0, f"passed over: {file_format.hint}. If it is not lore, {_IGNORE}")
            self._report.passed_over.append(name)
        else:
            self._watch_note(stored)
            if file_format not in (NOTE, _CHAPTER):
                batch = _as_its_folder_says(batch, data, self._loader.config)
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


def _as_its_folder_says(batch: Batch, data: bytes, config: Config) -> Batch:
    """A folder that hides notes hides what other programs wrote, too. Our own YAML speaks for itself."""
    audience = secrecy_under(config).of_folder(batch.problems.source)
    if audience and not batch.strict:
        return batch._replace(claims=restricted(batch.claims, audience))
    if audience and SECRET.encode() not in data:
        batch.problems.warn(0, "its folder's name does not hide this file; give its entries a `secret`")
    return batch


def _read_either(chapters: Collection[str], text: str, problems: Problems) -> Note:
    return (read_manuscript if problems.source in chapters else read_note)(text, problems)


def stored_files(session: Session) -> dict[str, SourceRow]:
    sources = SourceWriter(session).all()
    return {
        name: row for name, row in sources.items() if not name.startswith((UPLOAD_PREFIX, REVISION_PREFIX))
    }


def changed_files(root: Path, config: Config, stored: dict[str, SourceRow], since: float) -> list[str]:
    """Sources that differ from their files, and files newer than `since` that may be sources."""
    sources = (name for name in Folder(root, config).files() if format_of(name) or is_chapter(name, config))
    present = {name for name in sources if path_of(root, name).is_file()}
    recent = (name for name in present - stored.keys() if path_of(root, name).stat().st_mtime >= since)
    new = (name for name in recent if format_at(path_of(root, name)) or is_chapter(name, config))
    edited = (
        name
        for name in present & stored.keys()
        if digest(path_of(root, name).read_bytes()) != content_digest(stored[name])
    )
    return sorted({*new, *edited, *(stored.keys() - present)})


def content_digest(stored: SourceRow) -> str:
    return stored.digest.partition(":")[0]


def digest(data: bytes) -> str:
    return xxh3_128_hexdigest(data)
