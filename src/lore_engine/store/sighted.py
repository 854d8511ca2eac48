"""What every reader of claims has: a session, a setting, and one viewer's sight."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property, partial
from typing import Any

from lore_engine.store.rows import ClaimRow, Kind, read_detail
from lore_engine.store.session import Session
from lore_engine.store.sight import Sight
from lore_engine.store.statements import HEAD_ROWS, Statement, head_and_tail, withheld_fields

_claim: Callable[[Any], ClaimRow] = partial(tuple.__new__, ClaimRow)


class Sighted:
    def __init__(self, session: Session, setting: str, sight: Sight) -> None:
        self._session = session
        self._setting = setting
        self._lens = sight.lens
        self._given = {"setting": setting, **sight.parameters}

    @cached_property
    def withheld_fields(self) -> dict[int, set[str]]:
        """By claim, the qualifiers and log fields that name something which this viewer may not know."""
        fields: dict[int, set[str]] = {}
        if self._lens.restricted:
            for claim, field in self._session.rows(withheld_fields(self._lens), **self._given):
                fields.setdefault(claim, set()).add(field)
        return fields

    def _as_claims(self, stored: Iterable[Any]) -> Iterator[ClaimRow]:
        rows = map(_claim, stored)
        return map(self._redacted, rows) if self._lens.restricted else rows

    def _redacted(self, row: ClaimRow) -> ClaimRow:
        if row.kind >= Kind.PASSAGE or '"qualifiers"' not in row.detail or row.id not in self.withheld_fields:
            return row
        detail = read_detail(row.detail)
        kept = tuple(pair for pair in detail.qualifiers if pair[0] not in self.withheld_fields[row.id])
        return row._replace(detail=detail._replace(qualifiers=kept).as_text())

    def _among(self, statement: Statement, keys: Collection[int]) -> Iterator[ClaimRow]:
        return self._as_claims(self._session.among(statement, keys, **self._given))

    def _claims(self, statement: Statement, **parameters: Any) -> Iterator[ClaimRow]:
        return self._as_claims(self._session.stream(statement, **self._given, **parameters))

    def _sorted(self, statement: Statement, **parameters: Any) -> Iterator[ClaimRow]:
        """For an order that no index gives. Most callers want a page, and need not wait for the whole sort."""
        head, tail = head_and_tail(statement)
        first = self._session.rows(head, **self._given, **parameters)
        yield from self._as_claims(first)
        if len(first) == HEAD_ROWS:
            yield from self._claims(tail, **parameters)
