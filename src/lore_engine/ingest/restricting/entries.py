"""A log entry with an id is an entity too, and is as secret as whatever it refers to."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter

from lore_engine.formats.entries import entry_id
from lore_engine.model.binding import entity_key, reference_key
from lore_engine.model.claim import ID
from lore_engine.model.config import Config
from lore_engine.model.secrecy import Audience
from lore_engine.model.template import Template
from lore_engine.store.restrictable import WITH_ID, Held, Restrictable
from lore_engine.store.rows import Kind, Touch


class Entries:
    """The log entries with an id, and what each refers to. It has none if no touch bears on them."""

    def __init__(
        self,
        store: Restrictable,
        config: Config,
        audience_of: Callable[[int], Audience],
        touches: Sequence[Touch] | None,
    ) -> None:
        self._store, self._audience_of = store, audience_of
        self.keys = store.named_entries() if touches is None or any(map(_matters, touches)) else set()
        self._references: dict[int, set[int]] = defaultdict(set)
        for setting in config.settings.values() if self.keys else ():
            for log in (template for template in config.templates.values() if template.is_log):
                for key, reference in _references(store, setting.id, log):
                    self._references[key].add(reference)
        self._referrers: dict[int, set[int]] = defaultdict(set)
        meant = store.hiding(set().union(*self._references.values()))
        for key, references in self._references.items():
            for reference in references & meant.keys():
                self._referrers[meant[reference].entity].add(key)

    def impositions(self, keys: Collection[int]) -> Iterator[tuple[Held, Audience]]:
        """Yields the definitions of these entries, each with the secrecy of all that it refers to."""
        hiding = self._store.hiding({reference for key in keys for reference in self._references[key]})
        for claim in self._store.values(keys):
            if claim.predicate == ID:
                found = (hiding[key] for key in self._references[claim.subject] if key in hiding)
                audiences = (audience for one in found for audience in one.audiences)
                yield claim, Audience.strictest(map(self._audience_of, audiences))

    def referring_to(self, entities: Collection[int]) -> set[int]:
        return self.keys & {key for entity in entities for key in self._referrers.get(entity, ())}

    def have_a_cycle(self) -> bool:
        try:
            TopologicalSorter(self._referrers).prepare()
        except CycleError:
            return True
        return False


def _matters(touch: Touch) -> bool:
    return touch.kind == Kind.IDENTITY or (touch.kind == Kind.LOG_ENTRY and WITH_ID in touch.value)


def _references(store: Restrictable, setting: str, log: Template) -> Iterator[tuple[int, int]]:
    """A restricted field does not count. Those who cannot read it would learn that it holds a secret."""
    fields = [field.name for field in log.references if not field.min_tier]
    return (
        (entity_key(setting, entry_id(log.id, name)), reference_key(setting, text))
        for entry in map(json.loads, store.entries_with_ids(setting, log.id))
        for name in entry.get(ID, ())
        for field in fields
        for text in entry.get(field, ())
    )
