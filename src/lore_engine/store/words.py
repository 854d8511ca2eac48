"""Keeping the indexes of words. Passages have their own, or they would swamp a search of names and values."""

from collections.abc import Collection

from sqlalchemy import and_, bindparam, func, literal, or_, select

from lore_engine.model.claim import ALIAS, NAME
from lore_engine.model.passage import HEADING
from lore_engine.store.idioms import PASSAGE_WORDS, WORDS, indexable, qualifiers
from lore_engine.store.rows import Kind
from lore_engine.store.schema import claims
from lore_engine.store.session import KEYS, Session

_c = claims.c
_SAID = and_(_c.kind >= Kind.PROPERTY, _c.kind != Kind.PASSAGE)
_NAMING = and_(_c.kind == Kind.IDENTITY, _c.predicate.in_((NAME, ALIAS)))
_HEADED = func.coalesce(qualifiers(_c.detail, literal(HEADING)), "").concat(" ").concat(_c.value)
_TEXTS = {
    WORDS: select(_c.id, indexable(_c.value)).where(or_(_SAID, _NAMING)),
    PASSAGE_WORDS: select(_c.id, indexable(_HEADED)).where(_c.kind == Kind.PASSAGE),
}
_IS_NEW = _c.id.between(bindparam("first"), bindparam("last"))
_NEW = {index: texts.where(_IS_NEW) for index, texts in _TEXTS.items()}
_AMONG = {index: texts.where(_c.id.in_(KEYS)) for index, texts in _TEXTS.items()}


def add_words(session: Session, first_id: int, last_id: int) -> None:
    for index, texts in _NEW.items():
        session.texts.add_words(index, texts, first=first_id, last=last_id)


def rebuild_words(session: Session) -> None:
    """Indexes every text again. Forgetting a text takes the very words that it was indexed under."""
    for index, texts in _TEXTS.items():
        session.texts.empty_words(index)
        session.texts.add_words(index, texts)


def forget_words(session: Session, claim_ids: Collection[int]) -> None:
    for index, texts in _AMONG.items():
        session.texts.forget_words(index, texts, claim_ids)
