"""Secrecy is sticky: what a change would open as a side effect is held."""

import shutil

import pytest

from tests.secrets.players import cloned, lose_store, release_all, sees

RULES = "notes: {secret: {folders: [Prep]}}\n"
TOWN = {"Harbour.md": "Gulls nest on the mole."}
PLOTS = {
    "Plan.md": "The margrave keeps a basilisk under the granary.",
    "plan.yaml": "entities: [{name: Granary, pet: basilisk}]",
    "plan.json": '{"entities": [{"name": "Granary", "pet": "basilisk"}]}',
    "plan.csv": "name,pet\nGranary,basilisk",
    "plan.jsonl": '{"type":"entity","name":"Granary","entityType":"barn","observations":["basilisk"]}',
    "plan.ged": "0 HEAD\n1 CHAR UTF-8\n0 @I1@ INDI\n1 NAME Old /Basilisk/\n0 TRLR\n",
}
SPY = "---\nsecret: true\n---\nSells maps.\n"
INN = {"Inn.md": "[[Quill]] waters the cider."}


def move(desk, old, new):
    (desk.root / new).parent.mkdir(parents=True, exist_ok=True)
    (desk.root / old).rename(desk.root / new)
    return desk.world.ingest()


def assert_held(desk, word):
    """Here, on a clone and after a rebuild; and until it is released, which lasts as well."""
    assert not sees(desk.world, word)
    assert sees(desk.world, "gulls")
    if not (desk.root / "lore.db").exists():  # On PostgreSQL, the database is the journal.
        release_all(desk.world)
        assert sees(desk.world, word)
        return
    with cloned(desk) as clone:
        assert not sees(clone, word)
        assert sees(clone, "gulls")
    lose_store(desk)
    assert desk.world.ingest()["held"] == []
    assert not sees(desk.world, word)
    release_all(desk.world)
    assert sees(desk.world, word)
    lose_store(desk)
    assert desk.world.ingest()["held"] == []
    assert sees(desk.world, word)


def holds(desk):
    return desk.world._engine.writer.ingest().holds


@pytest.mark.parametrize("lost", [None, "", "# The rules of this wor", RULES[:6]])
def test_rules_outlast_their_file(desk, lost):
    desk.write(TOWN | {"lore.yaml": RULES, "Prep/Plan.md": PLOTS["Plan.md"]})
    (hold,) = desk.write({"lore.yaml": lost})["held"]
    assert "lore.yaml" in hold["why"]
    assert_held(desk, "basilisk")


def test_rules_that_come_back_need_no_hold_and_can_then_be_changed(desk):
    desk.write({"lore.yaml": RULES, "Prep/Plan.md": PLOTS["Plan.md"]})
    desk.write({"lore.yaml": None})
    desk.write({"lore.yaml": RULES})
    assert holds(desk) == 0
    assert desk.write({"lore.yaml": "setting: world"})["held"] == []
    assert sees(desk.world, "basilisk")


@pytest.mark.parametrize("file", PLOTS)
@pytest.mark.parametrize("folder", ["Prep", "GM"])
@pytest.mark.sqlite_only
def test_a_renamed_folder_stays_secret(desk, folder, file):
    desk.write(TOWN | {"lore.yaml": RULES, f"{folder}/{file}": PLOTS[file]})
    (hold,) = move(desk, folder, "Ideas")["held"]
    assert hold["why"] == f"the secret folder {folder}/ is now Ideas/"
    assert_held(desk, "basilisk")


def test_a_held_folder_is_a_secret_folder_in_every_way(desk):
    desk.write(
        TOWN | {"lore.yaml": RULES, "Prep/Plan.md": PLOTS["Plan.md"], "Prep/Cave.md": "Damp and echoing."}
    )
    move(desk, "Prep", "Ideas")
    desk.write({"Ideas/Later.md": "A wyvern comes."})
    move(desk, "Ideas", "Maybe/Soon")
    assert (holds(desk), sees(desk.world, "wyvern")) == (1, False)
    move(desk, "Maybe/Soon/Cave.md", "Cave.md")
    assert sees(desk.world, "echoing")
    desk.write({"lore.yaml": RULES.replace("Prep", "Soon")})
    assert (holds(desk), sees(desk.world, "basilisk")) == (0, False)


