"""Making the store hold what one source says."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import repeat
from typing import Any, NamedTuple

from lore_engine.ingest.binder import Binder
from lore_engine.ingest.diff import Addition, Diff
from lore_engine.ingest.interpreter import Interpreter, Rows
from lore_engine.model.binding import entity_key
from lore_engine.model.claim import ID, Batch
from lore_engine.model.config import Config
from lore_engine.model.names import key_of
from lore_engine.model.problem import BadSourceError, Problems
from lore_engine.store.bindings import BindingWriter
from lore_engine.store.rows import Kind, SourceRow
from lore_engine.store.session import Session, batches
from lore_engine.store.sources import Cited, SourceWriter

_CLAIMS_AT_ONCE = 4000
_ENDS = ("subject", "subject_reference", "object", "object_reference")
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
        self._interpreter = Interpreter(self._config, batch, BindingWriter(self._session).intern)
        self._binders: dict[str, Binder] = {}
        self._next_id = self._sources.last_id() + 1
        self.counts = Counts()
        self.touched: set[int] = set()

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
                diff = Diff({}, {})
            for claims in batches(self._batch.claims, _CLAIMS_AT_ONCE):
                self._add(diff.additions(claims))
            if self._batch.problems.failed:
                raise BadSourceError(self._batch.problems.all())
        self._remove(diff.removals())
        self._sources.shift(diff.shifts())
        self._sources.requote(diff.requoted)
        for binder in self._binders.values():
            self.touched |= binder.settle()
        relative = self._interpreter.relative or bool(stored and stored.relative and not outdated)
        self._sources.put(SourceRow(key, *self._source[:2], self._config.basis(relative), int(relative)))

    def _add(self, additions: list[Addition]) -> None:
        alike: dict[tuple[str, str], list[Addition]] = defaultdict(list)
        for addition in additions:
            claim = addition[2]
            alike[claim.predicate, claim.terms.signature].append(addition)
        groups = []
        for group in alike.values():
            keys, positions, claims = zip(*group, strict=True)
            groups.append(
                (self._interpreter.read(claims), Cited(keys, positions, [claim.quote for claim in claims]))
            )
        # Definitions go first, so that most references are bound right the first time.
        self._add_values([group for group in groups if group[0].kind is not Kind.RELATION])
        self._add_links([group for group in groups if group[0].kind is Kind.RELATION])

    def _add_values(self, groups: list[tuple[Rows, Cited]]) -> None:
        first_id = self._next_id
        redefined: dict[str, set[int]] = defaultdict(set)
        key_of_id = cache(entity_key)
        for rows, cited in groups:
            subjects = list(map(key_of_id, repeat(rows.setting), rows.subjects))
            self._write(rows, cited, subject=subjects, subject_reference=subjects, value=rows.objects)
            if rows.kind in _DEFINING:
                redefined[rows.setting].update(subjects)
            if rows.shared["predicate"] == ID:
                self.counts.entities_written += len(subjects)
        if any(rows.kind not in _DEFINING for rows, _ in groups):
            self._sources.index_words(first_id, self._next_id - 1)
        self._redefine(redefined)

    def _add_links(self, groups: list[tuple[Rows, Cited]]) -> None:
        references: dict[str, set[str]] = defaultdict(set)
        for rows, _ in groups:
            references[rows.setting].update(rows.subjects, rows.objects)
        for setting, texts in references.items():
            self._binder(setting).bind(texts)
        for rows, cited in groups:
            binder = self._binder(rows.setting)
            ends = (*binder.ends(rows.subjects), *binder.ends(rows.objects))
            self._write(rows, cited, **dict(zip(_ENDS, ends, strict=True)))
            self.counts.relations_written += len(cited.keys)

    def _write(self, rows: Rows, cited: Cited, **ends: Sequence[Any]) -> None:
        shared = rows.shared | {"added": self._source.revision, "retracted": 0}
        self._sources.add(self._next_id, shared, rows.columns | ends, self._source.key, cited)
        self._next_id += len(cited.keys)
        self.counts.claims_added += len(cited.keys)

    def _remove(self, claim_ids: list[int]) -> None:
        self.counts.claims_removed += len(claim_ids)
        redefined: dict[str, set[int]] = defaultdict(set)
        for batch in batches(claim_ids, _CLAIMS_AT_ONCE):
            for setting, kind, subject, _ in self._sources.remove(batch):
                if kind in _DEFINING:
                    redefined[setting].add(subject)
        self._redefine(redefined)

    def _redefine(self, by_setting: dict[str, set[int]]) -> None:
        for setting, keys in by_setting.items():
            self._binder(setting).redefine(keys)

    def _binder(self, setting: str) -> Binder:
        if setting not in self._binders:
            self._binders[setting] = Binder(self._session, setting, self._config.ontology)
        return self._binders[setting]
