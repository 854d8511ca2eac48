"""A server embeds in the background, so that no answer waits for a model or a backlog."""

import logging
import threading
import time

from lore_engine.ingest.embedding import Embedding
from lore_engine.model.problem import LoreError

log = logging.getLogger("lore")

_LOOK_SECONDS = 1.0
_RETRY_SECONDS = 60.0
_REPORT_SECONDS = 30.0
_PARTING_SECONDS = 5.0


class BackgroundEmbedding(threading.Thread):
    """It follows the store, and so the writes of other processes too."""

    def __init__(self, embedding: Embedding) -> None:
        # A download cannot be interrupted, and must not keep the process alive.
        super().__init__(name="embedding", daemon=True)
        self._embedding = embedding
        self._stopping = threading.Event()
        self._failure = ""

    def run(self) -> None:
        done, pause = None, 0.0
        while not (self._embedding.embedder.absent or self._stopping.wait(pause)):
            try:
                if (generation := self._embedding.generation()) != done:
                    self._catch_up()
                done, pause = generation, _LOOK_SECONDS
            except LoreError as error:
                if str(error) != self._failure:
                    log.warning("cannot embed, so new text is found by its words alone: %s", error)
                self._failure, pause = str(error), _RETRY_SECONDS

    def stop(self) -> None:
        self._stopping.set()
        self.join(_PARTING_SECONDS)

    def _catch_up(self) -> None:
        backlog, reported = self._embedding.backlog(), time.monotonic()
        if backlog.texts:  # Even with nothing pending, so that the first search finds the model loaded.
            self._embedding.embedder.prepare(log.warning)
        for coverage in self._embedding.steps(backlog):
            if not coverage.pending or time.monotonic() > reported + _REPORT_SECONDS:
                log.info("%s", coverage)
                reported = time.monotonic()
            if self._stopping.is_set():
                return