def test_a_folder_is_held_at_its_own_tier(desk):
    desk.write(
        {
            "lore.yaml": "notes: {secret: {folders: [{path: Court, secret: noble}]}}",
            "Court/Plan.md": "A basilisk.",
        }
    )
    move(desk, "Court", "Palace")
    assert (sees(desk.world, "basilisk"), sees(desk.world, "basilisk", "noble")) == (False, True)


@pytest.mark.parametrize(
    ("rules", "old", "new"),
    [
        ("", "GM notes.md", "Notes.md"),
        ("chapters: [{path: Book, secret: true}]", "Book/One.md", "Novel/One.md"),
        ("chapters: [{path: Book, at: 50 TA}]\ncalendar: {now: 9 TA}", "Book/One.md", "Novel/One.md"),
        ("notes: {drafts: [Scraps]}", "Scraps/One.md", "Bits/One.md"),
        ("notes: {secret: {folders: [Lore/Deep]}}", "Lore/Deep/One.md", "Myth/Deep/One.md"),
    ],
)
def test_whichever_rule_hid_a_file_it_is_hidden_under_its_new_name(desk, rules, old, new):
    desk.write(TOWN | {"lore.yaml": rules, old: PLOTS["Plan.md"]})
    assert not sees(desk.world, "basilisk")
    move(desk, old, new)
    assert_held(desk, "basilisk")


def test_a_table_keeps_back_the_column_that_its_rule_did(desk):
    desk.write(
        TOWN | {"lore.yaml": "tables: {plan.csv: {keys: {pet: ignore}}}", "plan.csv": PLOTS["plan.csv"]}
    )
    move(desk, "plan.csv", "barns.csv")
    assert_held(desk, "basilisk")


def test_a_move_is_followed_across_two_ingests_and_an_edit(desk):
    desk.write(TOWN | {"GM/Plan.md": PLOTS["Plan.md"]})
    shutil.rmtree(desk.root / "GM")
    assert desk.world.ingest()["held"] == []
    desk.write({"Ideas/Plan.md": PLOTS["Plan.md"] + " It sleeps."})
    assert_held(desk, "basilisk")


@pytest.mark.parametrize("others", [{}, {"GM/Cave.md": "Damp."}])
def test_moving_a_note_out_of_a_folder_that_is_still_there_opens_it(desk, others):
    desk.write({"GM/Quill.md": "Sells maps."} | INN | others)
    assert move(desk, "GM/Quill.md", "Quill.md")["held"] == []
    assert sees(desk.world, "maps")
    assert sees(desk.world, "cider")


@pytest.mark.parametrize("copy", ["Plan copy.md", "Backup/Plan.md", "Other.md", "Harbour2.md"])
def test_a_copy_is_as_secret_as_its_original(desk, copy):
    desk.write(TOWN | {"GM/Plan.md": PLOTS["Plan.md"], "Harbour2.md": "Calm."})
    desk.write({copy: PLOTS["Plan.md"]})
    assert_held(desk, "basilisk")


@pytest.mark.parametrize("link", ["symlink_to", "hardlink_to"])
@pytest.mark.parametrize("file", ["Plan.md", "plan.yaml"])
def test_a_file_is_as_secret_as_the_strictest_of_its_paths(desk, link, file):
    (desk.root / "GM").mkdir()
    (desk.root / "GM" / file).write_text(PLOTS[file])
    getattr(desk.root / f"Today {file}", link)(desk.root / "GM" / file)
    assert desk.write(TOWN)["held"] == []
    assert (sees(desk.world, "basilisk"), sees(desk.world, "gulls")) == (False, True)


