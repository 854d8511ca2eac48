import pytest

CASES = [
    # Infoboxes
    (
        "Carrow",
        "> [!infobox]\n> | **Capital** | [[Brinemouth\\|the port]] |\n> |---|---|\n> | **Ruler** | [[Ysolt]] |",
        "Brinemouth CAPITAL_OF Carrow; Ysolt RULED Carrow",
    ),
    (
        "Carrow",
        "> [!infobox]\n> # The Salt Realm\n> ###### Info\n> Ruler | Ysolt |\n> ---|---|",
        "Ysolt RULED Carrow",
    ),
    (
        "Ysolt",
        "> [!infobox|right]\n> | | |\n> |-|-|\n> | :FasUsers: Group(s) | [[Tidewatch]]<br>[[Red Oars]] (former) |",
        "Ysolt MEMBER_OF Tidewatch; Ysolt MEMBER_OF Red Oars ..unknown",
    ),
    (
        "Ysolt",
        "| | |\n|-|-|\n| **Contacts** | [[Pim]] (son)<br>[[Wren]] (godchild) |",
        "Ysolt PARENT_OF Pim; Ysolt KNOWS Wren",
    ),
    ("Carrow", "<table>\n<tr>\n<th>Ruler</th>\n<td>[[Ysolt]]</td>\n</tr>\n</table>", "Ysolt RULED Carrow"),
    (
        "Carrow",
        "<dl><dt>Ruler</dt><dd>[[Ysolt]]</dd></dl>\n\n<p><b>Capital:</b> [[Eelby]]</p>",
        "Ysolt RULED Carrow; Eelby CAPITAL_OF Carrow",
    ),
    (
        "Pim",
        "> [!infobox]\n> | Race | Home | Guild |\n> |-|-|-|\n> | Elf | [[Eelby]] | [[Tidewatch]] |",
        "Pim LIVES_IN Eelby; Pim MEMBER_OF Tidewatch",
    ),
    ("Pim", "```ad-info\ntitle: Details\n**Home**: [[Eelby]]\n```", "Pim LIVES_IN Eelby"),
    ("Pim", '```statblock\nname: Commoner\nfaction: "[[Tidewatch]]"\n```', "Pim MEMBER_OF Tidewatch"),
    # Labelled lines
    ("Tidewatch", "**Leader:** [[Ysolt]]", "Ysolt LEADS Tidewatch"),
    ("Tidewatch", "LEADER: Captain [[Ysolt]]\r\n", "Ysolt LEADS Tidewatch"),
    (
        "Tidewatch",
        "**Leader:** [Ysolt](../People/Ysolt.md) · **HQ:** [[Eelby]]",
        "Ysolt LEADS Tidewatch; Tidewatch HEADQUARTERED_IN Eelby",
    ),
    (
        "Tidewatch",
        "**Leader:** [[Ysolt]] | **Allies:** [[Red Oars]]",
        "Ysolt LEADS Tidewatch; Red Oars ALLIED_WITH Tidewatch",
    ),
    ("Tidewatch", "### Captain: [[Bram]]", "Bram LEADS Tidewatch"),
    ("Pim", "**Guild:** [[Tidewatch]] (junior)", "Pim MEMBER_OF Tidewatch"),
    ("Pim", "**Guild:** [[Tidewatch]] (leader)", "Pim MEMBER_OF Tidewatch; Pim LEADS Tidewatch"),
    (
        "Pim",
        "**Affiliations:** [[Tidewatch]], [[Eelby]] and formerly [[Red Oars]]",
        "Pim MEMBER_OF Tidewatch; Pim MEMBER_OF Red Oars ..unknown",
    ),
    ("Pim", "## Relationships\n- **Bitter rival**: [[Wren]] - over a boat", "Pim RIVAL_OF Wren"),
    (
        "Pim",
        "## Relationships\n- [[Ysolt]] - his mother\n- [[Wren]]: owes her a boat\n- [[Odo]] (former mentor)",
        "Ysolt PARENT_OF Pim; Odo MENTOR_OF Pim ..unknown",
    ),
    (
        "Pim",
        "## Relationships\n| Name | Relationship |\n|-|-|\n| [[Wren]] | Rival |\n| [[Odo]] | Wary |",
        "Pim RIVAL_OF Wren",
    ),
    (
        "Pim",
        "## Enemies\n- [[Odo]] (brother)\n- [[Gil]] (former soldier)",
        "Odo ENEMY_OF Pim; Odo SIBLING_OF Pim; Gil ENEMY_OF Pim",
    ),
    ("Pim", "**Children:** [[Odo]] (790-801), [[Wren]] (adopted)", "Pim PARENT_OF Odo"),
    ("Pim", "**Location:** [[Tallow Inn]] in [[Eelby]]", "Pim LOCATED_IN Tallow Inn"),
    (
        "Pim",
        "## Ties\n- Member of [[Tidewatch]]\n- Son of [[Odo]]\n- Not a friend of [[Ur]]",
        "Pim MEMBER_OF Tidewatch; Odo PARENT_OF Pim",
    ),
    (
        "Pim",
        "## Allies & enemies\n- [[Gil]] the Bold (uncle)\n- [[Ur]], his rival\n- [[Ash]]",
        "Gil UNCLE_OF Pim; Pim RIVAL_OF Ur",
    ),
    ("Pim", "**Parents:** [[Gil]] (father) †", "Gil PARENT_OF Pim"),
    (
        "Tidewatch",
        "Led by: [[Odo]] (former), now [[Ysolt]]",
        "Odo LEADS Tidewatch ..unknown; Ysolt LEADS Tidewatch",
    ),
    ("Pim", "Rival of [[Wren]]. Often seen in [[Eelby]].", "Pim RIVAL_OF Wren"),
    ("Pim", "Knight of [[Tidewatch]].", "Pim MEMBER_OF Tidewatch"),
    ("Tallow Inn", "(Innkeeper:: [[Pim]])", "Pim LEADS Tallow Inn"),
    ("Tidewatch", "## Personnel\n| Name | Role |\n|-|-|\n| [[Pim]] | Governor |", "Pim MEMBER_OF Tidewatch"),
    ("Salt.md", "---\ntype: campaign\n---\n#### Player Characters\n[[Pim]]", "Pim MEMBER_OF Salt"),
    ("Pim", '---\nfaction: "[[Tidewatch]] (at odds with [[Red Oars]])"\n---\n', "Pim MEMBER_OF Tidewatch"),
    # Headings
    ("Tallow Inn", "## Inn: Tallow Inn\n### Staff\n- [[Pim]], the cook", "Tallow Inn EMPLOYS Pim"),
    (
        "Carrow",
        "## Borders\n- **North:** [[Dunmere]]\n## Inns & taverns\n- [[Tallow Inn]]",
        "Carrow BORDERS Dunmere; Tallow Inn LOCATED_IN Carrow",
    ),
    (
        "Tidewatch",
        "## Diplomacy\n| Faction | Standing |\n|-|-|\n| [[Red Oars]] | Hostile |",
        "Red Oars ENEMY_OF Tidewatch",
    ),
    (
        "Tidewatch",
        "## Members\n- [[Pim]]\n## Allies\n[[Red Oars]]",
        "Pim MEMBER_OF Tidewatch; Red Oars ALLIED_WITH Tidewatch",
    ),
    (
        "Tidewatch",
        "## Former members\n- [[Odo]]\n- [[Gil]] (790-801)",
        "Odo MEMBER_OF Tidewatch ..unknown; Gil MEMBER_OF Tidewatch 790..801",
    ),
    (
        "Tidewatch",
        "## Members\n### Current\n- [[Pim]] (since 800)\n### Past\n- [[Odo]]",
        "Pim MEMBER_OF Tidewatch 800..; Odo MEMBER_OF Tidewatch ..unknown",
    ),
    (
        "Tidewatch",
        "## 👥 Notable Members\n- **Cook:** [[Pim]] of [[Eelby]]\n- Wren\n- A few others",
        "Pim MEMBER_OF Tidewatch; Wren MEMBER_OF Tidewatch",
    ),
    (
        "Tidewatch",
        "## Members\n- [[Ysolt]] (leader)\n  - Trained by [[Odo]]\n  - [[Gil]]",
        "Ysolt MEMBER_OF Tidewatch; Ysolt LEADS Tidewatch",
    ),
    (
        "Tidewatch",
        "## Members\n### [[Pim]]\n**Home:** [[Eelby]]",
        "Pim MEMBER_OF Tidewatch; Pim LIVES_IN Eelby",
    ),
    (
        "Tidewatch",
        "## Leadership\n- **Leader:** [[Ysolt]]\n- **Cook:** [[Pim]]",
        "Ysolt LEADS Tidewatch; Ysolt MEMBER_OF Tidewatch; Pim MEMBER_OF Tidewatch",
    ),
    (
        "Tidewatch",
        "## Crew\n| Who | Notes |\n|-|-|\n| [[Wren]] | From [[Brinemouth]] |",
        "Wren MEMBER_OF Tidewatch",
    ),
    (
        "Tidewatch",
        "## Crew\n| Sailor | Joined | Left |\n|-|-|-|\n| [[Wren]] | 790 | 801 |",
        "Wren MEMBER_OF Tidewatch 790..801",
    ),
    (
        "Tidewatch",
        "**Members**\n- [[Pim]]\n\n> [!note] Allies\n> - [[Red Oars]]",
        "Pim MEMBER_OF Tidewatch; Red Oars ALLIED_WITH Tidewatch",
    ),
    ("Red Oars", "Red Oars:\n1. [[Ur]]\n\nThe splinter court:\n1. [[Ash]]", "Ur MEMBER_OF Red Oars"),
    (
        "Red Oars",
        "## Members\nRed Oars:\n1. [[Ur]]\nThe splinter court:\n1. [[Ash]]",
        "Ur MEMBER_OF Red Oars",
    ),
    (
        "Carrow",
        "## Sites\n[[Gull Rock]]\n## Towns\n- [[Eelby]]\n- [[Pim]]",
        "Gull Rock LOCATED_IN Carrow; Eelby LOCATED_IN Carrow",
    ),
    ("Gull Rock", "## Part of\n[[Carrow]]", "Gull Rock LOCATED_IN Carrow"),
    (
        "Eelby",
        "## NPCs\n- [[Bram]] (captain)\n- [[Odo]] (ally)\n## Factions\n- [[Tidewatch]]",
        "Bram LIVES_IN Eelby; Odo LIVES_IN Eelby; Tidewatch OPERATES_IN Eelby",
    ),
    ("Realms.md", "| Realm | Capital |\n|-|-|\n| [[Carrow]] | [[Eelby]] |", "Eelby CAPITAL_OF Carrow"),
    # Front matter
    ("Eelby", '---\norganization: "[[Tidewatch]]"\n---', "Tidewatch OPERATES_IN Eelby"),
    ("Pim", '---\nformer_guild: "[[Tidewatch]]"\n---', "Pim MEMBER_OF Tidewatch ..unknown"),
    (
        "Pim",
        '---\naffiliation: ["[[Tidewatch]]", "[[Ysolt]]", "[[Eelby]]"]\n---',
        "Pim MEMBER_OF Tidewatch; Pim SERVES Ysolt; Pim AFFILIATION Eelby",
    ),
]

