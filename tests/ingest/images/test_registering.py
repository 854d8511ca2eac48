import pytest

from lore_engine import LoreError, World
from tests.ingest.images.pictures import captions, images, picture


def register(studio, **arguments):
    return studio.call("register_image", **{"file": "art/red.png", "entity_id": "Ann Reed"} | arguments)


def unsigned(listed):
    return [image | {"url": image["url"].partition("?")[0]} for image in listed]


def rebuilt(studio):
    studio.world.close()
    for path in studio.root.glob("lore.db*"):
        path.unlink()
    with World.open(studio.root) as world:
        return world.ingest()["warnings"], unsigned(images(world))


def test_a_registered_image_is_journalled_and_comes_back(studio):
    result = register(studio, caption="In red", era="current", tags=["portrait"])
    (image,) = result["images"]
    assert (result["revision"], image["era"], image["entities"]) == (1, "3rd_age.year_50", ["ann"])
    assert image["sources"][0].startswith("lore-journal.yaml:")
    assert unsigned(images(studio)) == unsigned([image])
    assert rebuilt(studio) == ([], unsigned([image]))


def test_it_outlives_its_file_for_as_long_as_its_blob_is_kept(studio):
    listed = unsigned(register(studio)["images"])
    (studio.root / "art/red.png").unlink()
    assert rebuilt(studio) == ([], listed)
    next(studio.root.glob(".lore/images/*.png")).unlink()
    (warning,), listed = rebuilt(studio)
    assert ("art/red.png" in warning, listed) == (True, [])


def test_it_follows_its_file(studio):
    before = unsigned(register(studio, id="one")["images"])
    studio.write({"art/red.png": picture("green")})
    after = unsigned(images(studio))
    assert after[0]["url"] != before[0]["url"]
    assert rebuilt(studio) == ([], after)


def test_it_can_be_undone_and_redone(studio):
    register(studio, caption="In red")
    undone = studio.call("undo")["revision"]
    studio.world.ingest()
    assert images(studio) == []
    studio.call("undo", revision=undone)
    assert captions(studio) == ["In red"]


def test_an_id_that_is_taken_replaces_its_image(studio, listing):
    listing("id: one, file: art/blue.png, entity: ann, caption: Old, secret: true")
    with pytest.raises(LoreError, match="is secret"):
        register(studio, id="one", caption="New")
    register(studio, id="one", caption="New", secret=False)
    assert captions(studio.world.viewed_as(tier="public")) == captions(studio) == ["New"]
    studio.call("undo")
    assert captions(studio) == ["Old"]


def test_an_image_is_revealed_and_retracted_by_its_id(studio):
    (image,) = register(studio, caption="In red", secret=True)["images"]
    bo = studio.world.viewed_as("bo")
    assert images(bo) == []
    studio.call("reveal", id=image["id"], to="bo")
    assert captions(bo) == ["In red"]
    with pytest.raises(LoreError, match="this is an image"):
        studio.call("amend_fact", id=image["id"], value="In blue")
    studio.call("retract_facts", ids=[image["id"]])
    assert images(studio) == []


def test_the_defaults_for_writes_hold(studio):
    studio.write({"lore.yaml": "writes: {secret: noble}"})
    register(studio, caption="In red")
    assert [captions(studio.world.viewed_as(tier=tier)) for tier in ("public", "noble")] == [[], ["In red"]]
    studio.write({"lore.yaml": "writes: {propose: true}"})
    assert register(studio, caption="Proposed")["proposals"] == ["2.1"]
    assert captions(studio) == ["In red"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"file": "people.yaml"}, "is not an image"),
        ({"file": "art/none.png"}, "is not in the world's folder"),
        ({"file": "x" * 900}, "is not in the world's folder"),
        ({"file": "../red.png"}, "is outside"),
        ({"file": "a\0.png"}, "is outside"),
        ({"entity_id": "Ann Red"}, 'did you mean "Ann Reed"'),
        ({"era": "soonish"}, "cannot read the date"),
        ({"secret": "nobel"}, 'unknown tier "nobel"'),
    ],
)
def test_a_bad_call_writes_nothing(arguments, message, studio):
    with pytest.raises(LoreError, match=message):
        register(studio, **arguments)
    assert images(studio) == []
    assert not (studio.root / "lore-journal.yaml").exists()
