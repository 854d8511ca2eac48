import json
from functools import reduce

import pytest

from lore_engine import LoreError

GOOD = {"subject": "bo", "relation": "POSSESSES", "object": "sword"}


def test_a_write_gives_its_counts_revision_ids_and_findings(author):
    fact = {"subject": "Cy", "relation": "RULED", "object": "keep", "at": "5 TA"}
    result = author.call(
        "record_facts",
        entities=[{"name": "Cy", "type": "Person", "born": "20 TA"}],
        facts=[fact],
        source="Ch. 2",
    )
    assert (result["revision"], result["entities_written"], result["relations_written"]) == (1, 1, 1)
    assert "anachronism" in {finding["kind"] for finding in result["findings"]}
    (stored,) = author.call("find_facts", subject="cy")["facts"]
    assert stored["id"] == result["facts"][0]["id"]
    assert stored["sources"][1] == "Ch. 2"
    line = int(stored["sources"][0].removeprefix("lore-journal.yaml:"))
    assert "RULED" in author.journal.read_text().split("\n")[line - 1]


@pytest.mark.parametrize(
    "naming",
    [
        {"name": "ann vale"},
        {"Name": "Ann Vale"},
        {"id": "Ann"},
        {"id": "", "name": "Ann Vale", "type": "npc"},
    ],
)
def test_an_addition_makes_no_twin_and_hides_only_itself(author, naming):
    author.configure("writes: {secret: true}")
    author.call("record_facts", entities=[naming | {"eyes": "grey"}])
    assert author.about("ann")["properties"]["eyes"] == "grey"
    assert author.call("find_entities")["total"] == 3
    assert {claim[0] for claim in author.secret_claims()} - {"type"} == {"eyes"}


def test_a_namesake_of_another_kind_is_another_entity(author):
    author.call("record_facts", entities=[{"name": "Old Keep", "type": "Person"}])
    assert author.about("old_keep")["type"] == "Person"
    with pytest.raises(LoreError, match=r"entities\[0\].*give the new entity an `id`"):
        author.call("record_facts", entities=[{"name": "Bo", "type": "Location"}])


def test_an_ambiguous_name_lists_the_ids(author):
    author.write(more="entities: [{id: cy, aliases: [The Fox]}]")
    with pytest.raises(LoreError, match=r"facts\[1\].*bo \(Person\), cy"):
        author.call("record_facts", facts=[GOOD, GOOD | {"subject": "The Fox"}])


def test_proposing_can_be_the_default(author):
    author.configure("writes: {propose: true}")
    assert author.record("bo POSSESSES sword")["proposals"] == ["1.1"]
    assert author.objects("POSSESSES") == []
    author.call("record_facts", facts=[GOOD], propose=False)
    assert author.objects("POSSESSES") == ["sword"]


@pytest.mark.parametrize("secret", ["nobel", "{off: owls}", "[a, b]", "{known_by: [{who: bo, since: 3th}]}"])
def test_a_bad_default_secret_stops_the_write_and_is_named(author, secret):
    author.configure(f"writes: {{secret: {secret}}}")
    with pytest.raises(LoreError, match=r"lore\.yaml:2: in `writes\.secret`"):
        author.record("bo POSSESSES sword")
    assert not author.journal.exists()


def test_a_write_stays_in_its_setting(author):
    author.configure("settings: [world, mirror]")
    fact = author.call("record_facts", facts=[GOOD], setting="mirror")["facts"][0]
    author.call("amend_fact", id=fact["id"], valid_until="40 TA", setting="mirror")
    author.rebuild()
    assert author.objects("POSSESSES") == []
    assert [one["valid_until"] for one in author.call("find_facts", setting="mirror")["facts"]] == [
        "3rd_age.year_40"
    ]


def test_relative_dates_keep_the_day_they_meant(author):
    author.record("bo POSSESSES sword", valid_from="current", valid_until="present")
    author.call("set_now", time="70 TA")
    author.rebuild()
    (fact,) = author.facts("POSSESSES")
    assert (fact["valid_from"], fact["valid_until"]) == ("3rd_age.year_50", None)


@pytest.mark.parametrize(
    "bad",
    [
        None,
        "bo owns a sword",
        7,
        [GOOD],
        {},
        {"subject": "bo", "relation": "KNOWS"},
        GOOD | {"object": ["a", "b"]},
        GOOD | {"at": "3th_age"},
        GOOD | {"secret": "nobel"},
        GOOD | {"confidence": float("nan")},
        GOOD | {"weight": 10**5000},
        GOOD | {"note": "\ud800"},
        GOOD | {"note": b"bytes"},
        GOOD | {"note": reduce(lambda inner, _: [inner], range(3000), "deep")},
    ],
    ids=range(14),
)
def test_a_bad_item_is_named_and_nothing_is_written(author, bad):
    with pytest.raises(LoreError, match=r"nothing was written:\nfacts\[1\]: "):
        author.call("record_facts", entities=["Cy"], facts=[GOOD, bad, GOOD])
    assert author.objects("POSSESSES") == []
    assert not author.about("Cy")["found"]
    assert not author.journal.exists()
    assert author.record("bo KNOWS ann")["revision"] == 1


@pytest.mark.long
def test_a_result_stays_small(author):
    entities = [{"name": f"P{number}", "motto": "\x01" * 9000} for number in range(30)]
    facts = [GOOD | {"object": f"thing{number}", "quote": "\x02" * 900} for number in range(300)]
    result = author.call("record_facts", entities=entities, facts=facts)
    assert result["relations_written"] == 300
    assert len(json.dumps(result, ensure_ascii=False)) < 30_000
