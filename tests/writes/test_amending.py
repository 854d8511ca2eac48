import json

import pytest

from lore_engine import LoreError
from lore_engine.formats.context import Context
from lore_engine.formats.yaml.reader import read_structured
from lore_engine.formats.yaml.terms import secrecy_keys
from lore_engine.model.problem import Problems


def amend(author, of, **changes):
    return author.call("amend_fact", id=author.facts(of)[0]["id"], **changes)


def verdict(author, time):
    return author.call("was_true_at", subject="ann", relation="RULED", object="keep", at_time=time)["verdict"]


def test_an_ended_fact_stays_true_of_its_time(author):
    result = amend(author, "RULED", valid_until="40 TA")
    assert (result["claims_added"], result["claims_removed"]) == (1, 1)
    assert (verdict(author, "35 TA"), verdict(author, "45 TA")) == ("yes", "no")
    author.call("amend_fact", id=result["facts"][0]["id"], valid_until="open")
    assert verdict(author, "45 TA") == "yes"


def test_at_replaces_the_window(author):
    (fact,) = amend(author, "RULED", at="33 TA")["facts"]
    assert fact["valid_from"] == fact["valid_until"] == "3rd_age.year_33"


@pytest.mark.parametrize(
    ("old", "new", "key", "expected"),
    [
        ("Lady", "Queen", "title", "Queen"),
        ("Lady", "long " * 1000 + "title", "title", "long " * 1000 + "title"),
        ("law", "lore", "skills", ["archery", "lore"]),
        ("10 TA", "11 TA", "born", "3rd_age.year_11"),
        ("10 TA", "current", "born", "3rd_age.year_50"),
    ],
    ids=range(5),
)
def test_a_value_is_corrected(author, old, new, key, expected):
    author.call("amend_fact", id=author.value_id("ann", old), value=new)
    author.call("set_now", time="70 TA")
    found = author.about("ann")["properties"][key]
    assert (sorted(found) if isinstance(found, list) else found) == expected


def test_a_death_is_corrected_or_taken_away(author):
    (death,) = author.call("record_facts", entities=[{"id": "ann", "died": "c. 40 TA"}])["values"]
    with pytest.raises(LoreError, match="give the right one as `value`"):
        author.call("amend_fact", id=death["id"], at="44 TA")
    author.call("amend_fact", id=death["id"], value="alive")
    assert verdict(author, "45 TA") == "yes"


def test_a_new_name_keeps_the_id(author):
    author.call("amend_fact", id=author.value_id("ann", "Ann Vale"), value="Ann Thorn")
    assert (author.about("Ann Thorn")["id"], author.about("ann")["name"]) == ("ann", "Ann Thorn")


@pytest.mark.parametrize("value", [{"hp": 7}, ["a", "b"]])
def test_a_structured_value_stays_whole(author, value):
    author.write(more=f"entities: [{{id: bo, stats: [{value}, other]}}]")
    result = author.call("amend_fact", id=author.value_id("bo", value), valid_until="40 TA")
    assert [one["value"] for one in result["values"]] == [value]


def test_a_fact_stated_twice_and_from_either_end_is_amended_once(author):
    author.write(more="facts: [{subject: bo, relation: SPOUSE_OF, object: ann, valid_from: 32 TA}]")
    amend(author, "SPOUSE_OF", valid_until="40 TA")
    assert [fact["valid_until"] for fact in author.facts("SPOUSE_OF")] == ["3rd_age.year_40"]
    with pytest.raises(LoreError, match="give both `subject` and `object`"):
        amend(author, "SPOUSE_OF", object="cy")


def test_an_inverse_keeps_its_direction(author):
    author.record("cy CHILD_OF ann")
    amend(author, "CHILD_OF", confidence=0.5)
    assert [(fact["subject_id"], fact["object_id"]) for fact in author.facts("PARENT_OF")] == [("ann", "cy")]
    amend(author, "CHILD_OF", subject="cy", relation="CHILD_OF", object="bo")
    assert [(fact["subject_id"], fact["object_id"]) for fact in author.facts("PARENT_OF")] == [("bo", "cy")]


