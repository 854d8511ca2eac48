"""Finds where a rule might be broken, since a million links are too many to judge one by one.

These queries may return too much, but never too little: the rules decide.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from typing import Any

from sqlalchemy import ColumnElement, and_, bindparam, exists, func, or_, select, union

from lore_engine.model.claim import PASSAGE, PATH, TYPE
from lore_engine.model.hold import HELD_SOURCE
from lore_engine.model.names import key_of
from lore_engine.model.template import LOG_PREFIX
from lore_engine.store.dialects import constant
from lore_engine.store.kept import ReadRows, kept_rows
from lore_engine.store.moments import is_unplaced
from lore_engine.store.read.statements import BY_KIN_WORD, IS_IN_TREE, Statement, prebuilt, stored_predicates
from lore_engine.store.rows import Binding, ClaimRow, Kind, read_detail
from lore_engine.store.scan.leaks import LeakScan
from lore_engine.store.scan.scenes import StoredScenes
from lore_engine.store.scan.suspect_links import LinkFilter, suspect_links
from lore_engine.store.schema import IS_LINK, IS_TYPE, IS_VALUE, citations, claims, entities, references
from lore_engine.store.session import KEYS, Session
from lore_engine.store.visibility import EVERYTHING, among
from lore_engine.time.date import BEGINNING, END, STRETCH

c, e, r = claims.c, entities.c, references.c

_CANON = EVERYTHING.admits(claims)
_IN_SETTING = c.setting == bindparam("setting")
_OF_PREDICATE = and_(c.predicate == bindparam("predicate"), IS_LINK, _IN_SETTING, _CANON)


class RuleScan:
    """Finds candidates for the built-in rules. One lasts for one check, during which no claim changes."""

    def __init__(self, session: Session, setting: str) -> None:
        self._session = session
        self._setting = setting
        self.secrets = LeakScan(session, setting)
        self.scenes = StoredScenes(session)
        self._edges: dict[str, list[tuple[int, int]]] = {}

    def type_sets(self, among_keys: Collection[int] | None) -> set[str]:
        """The `types` of all entities, or of these and their neighbours."""
        if among_keys is None:
            return {types for (types,) in self._rows(_TYPE_SETS)}
        return {types for query in _TYPE_SETS_AROUND for (types,) in self._session.among(query, among_keys)}

    def suspect_pairs(self, wanted: LinkFilter, around: Collection[int] | None) -> Iterator[tuple[int, int]]:
        return suspect_links(self._session, self._setting, wanted, around)

    def links_in_story(self, placed: Collection[int], around: Collection[int] | None) -> Iterator[ClaimRow]:
        """Yields the links that are dated by a moment, or have an end that is `placed`: all, or those around some."""
        if around is None:
            yield from map(ClaimRow._make, self._session.stream(_BY_MOMENT, setting=self._setting))
        for statement in _LINKS_AT:
            rows = self._session.among(statement, placed if around is None else around)
            for row in map(ClaimRow._make, rows):
                if any(date and date.plain is None for date in row.window):
                    yield from () if around is None else [row]
                elif row.subject in placed or row.object in placed:
                    yield row

    def suspect_entities(self, longest_life: int, with_keys: Collection[str]) -> set[int]:
        keyed = (row for key in with_keys for row in self._rows(_WITH_KEY, predicate=key))
        return {key for (key,) in chain(self._rows(_SUSPECT_ENTITIES, longest_life=longest_life), keyed)}

    def predicates(self) -> Iterator[str]:
        """Yields every stored predicate, in any setting, canon or not."""
        return stored_predicates(self._session)

    def edges(self, predicate: str) -> list[tuple[int, int]]:
        if predicate not in self._edges:
            self._edges[predicate] = list(map(tuple, self._rows(_EDGES, predicate=predicate)))
        return self._edges[predicate]

    def spans(self, predicate: str) -> Sequence[tuple[int, int, int, int, int, int]]:
        """Returns each link's subject and object, and the earliest and latest day of its start and of its end."""
        return self._session.rows(_SPANS, setting=self._setting, predicate=predicate)

    def onward(self, predicate: str, keys: Collection[int], forward: bool) -> Iterator[tuple[int, int]]:
        """The subject and object of each link that leaves these entities, or that reaches them."""
        return self._session.among(_onward(forward), keys, predicate=predicate)

    def links_around(
        self, keys: Collection[int], predicates: frozenset[str]
    ) -> Iterator[tuple[int, str, int]]:
        for end in ("subject", "object"):
            yield from self._session.among(_links_around(end, predicates), keys)

    def has_kin(self, keys: Collection[int]) -> bool:
        return any(list(self._session.among(statement, keys)) for statement in _ANY_KIN)

    def implied_genders(self, predicates: Iterable[str]) -> Iterator[tuple[int, str]]:
        """Yields each person whom a link of these relations calls a father, a wife or the like, with that gender."""
        for predicate in predicates:
            for *ends, detail in self._rows(_BY_KIN_WORD, predicate=predicate):
                yield from (one for one in zip(ends, read_detail(detail).genders, strict=False) if one[1])

    def held(self) -> set[int]:
        """Returns the entities that held names define."""
        return {key for (key,) in self._session.rows(_HELD)}

    def unlinked(self, among_keys: Collection[int] | None) -> Iterator[tuple[int, str]]:
        """Defined entities that no link touches, with their `types`."""
        if among_keys is None:
            among_keys = [key for (key,) in self._rows(_MAYBE_UNLINKED)]
        return self._session.among(_UNLINKED, among_keys, setting=self._setting)

    def every_unlinked(self) -> Collection[int]:
        """Returns the keys of all that `unlinked` finds. From a process's second write on, that takes no scan."""
        return kept_rows(self._session, _unlinked_in(self._setting))

    def unbound(self, among_keys: Collection[int] | None) -> Iterator[tuple[int, int, str]]:
        """Returns (entity, binding, text) for each reference in use that does not name just one entity."""
        statement = _UNBOUND if among_keys is None else _UNBOUND_AMONG
        return self._session.all_or_among(statement, among_keys, setting=self._setting)

    def types(self) -> set[str]:
        return {name for (name,) in self._rows(_TYPES)}

    def first_of_type(self, name: str) -> int | None:
        key: int | None = self._session.scalar(_FIRST_OF_TYPE, setting=self._setting, name=name)
        return key

    def may_mix_dates(self, changed: Collection[int]) -> bool:
        """Whether plain and era dates are now mixed. Unchanged subjects must agree, so only one is read."""
        counts = {tuple(row) for query in _COUNTS_OF for row in self._session.among(query, changed)}
        if counts:
            rest = self._session.stream(_COUNTS, setting=self._setting)
            counts.update(islice((tuple(row[1:]) for row in rest if row[0] not in changed), 1))
        return any(plain for plain, _ in counts) and any(in_era for _, in_era in counts)

    def _rows(self, statement: Any, **parameters: Any) -> Any:
        return self._session.rows(statement, setting=self._setting, **parameters)


