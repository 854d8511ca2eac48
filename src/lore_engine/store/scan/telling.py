"""Reads the whole store, secrets included, to work out what a reader has been told."""

from collections.abc import Collection, Iterator
from itertools import chain
from typing import Any, NamedTuple

from sqlalchemy import and_, bindparam, or_, select

from lore_engine.model.claim import PATH, TOLD, Status
from lore_engine.model.template import real_setting
from lore_engine.store.kept import kept_rows
from lore_engine.store.rows import ReferenceRow, read_detail
from lore_engine.store.schema import EITHER_SORT, POSITION, citations, claims, mentions, references
from lore_engine.store.session import KEYS, Session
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
_COLUMNS = {**citations.c, **_c, "position": POSITION}
_CLAIMS = (
    select(*(_COLUMNS[name] for name in CitedClaim._fields))
    .join_from(claims, citations, citations.c.claim == _c.id)
    .where(_c.status <= Status.BELIEF.value, _c.predicate != PATH)
)
_TOLD = select(_c.subject, _c.id, _c.setting, _c.predicate, _c.value, _c.detail).where(
    _c.id >= bindparam("first"),
    _c.retracted == 0,
    _c.status != Status.REJECTED.value,
    or_(_c.predicate == TOLD, and_(_c.detail != "", _c.detail.contains(f'["{TOLD}", '))),
)
_TOLD_OF = [_TOLD.where(_c.subject.in_(KEYS), sort) for sort in EITHER_SORT]
_REFERENCES = select(references)
_MENTIONS = select(*(mentions.c[name] for name in Mention._fields))


def every_claim(session: Session) -> Iterator[CitedClaim]:
    return map(CitedClaim._make, session.stream(_CLAIMS))


def every_told(session: Session, setting: str, first_claim: int) -> Iterator[tuple[int, str]]:
    """Yields the id of each claim that has or is a `told`, from an id on, with what that says."""
    rows = (
        session.rows(_TOLD, first=first_claim) if first_claim else chain(*kept_rows(session, _told).values())
    )
    for _, claim, own_setting, predicate, value, detail in rows:
        if real_setting(own_setting) == setting:
            said = [(predicate, value), *read_detail(detail).qualifiers]
            yield from ((claim, text) for key, text in said if key == TOLD)


def _told(session: Session, among: Collection[int] | None) -> Iterator[tuple[int, Any]]:
    statements = [_TOLD] if among is None else _TOLD_OF
    return ((row[0], row) for one in statements for row in session.all_or_among(one, among, first=0))


def every_reference(session: Session) -> Iterator[ReferenceRow]:
    return map(ReferenceRow._make, session.stream(_REFERENCES))


def every_mention(session: Session) -> Iterator[Mention]:
    return map(Mention._make, session.stream(_MENTIONS))
