"""Hiding by a revision: it reaches all that a mark would, and outlasts edits to the file."""

import json
from functools import partial

import pytest

from lore_engine.model.problem import LoreError
from lore_engine.view.fact_ids import id_of
from lore_engine.view.passages import passages_of
from lore_engine.writes import hide

WREN = """\
---
type: Person
eyes: grey
relations: [{type: MEMBER_OF, to: Owls}, {type: LIVES_IN, to: Eelby}]
---
A boatwright.

## Debts
She owes the ferryman a fortune.

She set the quay alight.
"""
FILES = {
    "lore.yaml": "calendar: {now: 812}",
    "Wren.md": WREN,
    "Pim.md": "He rows for Wren.\n\n## Home\nA hut.",
}


@pytest.fixture
def vault(desk):
    assert desk.write(FILES)["errors"] == []
    return desk


def hide_it(desk, words):
    """Hides the one fact or passage of Wren's that has some words, or else the entity with that id."""
    engine = desk.world._engine
    with engine.views.snapshot() as snapshot:
        view = snapshot.view()
        wren = view.entities.resolve("Wren").key
        facts = (*view.values([wren]), *view.links_of(wren), *passages_of(view, [wren]))
        found = [id_of(view, fact) for fact in facts if words in f"{fact.predicate} {fact.value}"]
    thing = "wren" if words == "wren" else found[0]
    engine.writer.revise(hide.ACTION, None, partial(hide.hide_edit, thing_id=thing))
    return thing


def read_by(desk, **viewer):
    player, found = desk.world.viewed_as(**(viewer or {"tier": "public"})), []
    for name in ("Wren", "Pim"):
        try:
            found.append(player.call("entity_context", name=name))
        except LoreError:
            continue
    return json.dumps([found, player.call("search_lore", query="ferryman quay boatwright rows hut")["hits"]])


@pytest.mark.parametrize(
    ("words", "secret", "edit"),
    [
        ("ferryman", "ferryman", ("a fortune", "a fortune and a half")),
        ("ferryman", "ferryman", ("## Debts", "## What she owes")),
        (
            "ferryman",
            "quay",
            ("She owes the ferryman a fortune.\n\nShe set the quay alight.", "The quay is ash."),
        ),
        ("eyes", "grey", ("grey", "greyish")),
        ("MEMBER_OF", "Owls", ("to: Owls", "to: Owls, valid_from: 800")),
        ("wren", "Wren", ("type: Person", "type: Person\nsecret: noble")),
    ],
)
def test_it_stays_hidden_through_an_edit_a_rename_and_a_rebuild(vault, words, secret, edit):
    hidden_from = partial(read_by, vault, tier="noble")
    assert secret in hidden_from()
    hide_it(vault, words)
    assert secret not in hidden_from()
    assert "A hut" in hidden_from()
    assert ("boatwright" in hidden_from()) == (words != "wren")

    edited = WREN.replace(*edit)
    for files in ({"Wren.md": edited}, {"Wren.md": None, "Town/Wren.md": edited}):
        vault.write(files)
        assert secret not in hidden_from()
    answers = hidden_from()
    with vault.world._engine.writer.locked() as session:
        vault.world._engine.writer.rebuild(session)
    assert hidden_from() == answers

    vault.call("undo", revision=1)
    assert secret in hidden_from()


def test_a_hidden_entity_follows_its_note_to_a_new_name(vault):
    hide_it(vault, "wren")
    vault.write({"Wren.md": None, "Wren Adler.md": WREN})
    assert "boatwright" not in read_by(vault)
    assert "Wren" not in read_by(vault)


def test_the_later_of_a_hiding_and_a_reveal_holds(vault):
    hide_it(vault, "wren")
    vault.call("reveal", id="wren", to="public")
    assert "boatwright" in read_by(vault)
    hide_it(vault, "wren")
    assert "Wren" not in read_by(vault)
    vault.call("reveal", id="wren", to="public", name_only=True)
    assert "He rows for Wren" in read_by(vault)
    assert "boatwright" not in read_by(vault)


def test_one_paragraph_of_a_hidden_passage_can_be_revealed(vault):
    vault.call("reveal", id=f"{hide_it(vault, 'ferryman')}/2", to="public")
    assert "quay" in read_by(vault)
    assert "ferryman" not in read_by(vault)


def test_a_correction_of_a_hidden_fact_is_hidden(vault):
    vault.call("amend_fact", id=hide_it(vault, "MEMBER_OF"), valid_from="790")
    assert "Owls" not in read_by(vault)


def test_no_told_opens_it_to_a_reader(desk):
    told = WREN.replace("type: Person", "type: Person\ntold: start")
    desk.write(FILES | {"lore.yaml": "chapters: [book/*]", "Wren.md": told, "book/1.md": "Pim rows."})
    assert "Wren" in read_by(desk, upto="chapter 1")
    hide_it(desk, "wren")
    assert "Wren" not in read_by(desk, upto="chapter 1")


DEBTS = "\n## Debts\nShe owes the ferryman a fortune.\n\nShe set the quay alight.\n"
MOVED = {"Pim.md": FILES["Pim.md"] + "\n\n## Gossip\nThey talk. She owes the ferryman a fortune."}
CUT = {"Wren.md": WREN.replace(DEBTS, "")}


@pytest.mark.parametrize("saves", [[CUT | MOVED], [CUT, MOVED], [MOVED, CUT]])
def test_hidden_text_stays_hidden_in_another_note(vault, saves):
    hide_it(vault, "ferryman")
    for files in (*saves, {"Pim.md": MOVED["Pim.md"].replace("fortune", "fortunes")}):
        vault.write(files)
        assert "ferryman" not in read_by(vault)
        assert "A hut" in read_by(vault)
    with vault.world._engine.writer.locked() as session:
        vault.world._engine.writer.rebuild(session)
    assert "ferryman" not in read_by(vault)
    vault.call("undo", revision=1)
    assert "ferryman" in read_by(vault)


def test_a_sentence_that_other_notes_had_too_hides_none_of_them(vault):
    vault.write({"Pim.md": "She set the quay alight."})
    hide_it(vault, "ferryman")
    vault.write({"Pim.md": "A hut. She set the quay alight.\n\nShe set the quay alight."})
    assert "A hut" in read_by(vault)
