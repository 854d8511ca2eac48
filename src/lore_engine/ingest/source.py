"""Loads one source, writing only the difference between its claims and those stored for it."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from operator import attrgetter
from typing import NamedTuple

from xxhash import xxh3_128_hexdigest

from lore_engine.ingest.claim_writer import ClaimWriter, Counts
from lore_engine.ingest.derived import Derived
from lore_engine.ingest.holds.lost_names import note_lost
from lore_engine.ingest.pieces import PiecedFile
from lore_engine.ingest.rows import RowBuilder, Rows
from lore_engine.model.claim import Batch, Claim, claim_keys, positions
from lore_engine.model.config import Config
from lore_engine.model.kin import BUILT_IN, PARENT, SPOUSE
from lore_engine.model.names import key_of
from lore_engine.model.problem import BadSourceError, Problem, Problems, Severity
from lore_engine.store.moments import add_moments
from lore_engine.store.rows import SourceRow
from lore_engine.store.session import Session, batches
from lore_engine.store.write.bindings import BindingWriter
from lore_engine.store.write.pieces import PieceRows
from lore_engine.store.write.revisions import Revisions
from lore_engine.store.write.sources import WHOLE, DeferredIndexes, SourceWriter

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

    def as_row(
        self, config: Config, problems: Problems, templates: Iterable[str], relative: bool
    ) -> SourceRow:
        """Returns the row that records how it was read."""
        used, warnings = " ".join(sorted(templates)), kept_warnings(problems.all())
        reading = config.basis(relative, used), int(relative), problems.source, self.label, used, warnings
        return SourceRow(self.key, self.name, self.digest, *reading, self.size, self.head)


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
        self._writer = ClaimWriter(session, derived, source.revision)

    def run(self, pieced: PiecedFile | None = None) -> Counts:
        """`pieced` is for a batch that came from it, and may be only a part of the source."""
        key, first_id, part = self._source.key, self._writer.next_id, pieced.part if pieced else WHOLE
        stored = self._sources.get(key)
        held = self._sources.held(key, part) if stored else {}
        diff = _Diff(held, self._sources.quotes(key, part) if stored else {})
        genders = self._sources.genders(key, part) if stored else {}
        outdated = stored is not None and self._source.replaces(stored, self._config)
        had_warnings = stored is not None and bool(warnings_of(stored))
        indexes = DeferredIndexes(self._session, stored=first_id)
        indexes.expect(self._batch.lines - (0 if outdated else len(held)))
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
                self._rows(kept)
            if additions:
                indexes.expect(self._writer.counts.claims_added + len(additions))
                self._writer.add(self._rows(additions))
        if self._batch.problems.failed:
            raise BadSourceError(self._batch.problems.all())
        indexes.finish()
        self._remove(diff.removals())
        self._sources.shift(diff.shifts())
        if part.offset:
            self._sources.shift([(first_id, self._writer.next_id - 1, part.offset)])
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
        return self._writer.counts

    def _record(self, relative: bool) -> None:
        self._sources.put(
            self._source.as_row(self._config, self._batch.problems, self._batch.templates, relative)
        )
        self._sources.note_dates(self._row_builder.date_kinds)
        add_moments(self._session, self._row_builder.moments)

    def _rows(self, claims: dict[int, Claim]) -> list[Rows]:
        """Returns the rows of claims that are given by key, last first."""
        return list(
            self._row_builder.read(zip(repeat(self._source.key), reversed(claims), reversed(claims.values())))
        )

    def _remove(self, claim_ids: list[int]) -> None:
        self._writer.counts.claims_removed += len(claim_ids)
        note_lost(self._session, self._config, claim_ids)
        for batch in batches(claim_ids, _CLAIMS_AT_ONCE):
            self._derived.follow(self._sources.remove(batch))
