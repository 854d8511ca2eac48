"""Finds where a secret might be given away. These queries may return too much, but never too little."""

from collections.abc import Collection, Iterator
from typing import Any

from sqlalchemy import FromClause, and_, bindparam, case, exists, or_, select, tuple_

from lore_engine.model.claim import ALIAS, ID, NAME
from lore_engine.model.secrecy import PUBLIC
from lore_engine.store.dialects import constant
from lore_engine.store.read.statements import Statement, prebuilt
from lore_engine.store.rows import Kind
from lore_engine.store.schema import audiences, claims, entities
from lore_engine.store.session import KEYS, Session
from lore_engine.store.visibility import EVERYTHING, among

c = claims.c

_OURS = and_(c.setting == bindparam("setting"), EVERYTHING.admits(claims))
_SECRET = c.audience != constant(PUBLIC)
_ANY = select(audiences.c.key).limit(1)
_WITH_SECRET_VALUES = select(c.subject).where(_SECRET, c.kind != Kind.RELATION, c.predicate != ID, _OURS)
_OF_SECRET_ENTITY = exists().where(entities.c.key == c.subject, entities.c.audience != constant(PUBLIC))
_SECRET_NAMES = select(c.subject, c.value).where(
    among(c.predicate, (NAME, ALIAS)), or_(_SECRET, _OF_SECRET_ENTITY), _OURS
)


class LeakScan:
    """Finds the candidates for the rules about secrets, in one setting."""

    def __init__(self, session: Session, setting: str) -> None:
        self._session = session
        self._setting = setting

    def any_secret(self) -> bool:
        return self._session.scalar(_ANY) is not None

    def with_secret_values(self) -> set[int]:
        return {key for (key,) in self._session.rows(_WITH_SECRET_VALUES, setting=self._setting)}

    def secret_names(self) -> Iterator[tuple[int, str]]:
        return iter(self._session.rows(_SECRET_NAMES, setting=self._setting))

    def told_both_ways(self, around: Collection[int] | None) -> Iterator[tuple[int, int]]:
        """The pairs that have one relation both in secret and in public."""
        return self._session.all_or_among(_told_both_ways(around is not None), around, setting=self._setting)


@prebuilt
def _told_both_ways(by_keys: bool) -> Statement:
    def links(claim: FromClause) -> Any:
        own = claim.c
        near = and_(own.object.is_not(None), or_(own.subject.in_(KEYS), own.object.in_(KEYS)))
        return and_(near if by_keys else own.kind == constant(Kind.RELATION), EVERYTHING.admits(claim))

    def triple(claim: FromClause) -> tuple[Any, ...]:
        own = claim.c
        low, high = (
            case((own.subject < own.object, a), else_=b)
            for a, b in ((own.subject, own.object), (own.object, own.subject))
        )
        return low, high, own.predicate.concat("")

    other = claims.alias()
    secrets = select(*triple(other)).where(links(other), other.c.audience != constant(PUBLIC))
    return select(c.subject, c.object).where(
        links(claims), ~_SECRET, _OURS, tuple_(*triple(claims)).in_(secrets)
    )
