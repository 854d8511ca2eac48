"""A model behind an OpenAI-compatible `/embeddings` endpoint."""

import json
import math
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from lore_engine.inference.embedder import MODEL, Announce, Embedder, Floats
from lore_engine.inference.endpoint import Endpoint, EndpointError
from lore_engine.model.meaning import EmbeddingError

_QUERY_SECONDS = 2.0
_REST_SECONDS = 30.0
"""After a query fails, searches go by words for this long, rather than each waiting for the same failure."""


class EndpointEmbedder(Embedder):
    def __init__(self, endpoint: Endpoint) -> None:
        self.name = f"{endpoint.model} at {endpoint.url}"
        self._endpoint = endpoint
        self._hurried = replace(endpoint, timeout=min(endpoint.timeout, _QUERY_SECONDS), pauses=())
        self._rests_until = 0.0

    def prepare(self, announce: Announce) -> None:
        """There is nothing to load."""

    def _embed(self, texts: list[str]) -> Sequence[Floats]:
        return _request(self._endpoint, texts)

    def _embed_query(self, query: str) -> Floats:
        if time.monotonic() < self._rests_until:
            raise EmbeddingError("the embedding endpoint failed a moment ago, and will be tried again soon")
        try:
            return _request(self._hurried, [query])[0]
        except EmbeddingError:
            self._rests_until = time.monotonic() + _REST_SECONDS
            raise


def _request(endpoint: Endpoint, texts: list[str]) -> list[Floats]:
    asked: dict[str, Any] = {"model": endpoint.model, "input": texts, "encoding_format": "float"}
    try:
        body = endpoint.send(lambda client: client.embeddings.with_streaming_response.create(**asked))
        return _vectors(json.loads(body), len(texts))
    except EndpointError as error:
        raise EmbeddingError(str(error)) from None
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        advice = f"check that {MODEL} is an embedding model"
        raise EmbeddingError(f"{endpoint.url} did not give one vector for each text; {advice}") from None


def _vectors(reply: Any, wanted: int) -> list[Floats]:
    vectors = [row["embedding"] for row in sorted(reply["data"], key=lambda row: row.get("index", 0))]
    sound = all(0 < math.hypot(*vector) < math.inf for vector in vectors)
    if not sound or len(vectors) != wanted or len(set(map(len, vectors))) != 1:
        raise ValueError
    return vectors