USES = {
    "link": INN,
    "name": {"Inn.md": "They say Quill waters the cider."},
    "fact": {"ties.yaml": "facts: [{subject: Quill, relation: OWNS, object: Cider Press}]"},
    "value": {"ann.yaml": "entities: [{name: Ann, observations: [Buys cider from Quill.]}]"},
    "definition": {"more.yaml": "entities: [{name: Quill, drink: cider}]"},
}


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize("lost", [None, "", "---\n"], ids=["deleted", "emptied", "cut"])
@pytest.mark.sqlite_only
def test_a_lost_note_goes_on_hiding_what_refers_to_it(desk, use, lost):
    desk.write(TOWN | USES[use] | {"Quill.md": SPY})
    (hold,) = desk.write({"Quill.md": lost})["held"]
    assert 'the secret "Quill" is gone from Quill.md' in hold["why"]
    assert_held(desk, "cider")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("{name: Quill, secret: true}", "Ann"),
        ("{name: Quill, secret: true}", "{name: Nib, secret: true}"),
        ("{name: Ann, aliases: [{value: Quill, secret: true}]}", "Ann"),
        ("{name: Nib, aliases: [Quill], secret: true}", "{name: Nib, secret: true}"),
        ("{name: Nib, aliases: [Quill], secret: true}", "Nib"),
    ],
)
def test_so_does_a_name_that_is_edited_away(desk, before, after):
    desk.write(TOWN | INN | {"plot.yaml": f"entities: [{before}]"})
    assert len(desk.write({"plot.yaml": f"entities: [{after}]"})["held"]) == 1
    assert_held(desk, "cider")


def test_so_does_a_name_that_is_retracted(desk):
    desk.write(TOWN | INN | {"plot.yaml": "entities: [{name: Ann, aliases: [{value: Quill, secret: true}]}]"})
    values = desk.call("entity_context", name="Ann", itemize=True)["values"]
    desk.call("retract_facts", ids=[one["id"] for one in values if one["value"] == "Quill"])
    assert_held(desk, "cider")


def test_a_log_entry_stays_hidden_with_the_place_that_it_names(desk):
    log = (
        "template: storm\nlog: {time: at, properties: [{name: place, type: ref}, {name: at, type: time_ref}]}"
    )
    events = "template: storm\nevents: [{id: cider_gale, place: Quill, at: 3}]"
    desk.write(TOWN | {"templates/storm.yaml": log, "storms.yaml": events, "Quill.md": SPY})
    desk.write({"Quill.md": None})
    assert_held(desk, "cider_gale")


@pytest.mark.parametrize("use", ["link", "name", "fact", "value"])
def test_a_name_that_nothing_used_is_held_once_something_does(desk, use):
    desk.write(TOWN | {"Quill.md": SPY})
    assert desk.write({"Quill.md": None})["held"] == []
    assert not (desk.root / "lore-journal.yaml").exists()
    assert not desk.call("entity_context", name="Quill")["found"]
    assert len(desk.write(USES[use])["held"]) == 1
    assert_held(desk, "cider")


def test_or_else_it_is_free_to_use_again(desk):
    desk.write({"GM/Quill.md": "A spy.", "GM/Cave.md": "Damp."})
    desk.write({"GM/Quill.md": None})
    assert desk.write({"People/Quill.md": "Bakes rye."})["held"] == []
    assert sees(desk.world, "rye")


@pytest.mark.parametrize("steps", [[], [None], [None, SPY], [""]])
def test_taking_the_mark_off_opens_a_note_whatever_befell_it(desk, steps):
    desk.write(INN | {"Quill.md": SPY})
    for content in steps:
        desk.write({"Quill.md": content})
    desk.write({"Quill.md": "Sells maps.\n"})
    assert (holds(desk), sees(desk.world, "cider")) == (0, True)


@pytest.mark.parametrize(
    "change",
    [
        {"plot.yaml": None, "later.yaml": "entities: [{name: Quill, secret: true}]"},
        {"plot.yaml": "entities: [{name: Nib, aliases: [Quill], secret: true}]"},
        {"plot.yaml": None, "Inn.md": None},
        {"lore.yaml": "calendar: {now: 5 TA}"},
    ],
    ids=["moved", "kept as an alias", "with all its uses", "read again"],
)
def test_nothing_is_held_if_nothing_would_open(desk, change):
    desk.write(INN | {"lore.yaml": "", "plot.yaml": "entities: [{name: Quill, secret: true}]"})
    assert desk.write(change)["held"] == []
    assert not sees(desk.world, "cider")


