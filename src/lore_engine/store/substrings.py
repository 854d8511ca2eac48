"""An index of every three letters in names, types and observations, for finding text within words.

It would slow a large ingest, so a store has none until the memory tools are first used on it.
"""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from sqlalchemy import bindparam, or_, select

from lore_engine.model.claim import TYPE
from lore_engine.store.idioms import HOLDING_TRIGRAMS
from lore_engine.store.rows import Kind, read_detail
from lore_engine.store.schema import claims
from lore_engine.store.session import KEYS, Session
from lore_engine.store.sight import constant

_LETTERS = 3

_c = claims.c

IS_SEARCHED = or_(_c.kind == constant(Kind.IDENTITY), _c.kind == constant(Kind.OBSERVATION))
HAS_TRIGRAMS = _c.id.in_(HOLDING_TRIGRAMS)
TEXT = (_c.predicate, _c.value, _c.detail)
"""What `searched_text` takes."""

_ALL = select(_c.id, *TEXT).where(IS_SEARCHED)
_BETWEEN = _ALL.where(_c.id.between(bindparam("first"), bindparam("last")))
_SOME = _ALL.where(_c.id.in_(KEYS))


def searched_text(predicate: str, value: str, detail: str) -> str:
    return ((predicate == TYPE and read_detail(detail).verbatim) or value).lower()


class Substrings:
    def __init__(self, session: Session) -> None:
        self._session, self._index = session, session.texts

    def is_kept(self) -> bool:
        return self._index.has_substrings()

    def trigrams(self, text: str) -> str:
        """A query for whatever may hold this lower-case text. Empty if it cannot be looked up."""
        return self._index.trigrams(_indexable(text)) if len(text) >= _LETTERS and self.is_kept() else ""

    def start(self) -> None:
        if not self.is_kept():
            self._index.start_substrings(_entries(self._session.stream(_ALL)))

    def add(self, first_id: int, last_id: int) -> None:
        if self.is_kept():
            self._index.add_substrings(_entries(self._session.rows(_BETWEEN, first=first_id, last=last_id)))

    def forget(self, claim_ids: Collection[int]) -> None:
        if self.is_kept():
            self._index.forget_substrings(_entries(self._session.among(_SOME, claim_ids)))


def _entries(rows: Iterable[Any]) -> Iterator[tuple[int, str]]:
    return ((claim_id, _indexable(searched_text(*said))) for claim_id, *said in rows)


def _indexable(text: str) -> str:
    return text.replace("\0", " ")
