"""Writing whom each passage links to or names."""

from collections.abc import Collection, Iterator, Sequence

from sqlalchemy import bindparam, delete, select

from lore_engine.model.claim import PASSAGE
from lore_engine.store.passage_words import PassageWords
from lore_engine.store.schema import claims, mentions
from lore_engine.store.session import KEYS, Session

_UNREAD = 0
"""The reference of a passage whose mentions are still to be found. It is bound to nothing, and so hides it."""

_c, _m = claims.c, mentions.c
_PASSAGES = select(_c.id).where(_c.predicate == PASSAGE)
_ANY = _PASSAGES.limit(1)
_UNREAD_ONES = select(_m.claim).where(_m.reference == _UNREAD)
_TEXTS = select(_c.id, _c.value, _c.detail).where(
    _c.id.in_(KEYS), _c.setting.concat("") == bindparam("setting")
)
_FORGET = delete(mentions).where(_m.claim.in_(KEYS))


class MentionWriter:
    def __init__(self, session: Session) -> None:
        self._session = session

    def any_passage(self) -> bool:
        return self._session.scalar(_ANY) is not None

    def every_passage(self) -> set[int]:
        return {claim for (claim,) in self._session.rows(_PASSAGES)}

    def passages_with(self, words: Sequence[str]) -> set[int]:
        return PassageWords(self._session).holding(" ".join(words))

    def unread(self) -> set[int]:
        return {claim for (claim,) in self._session.rows(_UNREAD_ONES)}

    def texts(self, setting: str, claim_ids: Collection[int]) -> Iterator[tuple[int, str, str]]:
        """The id, text and detail of those that are in a setting."""
        return self._session.among(_TEXTS, claim_ids, setting=setting)

    def add_unread(self, claim_ids: Collection[int]) -> None:
        self.add([(claim, _UNREAD) for claim in claim_ids])

    def add(self, pairs: Collection[tuple[int, int]]) -> None:
        self._session.insert(mentions, ("claim", "reference"), pairs)

    def forget(self, claim_ids: Collection[int]) -> None:
        self._session.run_among(_FORGET, claim_ids)
