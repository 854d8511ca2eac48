"""Reading one field of many entities, and the entries of a log, as one viewer may see them."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise
from operator import itemgetter
from typing import Any

from sqlalchemy import and_, bindparam, func, or_, select, true, union_all

from lore_engine.model.claim import EXISTENCE, TYPE
from lore_engine.model.names import key_of
from lore_engine.model.template import LOG_PREFIX, log_setting
from lore_engine.store.dialects import constant
from lore_engine.store.read.filtered import FilteredReader
from lore_engine.store.read.statements import Statement, of_predicate, prebuilt
from lore_engine.store.rows import Kind
from lore_engine.store.schema import (
    IS_ENTRY,
    IS_LINK,
    IS_VALUE,
    POSITION,
    citations,
    claims,
    moments,
    references,
    sources,
)
from lore_engine.store.session import KEYS
from lore_engine.store.visibility import VisibilityMode
from lore_engine.time.date import BEGINNING, END, Date
from lore_engine.time.window import Window

c, r = claims.c, references.c

_OURS = c.setting == bindparam("setting")
_OF_PREDICATE = c.predicate == bindparam("predicate")
_TEXTS_OF = select(r.text).where(r.entity.in_(KEYS), r.setting == bindparam("setting"))
_BINDINGS = select(r.text, r.entity, r.binding).where(r.key.in_(KEYS))
_PLACES = select(citations.c.claim, sources.c.file, POSITION).where(
    citations.c.claim.in_(KEYS), sources.c.key == citations.c.source
)
_when = itemgetter(3, 5)
"""An entry's first day, and the revision that added it."""

Dated = tuple[Any, ...]
"""A row's key, its value, and the fields of its date."""


def log_key(setting: str, reference: str) -> int:
    """Returns the subject key of log entries: their first reference as written, so that rebinding moves none."""
    return key_of("log", setting, reference)


class Columns(FilteredReader):
    """Reads one field for many entities at once, for template queries."""

    def of_type(self, name: str, among: Collection[int] | None = None) -> list[int]:
        """Returns the entities that have a type at any time."""
        statement, given = _of_type(self._mode, among is not None), {"name": name, **self._given}
        if among is None:
            return [key for (key,) in self._session.rows(statement, **given)]
        return [key for (key,) in self._session.among(statement, among, predicate=TYPE, **given)]

    def values(self, predicate: str, among: Collection[int] | None = None) -> Iterator[Dated]:
        """Returns the values of a predicate that have not ended."""
        statement = _values(self._mode, among is not None)
        rows = self._session.all_or_among(statement, among, predicate=predicate, **self._given)
        placed = self._with_dates(rows, predicate in EXISTENCE)
        if reword := self.reword:
            return ((row[0], reword(predicate, row[1]), *row[2:]) for row in placed)
        return placed

    def _with_dates(self, rows: Iterable[Dated], is_value: bool = False) -> Iterator[Dated]:
        """Places the rows that are dated by moments. With `is_value`, the date is their value too."""
        place = self.place
        if place is None:
            return iter(rows)

        def placed(row: Dated) -> Dated:
            date = row[3:] == (BEGINNING, END) and place(row[2], True)
            return (row[0], date.label if is_value or row[1] == row[2] else row[1], *date) if date else row

        return map(placed, rows)

    def edges(
        self, predicate: str, backward: bool, among: Collection[int] | None
    ) -> Iterator[tuple[int, int]]:
        """Returns (subject, object) pairs, reversed if `backward`, that start from `among` or from any entity."""
        statement = _edges(self._mode, backward, among is not None)
        return self._session.all_or_among(statement, among, predicate=predicate, **self._given)

    def moments(self, among: Collection[int] | None) -> Counter[int]:
        """Counts each entity's names, types, dates and properties that are dated by a moment."""
        statement = _by_moments(self._mode, among is not None)
        return Counter(key for (key,) in self._session.all_or_among(statement, among, **self._given))

    def degrees(self, among: Collection[int] | None) -> Counter[int]:
        """Counts the links at either end of each entity. Those that differ only in their dates count once."""
        counts = Counter[int]()
        for end in ("subject", "object"):
            statement = _degrees(self._mode, end, among is not None)
            counts.update(dict(self._session.all_or_among(statement, among, **self._given)))
        return counts

    def days(self, longest: int, among: Collection[int] | None) -> dict[int, int]:
        """Returns the first day of each start or end date that spans at most `longest` days.

        With each goes the subject of some claim that has it.
        """
        rows = self._session.all_or_among(_bounds(self._mode, among is not None), among, **self._given)
        return {first: subject for first, last, subject in rows if 0 <= last - first <= longest}

    def entries(self, template: str, filed_under: Collection[int] | None) -> list[Dated]:
        """Returns a log's entries by time, then as written. `filed_under` limits their first reference."""
        setting = log_setting(self._setting, template)
        given = self._given | {"setting": setting, "predicate": LOG_PREFIX + template}
        if filed_under is None:
            rows = self._session.rows(_entries(self._mode, False), **given)
        else:
            texts = self._session.among(_TEXTS_OF, filed_under, setting=self._setting)
            keys = json.dumps([log_key(setting, text) for (text,) in texts])
            rows = self._session.rows(_entries(self._mode, True), keys=keys, **given)
        # Citations lie scattered too, so they are read only to settle a tie.
        tied = {row[0] for pair in pairwise(rows) if _when(pair[0]) == _when(pair[1]) for row in pair}
        if places := {claim: place for claim, *place in self._session.among(_PLACES, tied)}:
            rows = sorted(rows, key=lambda row: (_when(row), places.get(row[0]), row[1]))
        entries = list(self._with_dates(row[:-1] for row in rows))
        if self.place and any(row[5:] for row in entries):
            entries.sort(key=lambda row: Window(Date(*row[2:])).order[0])
        return entries

    def bindings(self, reference_keys: Collection[int]) -> Iterator[tuple[str, int, int]]:
        """Returns what references are bound to for the author. Callers must check that the viewer may know."""
        return self._session.among(_BINDINGS, reference_keys)


