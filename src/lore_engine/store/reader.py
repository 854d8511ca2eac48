"""Reading claims for an answer. Every statement here passes through `Sight.admits`."""

from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeVar, cast

from sqlalchemy import ColumnElement, Select, and_, bindparam, case, column, exists, func, or_, select, table

from lore_engine.model.claim import ALIAS, ID, NAME, Citation
from lore_engine.store.rows import Binding, ClaimRow, Kind
from lore_engine.store.schema import (
    IS_LINK,
    IS_VALUE,
    citations,
    claims,
    entities,
    handles,
    references,
    sources,
)
from lore_engine.store.session import KEYS, Session
from lore_engine.store.sight import Sight, among, constant
from lore_engine.time.date import BEGINNING, END, STRETCH

Builder = TypeVar("Builder", bound=Callable[..., Any])
Statement = Select[*tuple[Any, ...]]
End = Literal["from", "until"]

c = claims.c
_words = table("words", column("rowid"), column("text"))
_ON_CARD = and_(IS_VALUE, c.kind.between(constant(Kind.IDENTITY), constant(Kind.EXISTENCE)))


class During(NamedTuple):
    """Rules out links that cannot hold on any of these days. The rest still need a verdict."""

    first: int
    last: int
    subject_must_exist: frozenset[str]
    object_must_exist: frozenset[str]


