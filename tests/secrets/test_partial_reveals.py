"""Two vaults that differ only in what is hidden, after the same name and paragraph are revealed in each."""

import json

import pytest

from lore_engine import World
from tests.worlds import answer

NAMES = ("Pim", "Wren", "Moth", "Eelby", "Spider", "Mothe")
QUESTIONS = ("who is {}", "where is {}", "who killed {}'s father", "what does {} owe", "tell me of the dam")


def vault(word):
    """`word` stands wherever players may not look."""
    return {
        "lore.yaml": "calendar: {now: 812}",
        "Pim.md": "---\ntype: NPC\nrelations: [{type: LIVES_IN, to: Eelby}]\n---\nHe rows [[Wren]].\n\n"
        f"## Voice\nSlow.\n\n## GM notes on his voice\nA {word} lisp, like [[Eelby]] folk.",
        "Eelby.md": "---\ntype: Settlement\n---\nThe dam leaks.\n\n## Dusk\nMoth comes.",
        "Wren.md": f"---\ntold: start\n---\nShe builds.\n\n## GM notes\nShe owes Pim.\n\nShe owes [[{word}]] more.",
        "Private/Moth.md": f"---\ntype: {word}\naliases: [{word}wing]\ncommon_knowledge: true\nborn: {len(word)}\n"
        f"relations: [{{type: LIVES_IN, to: Eelby}}, {{type: PARENT_OF, to: {word}}}]\n---\nHe dams the {word}.",
    } | (
        {"Private/Spider.md": "#common-knowledge [[Pim]] fears the dam, and [[Wren]]."}
        if word == "Weir"
        else {}
    )


def answers(root, files, viewer):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    with World.open(root) as world:
        world.call("reveal", id="moth", to="public", name_only=True)
        paragraphs = world.call("who_knows", subject="Wren")["hidden_passages"][0]["paragraphs"]
        world.call("reveal", id=paragraphs[0]["id"], to="public")
        player, calls = world.viewed_as(**viewer), [("find_entities", {}), ("list_worlds", {})]
        for name in NAMES:
            calls += [("entity_context", {"name": name}), ("timeline", {"entity": name})]
            calls += [("find_facts", {"object": name}), ("search_lore", {"query": f"{name} dam"})]
            calls += [
                ("query_as_npc", {"npc_name": "Pim", "question": one.format(name)}) for one in QUESTIONS
            ]
        return [json.dumps(answer(player, tool, **given)) for tool, given in calls]


@pytest.mark.long
@pytest.mark.parametrize("viewer", [{"tier": "public"}, {"character": "Pim"}])
def test_briefs_backlinks_and_empty_answers_are_the_same(tmp_path, viewer):
    ours, theirs = (answers(tmp_path / word, vault(word), viewer) for word in ("Weir", "Sluice"))
    assert ours == theirs
    assert all(
        any(said in one for one in ours) for said in ("She owes Pim.", "Moth comes.", "mentioned_in_total")
    )
