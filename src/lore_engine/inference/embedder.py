"""Embedders, which turn text into vectors: a local model, or an endpoint, as the environment chooses."""

import json
import math
import os
import textwrap
import threading
import time
from abc import ABC, abstractmethod
from array import array
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lore_engine.inference.endpoint import BAD_REQUEST_STATUSES, Endpoint, EndpointError
from lore_engine.model.environment import Variable
from lore_engine.model.names import unknown
from lore_engine.model.problem import needs_extra
from lore_engine.model.semantic import VECTOR_LENGTH, EmbeddingError

if TYPE_CHECKING:
    from fastembed import TextEmbedding

PREFIX = "LORE_EMBEDDING"
URL, MODEL = Variable.LORE_EMBEDDING_URL, Variable.LORE_EMBEDDING_MODEL

Floats = Sequence[float]
Announce = Callable[[str], None]

_PIECE = 700
"""Small models were trained on a few sentences at a time, and make little of what comes after."""
_MOST_PIECES = 16

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"

_importing = threading.Lock()

_LARGEST_BATCH = 32
"""The most inputs that Hugging Face's Text Embeddings Inference takes in one request, unless told otherwise."""
_QUERY_SECONDS = 30
"""Time for a local server to load its model, yet within the minute that MCP clients wait for a tool."""
_RETRY_SECONDS = 30.0
"""After a query fails, searches go by words for this long, rather than each waiting for the same failure."""


class Embedder(ABC):
    """A source of vectors, which imports and loads nothing until it is used. Failures are `EmbeddingError`."""

    name = ""
    """Vectors of two names are never compared."""
    absent = ""
    """The reason why this embedder cannot work, if there is one."""

    def vectors(self, texts: Sequence[str]) -> list[bytes]:
        """Returns a packed vector for each text. A long text gets the mean of its pieces."""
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
    """Stands in when no model is available, and fails with the reason."""

    def __init__(self, reason: str) -> None:
        self.absent = reason

    def prepare(self, announce: Announce) -> None:
        raise EmbeddingError(self.absent)

    def _embed(self, texts: list[str]) -> Sequence[Floats]:
        raise EmbeddingError(self.absent)


