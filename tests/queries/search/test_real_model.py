import pytest

from lore_engine import LoreError, World
from lore_engine.inference.embedder import chosen_embedder

LORE = """
entities:
  - {name: Ann, observations: [Hammers horseshoes and swords at her anvil.]}
  - {name: Bram, observations: [Has crossed the ocean in a three-masted ship.]}
  - {name: Cora, observations: [Bakes loaves and pies before dawn.]}
"""


def test_a_paraphrase_finds_what_shares_no_word_with_it(real_embedder, build):
    world = build(LORE).world
    queries = ("blacksmith", "a sailor on a sea voyage", "who makes bread")
    assert [world.call("search_lore", query=query)["total"] for query in queries] == [0, 0, 0]
    world.embed()
    best = [world.call("search_lore", query=query)["hits"][0]["name"] for query in queries]
    assert best == ["Ann", "Bram", "Cora"]


def test_a_vector_owes_nothing_to_the_texts_embedded_beside_it(real_embedder):
    embedder = chosen_embedder()
    assert (
        embedder.vectors(["A cat sat.", "The king was poisoned!"])[0] == embedder.vectors(["A cat sat."])[0]
    )


def test_with_no_model_and_no_network_only_embedding_fails(
    real_embedder, build, tmp_path, monkeypatch, caplog
):
    desk = build(LORE)
    desk.world.embed()
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "empty"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with World.open(desk.root) as world:
        result = world.call("search_lore", query="anvil")
        assert result["total"] == 1
        assert "has not been downloaded" in result["meaning"]["note"]
        assert "Downloading" not in caplog.text
        with pytest.raises(LoreError, match="check the network"):
            world.embed()
    assert "Downloading" in caplog.text
