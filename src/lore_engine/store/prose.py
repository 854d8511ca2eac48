"""Reading passages, as one viewer may see them."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from lore_engine.model.claim import PASSAGE
from lore_engine.store.rows import Binding, ClaimRow, Kind
from lore_engine.store.schema import IS_VALUE, claims, mentions, references
from lore_engine.store.session import KEYS, Session
from lore_engine.store.sight import Lens, Sight, constant
from lore_engine.store.statements import MATCHING, Statement, phrase, prebuilt, visible

_c, _m, _r = claims.c, mentions.c, references.c
_OPENING = 80
_MENTIONED = (
    select(_m.claim, _r.entity)
    .join_from(mentions, references, _r.key == _m.reference)
    .where(_m.claim.in_(KEYS), _r.binding.in_([Binding.BOUND.value, Binding.CONTESTED.value]))
    .distinct()
)


class Outline(NamedTuple):
    """Enough of a passage to rank it. Outlines sort in an order that owes nothing to row ids."""

    owner: int
    length: int
    opening: str
    detail: str
    first_day: int
    last_day: int
    id: int


class ProseReader:
    def __init__(self, session: Session, setting: str, sight: Sight) -> None:
        self._session = session
        self._lens = sight.lens
        self._given = {"setting": setting, **sight.parameters}

    def of(self, owners: Collection[int]) -> Iterator[ClaimRow]:
        return map(ClaimRow._make, self._session.among(_of(self._lens), owners, **self._given))

    def mentioning(self, entity: int) -> Iterator[ClaimRow]:
        return map(
            ClaimRow._make, self._session.stream(_mentioning(self._lens), entity=entity, **self._given)
        )

    def mentioned(self, claim_ids: Collection[int]) -> Iterator[tuple[int, int]]:
        """Each passage with an entity that it mentions. A visible passage mentions only what is visible."""
        return self._session.among(_MENTIONED, claim_ids)

    def outlines(self) -> Iterator[Outline]:
        return map(Outline._make, self._session.stream(_outlines(self._lens), **self._given))

    def ids_with(self, word: str) -> list[int]:
        """All claims that hold a word, in any of its forms. Only `outlines` tells which are visible passages."""
        return [claim for (claim,) in self._session.rows(MATCHING, phrase=phrase([word]))]


@prebuilt
def _of(lens: Lens) -> Statement:
    return visible(lens).where(_c.subject.in_(KEYS), IS_VALUE, _c.kind == constant(Kind.PASSAGE))


@prebuilt
def _mentioning(lens: Lens) -> Statement:
    passages = select(_m.claim).where(_m.reference == _r.key, _r.entity == bindparam("entity"))
    return visible(lens).where(_c.id.in_(passages))


@prebuilt
def _outlines(lens: Lens) -> Statement:
    text = (func.length(_c.value), func.substr(_c.value, 1, _OPENING), _c.detail)
    days = (_c.from_earliest, lens.columns(claims)["until_latest"])
    return select(_c.subject, *text, *days, _c.id).where(
        _c.predicate == PASSAGE, _c.setting == bindparam("setting"), lens.admits(claims)
    )
