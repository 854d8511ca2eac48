"""What is read from structure is as secret as the text that it stands in."""

import json

import pytest

from tests.worlds import answer

OPEN = "**Leader:** [[Ysolt]]\n**Motto:** Row on\n\n## Members\n- [[Pim]]\n"
HIDDEN = [
    "%% - [[Wren]] %%",
    "<!--\n- [[Wren]]\n-->",
    "- ||[[Wren]]||",
    "\n> [!gm]\n> - [[Wren]]",
    "\n### Secret\n- [[Wren]]",
    "\n## Secret members\n- [[Wren]]",
    "\n## GM notes\n**Members:** [[Wren]]\n**Motto:** Drown them\n**Aliases:** The Drowners",
    "\n## Secrets\n> [!infobox]\n> | Members | [[Wren]] |\n> |-|-|\n> | Type | City |",
    "\n| Name | GM notes |\n|-|-|\n| [[Wren]] | A spy |",
]


@pytest.mark.parametrize("hidden", HIDDEN)
def test_hidden_structure_changes_nothing_for_a_player(harbour, hidden):
    harbour.init({"Tidewatch": OPEN + hidden})
    assert "Wren MEMBER_OF Tidewatch" in harbour.facts()
    calls = [("find_facts", {}), ("find_entities", {}), ("lookup", {"query": "Drowners"})]
    calls += [("entity_context", {"name": name}) for name in ("Tidewatch", "Wren")]

    def told():
        player = harbour.desk.world.viewed_as(tier="public")
        return [json.dumps(answer(player, tool, **arguments)) for tool, arguments in calls]

    whole = told()
    harbour.write({"Tidewatch": OPEN})
    assert told() == whole


def test_a_hidden_value_has_the_label_that_it_follows(harbour):
    harbour.init(
        {"Tidewatch": "**Leader:** %%[[Wren]]%%\n## Members\n- [[Pim]] %%[[Odo]]%%\n- [[Gil]] (secretly)"}
    )
    assert harbour.facts("public") == {"Pim MEMBER_OF Tidewatch"}
    assert harbour.facts() - harbour.facts("public") == {"Wren LEADS Tidewatch", "Gil MEMBER_OF Tidewatch"}


def test_a_secret_place_leaves_no_gap_in_the_folders(harbour):
    notes = {
        "Carrow/Carrow.md": "#region",
        "Carrow/Cove/Cove.md": "#town #secret",
        "Carrow/Cove/Hut.md": "#tavern",
    }
    assert harbour.init(notes, cast=False).facts("public") == {"Hut LOCATED_IN Carrow"}
    assert harbour.write({"Carrow/Cove/Cove.md": None}).facts("public") == {"Hut LOCATED_IN Carrow"}


def test_a_secret_namesake_decides_no_meaning(harbour):
    harbour.init({"Pim": "**Guild:** [[Tidewatch]]", "Private/Tidewatch.md": "---\ntype: City\n---"})
    assert harbour.facts("public") == {"Pim MEMBER_OF Tidewatch"}


def test_a_note_that_is_cut_short_stays_hidden_with_its_facts(harbour):
    text = "The watch keeps the harbour lights.\n## Members\n- [[Pim]]\n- [[Wren]]"
    harbour.init({"Tidewatch": text + " (rumoured)\n- [[Odo]]\n\n## History\nIt was sold.\n\n#secret"})
    assert harbour.write({"Tidewatch": text}).facts("public") == set()


def test_facts_stay_hidden_when_lore_yaml_loses_its_rule(harbour):
    config = "notes:\n  keys: {members: HAS_MEMBER}\n  secret: {headings: [Members]}\n"
    harbour.init({"Tidewatch": "## Members\n- [[Pim]]"}).write({"lore.yaml": config})
    harbour.desk.write({"lore.yaml": None})
    assert (harbour.facts(), harbour.facts("public")) == ({"Pim MEMBER_OF Tidewatch"}, set())


def test_a_label_that_looks_secret_hides_its_line(harbour):
    harbour.init({"Pim": "Rows.\n\n**Hidden agenda:** A canary\n**True allegiance:** [[Red Oars]]"})
    assert harbour.report["warnings"] == []
    assert [one["text"] for one in harbour.profile("Pim", "public")["passages"]] == ["Rows."]
    assert (harbour.facts("public"), harbour.facts()) == (set(), {"Pim MEMBER_OF Red Oars"})
