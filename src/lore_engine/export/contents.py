"""Reads what goes into an export."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from lore_engine.model.claim import ID, RESERVED_PREFIX
from lore_engine.model.template import SECRECY
from lore_engine.store.blobs import blobs_of
from lore_engine.store.session import batches
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.passages import passages_of
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View

_AT_ONCE = 1000


class Profile(NamedTuple):
    """An entity with its visible values and passages."""

    entity: Entity
    values: list[Fact]
    passages: list[Fact]


@dataclass
class ExportContents:
    """All that one viewer may know, read in batches, with counts of what has been read."""

    snapshot: Snapshot
    root: Path  # The world's folder.
    counts: Counter[str] = field(default_factory=Counter)
    names: list[str] = field(default_factory=list)  # The names of the entities read so far.
    notes: list[str] = field(default_factory=list)  # Shown to the user after the export.
    most_loaded: int = 40_000
    """How many entities stay loaded. Each takes nearly 2 KB, and links in time order need few of them again."""

    @property
    def is_authors(self) -> bool:
        return self.snapshot.viewer.is_author

    def views(self, beliefs: bool = False) -> list[View]:
        """A view of each setting. Only the author's needs `beliefs`: other viewers always get their own."""
        settings = self.snapshot.config.settings.values()
        if beliefs and self.is_authors:
            return list(map(self.snapshot.with_beliefs, settings))
        return [self.snapshot.view(setting.id) for setting in settings]

    def profiles(self, view: View, prose: bool = True) -> Iterator[Profile]:
        """Each defined entity, with its values and passages."""
        for keys in batches(self._defined(view), _AT_ONCE):
            view.entities.trim(self.most_loaded)
            known = view.entities.load(keys)
            values = _by_subject(fact for fact in view.values(keys) if self.may_export(fact.predicate))
            passages = _by_subject(passages_of(view, keys) if prose else ())
            for key in keys:
                self.names.append(known[key].name())
                self.counts.update(entities=1, passages=len(passages[key]))
                yield Profile(known[key], values[key], passages[key])

    def links(self, view: View) -> Iterator[list[Fact]]:
        """Every relation in time order, in batches whose parties are loaded."""
        for facts in batches(view.links(), _AT_ONCE):
            view.entities.trim(self.most_loaded)
            view.entities.load(party for fact in facts for party in (fact.subject, fact.object))
            self.counts["facts"] += len(facts)
            yield facts

    def pictures(self, blobs: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        """Each picture's path in the export, and its bytes."""
        store = blobs_of(self.root)
        for blob in sorted(blobs):
            if data := store.get(blob):
                yield f"images/{blob}", data
            else:
                self.notes.append(f"The picture {blob} is no longer in the store, so it is left out.")

    def may_export(self, key: str) -> bool:
        """Whether this viewer gets a key. `secrecy` would reveal secrets, and reserved keys, sources."""
        return self.is_authors or not (key == SECRECY or key.startswith(RESERVED_PREFIX))

    def _defined(self, view: View) -> Collection[int]:
        """The keys of defined entities: in file order for the author, and by id for anyone else."""
        places: list[tuple[tuple[str, int], int]] = []
        for facts in batches(view.values_of(ID), _AT_ONCE):
            cited = view.citations([fact.claims[0].id for fact in facts])
            places += (
                (cited[fact.claims[0].id][:2] if self.is_authors else (fact.value, 0), fact.subject)
                for fact in facts
            )
        return dict.fromkeys(key for _, key in sorted(places, key=itemgetter(0)))


def _by_subject(facts: Iterable[Fact]) -> dict[int, list[Fact]]:
    gathered = defaultdict(list)
    for fact in facts:
        gathered[fact.subject].append(fact)
    return gathered
