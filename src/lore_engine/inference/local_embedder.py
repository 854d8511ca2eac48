"""A small model that runs on this machine, through fastembed."""

import os
import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lore_engine.inference.embedder import MODEL, Announce, Embedder, Floats
from lore_engine.model.meaning import EmbeddingError
from lore_engine.model.names import unknown

if TYPE_CHECKING:
    from fastembed import TextEmbedding

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"

_importing = threading.Lock()


class LocalEmbedder(Embedder):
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
