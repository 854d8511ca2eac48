"""Doubt hides: broken, stale, doubled and half-saved files serve no viewer but the author."""

import json

import pytest

from lore_engine import LoreError
from lore_engine.ingest import doubts
from tests.secrets.players import cloned, is_refused, sees, told

TOWN = {"lore.yaml": "", "Harbour.md": "Gulls nest on the mole."}
INN = {"Inn.md": "[[Quill]] waters the cider."}
QUILL = "entities:\n  - name: Quill\n    trade: forger\n"
MARKED = QUILL + "    secret: true\n"
BROKEN = {
    "a bad date": MARKED + "  - {name: Ann, born: 3th_age}",
    "a misspelt mark": QUILL + "    secert: true",
    "a bracket": MARKED + "  - {name: Ann",
    "a missing colon": MARKED.replace("name:", "name") + "  - name: Ann\n",
    "JSON": '{"entities": [{"name": "Quill", "secret": true}, ',
    "an alias": "entities: [{name: Nib, aliases: [Pen, Quill], secret: true}, {",
}


@pytest.mark.parametrize("text", BROKEN.values(), ids=BROKEN)
@pytest.mark.parametrize("before", [{}, {"cast.yaml": QUILL}], ids=["new", "edited"])
def test_a_broken_file_hides_what_it_may_be_hiding(desk, before, text):
    desk.write(TOWN | INN | before)
    assert desk.write({"cast.yaml": text})["failed"] == ["cast.yaml"]
    assert not (sees(desk.world, "cider"))
    assert not (sees(desk.world, "forger"))
    assert sees(desk.world, "gulls")
    assert not (desk.root / "lore-journal.yaml").exists()
    desk.write({"cast.yaml": QUILL})
    assert sees(desk.world, "cider")
    assert sees(desk.world, "forger")


def test_its_last_good_version_serves_the_author_even_if_it_was_revealed(desk):
    desk.write({"cast.yaml": MARKED})
    desk.call("reveal", id="quill", to="public")
    desk.write({"cast.yaml": BROKEN["a bracket"]})
    assert "forger" in json.dumps(desk.call("entity_context", name="Quill"))
    assert not sees(desk.world, "forger")
    desk.write({"cast.yaml": MARKED})
    assert sees(desk.world, "forger")


def test_a_broken_file_with_no_mark_hides_nobody_else(desk):
    desk.write(INN | {"Quill.md": "A baker.", "cast.yaml": QUILL + "  - {name: Ann"})
    assert sees(desk.world, "cider")


def test_a_note_that_cannot_be_decoded_hides_its_name(desk):
    note = "---\nsecret: true\n---\n古い灯台の下に宝が眠っている。誰も知らない。".encode("cp932")
    assert desk.write(TOWN | INN | {"Quill.md": note})["failed"] == ["Quill.md"]
    assert (sees(desk.world, "cider"), sees(desk.world, "gulls")) == (False, True)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("lore.yaml", "notes: {secret: {folders: [Prep]}}\ncalender: {}"),
        ("lore.yaml", "notes: {secret: {folders: [Prep]}"),
        ("templates/plot.yaml", "template: plot\nfeilds: []\nnpc_knowledge: {default_tier: mythic}"),
        ("cast.xlsx", "PK half a workbook"),
    ],
)
def test_players_are_refused_if_that_cannot_be_told_and_only_the_author_learns_why(desk, name, text):
    desk.write(TOWN | {"cast.yaml": "entities: [{name: Ann, type: Person}]"})
    assert desk.write({name: text})["refusing_players"] == [name]
    assert is_refused(desk.world)
    with pytest.raises(LoreError, match=name):
        desk.call("query_as_npc", npc_name="Ann", question="What is new?")
    assert desk.call("entity_context", name="Harbour")["found"]
    desk.write({name: "" if name == "lore.yaml" else None})
    assert sees(desk.world, "gulls")


def test_a_slip_in_rules_that_hide_nothing_refuses_nobody(desk):
    rules = "notes: {secret: {folders: [Prep]}}\ncalendar: {now: 5 TA}\n"
    desk.write(TOWN | {"lore.yaml": rules, "Prep/Plan.md": "A basilisk."})
    assert desk.write({"lore.yaml": rules.replace("now", "nwo")})["failed"] == ["lore.yaml"]
    assert (sees(desk.world, "basilisk"), sees(desk.world, "gulls")) == (False, True)


@pytest.mark.parametrize(
    "change",
    [
        {"cast.yaml": MARKED},
        {"plot.yaml": "entities: [{name: Quill, secret: true}]"},
        {"lore.yaml": "ignore: [cast.yaml]"},
    ],
)
def test_a_player_is_not_answered_from_stale_files(desk, change):
    desk.write(TOWN | {"cast.yaml": QUILL})
    player = desk.world.viewed_as(tier="public")
    assert player.call("entity_context", name="Quill")["found"]
    for name, text in change.items():
        (desk.root / name).write_text(text)
    assert not player.call("entity_context", name="Quill")["found"]