def test_a_secret_that_was_revealed_is_not_hidden_again_by_its_loss(desk):
    desk.write(INN | {"Quill.md": SPY})
    desk.call("reveal", id="quill", to="public")
    assert desk.write({"Quill.md": None})["held"] == []
    assert sees(desk.world, "cider")


def test_a_name_is_held_at_its_own_tier(desk):
    desk.write(INN | {"Quill.md": SPY.replace("true", "noble")})
    desk.write({"Quill.md": None})
    assert (sees(desk.world, "cider"), sees(desk.world, "cider", "noble")) == (False, True)


def test_an_undo_leaves_later_writes_hidden_and_the_next_undo_passes_over_the_hold(desk):
    desk.write(TOWN)
    desk.call("record_facts", entities=[{"name": "Quill", "secret": True}])
    desk.call("record_facts", facts=[{"subject": "Quill", "relation": "OWNS", "object": "Cider Press"}])
    desk.call("record_facts", entities=["Ann"])
    (warning,) = desk.call("undo", revision=1)["warnings"]
    assert "lore review release" in warning
    assert "revision 3" in desk.call("undo")["summary"]
    assert_held(desk, "cider")


@pytest.mark.parametrize(
    ("file", "text", "end"),
    [
        ("Quill.md", "Brews cider.\n\nAnd sells maps to the enemy.\n\n#secret\n", "to the"),
        ("plot.yaml", "entities:\n- name: Quill\n  drink: cider\n  secret: true\n- name: Ann\n", "  secret"),
        (
            "plot.yaml",
            "facts:\n- subject: Ann\n  relation: OWNS\n  object: Cider\n  secret: true\n"
            "- {subject: Ann, relation: OWNS, object: Mill}\n",
            "  secret",
        ),
    ],
)
def test_a_file_that_is_cut_short_keeps_the_mark_that_it_lost(desk, file, text, end):
    desk.write(TOWN | {file: text})
    desk.write({file: text.partition(end)[0]})
    assert not sees(desk.world, "cider")
    desk.write({file: text})
    assert holds(desk) == 0
    desk.write({file: text.partition(end)[0]})
    assert_held(desk, "cider")


@pytest.mark.parametrize(
    ("file", "text", "mark"),
    [
        ("Quill.md", "Brews cider.\n\n#secret\n", "\n#secret\n"),
        ("Quill.md", "Brews cider. #secret\n", " #secret"),
        ("plot.yaml", "entities:\n- name: Quill\n  drink: cider\n  secret: true\n", "  secret: true\n"),
    ],
)
def test_but_a_mark_can_be_taken_off_the_last_line(desk, file, text, mark):
    desk.write({file: text})
    assert desk.write({file: text.replace(mark, "")})["held"] == []
    assert sees(desk.world, "cider")


PLOT = "template: plot\nfields: [{name: aim, type: string}]\nnpc_knowledge: {default_tier: inner_circle}\n"


@pytest.mark.parametrize("lost", [None, ""])
def test_a_lost_template_goes_on_hiding_its_type(desk, lost):
    desk.write(
        TOWN | {"templates/plot.yaml": PLOT, "one.yaml": "entities: [{name: P1, type: Plot, aim: arson}]"}
    )
    desk.call("record_facts", entities=[{"name": "P2", "type": "Plot", "aim": "arson"}])
    desk.write({"templates/plot.yaml": lost})
    assert_held(desk, "arson")


