"""What one viewer may read, as a condition on claims. Nothing else decides it."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    FromClause,
    and_,
    bindparam,
    case,
    exists,
    false,
    func,
    literal_column,
    or_,
    select,
)

from lore_engine.model.claim import Status
from lore_engine.model.secrecy import PUBLIC
from lore_engine.store.schema import entities, references
from lore_engine.time.date import END, Date


class Lens(NamedTuple):
    """The shape of a sight's condition. There are few, so statements are built once for each."""

    restricted: bool = False
    beliefs: bool = False
    timed: bool = False
    lenient: bool = False
    """A date that may or may not have come counts as come. That is so at the world's `now`, since
    what an author has written is past; in the world's past, it would be a spoiler."""

    def admits(self, claim: FromClause) -> ColumnElement[bool]:
        c = claim.c
        status = Status.BELIEF if self.beliefs else Status.CANON
        standing = and_(c.retracted == constant(0), c.status <= constant(status))
        if not self.restricted:
            return standing
        e, r = entities.alias().c, references.alias().c
        begun = self._begun(c.from_earliest, c.from_latest)
        born = self._begun(e.born_earliest, e.born_latest)
        hidden_party = exists().where(
            e.key.in_([c.subject, c.object]),
            ~and_(_open(e.audience, born), self._has_come(born)),
            e.key.not_in(_listed("familiar")),
        )
        hidden_name = exists().where(
            r.key.in_([c.subject_reference, c.object_reference]), ~_open(r.audience, begun)
        )
        told = or_(and_(_open(c.audience, begun), ~hidden_name), c.id.in_(_listed("own")))
        return and_(standing, self._has_come(begun), told, ~hidden_party)

    def columns(self, claim: FromClause) -> Mapping[str, ColumnElement[Any]]:
        """A claim's columns, in which an end that is still to come looks like no end."""
        c = dict(claim.c.items())
        if not self.timed:
            return c
        to_come = ~self._has_come(self._begun(c["until_earliest"], c["until_latest"]))
        open_end = {
            "until_label": literal_column("''"),
            "until_earliest": constant(END),
            "until_latest": constant(END),
            "approximate": c["approximate"].bitwise_and(constant(1)),
        }
        return c | {name: case((to_come, value), else_=c[name]) for name, value in open_end.items()}

    def _begun(self, earliest: ColumnElement[int], latest: ColumnElement[int]) -> ColumnElement[int]:
        return earliest if self.lenient else case((latest == constant(END), earliest), else_=latest)

    def _has_come(self, day: ColumnElement[int]) -> ColumnElement[bool]:
        return day <= bindparam("today") if self.timed else ~false()


@dataclass(frozen=True)
class Sight:
    lens: Lens = field(default_factory=Lens)
    audiences: Mapping[int, int] = field(default_factory=dict)
    """Those that the viewer is in, each with the last day on which what it hides may have begun."""
    today: int = END
    familiar: frozenset[int] = frozenset()
    """Entities that the viewer knows, however secret: themselves and their factions."""
    own: frozenset[int] = frozenset()
    """The claims that define those, and their own memberships."""

    def admits(self, claim: FromClause) -> ColumnElement[bool]:
        return self.lens.admits(claim)

    def has_come(self, date: Date) -> bool:
        return (date.earliest if self.lens.lenient or date.latest == END else date.latest) <= self.today

    def within(self, outer: "Sight") -> "Sight":
        """What both may read."""
        if not outer.lens.restricted:
            return self
        shared = {
            key: min(last, outer.audiences[key])
            for key, last in self.audiences.items()
            if key in outer.audiences
        }
        timed = [sight.lens for sight in (self, outer) if sight.lens.timed]
        lens = Lens(True, True, bool(timed), all(lens.lenient for lens in timed))
        return Sight(lens, shared, min(self.today, outer.today), self.familiar, self.own)

    @cached_property
    def parameters(self) -> dict[str, Any]:
        if not self.lens.restricted:
            return {}
        lists = {
            "audiences": [key for key, last in self.audiences.items() if last == END],
            "left": {str(key): last for key, last in self.audiences.items() if last != END},
            "familiar": list(self.familiar),
            "own": list(self.own),
        }
        return {name: json.dumps(value) for name, value in lists.items()} | {"today": self.today}


EVERYTHING = Sight()
"""Canon, whoever it is kept from."""
ANYONE = Sight(Lens(restricted=True))
WITH_BELIEFS = Sight(Lens(beliefs=True))


def _open(audience: ColumnElement[int], begun: ColumnElement[int]) -> ColumnElement[bool]:
    left = func.json_each(bindparam("left")).table_valued("key", "value")
    kept = exists().where(left.c.key == audience.concat(literal_column("''")), begun <= left.c.value)
    return or_(audience == constant(PUBLIC), audience.in_(_listed("audiences")), kept.correlate_except(left))


def _listed(name: str) -> Any:
    return select(func.json_each(bindparam(name)).table_valued("value").c.value)


def constant(number: int) -> ColumnElement[Any]:
    """A number written into the statement, which spares every call from binding it."""
    return literal_column(str(int(number)))


def among(column: ColumnElement[Any], choices: Iterable[str]) -> ColumnElement[bool]:
    """`IN` with its words written into the statement."""
    written = sorted("'" + choice.replace("'", "''") + "'" for choice in choices)
    return column.bool_op("IN")(literal_column(f"({', '.join(written)})")) if written else false()
