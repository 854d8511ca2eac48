import json
import os
import subprocess
import sys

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


def test_with_no_model_and_no_network_only_embedding_fails(real_embedder, build, tmp_path):
    desk = build(LORE)
    desk.world.embed()
    offline = os.environ | {"HF_HUB_CACHE": str(tmp_path / "empty"), "HF_HUB_OFFLINE": "1"}

    def lore(*arguments):
        command = [sys.executable, "-m", "lore_engine", "--world", str(desk.root), *arguments]
        return subprocess.run(command, env=offline, capture_output=True, text=True, check=False)

    result = json.loads(lore("call", "search_lore", "query=anvil").stdout)
    assert result["total"] == 1
    assert "has not been downloaded" in result["meaning"]["note"]
    failed = lore("embed")
    assert failed.returncode == 1
    assert failed.stderr.startswith("Downloading")
    assert "check the network" in failed.stderr
