"""Findings: a cache of what the rules say, replaced a unit at a time."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, delete, exists, func, or_, select

from lore_engine.store.schema import findings, marks
from lore_engine.store.session import KEYS, Session
from lore_engine.store.write.revisions import MarkKind

_f = findings.c


class FindingRow(NamedTuple):
    """A row of `schema.findings`."""

    key: int
    setting: str
    kind: str
    severity: str
    rule: str
    unit: str
    a: int
    b: int
    """With `unit` and `a`, what was being examined."""
    breaches: str


_OF_UNIT = _f.unit == bindparam("unit")
_DROP_ALL = delete(findings).returning(_f.key)
_DROP_AT = delete(findings).where(_OF_UNIT, _f.a.in_(KEYS)).returning(_f.key)
_DROP_AROUND = delete(findings).where(_OF_UNIT, or_(_f.a.in_(KEYS), _f.b.in_(KEYS))).returning(_f.key)
_DROP_ONE = delete(findings).where(_OF_UNIT, _f.a == bindparam("a"), _f.b == bindparam("b")).returning(_f.key)
_ANY = select(exists().where(_OF_UNIT, _f.a == bindparam("a")))
_OPEN = ~exists().where(marks.c.key == _f.key, marks.c.kind == MarkKind.DISMISS.value)
_ORDER = (_f.severity, _f.rule, _f.key)
_WANTED = (_f.setting == bindparam("setting"), _f.kind == bindparam("kind"), _OPEN)
_LIST = select(findings).where(*_WANTED).order_by(*_ORDER)
_COUNT = select(func.count()).where(*_WANTED)
_TALLY = select(_f.severity, func.count()).where(_OPEN).group_by(_f.severity)
_BY_KEYS = select(findings).where(_f.key.in_(KEYS), _OPEN)
_BETWEEN = select(findings).where(_f.key.between(bindparam("low"), bindparam("high")), _OPEN).limit(2)


class Findings:
    """Reads and writes the `findings` table. Each `drop` method returns the keys that it removed."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def add(self, rows: Sequence[FindingRow]) -> None:
        self._session.insert(findings, FindingRow._fields, rows)

    def drop_all(self) -> set[int]:
        return _keys(self._session.rows(_DROP_ALL))

    def drop(self, unit: str, places: Iterable[tuple[int, int]]) -> set[int]:
        return _keys(row for a, b in places for row in self._session.rows(_DROP_ONE, unit=unit, a=a, b=b))

    def drop_at(self, unit: str, keys: Collection[int]) -> set[int]:
        """Removes the findings whose `a` is among the keys."""
        return _keys(self._session.among(_DROP_AT, keys, unit=unit))

    def drop_around(self, unit: str, keys: Collection[int]) -> set[int]:
        """Removes the findings whose `a` or `b` is among the keys."""
        return _keys(self._session.among(_DROP_AROUND, keys, unit=unit))

    def any_at(self, unit: str, a: int) -> bool:
        return bool(self._session.scalar(_ANY, unit=unit, a=a))

    def open(self, setting: str, kind: str) -> Iterator[FindingRow]:
        """Yields the findings that the author has not dismissed, errors first."""
        return map(FindingRow._make, self._session.stream(_LIST, setting=setting, kind=kind))

    def count(self, setting: str, kind: str) -> int:
        return int(self._session.scalar(_COUNT, setting=setting, kind=kind))

    def tally(self) -> dict[str, int]:
        return dict(self._session.rows(_TALLY))

    def among(self, keys: Collection[int]) -> list[FindingRow]:
        rows = map(FindingRow._make, self._session.among(_BY_KEYS, keys))
        return sorted(rows, key=lambda row: (row.severity, row.rule, row.key))

    def between(self, low: int, high: int) -> list[FindingRow]:
        """Returns at most two open findings in a range of keys: enough to tell whether there is just one."""
        return list(map(FindingRow._make, self._session.rows(_BETWEEN, low=low, high=high)))


def _keys(rows: Iterable[Sequence[int]]) -> set[int]:
    return {key for (key,) in rows}
