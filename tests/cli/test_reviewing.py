import json

import pytest


@pytest.fixture
def propose(lore, folder):
    def propose(*things):
        facts = [{"subject": "Mira Vale", "relation": "POSSESSES", "object": thing} for thing in things]
        arguments = {"facts": facts, "propose": True, "source": "Chapter 1"}
        assert lore("call", "record_facts", "--args", json.dumps(arguments)).code == 0

    return propose


def owned(lore):
    return {fact["object"]: fact["id"] for fact in lore("call", "find_facts", "--json").json["facts"]}


def waiting(lore, what):
    return [one["id"] for one in lore("review", "--json").json[what]]


def test_proposals_wait_for_a_decision_which_can_be_undone(lore, propose):
    propose("axe", "bow", "cup")
    assert "Mira Vale POSSESSES bow (Chapter 1)" in lore("review").out
    assert lore("review", "reject", "1.2").code == 0
    assert not owned(lore)
    assert "proposals accepted: 2" in lore("review", "accept", "1").out
    assert (owned(lore).keys(), waiting(lore, "proposals")) == ({"axe", "cup"}, [])
    assert lore("undo").out.startswith("Revision 4: undid revision 3")
    assert (owned(lore), waiting(lore, "proposals")) == ({}, ["1.1", "1.3"])


def test_a_proposal_accepted_after_its_like_was_retracted_is_canon(lore, propose):
    propose("axe")
    propose("axe")
    lore("review", "accept", "1")
    lore("call", "retract_facts", "--args", json.dumps({"ids": [owned(lore)["axe"]]}))
    assert not owned(lore)
    lore("review", "accept", "all")
    assert owned(lore).keys() == {"axe"}


def test_a_finding_is_accepted_with_a_reason_and_for_good(lore, folder):
    (folder / "slip.yaml").write_text("entities: [{name: Mira Vale, died: 400}]")
    finding = waiting(lore, "findings")[0]
    assert "--reason" in lore("review", "accept", finding[:8]).err
    assert lore("review", "accept", finding[:8], "--reason", "Time travel").code == 0
    (folder / "lore.db").unlink()
    assert finding not in waiting(lore, "findings")
    lore("undo", 1)
    assert finding in waiting(lore, "findings")


@pytest.mark.parametrize(("words", "code"), [("accept 1.1 1.9", 1), ("accept", 2), ("approve 1.1", 2)])
def test_a_bad_decision_decides_nothing(lore, propose, words, code):
    propose("axe")
    assert lore("review", *words.split()).code == code
    assert waiting(lore, "proposals") == ["1.1"]


def test_history_lists_the_latest_first(lore, propose):
    assert lore("history").out.startswith("No revisions yet")
    assert lore("undo").code == 1
    propose("axe")
    lore("undo")
    assert lore("history").out.splitlines()[1].endswith("record: 1 fact [Chapter 1] (undone)")
    assert [one["action"] for one in lore("history", "--limit", 1, "--json").json["revisions"]] == ["undo"]