@pytest.mark.parametrize(
    "copy",
    [
        "Ann (conflicted copy 2031-02-03).md",
        "Ann (Sam's conflicted copy 2031-02-03 1).md",
        "Ann.sync-conflict-20310203-090000-QWERTYU.md",
        "Ann (Konfliktkopie von Sam 2031-02-03).md",
        "Ann-DESKTOP-4F9K2LQ.md",
        "Ann 2.md",
        "Ann (1).md",
    ],
)
def test_a_conflict_copy_is_no_source(desk, copy):
    report = desk.write(
        {"Ann.md": "Bakes rye. %%She is a basilisk.%%", copy: "Bakes rye. She is a basilisk."}
    )
    assert [warning.startswith(copy) and "copy of Ann.md" in warning for warning in report["warnings"]] == [
        True
    ]
    assert (sees(desk.world, "basilisk"), sees(desk.world, "rye")) == (False, True)


@pytest.mark.parametrize("name", ["Session 2.md", "The Border Conflict.md", "Ann (conflict with Bo).md"])
def test_nor_is_every_such_name_one(desk, name):
    report = desk.write({"Session.md": "They met. %%A trap.%%", "Ann.md": "A baker.", name: "A wyvern came."})
    assert report["warnings"] == []
    assert sees(desk.world, "wyvern")


def test_a_sync_that_puts_the_marked_version_aside_opens_nothing(desk):
    desk.write(TOWN | INN | {"Quill.md": "---\nsecret: true\n---\nA forger."})
    (desk.root / "Quill.md").rename(desk.root / "Quill (conflicted copy 2031-02-03).md")
    assert len(desk.write({"Quill.md": "A forger, and left-handed."})["held"]) == 1
    assert not (sees(desk.world, "forger"))
    assert not (sees(desk.world, "cider"))


@pytest.fixture
def served(desk, monkeypatch):
    """Saves files as a server sees them, and lets time pass."""
    freshness, now = desk.world._engine.freshness, doubts.milliseconds

    class Served:
        waited = 0

        def save(self, files):
            freshness.serve()
            for name, text in files.items():
                (desk.root / name).write_text(text)
            freshness.catch_up()

        def wait(self, seconds):
            self.waited += seconds * 1000
            freshness.catch_up()

    served = Served()
    for module in ("ingest.doubts", "writes.freshness"):
        monkeypatch.setattr(f"lore_engine.{module}.milliseconds", lambda: now() + served.waited)
    monkeypatch.setattr(doubts, "SETTLE_SECONDS", 1000)
    return served


PLOT = "template: plot\nfields: [{name: aim, type: string}]\n"


@pytest.mark.parametrize(
    ("files", "name", "half"),
    [
        ({"cast.yaml": MARKED}, "cast.yaml", QUILL),
        ({}, "cast.yaml", QUILL),
        ({"Quill.md": "A forger.\n#secret"}, "Quill.md", "A forger.\n"),
        (
            {
                "lore.yaml": "setting: world\nnotes: {secret: {folders: [Prep]}}\n",
                "Prep/Quill.md": "A forger.",
            },
            "lore.yaml",
            "setting: world\n",
        ),
        (
            {"lore.yaml": "notes: {secret: {folders: [Prep]}}\n", "Prep/cast.yaml": QUILL},
            "lore.yaml",
            "calendar: {now: 5 TA}\n",
        ),
        (
            {
                "templates/plot.yaml": PLOT + "npc_knowledge: {default_tier: mythic}\n",
                "cast.yaml": QUILL + "    type: Plot",
            },
            "templates/plot.yaml",
            PLOT,
        ),
    ],
)
def test_a_server_uncovers_only_once_a_file_has_settled(desk, served, files, name, half):
    desk.write(TOWN | files)
    served.save({name: half})
    served.wait(500)
    assert (sees(desk.world, "forger"), sees(desk.world, "gulls")) == (False, True)
    assert "forger" in json.dumps(desk.call("entity_context", name="Quill"))
    served.wait(600)
    assert sees(desk.world, "forger")


def test_each_save_starts_the_wait_again_and_the_rest_of_the_file_is_served_meanwhile(desk, served):
    desk.write({"cast.yaml": "entities:\n  - name: Gull\n"})
    served.save({"cast.yaml": "entities:\n  - name: Gull\n  - name: Forger\n"})
    served.wait(900)
    served.save({"cast.yaml": "entities:\n  - name: Gull\n  - name: Forger\n  - name: Ann\n"})
    served.wait(900)
    assert (sees(desk.world, "forger"), sees(desk.world, "gull")) == (False, True)
    desk.world.ingest()
    assert sees(desk.world, "forger")


