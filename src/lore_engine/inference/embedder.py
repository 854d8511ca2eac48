"""Turning text into vectors, with whichever model the environment names."""

import math
import os
import textwrap
from abc import ABC, abstractmethod
from array import array
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from itertools import islice

from lore_engine.inference.endpoint import Endpoint, EndpointError
from lore_engine.model.meaning import VECTOR_LENGTH, EmbeddingError
from lore_engine.model.problem import needs_extra

PREFIX = "LORE_EMBEDDING"
URL, MODEL = f"{PREFIX}_URL", f"{PREFIX}_MODEL"

Floats = Sequence[float]
Announce = Callable[[str], None]

_PIECE = 700
"""Small models were trained on a few sentences at a time, and make little of what comes after."""
_MOST_PIECES = 16


class Embedder(ABC):
    """Making one is free: nothing is imported or loaded until it is used. Failures are `EmbeddingError`."""

    name = ""
    """Vectors of two names are never compared."""
    absent = ""
    """Why it can embed nothing."""

    def vectors(self, texts: Sequence[str]) -> list[bytes]:
        """A long text's vector is the mean of its pieces'."""
        pieces = [_pieces(text) for text in texts]
        embedded = iter(self._embed([piece for own in pieces for piece in own]))
        return [_packed(list(islice(embedded, len(own)))) for own in pieces]

    def query_vector(self, query: str) -> bytes:
        return _packed([self._embed_query(query[:_PIECE])])

    @abstractmethod
    def prepare(self, announce: Announce) -> None:
        """Loads the model. Nothing else downloads one, and this announces it first."""

    @abstractmethod
    def _embed(self, texts: list[str]) -> Sequence[Floats]: ...

    def _embed_query(self, query: str) -> Floats:
        return self._embed([query])[0]


class NoEmbedder(Embedder):
    def __init__(self, reason: str) -> None:
        self.absent = reason

    def prepare(self, announce: Announce) -> None:
        raise EmbeddingError(self.absent)

    def _embed(self, texts: list[str]) -> Sequence[Floats]:
        raise EmbeddingError(self.absent)


def chosen_embedder() -> Embedder:
    url, model = (os.environ.get(name, "").strip() for name in (URL, MODEL))
    if model.lower() == "off":
        return NoEmbedder(f"{MODEL} is off")
    if not url:
        return LocalEmbedder(model) if find_spec("fastembed") else _without("semantic")
    if not find_spec("openai"):
        return _without("llm")
    try:
        return EndpointEmbedder(Endpoint.from_environment(PREFIX))
    except EndpointError as error:
        return NoEmbedder(str(error))


def _without(extra: str) -> Embedder:
    return NoEmbedder(needs_extra("search by meaning", extra))


def _pieces(text: str) -> list[str]:
    """Of about one length, so that a few words left over do not weigh as much as a paragraph."""
    text = text[: _PIECE * _MOST_PIECES]
    count = math.ceil(len(text) / _PIECE) or 1
    return textwrap.wrap(text, len(text) // count + 30) or ["."]


def _packed(vectors: Sequence[Floats]) -> bytes:
    """Their mean, as 16-bit whole numbers."""
    total = vectors[0] if len(vectors) == 1 else [sum(column) for column in zip(*vectors, strict=True)]
    scale = VECTOR_LENGTH / (math.hypot(*total) or 1)
    return array("h", [round(number * scale) for number in total]).tobytes()
