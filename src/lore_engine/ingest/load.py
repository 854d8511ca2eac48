"""Making the store hold what one source says."""

from dataclasses import dataclass, field
from typing import NamedTuple

from lore_engine.ingest.binder import Binder
from lore_engine.ingest.diff import Addition, Diff
from lore_engine.ingest.interpreter import Interpreter, Reading
from lore_engine.model.claim import ID, Batch, Claim
from lore_engine.model.config import Config
from lore_engine.model.names import key_of
from lore_engine.model.problem import BadSourceError, Problems
from lore_engine.store.bindings import BindingWriter
from lore_engine.store.rows import Kind, SourceRow
from lore_engine.store.session import Session, batches
from lore_engine.store.sources import SourceWriter

_CLAIMS_AT_ONCE = 20_000
_DEFINING = (Kind.IDENTITY, Kind.EXISTENCE)


@dataclass
class Counts:
    entities_written: int = 0
    relations_written: int = 0
    claims_added: int = 0
    claims_removed: int = 0


class Source(NamedTuple):
    name: str
    digest: str
    revision: int = 0
    """The revision that adds its claims; 0 for a file."""

    @property
    def key(self) -> int:
        return key_of("source", self.name)


@dataclass
class Loader:
    """Writes sources within one transaction, and keeps the tally."""

    session: Session
    config: Config
    counts: Counts = field(default_factory=Counts)

    def __post_init__(self) -> None:
        self.sources = SourceWriter(self.session)

    def is_current(self, source: Source, stored: SourceRow | None) -> bool:
        return stored is not None and (stored.digest, stored.basis) == (
            source.digest,
            self.config.basis(stored.relative),
        )

    def load(self, source: Source, batch: Batch) -> None:
        """Raises `BadSourceError`, having written nothing, if the source has an error."""
        with self.session.savepoint():
            load = _Load(self, source, batch)
            load.run()
        for name, count in vars(load.counts).items():
            setattr(self.counts, name, getattr(self.counts, name) + count)

    def remove(self, name: str) -> None:
        source = Source(name, "")
        self.load(source, Batch((), Problems(name)))
        self.sources.drop(source.key)


class _Load:
    def __init__(self, loader: Loader, source: Source, batch: Batch) -> None:
        self._session, self._config, self._sources = loader.session, loader.config, loader.sources
        self._source = source
        self._batch = batch
        self._interpreter = Interpreter(
            self._config, batch, BindingWriter(self._session).intern, source.revision
        )
        self._binders: dict[str, Binder] = {}
        self._next_id = self._sources.last_id() + 1
        self.counts = Counts()

    def run(self) -> None:
        key = self._source.key
        stored = self._sources.get(key)
        held = self._sources.held(key) if stored else {}
        diff = Diff(held, self._sources.quotes(key) if stored else {})
        # Under another calendar or ontology the same words are other rows, so none can be kept.
        outdated = stored is not None and stored.basis != self._config.basis(stored.relative)
        with self._sources.loading(self._batch.lines - (0 if outdated else len(held))):
            if outdated:
                self._remove(diff.removals())
                diff, held = Diff({}, {}), {}
            for additions in batches(diff.additions(self._batch.claims), _CLAIMS_AT_ONCE):
                self._add(additions)
            if self._batch.problems.failed:
                raise BadSourceError(self._batch.problems.all())
        self._remove(diff.removals())
        self._sources.shift(diff.shifted)
        self._sources.requote(diff.requoted)
        for binder in self._binders.values():
            binder.settle()
        relative = self._interpreter.relative or bool(stored and stored.relative and not outdated)
        self._sources.put(SourceRow(key, *self._source[:2], self._config.basis(relative), int(relative)))

    def _add(self, additions: list[Addition]) -> None:
        values: dict[str, list[tuple[int, Claim, Reading]]] = {}
        links: dict[str, list[tuple[int, Claim, Reading]]] = {}
        citations, source = [], self._source.key
        for claim_id, (key, position, claim) in enumerate(additions, self._next_id):
            reading = self._interpreter.reading(claim)
            by_setting = links if claim.terms.relation else values
            by_setting.setdefault(reading.setting.id, []).append((claim_id, claim, reading))
            citations.append((claim_id, source, key, position, claim.quote))
        self._next_id += len(additions)
        self.counts.claims_added += len(additions)
        self._sources.add_citations(citations)
        # Definitions go first, so that most references are bound right the first time.
        self._add_values(values)
        for setting, claims in links.items():
            binder = self._binder(setting)
            binder.bind([claim.subject for _, claim, _ in claims] + [claim.object for _, claim, _ in claims])
            link, ends = self._interpreter.link, binder.ends
            self._sources.add_links(
                [link(claim_id, claim, reading, ends) for claim_id, claim, reading in claims]
            )
            self.counts.relations_written += len(claims)

    def _add_values(self, values: dict[str, list[tuple[int, Claim, Reading]]]) -> None:
        rows = []
        redefined: dict[str, set[int]] = {setting: set() for setting in values}
        for setting, claims in values.items():
            for claim_id, claim, reading in claims:
                subject, row = self._interpreter.value(claim_id, claim, reading)
                rows.append(row)
                if reading.kind in _DEFINING:
                    redefined[setting].add(subject)
                    self.counts.entities_written += claim.predicate == ID
        self._sources.add_values(sorted(rows))
        for setting, keys in redefined.items():
            self._binder(setting).redefine(keys)

    def _remove(self, claim_ids: list[int]) -> None:
        self.counts.claims_removed += len(claim_ids)
        redefined: dict[str, set[int]] = {}
        for batch in batches(claim_ids, _CLAIMS_AT_ONCE):
            for setting, kind, subject, _ in self._sources.remove(batch):
                if kind in _DEFINING:
                    redefined.setdefault(setting, set()).add(subject)
        for setting, keys in redefined.items():
            self._binder(setting).redefine(keys)

    def _binder(self, setting: str) -> Binder:
        if setting not in self._binders:
            self._binders[setting] = Binder(self._session, setting, self._config.ontology)
        return self._binders[setting]
