"""Reads the whole store, secrets included, to work out what a reader has been told."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import select

from lore_engine.model.claim import PATH, Status
from lore_engine.store.rows import ReferenceRow
from lore_engine.store.schema import citations, claims, mentions, references
from lore_engine.store.session import Session
from lore_engine.store.write.mentions import Mention


class CitedClaim(NamedTuple):
    """A claim that is or was canon or a belief, with its citation."""

    id: int
    setting: str
    kind: int
    predicate: str
    subject: int
    object: int
    value: str
    detail: str
    from_label: str
    until_label: str
    subject_reference: int
    object_reference: int
    audience: int
    status: int
    added: int
    retracted: int
    key: int
    source: int
    position: int
    quote: str
    withheld: int | None


_c = claims.c
_CLAIMS = (
    select(*((_c[name] if name in _c else citations.c[name]) for name in CitedClaim._fields))
    .join_from(claims, citations, citations.c.claim == _c.id)
    .where(_c.status <= Status.BELIEF.value, _c.predicate != PATH)
)
_REFERENCES = select(references)
_MENTIONS = select(*(mentions.c[name] for name in Mention._fields))


def every_claim(session: Session) -> Iterator[CitedClaim]:
    return map(CitedClaim._make, session.stream(_CLAIMS))


def every_reference(session: Session) -> Iterator[ReferenceRow]:
    return map(ReferenceRow._make, session.stream(_REFERENCES))


def every_mention(session: Session) -> Iterator[Mention]:
    return map(Mention._make, session.stream(_MENTIONS))
