"""Keeps bindings in step with definitions, so that the order in which sources arrive never shows."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from lore_engine.model.binding import Card, entity_key, handles, match, probes, reference_key
from lore_engine.model.claim import ALIAS, BIRTHS, ID, NAME
from lore_engine.model.names import key_of, slug
from lore_engine.model.ontology import Ontology
from lore_engine.model.secrecy import PUBLIC, Audience
from lore_engine.store.bindings import BindingWriter
from lore_engine.store.reader import Reader
from lore_engine.store.rows import Binding, ClaimRow, EntityRow, Kind, ReferenceRow
from lore_engine.store.session import Session, batches
from lore_engine.store.sight import EVERYTHING
from lore_engine.time.date import BEGINNING, END
from lore_engine.view.entity import card_from, lives_of

_AT_ONCE = 5000

Definitions = dict[int, list[ClaimRow]]


class Binder:
    """Works on one setting, for the length of one source."""

    def __init__(self, session: Session, setting: str, ontology: Ontology) -> None:
        self._setting = setting
        self._ontology = ontology
        self._reader = Reader(session, setting, EVERYTHING)
        self._writer = BindingWriter(session)
        self._stale_handles: set[int] = set()
        self.ends: dict[str, tuple[int, int]] = {}

    def redefine(self, keys: Collection[int]) -> None:
        """Derives these entities again from their claims. `settle` then follows up their references."""
        for batch in batches(keys, _AT_ONCE):
            rows, new_handles = [], []
            for key, claims in self._definitions(batch).items():
                rows.append(self._entity(key, claims))
                card = card_from(key, claims, self._ontology)
                new_handles += [(handle, key) for handle in handles(self._setting, card)]
            self._stale_handles |= self._writer.replace_entities(batch, rows, new_handles)
            self._stale_handles.update(handle for handle, _ in new_handles)

    def bind(self, texts: Iterable[str]) -> None:
        """Makes sure that `ends` holds these references."""
        for batch in batches(set(texts).difference(self.ends), _AT_ONCE):
            keys = {reference_key(self._setting, text): text for text in batch}
            known = list(self._writer.references(keys))
            new = self._bound(set(batch).difference(reference.text for reference in known))
            self._writer.add_references(new)
            self.ends.update((reference.text, (reference.entity, reference.key)) for reference in known + new)

    def settle(self) -> set[int]:
        """Redoes the bindings that changed definitions bear on. Gives the entities that lost or gained one."""
        touched: set[int] = set()
        for batch in batches(self._writer.references_probing(self._stale_handles), _AT_ONCE):
            pairs = zip(batch, self._bound([old.text for old in batch]), strict=True)
            changes = [(old, new) for old, new in pairs if old != new]
            self._writer.rebind(changes)
            touched.update(reference.entity for pair in changes for reference in pair)
        return touched

    def _definitions(self, keys: Collection[int]) -> Definitions:
        claims: Definitions = defaultdict(list)
        for row in self._reader.cards(keys):
            claims[row.subject].append(row)
        return {key: rows for key, rows in claims.items() if any(row.predicate == ID for row in rows)}

    def _entity(self, key: int, claims: list[ClaimRow]) -> EntityRow:
        audience = self._strictest(row.audience for row in claims if row.predicate == ID)
        dates = [row for row in claims if row.kind == Kind.EXISTENCE]
        first_day, last_day = BEGINNING, END
        # Viewers disagree about a life that has a secret date, so no bound would hold for them all.
        if dates and all(row.audience == PUBLIC for row in dates):
            lives = lives_of(dates)
            first_day, last_day = lives[0].outer[0], lives[-1].outer[1]
        births = (row for row in dates if row.predicate in BIRTHS)
        begun = min(
            (row.from_earliest if row.from_latest == END else row.from_latest for row in births),
            default=BEGINNING,
        )
        return EntityRow(key, audience, first_day, last_day, begun)

    def _bound(self, texts: Collection[str]) -> list[ReferenceRow]:
        probed = {text: probes(self._setting, text) for text in texts}
        candidates: dict[int, set[int]] = defaultdict(set)
        for handle, key in self._reader.candidates({probe for pair in probed.values() for probe in pair}):
            candidates[handle].add(key)
        definitions = self._definitions(set().union(*candidates.values()))
        cards = {key: card_from(key, claims, self._ontology) for key, claims in definitions.items()}

        rows = []
        for text, (probe, short_probe) in probed.items():
            found = match(text, [cards[key] for key in candidates[probe] | candidates[short_probe]])
            binding = self._choose(text, found, definitions)
            rows.append(
                ReferenceRow(
                    reference_key(self._setting, text), self._setting, text, probe, short_probe, *binding
                )
            )
        return rows

    def _choose(self, text: str, found: Sequence[Card], definitions: Definitions) -> tuple[int, int, int]:
        """The entity, the kind of binding, and the audience of the name that it goes through."""
        if not found:
            return entity_key(self._setting, slug(text)), Binding.PLACEHOLDER.value, PUBLIC
        names = {card.key: self._name_audience(text, card, definitions[card.key]) for card in found}
        if len(found) == 1:
            return found[0].key, Binding.BOUND.value, names[found[0].key]
        hiding = {
            key: self._strictest(
                [audience, *(row.audience for row in definitions[key] if row.predicate == ID)]
            )
            for key, audience in names.items()
        }
        public = [key for key, audience in hiding.items() if audience == PUBLIC]
        # Otherwise a secret namesake would unbind public claims, and show that it exists.
        if len(public) == 1:
            return public[0], Binding.CONTESTED.value, PUBLIC
        unbound = key_of("ambiguous", self._setting, slug(text))
        return unbound, Binding.AMBIGUOUS.value, PUBLIC if public else self._strictest(hiding.values())

    def _name_audience(self, text: str, card: Card, claims: list[ClaimRow]) -> int:
        names = [row for row in claims if row.predicate in (NAME, ALIAS)]
        public = [row.value for row in names if row.audience == PUBLIC]
        if len(public) == len(names) or match(text, [card._replace(names=public)]):
            return PUBLIC
        return self._strictest(
            row.audience for row in names if match(text, [card._replace(names=[row.value])])
        )

    def _strictest(self, audiences: Iterable[int]) -> int:
        secret = set(audiences) - {PUBLIC}
        if len(secret) < 2:
            return next(iter(secret), PUBLIC)
        return self._writer.intern(Audience.strictest(map(self._writer.audience, secret)))