@cache
def _unlinked_in(setting: str) -> ReadRows[str]:
    return lambda session, among: RuleScan(session, setting).unlinked(among)


def _linked(key: ColumnElement[int], reference: ColumnElement[int] | None = None) -> ColumnElement[bool]:
    ends = ((c.subject, c.subject_reference), (c.object, c.object_reference))
    return or_(
        *(
            exists().where(
                IS_LINK, end == key, _CANON, *([] if reference is None else [written == reference])
            )
            for end, written in ends
        )
    )


def _dated_within(first: int, last: int) -> ColumnElement[bool]:
    bounds = (c.from_earliest, c.from_latest, c.until_earliest, c.until_latest)
    return or_(*(bound.between(constant(first), constant(last)) for bound in bounds))


_ON_COUNT = (_dated_within(-STRETCH // 2, STRETCH // 2), _dated_within(STRETCH // 2, END - 1))
_COUNTS = select(c.subject, *_ON_COUNT).where(_IN_SETTING, _CANON, or_(*_ON_COUNT))
_COUNTS_OF = [
    select(*_ON_COUNT).where(c.subject.in_(KEYS), shape, _CANON, or_(*_ON_COUNT)).distinct()
    for shape in (IS_LINK, IS_VALUE)
]

_LINK_ROWS = select(*(c[name] for name in ClaimRow._fields[:-1]), constant(0)).where(_CANON)
_BY_MOMENT = _LINK_ROWS.where(
    c.kind == constant(Kind.RELATION),
    _IN_SETTING,
    or_(is_unplaced(claims, "from"), is_unplaced(claims, "until")),
)
_LINKS_AT = [_LINK_ROWS.where(end.in_(KEYS), IS_LINK) for end in (c.subject, c.object)]

_OWN = e.setting == bindparam("setting")
_TYPE_SETS = select(e.types).where(_OWN).distinct()
_TYPE_SETS_AROUND = [
    select(e.types).where(e.key.in_(KEYS)),
    select(e.types).where(e.key == c.object, c.subject.in_(KEYS), IS_LINK).distinct(),
    select(e.types).where(e.key == c.subject, c.object.in_(KEYS), IS_LINK).distinct(),
]
_EDGES = select(c.subject, c.object).where(_OF_PREDICATE)
_SPANS = _EDGES.add_columns(c.from_earliest, c.from_latest, c.until_earliest, c.until_latest)
_BY_KIN_WORD = select(c.subject, c.object, c.detail).where(_OF_PREDICATE, BY_KIN_WORD)
_ANY_KIN = [
    select(end).where(end.in_(KEYS), IS_LINK, or_(IS_IN_TREE, BY_KIN_WORD)).limit(1)
    for end in (c.subject, c.object)
]
_IN_PROSE = exists().where(
    c.subject == e.key, IS_VALUE, among(c.predicate.concat(""), (PASSAGE, PATH)), _CANON
)
_UNLINKED = select(e.key, e.types).where(_OWN, e.key.in_(KEYS), ~_linked(e.key), ~_IN_PROSE)
# The indexes tell who has no link at all. Asking of each entity whether its links are canon would read rows at random.
_MAYBE_UNLINKED = union(
    select(e.key).where(_OWN, *(~exists().where(IS_LINK, end == e.key) for end in (c.subject, c.object))),
    select(e.key)
    .join_from(claims, entities, e.key.in_([c.subject, c.object]))
    .where(~_CANON, c.kind == constant(Kind.RELATION)),
)
_UNBOUND = select(r.entity, r.binding, r.text).where(
    r.setting == bindparam("setting"), r.binding != constant(Binding.BOUND), _linked(r.entity, r.key)
)
_UNBOUND_AMONG = _UNBOUND.where(r.entity.in_(KEYS))
_OF_TYPE = and_(c.predicate == TYPE, IS_VALUE, _IN_SETTING, _CANON)
_HELD = select(c.subject).where(
    citations.c.claim == c.id, citations.c.source == key_of("source", HELD_SOURCE)
)
_TYPES = select(c.value).where(_OF_TYPE).distinct()
_FIRST_OF_TYPE = select(func.min(c.subject)).where(IS_TYPE, _OF_TYPE, c.value == bindparam("name"))

# Asking by kind keeps a full check on the table, which reads in order, and off the indexes.
_PROPERTY = and_(c.kind == constant(Kind.PROPERTY), _IN_SETTING, _CANON)
_WITH_KEY = select(c.subject).where(c.predicate == bindparam("predicate"), _PROPERTY)
# A death `after 400` leaves an entity with no last day, and can still make its life too long.
_AFTER_SOME_DAY = and_(c.from_latest == constant(END), c.from_earliest != constant(BEGINNING))
_DATED_VALUE = and_(
    or_(c.kind != constant(Kind.EXISTENCE), _AFTER_SOME_DAY), or_(c.from_label != "", c.until_label != "")
)
_SUSPECT_ENTITIES = union(
    select(e.key).where(
        _OWN,
        or_(
            e.intricate != constant(0),
            e.types.contains("|"),
            e.last_day < e.first_day,
            and_(
                e.first_day != BEGINNING,
                e.last_day != END,
                e.last_day > e.first_day + bindparam("longest_life"),
            ),
        ),
    ),
    select(c.subject)
    .where(c.kind != constant(Kind.RELATION), or_(_PROPERTY, _DATED_VALUE), _IN_SETTING)
    .group_by(c.subject, c.predicate)
    .having(or_(func.count() > 1, func.count().filter(_DATED_VALUE) > 0)),
)


@prebuilt
def _onward(forward: bool) -> Statement:
    end = c.subject if forward else c.object
    return select(c.subject, c.object).where(
        end.in_(KEYS), IS_LINK, c.predicate.concat("") == bindparam("predicate"), _CANON
    )


@prebuilt
def _links_around(end: str, predicates: frozenset[str]) -> Statement:
    wanted = among(c.predicate.concat(""), predicates)
    return select(c.subject, c.predicate, c.object).where(c[end].in_(KEYS), IS_LINK, wanted, _CANON)


_TYPES_OF = select(e.key, e.types).where(e.key.in_(KEYS))
_TYPES_AROUND = union(
    select(e.key, e.types).where(e.key == c.object, c.subject.in_(KEYS), IS_LINK, _CANON),
    select(e.key, e.types).where(e.key == c.subject, c.object.in_(KEYS), IS_LINK, _CANON),
)
_ENTRIES = select(c.id, c.subject, c.value, c.from_label, c.detail).where(
    IS_VALUE, c.setting == bindparam("setting"), c.detail >= bindparam("least"), _CANON
)
_ALL_ENTRIES = _ENTRIES.where(c.predicate == bindparam("predicate"))
_SOME_ENTRIES = _ENTRIES.where(c.subject.in_(KEYS))


class TemplateScan:
    """Finds the instances and log entries that a template's rules must check."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def typed_among(self, keys: Collection[int], around: Collection[int], types: Collection[str]) -> set[int]:
        """Returns the entities of these types, among `keys` and the neighbours of `around`."""
        rows = (*self._session.among(_TYPES_OF, keys), *self._session.among(_TYPES_AROUND, around))
        return {key for key, own in rows if any(name in types for name in own.split("|"))}

    def entries(
        self, template: str, setting: str, filed: Collection[int] | None, only_misfits: bool
    ) -> Iterator[tuple[int, int, str, str, str]]:
        """Yields a log's entries. Only one that does not fit its template has a `detail`, which sorts after " "."""
        given = {"setting": setting, "least": " " if only_misfits else ""}
        if filed is None:
            return self._session.stream(_ALL_ENTRIES, predicate=LOG_PREFIX + template, **given)
        return self._session.among(_SOME_ENTRIES, filed, **given)
