"""What one viewer may read, as a condition on claims."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, FromClause, and_, false, literal_column

from lore_engine.model.claim import Status


@dataclass(frozen=True)
class Sight:
    def admits(self, claim: FromClause) -> ColumnElement[bool]:
        return and_(claim.c.retracted == constant(0), claim.c.status == constant(Status.CANON))


EVERYTHING = Sight()


def constant(number: int) -> ColumnElement[Any]:
    """A number written into the statement, which spares every call from binding it."""
    return literal_column(str(int(number)))


def among(column: ColumnElement[Any], choices: Iterable[int] | Iterable[str]) -> ColumnElement[bool]:
    """`IN` with its list written into the statement; a list of parameters is expanded on every call."""
    written = [
        "'" + choice.replace("'", "''") + "'" if isinstance(choice, str) else str(int(choice))
        for choice in choices
    ]
    return column.bool_op("IN")(literal_column(f"({', '.join(sorted(written))})")) if written else false()
