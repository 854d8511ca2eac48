"""Computes and stores the embeddings that search by meaning needs."""

import json
import logging
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from lore_engine.inference.embedder import MODEL, Announce, Embedder
from lore_engine.model.config import Config
from lore_engine.model.secrecy import PUBLIC
from lore_engine.model.semantic import (
    EMBEDDED,
    Coverage,
    Embedding,
    EmbeddingError,
    digest_of,
    embedded_fields,
    logged_fields,
    parts_to_embed,
)
from lore_engine.model.template import LOG_PREFIX, log_setting
from lore_engine.store.database import Store
from lore_engine.store.read.passages import ProseReader, Text
from lore_engine.store.session import Session, batches
from lore_engine.store.visibility import WITH_BELIEFS
from lore_engine.store.write.vectors import Vectors
from lore_engine.view.snapshot import stored_config

_log = logging.getLogger("lore")

_BATCH_SIZE = 16
_RESTRICTED = PUBLIC + 1
"""Any audience but the public will do to put a text last."""
_MOST_PER_INGEST = 60_000
"""The characters that an ingest embeds by itself: a long chapter, and a few seconds."""


class Backlog(NamedTuple):
    pending: list[str]
    texts: int
    """How many texts there are in all, with a vector or without."""
    unwanted: Collection[int]

    @property
    def coverage(self) -> Coverage:
        return Coverage(self.texts - len(self.pending), self.texts)


class EmbeddingWriter:
    """Embeds the world's texts in batches, and saves the vectors."""

    def __init__(self, store: Store, embedder: Embedder) -> None:
        self.embedder = embedder
        self._store = store

    def backlog(self, predicates: Collection[str] | None = None) -> Backlog:
        """Returns the texts that lack their vector or their windows: for these predicates, or for all."""
        with self._store.reading() as session:
            vectors = Vectors(session, self.embedder.name)
            done, with_windows, wanted, pending = vectors.digests(), vectors.with_windows(), set(), []
            for text in _texts(session, predicates):
                digest = digest_of(text.value)
                is_done = digest in with_windows or (digest in done and len(parts_to_embed(text.value)) == 1)
                if not is_done and digest not in wanted:
                    pending.append(text)
                wanted.add(digest)
            unwanted = vectors.unwanted(wanted) if predicates is None else ()
        # Secrets go last, so that what the public waits for does not tell how many there are.
        pending.sort(key=lambda text: text.audience != PUBLIC)
        return Backlog([text.value for text in pending], len(wanted), unwanted)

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

    def finish(
        self,
        predicates: Collection[str] | None = None,
        announce: Announce = _log.warning,
        progress: Callable[[Coverage], None] = lambda _: None,
    ) -> Coverage:
        """Embeds all that is pending, and downloads the model if it must."""
        if self.embedder.absent:
            raise EmbeddingError(self.embedder.absent)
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


def _texts(session: Session, predicates: Collection[str] | None) -> Iterator[Text]:
    config = stored_config(session)
    for setting in config.settings.values():
        reader = ProseReader(session, setting.id, WITH_BELIEFS)
        if predicates is None:
            yield from reader.texts(EMBEDDED, embedded_fields(config))
            yield from _logged(session, config, setting.id)
        else:
            yield from reader.texts(predicates)


def _logged(session: Session, config: Config, setting: str) -> Iterator[Text]:
    for log, field in logged_fields(config):
        reader = ProseReader(session, log_setting(setting, log.id), WITH_BELIEFS)
        is_restricted = bool(log.fields[field].min_tier)
        for entry in reader.texts([LOG_PREFIX + log.id]):
            audience = _RESTRICTED if is_restricted else entry.audience
            for value in json.loads(entry.value).get(field, ()):
                yield entry._replace(value=value, audience=audience)
