"""Keeping track of the files that images refer to."""

import secrets
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import bindparam, delete, select

from lore_engine.model.claim import IMAGE, ITEMS_PER_LINE
from lore_engine.model.image import Image
from lore_engine.store.read.passages import URL_KEY
from lore_engine.store.rows import Binding, read_detail
from lore_engine.store.schema import (
    POSITION,
    citations,
    claims,
    mentions,
    pictures,
    references,
    sources,
    url_keys,
)
from lore_engine.store.session import KEYS, Session

_c, _m, _r, _p = claims.c, mentions.c, references.c, pictures.c
_STATED = (
    select(_c.id, _c.detail, sources.c.name, sources.c.file, POSITION)
    .join_from(claims, citations, citations.c.claim == _c.id)
    .join(sources, sources.c.key == citations.c.source)
    .where(_c.predicate == IMAGE, _c.id > bindparam("after"), _c.retracted == 0)
    .order_by(sources.c.file, POSITION)
)
_UNBOUND = select(_m.claim, _r.text, _r.binding).where(
    _c.predicate == IMAGE,
    _m.claim == _c.id,
    _r.key == _m.reference,
    _m.part == 0,
    _r.binding.in_([Binding.PLACEHOLDER.value, Binding.AMBIGUOUS.value]),
)
_PICTURES = select(pictures)
_PICTURE = _PICTURES.where(_p.key == bindparam("file_key"))
_FORGET = delete(pictures).where(_p.key.in_(KEYS))


class PictureRow(NamedTuple):
    """A row of `schema.pictures`."""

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


class PictureWriter:
    """Reads and writes the `pictures` table, and lists the images that claims state."""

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
        if self.url_key() is None:
            self._session.insert(url_keys, ("id", "secret"), [(1, secrets.token_hex(32))])

    def url_key(self) -> str | None:
        key: str | None = self._session.scalar(URL_KEY)
        return key

    def copy_in(self, rows: Collection[PictureRow], url_key: str | None) -> None:
        """Fills an empty table with another store's pictures, and takes its key so that it honours their URLs."""
        self._session.insert(pictures, PictureRow._fields, rows)
        self._session.insert(url_keys, ("id", "secret"), [(1, url_key)] if url_key else [])

    def forget(self, keys: Collection[int]) -> None:
        self._session.run_among(_FORGET, keys)