def _pieces(text: str) -> list[str]:
    """Splits a text evenly, so that a few words left over do not weigh as much as a paragraph."""
    text = text[: _PIECE * _MOST_PIECES]
    count = math.ceil(len(text) / _PIECE) or 1
    return textwrap.wrap(text, len(text) // count + 30) or ["."]


def _packed(vectors: Sequence[Floats]) -> bytes:
    """Returns the mean of some vectors, as 16-bit integers."""
    total = vectors[0] if len(vectors) == 1 else [sum(column) for column in zip(*vectors, strict=True)]
    scale = VECTOR_LENGTH / (math.hypot(*total) or 1)
    return array("h", [round(number * scale) for number in total]).tobytes()


class LocalEmbedder(Embedder):
    """A small model that runs on this machine, through fastembed."""

    def __init__(self, model: str) -> None:
        self.name = model or DEFAULT_MODEL
        self._model: TextEmbedding | None = None
        self._loading = threading.Lock()

    def prepare(self, announce: Announce) -> None:
        # The download holds no lock, so that a search can find the model absent and go on.
        if not self._model and not _on_disk(described := _described(self.name)):
            megabytes = round(described["size_in_GB"] * 1000)
            announce(f"Downloading {self.name} ({megabytes} MB, once) from Hugging Face. No lore is sent.")
            _download(described)
        self._loaded()

    def _embed(self, texts: list[str]) -> Sequence[Floats]:
        # A quantized model scales a batch as a whole, so a secret text would shift its neighbours' vectors.
        return [vector.tolist() for vector in self._loaded().embed(texts, batch_size=1)]

    def _loaded(self) -> "TextEmbedding":
        with self._loading:
            self._model = self._model or _load(self.name)
            return self._model


def _load(name: str) -> "TextEmbedding":
    folder = _on_disk(_described(name))
    if folder is None:
        raise EmbeddingError(f"the model {name} has not been downloaded yet; `lore embed` does that")
    from fastembed import TextEmbedding

    try:
        # One thread leaves the other cores to answer with.
        return TextEmbedding(name, cache_dir=str(folder), specific_model_path=str(folder), threads=1)
    except Exception as error:  # ONNX Runtime and the tokenizer have no narrower class in common.
        advice = f"delete {folder.parents[1]}, and run `lore embed`"
        raise EmbeddingError(f"the model {name} cannot be loaded; {advice}") from error


def _described(name: str) -> dict[str, Any]:
    with _importing:
        models = _models()
    if name not in models:
        raise EmbeddingError(f"{MODEL}: {unknown('model', name, models)}")
    return models[name]


@cache
def _models() -> dict[str, dict[str, Any]]:
    os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    TextEmbedding.add_custom_model(
        DEFAULT_MODEL,
        pooling=PoolingType.MEAN,
        normalization=True,
        sources=ModelSource(hf=DEFAULT_MODEL),
        dim=384,
        model_file="onnx/model_quantized.onnx",
        size_in_gb=0.023,
    )
    return {one["model"]: one for one in TextEmbedding.list_supported_models() if one["sources"]["hf"]}


def _files(described: dict[str, Any]) -> list[str]:
    tokenizer = ["config.json", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json"]
    return [*tokenizer, described["model_file"], *described["additional_files"]]


def _on_disk(described: dict[str, Any]) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    found = [try_to_load_from_cache(described["sources"]["hf"], name) for name in _files(described)]
    return Path(str(found[0])).parent if all(isinstance(path, str) for path in found) else None


def _download(described: dict[str, Any]) -> None:
    from huggingface_hub import hf_hub_download

    try:
        for name in _files(described):
            hf_hub_download(described["sources"]["hf"], name)
    except Exception as error:  # The hub's client lets through the errors of the libraries under it.
        cause = f"cannot download {described['model']} ({type(error).__name__})"
        raise EmbeddingError(f"{cause}; check the network, and run `lore embed`") from error


class EndpointEmbedder(Embedder):
    """A model behind an OpenAI-compatible `/embeddings` endpoint."""

    def __init__(self) -> None:
        self._endpoint = Endpoint.from_environment(PREFIX)
        self.name = f"{self._endpoint.model} at {self._endpoint.url}"
        self._for_queries = replace(Endpoint.from_environment(PREFIX, _QUERY_SECONDS), pauses=())
        self._batch_size = _LARGEST_BATCH
        self._retry_at = 0.0

    def prepare(self, announce: Announce) -> None:
        """There is nothing to load."""

    def _embed(self, texts: list[str]) -> Sequence[Floats]:
        """Sends the texts in batches, which are halved until the endpoint takes them."""
        vectors: list[Floats] = []
        size = self._batch_size
        while batch := texts[len(vectors) : len(vectors) + size]:
            try:
                vectors += _request(self._endpoint, batch)
            except EmbeddingError as error:
                # Servers share no wording for a batch that is too large.
                if len(batch) == 1 or error.details.get("status") not in BAD_REQUEST_STATUSES:
                    raise
                size = len(batch) // 2
        if len(set(map(len, vectors))) > 1:
            raise _no_vectors(self._endpoint)
        self._batch_size = size
        return vectors

    def _embed_query(self, query: str) -> Floats:
        if time.monotonic() < self._retry_at:
            raise EmbeddingError("the embedding endpoint failed a moment ago, and will be tried again soon")
        try:
            return _request(self._for_queries, [query])[0]
        except EmbeddingError:
            self._retry_at = time.monotonic() + _RETRY_SECONDS
            raise


def _request(endpoint: Endpoint, texts: list[str]) -> list[Floats]:
    asked: dict[str, Any] = {"model": endpoint.model, "input": texts, "encoding_format": "float"}
    try:
        body = endpoint.send(lambda client: client.embeddings.with_streaming_response.create(**asked))
        return _vectors(json.loads(body), len(texts))
    except EndpointError as error:
        raise EmbeddingError(str(error), **error.details) from None
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        raise _no_vectors(endpoint) from None


def _no_vectors(endpoint: Endpoint) -> EmbeddingError:
    advice = f"check that {MODEL} is an embedding model"
    return EmbeddingError(f"{endpoint.url} did not give one vector for each text; {advice}")


def _vectors(reply: Any, wanted: int) -> list[Floats]:
    vectors = [row["embedding"] for row in sorted(reply["data"], key=lambda row: row.get("index", 0))]
    sound = all(0 < math.hypot(*vector) < math.inf for vector in vectors)
    if not sound or len(vectors) != wanted:
        raise ValueError
    return vectors


def chosen_embedder() -> Embedder:
    url, model = URL.text, MODEL.text
    if model.lower() == "off":
        return NoEmbedder(f"{MODEL} is off")
    if not url:
        return LocalEmbedder(model) if find_spec("fastembed") else _without("semantic")
    if not find_spec("openai"):
        return _without("llm")
    try:
        return EndpointEmbedder()
    except EndpointError as error:
        return NoEmbedder(str(error))


def _without(extra: str) -> Embedder:
    return NoEmbedder(needs_extra("search by meaning", extra))
