"""Binds references to entities, and rebinds them as definitions change, so that source order never matters."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import chain, product
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

from lore_engine.checks.changes import Changes
from lore_engine.model.binding import (
    EntityNames,
    entity_key,
    handles,
    match,
    name_in,
    probes,
    reference_key,
    reference_keys,
)
from lore_engine.model.claim import ALIAS, BIRTHS, DEATHS, ID, NAME, PATH, TYPE
from lore_engine.model.names import key_of, slug
from lore_engine.model.ontology import Ontology
from lore_engine.model.secrecy import PUBLIC, Audience
from lore_engine.store.rows import Binding, EntityRow, ReferenceRow
from lore_engine.store.session import Session, batches
from lore_engine.store.write.bindings import BindingWriter
from lore_engine.time.date import BEGINNING, END

if TYPE_CHECKING:
    from lore_engine.ingest.key_table import KeyTable

_BATCH_SIZE = 900
_MANY = 4000

DefiningClaim = tuple[int, str, str, int, int, int]
"""A claim's subject, predicate, value and audience, and the earliest and latest day of its date."""


class _Definition(NamedTuple):
    """An entity's ids, names, types and dates, gathered from every source that defines it."""

    known_as: EntityNames
    types: str
    audiences: list[int]
    """One for each source that defines it."""
    names: dict[str, list[int]]
    """Each name and alias, with the audiences that it is kept for; none, if any source makes it public."""
    dates: list[tuple[str, int, int, int]]

    def audiences_of(self, reference: str) -> list[int]:
        """Returns the audiences of the secret names that a reference matches; none, if it matches a public one."""
        public = [name for name, audiences in self.names.items() if not audiences]
        if match(reference, [self.known_as._replace(names=public)]):
            return []
        matching = (name for name in self.names if match(reference, [self.known_as._replace(names=[name])]))
        return [audience for name in matching for audience in self.names[name]]

    def days(self) -> tuple[int, int, int, int, int]:
        """Returns its first and last day, whether those need a closer look, and the bounds of its birth.

        The first two must hold for every viewer, so only one plain, public life gets bounds.
        """
        births = [(earliest, latest) for predicate, _, earliest, latest in self.dates if predicate in BIRTHS]
        deaths = [latest for predicate, _, _, latest in self.dates if predicate in DEATHS]
        born = min(births, default=(BEGINNING, BEGINNING))
        simple = len(births) < 2 and len(deaths) < 2 and len(births) + len(deaths) == len(self.dates)
        if not simple or any(audience for _, audience, _, _ in self.dates):
            return BEGINNING, END, 1, *born
        first, last_birthday = births[0] if births else (BEGINNING, END)
        return first, deaths[0] if deaths else END, int(first == BEGINNING and last_birthday != END), *born


def _by_entity(claims: Iterable[DefiningClaim]) -> dict[int, list[DefiningClaim]]:
    by_entity: dict[int, list[DefiningClaim]] = defaultdict(list)
    for claim in claims:
        by_entity[claim[0]].append(claim)
    return by_entity


def _definition(key: int, claims: list[DefiningClaim], ontology: Ontology) -> _Definition:
    ids, types, paths, audiences, dates = set(), set(), [], [], []
    names: dict[str, list[int]] = {}
    for _, predicate, value, audience, earliest, latest in claims:
        if predicate == ID:
            ids.add(value)
            audiences.append(audience)
        elif predicate == TYPE:
            types.add(value)
        elif predicate == PATH:
            paths.append(value)
        elif predicate in (NAME, ALIAS):
            names.setdefault(value, []).append(audience)
        elif latest != BEGINNING:
            dates.append((predicate, audience, earliest, latest))
    names = {name: [] if PUBLIC in kept_for else kept_for for name, kept_for in names.items()}
    joined, kinds = _type_columns(ontology, frozenset(types))
    return _Definition(
        EntityNames(key, sorted(ids), list(names), kinds, paths), joined, audiences, names, dates
    )


@lru_cache(maxsize=1024)
def _type_columns(ontology: Ontology, types: frozenset[str]) -> tuple[str, list[str]]:
    """Returns some types as the store keeps them, and all their ancestors."""
    return "|".join(sorted(types)), sorted({kind for name in types for kind in ontology.ancestry(name)})


