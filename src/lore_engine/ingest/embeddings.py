"""Computes and stores the embeddings that search by meaning needs."""

import logging
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from lore_engine.inference.embedder import MODEL, Announce, Embedder
from lore_engine.ingest.embedded_texts import Inventory, survey, texts_of
from lore_engine.model.secrecy import PUBLIC
from lore_engine.model.semantic import (
    Coverage,
    Embedding,
    EmbeddingError,
    digest_of,
    parts_to_embed,
)
from lore_engine.store.database import Store
from lore_engine.store.read.passages import Text
from lore_engine.store.session import batches
from lore_engine.store.write.vectors import Vectors

_log = logging.getLogger("lore")

_BATCH_SIZE = 16
_MOST_PER_INGEST = 60_000
"""The characters that an ingest embeds by itself: a long chapter, and a few seconds."""


class Backlog(NamedTuple):
    pending: list[str]
    texts: int
    """How many texts there are in all, with a vector or without."""
    unwanted: Collection[int] = ()
    inventory: Inventory | None = None
    """None if only some predicates were looked at."""

    @property
    def coverage(self) -> Coverage:
        return Coverage(self.texts - len(self.pending), self.texts)


class EmbeddingWriter:
    """Embeds the world's texts in batches, and saves the vectors."""

    def __init__(self, store: Store, embedder: Embedder) -> None:
        self.embedder = embedder
        self._store = store
        self._embedded: Inventory | None = None
        """The last inventory of which every text was embedded."""

    def backlog(self, predicates: Collection[str] | None = None) -> Backlog:
        """Returns the texts that lack their vector or their windows: for these predicates, or for all."""
        with self._store.reading() as session:
            vectors = Vectors(session, self.embedder.name)
            if predicates is not None:
                texts = list(texts_of(session, predicates))
                return Backlog(_pending(vectors, texts), len({text.value for text in texts}))
            inventory, texts, gone = survey(session, self._embedded)
            unwanted = vectors.unwanted(inventory.uses) if gone is None else gone
            return Backlog(_pending(vectors, texts), len(inventory.uses), unwanted, inventory)

    def steps(self, backlog: Backlog) -> Iterator[Coverage]:
        """Embeds and saves a batch at a time, so work may stop after any. Only saving locks the store."""
        from lore_engine.view.search.windows import embeddings  # NumPy would slow every start.

        if backlog.unwanted:
            with self._store.caching() as session:
                Vectors(session, self.embedder.name).forget(backlog.unwanted)
        coverage = backlog.coverage
        for texts in batches(backlog.pending, _BATCH_SIZE):
            self._save(dict(zip(map(digest_of, texts), embeddings(self.embedder, texts), strict=True)))
            yield (coverage := coverage._replace(embedded=coverage.embedded + len(texts)))
        self._embedded = backlog.inventory or self._embedded

    def finish(
        self,
        predicates: Collection[str] | None = None,
        announce: Announce = _log.warning,
        progress: Callable[[Coverage], None] = lambda _: None,
    ) -> Coverage:
        """Embeds all that is pending, and downloads the model if it must."""
        if self.embedder.absent:
            raise EmbeddingError(self.embedder.absent)
        if predicates is None:  # Whoever asks for all the texts gets them all looked at.
            self._embedded = None
        backlog = self.backlog(predicates)
        coverage = backlog.coverage
        if backlog.texts:
            self.embedder.prepare(announce)
        for coverage in self.steps(backlog):
            progress(coverage)
        return coverage

    def keep_up(self) -> Coverage | None:
        """Embeds a small edit after an ingest, if the world has been embedded before. Downloads nothing."""
        if self.embedder.absent:
            return None
        with self._store.reading() as session:
            if not Vectors(session, self.embedder.name).size():
                return Coverage(off="nothing is embedded yet; a server or `lore embed` does that")
        backlog = self.backlog()
        if sum(map(len, backlog.pending)) > _MOST_PER_INGEST:
            return backlog.coverage
        try:
            return max(self.steps(backlog), default=backlog.coverage)
        except EmbeddingError as error:
            return backlog.coverage._replace(off=str(error))

    def generation(self) -> int:
        """Returns a number that changes whenever there may be more to embed."""
        with self._store.reading() as session:
            return session.generation()

    def _save(self, by_digest: dict[int, Embedding]) -> None:
        with self._store.caching() as session:
            vectors = Vectors(session, self.embedder.name)
            size = vectors.size()
            if size and any(len(one.vector) != size for one in by_digest.values()):
                raise EmbeddingError(f"the model's vectors have changed in length; give it a new {MODEL}")
            vectors.add(by_digest)


def _pending(vectors: Vectors, texts: Iterable[Text]) -> list[str]:
    """Returns, once each, those of some texts that lack their vector or their windows."""
    # Secrets go last, so that what the public waits for does not tell how many there are.
    in_order = sorted(texts, key=lambda text: text.audience != PUBLIC)
    by_digest = {digest_of(text.value): text.value for text in in_order}
    with_windows = vectors.with_windows(by_digest)
    done = vectors.with_vectors(by_digest.keys() - with_windows)
    return [
        text
        for digest, text in by_digest.items()
        if not (digest in with_windows or (digest in done and len(parts_to_embed(text)) == 1))
    ]
