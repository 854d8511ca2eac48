"""Reads what the store holds of single notes, so that a renamed note can be recognised."""

import json
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import bindparam, func, or_, select

from lore_engine.model.claim import ID, PATH
from lore_engine.model.secrecy import PUBLIC
from lore_engine.store.rows import Kind
from lore_engine.store.schema import IS_VALUE, POSITION, citations, claims, references
from lore_engine.store.session import KEYS, Session
from lore_engine.store.write.sources import IN_PART, WHOLE, Part

_c = claims.c
_SAID = (
    select(_c.setting, _c.subject, _c.predicate, func.coalesce(references.c.text, _c.value), _c.own_audience)
    .add_columns(_c.from_label, _c.until_label, citations.c.key)
    .select_from(citations.join(claims, _c.id == citations.c.claim))
    .outerjoin(references, references.c.key == _c.object_reference)
    .where(IN_PART)
    .order_by(POSITION)
)
_ANY_SECRET = (
    select(_c.id)
    .join_from(citations, claims, _c.id == citations.c.claim)
    .where(IN_PART, _c.own_audience != PUBLIC, _c.predicate != PATH)
    .limit(1)
)
_DEFINERS = select(_c.added).where(
    IS_VALUE,
    _c.subject == bindparam("entity"),
    _c.kind == Kind.IDENTITY,
    _c.predicate == ID,
    _c.value == bindparam("id"),
)
_RECORDED = (
    select(_c.id)
    .where(_c.added > 0, or_(_c.subject == bindparam("entity"), _c.object == bindparam("entity")))
    .limit(1)
)
_TEXTS = (
    select(_c.value)
    .join(citations, _c.id == citations.c.claim)
    .where(IS_VALUE, _c.kind >= Kind.PROPERTY, citations.c.source.not_in(KEYS))
)


class Said(NamedTuple):
    """One claim of a note."""

    setting: str
    subject: int
    predicate: str
    text: str
    audience: int
    valid_from: str
    valid_until: str
    key: int


class StoredNotes:
    """Unfiltered look-ups of what a source says, and of who else says it."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def said_by(self, source: int, part: Part = WHOLE) -> list[Said]:
        return list(map(Said._make, part.rows(self._session, _SAID, source)))

    def has_secrets(self, source: int, part: Part) -> bool:
        return any(part.rows(self._session, _ANY_SECRET, source))

    def definers(self, entity: int, entity_id: str) -> list[int]:
        """The revisions that give an entity this id. A file is revision 0."""
        return [added for (added,) in self._session.rows(_DEFINERS, entity=entity, id=entity_id)]

    def is_recorded(self, entity: int) -> bool:
        """Whether any revision says something of it."""
        return bool(self._session.rows(_RECORDED, entity=entity))

    def said_elsewhere(self, texts: Collection[str], sources: Collection[int]) -> set[str]:
        """Returns the texts, among these, that some other source has too."""
        rows = self._session.stream(_TEXTS, keys=json.dumps(list(sources)))
        return {text for (text,) in rows if text in texts}