@pytest.mark.parametrize("lost", ["templates/plot.yaml", "lore.yaml", "Quill.md", "Prep"])
@pytest.mark.sqlite_only
def test_a_mishap_is_held_even_if_the_store_goes_with_it(desk, lost):
    desk.write(TOWN | INN | {"lore.yaml": RULES, "templates/plot.yaml": PLOT, "Quill.md": SPY})
    desk.write({"Prep/Plan.md": PLOTS["Plan.md"]})
    desk.call("record_facts", entities=[{"name": "P2", "type": "Plot", "aim": "arson"}])
    (desk.root / lost).rename(desk.root / ("Ideas" if lost == "Prep" else ".gone"))
    lose_store(desk)
    assert len(desk.world.ingest()["held"]) == 1
    assert_held(desk, {"templates/plot.yaml": "arson", "Quill.md": "cider"}.get(lost, "basilisk"))


@pytest.mark.sqlite_only
def test_a_release_on_one_machine_is_not_held_again_on_another(desk, tmp_path):
    desk.write({"GM/Plan.md": PLOTS["Plan.md"]})
    with cloned(desk) as clone:
        (tmp_path / "clone/GM").rename(tmp_path / "clone/Ideas")
        clone.ingest()
        release_all(clone)
    shutil.copy(tmp_path / "clone/lore-journal.yaml", desk.root)
    assert move(desk, "GM", "Ideas")["held"] == []
    assert sees(desk.world, "basilisk")


def test_a_release_does_not_answer_for_the_next_mishap(desk):
    desk.write({"lore.yaml": "", "GM/Plan.md": PLOTS["Plan.md"]})
    move(desk, "GM", "Ideas")
    release_all(desk.world)
    move(desk, "Ideas", "GM")
    move(desk, "GM", "Ideas")
    assert not sees(desk.world, "basilisk")


def test_an_ignored_folder_that_is_renamed_is_not_published(desk):
    desk.write(TOWN | {"lore.yaml": "ignore: [Scraps]", "Scraps/Plan.md": PLOTS["Plan.md"]})
    (hold,) = move(desk, "Scraps", "Old bits")["held"]
    assert hold["why"] == "the ignored folder Scraps/ is now Old bits/"
    assert_held(desk, "basilisk")


def test_a_picture_stays_hidden_when_its_folder_is_renamed(desk):
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>'
    desk.write({"Keep.md": "![[lair.svg]]", "GM/lair.svg": svg})

    def pictures():
        return desk.world.viewed_as(tier="public").call("recall_images", entity_id="Keep")["images"]

    assert pictures() == []
    assert len(move(desk, "GM", "Maps")["held"]) == 1
    desk.call("record_facts", entities=["Ann"])
    assert pictures() == []
    release_all(desk.world)
    assert len(pictures()) == 1


@pytest.mark.parametrize("use", ["link", "name", "fact", "value"])
@pytest.mark.parametrize("namesake", ["Quill.md", "People/Quill.md"])
def test_a_public_namesake_does_not_open_what_was_said_of_the_secret_one(desk, use, namesake):
    desk.write(TOWN | USES[use] | {"GM/Quill.md": "A spy."})
    assert len(desk.write({namesake: "Quill bakes rye."})["held"]) == 1
    assert sees(desk.world, "rye")
    assert desk.write({"Mill.md": "Quill buys flour."})["held"] == []
    assert sees(desk.world, "flour")
    assert_held(desk, "cider")


def test_nor_does_a_secret_namesake_hold_anything_of_the_public_one(desk):
    desk.write(INN | {"cast.yaml": "entities: [Quill]"})
    for files in (
        {"GM/Spy.md": "---\naliases: Quill\n---"},
        {"cast.yaml": "entities: [Quill"},
        {"cast.yaml": "entities: [Quill]"},
    ):
        assert desk.write(files)["held"] == []
    assert sees(desk.world, "cider")


def test_an_entity_that_gets_another_id_keeps_the_secrecy_of_its_old_one(desk):
    desk.write(
        TOWN
        | {"people.csv": "id,name,drink\n1,Quill,cider", "marks.yaml": "entities: [{id: 1, secret: true}]"}
    )
    assert len(desk.write({"towns.csv": "id,name\n1,Eelmouth"})["held"]) == 1
    assert_held(desk, "cider")


