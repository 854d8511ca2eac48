import pytest

from lore_engine.story.address import AddressError, is_address
from tests.story.outlines import keys, outline_of

ONE = "Mira walked to the harbour at dawn. The gulls were loud."
TWO = "Mira walked to the harbour at dusk. Tam fell at the ford, and nobody saw who fired."
NEW = "Mira walked to the harbour at noon. A letter had come."


@pytest.fixture
def pin(desk):
    desk.write({"lore.yaml": "chapters: [Book]", "Book/1.md": ONE, "Book/2.md": TWO})
    return outline_of(desk).pinned("ch. II")


@pytest.mark.parametrize(
    ("files", "today"),
    [
        ({}, "chapter 2"),
        ({"Book/2.md": NEW, "Book/3.md": TWO}, "chapter 3"),
        ({"Book/2.md": None, "Book/9 The Ford.md": TWO.replace("fell", "died")}, "chapter 9"),
        ({"Book/2.md": f"It was cold.\n\n***\n\n{TWO} {'More was said. ' * 50}"}, "chapter 2"),
        ({"Book/1.md": None, "Book/2.md": None, "Book/all.md": f"# Chapter 1\n{TWO}\n# Chapter 2\n{ONE}"}, "chapter 1"),
    ],
)  # fmt: skip
def test_a_pin_follows_its_chapter(desk, pin, files, today):
    desk.write(files)
    outline = outline_of(desk)
    assert outline.find(pin) == outline.find(today)
    assert (
        outline.unpinned(f"between {pin} and 3 days after {pin}")
        == f"between {today} and 3 days after {today}"
    )


@pytest.mark.parametrize("replacement", [None, NEW])
def test_a_pin_whose_scene_is_gone_means_no_other(desk, pin, replacement):
    desk.write({"Book/2.md": replacement})
    with pytest.raises(AddressError, match="is gone"):
        outline_of(desk).find(pin)
    assert outline_of(desk).unpinned(f"after {pin}") == "after a scene that is gone"


def test_a_pinned_address_is_one_and_a_phrase_with_it_is_not(desk, pin):
    assert is_address(pin)
    assert not is_address(f"after {pin}")
    assert outline_of(desk).find(f"after {pin}") == []


def test_a_title_outlasts_a_rewrite(desk):
    desk.write({"lore.yaml": "chapters: [Book]", "Book/1.md": f"# The Ford\n{TWO}"})
    pin = outline_of(desk).pinned("chapter 1")
    desk.write({"Book/1.md": ONE, "Book/2.md": "# The Ford\nAll new words."})
    assert outline_of(desk).unpinned(pin) == "chapter 2"


def test_what_a_tool_recorded_moves_and_what_was_typed_stays(desk, pin):
    desk.write({"scenes.yaml": "scenes: [{scene: chapter 2, where: Orr}]"})
    desk.call("record_facts", scenes=[{"scene": "chapter 2", "dream": True}])
    desk.write({"Book/2.md": NEW, "Book/3.md": TWO})
    assert list(map(keys, outline_of(desk).scenes)) == [{}, {"where": "Orr"}, {"dream": True}]
    (warning,) = desk.write({"Book/3.md": None})["warnings"]
    assert warning.startswith("lore-journal.yaml:")
    assert 'what was "chapter 2" when this was recorded is gone' in warning
