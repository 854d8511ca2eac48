import re
from pathlib import Path

import pytest

from lore_engine.formats.notes.note import read_note
from lore_engine.formats.notes.passages import passages_in
from lore_engine.model.problem import Problems

GUIDE = (Path(__file__).parents[3] / "docs" / "reference" / "notes.md").read_text(encoding="utf-8")


def passages(text):
    return [passage for passage, _, _ in passages_in(read_note(text, Problems("A/Vex.md")), "A")]


def test_the_guide_is_right_about_its_example(vault):
    note, config = (re.search(rf"```{kind}\n(.*?)```", GUIDE, re.DOTALL)[1] for kind in ("markdown", "yaml"))
    profile = vault.write({"lore.yaml": config, "People/Vex.md": note}).profile("The Silent")
    assert (profile["id"], profile["type"]) == ("vex", "NPC")
    assert profile["properties"] == {"born": "year_412", "tags": ["NPC"], "eyes": ["grey"]}
    assert vault.facts() == {"vex MEMBER_OF night_owls", "vex RIVAL_OF mira"}
    assert vault.texts(tier="public") == ["Vex runs the ferry at the old town, and has eyes: grey ones."]
    assert profile["passages"][1]["sources"] == ["People/Vex.md:12"]


@pytest.mark.parametrize(
    ("written", "text", "links"),
    [
        ("[[Mira]] and [[B/Cael#Youth|him]]", "Mira and him", ["[[Mira]]A", "[[B/Cael]]A"]),
        ("| [[Mira\\|the Silent]] | 3 |", "| the Silent | 3 |", ["[[Mira]]A"]),
        ("[[../B/Mira.md]]", "Mira", ["[[B/Mira]]B"]),
        ("[her](Mira%20Vale.md#top) [it](<Old Mill.md>)", "her it", ["[[Mira Vale]]A", "[[Old Mill]]A"]),
        ("[site](https://example.org/a_(b).md), [[#Youth]]", "site, Youth", []),
        ("Sings. ![[song.mp3]] ![](https://example.org/x.png) ^block-1", "Sings.", []),
        ("**Tall** <span style='x'>and&nbsp;==thin==</span>", "Tall and thin", []),
        ("`=this.file.name` is here. `dice: 1d6` <% tp.date.now() %>", "Vex is here.", []),
        ("A (mood:: grim) one, 3 < 4", "A grim one, 3 < 4", []),
        ("> [!warning] The bridge is out", "The bridge is out", []),
        ("```\nA riddle\n```", "A riddle", []),
    ],
)
def test_a_line_is_read_as_it_is_shown(written, text, links):
    (passage,) = passages(written)
    assert (passage.text, passage.links) == (text, links)


def test_scaffolding_leaves_nothing_behind():
    scaffolding = """# Vex
> [!infobox]+ Info
> ###### Bio
> Key | Value
> ---|---|
> **Age** | `INPUT[Age][:age]` |
> **Home:** `VIEW[{home}]`

> [!metadata]- Letters
> ```dataview
> TABLE file.link
FROM outgoing([[]])

## Map
```leaflet
### bounds: [[0,0], [1, 1]]
```
<%*
const a = 1;
%>
<style>
p { color: red }
</style>
#todo
## Life
### Youth
She fished.

| Year | Catch |
|---|---|
| 3 | Eels |
"""
    (passage,) = passages(scaffolding)
    assert passage.text == "She fished.\n\n| Year | Catch |\n| 3 | Eels |"
    assert passage.headings == ["Life", "Youth"]


def test_fields_of_every_form(vault):
    vault.note("""\
        ---
        tags: #a, b/c
        alias: The Silent, Ferrywoman
        parent_of: [[Cael]]
        created: 2024-01-01
        code: 0212
        ally_of: "[[]]"
        title: {value: Captain, valid_from: 430}
        stats: {str: 10}
        ---
        - **Hair**:: red
        allied_with:: [[Ann]], [[Bo]] and [[Cy]]
        Born in [birth:: 412], near (lives_in:: [[Thornwall]]). #d, not `#e`, f#g or #1
        """)
    profile = vault.profile("Ferrywoman")
    assert profile["properties"] == {
        "tags": ["a", "b/c", "d"],
        "code": "0212",
        "title": "Captain",
        "stats": {"str": 10},
        "Hair": ["red"],
        "born": "year_412",
    }
    allies = {f"vex ALLIED_WITH {ally}" for ally in ("ann", "bo", "cy")}
    assert vault.facts() == {"vex PARENT_OF cael", "vex LIVES_IN thornwall", *allies}


def test_types_and_keys_follow_the_config(vault):
    config = """
        notes:
          types: {World: Location, "World/Towns/**": Settlement, "#character": Person, "#npc": NPC}
          keys:
            home: [{relation: LIVES_IN, on: Person}, LOCATED_IN]
            head: {relation: RULED, inverse: true}
            condition: {values: {Dead: {died: unknown}}}
            art: ignore
          drafts: [Drafts]
        """
    vault.write(
        {
            "lore.yaml": config,
            "World/Vale.md": "---\ntype: valley\nart: x\n---",
            "World/Towns/Thornwall.md": "home:: [[Vale]]\nhead:: Vex",
            "World/Vex.md": "#Character #NPC/minor\nhome:: [[Thornwall]]\ncondition:: dead",
            "World/Bo.md": "---\ntype: deity\ncondition: Dead\ndeath: 400\n---",
            "Drafts/Vex.md": "Vex flies.",
        }
    )
    types = {entity["id"]: entity["type"] for entity in vault.call("find_entities")["entities"]}
    assert types == {"vale": "Location", "thornwall": "Settlement", "vex": "NPC", "bo": "Deity"}
    assert vault.facts() == {"vex LIVES_IN thornwall", "thornwall LOCATED_IN vale", "vex RULED thornwall"}
    assert [vault.profile(name)["properties"]["died"] for name in ("Vex", "Bo")] == ["unknown", "year_400"]
    assert vault.profile("Vale")["properties"] == {"kind": "valley"}
    assert vault.texts() == vault.warnings == []


@pytest.mark.parametrize("written", ["N/A", "no", '"-"', "not yet"])
def test_a_death_that_is_denied_ends_no_life(vault, written):
    vault.write({"Vex.md": f"---\ntype: person\nborn: 400\ndied: {written}\n---"})
    assert vault.call("state_at", entity="Vex", at_time="420")["exists"] is True
    assert vault.warnings == []


def test_one_bad_note_never_stops_the_rest(vault):
    files = {
        "Bad.md": b"\x81\x8d\xff\x00\x90",
        "Odd.md": "---\nborn: someday\nlore_path: x\n---",
        "Vex.md": "Fine.",
    }
    report = vault.desk.write(files)
    assert report["failed"] == ["Bad.md"]
    assert [warning.split(": ")[0] for warning in report["warnings"]] == ["Odd.md:2", "Odd.md:3"]
    assert vault.profile("Odd")["properties"] == {"born": "someday"}
    assert vault.texts() == ["Fine."]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_note_saved_on_windows(vault, encoding):
    vault.note("---\r\nborn: 412\r\n---\r\nCafé owner.\r\n## GM\r\nA spy.\r\n".encode(encoding))
    assert vault.texts(tier="public") == ["Café owner."]
    assert vault.profile()["properties"] == {"born": "year_412"}