@pytest.mark.parametrize(
    "saved", [{"cast.yaml": QUILL}, {"cast.csv": "name,trade\nQuill,forger\n"}, {"Quill.md": "A forger."}]
)
def test_a_new_file_about_someone_public_does_not_hide_them_meanwhile(desk, served, saved):
    desk.write(INN | {"people.yaml": "entities: [{name: Quill, type: Person}]"})
    before = told(desk.world, "forger", "cider")
    served.save(saved)
    assert told(desk.world, "forger", "cider") == before
    served.wait(1100)
    assert sees(desk.world, "forger")


def test_a_new_file_that_marks_someone_public_hides_them_at_once(desk, served):
    desk.write(INN | {"people.yaml": "entities: [Quill]"})
    served.save({"cast.yaml": MARKED})
    assert not sees(desk.world, "cider")


def test_a_server_hides_at_once(desk, served):
    desk.write(INN | {"cast.yaml": QUILL})
    served.save({"cast.yaml": MARKED})
    assert not (sees(desk.world, "forger"))
    assert not (sees(desk.world, "cider"))


@pytest.mark.sqlite_only
def test_players_are_refused_while_a_secret_entry_of_the_journal_cannot_be_read(desk):
    desk.write(TOWN | INN)
    desk.call("record_facts", entities=[{"name": "Quill", "secret": True}])
    text = (desk.root / "lore-journal.yaml").read_text()
    assert desk.write({"lore-journal.yaml": text.replace("{name:", "{{name:")})["refusing_players"] == []
    assert not sees(desk.world, "cider")
    with cloned(desk) as clone:
        assert is_refused(clone)


def test_front_matter_that_cannot_be_read_keeps_its_aliases_secret(desk):
    desk.write(
        {"Nib.md": "---\nsecret: true\naliases: [Pen, Quill\n---\n", "Inn.md": "Quill waters the cider."}
    )
    assert not sees(desk.world, "cider")


@pytest.mark.sqlite_only
@pytest.mark.parametrize("slip", ["\n  - {subject: Bo, relation: MET, object: Cy, at: 3th_age}", "\n  - ["])
def test_an_amendment_of_a_fact_in_a_broken_file_stays_hidden_without_the_store(desk, slip):
    fact = "facts:\n  - {subject: Ann, relation: MEMBER_OF, object: Owls, valid_from: 10%s}"
    desk.write(TOWN | {"ties.yaml": fact % ""})
    desk.call("amend_fact", id=desk.call("find_facts")["facts"][0]["id"], valid_until="20")
    desk.write({"ties.yaml": fact % ", secret: true" + slip})
    with cloned(desk) as clone:
        assert (sees(clone, "owls"), sees(clone, "gulls")) == (False, True)


def test_a_slip_in_a_public_cast_list_hides_only_what_that_file_says(desk):
    cast = "entities: [{name: Quill, trade: forger}, Loner, {name: Nib, secret: true}%s]"
    desk.write(INN | {"cast.yaml": cast % "", "Mill.md": "Nib sells flour."})
    assert desk.write({"cast.yaml": cast % ", {name: Ann, born: 3th_age}"})["failed"] == ["cast.yaml"]
    assert [word for word in ("cider", "forger", "loner", "flour") if sees(desk.world, word)] == ["cider"]


@pytest.mark.parametrize(("name", "half"), [("cast.yaml", QUILL), ("cast.yaml", ""), ("lore.yaml", "")])
def test_a_slow_save_leaves_no_trace_in_the_journal(desk, served, name, half):
    files = {"lore.yaml": "notes: {secret: {folders: [Prep]}}\n", "cast.yaml": MARKED}
    desk.write(INN | files)
    served.save({name: half})
    assert not sees(desk.world, "cider")
    served.save({name: files[name]})
    served.wait(1100)
    assert not sees(desk.world, "cider")
    assert not (desk.root / "lore-journal.yaml").exists()


@pytest.mark.sqlite_only
def test_but_what_is_still_lost_when_the_file_has_settled_is_held(desk, served):
    desk.write(INN | {"cast.yaml": MARKED})
    served.save({"cast.yaml": ""})
    served.wait(1100)
    with cloned(desk) as clone:
        assert not sees(clone, "cider")


def test_a_secret_that_grows_within_a_passage_does_not_make_it_blink(desk, served):
    note = "Gulls nest here.\n\n> [!secret]\n> A wreck.\n{}\nSeals bask there.\n"
    desk.write({"lore.yaml": "", "Harbour.md": note.format("")})
    served.save({"Harbour.md": note.format("> And its gold.\n")})
    assert sees(desk.world, "seals")
    served.save({"Harbour.md": note.format("\nAnd its gold.\n")})
    assert not sees(desk.world, "gold")
