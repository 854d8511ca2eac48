def test_an_infobox_gives_aliases_properties_and_dates(harbour):
    box = """
        > [!infobox]
        > | Species | Elf |
        > |---|---|
        > | **Aliases** | The Heron<br>Old Grey |
        > | **Born** | 770 (in a storm) |
        > | **Boat** | Skiff<br>Barge |
        > | **Height** | Unknown |
        > | **Status** | Dead |
    """
    profile = harbour.init({"Ysolt": box}).profile("Old Grey")
    assert sorted(profile["aliases"]) == ["Old Grey", "The Heron"]
    assert (profile["properties"]["species"], sorted(profile["properties"]["boat"])) == (
        "Elf",
        ["Barge", "Skiff"],
    )
    assert "height" not in profile["properties"]
    assert harbour.call("state_at", entity="Ysolt", at_time="760")["exists"] is False
    assert "died" in str(profile)
    assert harbour.report["warnings"] == []


def test_an_infobox_gives_a_type(harbour):
    harbour.init(
        {"Tam.md": "> [!infobox]\n> **Type** | Non Player Character\n> ---|---", "Orr.md": "**Type:** City"}
    )
    assert [harbour.profile(name)["type"] for name in ("Tam", "Orr")] == ["NPC", "City"]


def test_aliases_may_be_a_list_under_a_heading(harbour):
    harbour.init({"Ysolt": '## Also known as\n- "The Heron" (by sailors)\n- Old Grey'})
    assert sorted(harbour.profile("Ysolt")["aliases"]) == ["Old Grey", "The Heron"]


def test_a_statblock_describes_only_a_being(harbour):
    block = "```statblock\nname: Guard\ntype: humanoid\nac: 16 # with a shield\nactions:\n  - speed: 5\n```"
    harbour.init({"Bram": block, "Eelby": block})
    assert (harbour.profile("Bram")["properties"], harbour.profile("Bram")["aliases"]) == ({"ac": 16}, [])
    assert harbour.profile("Eelby")["properties"] == {}


def test_labels_about_others_give_nothing(harbour):
    text = "## Old Tam\n**Race:** Dwarf\n## Details\n**Race:** Elf\n**Race:** Orc"
    assert harbour.init({"Eelby": text, "Pim": "**Race:** Elf"}).profile("Eelby")["properties"] == {}


def test_front_matter_outranks_a_label(harbour):
    harbour.init({"Pim": "---\nrace: Elf\n---\n**Race:** High elf"})
    assert harbour.profile("Pim")["properties"] == {"race": "Elf"}


def test_a_name_with_no_note_is_a_property(harbour):
    harbour.init({"Carrow": "**Ruler:** [[Ysolt]]", "Dunmere": "**Ruler:** A council of nine"})
    assert harbour.profile("Dunmere")["properties"] == {"ruler": "A council of nine"}


def test_an_unknown_label_before_a_name_is_a_property(harbour):
    harbour.init(
        {"Pim": "Understudy: [[Wren]]\nSee also: [[Odo]]\nPossible heir: [[Gil]]\nAside: [[Ur]] is tall"}
    )
    assert (harbour.profile("Pim")["properties"], harbour.facts()) == ({"understudy": "Wren"}, set())


def test_an_index_is_nobodys_parent(harbour):
    harbour.init({"Pim": '---\nparent: "[[NPC Hub]]"\n---\n', "People/NPC Hub.md": "- [[Pim]]"})
    assert harbour.facts() == {"Pim PARENT NPC Hub"}
