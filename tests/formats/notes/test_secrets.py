import pytest

from lore_engine.formats.secrecy.marks import has_secret_word

HIDING = [
    "%%poison%%",
    "%%\npoison\n\n# Next\npoison\n%%",
    "<!-- poison\n-->",
    '<div class="gm-only"><div>\npoison</div>\npoison\n</div>',
    "<details>\n<summary>Spoiler</summary>\npoison\n</details>",
    "> [!warning] GM only\n> poison",
    "> [!secret]-\n> poison\npoison, lazily\n> [!note] poison\n>> [!info]\n>> poison\n> # Title\n> poison",
    "> [!note]\n>> [!dm]\n>> poison",
    "> [!dm]\n> ```\npoison\n> ```\npoison\n> # Title\npoison",
    "- > [!spoiler]\n  > poison",
    "```ad-secret\npoison\n```",
    "```ad-note\ntitle: For the GM\npoison\n```",
    "## 🧾 **GM Notes**\npoison\n### Deeper\npoison\n## Next",
    "## Secrets\n```\n# not a heading\npoison\n```\n> # nor this\n\n    # nor this\npoison\n---\npoison\n## Next",
    "## Secrets\npoison\n\n#\n\npoison\n## Next",
    "DM notes\n--------\npoison\n\nNext\n----",
    "<h2>Private</h2>\npoison\n<h2>Next</h2>",
    "## GM\nplan:: poison\nserves:: [[poison]]\n#poison #secret\n![[poison]]\naliases:: poison\ntype:: poison\n## Next",
    "gm_notes:: poison",
    "Tall [secret:: poison :) poison] and thin.",
    "## Plot twists\npoison\n## Next",
    "> [!Whisper]\n> poison",
    "True Name:: poison",
    "**Secret:** poison\npoison, wrapped",
    "> **GM note:** poison\n>\n> poison",
    "**DM's Notes**\n\npoison\n\n**Aims**\npoison\n## Next",
    "- GM notes\n\t- poison\n\n\t- Aims: poison\n\t\t- ## Deep\n\t\t- poison\n# Next",
    "- ## Secrets\n\t- ## Below\n\t- poison\n- ### Lesser\n- poison\n- ## Next",
    "| Who | Secret |\n|---|---|\n| Mira | poison |",
    "| | |\n|---|---|\n| **Secret** | poison |",
    '!!! secret "GM"\n    poison\n## Next',
    "[spoiler]poison[/spoiler]",
    "He is ||poison||, or >!poison!<.",
    ">!poison!<",
]
RULES = "notes: {secret: {headings: [plot], callouts: [whisper], keys: [true_name]}}"


def test_what_is_hidden_in_a_note_is_the_authors_alone(vault):
    notes = {f"N{number}.md": f"Before.\n\n{hiding}\n\nAfter." for number, hiding in enumerate(HIDING)}
    vault.write({"lore.yaml": RULES} | notes)
    for number, hiding in enumerate(HIDING):
        seen = vault.seen(f"N{number}")
        assert ("Before." in seen, "After." in seen, "poison" in seen) == (True, True, False), hiding
        assert "poison" in str(vault.profile(f"N{number}")), hiding
    assert vault.desk.world.viewed_as(tier="public").call("search_lore", query="poison")["hits"] == []


def test_a_secret_leaves_no_gap_in_the_text(vault):
    with_secrets = vault.note("One. %%x%%\n\n> [!gm]\n> y\n\nTwo.\n## Secrets\nz").seen()
    assert with_secrets == vault.note("One.\n\nTwo.").seen()


def test_these_notes_are_the_authors_alone(vault):
    notes = {
        "World/03b Secret Factions/A.md": "",
        "_DMNotes/B.md": "",
        "C.md": "Text. #npc/spoiler",
        "D.md": "---\ntags:\n  - #GM\n---",
        "E.md": "---\nsecret: true\n---",
        "F.md": "---\nPrivate: yes\n---",
        "G.md": "%% #secret %%",
        "Session prep/H.md": "",
        "I.md": "---\nvisibility: Keeper\n---",
        "J.md": "\n---\nsecret: true\n---",
    }
    config = "notes: {secret: {folders: [prep]}, keys: {visibility: {values: {keeper: {secret: true}}}}}"
    vault.write({"lore.yaml": config, "Admirals/Vex.md": "---\nsecret: false\n---"} | notes)
    assert (len(vault.ids()), vault.ids(tier="mythic"), vault.warnings) == (11, {"vex"}, [])


def test_what_cannot_be_read_is_the_authors_alone(vault):
    fronts = ["a: [b\n---", "a: b\nText", "secret:true\n---", "secret: nobel\n---", "secret:\n---"]
    vault.write({f"N{number}.md": f"---\n{front}\nWords." for number, front in enumerate(fronts)})
    assert vault.ids(tier="mythic") == set()
    assert all("Words." in str(vault.texts(f"N{number}")) for number in range(len(fronts)))
    assert ["only the author sees this note" in warning for warning in vault.warnings] == [True] * len(fronts)


