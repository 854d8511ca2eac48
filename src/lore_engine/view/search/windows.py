"""The vectors of a text's windows: each two sentences in a row. One vector blurs a whole passage."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from lore_engine.inference.embedder import Embedder
from lore_engine.model.semantic import VECTOR_LENGTH, Embedding, parts_to_embed

_WINDOW_LENGTH = 127
"""Windows are many, so each number gets one byte. That moves a cosine by about 0.002."""


def embeddings(embedder: Embedder, texts: Sequence[str]) -> list[Embedding]:
    """Embeds each sentence once. A window's vector, and the text's own, are sums of those."""
    parts = [parts_to_embed(text) for text in texts]
    vectors = iter(embedder.vectors([part for own in parts for part in own]))
    return [_summed(own, list(islice(vectors, len(own)))) for own in parts]


def _summed(parts: Sequence[str], vectors: Sequence[bytes]) -> Embedding:
    if len(parts) == 1:
        return Embedding(vectors[0])
    weights = np.sqrt([len(part) for part in parts])
    packed = np.frombuffer(b"".join(vectors), np.int16).reshape(len(parts), -1)
    rows = packed.astype(np.float64) * weights[:, None]
    whole = _scaled(rows.sum(axis=0), VECTOR_LENGTH).astype(np.int16)
    windows = _scaled(rows[:-1] + rows[1:], _WINDOW_LENGTH).astype(np.int8)
    return Embedding(whole.tobytes(), windows.tobytes())


def _scaled(vectors: NDArray[np.float64], length: int) -> NDArray[np.float64]:
    scaled: NDArray[np.float64] = vectors * length / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1)
    return scaled.round()


def nearest_windows(texts: Iterable[Embedding], packed: bytes) -> Iterator[float]:
    """Yields the cosine of a query with each text's nearest window, or with the text if it has none."""
    query = np.frombuffer(packed, np.int16).astype(np.float32)
    for text in texts:
        if text.windows:
            rows, length = np.frombuffer(text.windows, np.int8), _WINDOW_LENGTH
        else:
            rows, length = np.frombuffer(text.vector, np.int16), VECTOR_LENGTH
        yield float((rows.reshape(-1, len(query)) @ query).max()) / (VECTOR_LENGTH * length)
