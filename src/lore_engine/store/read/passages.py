"""Reads passages and images, as one viewer may see them."""

from collections.abc import Collection, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from sqlalchemy import bindparam, exists, func, select

from lore_engine.model.claim import IMAGE, TYPE
from lore_engine.model.words import WORD
from lore_engine.store.dialects import WORDS, constant
from lore_engine.store.read.filtered import FilteredReader
from lore_engine.store.read.statements import (
    BY_WHOLE_NAME,
    Statement,
    mentioning,
    of_predicate,
    prebuilt,
    visible,
)
from lore_engine.store.rows import Binding, ClaimRow, Kind
from lore_engine.store.schema import (
    IS_VALUE,
    POSITION,
    citations,
    claims,
    mentions,
    pictures,
    references,
    sources,
    url_keys,
)
from lore_engine.store.session import KEYS
from lore_engine.store.visibility import VisibilityMode
from lore_engine.store.write.mentions import Mentions

_c, _m, _r = claims.c, mentions.c, references.c
_MENTIONED = (
    select(_m.claim, _r.entity)
    .join_from(mentions, references, _r.key == _m.reference)
    .where(_m.claim.in_(KEYS), BY_WHOLE_NAME, _r.binding.in_([Binding.BOUND.value, Binding.CONTESTED.value]))
    .distinct()
)

_WRITTEN = (
    select(_m.claim, _r.text, _r.entity, _r.binding)
    .join_from(mentions, references, _r.key == _m.reference)
    .where(_m.claim.in_(KEYS), BY_WHOLE_NAME)
)

_p = pictures.c
_BLOBS = select(_p.key, _p.blob).where(_p.key.in_(KEYS))
_REFERENCES = (
    select(_m.claim, _r.text, _r.entity)
    .join_from(mentions, references, _r.key == _m.reference)
    .where(_m.claim.in_(KEYS))
)
URL_KEY = select(url_keys.c.secret)


class Text(NamedTuple):
    """A passage or a value, with what it takes to rank it."""

    id: int
    owner: int
    audience: int
    value: str
    detail: str
    first_day: int
    last_day: int
    from_label: str
    until_label: str
    file: str
    position: int


class ProseReader(FilteredReader):
    """Reads passages, and the other texts that a search ranks."""

    def any(self) -> bool:
        """Whether the store has a passage, for anyone: a way to skip work, and no part of an answer."""
        return Mentions(self._session).any_passage()

    def of(self, owners: Collection[int]) -> Iterator[ClaimRow]:
        return self._among(_of(self._mode), owners)

    def mentioning(self, entity: int) -> Iterator[ClaimRow]:
        return self._claims(mentioning(self._mode, Kind.PASSAGE), entity=entity)

    def mentioned(self, claim_ids: Collection[int]) -> Iterator[tuple[int, int]]:
        """Returns (passage, entity) for each mention. A visible passage mentions only what is visible."""
        return self._session.among(_MENTIONED, claim_ids)

    def references(self, claim_ids: Collection[int]) -> Iterator[tuple[int, str, int, int]]:
        """Returns (passage, text, entity, binding) for each name and link in some passages."""
        return self._session.among(_WRITTEN, claim_ids)

    def texts(
        self,
        predicates: Iterable[str],
        fields: Iterable[tuple[str, str]] = (),
        owners: Collection[int] | None = None,
    ) -> Iterator[Text]:
        """Yields the values of some predicates, and of some fields, each given as (type, predicate)."""
        read = self._session.stream if owners is None else partial(self._session.among, keys=owners)
        for owner_type, predicate in (*(("", predicate) for predicate in predicates), *fields):
            statement = _texts(self._mode, bool(owner_type), owners is not None)
            yield from map(Text._make, read(statement, predicate=predicate, type=owner_type, **self._given))

    def values(self, claim_ids: Collection[int]) -> dict[int, str]:
        """Returns just the words of some texts, by id."""
        return dict(self._session.among(_values(self._mode), claim_ids, **self._given))

    def uses(self, word: str, once: bool = False) -> str:
        """A passage's id for each use of a word, with spaces between. Only `texts` tells which are visible.

        A phrase counts `once` in a passage, as do characters of an unspaced script, which are indexed one by one.
        """
        if once or len(WORD.findall(word)) > 1:
            return self._session.texts.holders(word)
        return self._session.texts.uses(word)

    def ids_with(self, word: str) -> list[int]:
        """The claims, visible or not, that hold a word in any of its forms. Passages are not among them."""
        return self._session.texts.holding(WORDS, word)


@prebuilt
def _of(mode: VisibilityMode) -> Statement:
    return visible(mode).where(_c.subject.in_(KEYS), IS_VALUE, _c.kind == constant(Kind.PASSAGE))


@prebuilt
def _values(mode: VisibilityMode) -> Statement:
    return select(_c.id, _c.value).where(_c.id.in_(KEYS), mode.admits(claims))


@prebuilt
def _texts(mode: VisibilityMode, of_type: bool, by_keys: bool) -> Statement:
    seen = mode.columns(claims)
    days = (_c.from_earliest, seen["until_latest"], _c.from_label, seen["until_label"])
    cited = claims.outerjoin(citations, citations.c.claim == _c.id).outerjoin(
        sources, sources.c.key == citations.c.source
    )
    place = (func.coalesce(sources.c.file, ""), func.coalesce(POSITION, 0))
    columns = select(_c.id, _c.subject, _c.audience, _c.value, _c.detail, *days, *place)
    statement = columns.select_from(cited).where(
        of_predicate(_c.subject if by_keys else None),
        IS_VALUE,
        _c.setting == bindparam("setting"),
        mode.admits(claims),
    )
    typing = claims.alias()
    typed = exists().where(
        typing.c.subject == _c.subject,
        typing.c.object.is_(None),
        typing.c.predicate.concat("") == TYPE,
        typing.c.value == bindparam("type"),
        mode.admits(typing),
    )
    return statement.where(typed) if of_type else statement


class ImageReader(FilteredReader):
    """Reads image claims, and finds their blobs."""

    def all(self) -> Iterator[ClaimRow]:
        return self._claims(_all(self._mode))

    def mentioning(self, entity: int) -> Iterator[ClaimRow]:
        return self._claims(mentioning(self._mode, Kind.IMAGE), entity=entity)

    def bindings(self, claim_ids: Collection[int]) -> dict[tuple[int, str], int]:
        """The entity that each reference of these images is bound to."""
        return {(claim, text): entity for claim, text, entity in self._session.among(_REFERENCES, claim_ids)}

    def blobs(self, file_keys: Collection[int]) -> dict[int, str]:
        return dict(self._session.among(_BLOBS, file_keys))

    def url_key(self) -> str | None:
        """Returns the key that signs picture URLs, or None until the first picture is stored."""
        key: str | None = self._session.scalar(URL_KEY)
        return key


@prebuilt
def _all(mode: VisibilityMode) -> Statement:
    return visible(mode).where(_c.predicate == IMAGE, _c.setting == bindparam("setting"))