TRAPS = [
    (
        "Pim",
        "**Father:** [[Odo]] (he believes)\n**Family:** [[Gil]] (no relation)\nFriend of [[Ur]]. Or so he claims.",
    ),
    (
        "Tidewatch",
        "## Members\n- [[Pim]] (applicant)\n- [[Odo]] (kicked out)\n## Rivals\n- [[Red Oars]] (no longer)",
    ),
    ("Pim", "## Family\n- [[Odo]] - his father's confessor"),
    ("Pim", "**Home:** [[---]]\n**Guild:** ?\n**Father:** Unknown\n**Mother:** [[Unknown]]"),
    ("Pim", '---\nhome: "[[----------]]"\n---'),
    ("Pim", "- **Superior**: answers to [[Tidewatch]] in [[Brinemouth]]"),
    ("Pim", "**Home:** near [[Eelby]]\n**Location:** [[Ysolt]]'s house\n**Father:** [[Odo]] or [[Gil]]"),
    ("Pim", "**Father:** [[Odo]]?\n**Mother:** [[Ysolt]] (rumoured)\n**Guild:** ~~[[Tidewatch]]~~"),
    ("Pim", "**Guild:** [[Eelby]]\n**Home:** [[Carrow#The hills]]\n**Possible father:** [[Odo]]"),
    ("Pim", "## Family\n### Cousin Tam\n**Father:** [[Odo]]\n## Places\n- [[Eelby]]"),
    ("Tidewatch", "## Rumours\n- [[Pim]]\n- **Leader:** [[Odo]]\n## See also\n- [[Red Oars]]"),
    (
        "Tidewatch",
        "## Enemies\n### Leaders\n- [[Odo]]\n## Red Oars members\n- [[Ur]]\n## Potential recruits\n- [[Ash]]",
    ),
    (
        "Tidewatch",
        "## Members\n[[Pim]] refused to join.\n- [ ] [[Wren]]\n- **At odds with:** [[Odo]]\n- [[Gil]] - suspected",
    ),
    (
        "Tidewatch",
        "## Allies and enemies\n- [[Red Oars]]\n## Other factions\n- [[Red Oars]]\n\n**Founded:** [[Eelby]]",
    ),
    ("Tidewatch", "**The Red Oars**\n**Leader:** [[Ur]]\n\n```\n## Members\n```"),
    (
        "Eelby",
        "## The Tallow Inn\n**Owner:** [[Ash]]\n## Nearby towns\n- [[Brinemouth]]\n## Locations\n- [[Carrow]]",
    ),
    ("Eelby", "**Guard captain:** [[Bram]]\n**Captain:** [[Bram]]"),
    ("Dashboard.md", "## NPCs\n- [[Pim]]\n## Locations\n- [[Eelby]]\n## Factions\n- [[Tidewatch]]"),
]


