"""Finds the links that might break a rule, by their dates and by the lives and types at their ends.

These queries may return too much, but never too little: the rules decide.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from sqlalchemy import ColumnElement, FromClause, and_, bindparam, exists, or_, select

from lore_engine.store.dialects import constant
from lore_engine.store.read.statements import Statement, prebuilt
from lore_engine.store.rows import Kind
from lore_engine.store.schema import IS_LINK, claims, entities
from lore_engine.store.session import KEYS, Session
from lore_engine.store.visibility import EVERYTHING, among
from lore_engine.time.date import BEGINNING, END

c = claims.c

_ENDS = ("subject", "object")


class LinkFilter(NamedTuple):
    """The conditions under which a link might break a rule. Ages are in days."""

    misfit_subjects: frozenset[str]
    misfit_objects: frozenset[str]
    """Each a predicate and an entity's `types` that do not go together, as one word."""
    need_subject: frozenset[str]
    need_object: frozenset[str]
    always: frozenset[str]
    descents: frozenset[str]
    youngest_parent: int
    oldest_parent: int
    marriages: frozenset[str]
    youngest_spouse: int


def suspect_links(
    session: Session, setting: str, wanted: LinkFilter, around: Collection[int] | None
) -> Iterator[tuple[int, int]]:
    """Yields the ends of each suspect link: of all, or of those around some entities."""
    if around is not None:
        for end in _ENDS:
            yield from session.among(_suspects(wanted, end), around, setting=setting)
        return
    # Looking up both ends of every link is slow. Most are cleared one end at a time, in the order of an index.
    doubtful = {link for end in _ENDS for (link,) in session.rows(_doubtful_at(wanted, end), setting=setting)}
    yield from session.among(_suspects(wanted, "id"), doubtful, setting=setting)
    yield from session.rows(_suspects(wanted, None), setting=setting)


@prebuilt
def _doubtful_at(wanted: LinkFilter, end: str) -> Statement:
    """Selects the links that may not fit the entity at one end. It reads no column that the end's index lacks."""
    life = entities.c
    days = (c.from_earliest, BEGINNING), (c.until_latest, END)
    outside_life = or_(
        life.intricate != constant(0),
        *(and_(day != constant(none), ~day.between(life.first_day, life.last_day)) for day, none in days),
    )
    doubts = [
        and_(outside_life, among(c.predicate, wanted.need_subject | wanted.need_object)),
        _is_misfit(entities, wanted.misfit_subjects if end == "subject" else wanted.misfit_objects),
    ]
    if end == "subject":
        # Two who were both alive at a link's start have lived at one time, so only one with no start is in doubt.
        has_no_start = and_(c.from_earliest == constant(BEGINNING), among(c.predicate, wanted.need_object))
        target = entities.alias()
        is_odd = exists().where(target.c.key == c.object, _odd_together(wanted, entities, target))
        doubts.append(and_(or_(has_no_start, among(c.predicate, wanted.descents)), is_odd))
    at_end = c[end] == life.key + constant(0)  # The sum keeps SQLite from going through the links instead.
    return select(c.id).where(life.setting == bindparam("setting"), at_end, IS_LINK, or_(*doubts))


def _is_irregular(wanted: LinkFilter) -> ColumnElement[bool]:
    """Whether a link may be suspect although `_doubtful_at` clears it."""
    return or_(
        c.from_earliest > c.until_latest,
        c.subject == c.object,
        and_(c.from_earliest == constant(BEGINNING), c.from_latest != constant(BEGINNING)),
        and_(c.until_latest == constant(END), c.until_earliest != constant(END)),
        among(c.predicate, wanted.always | wanted.marriages),
    )


@prebuilt
def _suspects(wanted: LinkFilter, by: str | None) -> Statement:
    """Selects the suspects among the links that have some keys in a column; for None, among the irregular ones."""
    subject, target = entities.alias(), entities.alias()
    s, o = subject.c, target.c
    wed_young = (c.from_latest < party.first_day + constant(wanted.youngest_spouse) for party in (s, o))
    intricate = (party.intricate != constant(0) for party in (s, o))
    suspect = or_(
        c.from_earliest > c.until_latest,
        c.subject == c.object,
        among(c.predicate, wanted.always),
        and_(_outside_life(subject), among(c.predicate, wanted.need_subject)),
        and_(_outside_life(target), among(c.predicate, wanted.need_object)),
        _odd_together(wanted, subject, target),
        and_(among(c.predicate, wanted.marriages), c.from_label != "", or_(*wed_young, *intricate)),
        _is_misfit(subject, wanted.misfit_subjects),
        _is_misfit(target, wanted.misfit_objects),
    )
    joined = claims.outerjoin(subject, s.key == c.subject).outerjoin(target, o.key == c.object)
    links = (c[by].in_(KEYS), IS_LINK) if by else (c.kind == constant(Kind.RELATION), _is_irregular(wanted))
    ours = c.setting == bindparam("setting"), EVERYTHING.admits(claims)
    return select(c.subject, c.object).select_from(joined).where(*links, *ours, suspect)


def _odd_together(wanted: LinkFilter, subject: FromClause, target: FromClause) -> ColumnElement[bool]:
    """Whether two never lived at one time, or are of the wrong ages to be parent and child."""
    s, o = subject.c, target.c
    gap = o.first_day - s.first_day
    both_born = and_(s.first_day != constant(BEGINNING), o.first_day != constant(BEGINNING))
    odd_gap = and_(both_born, ~gap.between(constant(wanted.youngest_parent), constant(wanted.oldest_parent)))
    intricate = or_(s.intricate != constant(0), o.intricate != constant(0))
    return or_(
        and_(or_(s.last_day < o.first_day, o.last_day < s.first_day), among(c.predicate, wanted.need_object)),
        and_(or_(odd_gap, o.first_day > s.last_day, intricate), among(c.predicate, wanted.descents)),
    )


def _is_misfit(party: FromClause, misfits: frozenset[str]) -> ColumnElement[bool]:
    return among(c.predicate + party.c.types, misfits)


def _outside_life(party: FromClause) -> ColumnElement[bool]:
    life = party.c
    return or_(
        life.intricate != constant(0),
        c.from_earliest > life.last_day,
        c.until_latest < life.first_day,
        and_(c.from_latest < life.first_day, c.from_latest != constant(BEGINNING)),
        and_(c.until_earliest > life.last_day, c.until_earliest != constant(END)),
    )
