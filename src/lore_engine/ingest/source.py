"""Loads one source, writing only the difference between its claims and those stored for it."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from operator import attrgetter
from typing import Any, NamedTuple

from xxhash import xxh3_128_hexdigest

from lore_engine.ingest.derived import DEFINING, Derived
from lore_engine.ingest.holds.lost_names import note_lost
from lore_engine.ingest.pieces import PiecedFile
from lore_engine.ingest.rows import RowBuilder, Rows
from lore_engine.model.binding import entity_key
from lore_engine.model.claim import ID, Batch, Claim, claim_keys, positions
from lore_engine.model.config import Config
from lore_engine.model.kin import BUILT_IN, PARENT, SPOUSE
from lore_engine.model.names import key_of
from lore_engine.model.problem import BadSourceError, Problem, Severity
from lore_engine.store.moments import add_moments
from lore_engine.store.read.columns import log_key
from lore_engine.store.rows import Kind, SourceRow, Touch
from lore_engine.store.session import Session, batches
from lore_engine.store.write.bindings import BindingWriter
from lore_engine.store.write.mentions import Mentions
from lore_engine.store.write.pieces import PieceRows
from lore_engine.store.write.revisions import Revisions
from lore_engine.store.write.sources import WHOLE, Bulk, SourceWriter

HELD_FOR = ":for "
"""A separator in a file's digest. After it comes the key of the audience that holds and links give the file."""
_CLAIMS_AT_ONCE = 4000


_TREE_TIES = (BUILT_IN[PARENT], BUILT_IN[SPOUSE])


class _Diff:
    """Compares a source's claims with the stored ones: which are new, gone, moved or requoted."""

    def __init__(self, held: dict[int, tuple[int, int] | None], quotes: dict[int, str]) -> None:
        """Takes the id and position of each stored claim, by key. Those that the source states become None."""
        self._stored = held
        self._quotes = quotes
        self._moved: dict[int, list[int]] = defaultdict(list)
        self.requoted: dict[int, str] = {}
        self.layouts: dict[int, str] = {}
        """Those of the claims that are kept, by key."""

    def split(
        self, keys: Sequence[int], claims: Sequence[Claim]
    ) -> tuple[dict[int, Claim], dict[int, Claim]]:
        """Returns the new claims and the kept ones, by key and last first. Of duplicates, the first counts."""
        stated = dict(zip(reversed(keys), reversed(claims), strict=True))
        kept = {key: stated.pop(key) for key in list(filter(self._stored.__contains__, stated))}
        self._keep(kept)
        self._stored.update(dict.fromkeys(stated))
        return stated, kept

    def forget_regendered(self, claims: Sequence[Claim], genders: Mapping[int, tuple[str, ...]]) -> list[int]:
        """Makes a tie new if its `father` has become `mother`, which leaves its key as it was. Returns the old ids."""
        ties = [
            claim for claim in claims if claim.terms.genders or (genders and claim.predicate in _TREE_TIES)
        ]
        return [
            stored[0]
            for key, tie in zip(claim_keys(ties), ties, strict=True)
            if (stored := self._stored.get(key))
            and genders.get(stored[0], ()) != tie.terms.genders
            and self._stored.pop(key)
        ]

    def _keep(self, kept: dict[int, Claim]) -> None:
        held, quotes, claims = self._stored, self._quotes, kept.values()
        places = positions(map(attrgetter("line"), claims), map(attrgetter("item"), claims))
        for key, claim, place in zip(kept, claims, places, strict=True):
            if stored := held[key]:
                claim_id, position = stored
                if place != position:
                    self._moved[place - position].append(claim_id)
                if (claim.quote or quotes) and claim.quote != quotes.get(claim_id, ""):
                    self.requoted[claim_id] = claim.quote
                if claim.terms.layout:
                    self.layouts[key] = claim.terms.layout
                held[key] = None

    def removals(self) -> list[int]:
        return [stored[0] for stored in self._stored.values() if stored]

    def shifts(self) -> list[list[int]]:
        """Returns each run of consecutive ids that moved by one distance, as first, last and distance."""
        runs: list[list[int]] = []
        for distance, ids in self._moved.items():
            run: list[int] = []
            for claim_id in sorted(ids):
                if run and claim_id == run[1] + 1:
                    run[1] = claim_id
                else:
                    runs.append(run := [claim_id, claim_id, distance])
        return runs


