"""What every reader of claims has: a session, a setting, and one viewer's sight."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import Any

from lore_engine.store.rows import ClaimRow
from lore_engine.store.session import Session
from lore_engine.store.sight import Sight
from lore_engine.store.statements import HEAD_ROWS, Statement, head_and_tail

_claim: Callable[[Any], ClaimRow] = partial(tuple.__new__, ClaimRow)


class Sighted:
    def __init__(self, session: Session, setting: str, sight: Sight) -> None:
        self._session = session
        self._setting = setting
        self._lens = sight.lens
        self._given = {"setting": setting, **sight.parameters}

    def _among(self, statement: Statement, keys: Collection[int]) -> Iterator[ClaimRow]:
        return map(_claim, self._session.among(statement, keys, **self._given))

    def _claims(self, statement: Statement, **parameters: Any) -> Iterator[ClaimRow]:
        return map(_claim, self._session.stream(statement, **self._given, **parameters))

    def _sorted(self, statement: Statement, **parameters: Any) -> Iterator[ClaimRow]:
        """For an order that no index gives. Most callers want a page, and need not wait for the whole sort."""
        head, tail = head_and_tail(statement)
        first = self._session.rows(head, **self._given, **parameters)
        yield from map(_claim, first)
        if len(first) == HEAD_ROWS:
            yield from self._claims(tail, **parameters)
