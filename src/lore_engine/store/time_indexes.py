"""The indexes that hold a whole world's claims in time order.

They would slow every first ingest, and only a question about the whole world reads them. So the first such question
builds them. Every answer is the same without them.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Grouping,
    Index,
    MetaData,
    Table,
    bindparam,
    case,
    func,
    literal_column,
    select,
)

from lore_engine.store.dialects import constant, has_index
from lore_engine.store.rows import Kind
from lore_engine.store.schema import claims
from lore_engine.store.session import Session
from lore_engine.time.date import BEGINNING

FEWEST_CLAIMS = 5000
"""Any fewer are sorted about as quickly as an index is read."""

_LAST_ID = select(func.coalesce(func.max(claims.c.id), 0))
_HAS_INDEX = select(has_index(bindparam("name")))


def is_ordered_link(table: Table) -> ColumnElement[bool]:
    """Whether a claim is a link. Only a statement that spells it this way is drawn to the index."""
    return table.c.kind.between(constant(Kind.RELATION), constant(Kind.RELATION))


def ends_in_order(table: Table) -> tuple[ColumnElement[int], ColumnElement[int]]:
    c = table.c
    return (
        case((c.object < c.subject, c.object), else_=c.subject),
        case((c.object > c.subject, c.object), else_=c.subject),
    )


def is_dated(table: Table, end: str) -> ColumnElement[bool]:
    return table.c[f"{end}_label"] > literal_column("''")


def sorting_day(table: Table, end: str) -> ColumnElement[int]:
    """Returns a date's earliest day, or its latest if it is `before` something."""
    earliest, latest = table.c[f"{end}_earliest"], table.c[f"{end}_latest"]
    return case((earliest == constant(BEGINNING), latest), else_=earliest)


def built(session: Session) -> list[Index]:
    indexes = _indexes(session.connection.dialect.name)
    return [index for index in indexes if session.scalar(_HAS_INDEX, name=index.name)]


def wanted(session: Session) -> list[Index]:
    """Returns those that are missing, if the world is large enough to gain by them."""
    if session.scalar(_LAST_ID) < FEWEST_CLAIMS:
        return []
    present = built(session)
    return [index for index in _indexes(session.connection.dialect.name) if index not in present]


@cache
def _indexes(dialect: str) -> list[Index]:
    table = claims.to_metadata(MetaData())  # On the table itself, they would be made with every new store.
    c = table.c

    def only(condition: ColumnElement[bool]) -> Mapping[str, Any]:
        return {f"{dialect}_where": condition}

    links = c.from_earliest, c.predicate, *map(Grouping, ends_in_order(table))
    indexes = [Index("claims_in_order", *links, **only(is_ordered_link(table)))]
    for end in ("from", "until"):
        days = Grouping(sorting_day(table, end)), c[f"{end}_earliest"], c[f"{end}_latest"]
        indexes.append(Index(f"claims_by_{end}", *days, **only(is_dated(table, end))))
    return indexes
