import shutil
from itertools import pairwise

import pytest

from lore_engine import World

STORE = shutil.ignore_patterns("lore.db*")
LIFE = "Vex runs the ferry across the grey river, and hears all that is said on it."


@pytest.fixture
def recorded(vault):
    vault.write({"People/Vex.md": LIFE, "Mira.md": "A smith."})
    facts = [{"subject": "Vex", "relation": "OWES", "object": "Mira"}]
    vault.call("record_facts", entities=[{"name": "Vex", "eyes": "grey"}], facts=facts)
    return vault


def test_namesakes_are_told_apart_by_path(vault):
    vault.write({"A/Mill.md": "", "B/Mill.md": "", "A/Vex.md": "owns:: [[Mill]]\nvisited:: [[B/Mill]]"})
    assert vault.facts() == {"vex OWNS a_mill", "vex VISITED b_mill"}
    assert vault.write({"B/Mill.md": "---\nid: new_mill\n---"}).ids() == {"vex", "mill", "new_mill"}
    assert vault.write({"Who?.md": "", "Who!.md": ""}).ids() >= {"who", "who_2"}


def test_a_link_that_could_mean_either_namesake_is_a_finding(vault):
    vault.write({"A/Mill.md": "", "B/Mill.md": "", "C/Vex.md": "owns:: [[Mill]]"})
    found = {one["rule"]: one["message"] for one in vault.call("find_orphans")["violations"]}
    assert found["ambiguous-reference"].startswith('"[[Mill]]" (C/Vex.md:1) could mean a_mill')


@pytest.mark.parametrize("secret", [{"Private/Vex.md": "A spy."}, {"Vex.md": "#secret"}])
def test_a_secret_namesake_changes_nothing_in_public(vault, secret):
    before = vault.write({"People/Vex.md": LIFE}).seen()
    assert vault.write(secret).seen() == before
    assert len(vault.ids()) == 2


@pytest.mark.parametrize("text", [LIFE, f"{LIFE} She never tells."])
def test_what_tools_recorded_follows_a_renamed_note(recorded, text):
    recorded.write({"People/Vex.md": None, "Folk/Vex the Silent.md": text})
    assert recorded.report["renamed"] == ["People/Vex.md is now Folk/Vex the Silent.md"]
    assert (recorded.ids(), recorded.facts()) == ({"vex_the_silent", "mira"}, {"vex_the_silent OWES mira"})
    profile = recorded.profile("Vex", tier="public")
    assert (profile["name"], profile["properties"]) == ("Vex the Silent", {"eyes": "grey"})

    recorded.desk.world.close()
    for file in recorded.desk.root.glob("lore.db*"):
        file.unlink()
    with World.open(recorded.desk.root) as rebuilt:
        assert rebuilt.ingest()["renamed"] == []
        assert rebuilt.viewed_as(tier="public").call("entity_context", name="Vex") == profile


def test_a_new_note_under_an_old_name_is_somebody_else(recorded):
    recorded.write({"People/Vex.md": None, "People/Silent.md": LIFE}).write({"People/Vex.md": "A cat."})
    assert (recorded.texts("silent"), recorded.texts("people_vex")) == ([LIFE], ["A cat."])


def test_a_note_renamed_and_renamed_back(recorded):
    recorded.write({"People/Vex.md": None, "Silent.md": LIFE}).write(
        {"Silent.md": None, "People/Vex.md": LIFE}
    )
    assert (len(recorded.ids()), recorded.profile()["name"]) == (2, "Vex")
    assert recorded.facts() == {f"{recorded.profile()['id']} OWES mira"}


def test_a_note_with_an_id_keeps_it_and_its_old_name(vault):
    text = "---\nid: npc_7\n---"
    vault.write({"Vex.md": text}).write({"Vex.md": None, "Silent.md": text})
    assert (vault.profile()["id"], vault.profile()["name"]) == ("npc_7", "Silent")


def test_a_rename_gives_no_secret_away(vault):
    vault.write({"GM/The Traitor.md": LIFE}).write({"GM/The Traitor.md": None, "GM/Vex.md": LIFE})
    assert vault.ids(tier="public") == set()
    vault.write({"GM/Vex.md": None, "Vex.md": LIFE})
    assert "ferry" in vault.seen()
    assert "traitor" not in vault.seen().lower()
    assert vault.write({"Vex.md": None}).ids() == set()


def test_notes_from_one_template_are_not_taken_for_each_other(vault):
    template = f"# Prompts\n{LIFE * 3}\n# Own\n"
    vault.write({"A.md": template + "A miller of Thornwall.", "Other.md": template})
    assert (
        vault.write({"A.md": None, "B.md": template + "Queen by right of conquest."}).report["renamed"] == []
    )
    assert vault.ids() == {"b", "other"}


@pytest.mark.parametrize("namesake", ["People/Vex.md", "Vex.md"])
@pytest.mark.parametrize("entities", [[], [{"name": "Vex", "eyes": "grey"}]])
def test_a_public_namesake_takes_nothing_that_was_recorded_of_a_secret(vault, namesake, entities):
    vault.write({"GM/Vex.md": "A spy.", "Mira.md": "A smith."})
    vault.call(
        "record_facts", entities=entities, facts=[{"subject": "Vex", "relation": "OWES", "object": "Mira"}]
    )
    vault.write({namesake: "A baker."})
    for _ in range(2):
        assert vault.facts() == {"gm_vex OWES mira"}
        assert vault.texts(tier="public") == ["A baker."]
        assert "grey" not in vault.seen()
        assert "OWES" not in vault.seen("Mira")
        vault.write({})


@pytest.mark.parametrize(
    "moves",
    [["GM/Silent.md"], ["GM/Old/Vex.md"], ["GM/Silent.md", "GM/Old/Shade.md"], ["GM/Silent.md", "GM/Vex.md"]],
)
def test_reveals_and_retractions_follow_a_note(vault, moves):
    text = f"owes:: [[Mira]]\nserves:: [[Mira]]\n\n{LIFE}"
    vault.write({"GM/Vex.md": text, "Mira.md": "A smith."})
    (debt,) = vault.call("find_facts", relation="OWES")["facts"]
    vault.call("retract_facts", ids=[debt["id"]])
    revealed = vault.call("reveal", id="vex", to="noble")["revision"]
    for old, new in pairwise(["GM/Vex.md", *moves]):
        vault.write({old: None, new: text})

    def known(world):
        return [fact["relation"] for fact in world.viewed_as(tier="noble").call("find_facts")["facts"]]

    assert known(vault.desk.world) == ["SERVES"]
    copy = shutil.copytree(vault.desk.root, vault.desk.root.with_name("copy"), ignore=STORE)
    with World.open(copy) as rebuilt:
        assert known(rebuilt) == ["SERVES"]
    vault.call("undo", revision=revealed)
    assert known(vault.desk.world) == []
