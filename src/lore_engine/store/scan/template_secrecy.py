"""Finds the claims that a template may hide, whose secrecy can follow from what other sources say."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from lore_engine.model.claim import TYPE
from lore_engine.model.template import LOG_ENTRY, LOG_PREFIX, log_setting
from lore_engine.store.schema import IS_LINK, IS_TYPE, IS_VALUE, claims, entities, references
from lore_engine.store.session import KEYS, Session
from lore_engine.store.visibility import EVERYTHING

c, e, r = claims.c, entities.c, references.c

WITH_ID = '"id": ['
"""In the text of every log entry that has an id."""


class ScannedClaim(NamedTuple):
    """A claim with its audiences, whether or not it is canon."""

    id: int
    subject: int
    predicate: str
    object: int
    value: str
    added: int
    own_audience: int
    audience: int
    is_canon: bool


class Hiding(NamedTuple):
    """The entity that a reference is bound to, and the audiences that hide it."""

    entity: int
    audiences: list[int]
    """The audience of the name that it goes through, and that of its entity."""


_SCANNED = select(*(c[name] for name in ScannedClaim._fields[:-1]), EVERYTHING.admits(claims))
_VALUES = _SCANNED.where(IS_VALUE, c.subject.in_(KEYS))
_LINKS = {
    end: _SCANNED.where(IS_LINK, c[end].in_(KEYS), c.predicate.concat("") == bindparam("relation"))
    for end in ("subject", "object")
}
_ALTERED = select(c.id).where(c.audience != c.own_audience)
_SUBJECTS = select(c.subject).where(c.id.in_(KEYS))
_TYPES = select(e.key, e.types)
_TYPES_OF = _TYPES.where(e.key.in_(KEYS))
_NAMED_ENTRIES = select(c.subject).where(IS_TYPE, c.value == LOG_ENTRY, c.predicate.concat("") == TYPE)
_ENTRIES_WITH_IDS = select(c.value).where(
    c.predicate == bindparam("predicate"),
    c.setting == bindparam("setting"),
    c.value.contains(WITH_ID),
    EVERYTHING.admits(claims),
)
_HIDING = (
    select(r.key, r.entity, r.audience, func.coalesce(e.audience, 0))
    .outerjoin_from(references, entities, e.key == r.entity)
    .where(r.key.in_(KEYS))
)


class SecrecyScan:
    """Unfiltered look-ups for applying templates' tiers to stored claims."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def types(self, keys: Collection[int] | None) -> Iterator[tuple[int, str]]:
        """Returns the types of some entities, or of all, with bars between."""
        return self._session.stream(_TYPES) if keys is None else self._session.among(_TYPES_OF, keys)

    def values(self, keys: Collection[int]) -> Iterator[ScannedClaim]:
        return map(ScannedClaim._make, self._session.among(_VALUES, keys))

    def links(self, keys: Collection[int], relation: str, end: str) -> Iterator[ScannedClaim]:
        return map(ScannedClaim._make, self._session.among(_LINKS[end], keys, relation=relation))

    def altered(self) -> list[int]:
        """Every claim whose audience is not as its source has it."""
        return [claim for (claim,) in self._session.rows(_ALTERED)]

    def named_entries(self) -> set[int]:
        """Returns the entities that stand for log entries with an id."""
        return {key for (key,) in self._session.rows(_NAMED_ENTRIES)}

    def entries_with_ids(self, setting: str, log: str) -> list[str]:
        given = {"predicate": LOG_PREFIX + log, "setting": log_setting(setting, log)}
        return [text for (text,) in self._session.rows(_ENTRIES_WITH_IDS, **given)]

    def hiding(self, reference_keys: Collection[int]) -> dict[int, Hiding]:
        rows = self._session.among(_HIDING, reference_keys)
        return {key: Hiding(entity, audiences) for key, entity, *audiences in rows}

    def subjects(self, claim_ids: Collection[int]) -> set[int]:
        return {subject for (subject,) in self._session.among(_SUBJECTS, claim_ids)}