@dataclass
class Counts:
    entities_written: int = 0
    relations_written: int = 0
    instances_written: int = 0
    events_written: int = 0
    claims_added: int = 0
    claims_removed: int = 0

    def __iadd__(self, other: "Counts") -> "Counts":
        for name, count in vars(other).items():
            setattr(self, name, getattr(self, name) + count)
        return self


class Source(NamedTuple):
    """A file, upload or revision that owns claims."""

    name: str
    digest: str
    revision: int = 0
    """The revision that adds its claims; 0 for a file."""
    label: str = ""
    size: int = 0
    head: str = ""
    """A file's size in bytes, and the first few of those in hex."""

    @property
    def key(self) -> int:
        return key_of("source", self.name)

    def replaces(self, stored: SourceRow, config: Config) -> bool:
        """Whether no stored claim can be kept: under another calendar or hold, the same words are other rows."""
        is_held_alike = stored.digest.partition(HELD_FOR)[2] == self.digest.partition(HELD_FOR)[2]
        return not is_held_alike or stored.basis != config.basis(stored.relative, stored.templates)


def digest(data: bytes) -> str:
    return xxh3_128_hexdigest(data)


def kept_warnings(warnings: Iterable[Problem]) -> str:
    return json.dumps([(one.line, one.message) for one in warnings])


def warnings_of(stored: SourceRow) -> list[Problem]:
    return [Problem(stored.name, line, text, Severity.WARNING) for line, text in json.loads(stored.warnings)]


