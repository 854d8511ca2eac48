"""Adds rows of claims to the store, binding the names in them."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, repeat
from typing import Any

from lore_engine.ingest.binder import DefiningClaim
from lore_engine.ingest.derived import DEFINING, Derived
from lore_engine.ingest.rows import Rows
from lore_engine.model.binding import entity_key
from lore_engine.model.claim import ID
from lore_engine.store.read.columns import log_key
from lore_engine.store.rows import Kind, Touch
from lore_engine.store.session import Session
from lore_engine.store.write.mentions import Mentions
from lore_engine.store.write.sources import SourceWriter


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


class ClaimWriter:
    """Adds claims under consecutive ids, and counts them. `revision` is the one that adds them; 0 for files."""

    def __init__(self, session: Session, derived: Derived, revision: int = 0) -> None:
        self._session, self._derived, self._revision = session, derived, revision
        self._sources = SourceWriter(session)
        self.next_id = self._sources.last_id() + 1
        self.counts = Counts()

    def add(self, groups: Sequence[Rows]) -> None:
        # Definitions go first, so that most references are bound right the first time.
        self._add_values([rows for rows in groups if rows.kind > Kind.RELATION])
        self._add_entries([rows for rows in groups if rows.kind is Kind.LOG_ENTRY])
        self._add_links([rows for rows in groups if rows.kind is Kind.RELATION])

    def _add_values(self, groups: list[Rows]) -> None:
        first_id, key_of_id = self.next_id, cache(entity_key)
        owners = [list(map(key_of_id, repeat(rows.setting), rows.subjects)) for rows in groups]
        merged = [list(map(self._derived.merges.get, own, own)) for own in owners]
        canon: dict[str, list[DefiningClaim]] = defaultdict(list)
        uncertain: dict[str, set[int]] = defaultdict(set)
        for rows, subjects in zip(groups, merged, strict=True):
            if rows.kind in DEFINING and any(rows.column("status")):
                uncertain[rows.setting].update(subjects)
            elif rows.kind in DEFINING:
                rest = map(rows.column, ("audience", "from_earliest", "from_latest"))
                canon[rows.setting] += zip(
                    subjects, rows.column("predicate"), rows.objects, *rest, strict=True
                )
        for setting, claims in canon.items():
            self._derived.binder(setting).redefine({claim[0] for claim in claims}, coming=claims)
        for rows, own, subjects in zip(groups, owners, merged, strict=True):
            self._write(rows, subject=subjects, subject_reference=own, value=rows.objects)
            if rows.kind in (Kind.PASSAGE, Kind.IMAGE):
                Mentions(self._session).add_unread(range(self.next_id - len(own), self.next_id))
            if rows.shared["predicate"] == ID:
                self.counts.entities_written += len(subjects)
                self.counts.instances_written += len(subjects) * rows.of_template
        if groups:
            self._sources.index_words(first_id, self.next_id - 1)
        for setting, keys in uncertain.items():
            self._derived.binder(setting).redefine(keys)

    def _add_entries(self, groups: list[Rows]) -> None:
        for rows in groups:
            entries = json.loads(f"[{','.join(rows.objects)}]")
            names = {name for entry in entries for field in rows.references for name in entry.get(field, ())}
            self._derived.binder(rows.setting).bind(names)
            subjects = [log_key(rows.shared["setting"], name) for name in rows.subjects]
            self._write(rows, subject=subjects, subject_reference=subjects, value=rows.objects)
            self.counts.events_written += len(subjects)

    def _add_links(self, groups: list[Rows]) -> None:
        by_setting: dict[str, list[Rows]] = defaultdict(list)
        for rows in groups:
            by_setting[rows.setting].append(rows)
        for setting, own in by_setting.items():
            self._add_links_within(setting, own)

    def _add_links_within(self, setting: str, groups: list[Rows]) -> None:
        # All are bound at once, since each call that meets a new name asks the store.
        written = list(chain.from_iterable(end for rows in groups for end in (rows.subjects, rows.objects)))
        entities, references = self._derived.binder(setting).ends(written)
        start = 0
        for rows in groups:
            size = len(rows.subjects)
            subjects, objects = slice(start, start + size), slice(start + size, start + 2 * size)
            self._write(
                rows,
                subject=entities[subjects],
                subject_reference=references[subjects],
                object=entities[objects],
                object_reference=references[objects],
            )
            start += 2 * size
            self.counts.relations_written += size

    def _write(self, rows: Rows, **ends: Sequence[Any]) -> None:
        shared: dict[str, Any] = rows.shared | {"added": self._revision, "retracted": 0}
        self._sources.add(self.next_id, shared, rows.columns | ends, rows.cited)
        self._derived.changes.note_added(self.next_id)
        self.next_id += len(rows.subjects)
        self.counts.claims_added += len(rows.subjects)
        said = zip(
            ends["subject"], ends.get("object", repeat(0)), ends.get("value", repeat("")), strict=False
        )
        self._derived.changes.note(
            Touch(shared["setting"], rows.kind, subject, shared["predicate"], target, value)
            for subject, target, value in said
        )
