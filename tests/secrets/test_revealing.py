"""Revealing a name, a paragraph, a fact or a whole note, and what the game master is told of it."""

import json

import pytest

from lore_engine import LoreError, World

MOTH = """\
---
type: NPC
aliases: [Duke Harrow]
eyes: amber
serves: "[[Wren]]"
---
A thin smuggler.

## Plans
He will betray the party.
"""
DEBT, FIRE = "She owes the ferryman a fortune.", "She set the quay alight."
WREN = f"---\ntype: NPC\n---\nA boatwright.\n\n## GM notes\n{DEBT}\n\n{FIRE}\n"
VAULT = {
    "lore.yaml": "",
    "Private/Moth.md": MOTH,
    "Private/Spider.md": "A spymaster.",
    "Wren.md": WREN,
    "Ash.md": "---\ntype: PlayerCharacter\n---\nA ranger.",
    "Quay.md": "Gulls nest here.\n\n## Visitors\nMoth comes at dusk.",
}
OF_MOTH = ("smuggler", "betray", "amber", "Harrow", "SERVES", "dusk", "tunnel")
OF_WREN = ("fortune", "alight", "poison")


@pytest.fixture(params=["", "calendar: {now: 812}"], ids=["timeless", "with a now"])
def vault(desk, request):
    assert desk.write(VAULT | {"lore.yaml": request.param})["errors"] == []
    return desk


def read(world, words, who=None):
    """Which of some words a player finds."""
    player = world.viewed_as(who) if who else world.viewed_as(tier="public")
    names = [one["id"] for one in player.call("find_entities")["entities"]]
    text = json.dumps([player.call("entity_context", name=name) for name in names])
    return {word for word in words if word in text}


def rebuilt(desk):
    desk.world.close()
    for file in desk.root.glob("lore.db*"):
        file.unlink()
    desk.world = World.open(desk.root)
    desk.call = desk.world.call
    return desk.world


def texts(items):
    return [one["text"] for one in items if "text" in one]


def hidden_passage(desk, name="wren"):
    return desk.call("who_knows", subject=name)["hidden_passages"][0]


def reveal_paragraph(desk, number, to="public"):
    return desk.call("reveal", id=hidden_passage(desk)["paragraphs"][number - 1]["id"], to=to)


def test_a_whole_note_lists_each_passage_that_opened(vault):
    result = vault.call("reveal", id="moth", to="public")
    assert texts(result["opened"]) == ["A thin smuggler.", "He will betray the party.", "Moth comes at dusk."]
    assert (result["still_hidden"], result["warnings"]) == ([], [])


@pytest.mark.parametrize("name_only", [False, True])
def test_a_dry_run_reports_the_same_and_changes_nothing(vault, name_only):
    preview = vault.call("reveal", id="moth", to="public", name_only=name_only, dry_run=True)
    assert (read(vault.world, OF_MOTH), list(vault.root.glob("lore-journal*"))) == (set(), [])
    done = vault.call("reveal", id="moth", to="public", name_only=name_only)
    assert (preview["revision"], done["revision"]) == (None, 1)
    assert all(preview[key] == done[key] for key in ("summary", "opened", "still_hidden", "warnings"))


def test_a_name_is_revealed_alone(vault):
    result = vault.call("reveal", id="moth", to="public", name_only=True)
    assert vault.world.viewed_as(tier="public").call("entity_context", name="Moth")["found"]
    assert read(vault.world, OF_MOTH) == read(rebuilt(vault), OF_MOTH) == {"dusk"}
    assert texts(result["opened"]) == ["Moth comes at dusk."]
    assert "only a name has been revealed" in result["still_hidden"][0]["hidden_by"][0]
    assert "betray" in read(vault.world, OF_MOTH, "moth")
    vault.call("undo")
    assert read(vault.world, OF_MOTH) == set()


@pytest.mark.parametrize(
    "change",
    [
        {"Private/Moth.md": MOTH + "\n## Lair\nA tunnel.\n"},
        {"Private/Moth.md": MOTH.replace("eyes", "home: tunnel\nhair")},
        {"Private/Moth.md": None, "DM/People/Moth.md": MOTH},
        {"Private/Moth.md": None, "Private/Old Moth.md": MOTH},
        {"more.yaml": "facts: [{subject: Moth, relation: OWNS, object: tunnel}]"},
    ],
)
def test_a_name_stays_alone_through_edits(vault, change):
    vault.call("reveal", id="moth", to="public", name_only=True)
    vault.write(change)
    assert vault.world.viewed_as(tier="public").call("lookup", query="Moth")["matches"]
    assert read(vault.world, OF_MOTH) == read(rebuilt(vault), OF_MOTH) <= {"dusk"}


