"""Looks up origins in the store, and notes what was read, so that a later change to it can be followed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from lore_engine.ingest.derived import Derived
from lore_engine.model.binding import entity_key, reference_key
from lore_engine.model.claim import ALIAS, NAME
from lore_engine.model.config import Config, Setting
from lore_engine.model.names import key_of, slug
from lore_engine.model.secrecy import AUTHOR_ONLY, Audience
from lore_engine.store.rows import Kind, Touch
from lore_engine.store.scan.origins import Origins, StoredClaim
from lore_engine.store.session import Session
from lore_engine.store.write.bindings import BindingWriter

ANY_FILE = key_of("any file")
"""The dependency of a revision whose origin could turn up in any file."""
_ANY_IMAGE = key_of("any image")


class Secrecy(NamedTuple):
    """The audience that a derived claim takes from its origin."""

    audience: Audience
    is_orphan: bool = False
    """The origin cannot be found, so `audience` rests on what the journal recorded."""


def name_key(name: str) -> int:
    """Returns the dependency on whether any file or entity has this name."""
    return key_of("name", slug(name))


def keys_touched(claim: Touch | StoredClaim) -> Iterator[int]:
    """Yields the dependencies that a change to this claim bears on. An entity's is its own key."""
    yield from map(_about_key, filter(None, (claim.subject, claim.object)))
    if claim.kind == Kind.IMAGE:
        yield _ANY_IMAGE
    if claim.kind == Kind.IDENTITY:
        yield claim.subject
        if claim.predicate in (NAME, ALIAS):
            yield name_key(claim.value)
    elif claim.kind == Kind.PASSAGE:
        yield key_of("passage", claim.value)
    else:
        yield _fact_key(claim.subject, claim.predicate, claim.object or 0)


def _about_key(entity: int) -> int:
    """Returns the dependency on all that is said of an entity. Its key is a hash, so the complement is one too."""
    return ~entity


def _fact_key(subject: int, predicate: str, target: int) -> int:
    return key_of("fact", predicate, *map(str, sorted((subject, target))))


def widest(audiences: Iterable[Audience]) -> Audience:
    """Returns the audience of the viewers who are in any of these."""
    distinct = set(audiences)
    needed = [one for one in distinct if not any(other < one for other in distinct)]
    if len(needed) > 1:
        needed = [one for one in needed if not one >= AUTHOR_ONLY] or [AUTHOR_ONLY]
    if len(needed) == 1:
        return needed[0]
    return Audience(frozenset().union(*secrets) for secrets in product(*needed))


class Lookup:
    """Reads the store for one revision, and collects the keys of what it read in `dependencies`."""

    def __init__(self, session: Session, config: Config, setting: Setting, derived: Derived) -> None:
        self.session, self.config, self.setting = session, config, setting
        self.store = Origins(session)
        self.audience = cache(BindingWriter(session).audience)
        self.identity = cache(self._identity)
        self.dependencies: set[int] = set()
        self._derived = derived

    def with_id(self, entity_id: str) -> int:
        """Returns the entity that has an id, or that its bearer was merged into."""
        own = entity_key(self.setting.id, entity_id)
        entity = self._derived.merges.get(own, own)
        self.dependencies |= {own, entity}
        return entity

    def meant_by(self, reference: str) -> int:
        binder = self._derived.binder(self.setting.id)
        self.dependencies.add(reference_key(self.setting.id, reference))
        return binder.ends([reference])[0][0]

    def _identity(self, entity: int) -> list[StoredClaim]:
        self.dependencies.add(entity)
        return self.store.identity(entity)

    def values(self, subject: int, predicate: str) -> list[StoredClaim]:
        self.dependencies |= {subject, _fact_key(subject, predicate, 0)}
        return self.store.values(subject, predicate)

    def about(self, entity: int) -> list[StoredClaim]:
        self.dependencies.add(_about_key(entity))
        return self.store.about(entity)

    def images_of(self, entity: int) -> list[StoredClaim]:
        self.dependencies.add(_ANY_IMAGE)
        return [one for one in self.store.by_id(self.store.mentioning(entity)) if one.kind == Kind.IMAGE]

    def links(self, subject: int, predicate: str, target: int) -> list[StoredClaim]:
        """Returns the claims of one relation between two entities, from either end if it is symmetric."""
        self.dependencies.add(_fact_key(subject, predicate, target))
        found = self.store.links(subject, predicate, target)
        if predicate in self.config.ontology.symmetric and subject != target:
            found += self.store.links(target, predicate, subject)
        return found

    def of_entity(self, entity: int) -> Audience:
        self.dependencies.add(entity)
        return Audience.strictest(map(self.audience, self.store.entity_audiences([entity]).values()))

    def of_reference(self, reference: str) -> Audience:
        """Returns the audience that knows both an entity and this name for it."""
        entity, key = self.meant_by(reference), reference_key(self.setting.id, reference)
        names = (self.audience(row.audience) for row in BindingWriter(self.session).references([key]))
        return Audience.strictest([self.of_entity(entity), *names])

    def readers(self, claims: Sequence[StoredClaim]) -> list[Audience]:
        """Returns who can read each claim, given its parties and the names that it uses or mentions."""
        references = list(self.store.references([claim.id for claim in claims]))
        parties = {key for claim in claims for key in (claim.subject, claim.object) if key}
        parties.update(one.entity for one in references)
        entities = self.store.entity_audiences(parties)
        self.dependencies.update(parties, (one.key for one in references), *map(keys_touched, claims))

        def over(audience: int, *keys: int) -> Audience:
            return Audience.strictest(map(self.audience, (audience, *(entities.get(key, 0) for key in keys))))

        names: dict[int, dict[int, list[Audience]]] = defaultdict(lambda: defaultdict(list))
        for one in references:
            names[one.claim][one.part or one.key].append(over(one.audience, one.entity))
        return [
            Audience.strictest(
                [over(claim.audience, claim.subject, claim.object), *map(widest, names[claim.id].values())]
            )
            for claim in claims
        ]
