import pytest

from lore_engine import LoreError
from tests.conftest import Desk
from tests.story.outlines import addresses, keys, outline_of, summary, texts

FRAME = "Odile told of the war. It was long. “Enough.” Odile put down\nher sewing. Mira yawned."
BOOK = {
    "lore.yaml": "chapters: [Book]",
    "Book/1.md": "Mira came to Saltmouth at dusk.\n\n***\n\nTam waited by the old ford.",
    "Book/2.md": FRAME,
}


def stated(desk, files=()):
    report = desk.write(BOOK | dict(files))
    assert report["errors"] == []
    desk.warnings = report["warnings"]
    return all_keys(desk)


def all_keys(desk):
    return dict(zip(addresses(desk), map(keys, outline_of(desk).scenes), strict=True))


@pytest.mark.parametrize(
    "opening",
    [
        "---\npov: Mira\nwhen: after volume 1, chapter 1\npresent: [Tam, Odile]\n---\n",
        '---\nPOV: "[[People/Mira|her]]"\ntime: after volume 1, chapter 1\npresent: Tam, Odile\n---\n',
        "%% pov: Mira %%\n%% at: after volume 1, chapter 1 %%\n%% present: [[Tam]], [[Odile]] %%\n",
        "<!-- pov: Mira, when: after volume 1, chapter 1; present: [Tam, Odile] -->\n",
        "# Two\n\n%%\nPOV: Mira\nWhen: after volume 1, chapter 1\nPresent: Tam, Odile\nmood: grim\n%%\n\n",
        "%%\npov:: Mira\nwhen:: after volume 1, chapter 1\npresent:: Tam, Odile\n%%\n",
    ],
)
def test_a_scene_states_its_keys_in_its_own_file(desk, opening):
    found = stated(desk, {"Book/2.md": f"{opening}It rained.\n\n%% pov: Nobody %%\nIt ceased."})
    assert found["chapter 2"] == {
        "pov": "Mira",
        "when": "after volume 1, chapter 1",
        "present": ["Mira", "Tam", "Odile"],
    }


def test_a_chapters_keys_hold_for_scenes_that_state_none(desk):
    listing = """
        scenes:
          - {scene: chapter 1, pov: Mira, where: Saltmouth, present: [Odile]}
          - {scene: chapter 1 scene 2, pov: Tam, present: [Wren], dream: yes}
    """
    found = stated(desk, {"scenes.yaml": listing})
    assert found["chapter 1 scene 1"] == {"pov": "Mira", "where": "Saltmouth", "present": ["Mira", "Odile"]}
    assert found["chapter 1 scene 2"] == {
        "pov": "Tam",
        "where": "Saltmouth",
        "present": ["Tam", "Wren"],
        "dream": True,
    }


def test_a_tool_overrules_a_source_file_which_overrules_the_chapter(desk):
    files = {"Book/2.md": "%% where: Orr %%\nRain.", "scenes.yaml": "scenes: [{scene: ch 2, where: Vale}]"}
    assert stated(desk, files)["chapter 2"] == {"where": "Vale"}
    assert desk.warnings == [
        'Book/2.md:1: warning: `where` is "Orr" here, but "Vale" in scenes.yaml, which holds; keep one'
    ]
    desk.call("record_facts", scenes=[{"scene": "Chapter II", "where": "Keep"}])
    assert all_keys(desk)["chapter 2"] == {"where": "Keep"}
    desk.call("undo")
    assert all_keys(desk)["chapter 2"] == {"where": "Vale"}


def test_an_outline_works_before_a_word_is_written(desk):
    listing = "scenes: [{scene: chapter 30}, {scene: prologue}, {scene: ch 2 scene 2, pov: Tam}, chapter 2, The Feast]"
    assert desk.write({"lore.yaml": "", "outline.yaml": listing})["warnings"] == []
    assert addresses(desk) == [
        "prologue",
        "chapter 2 scene 1",
        "chapter 2 scene 2",
        "chapter 30",
        "The Feast",
    ]
    assert all(one.planned for one in outline_of(desk).scenes)


def test_planned_chapters_take_their_places_among_the_written(desk):
    listing = "scenes: [{scene: chapter 6}, {scene: chapter 3, title: Ash}, {scene: Ash, pov: Tam}]"
    found = stated(desk, {"Book/4.md": "Later.", "scenes.yaml": listing})
    assert list(found)[2:] == ["chapter 2", "chapter 3", "chapter 4", "chapter 6"]
    assert found["chapter 3"]["pov"] == "Tam"
    assert desk.warnings == []


