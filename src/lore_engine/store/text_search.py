"""Keeps the text indexes up to date. Passages have their own, or they would swamp a search of names and values."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from sqlalchemy import and_, bindparam, func, literal, or_, select

from lore_engine.model.claim import ALIAS, HEADING, NAME, TYPE
from lore_engine.store.dialects import HOLDING_TRIGRAMS, PASSAGE_WORDS, WORDS, constant, indexable, qualifiers
from lore_engine.store.rows import Kind, read_detail
from lore_engine.store.schema import claims
from lore_engine.store.session import KEYS, Session

_c = claims.c
_SAID = and_(_c.kind.between(Kind.PROPERTY, Kind.IMAGE), _c.kind != Kind.PASSAGE)
_NAMING = and_(_c.kind == Kind.IDENTITY, _c.predicate.in_((NAME, ALIAS)))
_HEADED = func.coalesce(qualifiers(_c.detail, literal(HEADING)), "").concat(" ").concat(_c.value)
_TEXTS = {
    WORDS: select(_c.id, indexable(_c.value)).where(or_(_SAID, _NAMING)),
    PASSAGE_WORDS: select(_c.id, indexable(_HEADED)).where(_c.kind == Kind.PASSAGE),
}
_IS_NEW = _c.id.between(bindparam("first"), bindparam("last"))
_NEW = {index: texts.where(_IS_NEW) for index, texts in _TEXTS.items()}
_AMONG = {index: texts.where(_c.id.in_(KEYS)) for index, texts in _TEXTS.items()}

_LETTERS = 3

IS_SEARCHED = or_(_c.kind == constant(Kind.IDENTITY), _c.kind == constant(Kind.OBSERVATION))
HAS_TRIGRAMS = _c.id.in_(HOLDING_TRIGRAMS)
TEXT = (_c.predicate, _c.value, _c.detail)
"""What `searched_text` takes."""

_ALL = select(_c.id, *TEXT).where(IS_SEARCHED)
_BETWEEN = _ALL.where(_c.id.between(bindparam("first"), bindparam("last")))
_SOME = _ALL.where(_c.id.in_(KEYS))


def add_words(session: Session, first_id: int, last_id: int) -> None:
    for index, texts in _NEW.items():
        session.texts.add_words(index, texts, first=first_id, last=last_id)


def rebuild_words(session: Session) -> None:
    """Indexes every text again, since a text can be removed only by the words that it was indexed under."""
    for index, texts in _TEXTS.items():
        session.texts.empty_words(index)
        session.texts.add_words(index, texts)


def forget_words(session: Session, claim_ids: Collection[int]) -> None:
    for index, texts in _AMONG.items():
        session.texts.forget_words(index, texts, claim_ids)


def searched_text(predicate: str, value: str, detail: str) -> str:
    return ((predicate == TYPE and read_detail(detail).verbatim) or value).lower()


class Substrings:
    """A trigram index of names, types and observations, for finding text within words.

    It would slow a large ingest, so a store has none until the memory tools are first used on it.
    """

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