class Binder:
    """Binds the references of one setting, while one source is loaded."""

    def __init__(self, session: Session, setting: str, ontology: Ontology, changes: Changes) -> None:
        self._changes = changes
        self._setting = setting
        self._ontology = ontology
        self._store = BindingWriter(session)
        self._stale_handles: set[int] = set()
        self._entities: dict[int, int] = {}
        """The entity that each reference is bound to, by their keys."""
        self._up_to_date: set[int] = set()
        """The references that have been bound since an entity was last redefined."""

    def redefine(self, keys: Collection[int], coming: Iterable[DefiningClaim] = ()) -> None:
        """Rebuilds these entities from their claims. `settle` then rebinds the references to them.

        `coming` are canon claims of theirs that are about to be stored. That spares reading them back.
        """
        self._up_to_date.clear()
        has_references, unstored = self._store.has_references(), _by_entity(coming)
        for batch in batches(keys, _BATCH_SIZE):
            claims = _by_entity(self._store.statements(batch))
            rows, new_handles = [], []
            for key in batch:
                definition = _definition(key, [*claims.get(key, ()), *unstored.get(key, ())], self._ontology)
                if not definition.audiences:
                    continue
                audience = self._strictest(definition.audiences)
                rows.append(EntityRow(key, self._setting, definition.types, audience, *definition.days()))
                public = not any(definition.names.values())
                found = handles(self._setting, definition.known_as)
                new_handles += [(handle, key, int(plain and public)) for handle, plain in found.items()]
            old_handles = self._store.replace_entities(batch, rows, new_handles)
            if has_references:
                self._stale_handles.update(old_handles, map(itemgetter(0), new_handles))

    def ends(self, texts: Sequence[str]) -> tuple[Sequence[int], Sequence[int]]:
        """Binds some texts, and returns the keys of their entities and those of their references."""
        references = reference_keys(self._setting, texts)
        if len(texts) < _MANY:
            self.bind(texts)
            return [self._entities[key] for key in references], references
        entities, unknown = self._table.get(references)
        if unknown:
            self.bind([texts[place] for place in unknown])
            for place in unknown:
                entities[place] = self._entities[references[place]]
            self._table.add({references[place]: entities[place] for place in unknown})
        return entities, references

    @cached_property
    def _table(self) -> "KeyTable":
        from lore_engine.ingest.key_table import KeyTable  # NumPy is slow to import.

        return KeyTable()

    def bind(self, texts: Collection[str]) -> None:
        """Stores the references that are new, each with the entity that it means."""
        keyed = zip(reference_keys(self._setting, texts), texts, strict=True)
        unknown = {key: text for key, text in keyed if key not in self._entities}
        for batch in batches(sorted(unknown), _BATCH_SIZE):
            self._entities.update((one.key, one.entity) for one in self._store.references(batch))
            new = self._bound([unknown[key] for key in batch if key not in self._entities])
            self._store.add_references(new)
            self._up_to_date.update(one.key for one in new)
            self._entities.update((one.key, one.entity) for one in new)

    def forget(self) -> None:
        """Forgets what has been bound, as the store may no longer have it."""
        self._entities.clear()
        vars(self).pop("_table", None)
        self._up_to_date.clear()

    def settle(self) -> None:
        """Redoes the bindings that changed definitions bear on."""
        probing = self._store.references_probing(self._stale_handles)
        for batch in batches((one for one in probing if one.key not in self._up_to_date), _BATCH_SIZE):
            pairs = zip(batch, self._bound([old.text for old in batch]), strict=True)
            changed = [(old, new) for old, new in pairs if old != new]
            self._changes.note(touch for old, _ in changed for touch in self._store.made_through(old))
            self._store.rebind(changed)
            self._changes.rebound.update(old.key for old, _ in changed)
            self._changes.note(touch for _, new in changed for touch in self._store.made_through(new))

    def _definitions(self, keys: Collection[int]) -> dict[int, _Definition]:
        claims = _by_entity(self._store.statements(keys))
        return {key: _definition(key, own, self._ontology) for key, own in claims.items()}

    def _bound(self, texts: Collection[str]) -> list[ReferenceRow]:
        probed = {text: probes(self._setting, text) for text in texts}
        bearers: dict[int, dict[int, int]] = defaultdict(dict)
        for handle, key, plain in self._store.handles({probe for probe, _ in probed.values()}):
            bearers[handle][key] = plain
        # Nearly every reference is the public name of just one entity, and needs no closer look.
        unclear = {text: pair for text, pair in probed.items() if list(bearers[pair[0]].values()) != [1]}
        for handle, key, plain in self._store.handles({short_probe for _, short_probe in unclear.values()}):
            bearers[handle][key] = plain
        doubtful = {text: {*bearers[probe], *bearers[short]} for text, (probe, short) in unclear.items()}
        defined = self._definitions(set().union(*doubtful.values()))

        rows = []
        for text, pair in probed.items():
            if text in doubtful:
                binding = self._choose(
                    text, match(text, [defined[key].known_as for key in doubtful[text]]), defined
                )
            else:
                binding = next(iter(bearers[pair[0]])), Binding.BOUND.value, PUBLIC
            rows.append(
                ReferenceRow(reference_key(self._setting, text), self._setting, text, *pair, *binding)
            )
        return rows

    def _choose(
        self, text: str, found: Sequence[EntityNames], defined: dict[int, _Definition]
    ) -> tuple[int, int, int]:
        """Returns a reference's entity, its kind of binding, and the audience of the name that it uses."""
        if not found:
            return entity_key(self._setting, slug(name_in(text))), Binding.PLACEHOLDER.value, PUBLIC
        names = {entity.key: self._widest(defined[entity.key].audiences_of(text)) for entity in found}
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
        """Returns the audience of the viewers who are in all of these."""
        secret = set(filter(None, audiences))
        if len(secret) < 2:
            return next(iter(secret), PUBLIC)
        return self._store.intern(Audience.strictest(map(self._store.audience, secret)))

    def _widest(self, audiences: Iterable[int]) -> int:
        """Returns the audience of the viewers who are in any of these: one source is enough to know a name."""
        secret = set(audiences)
        if len(secret) < 2:
            return next(iter(secret), PUBLIC)
        choices = product(*map(self._store.audience, secret))
        return self._store.intern(Audience(frozenset(chain(*secrets)) for secrets in choices))
