"""The world's entities and their names, with what holds each back from a reader."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from lore_engine.model.binding import EntityNames, entity_key, handles, match, name_in, probes
from lore_engine.model.claim import ALIAS, ID, NAME, TOLD, TYPE
from lore_engine.model.name_finder import NameFinder
from lore_engine.model.names import slug
from lore_engine.model.template import real_setting
from lore_engine.reader.course import NEVER, START, Course
from lore_engine.reader.secrecy import ReaderSecrecy
from lore_engine.reader.stock import Stock
from lore_engine.store.rows import Kind, ReferenceRow
from lore_engine.store.scan.telling import CitedClaim


@dataclass(eq=False)
class Name:
    """One name or alias. Its numbers are places."""

    claim: CitedClaim
    opens: int
    """Where it is no longer secret."""
    earliest: int
    """It is told no sooner, however often the text has used it."""
    is_marked: bool
    """It has a `told` of its own."""
    told: int = NEVER


@dataclass(eq=False)
class Party:
    """One entity. Its numbers are places, as for a `Name`."""

    definitions: list[CitedClaim]
    types: list[str]
    """Its supertypes too."""
    names: list[Name]
    marked: int | None
    opens: int
    told: int = NEVER

    @property
    def earliest(self) -> int:
        return self.opens if self.marked is None else max(self.opens, self.marked)

    @property
    def known_as(self) -> EntityNames:
        ids, names = [claim.value for claim in self.definitions], [name.claim.value for name in self.names]
        return EntityNames(self.definitions[0].subject, ids, names, self.types)

    def called(self, written: str) -> list[Name]:
        """Returns the names by which a reference means it; none, if the reference is its id."""
        if any(written == claim.value for claim in self.definitions):
            return []
        return [
            one for one in self.names if match(written, [EntityNames(0, [], [one.claim.value], self.types)])
        ]


Bearer = tuple[Party, Name]


class Parties:
    """Looks up entities by key and by name. `Naming` fills in where each is told."""

    def __init__(self, stock: Stock, course: Course, secrecy: ReaderSecrecy) -> None:
        self._stock, self._course, self._secrecy = stock, course, secrecy
        claims: dict[int, list[CitedClaim]] = defaultdict(list)
        for claim in stock.claims.values():
            if claim.kind == Kind.IDENTITY or claim.predicate == TOLD:
                claims[claim.subject].append(claim)
        defined = (key for key, own in claims.items() if any(claim.predicate == ID for claim in own))
        self.defined = {key: self._party(claims[key]) for key in defined}
        self.placeholders: dict[int, int] = {}
        """Where each is told, by key."""
        self.bearers: dict[str, dict[str, list[Bearer]]] = defaultdict(lambda: defaultdict(list))
        """By setting and name, for all but the names that stay secret."""
        for party in self.defined.values():
            # A session is named after its file, and its words mean something else in a text.
            for name in party.names if self._as_a_session(party.definitions) is None else ():
                if NEVER not in (party.opens, name.opens):
                    self.bearers[name.claim.setting][name.claim.value].append((party, name))
        self.meant_by, self.usable = cache(self._meant_by), cache(self._usable)
        self.finder = cache(lambda setting: NameFinder(self.bearers[setting]))
        self._held_back = cache(self._held_back_in)

    def told(self, key: int | None, written: str = "") -> int:
        """Returns where an entity is told, and may be shown in place of what was written for it."""
        if key is None:
            return NEVER
        if party := self.defined.get(key):
            return max(party.told, self.usable(key, written) if written else START)
        return self.placeholders.get(key, NEVER)

    def mentions_open(self, claim: CitedClaim, field: str = "") -> int:
        """Returns where a claim's text, or one of its fields, no longer names a secret."""
        ways: dict[int, int] = {}
        for mention in self._stock.mentions.get(claim.id, ()):
            if mention.field == field:
                # For a part of a name, it is enough to know any name that has it.
                way = mention.part or mention.reference
                ways[way] = min(ways.get(way, NEVER), self._opens(self._stock.references[mention.reference]))
        return max(ways.values(), default=START)

    def allows(self, setting: str, text: str) -> int:
        """Returns where a text no longer has a name that is held back until some scene."""
        places = self._held_back(setting := real_setting(setting))
        found = self.finder(setting).names_in(text) if places else ()
        return max((places.get(name, START) for name in found), default=START)

    def _held_back_in(self, setting: str) -> dict[str, int]:
        places = {
            text: min(max(party.earliest, name.earliest) for party, name in bearers)
            for text, bearers in self.bearers[setting].items()
        }
        return {text: place for text, place in places.items() if place > START}

    def _meant_by(self, setting: str, written: str) -> int | None:
        """Returns the entity or placeholder that a name means, told or not; None if it is ambiguous."""
        keys = {key for probe in probes(setting, written) for key in self._handles.get(probe, ())}
        found = [one.key for one in match(written, [self.defined[key].known_as for key in keys])]
        if not found:
            return entity_key(setting, slug(name_in(written)))
        # As in binding, a hidden namesake takes no name from the others.
        waits = {key: max(self.defined[key].opens, self.usable(key, written)) for key in found}
        first, *others = (key for key in found if waits[key] == min(waits.values()))
        return None if others else first

    def _usable(self, key: int, written: str) -> int:
        """Returns where a reference may be shown as its entity. Before an alias is told, that is the twist."""
        names = self.defined[key].called(written)
        return min(
            (one.earliest if one.claim.predicate == ALIAS else one.opens for one in names), default=START
        )

    def _opens(self, reference: ReferenceRow) -> int:
        if (party := self.defined.get(reference.entity)) is None:
            return NEVER if reference.audience else START
        names = party.called(reference.text) if reference.audience else []
        return max(party.opens, min((name.opens for name in names), default=START))

    @cached_property
    def _handles(self) -> dict[int, list[int]]:
        keys = defaultdict(list)
        for key, party in self.defined.items():
            for handle in handles(party.definitions[0].setting, party.known_as):
                keys[handle].append(key)
        return keys

    def _party(self, claims: Sequence[CitedClaim]) -> Party:
        def saying(*predicates: str) -> list[CitedClaim]:
            return [claim for claim in claims if claim.predicate in predicates]

        opens, told, barred = self._secrecy.opens, self._course.told, self._stock.barred
        marks = (NEVER if claim.id in barred else told(claim.setting, claim.value) for claim in saying(TOLD))
        marked, names = max(marks, default=None), saying(NAME, ALIAS)
        # A secret file hides an entity and its name alike, so the entity's `told` opens both.
        inherited = marked if all(opens(claim) == NEVER for claim in names) else None
        return Party(
            saying(ID),
            [kind for claim in saying(TYPE) for kind in self._stock.ontology.ancestry(claim.value)],
            [self._name(claim, names, inherited) for claim in names],
            self._as_a_session(saying(ID)) if marked is None else marked,
            max(opens(claim, marked) for claim in saying(ID)),
        )

    def _as_a_session(self, definitions: Sequence[CitedClaim]) -> int | None:
        """Returns the last scene of the session whose file defines an entity; None for any other entity."""
        if not all(claim.source in self._stock.manuscripts for claim in definitions):
            return None
        return max(self._ends.get(claim.source, NEVER) for claim in definitions)

    @cached_property
    def _ends(self) -> dict[int, int]:
        claims = self._stock.claims
        return {claims[claim].source: scene.index for scene in self._course.scenes for claim in scene.claims}

    def _name(self, claim: CitedClaim, beside: Sequence[CitedClaim], inherited: int | None) -> Name:
        own = self._course.marked(claim)
        opens = self._secrecy.opens(claim, inherited if own is None and claim.predicate == NAME else own)
        # A `told` holds a name back, however many sources repeat it without one.
        twins = (one for one in beside if one.detail and slug(one.value) == slug(claim.value))
        marked = max((mark for mark in map(self._course.marked, twins) if mark is not None), default=None)
        earliest = self._course.begins(claim.setting, claim.from_label) if marked is None else marked
        return Name(claim, opens, opens if earliest is None else max(opens, earliest), marked is not None)
