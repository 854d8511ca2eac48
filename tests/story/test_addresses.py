import pytest

from lore_engine.story.address import AddressError, is_address
from tests.story.outlines import addresses, outline_of

CONFIG = """
chapters:
  - {path: "Salt/**", story: The Salt Road}
  - {path: coast.txt, story: The Glass Coast}
sessions:
  - {path: "Sessions/**", story: Embers, party: The Lantern Company}
"""
COAST = "".join(
    f"VOLUME {volume}\n\n\nCHAPTER I\n\nGlass {volume} begins.\n\nCHAPTER II\n\nGlass {volume} goes on.\n\n"
    for volume in ("I", "II")
)


@pytest.fixture(scope="module")
def outline(lasting_desk):
    files = {
        "lore.yaml": CONFIG,
        "coast.txt": COAST,
        "Salt/Prologue.md": "Long ago.",
        "Salt/1.md": "# The Storm\n\nRain fell.",
        "Salt/7a.md": "An afterthought.",
        "Salt/12.md": "Mira ran.\n\n* * *\n\n## The Ford\n\nTam fell.",
        "Salt/121.md": "Much later.",
        "Sessions/Session 7.md": "They met.",
    }
    assert lasting_desk.write(files)["warnings"] == []
    return outline_of(lasting_desk)


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        *(
            (one, "chapter 12")
            for one in ("chapter 12", "ch. 12", "Ch12", "Chapter XII", "CHAPTER TWELVE", "chapter #012")
        ),
        ("[[Chapter 12]]", "chapter 12"),
        ("Chapter 12: whatever it is called", "chapter 12"),
        ("chapter one hundred and twenty-one", "chapter 121"),
        ("chapter 7A", "chapter 7a"),
        *(
            (one, "chapter 12 scene 2")
            for one in ("chapter 12 scene 2", "ch 12, sc. ii", "scene 2 of chapter 12", "the ford")
        ),
        ("Session 7", "session 7"),
        ("Embers, session seven", "session 7"),
        ("the Prologue", "prologue"),
        *(
            (one, "The Salt Road, chapter 1")
            for one in ("The Storm", "salt road chapter 1", "book 1, chapter 1")
        ),
        ("chapter 1 of The Salt Road", "The Salt Road, chapter 1"),
        ("The Salt Road, The Storm", "The Salt Road, chapter 1"),
        ("volume 2, chapter 1", "volume 2, chapter 1"),
        ("The Glass Coast, Vol. II, Ch. I", "volume 2, chapter 1"),
        ("volume 2", "volume 2, chapter 1 to volume 2, chapter 2"),
    ],
)
def test_every_form_of_address(outline, written, printed):
    assert outline.address(outline.find(written)) == printed


def test_what_is_printed_finds_its_scene(outline):
    for scene in outline.scenes:
        assert outline.find(outline.address([scene])) == [scene]


def test_an_ambiguous_address_lists_what_it_fits(outline):
    with pytest.raises(
        AddressError, match=r"fits several.*The Salt Road, chapter 1; .*; volume 2, chapter 1"
    ):
        outline.find("chapter 1")


@pytest.mark.parametrize(
    ("written", "nearest"),
    [
        ("chapter 13", "chapter 12"),
        ("chapter 12 scene 3", "chapter 12 scene 2"),
        ("session 9", "session 7"),
        ("The Slat Road, chapter 12", "chapter 12"),
    ],
)
def test_an_unknown_address_lists_the_nearest(outline, written, nearest):
    with pytest.raises(AddressError, match=f"there is no .*the nearest: .*{nearest}"):
        outline.find(written)


@pytest.mark.parametrize(
    "text",
    [
        "412 TA",
        "the Siege of Orr",
        "after chapter 12",
        "3 days after volume 2, chapter 1",
        "Chapter House",
        "",
        "May 3, 412",
    ],
)
def test_other_text_is_no_address(outline, text):
    assert not is_address(text)
    assert outline.find(text) == []


def test_a_viewers_outline_keeps_its_numbers_and_names_only_what_it_has(outline):
    known = outline.known(outline.claims, keep=lambda scene: scene.story == "The Salt Road")
    assert known.address(known.find("chapter 1")) == "chapter 1"
    assert known.find("chapter 12") == outline.find("chapter 12")
    with pytest.raises(AddressError) as raised:
        known.find("volume 2, chapter 1")
    assert "Glass" not in str(raised.value)


def test_chapters_that_nothing_tells_apart_still_have_addresses(desk):
    desk.write(
        {"lore.yaml": "chapters: [a.md]", "a.md": "# Interlude\nOne.\n# Chapter 1\nTwo.\n# Interlude\nThree."}
    )
    assert addresses(desk) == ["interlude (1)", "chapter 1", "interlude (2)"]
    assert outline_of(desk).find("interlude (2)")[0].index == 2
