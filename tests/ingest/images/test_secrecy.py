import json

import pytest

from tests.ingest.images.pictures import captions, images, picture


def found(world):
    return [image["id"] for image in world.call("search_images_by_caption", query="lantern")["images"]]


@pytest.mark.parametrize(
    "said",
    [
        "entity: ann, caption: A lantern, secret: noble",
        "entity: cy_hidden, caption: A lantern",
        "entity: [ann, Cyrus], caption: A lantern",
        "entity: ann, caption: The lantern of Cyrus",
        "entity: ann, caption: A lantern, tags: [cyrus]",
        "entity: ann, caption: A lantern, tags: [gift from cyrus]",
        "entity: ann, caption: A lantern, tags: [cy_hidden]",
        "entity: ann, caption: A lantern, id: img_cyrus",
    ],
)
def test_an_image_is_as_secret_as_what_it_shows_or_names(said, studio, listing):
    assert listing(f"file: art/red.png, {said}")["ok"]
    public, noble = (studio.world.viewed_as(tier=tier) for tier in ("public", "noble"))
    assert (found(public), images(public)) == ([], [])
    assert found(noble) == found(studio) != []


def test_an_image_under_a_secret_name_does_not_unmask_its_bearer(studio, listing):
    listing("file: art/red.png, entity: Grey Heron, caption: Masked")
    studio.call("register_image", file="art/blue.png", entity_id="Grey Heron", caption="Unseen")
    assert captions(studio) == ["Masked", "Unseen"]
    assert images(studio.world.viewed_as("bo")) == []


def test_a_name_that_becomes_secret_hides_the_captions_that_have_it(studio, listing):
    listing("file: art/red.png, entity: ann, caption: At the Drowned Gate")
    public = studio.world.viewed_as(tier="public")
    assert len(images(public)) == 1
    studio.write({"gate.yaml": "entities: [{name: Drowned Gate, secret: true}]"})
    assert images(public) == []
    studio.write({"gate.yaml": "entities: [Drowned Gate]"})
    assert len(images(public)) == 1


def test_a_character_sees_no_image_of_a_later_time(studio, listing):
    listing("file: art/red.png, entity: ann, caption: Crowned, era: 40 TA")
    assert [captions(studio.world.viewed_as("bo", at=at)) for at in ("39 TA", "40 TA")] == [[], ["Crowned"]]


def test_an_image_of_an_era_is_seen_all_through_it(studio, listing):
    listing("file: art/red.png, entity: ann, caption: Young, era: 2nd_age")
    assert [captions(studio.world.viewed_as("bo", at=at)) for at in ("9 FA", "1 SA")] == [[], ["Young"]]
    assert images(studio)[0]["era"] == "2nd_age"


def test_the_name_of_a_file_leaves_no_trace(studio, listing):
    def as_seen(name):
        studio.write({name: picture("green")})
        listing(f"file: {name}, entity: ann, caption: Smiling")
        (image,) = images(studio.world.viewed_as(tier="public"))
        return json.dumps(image | {"url": image["url"].partition("?")[0]})

    assert as_seen("art/the_murderer.png") == as_seen("plain.png")