@pytest.mark.parametrize(("note", "text", "facts"), CASES)
def test_structure_states_relations(harbour, note, text, facts):
    assert harbour.init({note: text}).facts() == set(facts.split("; "))
    assert harbour.report["warnings"] == []


@pytest.mark.parametrize(("note", "text"), TRAPS)
def test_what_is_doubtful_stays_a_link(harbour, note, text):
    assert harbour.init({note: text}).facts() == set()


def test_a_fact_cites_its_line(harbour):
    harbour.init({"Tidewatch": "---\ntags: [guild]\n---\n## Members\n- [[Pim]]\n- [[Wren]]"})
    (fact,) = harbour.call("find_facts", subject="Wren")["facts"]
    assert fact["sources"] == ["Factions/Tidewatch.md:6"]


def test_lore_yaml_corrects_a_meaning(harbour):
    harbour.init({"Tidewatch": "## Members\n- [[Pim]]\n## Oarsmen\n- [[Wren]]"})
    config = harbour.config.replace("  keys:\n", "  keys:\n    members: ignore\n    oarsmen: EMPLOYS\n")
    assert harbour.write({"lore.yaml": config}).facts() == {"Tidewatch EMPLOYS Wren"}


def test_a_key_may_mean_one_thing_as_a_field_and_another_as_a_heading(harbour):
    harbour.init({"Eelby": '---\nlocations: "[[Carrow]]"\n---\n## Locations\n- [[Gull Rock]]'})
    assert harbour.facts() == {"Eelby LOCATED_IN Carrow", "Gull Rock LOCATED_IN Eelby"}