def test_deleting_the_note_opens_nothing_that_its_name_had_not(vault):
    vault.write({"more.yaml": "facts: [{subject: Moth, relation: OWNS, object: tunnel}]"})
    vault.call("reveal", id="moth", to="public", name_only=True)
    vault.write({"Private/Moth.md": None})
    assert read(vault.world, OF_MOTH) <= {"dusk"}


def test_a_note_follows_its_name_part_by_part(vault):
    result = vault.call("reveal", id="moth", to="public", name_only=True)
    vault.call("reveal", id=result["still_hidden"][0]["id"], to="public")
    assert read(vault.world, OF_MOTH) == {"dusk", "smuggler"}
    vault.call("reveal", id="moth", to="Ash")
    assert read(vault.world, OF_MOTH) == {"dusk", "smuggler"}
    assert read(vault.world, OF_MOTH, "Ash") == set(OF_MOTH) - {"tunnel"}
    vault.call("reveal", id="moth", to="public")
    assert read(vault.world, OF_MOTH) == read(rebuilt(vault), OF_MOTH) == set(OF_MOTH) - {"tunnel"}


def test_a_passage_that_names_another_secret_says_so(vault):
    vault.write({"Private/Moth.md": "He works for [[Spider|a friend]]."})
    result = vault.call("reveal", id="moth", to="public")
    (hidden,) = result["still_hidden"]
    assert hidden["hidden_by"] == [
        'it names Spider (spider), which is hidden by the folder "Private" at Private/Spider.md:1'
    ]
    assert "Still hidden" in result["warnings"][0]


def test_a_public_entity_lists_its_hidden_passages(vault):
    passage = hidden_passage(vault)
    with pytest.raises(LoreError, match=f'{passage["id"]}.*the heading "GM notes"') as refusal:
        vault.call("reveal", id="wren", to="public")
    assert refusal.value.details["still_hidden"][0] == passage
    assert vault.call("reveal", id="wren", to="public", dry_run=True)["still_hidden"][0] == passage


@pytest.mark.parametrize(("number", "text", "word"), [(1, DEBT, "fortune"), (2, FIRE, "alight")])
def test_one_paragraph_opens_without_the_other(vault, number, text, word):
    whole = hidden_passage(vault)
    preview = vault.call("reveal", id=whole["paragraphs"][number - 1]["id"], to="public", dry_run=True)
    assert hidden_passage(vault) == whole
    result = reveal_paragraph(vault, number)
    assert texts(result["opened"]) == texts(preview["opened"]) == [text]
    assert texts(result["still_hidden"]) == [FIRE if text == DEBT else DEBT]
    assert json.dumps(vault.call("entity_context", name="wren")).count(word) == 1
    assert read(vault.world, OF_WREN) == read(rebuilt(vault), OF_WREN) == {word}
    vault.call("undo")
    assert (read(vault.world, OF_WREN), hidden_passage(vault)) == (set(), whole)


@pytest.mark.parametrize(
    ("change", "left"),
    [
        ({"Wren.md": WREN.replace("A boatwright.", "A fine boatwright.\n\nShe sings.")}, {"fortune"}),
        ({"Wren.md": WREN.replace(FIRE, "She keeps poison.")}, {"fortune"}),
        ({"Wren.md": WREN.replace(DEBT, f"She keeps poison.\n\n{DEBT}")}, {"fortune"}),
        ({"Wren.md": WREN.replace(DEBT, f"{DEBT} She will poison him.")}, {"fortune"}),
        ({"Wren.md": WREN.replace("the ferryman", "the\n**ferryman**").replace("\n", "\r\n")}, {"fortune"}),
        ({"Wren.md": None, "People/Wren Oakley.md": WREN}, {"fortune"}),
        ({"Wren.md": WREN.replace("a fortune", "a fortune in poison")}, set()),
        ({"Wren.md": WREN.replace("GM notes", "GM notes on poison")}, set()),
    ],
)
def test_a_paragraph_survives_edits_and_takes_nothing_new_along(vault, change, left):
    reveal_paragraph(vault, 1)
    vault.write(change)
    assert read(vault.world, OF_WREN) == read(rebuilt(vault), OF_WREN) == left


def test_a_typo_may_be_corrected_but_not_a_name(vault):
    vault.write({"Wren.md": "## GM notes\n- Bram has a fortnue.\n- Bran has a fortnue.\n"})
    reveal_paragraph(vault, 1)
    vault.write({"Wren.md": "## GM notes\n- Bran has a fortune.\n- Bram has a fortune.\n"})
    assert read(vault.world, ("Bram", "Bran", "fortune")) == {"Bram", "fortune"}


def test_a_whole_passage_stays_open_when_a_secret_is_added_to_it(vault):
    vault.call("reveal", id=hidden_passage(vault)["id"], to="public")
    vault.write({"Wren.md": WREN + "\nShe keeps poison.\n"})
    assert read(vault.world, OF_WREN) == {"fortune", "alight"}