def _dated(key: Any) -> Statement:
    return select(key, c.value, c.from_label, c.from_earliest, c.from_latest)


@prebuilt
def _by_moments(mode: VisibilityMode, by_keys: bool) -> Statement:
    dated = or_(*(label.in_(select(moments.c.text)) for label in (c.from_label, c.until_label)))
    said = and_(IS_VALUE, c.kind.between(constant(Kind.IDENTITY), constant(Kind.PROPERTY)))
    wanted = c.subject.in_(KEYS) if by_keys else true()
    return select(c.subject).where(wanted, said, dated, _OURS, mode.admits(claims))


@prebuilt
def _degrees(mode: VisibilityMode, end: str, by_keys: bool) -> Statement:
    wanted = and_(c[end].in_(KEYS), IS_LINK) if by_keys else c.kind == constant(Kind.RELATION)
    links = select(c.subject, c.predicate, c.object).where(wanted, _OURS, mode.admits(claims))
    party = links.distinct().subquery().c[end]
    return select(party, func.count()).group_by(party)


@prebuilt
def _bounds(mode: VisibilityMode, by_keys: bool) -> Statement:
    seen = mode.columns(claims)
    # Values and links have an index each.
    wanted = [and_(c.subject.in_(KEYS), sort) for sort in (IS_LINK, IS_VALUE)] if by_keys else [true()]
    dates = (
        select(seen[f"{end}_earliest"].label("first"), seen[f"{end}_latest"].label("last"), c.subject).where(
            seen[f"{end}_label"] != "", some, _OURS, mode.admits(claims)
        )
        for end in ("from", "until")
        for some in wanted
    )
    first, last, subject = union_all(*dates).subquery().c
    return select(first, last, func.min(subject)).group_by(first, last)


@prebuilt
def _of_type(mode: VisibilityMode, by_keys: bool) -> Statement:
    typing = of_predicate(c.subject) if by_keys else c.predicate == TYPE
    return select(c.subject).where(typing, c.value == bindparam("name"), IS_VALUE, _OURS, mode.admits(claims))


@prebuilt
def _values(mode: VisibilityMode, by_keys: bool) -> Statement:
    holding = or_(mode.columns(claims)["until_label"] == "", c.kind == constant(Kind.EXISTENCE))
    wanted = of_predicate(c.subject) if by_keys else _OF_PREDICATE
    return _dated(c.subject).where(wanted, IS_VALUE, _OURS, holding, mode.admits(claims))


@prebuilt
def _edges(mode: VisibilityMode, backward: bool, by_keys: bool) -> Statement:
    start, end = (c.object, c.subject) if backward else (c.subject, c.object)
    wanted = of_predicate(start) if by_keys else _OF_PREDICATE
    return select(start, end).where(wanted, IS_LINK, _OURS, mode.admits(claims))


@prebuilt
def _entries(mode: VisibilityMode, by_keys: bool) -> Statement:
    wanted = and_(c.subject.in_(KEYS), IS_ENTRY) if by_keys else and_(_OF_PREDICATE, _OURS)
    entries = _dated(c.id).add_columns(c.added).where(wanted, IS_VALUE, mode.admits(claims))
    return entries.order_by(c.from_earliest, c.added)
