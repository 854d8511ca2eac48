"""Marks as people and other programs really write them: spelled out, decorated, or left open."""

import json

import pytest
import yaml

from lore_engine.onboarding.proposal import propose

CLOSED = [
    "## Game Master Notes\npoison\n## Next",
    "## Dungeon-Master\npoison\n## Next",
    "## For the gamemaster\npoison\n## Next",
    "> [!dungeonmaster]\n> poison",
    "**Game Master:** poison",
    "**GM notes on the duke:** poison",
    "game_master_notes:: poison",
    "| Who | Dungeon Master |\n|---|---|\n| Mira | poison |",
    "> [!secret\n> poison",
    "> [!gm poison\n> poison",
    "> [!hidden]\n> poison",
    "##GM notes\npoison\n---\npoison\n## Next",
    "\u200b## Se\u200bcrets\npoison\n## Next",
    "> [\u2060!secret]\n> poison",
    "Tall. **Secret**:: poison",
    "Tall, 🔒secret🔒:: poison [eyes:: poison]",
    "eyes:: grey, _GM notes_:: poison",
    "Tall [**🔒 Secret**:: poison]",
    "Tall. **Secret:** poison\npoison, wrapped",
    "Tall (GM note: poison (mostly) poison) and thin.",
    "| Mira | **Secret:** poison |",
    "🔒 **Secret 🔒:** poison",
    "<b>Secret:</b> poison",
    "Secret\uff1apoison",
    "Tall||poison||, or || poison ||, or ||[[Mira|poison]]||.",
    "Tall ||poison\npoison|| and thin.",
    "[secret]poison\n\npoison[/secret]",
    "[spoiler=Ending]poison[/spoiler]",
    "[GM] poison",
    '<div\n  class="secret"\n  id="a">\npoison\n</div>',
    '> <span\n>   class="gm">poison</span>',
    "<aside class='dm-only'>poison</aside>",
    "<secret>poison</secret>",
    '<li style="display: none">poison</li>',
    "<!-- gm-only -->\npoison\n\n## poison\n<!-- /gm-only -->",
    "<!-- secret -->\n<!-- secret -->\npoison\n<!-- /secret -->\npoison\n<!-- /secret -->",
    "Tall <!-- hidden:start -->poison<!-- hidden:end --> and thin.",
    "%% BEGIN GM NOTES %%\npoison\n%% END GM NOTES %%",
    "::: hidden\npoison\n:::",
    "::: {.gm-only}\npoison\n\n# poison\n:::",
    "::: secret\npoison\n::: tip\npoison\n:::\npoison\n```\n:::\n```\n:::",
    ":::warning DM only\npoison\n:::",
    "% Synopsis: poison",
    "%%~name: poison\n%poison",
    "%%poison%%\n```mermaid\n%% a remark\n```\n`%%`",
]
LEFT_OPEN = [
    "Tall ||poison",
    "Tall ||todo\n\n||poison||",
    "Tall ||todo and ||poison||",
    "Tall >!poison",
    ">!poison",
    "Tall %% todo\n\n%%poison%%",
    "%%todo%% poison %% todo\n\n%%poison%% poison",
    "<!-- gm-only -->\npoison",
    '<div class="secret"\npoison',
    "::: secret\npoison\n\n# poison",
    "[spoiler]poison",
]
NO_MARKS = [
    "| a ||honey |\n|---|---|---|\n|| b | honey |",
    "Either a || honey.",
    "Wax <!-- secret --> honey.",
    "Wax is 5% honey.",
    "::: tip\nhoney\n:::",
    "::: secret\nx\n:::\n\nhoney",
    "It was no secret: honey sells.",
    'See <a href="/secret">honey</a> <img src="secret.png"> here.',
    "See [this](https://example.com/#secret) or example.com/a#secret for honey.",
    "See [[Mira#Secrets]] for honey, and `#secret`.",
    ">![[a.png]] honey",
    "The game is on, and the master has honey.",
    "##Wares\nhoney",
]


def as_notes(texts):
    return {f"N{number}.md": f"Before.\n\n{text}\n\nAfter." for number, text in enumerate(texts)}


@pytest.mark.parametrize("texts", [CLOSED, LEFT_OPEN], ids=["closed", "left open"])
def test_a_mark_hides_however_it_is_written(vault, texts):
    vault.write(as_notes(texts))
    for number, text in enumerate(texts):
        seen = vault.seen(f"N{number}")
        assert ("Before." in seen, "After." in seen, "poison" in seen) == (True, texts is CLOSED, False), text
        assert "poison" in str(vault.profile(f"N{number}")), text


def test_a_chapter_has_the_same_marks(vault):
    vault.write({"lore.yaml": "chapters: ['*.md']"} | as_notes([*CLOSED, *LEFT_OPEN]))
    player = vault.desk.world.viewed_as(tier="public")
    assert vault.call("search_lore", query="poison")["hits"]
    assert player.call("search_lore", query="poison")["hits"] == []
    assert player.call("search_lore", query="After")["hits"]


def test_what_only_looks_like_a_mark_hides_nothing(vault):
    vault.write(as_notes(NO_MARKS))
    for number, text in enumerate(NO_MARKS):
        seen = vault.seen(f"N{number}")
        assert ("honey" in seen, "After." in seen) == (True, True), text


