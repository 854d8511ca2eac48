import hashlib

import pytest

from tests.ingest.images.pictures import images, picture

COLOURS = {hashlib.sha256(picture(colour)).hexdigest(): colour for colour in ("red", "blue", "green")}


def colours(world, entity="Di"):
    blobs = (image["url"].rpartition("/")[2].partition(".")[0] for image in images(world, entity))
    return sorted(map(COLOURS.get, blobs))


@pytest.mark.parametrize(
    "note",
    [
        "---\nimage: red.png\n---\n",
        '---\ncover: "[[art/red.png]]"\n---\n',
        "![[red.png|300]]",
        "![[RED.PNG]]",
        "![A portrait](../art/red.png)",
        "![](/art/r%65d.png)",
        "![[red.png]] and ![[art/red.png]]",
    ],
)
def test_a_notes_picture_is_its_entitys_image(note, studio):
    report = studio.write({"People/Di.md": note})
    assert (report["errors"], report["warnings"], colours(studio)) == ([], [], ["red"])


def test_of_namesakes_the_one_near_the_note_is_meant(studio):
    studio.write({"People/Di.md": "![[red.png]]", "People/pics/red.png": picture("green")})
    assert colours(studio) == ["green"]
    studio.write({"People/pics/red.png": None})
    assert colours(studio) == ["red"]


def test_a_picture_is_as_secret_as_where_it_stands(studio):
    studio.write({"Di.md": "![[red.png]]\n\n## Secrets\n\n![[blue.png]]"})
    assert (colours(studio), colours(studio.world.viewed_as(tier="mythic"))) == (["blue", "red"], ["red"])


def test_missing_pictures_give_one_warning_and_show_when_they_come(studio):
    report = studio.write(
        {f"{name}.md": f"![[{name}.jpg]] ![[../../up.jpg]]" for name in ("Di", "Ed", "Flo")}
    )
    (warning,) = report["warnings"]
    assert (report["errors"], "5 more" in warning) == ([], True)
    studio.write({"Attachments/Di.jpg": picture("green")})
    assert colours(studio) == ["green"]
