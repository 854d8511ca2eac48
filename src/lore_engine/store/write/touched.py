"""Which entities the last few writes touched, so that a view can catch up instead of starting again.

An entity is touched if any viewer may find a change in its values, its passages or the links at either end of it.
"""

import json
from itertools import chain

from sqlalchemy import bindparam, delete, select, update

from lore_engine.store.schema import IS_LINK, claims, mentions, references, state, touched
from lore_engine.store.session import KEYS, Session

_WRITES_KEPT = 100
_MOST_ENTITIES = 3000

_NEXT_GENERATION = update(state).values(generation=state.c.generation + 1)
_SINCE = select(touched).where(touched.c.generation >= bindparam("first"))
_FORGET = delete(touched).where(touched.c.generation < bindparam("first"))

_c, _m, _r = claims.c, mentions.c, references.c
_ENDS = select(_c.subject, _c.object)
_OF_CLAIMS = _ENDS.where(_c.id.in_(KEYS))
_OF_NAMING = [
    *(_ENDS.where(IS_LINK, end.in_(KEYS)) for end in (_c.subject, _c.object)),
    _ENDS.where(_c.id.in_(select(_m.claim).where(_m.reference == _r.key, _r.entity.in_(KEYS)))),
]


def next_generation(session: Session) -> None:
    """Ends a write that has changed something: records what it touched, and raises the generation."""
    generation, entities = session.generation(), _touched(session)
    session.run(_FORGET, first=generation - _WRITES_KEPT)
    listed = "" if entities is None else json.dumps(sorted(entities))
    session.insert(touched, touched.columns.keys(), [(generation, listed)])
    session.run(_NEXT_GENERATION)
    session.written.generations = 1


def _touched(session: Session) -> set[int] | None:
    """Returns the entities that a write has touched, or None if they are too many to be worth listing."""
    written = session.written
    found = written.entities | written.regarded
    if not written.is_complete or len(found) > _MOST_ENTITIES:
        return None
    # A claim is hidden with whatever it names, so those that name an entity come and go with it.
    naming = (session.among(statement, written.regarded) for statement in _OF_NAMING)
    for subject, target in chain(session.among(_OF_CLAIMS, written.claims), *naming):
        found.update((subject, subject if target is None else target))
    return found if len(found) <= _MOST_ENTITIES else None


def touched_so_far(session: Session) -> set[int] | None:
    """Returns the entities whose own claims the write that is under way has changed, or None if it may be any."""
    written = session.written
    if not written.is_complete:
        return None
    return (
        written.entities
        | written.regarded
        | set(filter(None, chain(*session.among(_OF_CLAIMS, written.claims))))
    )


def touched_since(session: Session, generation: int) -> set[int] | None:
    """Returns the entities touched since a generation, or None unless every write since has listed them."""
    rows = session.rows(_SINCE, first=generation)
    told = {began for began, _ in rows}
    if len(told) != session.generation() - generation or not all(listed for _, listed in rows):
        return None
    return {key for _, listed in rows for key in json.loads(listed)}
