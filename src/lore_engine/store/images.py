"""Reading images as one viewer may see them, and keeping track of their files."""

import secrets
from collections.abc import Collection, Iterator
from typing import NamedTuple

from sqlalchemy import bindparam, delete, select

from lore_engine.model.claim import IMAGE, ITEMS_PER_LINE
from lore_engine.model.image import Image
from lore_engine.store.rows import Binding, ClaimRow, read_detail
from lore_engine.store.schema import citations, claims, mentions, pictures, references, sources, url_keys
from lore_engine.store.session import KEYS, Session
from lore_engine.store.sight import Lens, Sight
from lore_engine.store.statements import Statement, prebuilt, visible

_c, _m, _r, _p = claims.c, mentions.c, references.c, pictures.c
_BLOBS = select(_p.key, _p.blob).where(_p.key.in_(KEYS))
_REFERENCES = (
    select(_m.claim, _r.text, _r.entity)
    .join_from(mentions, references, _r.key == _m.reference)
    .where(_m.claim.in_(KEYS))
)
_URL_KEY = select(url_keys.c.secret)
_STATED = (
    select(_c.id, _c.detail, sources.c.name, sources.c.file, citations.c.position)
    .join_from(claims, citations, citations.c.claim == _c.id)
    .join(sources, sources.c.key == citations.c.source)
    .where(_c.predicate == IMAGE, _c.id > bindparam("after"), _c.retracted == 0)
    .order_by(sources.c.file, citations.c.position)
)
_UNBOUND = select(_m.claim, _r.text, _r.binding).where(
    _c.predicate == IMAGE,
    _m.claim == _c.id,
    _r.key == _m.reference,
    _r.binding.in_([Binding.PLACEHOLDER.value, Binding.AMBIGUOUS.value]),
)
_PICTURES = select(pictures)
_PICTURE = _PICTURES.where(_p.key == bindparam("file_key"))
_FORGET = delete(pictures).where(_p.key.in_(KEYS))


class PictureRow(NamedTuple):
    key: int
    blob: str
    file: str
    """Its path within the world; empty if it has gone, and only its blob is left."""
    stamp: str


class Stated(NamedTuple):
    """An image, and where it is stated."""

    claim: int
    image: Image
    source: str
    file: str
    line: int


class ImageReader:
    def __init__(self, session: Session, setting: str, sight: Sight) -> None:
        self._session = session
        self._lens = sight.lens
        self._given = {"setting": setting, **sight.parameters}

    def all(self) -> Iterator[ClaimRow]:
        return map(ClaimRow._make, self._session.stream(_all(self._lens), **self._given))

    def mentioning(self, entity: int) -> Iterator[ClaimRow]:
        statement = _mentioning(self._lens)
        return map(ClaimRow._make, self._session.stream(statement, entity=entity, **self._given))

    def bindings(self, claim_ids: Collection[int]) -> dict[tuple[int, str], int]:
        """The entity that each reference of these images is bound to."""
        return {(claim, text): entity for claim, text, entity in self._session.among(_REFERENCES, claim_ids)}

    def blobs(self, file_keys: Collection[int]) -> dict[int, str]:
        return dict(self._session.among(_BLOBS, file_keys))

    def url_key(self) -> str | None:
        """None until the first picture is stored."""
        key: str | None = self._session.scalar(_URL_KEY)
        return key


class PictureWriter:
    def __init__(self, session: Session) -> None:
        self._session = session

    def stated(self, after: int = 0) -> list[Stated]:
        """The images whose claims came after the one with this id."""
        return [
            Stated(
                claim, Image.stored(read_detail(detail).qualifiers), source, file, position // ITEMS_PER_LINE
            )
            for claim, detail, source, file, position in self._session.rows(_STATED, after=after)
        ]

    def unbound(self) -> dict[tuple[int, str], int]:
        """The kind of binding of each reference that means no one entity, by its image and its text."""
        return {(claim, text): binding for claim, text, binding in self._session.rows(_UNBOUND)}

    def all(self) -> list[PictureRow]:
        return list(map(PictureRow._make, self._session.rows(_PICTURES)))

    def get(self, key: int) -> PictureRow | None:
        return next(map(PictureRow._make, self._session.rows(_PICTURE, file_key=key)), None)

    def put(self, row: PictureRow) -> None:
        self.forget([row.key])
        self._session.insert(pictures, PictureRow._fields, [row])
        if self._session.scalar(_URL_KEY) is None:
            self._session.insert(url_keys, ("id", "secret"), [(1, secrets.token_hex(32))])

    def forget(self, keys: Collection[int]) -> None:
        self._session.run_among(_FORGET, keys)


@prebuilt
def _all(lens: Lens) -> Statement:
    return visible(lens).where(_c.predicate == IMAGE, _c.setting == bindparam("setting"))


@prebuilt
def _mentioning(lens: Lens) -> Statement:
    mentioning = select(_m.claim).where(_m.reference == _r.key, _r.entity == bindparam("entity"))
    return visible(lens).where(_c.id.in_(mentioning), _c.predicate.concat("") == IMAGE)
