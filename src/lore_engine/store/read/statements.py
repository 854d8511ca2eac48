"""The readers' SQL statements. Each one that gives claims is filtered by `VisibilityMode.admits`."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, Literal, TypeVar, cast

from sqlalchemy import (
    ColumnElement,
    Select,
    and_,
    bindparam,
    case,
    exists,
    func,
    or_,
    select,
    tuple_,
    union,
    union_all,
)

from lore_engine.model.claim import ALIAS, EXISTENCE, ID, NAME, PATH
from lore_engine.model.kin import BUILT_IN
from lore_engine.model.secrecy import PUBLIC
from lore_engine.store.dialects import WORDS, constant, holding_phrases
from lore_engine.store.moments import is_unplaced
from lore_engine.store.rows import Binding, ClaimRow, Kind
from lore_engine.store.schema import (
    IS_DOUBTFUL,
    IS_IN_FIELD,
    IS_LINK,
    IS_TYPE,
    IS_VALUE,
    POSITION,
    citations,
    claims,
    entities,
    handles,
    mentions,
    moments,
    references,
    sources,
)
from lore_engine.store.session import KEYS, Session
from lore_engine.store.time_indexes import ends_in_order, is_dated, is_ordered_link, sorting_day
from lore_engine.store.visibility import VisibilityMode, among
from lore_engine.time.date import END

Builder = TypeVar("Builder", bound=Callable[..., Any])
Statement = Select[*tuple[Any, ...]]
End = Literal["from", "until"]

HEAD_ROWS = 2000

c = claims.c
_IS_IDENTITY_OR_EXISTENCE = and_(IS_VALUE, c.kind.between(constant(Kind.IDENTITY), constant(Kind.EXISTENCE)))

CANDIDATES = select(handles.c.handle, handles.c.entity).where(handles.c.handle.in_(KEYS))
AMBIGUOUS = select(references.c.entity).where(IS_DOUBTFUL, references.c.binding == Binding.AMBIGUOUS)
_NEXT_PREDICATE = select(func.min(c.predicate)).where(c.predicate > bindparam("predicate"))
CITATIONS = (
    select(citations.c.claim, sources.c.file, POSITION, citations.c.quote, sources.c.label)
    .join_from(citations, sources, sources.c.key == citations.c.source)
    .where(citations.c.claim.in_(KEYS))
)
_MENTIONED = (mentions.c.claim.in_(KEYS), mentions.c.field == "", references.c.key == mentions.c.reference)
AUDIENCES_OVER = union(
    select(c.audience).where(c.id.in_(KEYS)),
    select(entities.c.audience).where(c.id.in_(KEYS), entities.c.key.in_([c.subject, c.object])),
    select(references.c.audience).where(
        c.id.in_(KEYS), references.c.key.in_([c.subject_reference, c.object_reference])
    ),
    select(references.c.audience).where(*_MENTIONED),
    select(entities.c.audience).where(*_MENTIONED, entities.c.key == references.c.entity),
)
SECRET_NAMES = select(c.id, references.c.text).where(
    c.id.in_(KEYS),
    references.c.key.in_([c.subject_reference, c.object_reference]),
    references.c.audience != constant(PUBLIC),
)
BY_WHOLE_NAME = mentions.c.part == constant(0)
"""A part of a name may stand for several entities, some of them hidden, so no answer lists it as a mention."""
WITH_WORDS = c.id.in_(holding_phrases(WORDS))
_NOT_PROSE = c.kind < constant(Kind.PASSAGE)
# IS_LINK says the same, but draws the planner to an index, through which a scan is several times slower.
_IS_RELATION = c.kind == constant(Kind.RELATION)
_MERGED = and_(IS_VALUE, c.subject != c.subject_reference)
_IN_SETTING = c.setting == bindparam("setting")
# Given an entity, its own index is always the better one. This hides the other from the planner.
_PREDICATE_UNINDEXED = c.predicate.concat("")
IS_IN_TREE = among(_PREDICATE_UNINDEXED, BUILT_IN.values())
BY_KIN_WORD = c.detail.contains('"genders"')
_ENDS_IN_ORDER = ends_in_order(claims)

_LINKS_OF_ONE = union_all(
    *(select(end).where(IS_LINK, end == bindparam("key")) for end in (c.subject, c.object))
)
IS_HUB = select(_LINKS_OF_ONE.limit(1).offset(200).exists())


def prebuilt(build: Builder) -> Builder:
    """Caches the statements that a function builds, since building costs several times what running does."""
    return cast(Builder, lru_cache(maxsize=1024)(build))


def stored_predicates(session: Session) -> Iterator[str]:
    """Yields every predicate, visible or not. There are few, so this skips through the index."""
    predicate = ""
    while (predicate := session.scalar(_NEXT_PREDICATE, predicate=predicate)) is not None:
        yield predicate


def of_predicate(end: ColumnElement[int] | None) -> ColumnElement[bool]:
    """Matches a predicate. Given an end, it matches KEYS there too, and keeps the planner on their index."""
    if end is None:
        return c.predicate == bindparam("predicate")
    return and_(end.in_(KEYS), bindparam("predicate") == _PREDICATE_UNINDEXED)


def visible(mode: VisibilityMode) -> Statement:
    seen = mode.columns(claims)
    return select(*(seen[name] for name in ClaimRow._fields[:-1]), _MERGED).where(mode.admits(claims))


@prebuilt
def identities(mode: VisibilityMode) -> Statement:
    return visible(mode).where(c.subject.in_(KEYS), _IS_IDENTITY_OR_EXISTENCE)


@prebuilt
def by_ids(mode: VisibilityMode) -> Statement:
    return visible(mode).where(c.id.in_(KEYS))


@prebuilt
def visible_ids(mode: VisibilityMode) -> Statement:
    return select(c.id).where(c.id.in_(KEYS), mode.admits(claims))


@prebuilt
def living_by_moments(mode: VisibilityMode) -> Statement:
    is_moment = and_(is_unplaced(claims, "from"), c.from_label.in_(select(moments.c.text)))
    return select(c.subject).where(among(c.predicate, EXISTENCE), is_moment, _IN_SETTING, mode.admits(claims))


@prebuilt
def values(mode: VisibilityMode) -> Statement:
    return visible(mode).where(c.subject.in_(KEYS), IS_VALUE, _NOT_PROSE, _PREDICATE_UNINDEXED != PATH)


@prebuilt
def values_of(mode: VisibilityMode, by_keys: bool) -> Statement:
    return visible(mode).where(of_predicate(c.subject if by_keys else None), IS_VALUE, _IN_SETTING)


@prebuilt
def values_with(mode: VisibilityMode) -> Statement:
    texts = visible(mode).where(WITH_WORDS, c.kind >= constant(Kind.PROPERTY), _NOT_PROSE, _IN_SETTING)
    order = (c.subject.not_in(KEYS), c.subject, c.predicate, c.value, c.from_earliest, c.from_latest)
    return texts.order_by(*order).limit(bindparam("most"))


@prebuilt
def names_with(mode: VisibilityMode) -> Statement:
    return visible(mode).where(WITH_WORDS, c.kind == constant(Kind.IDENTITY), _IN_SETTING)


@prebuilt
def named_with(mode: VisibilityMode) -> Statement:
    named = select(c.subject).where(
        WITH_WORDS, c.kind == constant(Kind.IDENTITY), _IN_SETTING, mode.admits(claims)
    )
    return named.distinct().order_by(c.subject).limit(bindparam("most"))


@prebuilt
def mentioning(mode: VisibilityMode, kind: Kind) -> Statement:
    """The passages, or the images, that link to an entity or name it."""
    found = select(mentions.c.claim).where(
        mentions.c.reference == references.c.key, references.c.entity == bindparam("entity"), BY_WHOLE_NAME
    )
    return visible(mode).where(c.id.in_(found), c.kind == constant(kind))


@prebuilt
def withheld_fields(mode: VisibilityMode) -> Statement:
    """Selects each claim and field that names something hidden."""
    own = mentions.c.claim == c.id
    hidden = exists().where(own, mode.withholds(mentions, claims)).correlate(mentions)
    return select(mentions.c.claim, mentions.c.field).where(IS_IN_FIELD, hidden)


@prebuilt
def names(mode: VisibilityMode, by_keys: bool) -> Statement:
    of_some = and_(c.subject.in_(KEYS), IS_VALUE, among(_PREDICATE_UNINDEXED, (ID, NAME, ALIAS)))
    naming = of_some if by_keys else c.predicate.in_((ID, NAME, ALIAS))
    return select(c.subject, c.predicate, c.value, _MERGED).where(naming, _IN_SETTING, mode.admits(claims))


@prebuilt
def spellings(mode: VisibilityMode, by_key: bool) -> Statement:
    r = references.c
    used = (
        exists().where(IS_LINK, end == r.entity, written == r.key, mode.admits(claims))
        for end, written in ((c.subject, c.subject_reference), (c.object, c.object_reference))
    )
    placeholder = r.binding == constant(Binding.PLACEHOLDER)
    wanted = and_(r.entity.in_(KEYS), or_(placeholder, r.binding == constant(Binding.AMBIGUOUS)))
    return select(r.entity, r.text, r.binding).where(
        wanted if by_key else placeholder, r.setting == bindparam("setting"), or_(*used)
    )


@prebuilt
def links(
    mode: VisibilityMode,
    by_subject: bool,
    by_predicate: bool,
    by_object: bool,
    needs: tuple[frozenset[str], ...] | None,
) -> Statement:
    statement = visible(mode)
    ends: tuple[ColumnElement[Any], ...] = _ENDS_IN_ORDER
    predicate: ColumnElement[str] = c.predicate
    if by_subject or by_object:
        ends = (c.object if by_subject else c.subject,)
        predicate = _PREDICATE_UNINDEXED
        statement = statement.where(IS_LINK)
    else:
        statement = statement.where(_IS_RELATION, _IN_SETTING)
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
def links_from(mode: VisibilityMode) -> tuple[Statement, Statement]:
    """Selects all links from a place in their order on: the rest of its day and predicate, and then the later ones."""
    every = visible(mode).where(is_ordered_link(claims), _IN_SETTING)
    day, predicate = (
        bindparam("day", type_=c.from_earliest.type),
        bindparam("predicate", type_=c.predicate.type),
    )
    low, high = _ENDS_IN_ORDER
    # SQLite seeks by a row of columns, but not by one of expressions.
    rest = every.where(c.from_earliest == day, c.predicate == predicate, low >= bindparam("low"))
    rest = rest.where(or_(low > bindparam("low"), high >= bindparam("high")))
    later = every.where(tuple_(c.from_earliest, c.predicate) > tuple_(day, predicate))
    later = later.where(c.from_earliest <= bindparam("last"))
    return rest.order_by(low, high), later.order_by(c.from_earliest, c.predicate, low, high)


@prebuilt
def count_links(
    mode: VisibilityMode, by_predicate: bool, symmetric: frozenset[str], by_keys: bool
) -> Statement:
    seen = mode.columns(claims)
    turned = and_(c.object < c.subject, among(_PREDICATE_UNINDEXED, symmetric))
    meanings = select(
        case((turned, c.object), else_=c.subject).label("party"),
        case((turned, c.subject), else_=c.object),
        c.predicate,
        *(seen[f"{end}_{part}"] for end in ("from", "until") for part in ("earliest", "latest")),
        seen["approximate"],
    ).where(_IN_SETTING, mode.admits(claims))
    if by_predicate:
        meanings = meanings.where(
            (_PREDICATE_UNINDEXED if by_keys else c.predicate) == bindparam("predicate")
        )
    if by_keys:
        ends = and_(c.subject.in_(KEYS), ~turned), and_(c.object.in_(KEYS), turned)
        party = union(*(meanings.where(IS_LINK, end) for end in ends)).subquery().c.party
    else:  # SQLite groups a large table by sorting it, which takes half the time of its DISTINCT.
        party = meanings.where(_IS_RELATION).group_by(*meanings.selected_columns).subquery().c.party
    return select(party, func.count()).group_by(party)


@prebuilt
def head_and_tail(ordered: Statement) -> tuple[Statement, Statement]:
    """Splits an ordered statement into its first rows and the rest. Ties are broken, so that the two meet."""
    exact = ordered.order_by(c.id)
    return exact.limit(HEAD_ROWS), exact.offset(HEAD_ROWS)


@prebuilt
def links_between(mode: VisibilityMode) -> Statement:
    a, b = (bindparam(name, type_=c.subject.type) for name in "ab")
    # Adding 0 keeps the planner off b's indexes, so only a's links are read.
    outward, inward = and_(c.subject == a, c.object + 0 == b), and_(c.object == a, c.subject + 0 == b)
    return visible(mode).where(or_(and_(IS_LINK, outward), and_(IS_LINK, inward)))


@prebuilt
def links_to(mode: VisibilityMode, predicates: frozenset[str]) -> Statement:
    return visible(mode).where(c.object.in_(KEYS), IS_LINK, among(_PREDICATE_UNINDEXED, predicates))


@prebuilt
def kin_links(mode: VisibilityMode, end: str) -> Statement:
    return visible(mode).where(c[end].in_(KEYS), IS_LINK, or_(IS_IN_TREE, BY_KIN_WORD))


@prebuilt
def worded_links(mode: VisibilityMode) -> Statement:
    key = bindparam("key", type_=c.subject.type)
    return visible(mode).where(
        or_(and_(IS_LINK, c.subject == key), and_(IS_LINK, c.object == key)), BY_KIN_WORD
    )


def _absent(party: ColumnElement[int], predicates: frozenset[str]) -> ColumnElement[bool]:
    """Whether a link's open end, once cut to this entity's lifetime, falls short of the days asked about."""
    e = entities.c
    gone = and_(c.until_label == "", e.last_day < bindparam("first"), c.from_earliest <= e.last_day)
    unborn = and_(c.from_label == "", e.first_day > bindparam("last"), c.until_latest >= e.first_day)
    needed = among(c.predicate, predicates)
    open_ended = or_(c.until_label == "", c.from_label == "")
    return and_(open_ended, exists().where(e.key == party, or_(gone, unborn), needed))


@prebuilt
def dated(mode: VisibilityMode, end: End) -> Statement:
    day, is_seen = sorting_day(claims, end), mode.columns(claims)[f"{end}_label"] != ""
    return (
        visible(mode)
        .where(_IN_SETTING, _NOT_PROSE, is_dated(claims, end), is_seen)
        .where(day >= bindparam("resumed"), day < constant(END))
        .where(c[f"{end}_earliest"] <= bindparam("last"), c[f"{end}_latest"] >= bindparam("first"))
        .order_by(day, c.predicate, *_ENDS_IN_ORDER)
    )


@prebuilt
def unplaced(mode: VisibilityMode) -> Statement:
    ends = (and_(c[f"{end}_label"] != "", is_unplaced(claims, end)) for end in ("from", "until"))
    return visible(mode).where(_IN_SETTING, _NOT_PROSE, or_(*ends))


@prebuilt
def kept_for(mode: VisibilityMode) -> Statement:
    return visible(mode).where(_IN_SETTING, _NOT_PROSE, c.audience.in_(KEYS))


@prebuilt
def has_dates(mode: VisibilityMode) -> Statement:
    bounds = (
        mode.columns(claims)[f"{end}_{part}"] for end in ("from", "until") for part in ("earliest", "latest")
    )
    dated = or_(*(bound.between(bindparam("low"), bindparam("high")) for bound in bounds))
    return select(exists().where(dated, _IN_SETTING, mode.admits(claims)))


@prebuilt
def has_type(mode: VisibilityMode) -> Statement:
    return select(exists().where(IS_TYPE, c.value == bindparam("type"), _IN_SETTING, mode.admits(claims)))


@prebuilt
def uses(mode: VisibilityMode, of_links: bool) -> Statement:
    kind = _IS_RELATION if of_links else ~_IS_RELATION
    return select(
        exists().where(c.predicate == bindparam("predicate"), kind, _IN_SETTING, mode.admits(claims))
    )
