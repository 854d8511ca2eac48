"""Finds the file that each image refers to, and stores it as a blob. An image shows only while it has one."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from lore_engine.checks.changes import Changes
from lore_engine.formats.images import LARGEST_PICTURE, BadPictureError, blob_name
from lore_engine.formats.notes.secrecy import strictest
from lore_engine.formats.registry import MEGABYTE
from lore_engine.formats.secrecy.files import path_audience
from lore_engine.ingest.folder import composed, name_within, path_of
from lore_engine.ingest.holds.paths import PathSecrecyKeeper, held_audience
from lore_engine.ingest.holds.register import HoldRegister
from lore_engine.ingest.loader import Loader
from lore_engine.ingest.report import Report
from lore_engine.model.claim import IMAGE
from lore_engine.model.hold import Hold
from lore_engine.model.image import PictureFile
from lore_engine.model.problem import BadSourceError, Problem, Severity, StoreError
from lore_engine.model.revision import REVISION_PREFIX, UPLOAD_PREFIX
from lore_engine.model.secrecy import Audience
from lore_engine.store.blobs import BLOB_FOLDER, BlobFolder, Blobs, blobs_of
from lore_engine.store.database import STORE_FILE
from lore_engine.store.rows import Binding
from lore_engine.store.session import Session
from lore_engine.store.write.images import PictureRow, PictureWriter, Stated
from lore_engine.store.write.revisions import Revisions
from lore_engine.store.write.sources import SourceWriter

_MOST_NAMED = 3


class _ImageFinder:
    def __init__(self, root: Path) -> None:
        self._root = root

    def find(self, file: PictureFile) -> str | None:
        """Returns the file's path within the world, or None if there is no such file."""
        spellings = dict.fromkeys((file.path, file.path.replace("\\", "/")))
        folders = dict.fromkeys((file.folder, ""))
        tried = [path_of(self._root, str(Path(folder, one))) for folder in folders for one in spellings]
        for path in tried:
            # Path.is_file raises on too long a name.
            if (name := name_within(self._root, path)) and os.path.isfile(path):  # noqa: PTH113
                return name
        if file.embedded:
            return self._by_ending(file)
        if not any(name_within(self._root, path) for path in tried):
            raise BadPictureError("is outside the world's folder; move the file into it")
        return None

    def _by_ending(self, file: PictureFile) -> str | None:
        """Finds an embed as Obsidian does: in any letter case, near the note if possible, else nearest the top."""
        wanted = _folded(posixpath.normpath(file.path).lstrip("./"))
        namesakes = self._by_name.get(posixpath.basename(wanted), ())
        fitting = [path for path in namesakes if f"/{_folded(path)}".endswith(f"/{wanted}")]
        fitting.sort(
            key=lambda path: (not composed(path).startswith(f"{file.folder}/"), path.count("/"), path)
        )
        return next(filter(None, (name_within(self._root, Path(path)) for path in fitting)), None)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        """Every file's path, by its name. `ignore:` is not heeded, as it often lists folders of attachments."""
        paths = defaultdict(list)
        for directory, folders, files in os.walk(self._root):
            folders[:] = [name for name in folders if not name.startswith(".") and name != "node_modules"]
            within = Path(directory).relative_to(self._root)
            for name in files:
                paths[_folded(name)].append((within / name).as_posix())
        return paths


def _folded(path: str) -> str:
    return composed(path).casefold()


class Checked(NamedTuple):
    """What a check of every image has found."""

    problems: list[Problem]
    troubled: set[str]
    """The sources whose images have those."""
    sound: set[PictureFile]
    """The files that were found and taken in."""
    in_use: Collection[str]
    holds: Mapping[str, Hold]
    unbound: object


