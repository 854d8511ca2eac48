"""Writing whom each passage or image links to or names."""

from collections.abc import Collection, Iterator, Sequence

from sqlalchemy import bindparam, delete, select

from lore_engine.model.claim import ALIAS, IMAGE, NAME, PASSAGE
from lore_engine.store.idioms import PASSAGE_WORDS
from lore_engine.store.schema import claims, mentions
from lore_engine.store.session import KEYS, Session
from lore_engine.store.sight import EVERYTHING, among
from lore_engine.store.statements import WITH_WORDS

_UNREAD = 0
"""The reference of a passage whose mentions are still to be found. It is bound to nothing, and so hides it."""

_MENTIONING = (PASSAGE, IMAGE)

_c, _m = claims.c, mentions.c
_PASSAGES = select(_c.id).where(among(_c.predicate, _MENTIONING))
_ANY = _PASSAGES.limit(1)
_IMAGES_WITH_WORDS = select(_c.id).where(WITH_WORDS, _c.predicate.concat("") == IMAGE)
_UNREAD_ONES = select(_m.claim).where(_m.reference == _UNREAD)
_TEXTS = select(_c.id, _c.setting, _c.predicate, _c.value, _c.detail).where(_c.id.in_(KEYS))
_NAMES = select(_c.value).where(
    among(_c.predicate, (NAME, ALIAS)), _c.setting == bindparam("setting"), EVERYTHING.admits(claims)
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
        """Images too."""
        texts, phrase = self._session.texts, " ".join(words)
        images = self._session.rows(_IMAGES_WITH_WORDS, phrase=texts.phrase([phrase]))
        return {*texts.holding(PASSAGE_WORDS, phrase), *(claim for (claim,) in images)}

    def unread(self) -> set[int]:
        return {claim for (claim,) in self._session.rows(_UNREAD_ONES)}

    def texts(self, claim_ids: Collection[int]) -> Iterator[tuple[int, str, str, str, str]]:
        """The id, setting, predicate, text and detail of each."""
        return self._session.among(_TEXTS, claim_ids)

    def names(self, setting: str) -> list[str]:
        return [name for (name,) in self._session.rows(_NAMES, setting=setting)]

    def add_unread(self, claim_ids: Collection[int]) -> None:
        self.add([(claim, _UNREAD) for claim in claim_ids])

    def add(self, pairs: Collection[tuple[int, int]]) -> None:
        self._session.insert(mentions, ("claim", "reference"), pairs)

    def forget(self, claim_ids: Collection[int]) -> None:
        self._session.run_among(_FORGET, claim_ids)
