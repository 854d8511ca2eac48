"""The vectors of texts, under the model that made them. They are a cache, which says nothing by itself."""

from collections.abc import Collection, Iterator, Mapping

from sqlalchemy import bindparam, delete, func, insert, select

from lore_engine.model.names import key_of
from lore_engine.store.schema import vectors
from lore_engine.store.session import KEYS, Session

_v = vectors.c
_OF_MODEL = _v.model == bindparam("model")
_SIZE = select(func.length(_v.vector)).where(_OF_MODEL).limit(1)
_DIGESTS = select(_v.digest).where(_OF_MODEL)
_EVERY_DIGEST = select(_v.digest)
# Adding 0 keeps the planner off the model's index, so only the new rows are read.
_AFTER = (
    select(_v.id, _v.digest, _v.vector)
    .where(_v.id > bindparam("last"), _v.model + 0 == bindparam("model"))
    .order_by(_v.id)
)
_ADD = insert(vectors).prefix_with("OR IGNORE")
_FORGET = delete(vectors).where(_v.digest.in_(KEYS))


class Vectors:
    def __init__(self, session: Session, model: str) -> None:
        self._session = session
        self._model = key_of("model", model)

    def size(self) -> int:
        """The bytes in each of this model's vectors; 0 while it has none."""
        return self._session.scalar(_SIZE, model=self._model) or 0

    def digests(self) -> set[int]:
        return {digest for (digest,) in self._session.rows(_DIGESTS, model=self._model)}

    def after(self, last: int) -> Iterator[tuple[int, int, bytes]]:
        """The id, digest and bytes of each that was added after the one with this id."""
        return self._session.stream(_AFTER, last=last, model=self._model)

    def add(self, by_digest: Mapping[int, bytes]) -> None:
        rows = [{"model": self._model, "digest": key, "vector": one} for key, one in by_digest.items()]
        self._session.run_for_each(_ADD, rows)

    def unwanted(self, wanted: Collection[int]) -> set[int]:
        """The digests, under any model, of texts that are gone."""
        return {digest for (digest,) in self._session.rows(_EVERY_DIGEST) if digest not in wanted}

    def forget(self, digests: Collection[int]) -> None:
        self._session.run_among(_FORGET, digests)