def test_a_folder_is_held_even_if_its_files_are_secret_by_their_names(desk):
    desk.write(TOWN | {"GM/GM notes.md": "Damp."})
    move(desk, "GM", "Ideas")
    desk.write({"Ideas/Plan.md": PLOTS["Plan.md"]})
    assert_held(desk, "basilisk")


@pytest.mark.sqlite_only
def test_a_machine_that_still_has_the_note_cannot_end_the_hold_of_one_that_lacks_it(desk):
    desk.write(TOWN | INN | {"Quill.md": SPY})
    with cloned(desk) as clone:
        here, there = desk.root / "lore-journal.yaml", desk.root.with_name("clone") / "lore-journal.yaml"
        desk.write({"Quill.md": None})
        shutil.copy(here, there)
        clone.ingest()
        clone.ingest()
    assert "lift:" in there.read_text()
    shutil.copy(there, here)
    desk.world.ingest()
    assert_held(desk, "cider")


def test_undoing_a_hold_releases_it(desk):
    desk.write({"lore.yaml": RULES, "Prep/Plan.md": PLOTS["Plan.md"]})
    desk.write({"lore.yaml": ""})
    desk.call("undo", revision=1)
    assert (holds(desk), sees(desk.world, "basilisk")) == (0, True)


def test_revealing_a_held_name_to_all_ends_its_hold(desk):
    desk.write(INN | {"Quill.md": SPY})
    desk.write({"Quill.md": None})
    desk.call("reveal", id="quill", to="public")
    assert (holds(desk), sees(desk.world, "cider")) == (0, True)


@pytest.mark.sqlite_only
def test_what_was_recorded_under_a_template_stays_hidden_on_a_clone_that_never_had_it(desk):
    desk.write(TOWN | {"templates/plot.yaml": PLOT})
    desk.call("record_facts", entities=[{"name": "P2", "type": "Plot", "aim": "arson"}])
    (desk.root / "templates/plot.yaml").unlink()
    with cloned(desk) as clone:
        assert (sees(clone, "arson"), sees(clone, "arson", "inner_circle")) == (False, True)
    desk.world.ingest()
    assert_held(desk, "arson")


@pytest.mark.sqlite_only
def test_a_fact_stays_hidden_if_its_secret_origin_goes_together_with_the_store(desk):
    desk.write(TOWN | {"Plot.md": "Ann owns the Cider Press."})
    desk.call(
        "record_facts",
        source="Plot.md",
        facts=[{"subject": "Ann", "relation": "OWNS", "object": "Cider Press"}],
    )
    desk.write({"Plot.md": "---\nsecret: true\n---\nAnn owns the Cider Press."})
    (desk.root / "Plot.md").unlink()
    lose_store(desk)
    desk.world.ingest()
    assert_held(desk, "cider")


def test_a_held_name_is_no_loose_end(desk):
    desk.write({"Inn.md": "Quill drinks.", "Quill.md": SPY})
    desk.write({"Quill.md": None})
    assert "Quill" not in str(desk.call("find_orphans")["violations"])


def test_public_notes_that_move_with_secret_ones_are_not_taken_for_them(desk):
    form = "Appearance\n\nManners\n\nHistory\n\nPossessions\n\nRumours\n\n"
    notes = {
        "GM/Quill.md": form,
        "GM/Nib.md": form + "basilisk",
        "Town/Nib.md": form + "rye",
        "Town/Ann.md": form,
    }
    desk.write({f"World/{name}": text for name, text in notes.items()} | {"lore.yaml": ""})
    assert move(desk, "World", "Realm")["held"] == []
    assert (sees(desk.world, "basilisk"), sees(desk.world, "rye"), sees(desk.world, "ann")) == (
        False,
        True,
        True,
    )


def test_nor_is_the_next_in_a_series_taken_for_a_copy(desk):
    desk.write({"GM/Act 1.md": "Opening scene, battle scene, closing scene."})
    assert desk.write({"Act 10.md": "Opening scene, battle scene, closing scene, gulls."})["held"] == []
