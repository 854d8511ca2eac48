"""Bringing the store up to date with a world's files."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from xxhash import xxh3_128_hexdigest

from lore_engine.checks.registry import RULES
from lore_engine.formats.config import read_config
from lore_engine.formats.instances import Context
from lore_engine.formats.registry import MEGABYTE, Format, format_of
from lore_engine.formats.text import open_text
from lore_engine.ingest.folder import Folder
from lore_engine.ingest.load import Source
from lore_engine.ingest.loader import Loader
from lore_engine.ingest.report import Progress, Report
from lore_engine.model.claim import Batch, Claim
from lore_engine.model.config import CONFIG_FILE, Config
from lore_engine.model.names import unknown
from lore_engine.model.problem import BadSourceError, Problem, Problems, Severity
from lore_engine.model.revision import REVISION_PREFIX, UPLOAD_PREFIX
from lore_engine.store.rows import SourceRow
from lore_engine.store.session import Session, batches
from lore_engine.store.sources import SourceWriter

_IGNORE = "list it under `ignore:`"


def adopt_config(session: Session, root: Path, report: Report) -> bool:
    """Stores lore.yaml if it is good. False if it is not, and there has never been a good one."""
    stored = session.state().config
    problems = Problems(CONFIG_FILE)
    try:
        data = _read(root / CONFIG_FILE, MEGABYTE * 4, problems) if (root / CONFIG_FILE).exists() else b""
        text = open_text(data, problems).read()
        _check_config(read_config(text), problems)
    except BadSourceError as error:
        report.fail(CONFIG_FILE, error.problems)
        return stored is not None
    if text != stored:
        session.set_state(config=text)
    return True


def _check_config(config: Config, problems: Problems) -> None:
    for index, rule in enumerate(config.spec.checks.off):
        if rule not in RULES and not rule.startswith("template-"):
            problems.error(config.line_of(("checks", "off", index)), unknown("rule", rule, RULES))
    if problems.failed:
        raise BadSourceError(problems.all())


class FileSync:
    def __init__(self, loader: Loader, root: Path, report: Report, progress: Progress | None) -> None:
        self._loader = loader
        self._root = root
        self._report = report
        self._progress = progress
        self._bytes_done = self._bytes_in_all = 0

    def run(self, stored: dict[str, SourceRow], within: Collection[str] | None) -> None:
        """Syncs the files at or under these paths (all, for None), and any that the config outdates."""

        def wanted(name: str) -> bool:
            outdated = name in stored and self._loader.outdates(stored[name])
            return within is None or outdated or any(Path(name).is_relative_to(path) for path in within)

        present = set(filter(wanted, Folder(self._root, self._loader.config).files()))
        readable = {name: found for name in present if (found := format_of(name))}
        self._report.passed_over += present - readable.keys()
        for name in sorted(filter(wanted, stored.keys() - present)):
            self._loader.remove(name)
            self._report.removed.append(name)

        sizes = {name: _size(self._root / name) for name in readable}
        self._bytes_in_all = sum(sizes.values())
        # Great tables of facts go last, when the entities that they name are already there to bind to.
        for name in sorted(readable, key=lambda name: (sizes[name], name)):
            try:
                self._sync(name, readable[name], stored.get(name))
            except BadSourceError as error:
                self._report.fail(name, error.problems)
                self._seal_if_outdated(stored.get(name))
            self._bytes_done += sizes[name]

    def _seal_if_outdated(self, stored: SourceRow | None) -> None:
        """Its template may now hide more than it did when the file was last read."""
        if stored and stored.templates and self._loader.outdates(stored):
            self._loader.seal(stored)
            message = "its template or lore.yaml has changed, so only the author sees it until it is fixed"
            self._report.problems.append(Problem(stored.name, 0, message, Severity.WARNING))

    def _sync(self, name: str, file_format: Format, stored: SourceRow | None) -> None:
        problems = Problems(name)
        data = _read(self._root / name, file_format.largest, problems)
        source = Source(name, digest(data))
        if self._loader.is_current(source, stored):
            self._report.unchanged.append(name)
            return
        accepted_once = stored is not None and stored.digest == source.digest and bool(stored.templates)
        batch = file_format.read(data, problems, Context(self._loader.config, lenient=accepted_once))
        if batch is None and stored:
            raise BadSourceError(
                [Problem(name, 1, f"{file_format.hint}. If it is no longer lore, {_IGNORE}")]
            )
        if batch is None:
            problems.warn(0, f"passed over: {file_format.hint}. If it is not lore, {_IGNORE}")
            self._report.passed_over.append(name)
        else:
            with self._loader.session.savepoint():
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


def stored_files(session: Session) -> dict[str, SourceRow]:
    sources = SourceWriter(session).all()
    return {
        name: row for name, row in sources.items() if not name.startswith((UPLOAD_PREFIX, REVISION_PREFIX))
    }


def changed_files(root: Path, config: Config, stored: dict[str, SourceRow], since: float) -> list[str]:
    """Sources that differ from their files, and files newer than `since` that may be sources."""
    present = {name for name in Folder(root, config).files() if format_of(name) and (root / name).is_file()}
    new = (name for name in present - stored.keys() if (root / name).stat().st_mtime >= since)
    edited = (
        name for name in present & stored.keys() if digest((root / name).read_bytes()) != stored[name].digest
    )
    return sorted({*new, *edited, *(stored.keys() - present)})


def digest(data: bytes) -> str:
    return xxh3_128_hexdigest(data)


def too_large(largest: int) -> str:
    return f"this is over the limit of {largest // MEGABYTE} MB; split it into smaller files"


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0


def _read(path: Path, largest: int, problems: Problems) -> bytes:
    try:
        if _size(path) <= largest:
            return path.read_bytes()
        message = too_large(largest)
    except OSError as error:
        message = f"this cannot be read ({error.strerror}); check that it exists, and its permissions"
    raise BadSourceError([Problem(problems.source, 0, message)])
