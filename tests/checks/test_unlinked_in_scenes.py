import pytest

LORE = "entities: [{name: Mira Vale, type: Person}]"


def warns(desk):
    return "unlinked-entity" in str(desk.call("find_orphans"))


@pytest.mark.parametrize(
    "text",
    [
        *(f"%% {key}: Mira Vale %%\n\nRain fell." for key in ("present", "pov", "narrator", "where")),
        "Rain fell on Mira Vale.",
        "Rain fell on Mira.",
    ],
)
def test_whoever_is_in_a_scene_is_not_unlinked(desk, text):
    desk.write({"lore.yaml": "chapters: [{path: 1.md}]", "world.yaml": LORE, "1.md": text})
    assert not warns(desk)
    for chapter, is_unlinked in (("Rain fell.", True), (text, False), (None, True)):
        desk.write({"1.md": chapter})
        assert warns(desk) == is_unlinked


def test_a_new_namesake_takes_a_first_name_out_of_the_text(desk):
    desk.write({"lore.yaml": "chapters: [{path: 1.md}]", "world.yaml": LORE, "1.md": "Rain fell on Mira."})
    desk.write({"Mira Orr.md": "---\ntype: Person\n---\nA pilot."})
    assert warns(desk)