def test_a_paragraph_is_free_of_the_links_of_its_neighbours(vault):
    vault.write({"Wren.md": WREN.replace("She set", "[[Spider|A friend]] set")})
    reveal_paragraph(vault, 1, "Ash")
    assert (read(vault.world, OF_WREN, "Ash"), read(vault.world, OF_WREN)) == ({"fortune"}, set())
    result = vault.call(
        "reveal", id=vault.call("who_knows", subject="wren")["hidden_passages"][1]["id"], to="Ash"
    )
    assert (result["opened"], read(vault.world, OF_WREN, "Ash")) == ([], {"fortune"})
    assert "Spider" in result["warnings"][0]


def test_a_paragraph_that_is_not_there_is_refused(vault):
    with pytest.raises(LoreError, match="has no paragraph 3"):
        vault.call("reveal", id=hidden_passage(vault)["id"] + "/3", to="public")


def test_a_secret_alias_is_not_taken_for_its_bearer(build):
    desk = build("entities: [{name: Yara, aliases: [{value: Grey Heron, secret: true}]}]")
    assert desk.call("who_knows", subject="grey heron")["public"] is False
    with pytest.raises(LoreError, match="is a secret name of Yara"):
        desk.call("reveal", id="Grey Heron", to="public")
    (opened,) = desk.call("reveal", id="Grey Heron", to="public", name_only=True)["opened"]
    assert (opened["what"], read(desk.world, ["Heron"])) == ('Yara has the alias "Grey Heron"', {"Heron"})


def test_a_group_with_no_members_is_warned_of(build):
    desk = build("entities: [{name: Owls, type: Guild}, Party, Ash, {name: Cave, secret: true}]")
    warned = {to: desk.call("reveal", id="cave", to=to)["warnings"] for to in ("Owls", "Party", "Ash")}
    assert all("no members, so nobody learns it" in warned[group][0] for group in ("Owls", "Party"))
    assert warned["Ash"] == []
    assert desk.call("reveal", id="cave", to="Ash")["warnings"] == ["They knew it already."]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"Lore/DM/Orsk.md": "A spy."}, 'the folder "Lore/DM" at Lore/DM/Orsk.md:1'),
        ({"Orsk.md": "A spy. #secret"}, 'the tag "#secret"'),
        ({"Orsk.md": "---\nsecret: noble\n---\nA spy."}, "a key such as `secret` at Orsk.md"),
        ({"Orsk.md": "A spy.", "lore.yaml": "notes: {default: secret}"}, "`notes.default`"),
        ({"cast.yaml": "entities:\n- {name: Orsk, secret: true}"}, "`secret` at cast.yaml:2"),
    ],
)
def test_who_knows_names_the_mark_on_an_entity(desk, files, cause):
    desk.write({"lore.yaml": ""} | files)
    assert desk.call("who_knows", subject="Orsk")["facts"][0]["hidden_by"][0].startswith(cause)


def test_who_knows_names_the_name_that_hides_a_passage_or_a_fact(vault):
    passage = hidden_passage(vault, "Quay")
    assert passage["hidden_by"][0].startswith("it names Moth (moth), which is hidden by the folder")
    assert vault.call("who_knows", subject=passage["id"])["facts"][0]["hidden_by"] == passage["hidden_by"]
    (fact,) = vault.call("who_knows", subject="Moth", relation="SERVES")["facts"]
    assert fact["hidden_by"][0].startswith("it is about Moth")


def test_a_sessions_hidden_passage_is_listed_and_opens_among_several_campaigns(desk):
    config = "sessions: [{path: 'Salt/**', story: Salt}, {path: 'Ember/**', story: Ember}]"
    notes = {
        "Salt/Session 1.md": "We sailed.\n\n## GM notes\nA kraken followed.",
        "Ember/Session 2.md": "Rain.",
    }
    desk.write({"lore.yaml": config} | notes)
    hidden = hidden_passage(desk, "Session 1")
    assert hidden["hidden_by"] == ['the heading "GM notes" at Salt/Session 1.md:4']
    assert texts(desk.call("reveal", id=hidden["id"], to="public")["opened"]) == ["A kraken followed."]
    assert desk.world.viewed_as(tier="public").call("search_lore", query="kraken")["total"] == 1


def test_a_name_takes_its_shorter_forms_along_and_no_other_alias(desk):
    gate = "---\naliases: [Black Gate, Maw]\n---\nIt eats ships."
    desk.write(
        {"Private/The Black Gate.md": gate, "Bay.md": "The Black Gate looms.", "Cape.md": "The Maw yawns."}
    )
    result = desk.call("reveal", id="The Black Gate", to="public", name_only=True)
    assert texts(result["opened"]) == ["The Black Gate looms."]
