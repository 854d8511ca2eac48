import shutil
from importlib.resources import files

import pytest

from lore_engine import LoreError


@pytest.fixture(scope="module")
def sample(lasting_desk):
    shutil.copytree(files("lore_engine") / "sample" / "mardonari", lasting_desk.root, dirs_exist_ok=True)
    lasting_desk.world.ingest()
    return lasting_desk


def found(world, tool, query):
    return [image["entities"] for image in world.call(tool, query=query)["images"]]


@pytest.mark.parametrize(
    ("query", "entities"),
    [
        ("scars", [["aldric"]]),
        ("PORTRAIT", [["aldric"]]),
        ("Thornwall", [["aldric"], ["thornwall_keep"]]),
        ("heraldry crown", [["house_vyr"], ["crimson_hand"]]),
        ('"; NEAR(*', []),
    ],
)
def test_by_the_words_of_a_caption_a_tag_or_a_name(query, entities, sample):
    assert found(sample, "search_images_by_caption", query) == entities


def test_without_a_model_it_goes_by_words_and_says_so(sample):
    result = sample.call("search_images_semantic", query="a man with a scar")
    assert [image["id"] for image in result["images"]] == ["img_aldric_portrait"]
    assert "by words alone" in result["meaning"]["note"]
    with pytest.raises(LoreError, match="LORE_EMBEDDING_MODEL"):
        sample.call("embed_images")


def test_by_meaning_it_finds_what_words_do_not(real_embedder, mardonari):
    query = "blueprint for a burglary"
    assert found(mardonari, "search_images_semantic", query) == []
    assert mardonari.call("embed_images") == {"state": "ready", "embedded": 5, "texts": 5}
    result = mardonari.call("search_images_semantic", query=query)
    assert (result["images"][0]["tags"], result["meaning"]["state"]) == (["map", "heist"], "ready")
    assert found(mardonari, "search_images_semantic", "castle")[0] == ["thornwall_keep"]
    public = mardonari.world.viewed_as(tier="public").call("search_images_semantic", query=query)
    assert ["map", "heist"] not in [image["tags"] for image in public["images"]]
    assert public["meaning"]["texts"] == 4


def test_a_cursor_reaches_every_image(sample):
    first = sample.call("recall_images", entity_id="crimson_hand", limit=1)
    second = sample.call("recall_images", entity_id="crimson_hand", cursor=first["next_cursor"])
    assert len({image["id"] for image in first["images"] + second["images"]}) == first["total"] == 2