class Reader:
    def __init__(self, session: Session, setting: str, sight: Sight) -> None:
        self._session = session
        self._setting = setting
        self._sight = sight

    def cards(self, keys: Collection[int]) -> Iterator[ClaimRow]:
        """The claims that say who these entities are, and when they existed."""
        return map(ClaimRow._make, self._session.among(_cards(self._sight), keys))

    def candidates(self, probes: Collection[int]) -> Iterator[tuple[int, int]]:
        """Each handle with an entity that it may mean. Only `cards` tells which of them are visible."""
        return self._session.among(_CANDIDATES, probes)

    def spellings(self, keys: Collection[int]) -> Iterator[tuple[int, str, int]]:
        """How visible claims write these unbound references."""
        return self._session.among(_spellings(self._sight, True), keys, setting=self._setting)

    def placeholders(self) -> Iterator[tuple[int, str, int]]:
        return self._session.stream(_spellings(self._sight, False), setting=self._setting)

    def ambiguous(self) -> set[int]:
        return {key for (key,) in self._session.rows(_AMBIGUOUS)}

    def names(self) -> Iterator[tuple[int, str, str, bool]]:
        return self._session.stream(_names(self._sight), setting=self._setting)

    def values(self, keys: Collection[int]) -> Iterator[ClaimRow]:
        return map(ClaimRow._make, self._session.among(_values(self._sight), keys))

    def values_of(self, predicate: str) -> Iterator[ClaimRow]:
        return self._claims(_values_of(self._sight), predicate=predicate)

    def values_with(self, word: str) -> Iterator[ClaimRow]:
        """Properties and observations that hold a word, in any of its forms."""
        phrase = word.replace('"', '""')
        return self._claims(_values_with(self._sight), phrase=f'"{phrase}"')

    def links(
        self, subject: int | None, predicate: str | None, target: int | None, during: During | None
    ) -> Iterator[ClaimRow]:
        """In order of start, predicate, and the keys of the ends."""
        needs = during and during[2:]
        statement = _links(self._sight, subject is not None, predicate is not None, target is not None, needs)
        first, last = during[:2] if during else (BEGINNING, END)
        return self._claims(
            statement, subject=subject, predicate=predicate, object=target, first=first, last=last
        )

    def links_to(self, keys: Collection[int], predicates: frozenset[str]) -> Iterator[ClaimRow]:
        return map(ClaimRow._make, self._session.among(_links_to(self._sight, predicates), keys))

    def dated(self, end: End, first: int, last: int) -> Iterator[ClaimRow]:
        """Claims with that end among these days, in the order of `moment`."""
        return self._claims(_dated(self._sight, end), first=first, last=last)

    def has_dates(self, plain: bool) -> bool:
        low, high = (-STRETCH // 2, STRETCH // 2) if plain else (STRETCH // 2, END - 1)
        return bool(self._session.scalar(_has_dates(self._sight), setting=self._setting, low=low, high=high))

    def predicates(self, of_links: bool) -> list[str]:
        found = []
        predicate = ""
        while (predicate := self._session.scalar(_NEXT_PREDICATE, predicate=predicate)) is not None:
            # Relations are stored in capitals, which spares a search through them for a value.
            possible = predicate == predicate.upper() or not of_links
            statement = _uses(self._sight, of_links)
            if possible and self._session.scalar(statement, setting=self._setting, predicate=predicate):
                found.append(predicate)
        return found

    def by_ids(self, claim_ids: Collection[int]) -> Iterator[ClaimRow]:
        return map(ClaimRow._make, self._session.among(_by_ids(self._sight), claim_ids))

    def links_between(self, a: int, b: int) -> Iterator[ClaimRow]:
        """In either direction, and in no order."""
        return map(ClaimRow._make, self._session.rows(_links_between(self._sight), a=a, b=b))

    def citations(self, claim_ids: Collection[int]) -> dict[int, Citation]:
        return {row[0]: Citation._make(row[1:]) for row in self._session.among(_CITATIONS, claim_ids)}

    def _claims(self, statement: Statement, **parameters: Any) -> Iterator[ClaimRow]:
        return map(ClaimRow._make, self._session.stream(statement, setting=self._setting, **parameters))


def prebuilt(build: Builder) -> Builder:
    """Building a statement costs several times what running it does."""
    return cast(Builder, lru_cache(maxsize=1024)(build))


_CANDIDATES = select(handles.c.handle, handles.c.entity).where(handles.c.handle.in_(KEYS))
_AMBIGUOUS = select(references.c.entity).where(references.c.binding == Binding.AMBIGUOUS)
_NEXT_PREDICATE = select(func.min(c.predicate)).where(c.predicate > bindparam("predicate"))
_CITATIONS = (
    select(citations.c.claim, sources.c.file, citations.c.position, citations.c.quote, sources.c.label)
    .join_from(citations, sources, sources.c.key == citations.c.source)
    .where(citations.c.claim.in_(KEYS))
)
_MERGED = and_(IS_VALUE, c.subject != c.subject_reference)
_IN_SETTING = c.setting == bindparam("setting")
# Given an entity, its own index is always the better one. This hides the other from the planner.
_PREDICATE_UNINDEXED = c.predicate.concat("")
_ENDS_IN_ORDER = (
    case((c.object < c.subject, c.object), else_=c.subject),
    case((c.object > c.subject, c.object), else_=c.subject),
)


def _visible(sight: Sight) -> Statement:
    return select(*(c[name] for name in ClaimRow._fields[:-1]), _MERGED).where(sight.admits(claims))


@prebuilt
def _cards(sight: Sight) -> Statement:
    return _visible(sight).where(c.subject.in_(KEYS), _ON_CARD)


@prebuilt
def _by_ids(sight: Sight) -> Statement:
    return _visible(sight).where(c.id.in_(KEYS))


@prebuilt
def _values(sight: Sight) -> Statement:
    return _visible(sight).where(c.subject.in_(KEYS), IS_VALUE)


@prebuilt
def _values_of(sight: Sight) -> Statement:
    return _visible(sight).where(c.predicate == bindparam("predicate"), IS_VALUE, _IN_SETTING)


@prebuilt
def _values_with(sight: Sight) -> Statement:
    matching = select(_words.c.rowid).where(_words.c.text.match(bindparam("phrase")))
    return _visible(sight).where(c.id.in_(matching), _IN_SETTING)


@prebuilt
def _names(sight: Sight) -> Statement:
    naming = c.predicate.in_((ID, NAME, ALIAS))
    return select(c.subject, c.predicate, c.value, _MERGED).where(naming, _IN_SETTING, sight.admits(claims))


@prebuilt
def _spellings(sight: Sight, by_key: bool) -> Statement:
    r = references.c
    used = (
        exists().where(IS_LINK, end == r.entity, written == r.key, sight.admits(claims))
        for end, written in ((c.subject, c.subject_reference), (c.object, c.object_reference))
    )
    placeholder = r.binding == constant(Binding.PLACEHOLDER)
    wanted = and_(r.entity.in_(KEYS), or_(placeholder, r.binding == constant(Binding.AMBIGUOUS)))
    return select(r.entity, r.text, r.binding).where(
        wanted if by_key else placeholder, r.setting == bindparam("setting"), or_(*used)
    )


@prebuilt
def _links(
    sight: Sight,
    by_subject: bool,
    by_predicate: bool,
    by_object: bool,
    needs: tuple[frozenset[str], ...] | None,
) -> Statement:
    statement = _visible(sight).where(IS_LINK)
    ends: tuple[ColumnElement[Any], ...] = _ENDS_IN_ORDER
    predicate: ColumnElement[str] = c.predicate
    if by_subject or by_object:
        ends = (c.object if by_subject else c.subject,)
        predicate = _PREDICATE_UNINDEXED
    else:
        statement = statement.where(_IN_SETTING)
    if by_subject:
        statement = statement.where(c.subject == bindparam("subject"))
    if by_object:
        statement = statement.where(c.object == bindparam("object"))
    if by_predicate:
        statement = statement.where(predicate == bindparam("predicate"))
    if needs:
        statement = statement.where(
            c.from_earliest <= bindparam("last"),
            c.until_latest >= bindparam("first"),
            ~_absent(c.subject, needs[0]),
            ~_absent(c.object, needs[1]),
        )
    return statement.order_by(c.from_earliest, c.predicate, *ends)


@prebuilt
def _links_between(sight: Sight) -> Statement:
    a, b = (bindparam(name, type_=c.subject.type) for name in "ab")
    return _visible(sight).where(
        IS_LINK, or_(and_(c.subject == a, c.object == b), and_(c.subject == b, c.object == a))
    )


@prebuilt
def _links_to(sight: Sight, predicates: frozenset[str]) -> Statement:
    return _visible(sight).where(c.object.in_(KEYS), IS_LINK, among(_PREDICATE_UNINDEXED, predicates))


def _absent(party: ColumnElement[int], predicates: frozenset[str]) -> ColumnElement[bool]:
    """An open end is cut to this party's existence, and so falls short of the days asked about."""
    e = entities.c
    gone = and_(c.until_label == "", e.last_day < bindparam("first"), c.from_earliest <= e.last_day)
    unborn = and_(c.from_label == "", e.first_day > bindparam("last"), c.until_latest >= e.first_day)
    needed = among(c.predicate, predicates)
    open_ended = or_(c.until_label == "", c.from_label == "")
    return and_(open_ended, exists().where(e.key == party, or_(gone, unborn), needed))


@prebuilt
def _dated(sight: Sight, end: End) -> Statement:
    earliest, latest = c[f"{end}_earliest"], c[f"{end}_latest"]
    moment = case((earliest == constant(BEGINNING), latest), else_=earliest)
    return (
        _visible(sight)
        .where(_IN_SETTING, c[f"{end}_label"] != "", moment != constant(END))
        .where(earliest <= bindparam("last"), latest >= bindparam("first"))
        .order_by(moment, c.predicate, *_ENDS_IN_ORDER)
    )


@prebuilt
def _has_dates(sight: Sight) -> Statement:
    bounds = (c.from_earliest, c.from_latest, c.until_earliest, c.until_latest)
    dated = or_(*(bound.between(bindparam("low"), bindparam("high")) for bound in bounds))
    return select(exists().where(dated, _IN_SETTING, sight.admits(claims)))


@prebuilt
def _uses(sight: Sight, of_links: bool) -> Statement:
    kind = c.kind == constant(Kind.RELATION) if of_links else c.kind != constant(Kind.RELATION)
    return select(
        exists().where(c.predicate == bindparam("predicate"), kind, _IN_SETTING, sight.admits(claims))
    )
