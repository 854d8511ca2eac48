"""How much of each kind of thing the store holds."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import func, select

from lore_engine.model.claim import PASSAGE, PATH
from lore_engine.model.config import Config
from lore_engine.model.secrecy import PUBLIC
from lore_engine.store.future import count_dated
from lore_engine.store.rows import Kind
from lore_engine.store.schema import citations, claims, entities
from lore_engine.store.session import KEYS, Session

_c = claims.c
_e = entities.c
_ENTITIES = select(_e.types, _e.audience, func.count()).group_by(_e.types, _e.audience)
_PASSAGES = (
    select(_c.audience, _e.audience, func.count())
    .join(entities, _e.key == _c.subject)
    .where(_c.predicate == PASSAGE, _c.retracted == 0)
    .group_by(_c.audience, _e.audience)
)
_UNTYPED = select(_c.value).join(entities, _e.key == _c.subject).where(_c.predicate == PATH, _e.types == "")
_RELATIONS = (
    select(_c.predicate, func.count())
    .select_from(citations.join(claims, _c.id == citations.c.claim))
    .where(citations.c.source.in_(KEYS), _c.kind == Kind.RELATION)
    .group_by(_c.predicate)
)


class Census(NamedTuple):
    types: Counter[str]
    """Entities by type. Those with none are under the empty name."""
    secret_entities: int
    passages: int
    secret_passages: int
    untyped_notes: list[str]
    unmapped_keys: Counter[str]
    """The keys of notes that hold links, and name no relation of the ontology."""
    dates: dict[str, tuple[int, int]]
    """For each setting that has a `now`, how many claims are dated, and how many of them lie after it."""


def take_census(session: Session, notes: Collection[int], config: Config) -> Census:
    """`notes` are the keys of the sources that are notes."""
    types: Counter[str] = Counter()
    secret_entities = 0
    for names, audience, count in session.rows(_ENTITIES):
        types[names.replace("|", " and ")] += count
        secret_entities += count if audience != PUBLIC else 0
    passages = session.rows(_PASSAGES)
    keys: Counter[str] = Counter()
    for relation, count in session.among(_RELATIONS, notes):
        if relation not in config.ontology.relations:
            keys[relation.lower()] += count
    return Census(
        types,
        secret_entities,
        sum(count for _, _, count in passages),
        sum(count for own, owners, count in passages if not own == owners == PUBLIC),
        sorted(path for (path,) in session.rows(_UNTYPED)),
        keys,
        {
            setting.id: count_dated(session, setting.id, setting.calendar.now.latest)
            for setting in config.settings.values()
            if setting.calendar.now
        },
    )
