from contextlib import closing

import numpy as np
import pytest

from lore_engine.model.semantic import Embedding
from lore_engine.store.connect import open_store
from lore_engine.store.dialects import WORDS
from lore_engine.store.postgres import indexes
from lore_engine.store.write.vectors import Vectors
from tests.conftest import Desk

TEXTS = [
    "Running to the Café",
    "the cafe runs",
    "O'Brien's 100% a_b",
    "王の剣 Ωμέγα",
    "x" * 4000,
    "a\\0b",
    "...",
]
QUERIES = [*TEXTS, "run", "the café", "cafe the", "brien", "ΩΜΕΓΑ", "b", '"', "a|b"]


def test_words_find_what_they_find_in_sqlite(database, tmp_path, monkeypatch):
    def answers(name):
        desk = Desk(tmp_path / name)
        observations = ", ".join(f'"{text}"' for text in TEXTS)
        assert desk.write({"world.yaml": f"entities: [{{id: ann, observations: [{observations}]}}]"})["ok"]
        with desk.world, desk.world._engine._store.reading() as session:
            return [sorted(session.texts.holding(WORDS, query)) for query in QUERIES]

    ours = answers("postgres")
    monkeypatch.delenv("LORE_DATABASE_URL")
    assert ours == answers("sqlite")
    assert len(ours[QUERIES.index("run")]) == 2


@pytest.mark.parametrize(("share", "exact"), [(1, False), (0.02, False), (0.5, True)])
def test_the_best_visible_vectors_are_found_behind_any_others(database, tmp_path, monkeypatch, share, exact):
    monkeypatch.setattr(indexes, "FEW", 0)
    monkeypatch.setattr(indexes, "_CANDIDATES", 100)
    points = np.random.default_rng(1).normal(size=(501, 16))
    query, *points = (4000 * points / np.linalg.norm(points, axis=1, keepdims=True)).astype(np.int16)
    products = np.array(points, np.int64) @ query
    visible = np.argsort(products)[: int(share * len(points))].tolist()
    with closing(open_store(tmp_path)) as store:
        with store.caching() as session:
            Vectors(session, "test").add(
                {digest: Embedding(point.tobytes()) for digest, point in enumerate(points)}
            )
        with store.reading() as session:
            session.script("SET LOCAL enable_sort = off")  # So small a table would just be sorted.
            found = Vectors(session, "test").nearest(query.tobytes(), set(visible), 5, exact)
    assert sorted(found, key=found.get)[-5:] == visible[-5:]
    assert found[visible[-1]] == products[visible[-1]]
