"""How near in meaning some visible texts are to a query.

One model's vectors, held in memory for as long as the process lives, whatever is written meanwhile.
"""

import threading
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from lore_engine.inference.embedder import Embedder, NoEmbedder
from lore_engine.model.semantic import Coverage, EmbeddingError, digest_of
from lore_engine.store.session import Session
from lore_engine.store.write.vectors import Vectors

if TYPE_CHECKING:
    from numpy import bool_, float64
    from numpy.typing import NDArray

    from lore_engine.view.vector_cache import Rows, VectorCache

UNRELATED = 0.25
"""Texts with nothing in common are seldom more alike than this."""
_MOST_NEAR = 100


class Ranking(NamedTuple):
    nearest: list[tuple[int, float]]
    """The place of each near text among those given, and its similarity. The best is first."""
    coverage: Coverage


class Model:
    """The embedder and its vectors, which all views share."""

    def __init__(self, embedder: Embedder) -> None:
        self.embedder = embedder
        self._shelf: VectorCache | None = None
        self._lock = threading.Lock()

    @property
    def vectors(self) -> "VectorCache":
        from lore_engine.view.vector_cache import VectorCache  # NumPy would slow every start.

        with self._lock:
            self._shelf = self._shelf or VectorCache()
            return self._shelf


class SemanticSearch:
    """It never downloads a model or embeds anything but the query, and never fails: it says what it left out."""

    def __init__(self, model: Model, session: Session | None, discreet: bool) -> None:
        self._model, self._session, self._discreet = model, session, discreet
        self.absent = model.embedder.absent

    def rank(self, query: str, texts: Sequence[str]) -> Ranking:
        if self.absent:
            return Ranking([], Coverage(off=self.absent))
        return self.rank_rows(query, self.rows_of(map(digest_of, texts)))

    def rows_of(self, digests: Iterable[int]) -> "Rows":
        """These never change, so a caller with many texts can keep them for `rank_rows`."""
        return self._model.vectors.rows_of(digests)

    def rank_rows(self, query: str, rows: "Rows", eligible: "NDArray[bool_] | None" = None) -> Ranking:
        shelf, embedder = self._model.vectors, self._model.embedder
        if self._session:
            shelf.restock(Vectors(self._session, embedder.name))
        coverage = Coverage(shelf.filled(rows), len(rows))
        if not coverage.embedded or not query.strip():
            return Ranking([], coverage)
        try:
            similarities = self._similarities(embedder.query_vector(query), rows, eligible)
        except EmbeddingError as error:
            # The cause may name the author's folders.
            return Ranking([], Coverage(off="the model is unavailable" if self._discreet else str(error)))
        places = (similarities > UNRELATED).nonzero()[0]
        if len(places) > _MOST_NEAR:  # Sorting them all would cost as much as embedding the query.
            rivals = similarities[places]
            places = places[rivals >= rivals[rivals.argpartition(-_MOST_NEAR)[-_MOST_NEAR]]]
        best = places[(-similarities[places]).argsort(kind="stable")[:_MOST_NEAR]]
        return Ranking(list(zip(best.tolist(), similarities[best].tolist(), strict=True)), coverage)

    def _similarities(
        self, query: bytes, rows: "Rows", eligible: "NDArray[bool_] | None"
    ) -> "NDArray[float64]":
        """0 for a row that is not eligible."""
        shelf = self._model.vectors
        vectors = Vectors(self._session, self._model.embedder.name) if self._session else None
        if vectors and vectors.compares:
            # What an approximate index misses depends on every vector in it, the hidden ones too.
            similarities = shelf.nearest(vectors, rows, eligible, query, _MOST_NEAR, exact=self._discreet)
        else:
            similarities = shelf.similarities(rows, query)
        return similarities if eligible is None else similarities * eligible


NO_MEANING = SemanticSearch(Model(NoEmbedder("this view has no model")), None, discreet=True)
"""For the views that writes and checks read through."""