class ImageFiles:
    """Keeps the blobs and secrecy of images in step with their files, for one transaction."""

    def __init__(self, session: Session, root: Path) -> None:
        self._store, self._root, self._finder = PictureWriter(session), root, _ImageFinder(root)
        self._sources = SourceWriter(session)
        self._troubled: set[str] = set()
        self._sound: set[PictureFile] = set()

    @contextmanager
    def required(self) -> Iterator[None]:
        """Raises `BadSourceError` unless the images that a source adds within the block have good files."""
        before = self._sources.last_id()
        yield
        listed = [stated for stated in self._store.stated(before) if _is_strict(stated)]
        # That blobs cannot be stored is no fault of the source. `sync` reports it.
        with suppress(StoreError):
            if faults := [_error(*fault) for fault in self._faults(listed)]:
                raise BadSourceError(faults)

    def sync(
        self, report: Report, loader: Loader, paths: PathSecrecyKeeper, earlier: Checked | None
    ) -> Checked:
        """Checks the file and the entities of every image. Their references must be bound first.

        `earlier` is the last check, if no file but a note has changed since.
        """
        changes = loader.changes
        checked = earlier
        if (
            checked is None
            or _touches_images(changes)
            or checked.holds != paths.holds
            or any(one.severity is Severity.ERROR for one in checked.problems)
            or not checked.troubled.isdisjoint(changes.files)
            or (changes.has_names and checked.unbound != self._store.unbound())
        ):
            self._sound = earlier.sound if earlier else set()
            checked = self._check(loader, paths)
        reported = set(report.problems)
        report.note([one for one in checked.problems if one not in reported])
        report.passed_over = [name for name in report.passed_over if name not in checked.in_use]
        return checked

    def _check(self, loader: Loader, paths: PathSecrecyKeeper) -> Checked:
        every, before = self._store.stated(), self._store.all()
        self._store.forget({row.key for row in before} - {one.image.file.key for one in every})
        unbound = list(self._unbound_entities(every))
        problems = [*self._problems(every), *unbound]
        in_use = {row.file: row.blob for row in self._store.all() if row.file}
        paths.follow_pictures(in_use, {row.file for row in before})
        self._hide(every, loader, paths.holds, {row.key for row in before if paths.is_traced(row.file)})
        sound = self._sound & {one.image.file for one in every}
        troubled = self._troubled | {one.source for one in unbound}
        return Checked(problems, troubled, sound, in_use, paths.holds, self._store.unbound())

    def follow(self, changes: Changes, report: Report) -> None:
        """Stores the files of any images that a revision has added."""
        if _touches_images(changes):
            known = {row.key for row in self._store.all()}
            new = [stated for stated in self._store.stated() if stated.image.file.key not in known]
            report.note(self._problems(new))

    def keep_hidden(self, loader: Loader) -> None:
        """Hides images by their files' paths again, after the loader has recomputed their audiences."""
        if _touches_images(loader.changes):
            self._hide(self._store.stated(), loader, HoldRegister(Revisions(loader.session)).by_path)

    def _hide(
        self,
        images: Sequence[Stated],
        loader: Loader,
        holds: Mapping[str, Hold],
        were_hidden: Collection[int] = (),
    ) -> None:
        """Makes each image as secret as the path of its file, and opens those whose file has left such a path."""

        @cache
        def audience_of(path: str) -> Audience:
            return strictest(path_audience(path, loader.config), held_audience(path, holds, loader.config))

        paths = {row.key: row.file for row in self._store.all()}
        files = {one.claim: one.image.file for one in images if one.image.file.key in paths}
        imposed = {
            claim: audience
            for claim, file in files.items()
            if (audience := audience_of(paths[file.key] or file.path)) or file.key in were_hidden
        }
        if imposed:
            with loader.deriving() as derived:
                derived.impose(imposed)

    def changed_files(self) -> list[str]:
        changed = (row.file for row in self._store.all() if row.file and row.stamp != self._stamp(row.file))
        return sorted(set(changed))

    def take_in(self, file: PictureFile) -> PictureRow:
        """Stores a file's blob. Raises `BadPictureError` if it is no picture, or is missing and has no blob."""
        name = self._finder.find(file)
        stored, stamp = self._store.get(file.key), self._stamp(name or "")
        if stored and (stored.file, stored.stamp) == (name or "", stamp) and not self._is_lost(stored.blob):
            return stored
        if name:
            blob = self._store_blob(self._read(name))
        elif file.blob and self._blobs.has(file.blob):
            blob = file.blob
        elif file.blob and (copy := BlobFolder(self._root / BLOB_FOLDER).get(file.blob)):
            blob = self._store_blob(copy)  # The world is moving to S3.
        else:
            self._store.forget([file.key])
            raise BadPictureError("is not in the world's folder; check the path")
        self._store.put(row := PictureRow(file.key, blob, name or "", stamp))
        return row

    def _problems(self, images: Sequence[Stated]) -> list[Problem]:
        problems, of_notes = [], []
        try:
            for stated, message in self._faults(images):
                if stated.image.file.embedded:
                    of_notes.append(_warning(stated, message))
                else:
                    problems.append((_error if _is_strict(stated) else _warning)(stated, message))
        except StoreError as error:
            problems.append(Problem("images", 0, str(error)))
        return problems + _grouped(of_notes)

    def _unbound_entities(self, images: Sequence[Stated]) -> Iterator[Problem]:
        """Yields warnings for misspelt entities. The rules look only at facts, and would miss them."""
        unbound = self._store.unbound()
        for stated in images:
            for name in stated.image.depicts:
                if (binding := unbound.get((stated.claim, name))) == Binding.PLACEHOLDER:
                    yield _warning(stated, f'nothing is called "{name}"; correct it, or define that entity')
                elif binding == Binding.AMBIGUOUS:
                    yield _warning(stated, f'"{name}" could mean more than one entity; give an id')

    def _faults(self, images: Sequence[Stated]) -> Iterator[tuple[Stated, str]]:
        fault_of = cache(self._fault)  # Hundreds of notes may share one picture.
        for stated in images:
            if fault := fault_of(stated.image.file, _is_strict(stated)):
                self._troubled.add(stated.file)
                yield stated, fault

    def _fault(self, file: PictureFile, is_error: bool) -> str:
        try:
            if file not in self._sound:
                self.take_in(file)
                self._sound.add(file)
        except BadPictureError as error:
            # An error leaves the last good picture in service. A warning must not, as a rebuild would lack it.
            if not is_error:
                self._store.forget([file.key])
            return f'"{file.path}" {error}'
        return ""

    def _read(self, name: str) -> bytes:
        if name.startswith(STORE_FILE):  # Closing it after a read would drop SQLite's locks.
            raise BadPictureError("is the world's store; name a picture")
        try:
            if (self._root / name).stat().st_size > LARGEST_PICTURE:
                raise BadPictureError(f"is over the limit of {LARGEST_PICTURE // MEGABYTE} MB; scale it down")
            return (self._root / name).read_bytes()
        except OSError as error:
            raise BadPictureError(f"cannot be read ({error.strerror}); check its permissions") from None

    def _store_blob(self, data: bytes) -> str:
        blob = blob_name(data)
        if not self._blobs.has(blob):
            self._blobs.put(blob, data)
        return blob

    def _stamp(self, name: str) -> str:
        """Returns a text that changes when the file does, or the place where blobs are kept."""
        try:
            status = (self._root / name).stat() if name else None
        except OSError:
            return ""
        seen = status and (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        return f"{self._blobs.home} {seen}"

    def _is_lost(self, blob: str) -> bool:
        """Whether a local blob has been deleted. S3 is not asked, as that would make each ingest slow."""
        return isinstance(self._blobs, BlobFolder) and not self._blobs.has(blob)

    @cached_property
    def _blobs(self) -> Blobs:
        return blobs_of(self._root)


def _touches_images(changes: Changes) -> bool:
    touches = chain.from_iterable(changes.by_setting.values())
    return changes.sweeping or any(touch.predicate == IMAGE for touch in touches)


def _is_strict(stated: Stated) -> bool:
    """Whether a bad image is an error. Notes serve other programs and revisions cannot be edited, so they warn."""
    return not (stated.image.file.embedded or stated.source.startswith((REVISION_PREFIX, UPLOAD_PREFIX)))


def _error(stated: Stated, message: str) -> Problem:
    return Problem(stated.file, stated.line, message)


def _warning(stated: Stated, message: str) -> Problem:
    return Problem(stated.file, stated.line, message, Severity.WARNING)


def _grouped(warnings: Sequence[Problem]) -> list[Problem]:
    """Folds warnings into one, since a vault that was copied without its attachments would give hundreds."""
    if len(warnings) < 2:
        return list(warnings)
    first, *rest = warnings
    places = ", ".join(f"{one.source}:{one.line}" for one in rest[:_MOST_NAMED])
    more = f"{len(rest):,} more in notes cannot be shown: {places}{' …' * (len(rest) > _MOST_NAMED)}"
    return [first._replace(message=f"{first.message}. And {more}")]
