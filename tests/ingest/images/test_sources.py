import hashlib
import shutil

import pytest

from lore_engine.formats.images import LARGEST_PICTURE, thumbnail
from tests.ingest.images.pictures import SVG, captions, images, picture

RED = "file: art/red.png, entity: ann, caption: In red"


def shows(world, data):
    return [hashlib.sha256(data).hexdigest() in image["url"] for image in images(world)] == [True]


@pytest.mark.long
def test_the_sample_has_one_portrait_of_aldric(mardonari):
    (image,) = images(mardonari, "aldric")
    assert (image["id"], image["era"]) == ("img_aldric_portrait", "2nd_age")
    assert image["tags"] == ["portrait", "noble", "thornwall"]
    assert "scar above his left eye" in image["caption"]
    assert image["sources"] == ["images.yaml:3"]
    public = mardonari.world.viewed_as(tier="public")
    assert (len(images(mardonari, "crimson_hand")), len(images(public, "crimson_hand"))) == (2, 1)


def test_an_image_is_of_those_it_lists_and_not_of_those_it_names(studio, listing):
    report = listing(
        "file: art/red.png, entity: [ann reed, bo], caption: Both, tags: 'pair, #formal'",
        r"file: art\blue.png, entity: bo, caption: Thinking of Ann Reed",
    )
    assert (report["errors"], report["warnings"]) == ([], [])
    (image,) = images(studio)
    assert (image["entities"], image["tags"]) == (["ann", "bo"], ["pair", "formal"])
    assert captions(studio, "Bo Marsh") == ["Both", "Thinking of Ann Reed"]


def test_an_image_leaves_other_answers_alone(studio, listing):
    calls = [
        ("entity_context", {"name": "ann"}),
        ("timeline", {}),
        ("find_entities", {}),
        ("find_orphans", {}),
    ]
    before = [studio.call(tool, **arguments) for tool, arguments in calls]
    listing(f"{RED}, era: 20 TA, tags: [portrait]")
    assert [studio.call(tool, **arguments) for tool, arguments in calls] == before


def test_an_image_may_come_before_its_entity(studio, listing):
    (warning,) = listing("file: art/red.png, entity: Di Reed, caption: Early")["warnings"]
    assert 'images.yaml:2: warning: nothing is called "Di Reed"' in warning
    assert studio.write({"more.yaml": "entities: [{id: di, name: Di Reed}]"})["warnings"] == []
    assert captions(studio, "di") == ["Early"]


def test_a_path_is_tried_beside_its_source_and_from_the_top(studio):
    lore = "images: [{file: red.png, entity: ann}, {file: art/blue.png, entity: bo}]"
    assert studio.write({"art/list.yaml": lore})["ok"]
    assert shows(studio, picture("red"))
    assert len(images(studio, "bo")) == 1


def test_an_edited_picture_is_noticed(studio, listing):
    listing(RED)
    (studio.root / "art/red.png").write_bytes(picture("green"))
    assert studio.world._engine.writer.stale_files() == ["art/red.png"]
    studio.world.ingest()
    assert shows(studio, picture("green"))


def test_a_spoilt_picture_keeps_serving_and_a_deleted_one_does_not(studio, listing):
    listing(RED)
    (error,) = studio.write({"art/red.png": b"half saved"})["errors"]
    assert error.startswith('images.yaml:2: "art/red.png" is not an image')
    assert shows(studio, picture("red"))
    (error,) = studio.write({"art/red.png": None})["errors"]
    assert "is not in the world's folder" in error
    assert images(studio) == []


def test_deleted_blobs_are_stored_again(studio, listing):
    listing(RED)
    shutil.rmtree(studio.root / ".lore")
    studio.world.ingest()
    assert [blob.read_bytes() for blob in studio.root.glob(".lore/images/*.png")] == [picture("red")]


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "WEBP", "AVIF", "BMP", "SVG"])
def test_a_format_is_told_from_the_bytes(kind, studio, listing):
    data = SVG if kind == "SVG" else picture("red", kind, (900, 300))
    studio.write({"art/red.png": data})
    assert listing(RED)["ok"]
    assert f".{kind.lower()}?" in images(studio)[0]["url"]
    assert (thumbnail(data) is None) == (kind == "SVG")


REFUSED = {
    "text": (lambda: b"Dear diary", "is not an image"),
    "empty": (bytes, "is not an image"),
    "a page": (lambda: b"<html><svg/></html>", "is not an image"),
    "another format": (lambda: picture(kind="TIFF"), "is not an image"),
    "half a PNG": (lambda: picture(size=(300, 300))[:-200], "is damaged"),
    "half a JPEG": (lambda: picture(kind="JPEG", size=(600, 600))[:-2000], "is damaged"),
    "too many bytes": (lambda: picture() + bytes(LARGEST_PICTURE), "over the limit of 32 MB"),
    "too many pixels": (lambda: picture(0, size=(9000, 9000), mode="1"), "over 80 million pixels"),
}


@pytest.mark.parametrize(("make", "reason"), REFUSED.values(), ids=REFUSED)
def test_a_bad_picture_refuses_its_whole_source(make, reason, studio, listing):
    listing(RED)
    studio.write({"art/bad.png": make()})
    (error,) = listing("file: art/blue.png, entity: ann", "file: art/bad.png, entity: ann")["errors"]
    assert error.startswith('images.yaml:3: "art/bad.png" ')
    assert reason in error
    assert captions(studio) == ["In red"]


@pytest.mark.parametrize("path", ["../outside.png", "link.png", "{folder}/outside.png"])
def test_a_path_stays_inside_the_world(path, studio, listing):
    (outside := studio.root.parent / "outside.png").write_bytes(picture())
    (studio.root / "link.png").symlink_to(outside)
    (error,) = listing(f"file: '{path.format(folder=outside.parent)}', entity: ann")["errors"]
    assert "is outside the world's folder" in error
    assert not (studio.root / ".lore/images").exists()


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        (["entity: ann"], "has no `file`"),
        (["file: art, entity: ann"], "is not in the world's folder"),
        ([f"{RED}, era: 3th_age"], "3rd_age"),
        ([f"{RED}, hidden: true"], 'unknown key "hidden"'),
        ([f"{RED}, secret: nobel"], 'unknown tier "nobel"'),
        ([f"{RED}, blob: ../../lore.db"], "`blob` is not"),
        ([f"{RED}, id: one", "file: art/blue.png, id: one"], "is also on line 2"),
    ],
)
def test_a_mistake_is_named(entries, message, listing):
    (error,) = listing(*entries)["errors"]
    assert message in error


def test_another_programs_list_of_images_is_passed_over(studio):
    report = studio.write({"kustomization.yaml": "images: [{name: nginx, newTag: '1.2'}]"})
    assert (report["errors"], "passed over" in report["warnings"][0]) == ([], True)