@pytest.mark.long
def test_a_nation_holds_whatever_names_it(harbour):
    notes = dict.fromkeys(
        ("Towns/Eelby.md", "People/Pim.md", "Guilds/Oars.md", "Events/Fire.md"), "---\nnation: Carrow\n---"
    )
    harbour.init(notes | {"Nations/Carrow Overview.md": "---\naliases: [Carrow]\n---"}, cast=False)
    said = {fact.removesuffix(" Carrow Overview") for fact in harbour.facts()}
    assert said == {"Eelby LOCATED_IN", "Oars LOCATED_IN", "Fire OCCURS_IN", "Pim MEMBER_OF"}


def test_a_month_worships_nobody(harbour):
    harbour.init({"Thaw.md": '---\ntags: [month]\ngod: "[[Sull]]"\n---', "Pim": '---\ngod: "[[Sull]]"\n---'})
    assert harbour.facts() == {"Thaw GOD Sull", "Pim WORSHIPS Sull"}


def test_a_campaign_has_its_player_characters(harbour):
    text = "---\ntags: [campaign]\n---\n#### Player Characters\n[[Pim]]\n#### Other characters\n[[Ash]]"
    assert [fact.split()[::2] for fact in harbour.init({"Salt.md": text}).facts()] == [["Pim", "Salt"]]


def test_folders_nest_places(harbour):
    notes = {
        "Nations/Carrow/Carrow Overview.md": "#nation",
        "Nations/Carrow/Towns/Brinemouth/Brinemouth.md": "#town",
        "Nations/Carrow/Towns/Brinemouth/Docks/Tallow Inn.md": "#tavern",
        "Nations/Carrow/Towns/Brinemouth/Pim.md": "#npc",
        "Nations/Carrow/Towns/Towns.md": "#location",
        "Nations/Carrow/Neighbours/Eelby.md": "#town",
    }
    assert harbour.init(notes, cast=False).facts() == {
        "Brinemouth LOCATED_IN Carrow Overview",
        "Tallow Inn LOCATED_IN Brinemouth",
    }
    assert harbour.write({"Nations/Carrow/Towns/Brinemouth/Brinemouth.md": None}).facts() == {
        "Tallow Inn LOCATED_IN Carrow Overview"
    }


def test_a_note_is_read_again_when_one_that_it_names_changes_type(harbour):
    harbour.init({"Pim": "**Guild:** [[Tidewatch]], [[Moot]]"})
    both = {"Pim MEMBER_OF Tidewatch", "Pim MEMBER_OF Moot"}
    assert harbour.facts() == both
    assert harbour.write({"Moot.md": "---\ntype: City\n---"}).facts() == {"Pim MEMBER_OF Tidewatch"}
    assert harbour.write({"Moot.md": "---\ntype: Guild\n---"}).facts() == both