def test_a_value_stated_twice_does_not_become_a_list(author):
    author.write(more="entities: [{id: ann, title: {value: Lady, secret: true}}]")
    author.call("amend_fact", id=author.value_id("ann", "Lady"), value="Queen")
    assert author.about("ann")["properties"]["title"] == "Queen"
    assert author.secret_claims() == [("title", "Queen", "[[]]")]


@pytest.mark.parametrize(
    "secret",
    ["true", "noble", "{of: owls}", "{of: owls, tier: inner_circle, known_by: [{who: bo, since: 35 TA}]}"],
)
def test_all_that_is_left_out_is_kept(author, secret):
    fact = "subject: bo, relation: KILLED, object: cy"
    author.write(
        a=f"facts: [{{{fact}, secret: {secret}, weapon: axe, confidence: 0.5, quote: He swung.}}]",
        b=f"facts: [{{{fact}, secret: {secret}, weapon: axe, confidence: 0.5, quote: Cy fell.}}]",
        c=f"facts: [{{{fact}, believed_by: [ann]}}]",
    )
    before = set(author.secret_claims())
    (amended,) = amend(author, "KILLED", at="40 TA", qualifiers={"place": "keep"})["facts"]
    assert set(author.secret_claims()) == before
    assert (amended["qualifiers"], amended["confidence"]) == ({"place": "keep", "weapon": "axe"}, 0.5)
    assert amended["quotes"] == ["Cy fell.\nHe swung."]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({}, "nothing to change"),
        ({"value": "x"}, "change its `object`"),
        ({"valid_until": "3th_age"}, "3th_age"),
        ({"qualifiers": {"Secret": "false"}}, "not a qualifier"),
    ],
)
def test_a_bad_amendment_leaves_the_fact(author, changes, message):
    with pytest.raises(LoreError, match=message):
        amend(author, "RULED", **changes)
    assert verdict(author, "45 TA") == "yes"
    assert not author.journal.exists()


@pytest.mark.parametrize(
    "secret", [None, True, "noble", {"known_by": ["cy"]}, {"of": "owls", "tier": "noble"}]
)
def test_a_belief_is_restated_for_the_same_audience(secret):
    def audience(keys):
        fact = {"subject": "a", "relation": "KNOWS", "object": "b"} | keys
        (claim,) = read_structured(
            json.dumps({"facts": [fact]}).encode(), Problems("a.json"), Context()
        ).claims
        return claim.terms.audience

    written = audience(
        {"believed_by": [{"who": "bo", "since": "5"}]} | ({"secret": secret} if secret else {})
    )
    assert audience(secrecy_keys(written, is_belief=True)) == written


def test_a_retraction_stands_until_the_file_changes_the_claim(author):
    fact = "facts: [{subject: bo, relation: POSSESSES, object: sword, at: %s}]"
    author.write(a=fact % "20 TA")
    assert author.call("retract_facts", ids=[author.facts("POSSESSES")[0]["id"]])["claims_removed"] == 1
    author.write(a=None, renamed="# moved down\n" + fact % "20 TA")
    assert author.objects("POSSESSES") == []
    author.write(renamed=fact % "21 TA")
    assert author.objects("POSSESSES") == ["sword"]


def test_a_retracted_fact_can_be_recorded_again(author):
    author.call("retract_facts", ids=[author.record("bo POSSESSES sword")["facts"][0]["id"]])
    author.record("bo POSSESSES sword")
    assert author.objects("POSSESSES") == ["sword"]
    author.rebuild()
    assert author.objects("POSSESSES") == ["sword"]


def test_one_unknown_id_retracts_nothing(author):
    with pytest.raises(LoreError, match='no fact has the id "ann~0"'):
        author.call("retract_facts", ids=[author.facts("RULED")[0]["id"], "ann~0"])
    assert author.objects("RULED") == ["keep"]