def test_a_wrapped_tag_is_dropped_and_keeps_the_numbers_of_lines(vault):
    vault.note('<div\n class="box">\nWax.\n</div>\n<p\n class="gm">\nPoison.</p>')
    passages = vault.profile()["passages"]
    assert [
        (one["text"], "Vex.md:" + line in str(one)) for one, line in zip(passages, "37", strict=True)
    ] == [
        ("Wax.", True),
        ("Poison.", True),
    ]


def test_a_decorated_tag_hides_its_note(vault):
    tags = [
        "#🔒secret",
        "#lore/🔒secret",
        "**#secret**",
        "(#secret)",
        "_#GM_",
        "#\u200bsecret",
        "#sec\xadret",
    ]
    tags += ["[#private]", "==#spoiler==", "#⚠️spoiler", "Tall.#secret", "#game-master", "**#🔒plot**"]
    notes = {f"N{number}.md": f"{tag} Words." for number, tag in enumerate(tags)}
    vault.write({"lore.yaml": "notes: {secret: {tags: [plot]}}", "Vex.md": "(#fff) #npc🧙"} | notes)
    assert vault.ids(tier="mythic") == {"vex"}
    assert vault.profile()["properties"] == {"tags": ["npc"]}


def test_a_flag_hides_unless_it_clearly_says_no(vault):
    hiding = ["private: 1", "is_private: 1", "hidden: on", "private: maybe", "private: [a]", "private:"]
    hiding += ["spoiler: 1", "Game Master only: for now", "private: ✅"]
    open_ = ["private: 0", "hidden: off", "is_private: No", "secret_doors: 1", "spoiler: he dies"]
    vault.write({f"N{number}.md": f"---\n{front}\n---" for number, front in enumerate([*open_, *hiding])})
    assert vault.ids(tier="mythic") == {f"n{number}" for number in range(len(open_))}


def test_a_label_hides_without_a_word_about_it(vault):
    labels = ["GM notes on the duke", "Secrets", "Secret plans", "Private stuff", "DM only", "Spoilers ahead"]
    labels += ["Secrets and Clues", "Secret: the duke"]
    notes = {f"{label.replace(':', '')}/N{number}.md": "" for number, label in enumerate(labels[:-1])}
    vault.write(notes | {"Vex.md": "".join(f"## {label}\npoison\n" for label in labels)})
    assert (vault.ids(tier="public"), vault.texts(tier="public"), vault.warnings) == ({"vex"}, [], [])


def test_what_may_be_a_title_is_named_with_the_line_that_opens_it(vault):
    notes = {
        "Vex.md": "## Secrets of the Fen\nA book.\n## GM notes\npoison",
        "Act 2 - Secrets and Salt/Ford.md": "",
        "Act 2 - Secrets and Salt/cast.csv": "name\nOrr",
        "Owls.md": "#SecretOrder",
        "Moths.md": "---\ntags: [secret-society]\n---",
    }
    vault.write(notes)
    assert (vault.ids(tier="public"), vault.texts(tier="public"), len(vault.warnings)) == ({"vex"}, [], 4)
    rules = {}
    for warning in vault.warnings:
        entry, _, rest = warning.partition(" list ")[2].partition(" under notes.secret.")
        rules.setdefault(rest.split()[0], []).append(yaml.safe_load(entry))
    vault.write({"lore.yaml": json.dumps({"notes": {"secret": rules}})})
    assert vault.ids(tier="public") == {"vex", "ford", "orr", "owls", "moths"}
    assert (vault.texts(tier="public"), vault.warnings) == (["A book."], [])


def started(vault, notes):
    """The vault under the lore.yaml that `lore init` proposes for it."""
    for name, text in notes.items():
        (vault.desk.root / name).write_text(text, encoding="utf-8")
    return vault.write({"lore.yaml": propose(vault.desk.root).text})


def test_what_init_proposes_matches_whole_words(vault):
    headings = ["Plot Hooks", "Hook", "Hooks", "Twist", "Session Preparation", "Fishhook Bay", "Twisted Oak"]
    started(vault, {"Vex.md": "".join(f"## {heading}\nOf {heading}.\n" for heading in headings)})
    assert (vault.texts(tier="public"), vault.warnings) == (["Of Fishhook Bay.", "Of Twisted Oak."], [])


@pytest.mark.parametrize("flag", ["draft: true", "draft: 1", "publish: false", "published: no"])
def test_init_hides_a_note_that_is_not_to_be_published(vault, flag):
    started(vault, {"Vex.md": f"---\n{flag}\n---", "Orr.md": "---\ndraft: false\n---", "Ib.md": ""})
    assert vault.ids(tier="public") == {"orr", "ib"}


@pytest.mark.parametrize("flag", ["dg-publish: {}", "publish: {}", "share: {}", "public:: {}"])
def test_where_publishing_is_opt_in_init_hides_the_other_notes(vault, flag):
    def note(value, more=""):
        return flag.format(value) if "::" in flag else f"---\n{flag.format(value)}\n{more}---"

    notes = {
        "A.md": note("true"),
        "B.md": note("false"),
        "C.md": "Words.",
        "D.md": note("true") + "\n#secret",
    }
    assert started(vault, notes).ids(tier="public") == {"a"}
    assert vault.write({"E.md": note("true"), "F.md": "New."}).ids(tier="public") == {"a", "e"}
