"""An answer that has found nothing says so, what is recorded instead, and which tool has the text."""

import pytest

from lore_engine.tools.registry import TOOLS

OPEN = {
    "lore.yaml": "",
    "Pim.md": "---\ntype: NPC\njob: ferryman\nrelations: [{type: SERVES, to: Tidewatch}]\n---\nHe rows.",
    "Tidewatch.md": "---\ntype: Faction\n---\n[[Pim]] and others keep the lights.",
    "Mist.md": "---\ntype: Plane\n---\n",
}
HIDDEN = {
    "Private/Moth.md": "---\ntype: Deity\njob: spy\nborn: 5\nrelations: [{type: MEMBER_OF, to: Tidewatch}, "
    "{type: PARENT_OF, to: Pim}, {type: EXISTS_IN, to: Mist}]\n---\nHe watches [[Pim]] from a quagmire.",
    "Pim.md": OPEN["Pim.md"] + "\n\n## GM notes\nA changeling.",
}
CALLS = {
    "lookup": {"query": "Moth"},
    "was_true_at": {"subject": "Pim", "relation": "MEMBER_OF", "object": "Tidewatch", "at_time": "9"},
    "find_facts": {"subject": "Tidewatch", "relation": "HAS_MEMBER"},
    "find_entities": {"where": {"job": "spy"}},
    "state_at": {"entity": "Mist", "at_time": "9"},
    "timeline": {"entity": "Pim"},
    "find_path": {"source": "Pim", "target": "Mist"},
    "search_lore": {"query": "quagmire"},
    "ancestors_of": {"person": "Pim"},
    "descendants_of": {"person": "Pim"},
    "kinship": {"a": "Pim", "b": "Mist"},
    "list_lineage": {},
    "find_accessible_routes": {"plane": "Mist"},
    "entity_planes_at_time": {"entity": "Pim", "at": "9"},
    "recall_images": {"entity_id": "Pim"},
    "search_images_by_caption": {"query": "boat"},
    "search_images_semantic": {"query": "boat"},
}


def test_every_empty_answer_explains_itself_with_no_hint_of_what_is_hidden(desk):
    def answers():
        player = desk.world.viewed_as(tier="public")
        return {tool: player.call(tool, **given) for tool, given in CALLS.items()}

    desk.write(OPEN)
    bare = answers()
    assert [tool for tool, answer in bare.items() if "`" not in answer.get("note", "")] == []
    desk.write(HIDDEN)
    assert answers() == bare
    assert {name for name, tool in TOOLS.items() if tool.if_empty} == {*CALLS, "list_scenes", "recap"}


@pytest.fixture(scope="module")
def harbour(lasting_desk):
    lasting_desk.write(OPEN)
    return lasting_desk


def test_it_says_what_is_recorded_instead(harbour):
    answer = harbour.call("find_facts", **CALLS["find_facts"])
    assert answer["note"] == (
        "No such fact is recorded. Tidewatch has facts of SERVED_BY. "
        "The text may say more: `entity_context` gives that on Tidewatch, and `search_lore` searches it."
    )
    (pim,) = harbour.call("timeline", entity="Pim")["recorded"]
    assert [pim[key] for key in ("relations", "properties", "passages", "mentioned_in")] == [
        ["SERVES"],
        ["job"],
        1,
        1,
    ]
    assert harbour.call("find_entities", **CALLS["find_entities"])["values"] == {"job": ["ferryman"]}


def test_an_answer_or_a_page_beyond_it_is_not_called_empty(harbour):
    assert "note" not in harbour.call("find_facts", subject="Pim")
    assert "note" not in harbour.call("find_facts", subject="Pim", cursor="5")
    assert "recorded" not in harbour.call(
        "was_true_at", subject="Pim", relation="SERVES", object="Tidewatch", at_time="9"
    )


def test_scenes_that_lack_someone_say_so(desk):
    desk.write(OPEN | {"lore.yaml": "chapters: [One.md]", "One.md": "It rained."})
    assert desk.call("list_scenes", entity="Pim")["note"].startswith("No such scene is recorded.")