@pytest.mark.parametrize(
    ("item", "message"),
    [
        ({"scene": "chapter 112"}, 'there is no "chapter 112"; the nearest: chapter 1; chapter 2'),
        ({"scene": "chapter 1 scene 9"}, 'there is no "chapter 1 scene 9"'),
        ({"scene": "chpater 2"}, 'there is no "chpater 2"'),
        ({"scene": "chapter 2", "starts": "Odile sang"}, '"Odile sang" is not in chapter 2'),
    ],
)
def test_a_slip_is_reported_in_a_file_and_refused_in_a_tool(desk, item, message):
    stated(desk, {"scenes.yaml": f"scenes:\n- {item}"})
    assert [one for one in desk.warnings if one.startswith(f"scenes.yaml:2: warning: {message}")]
    desk.write({"scenes.yaml": None})
    with pytest.raises(LoreError, match=rf"scenes\[0\]: {message}"):
        desk.call("record_facts", scenes=[item])
    assert len(addresses(desk)) == 3


@pytest.mark.parametrize(
    "item",
    ["{scene: ch 2, pvo: Tam}", "{pov: Tam}", "{scene: ch 2, dream: maybe}", "{scene: ch 2, lore_place: x}"],
)
def test_a_faulty_item_refuses_its_file(desk, item):
    assert desk.write(BOOK | {"s.yaml": f"entities: []\nscenes: [{item}]"})["failed"] == ["s.yaml"]


STARTS = """
    scenes:
      - {scene: chapter 2, when: 380, flashback: true, narrator: Odile}
      - {scene: chapter 2, starts: "enough. Odile put down her sewing", flashback: false}
      - {scene: chapter 2, starts: Mira yawned, pov: Mira, flashback: false}
"""
CUT = [["Odile told of the war. It was long."], ["“Enough.” Odile put down\nher sewing."], ["Mira yawned."]]


def test_starts_cuts_the_text_whichever_file_comes_first(desk, tmp_path):
    stated(desk)
    report = desk.write({"scenes.yaml": STARTS})
    assert report["read"] == ["Book/2.md", "scenes.yaml"]
    assert [row[4] for row in summary(desk)[2:]] == CUT
    assert [row[3] for row in summary(desk)[2:4]] == [
        {"when": "380", "narrator": "Odile", "flashback": True},
        {},
    ]
    assert desk.world.ingest()["read"] == []

    fresh = Desk(tmp_path / "fresh")
    fresh.write(BOOK | {"scenes.yaml": STARTS})
    assert summary(fresh) == summary(desk)
    fresh.world.close()
    desk.write({"scenes.yaml": None})
    assert summary(desk)[2][4] == [FRAME]


def test_a_recorded_start_cuts_at_once_and_its_undo_joins(desk):
    stated(desk)
    desk.call("record_facts", scenes=[{"scene": "chapter 2", "starts": "Mira yawned", "pov": "Mira"}])
    assert texts(desk, outline_of(desk).scenes[-1].passages) == ["Mira yawned."]
    desk.call("undo")
    assert summary(desk)[-1][4] == [FRAME]


def test_a_passage_that_cannot_be_cut_is_neither_scenes_own(desk, lore, tmp_path):
    stated(desk)
    lore("export", "--world", desk.root, "--format", "yaml", "--out", tmp_path / "copy")
    copy = Desk(tmp_path / "copy")
    copy.write({"more.yaml": "scenes: [{scene: chapter 2, starts: Mira yawned}]"})
    first, second = outline_of(copy).scenes[2:]
    assert (first.passages, second.passages, texts(copy, second.shared)) == ((), (), [FRAME])
    copy.world.close()


def test_a_proposal_counts_once_it_is_accepted(desk, lore):
    stated(desk)
    desk.write({"tam.yaml": "entities: [Tam]"})
    desk.call(
        "record_facts", scenes=[{"scene": "chapter 2", "pov": "Tam"}], propose=True, source="Book/2.md:1"
    )
    assert all_keys(desk)["chapter 2"] == {}
    assert "chapter 2 — pov: Tam" in lore("review", "--world", desk.root).out
    lore("review", "accept", "all", "--world", desk.root)
    assert all_keys(desk)["chapter 2"]["pov"] == "Tam"


@pytest.mark.parametrize("key", ["lore_scene", "lore_scene_key"])
def test_no_other_source_can_pass_for_a_scene(desk, key):
    files = {
        "lore_nobody.md": f"---\n{key}: junk\n---\n",
        "a.csv": f"id,name,{key}\nlore_nobody,Ann,junk\n",
        "a.yaml": f"entities: [{{id: lore_nobody, lore_values: [{{key: {key}, value: junk}}]}}]",
    }
    desk.write(BOOK | files)
    assert len(addresses(desk)) == 3
