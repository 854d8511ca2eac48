import json
import time

import pytest

from lore_engine.inference.embedder import chosen_embedder
from lore_engine.model.semantic import EmbeddingError
from tests.scripted import Raw

TEXTS = [str(number) for number in range(100)]
LOADING = Raw(json.dumps({"error": {"code": 503, "message": "Loading model"}}), 503)


def embeddings(request):
    return {"data": [{"index": at, "embedding": [int(text), 50]} for at, text in enumerate(request["input"])]}


@pytest.fixture
def server(llm, monkeypatch):
    monkeypatch.setenv("LORE_EMBEDDING_URL", llm.url)
    monkeypatch.setenv("LORE_EMBEDDING_MODEL", "numbers")
    llm.script(embeddings)
    return llm


@pytest.mark.parametrize(("cap", "status", "refusals"), [(32, 413, 0), (25, 422, 1), (10, 400, 2)])
def test_batches_fit_the_servers_cap_which_is_learnt_once(server, cap, status, refusals):
    embedder = chosen_embedder()
    singly = [embedder.query_vector(text) for text in TEXTS]
    server.script(lambda asked: Raw("too many", status) if len(asked["input"]) > cap else embeddings(asked))
    assert embedder.vectors(TEXTS) == embedder.vectors(TEXTS) == singly
    assert sum(len(request["input"]) > cap for request in server.requests) == refusals


def test_a_refusal_of_any_batch_is_reported_and_shrinks_no_later_one(server):
    embedder = chosen_embedder()
    server.script(Raw("no such model", 400))
    with pytest.raises(EmbeddingError, match=r"no such model.*LORE_EMBEDDING_MODEL"):
        embedder.vectors(TEXTS)
    server.script(embeddings)
    embedder.vectors(TEXTS)
    assert [len(request["input"]) for request in server.requests] == [32, 32, 32, 4]


def test_vectors_of_two_lengths_are_refused(server):
    server.script(embeddings, {"data": [{"embedding": [1, 2, 3]}]})
    with pytest.raises(EmbeddingError, match="one vector for each text"):
        chosen_embedder().vectors(TEXTS[:33])


@pytest.mark.long
def test_a_query_waits_for_a_model_to_load(server):
    server.script(LOADING, lambda request: time.sleep(2.2) or embeddings(request))
    embedder = chosen_embedder()
    loaded = embedder.query_vector("7")
    server.script(embeddings)
    assert [loaded] == embedder.vectors(["7"])


@pytest.mark.parametrize("slow", [LOADING, Raw("{}", pause=1)], ids=["refusing", "silent"])
def test_the_advice_for_a_slow_query_cures_it(server, monkeypatch, slow):
    monkeypatch.setattr("lore_engine.inference.embedder._QUERY_SECONDS", 0.1)
    server.script(slow)
    with pytest.raises(EmbeddingError, match="raise LORE_EMBEDDING_TIMEOUT"):
        chosen_embedder().query_vector("7")
    monkeypatch.setenv("LORE_EMBEDDING_TIMEOUT", "60")
    server.script(lambda request: time.sleep(0.3) or embeddings(request))
    assert chosen_embedder().query_vector("7")
