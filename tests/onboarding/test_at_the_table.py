"""A game master's evening, on a vault that `lore init` has read and nobody has marked up."""

import json

import pytest

from lore_engine.onboarding.proposal import propose

VAULT = {
    "NPCs/Pim.md": '---\ntype: NPC\nlocation: "[[Eelby]]"\nfaction: "[[Tidewatch]]"\nmother: "[[Nessa]]"\n---\n'
    "Pim is a ferryman. He owes [[Wren]] two oars.\n\n## Voice\nSlow, and ends on 'eh?'.\n\n"
    "## GM notes\nHe is a changeling.\n",
    "NPCs/Nessa.md": '---\ntype: NPC\nfather: "[[Odo]]"\n---\nShe mends nets.',
    "NPCs/Odo.md": "---\ntype: NPC\n---\nHe kept bees.",
    "NPCs/Gil.md": "---\ntype: NPC\nrelations: [{type: KILLED, to: Odo}]\n---\n"
    "A drover in [[Far Keep]].\n\n**Accent:** Clipped",
    "NPCs/Wren.md": "---\ntype: NPC\n---\nA boatwright, who hides her savings in a boot.\n\n"
    "## GM notes\nShe loves [[Gil]].",
    "Places/Eelby.md": '---\ntype: Settlement\nlocation: "[[Carrow]]"\n---\nThe dam leaks. [[Wren]] has a yard here.',
    "Places/Carrow.md": "---\ntype: Kingdom\n---\nThe salt tax is hated.",
    "Places/Far Keep.md": '---\ntype: Building\nlocation: "[[Carrow]]"\n---\nThe vault key lies under the altar.',
    "Factions/Tidewatch.md": "---\ntype: Faction\n---\nThe password is herring.",
    "Party.md": "## Members\n- [[Ash]]\n",
    "Players/Ash.md": "---\ntype: PlayerCharacter\n---\nA ranger.",
    "Private/Cave.md": "---\ntype: Location\n---\nA smugglers' hole, which [[Wren]] uses.",
    "Sessions/Session 7.md": "---\nfc-date: 811\n---\nWe met [[Pim]] and [[Wren]].",
    "Sessions/Session 10.md": "---\nfc-date: 812\n---\nWe paid [[Pim]].",
    "Sessions/Session 12 Plan.md": "---\nfc-date: 900\n---\nThe dam bursts, and drowns [[Pim]] and [[Eelby]].",
}


@pytest.fixture(scope="module")
def table(lasting_desk):
    for name, text in VAULT.items():
        (lasting_desk.root / name).parent.mkdir(parents=True, exist_ok=True)
        (lasting_desk.root / name).write_text(text, encoding="utf-8")
    assert lasting_desk.write({"lore.yaml": propose(lasting_desk.root).text})["errors"] == []
    return lasting_desk


@pytest.fixture(scope="module")
def players(table):
    return table.world.viewed_as(tier="public")


def ask(world, question, who="Pim", **more):
    return world.call("query_as_npc", npc_name=who, question=question, **more)


@pytest.mark.parametrize(
    ("question", "unsaid"),
    [
        ("where is the vault key", "altar"),
        ("what lies under the altar in Far Keep", "vault key"),
        ("tell me about Far Keep", "altar"),
        ("where does Wren hide her savings", "boot"),
        ("are you a changeling", "is a changeling"),
        ("what will happen to the dam", "bursts"),
    ],
)
def test_a_shared_word_is_not_knowledge(table, question, unsaid):
    brief = ask(table, question, at_time="812")
    assert unsaid not in json.dumps(brief)
    assert brief["answer"] == "unknown" or question.startswith("tell me")


