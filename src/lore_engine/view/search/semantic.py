"""Semantic search: ranking visible texts by how close their embeddings are to a query's."""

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

    from lore_engine.view.search.vector_cache import Rows, VectorCache

UNRELATED = 0.25
"""Texts with nothing in common are seldom more alike than this."""
_MOST_NEAR = 100


class Ranking(NamedTuple):
    """The texts nearest to a query, and how many of the texts had an embedding."""

    nearest: list[tuple[int, float]]
    """The position of each near text among those given, and its similarity. The best is first."""
    coverage: Coverage
    query: bytes = b""
    """The query's vector, if it was compared with any."""


class EmbeddingModel:
    """The embedder and its vectors, which all views share."""

    def __init__(self, embedder: Embedder) -> None:
        self.embedder = embedder
        self._cache: VectorCache | None = None
        self._lock = threading.Lock()

    @property
    def vectors(self) -> "VectorCache":
        from lore_engine.view.search.vector_cache import VectorCache  # NumPy would slow every start.

        with self._lock:
            self._cache = self._cache or VectorCache()
            return self._cache


class SemanticSearch:
    """Ranks texts by embedding. It never downloads, embeds only the query, and reports failure in `Coverage`."""

    def __init__(self, model: EmbeddingModel, session: Session | None, discreet: bool) -> None:
        self._model, self._session, self._discreet = model, session, discreet
        self.absent = model.embedder.absent

    def rank(self, query: str, texts: Sequence[str]) -> Ranking:
        if self.absent:
            return Ranking([], Coverage(off=self.absent))
        return self.rank_rows(query, self.rows_of(map(digest_of, texts)))

    def rows_of(self, digests: Iterable[int]) -> "Rows":
        """Returns some texts' rows in the cache. Rows never change, so callers can keep them for `rank_rows`."""
        return self._model.vectors.rows_of(digests)

    def rank_rows(self, query: str, rows: "Rows", eligible: "NDArray[bool_] | None" = None) -> Ranking:
        cache, embedder = self._model.vectors, self._model.embedder
        if self._session:
            cache.refresh(Vectors(self._session, embedder.name))
        coverage = Coverage(cache.filled(rows), len(rows))
        if not coverage.embedded or not query.strip():
            return Ranking([], coverage)
        try:
            vector = embedder.query_vector(query)
            similarities = self._similarities(vector, rows, eligible)
        except EmbeddingError as error:
            # The cause may name the author's folders.
            return Ranking([], Coverage(off="the model is unavailable" if self._discreet else str(error)))
        places = (similarities > UNRELATED).nonzero()[0]
        if len(places) > _MOST_NEAR:  # Sorting them all would cost as much as embedding the query.
            rivals = similarities[places]
            places = places[rivals >= rivals[rivals.argpartition(-_MOST_NEAR)[-_MOST_NEAR]]]
        best = places[(-similarities[places]).argsort(kind="stable")[:_MOST_NEAR]]
        return Ranking(list(zip(best.tolist(), similarities[best].tolist(), strict=True)), coverage, vector)

    def by_windows(self, query: bytes, digests: Sequence[int]) -> list[float | None]:
        """Returns how similar each text's nearest window is to a query; None where it is not embedded."""
        from lore_engine.view.search.windows import nearest_windows  # NumPy would slow every start.

        if not (query and self._session):
            return [None] * len(digests)
        stored = Vectors(self._session, self._model.embedder.name).finest(digests)
        similarities = dict(zip(stored, nearest_windows(stored.values(), query), strict=True))
        return [similarities.get(digest) for digest in digests]

    def _similarities(
        self, query: bytes, rows: "Rows", eligible: "NDArray[bool_] | None"
    ) -> "NDArray[float64]":
        """Returns each row's similarity to the query; 0 for a row that is not eligible."""
        cache = self._model.vectors
        vectors = Vectors(self._session, self._model.embedder.name) if self._session else None
        if vectors and vectors.compares:
            # What an approximate index misses depends on every vector in it, the hidden ones too.
            similarities = cache.nearest(vectors, rows, eligible, query, _MOST_NEAR, exact=self._discreet)
        else:
            similarities = cache.similarities(rows, query)
        return similarities if eligible is None else similarities * eligible


NO_SEMANTIC_SEARCH = SemanticSearch(EmbeddingModel(NoEmbedder("this view has no model")), None, discreet=True)
"""For the views that writes and checks read through."""
