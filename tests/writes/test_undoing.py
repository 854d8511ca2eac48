"""Merges, `now` and uploads, and taking each back."""

import pytest

from lore_engine import LoreError

OWNS = "facts: [{subject: bo, relation: POSSESSES, object: %s}]"


def test_merged_names_resolve_down_a_chain_and_outlive_their_file(author):
    author.write(
        more="entities: [{id: x1, name: Stranger, aliases: [Hood], eyes: grey}, {id: x2, name: Rider}]"
    )
    author.record("x1 POSSESSES sword")
    author.call("merge_entities", keep="x2", drop="x1")
    author.call("merge_entities", keep="bo", drop="Stranger")
    assert (author.about("x1")["name"], author.about("bo")["properties"]["eyes"]) == ("Bo", "grey")
    author.write(more=None)
    assert {author.about(name)["id"] for name in ("x1", "x2", "Stranger", "Hood", "Rider")} == {"bo"}
    assert author.facts("POSSESSES")[0]["subject_id"] == "bo"


@pytest.mark.long
def test_a_placeholder_merges_and_comes_apart_again(author):
    author.record("Annie POSSESSES sword")
    assert author.call("merge_entities", keep="ann", drop="Annie")["findings_resolved"]
    assert author.facts("POSSESSES")[0]["subject"] == "Ann Vale"
    with pytest.raises(LoreError, match="one entity already"):
        author.call("merge_entities", keep="Annie", drop="ann")
    author.call("undo")
    assert author.facts("POSSESSES")[0]["subject_id"] == "annie"


def test_now_moves_what_files_count_from_it_until_lore_yaml_moves_it(author):
    def start():
        return author.facts("KNOWS")[0]["valid_from"].removeprefix("3rd_age.year_")

    author.write(more="facts: [{subject: bo, relation: KNOWS, object: ann, valid_from: 1_year_ago}]")
    author.call("set_now", time="70 TA")
    assert start() == "69"
    author.call("undo")
    assert start() == "49"
    author.call("undo", revision=2)
    author.write(lore="calendar: {now: 90 TA}")
    assert start() == "89"


def test_undo_goes_further_back_each_time_and_can_be_undone(author):
    for thing in ("axe", "bow"):
        author.record(f"bo POSSESSES {thing}")
    author.call("undo")
    assert author.objects("POSSESSES") == ["axe"]
    author.call("undo")
    for revision, message in ((None, "nothing to undo"), (1, "undone already"), (99, "no revision 99")):
        with pytest.raises(LoreError, match=message):
            author.call("undo", revision=revision)
    author.call("undo", revision=3)
    assert author.objects("POSSESSES") == ["bow"]


def test_an_upload_replaces_its_namesake_and_undo_brings_that_back(author):
    author.upload("gear.yaml", OWNS % "axe")
    assert author.upload("gear.yaml", OWNS % "bow")["claims_removed"] == 1
    assert author.upload("gear.yaml", OWNS % "bow")["revision"] is None
    with pytest.raises(LoreError, match=r"upload:gear\.yaml:1: "):
        author.upload("gear.yaml", OWNS % "axe, at: 3th_age")
    assert author.objects("POSSESSES") == ["bow"]
    author.call("undo")
    assert author.objects("POSSESSES") == ["axe"]
    author.call("undo")
    assert author.objects("POSSESSES") == []


def test_a_replaced_upload_is_never_read_again(author):
    author.configure("tiers: [[knight]]")
    author.upload("gear.yaml", OWNS % "axe, secret: knight")
    author.upload("gear.yaml", OWNS % "bow")
    author.configure("")
    assert author.rebuild()["errors"] == []


@pytest.mark.long
def test_a_revision_that_no_longer_reads_can_still_be_undone(author):
    author.configure("tiers: [[knight]]")
    author.record("bo POSSESSES axe", secret="knight")
    author.write(lore="calendar: {now: 50 TA}")
    assert "knight" in author.rebuild()["errors"][0]
    author.call("undo")
    assert author.write()["errors"] == []