@pytest.mark.parametrize(
    ("who", "question", "why", "source"),
    [
        ("Pim", "does the dam leak", "They live in Eelby.", "Places/Eelby.md"),
        ("Pim", "what about the salt tax", "They know Eelby, which is in Carrow.", "Places/Carrow.md"),
        ("Pim", "what is the password", "They belong to Tidewatch.", "Factions/Tidewatch.md"),
        ("Pim", "who mends nets", "Nessa is their kin.", "NPCs/Nessa.md"),
        ("Pim", "any oars?", "It is about them.", "NPCs/Pim.md"),
        ("Gil", "where is the vault key", "Their own note places them in Far Keep.", "Places/Far Keep.md"),
    ],
)
def test_each_item_says_why_and_the_author_gets_its_source(table, players, who, question, why, source):
    brief = ask(table, question, who)
    first = brief["passages"][0]
    assert (brief["answer"], first["why"], first["sources"][0].partition(":")[0]) == ("known", why, source)
    assert ask(players, question, who)["passages"][0] == {
        key: first[key] for key in ("subject", "text", "why")
    }


def test_a_session_is_known_to_its_party_alone(table):
    assert ask(table, "who was paid", "Ash")["passages"][0]["why"] == "It is from a scene of their own."
    assert ask(table, "who was paid", "Gil")["answer"] == "unknown"


@pytest.mark.parametrize("question", ["who rules the moon", "hello", "who is Nessa"])
def test_every_brief_says_who_they_are_and_how_they_speak(table, question):
    npc = ask(table, question)["npc"]
    assert (npc["description"], npc["voice"]) == (
        "Pim is a ferryman. He owes Wren two oars.",
        "Slow, and ends on 'eh?'.",
    )
    assert ask(table, question, "Gil")["npc"]["voice"] == "Clipped"


@pytest.mark.parametrize(
    "question",
    [
        "who killed Nessa's father",
        "who killed the father of nessa?",
        "who killed Nesa's father",
        "who killed your grandfather",
        "who killed your mother's father",
    ],
)
def test_two_steps_and_a_misspelt_name(table, question):
    brief = ask(table, question)
    killing = brief["facts"][0]
    assert (brief["answer"], killing["subject"], killing["relation"]) == ("known", "Gil", "KILLED")
    assert ask(table, question, "Wren")["answer"] == "unknown"


def test_a_misspelt_secret_name_is_not_corrected(table):
    assert ask(table, "tell me of Tidewach")["about"][0]["id"] == "tidewatch"
    assert ask(table, "tell me of Cavv") == ask(table, "tell me of Zavv")


def test_a_party_found_by_init_learns_what_is_revealed_to_it(table):
    result = table.call("reveal", id="cave", to="Party")
    found = table.world.viewed_as("Ash").call("entity_context", name="Cave")["found"]
    table.call("undo")
    assert (found, result["warnings"]) == (True, [])


def places(context):
    return [one.get("scene") or one["name"] for one in context["mentioned_in"]]


def test_backlinks_are_those_that_the_viewer_may_know(table, players):
    assert set(places(table.call("entity_context", name="Wren"))) == {"session 7", "Pim", "Eelby", "Cave"}
    context = players.call("entity_context", name="Wren")
    assert (set(places(context)), context["mentioned_in_total"]) == ({"session 7", "Pim", "Eelby"}, 3)
    assert "mentioned_in" not in players.call("entity_context", name="Gil")


def test_the_latest_session_comes_first_and_a_plan_is_none(table):
    context = table.call("entity_context", name="Pim")
    assert places(context) == ["session 10", "session 7"]
    assert context["mentioned_in"][0]["text"] == "We paid Pim."
    assert context["mentioned_in"][0]["sources"] == ["Sessions/Session 10.md:4"]


def test_backlinks_are_paged(table):
    seen, cursor = [], None
    for _ in range(4):
        page = table.call("entity_context", name="Wren", limit=1, cursor=cursor)
        seen, cursor = seen + places(page), page.get("next_cursor")
    assert (seen, cursor) == (places(table.call("entity_context", name="Wren")), None)
