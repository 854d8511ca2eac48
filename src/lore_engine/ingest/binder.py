"""Keeps bindings in step with definitions, so that the order in which sources arrive never shows."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, product
from operator import itemgetter

from lore_engine.checks.changes import Changes
from lore_engine.ingest.definition import Definition, definitions
from lore_engine.model.binding import Card, entity_key, handles, match, probes, reference_key
from lore_engine.model.link import name_in
from lore_engine.model.names import key_of, slug
from lore_engine.model.ontology import Ontology
from lore_engine.model.secrecy import PUBLIC, Audience
from lore_engine.store.bindings import BindingWriter
from lore_engine.store.rows import Binding, EntityRow, ReferenceRow
from lore_engine.store.session import Session, batches

_AT_ONCE = 900


class Binder:
    """Works on one setting, for the length of one source."""

    def __init__(self, session: Session, setting: str, ontology: Ontology, changes: Changes) -> None:
        self._changes = changes
        self._setting = setting
        self._ontology = ontology
        self._store = BindingWriter(session)
        self._stale_handles: set[int] = set()
        self._ends: dict[str, tuple[int, int]] = {}

    def redefine(self, keys: Collection[int]) -> None:
        """Derives these entities again from their claims. `settle` then follows up their references."""
        for batch in batches(keys, _AT_ONCE):
            rows, new_handles = [], []
            for key, definition in self._definitions(batch).items():
                rows.append(
                    EntityRow(
                        key,
                        self._setting,
                        definition.types,
                        self._strictest(definition.audiences),
                        *definition.days(),
                    )
                )
                public = not any(definition.names.values())
                found = handles(self._setting, definition.card)
                new_handles += [(handle, key, int(plain and public)) for handle, plain in found.items()]
                self._stale_handles.update(found)
            self._stale_handles |= self._store.replace_entities(batch, rows, new_handles)

    def ends(self, texts: Iterable[str]) -> tuple[Sequence[int], Sequence[int]]:
        """For references that have been through `bind`: the keys of their entities, and their own keys."""
        ends = list(map(self._ends.__getitem__, texts))
        return list(map(itemgetter(0), ends)), list(map(itemgetter(1), ends))

    def bind(self, texts: set[str]) -> None:
        """Stores the references that are new, each with the entity that it means."""
        for batch in batches(texts.difference(self._ends), _AT_ONCE):
            known = list(self._store.references([reference_key(self._setting, text) for text in batch]))
            new = self._bound(set(batch).difference(reference.text for reference in known))
            self._store.add_references(new)
            self._ends.update(
                (reference.text, (reference.entity, reference.key)) for reference in known + new
            )

    def settle(self) -> None:
        """Redoes the bindings that changed definitions bear on."""
        for batch in batches(self._store.references_probing(self._stale_handles), _AT_ONCE):
            pairs = zip(batch, self._bound([old.text for old in batch]), strict=True)
            changed = [(old, new) for old, new in pairs if old != new]
            self._changes.note(touch for old, _ in changed for touch in self._store.made_through(old))
            self._store.rebind(changed)
            self._changes.rebound.update(old.key for old, _ in changed)
            self._changes.note(touch for _, new in changed for touch in self._store.made_through(new))

    def _definitions(self, keys: Collection[int]) -> dict[int, Definition]:
        return definitions(self._store.statements(keys), self._ontology)

    def _bound(self, texts: Collection[str]) -> list[ReferenceRow]:
        probed = {text: probes(self._setting, text) for text in texts}
        bearers: dict[int, dict[int, int]] = defaultdict(dict)
        for handle, key, plain in self._store.handles({probe for pair in probed.values() for probe in pair}):
            bearers[handle][key] = plain
        # Nearly every reference is the public name of just one entity, and needs no closer look.
        doubtful = {
            text: {*bearers[probe], *bearers[short_probe]}
            for text, (probe, short_probe) in probed.items()
            if list(bearers[probe].values()) != [1]
        }
        defined = self._definitions(set().union(*doubtful.values()))

        rows = []
        for text, pair in probed.items():
            if text in doubtful:
                binding = self._choose(
                    text, match(text, [defined[key].card for key in doubtful[text]]), defined
                )
            else:
                binding = next(iter(bearers[pair[0]])), Binding.BOUND.value, PUBLIC
            rows.append(
                ReferenceRow(reference_key(self._setting, text), self._setting, text, *pair, *binding)
            )
        return rows

    def _choose(
        self, text: str, found: Sequence[Card], defined: dict[int, Definition]
    ) -> tuple[int, int, int]:
        """The entity, the kind of binding, and the audience of the name that it goes through."""
        if not found:
            return entity_key(self._setting, slug(name_in(text))), Binding.PLACEHOLDER.value, PUBLIC
        names = {card.key: self._widest(defined[card.key].audiences_of(text)) for card in found}
        if len(found) == 1:
            return found[0].key, Binding.BOUND.value, names[found[0].key]
        hiding = {
            key: self._strictest([audience, *defined[key].audiences]) for key, audience in names.items()
        }
        public = [key for key, audience in hiding.items() if audience == PUBLIC]
        # Otherwise a secret namesake would unbind public claims, and so show that it exists.
        if len(public) == 1:
            return public[0], Binding.CONTESTED.value, PUBLIC
        unbound = key_of("ambiguous", self._setting, slug(name_in(text)))
        return unbound, Binding.AMBIGUOUS.value, PUBLIC if public else self._strictest(hiding.values())

    def _strictest(self, audiences: Iterable[int]) -> int:
        """Those who are in every one of some audiences."""
        secret = set(filter(None, audiences))
        if len(secret) < 2:
            return next(iter(secret), PUBLIC)
        return self._store.intern(Audience.strictest(map(self._store.audience, secret)))

    def _widest(self, audiences: Iterable[int]) -> int:
        """Those who are in any. Whoever has been told a name knows it, however else it is kept."""
        secret = set(audiences)
        if len(secret) < 2:
            return next(iter(secret), PUBLIC)
        choices = product(*map(self._store.audience, secret))
        return self._store.intern(Audience(frozenset(chain(*secrets)) for secrets in choices))
