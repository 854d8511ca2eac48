"""Adds rows of claims to the store, binding the names in them."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice, repeat
from typing import Any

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
        first_id = self.next_id
        defined: dict[str, set[int]] = defaultdict(set)
        key_of_id = cache(entity_key)
        for rows in groups:
            own = list(map(key_of_id, repeat(rows.setting), rows.subjects))
            subjects = list(map(self._derived.merges.get, own, own))
            self._write(rows, subject=subjects, subject_reference=own, value=rows.objects)
            if rows.kind in (Kind.PASSAGE, Kind.IMAGE):
                Mentions(self._session).add_unread(range(self.next_id - len(own), self.next_id))
            if rows.kind in DEFINING:
                defined[rows.setting].update(subjects)
            if rows.shared["predicate"] == ID:
                self.counts.entities_written += len(subjects)
                self.counts.instances_written += len(subjects) * rows.of_template
        if groups:
            self._sources.index_words(first_id, self.next_id - 1)
        for setting, keys in defined.items():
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
        written: dict[str, list[str]] = defaultdict(list)
        for rows in groups:
            written[rows.setting] += (*rows.subjects, *rows.objects)
        # All are bound at once, since each call that meets a new name asks the store.
        ends = {
            setting: list(map(iter, self._derived.binder(setting).ends(texts)))
            for setting, texts in written.items()
        }
        for rows in groups:
            size = len(rows.subjects)
            subjects, subject_references = (list(islice(keys, size)) for keys in ends[rows.setting])
            objects, object_references = (list(islice(keys, size)) for keys in ends[rows.setting])
            self._write(
                rows,
                subject=subjects,
                subject_reference=subject_references,
                object=objects,
                object_reference=object_references,
            )
            self.counts.relations_written += len(subjects)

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
