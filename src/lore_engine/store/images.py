"""Reading images as one viewer may see them."""

from collections.abc import Collection, Iterator

from sqlalchemy import bindparam, select

from lore_engine.model.claim import IMAGE
from lore_engine.store.rows import ClaimRow, Kind
from lore_engine.store.schema import claims, mentions, pictures, references, url_keys
from lore_engine.store.session import KEYS
from lore_engine.store.sight import Lens
from lore_engine.store.sighted import Sighted
from lore_engine.store.statements import Statement, mentioning, prebuilt, visible

_c, _m, _r = claims.c, mentions.c, references.c
_p = pictures.c
_BLOBS = select(_p.key, _p.blob).where(_p.key.in_(KEYS))
_REFERENCES = (
    select(_m.claim, _r.text, _r.entity)
    .join_from(mentions, references, _r.key == _m.reference)
    .where(_m.claim.in_(KEYS))
)
URL_KEY = select(url_keys.c.secret)


class ImageReader(Sighted):
    def all(self) -> Iterator[ClaimRow]:
        return self._claims(_all(self._lens))

    def mentioning(self, entity: int) -> Iterator[ClaimRow]:
        return self._claims(mentioning(self._lens, Kind.IMAGE), entity=entity)

    def bindings(self, claim_ids: Collection[int]) -> dict[tuple[int, str], int]:
        """The entity that each reference of these images is bound to."""
        return {(claim, text): entity for claim, text, entity in self._session.among(_REFERENCES, claim_ids)}

    def blobs(self, file_keys: Collection[int]) -> dict[int, str]:
        return dict(self._session.among(_BLOBS, file_keys))

    def url_key(self) -> str | None:
        """None until the first picture is stored."""
        key: str | None = self._session.scalar(URL_KEY)
        return key


@prebuilt
def _all(lens: Lens) -> Statement:
    return visible(lens).where(_c.predicate == IMAGE, _c.setting == bindparam("setting"))