def test_a_secret_for_some(vault):
    config = """
        notes:
          secret: {folders: [{path: "Secrets/Ember/**", secret: {of: Cult}}], headings: {name: Court, secret: noble}}
        """
    notes = {
        "Secrets/Ember/Rite.md": "",
        "Secrets/Ember/GM/Truth.md": "",
        "Cult.md": "---\nsecret: noble\n---",
        "Vex.md": "member_of:: [[Cult]]\n# At court\nShe bows.",
    }
    vault.write({"lore.yaml": config} | notes)
    assert (vault.ids(character="Vex"), vault.ids(tier="noble")) == ({"vex", "cult", "rite"}, {"vex", "cult"})
    assert (vault.texts(tier="noble"), vault.texts(tier="public")) == (["She bows."], [])


def test_secret_by_default(vault):
    notes = {
        "Public/A.md": "",
        "Republic/B.md": "",
        "C.md": "#shared",
        "D.md": "%%#shared%%",
        "Public/GM/E.md": "",
    }
    config = "notes: {default: secret, public: {folders: [Public], tags: [shared]}}"
    vault.write({"lore.yaml": config, "F.md": "---\nsecret: false\n---"} | notes)
    assert vault.ids(tier="public") == {"a", "c", "f"}


def test_an_embedded_note_keeps_its_secrecy_and_hides_nothing_else(vault):
    vault.write(
        {"Private/Plan.md": "Use poison.", "Mill.md": "Old.", "Vex.md": "Tall. ![[Plan]] Thin.\n![[Mill#A]]"}
    )
    assert vault.texts(tier="public") == ["Tall. Thin.", "See Mill."]
    assert vault.desk.world.viewed_as(tier="public").call("search_lore", query="poison")["hits"] == []


def test_front_matter_gives_no_secret_away(vault):
    front = """\
        ---
        fears: The wrath of [[Plan|that poison]]
        motto: Onward %%poison%%
        dm_notes: poison
        stats: {str: 10, gm: poison}
        title: {value: poison, secret: nobel}
        ---
        """
    vault.write({"Private/Plan.md": "", "Vex.md": front})
    assert vault.profile(tier="public")["properties"] == {"motto": "Onward"}
    assert "poison" not in vault.seen()


def test_a_pattern_that_matches_nothing_warns_until_it_does(vault):
    config = "notes:\n  secret:\n    headings: [Plot, Twist]\n    folders: [Prep]\n  drafts: [Drafts]"
    vault.note("## The plot\nNo twist here.", config)
    unmatched = [warning.split(" matches")[0] for warning in vault.write({}).warnings]
    places = [
        'lore.yaml:3: warning: "Twist"',
        'lore.yaml:4: warning: "Prep"',
        'lore.yaml:5: warning: "Drafts"',
    ]
    assert unmatched == places
    assert vault.write({"Prep/A.md": "# Twist", "Drafts/B.md": ""}).warnings == []


@pytest.mark.parametrize("name", ["Admiral", "Secretary", "Privateers", "Dogma"])
def test_a_secret_word_is_a_whole_word(name):
    assert not has_secret_word(name)


@pytest.mark.parametrize(
    "text",
    [
        "**Secret:** x\n**Trade:** honey",
        "- Secret: x\n- honey",
        "| | |\n|---|---|\n| Secret | x |\n| Trade | honey |",
        "The secret: honey",
        "Secrets.\n\nhoney",
        'He said, "It is a\nsecret"\n\nhoney',
        "- [[Secrets]]\n  - honey",
        "[Spoiler](https://example.com) honey",
    ],
)
def test_a_label_hides_only_what_it_labels(vault, text):
    assert "honey" in vault.note(text).seen()


def test_a_file_name_hides_if_it_only_marks_the_note(vault):
    names = ["GM Notes", "Vex (secret)", "Mira - DM", "Secrets___Plot", "The Secret Garden", "Private Orr"]
    vault.write({f"{name}.md": "" for name in names})
    assert vault.ids(tier="public") == {"the_secret_garden", "private_orr"}


def test_a_secret_folder_hides_what_other_programs_wrote(vault):
    files = {
        "GM/cast.csv": "name\nVex",
        "Prep/tree.ged": "0 HEAD\n0 @I1@ INDI\n0 TRLR",
        "cast.csv": "name\nMira",
    }
    vault.write(files | {"GM/plot.yaml": "entities: [Orr]"})
    assert vault.ids(tier="public") == {"I1", "mira"}
    assert vault.write({"lore.yaml": "notes: {secret: {folders: [Prep]}}"}).ids(tier="public") == {"mira"}
