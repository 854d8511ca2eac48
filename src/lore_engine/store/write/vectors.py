"""The cache of the vectors of texts, kept under the model that made them."""

from collections.abc import Collection, Iterator, Mapping

from sqlalchemy import bindparam, delete, func, null, select

from lore_engine.model.names import key_of
from lore_engine.store.schema import vectors
from lore_engine.store.session import KEYS, Session

_v = vectors.c
_OF_MODEL = _v.model == bindparam("model")
_SIZE = select(func.length(_v.vector)).where(_OF_MODEL).limit(1)
_DIGESTS = select(_v.digest).where(_OF_MODEL)
_EVERY_DIGEST = select(_v.digest)
# Adding 0 keeps the planner off the model's index, so only the new rows are read.
_NEW = select(_v.id, _v.digest).where(_v.id > bindparam("last"), _v.model + 0 == bindparam("model"))
_DIGESTS_AFTER = _NEW.add_columns(null()).order_by(_v.id)
_AFTER = _NEW.add_columns(_v.vector).order_by(_v.id)
_STORED = _DIGESTS.where(_v.digest.in_(KEYS))
_FORGET = delete(vectors).where(_v.digest.in_(KEYS))


class Vectors:
    """Reads and writes one model's vectors, by the digest of their text."""

    def __init__(self, session: Session, model: str) -> None:
        self._session = session
        self._model = key_of("model", model)
        self.compares = session.vectors is not None
        """Whether it has `nearest`."""

    def size(self) -> int:
        """The bytes in each of this model's vectors; 0 while it has none."""
        return self._session.scalar(_SIZE, model=self._model) or 0

    def digests(self) -> set[int]:
        return {digest for (digest,) in self._session.rows(_DIGESTS, model=self._model)}

    def after(self, last: int) -> Iterator[tuple[int, int, bytes | None]]:
        """The id, digest and bytes of each that was added after this one. No bytes, if the store compares them."""
        return self._session.stream(_DIGESTS_AFTER if self.compares else _AFTER, last=last, model=self._model)

    def nearest(self, query: bytes, digests: Collection[int], most: int, exact: bool) -> dict[int, float]:
        assert self._session.vectors
        return self._session.vectors.nearest(self._model, query, digests, most, exact)

    def add(self, by_digest: Mapping[int, bytes]) -> None:
        stored = {digest for (digest,) in self._session.among(_STORED, by_digest, model=self._model)}
        new = {digest: vector for digest, vector in by_digest.items() if digest not in stored}
        self._session.insert(vectors, ("digest", "vector"), new.items(), model=self._model)
        if new and self._session.vectors:
            self._session.vectors.add(self._model, new)

    def unwanted(self, wanted: Collection[int]) -> set[int]:
        """The digests, under any model, of texts that are gone."""
        return {digest for (digest,) in self._session.rows(_EVERY_DIGEST) if digest not in wanted}

    def forget(self, digests: Collection[int]) -> None:
        self._session.run_among(_FORGET, digests)