class Load:
    """Writes one source's claims to the store."""

    def __init__(
        self, session: Session, config: Config, derived: Derived, source: Source, batch: Batch
    ) -> None:
        self._session, self._config, self._derived = session, config, derived
        self._source, self._batch = source, batch
        self._sources = SourceWriter(session)
        self._row_builder = RowBuilder(config, batch, BindingWriter(session).intern)
        self._next_id = self._sources.last_id() + 1
        self._counts = Counts()

    def run(self, pieced: PiecedFile | None = None) -> Counts:
        """`pieced` is for a batch that came from it, and may be only a part of the source."""
        key, first_id, part = self._source.key, self._next_id, pieced.part if pieced else WHOLE
        stored = self._sources.get(key)
        held = self._sources.held(key, part) if stored else {}
        diff = _Diff(held, self._sources.quotes(key, part) if stored else {})
        genders = self._sources.genders(key, part) if stored else {}
        outdated = stored is not None and self._source.replaces(stored, self._config)
        had_warnings = stored is not None and bool(warnings_of(stored))
        bulk = Bulk(self._session, stored=first_id)
        bulk.expect(self._batch.lines - (0 if outdated else len(held)))
        if outdated or self._batch.replaces:
            self._remove(diff.removals())
            diff = _Diff({}, {})
        for claims in batches(self._batch.claims, _CLAIMS_AT_ONCE):
            if held and (regendered := diff.forget_regendered(claims, genders)):
                self._remove(regendered)
            keys = claim_keys(claims)
            if pieced and part is WHOLE:
                pieced.key_log.note(keys, map(attrgetter("line"), claims))
            additions, kept = diff.split(keys, claims)
            if kept and had_warnings:  # Building the rows repeats the warnings about dates.
                list(self._row_builder.read(kept))
            if additions:
                bulk.expect(self._counts.claims_added + len(additions))
                self._add(additions)
        if self._batch.problems.failed:
            raise BadSourceError(self._batch.problems.all())
        bulk.finish()
        self._remove(diff.removals())
        self._sources.shift(diff.shifts())
        if part.offset:
            self._sources.shift([(first_id, self._next_id - 1, part.offset)])
        if pieced:
            pieced.record()
        elif stored:
            PieceRows(self._session, key).drop_all()
        self._sources.requote(diff.requoted)
        if diff.layouts:
            self._sources.lay_out(key, diff.layouts)
        self._derived.remark(Revisions(self._session).marked_claims(first_id))
        self._derived.settle()
        self._record(relative=self._row_builder.relative or bool(stored and stored.relative and not outdated))
        return self._counts

    def _record(self, relative: bool) -> None:
        source = self._source
        templates = " ".join(sorted(self._batch.templates))
        basis, file = self._config.basis(relative, templates), self._batch.problems.source
        warnings = kept_warnings(self._batch.problems.all())
        reading = basis, int(relative), file, source.label, templates, warnings
        self._sources.put(
            SourceRow(source.key, source.name, source.digest, *reading, source.size, source.head)
        )
        self._sources.note_dates(self._row_builder.date_kinds)
        add_moments(self._session, self._row_builder.moments)

    def _add(self, additions: dict[int, Claim]) -> None:
        groups = list(self._row_builder.read(additions))
        # Definitions go first, so that most references are bound right the first time.
        self._add_values([rows for rows in groups if rows.kind > Kind.RELATION])
        self._add_entries([rows for rows in groups if rows.kind is Kind.LOG_ENTRY])
        self._add_links([rows for rows in groups if rows.kind is Kind.RELATION])

    def _add_values(self, groups: list[Rows]) -> None:
        first_id = self._next_id
        defined: dict[str, set[int]] = defaultdict(set)
        key_of_id = cache(entity_key)
        for rows in groups:
            own = list(map(key_of_id, repeat(rows.setting), rows.subjects))
            subjects = list(map(self._derived.merges.get, own, own))
            self._write(rows, subject=subjects, subject_reference=own, value=rows.objects)
            if rows.kind in (Kind.PASSAGE, Kind.IMAGE):
                Mentions(self._session).add_unread(range(self._next_id - len(own), self._next_id))
            if rows.kind in DEFINING:
                defined[rows.setting].update(subjects)
            if rows.shared["predicate"] == ID:
                self._counts.entities_written += len(subjects)
                self._counts.instances_written += len(subjects) * rows.of_template
        if groups:
            self._sources.index_words(first_id, self._next_id - 1)
        for setting, keys in defined.items():
            self._derived.binder(setting).redefine(keys)

    def _add_entries(self, groups: list[Rows]) -> None:
        for rows in groups:
            entries = json.loads(f"[{','.join(rows.objects)}]")
            names = {name for entry in entries for field in rows.references for name in entry.get(field, ())}
            self._derived.binder(rows.setting).bind(names)
            subjects = [log_key(rows.shared["setting"], name) for name in rows.subjects]
            self._write(rows, subject=subjects, subject_reference=subjects, value=rows.objects)
            self._counts.events_written += len(subjects)

    def _add_links(self, groups: list[Rows]) -> None:
        written: dict[str, set[str]] = defaultdict(set)
        for rows in groups:
            written[rows.setting].update(rows.subjects, rows.objects)
        for setting, texts in written.items():
            self._derived.binder(setting).bind(texts)
        for rows in groups:
            binder = self._derived.binder(rows.setting)
            subjects, subject_references = binder.ends(rows.subjects)
            objects, object_references = binder.ends(rows.objects)
            self._write(
                rows,
                subject=subjects,
                subject_reference=subject_references,
                object=objects,
                object_reference=object_references,
            )
            self._counts.relations_written += len(subjects)

    def _write(self, rows: Rows, **ends: Sequence[Any]) -> None:
        shared: dict[str, Any] = rows.shared | {"added": self._source.revision, "retracted": 0}
        self._sources.add(self._next_id, shared, rows.columns | ends, self._source.key, rows.cited)
        self._derived.changes.note_added(self._next_id)
        self._next_id += len(rows.subjects)
        self._counts.claims_added += len(rows.subjects)
        said = zip(
            ends["subject"], ends.get("object", repeat(0)), ends.get("value", repeat("")), strict=False
        )
        self._derived.changes.note(
            Touch(shared["setting"], rows.kind, subject, shared["predicate"], target, value)
            for subject, target, value in said
        )

    def _remove(self, claim_ids: list[int]) -> None:
        self._counts.claims_removed += len(claim_ids)
        note_lost(self._session, self._config, claim_ids)
        for batch in batches(claim_ids, _CLAIMS_AT_ONCE):
            self._derived.follow(self._sources.remove(batch))
