"""The cache of the vectors of texts, kept under the model that made them."""

from collections.abc import Collection, Iterator, Mapping

from sqlalchemy import bindparam, delete, func, null, select

from lore_engine.model.names import key_of
from lore_engine.model.semantic import Embedding
from lore_engine.store.schema import vectors
from lore_engine.store.session import KEYS, Session

_v = vectors.c
_OF_MODEL = _v.model == bindparam("model")
_SIZE = select(func.length(_v.vector)).where(_OF_MODEL).limit(1)
_DIGESTS = select(_v.digest).where(_OF_MODEL, _v.digest.in_(KEYS))
_EVERY_DIGEST = select(_v.digest)
# Adding 0 keeps the planner off the model's index, so only the new rows are read.
_NEW = select(_v.id, _v.digest).where(_v.id > bindparam("last"), _v.model + 0 == bindparam("model"))
_DIGESTS_AFTER = _NEW.add_columns(null()).order_by(_v.id)
_AFTER = _NEW.add_columns(_v.vector).order_by(_v.id)
_PACKED = select(_v.digest, _v.vector).where(_OF_MODEL, _v.digest.in_(KEYS))
_FORGET = delete(vectors).where(_v.digest.in_(KEYS))
_FORGET_OF_MODEL = _FORGET.where(_OF_MODEL)


class Vectors:
    """Reads and writes one model's vectors, by the digest of their text."""

    def __init__(self, session: Session, model: str) -> None:
        self._session = session
        self._model = key_of("model", model)
        # Windows are filed as another model's, since they are read only for a few texts and never indexed.
        self._windows = key_of("windows", model)
        self.compares = session.vectors is not None
        """Whether it has `nearest`."""

    def size(self) -> int:
        """The bytes in each of this model's vectors; 0 while it has none."""
        return self._session.scalar(_SIZE, model=self._model) or 0

    def with_vectors(self, digests: Collection[int]) -> set[int]:
        return {digest for (digest,) in self._session.among(_DIGESTS, digests, model=self._model)}

    def with_windows(self, digests: Collection[int]) -> set[int]:
        return {digest for (digest,) in self._session.among(_DIGESTS, digests, model=self._windows)}

    def finest(self, digests: Collection[int]) -> dict[int, Embedding]:
        """The windows of some texts, and the vector of each that has none."""
        windows = dict(self._session.among(_PACKED, digests, model=self._windows))
        rest = self._session.among(_PACKED, set(digests) - windows.keys(), model=self._model)
        found = {digest: Embedding(b"", packed) for digest, packed in windows.items()}
        return found | {digest: Embedding(packed) for digest, packed in rest}

    def after(self, last: int) -> Iterator[tuple[int, int, bytes | None]]:
        """The id, digest and bytes of each that was added after this one. No bytes, if the store compares them."""
        return self._session.stream(_DIGESTS_AFTER if self.compares else _AFTER, last=last, model=self._model)

    def nearest(self, query: bytes, digests: Collection[int], most: int, exact: bool) -> dict[int, float]:
        assert self._session.vectors
        return self._session.vectors.nearest(self._model, query, digests, most, exact)

    def add(self, by_digest: Mapping[int, Embedding]) -> None:
        """Saves embeddings, in place of any that the texts had."""
        windows = {digest: one.windows for digest, one in by_digest.items() if one.windows}
        whole = {digest: one.vector for digest, one in by_digest.items()}
        # Windows go first, or `after` would pass over the last of them at every search.
        for model, packed in ((self._windows, windows), (self._model, whole)):
            self._session.run_among(_FORGET_OF_MODEL, packed, model=model)
            self._session.insert(vectors, ("digest", "vector"), packed.items(), model=model)
        if whole and self._session.vectors:
            self._session.vectors.add(self._model, whole)

    def unwanted(self, wanted: Collection[int]) -> set[int]:
        """The digests, under any model, of texts that are gone."""
        return {digest for (digest,) in self._session.rows(_EVERY_DIGEST) if digest not in wanted}

    def forget(self, digests: Collection[int]) -> None:
        self._session.run_among(_FORGET, digests)
