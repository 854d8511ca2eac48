"""An index of every three letters in names, types and observations, for finding text within words.

It would slow a large ingest, so a store has none until the memory tools are first used on it.
"""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from sqlalchemy import bindparam, column, or_, select, table

from lore_engine.model.claim import TYPE
from lore_engine.store.rows import Kind, read_detail
from lore_engine.store.schema import claims
from lore_engine.store.session import KEYS, Session
from lore_engine.store.sight import constant

_LETTERS = 3
_MOST_TRIGRAMS = 12

# Text is put in lower case beforehand, since SQLite's idea of case is not that of other programs.
_CREATE = (
    "CREATE VIRTUAL TABLE substrings USING "
    "fts5(text, content='', detail=none, columnsize=0, tokenize='trigram case_sensitive 1')"
)
# With small pages, a search skips through a common trigram's rows three times as fast.
_SMALL_PAGES = "INSERT INTO substrings (substrings, rank) VALUES ('pgsz', 200)"
_EXISTS = "SELECT 1 FROM sqlite_master WHERE name = 'substrings'"
_ADD = "INSERT INTO substrings (rowid, text) VALUES (?, ?)"
_COMPACT = "INSERT INTO substrings (substrings) VALUES ('optimize')"
_FORGET = "INSERT INTO substrings (substrings, rowid, text) VALUES ('delete', ?, ?)"

_c = claims.c
_substrings = table("substrings", column("rowid"), column("substrings"))

IS_SEARCHED = or_(_c.kind == constant(Kind.IDENTITY), _c.kind == constant(Kind.OBSERVATION))
HAS_TRIGRAMS = _c.id.in_(
    select(_substrings.c.rowid).where(_substrings.c.substrings.match(bindparam("trigrams")))
)
TEXT = (_c.predicate, _c.value, _c.detail)
"""What `searched_text` takes."""

_ALL = select(_c.id, *TEXT).where(IS_SEARCHED)
_BETWEEN = _ALL.where(_c.id.between(bindparam("first"), bindparam("last")))
_AMONG = _ALL.where(_c.id.in_(KEYS))


def searched_text(predicate: str, value: str, detail: str) -> str:
    return ((predicate == TYPE and read_detail(detail).verbatim) or value).lower()


def trigrams(text: str) -> str:
    """A query for whatever may hold this lower-case text. Empty if it is too short to look up."""
    text = _indexable(text)
    # Each costs time, and neighbours tell much the same. The end of a text usually tells the most.
    starts = range(len(text) - _LETTERS, -1, -max(2, len(text) // _MOST_TRIGRAMS))
    return " ".join('"' + text[at : at + _LETTERS].replace('"', '""') + '"' for at in starts)


class Substrings:
    def __init__(self, session: Session) -> None:
        self._session = session

    def is_kept(self) -> bool:
        return bool(self._session.driver.execute(_EXISTS).fetchall())

    def start(self) -> None:
        if not self.is_kept():
            self._session.driver.execute(_CREATE)
            self._session.driver.execute(_SMALL_PAGES)
            self._session.driver.executemany(_ADD, _entries(self._session.stream(_ALL)))
            self._session.driver.execute(_COMPACT)

    def add(self, first_id: int, last_id: int) -> None:
        if self.is_kept():
            rows = self._session.rows(_BETWEEN, first=first_id, last=last_id)
            self._session.driver.executemany(_ADD, _entries(rows))

    def forget(self, claim_ids: Collection[int]) -> None:
        if self.is_kept():
            self._session.driver.executemany(_FORGET, _entries(self._session.among(_AMONG, claim_ids)))


def _entries(rows: Iterable[Any]) -> Iterator[tuple[int, str]]:
    return ((claim_id, _indexable(searched_text(*said))) for claim_id, *said in rows)


def _indexable(text: str) -> str:
    return text.replace("\0", " ")
