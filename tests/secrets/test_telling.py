"""The author's side: who knows, revealing, and changing a belief."""

import pytest

from lore_engine import LoreError, World

LORE = """
entities:
  - {id: cellar, type: Building, secret: {of: owls}}
  - {id: cy, aliases: [{value: Wren, secret: true}]}
  - {id: duke, type: Person, tier: mythic}
facts:
  - {subject: ann, relation: MEMBER_OF, object: owls, valid_from: 386, tier: inner_circle, secret: true}
  - {subject: cy, relation: KILLED, object: duke, at: 380,
     secret: {of: owls, tier: inner_circle, known_by: [{who: bo, since: 390}]}}
  - {subject: ann, relation: STOLE, object: ring, at: 380, believed_by: [bo]}
  - {subject: cy, relation: STOLE, object: seal, secret: noble}
  - {subject: cy, relation: LIVES_IN, object: cellar}
  - {subject: Wren, relation: SPIES_ON, object: owls}
"""
MURDER, RUMOUR = "cy KILLED duke", "ann STOLE ring"


@pytest.fixture
def lore(plot):
    return plot(LORE)


def id_of(desk, subject, relation):
    return desk.call("who_knows", subject=subject, relation=relation)["facts"][0]["id"]


def reasons(people):
    return {one["id"]: (one["why"], one["since"]) for one in people}


def test_who_knows_says_why_and_since_when(lore):
    assert reasons(lore.call("who_knows", subject="cy", relation="KILLED")["knowers"]) == {
        "ann": ("is a member of Night Owls as inner_circle", "year_386"),
        "bo": ("is named as knowing it", "year_390"),
    }
    earlier = lore.call("who_knows", subject="cy", relation="KILLED", at_time="388")
    assert list(reasons(earlier["knowers"])) == ["ann"]


def test_who_knows_gives_tiers_and_their_holders(lore):
    result = lore.call("who_knows", subject="cy", relation="STOLE")
    assert (result["tiers"], reasons(result["knowers"])) == (
        ["noble"],
        {"duke": ("holds the tier mythic", "year_350")},
    )


def test_who_knows_sets_believers_apart(lore):
    result = lore.call("who_knows", subject="ann", relation="STOLE")
    assert (result["knowers"], reasons(result["believers"])) == ([], {"bo": ("believes it", "year_380")})


def test_who_knows_counts_a_secret_member_as_knowing_it(lore):
    knowers = lore.call("who_knows", subject="ann", relation="MEMBER_OF")["knowers"]
    assert reasons(knowers) == {"ann": ("it is their own", "year_386")}


def test_who_knows_of_an_entity(lore):
    assert list(reasons(lore.call("who_knows", subject="cellar")["knowers"])) == ["ann", "owls"]
    assert lore.call("who_knows", subject="bo")["public"] is True


def test_a_fact_is_revealed_from_a_date(lore, facts_for):
    lore.call("reveal", id=id_of(lore, "cy", "KILLED"), to="duke", at="395")
    assert MURDER not in facts_for("duke", at="394")
    assert MURDER in facts_for("duke", at="395")
    assert MURDER not in facts_for(tier="mythic")


def test_a_fact_is_revealed_to_a_tier_and_those_above(lore, facts_for):
    lore.call("reveal", id=id_of(lore, "cy", "KILLED"), to="noble")
    assert MURDER in facts_for(tier="noble") & facts_for("duke")
    assert MURDER not in facts_for(tier="public")


def test_what_is_made_public_was_still_secret_before(lore, facts_for):
    lore.call("reveal", id=id_of(lore, "cy", "KILLED"), to="public")
    assert MURDER in facts_for(tier="public")
    assert MURDER not in facts_for("duke", at="399")


def test_revealing_an_entity_or_a_name_uncovers_what_it_hid(lore, facts_for):
    before = facts_for("bo")
    lore.call("reveal", id="cellar", to="bo")
    lore.call("reveal", id=id_of(lore, "cy", "alias"), to="bo")
    assert facts_for("bo") - before == {"cy LIVES_IN cellar", "cy SPIES_ON owls"}


def test_a_fact_that_is_hidden_by_something_else_says_what(lore):
    with pytest.raises(LoreError, match=r"not itself secret.*does not know of cellar"):
        lore.call("reveal", id=id_of(lore, "cy", "LIVES_IN"), to="bo")


def test_nothing_is_revealed_to_nobody(lore):
    with pytest.raises(LoreError, match='nothing is called "nobel"'):
        lore.call("reveal", id="cellar", to="nobel")


def test_undo_hides_it_again(lore, facts_for):
    before = facts_for("duke")
    lore.call("reveal", id=id_of(lore, "cy", "alias"), to="duke")
    assert facts_for("duke") > before
    lore.call("undo")
    assert facts_for("duke") == before


def test_a_revelation_survives_a_rebuild(lore):
    lore.call("reveal", id=id_of(lore, "cy", "KILLED"), to="duke", at="395")
    lore.world.close()
    for file in lore.root.glob("lore.db*"):
        file.unlink()
    with World.open(lore.root) as world:
        knowers = world.call("who_knows", subject="cy", relation="KILLED")["knowers"]
    assert reasons(knowers)["duke"] == ("is named as knowing it", "year_395")


def test_a_belief_is_fact_to_its_holder_and_never_canon(lore, facts_for):
    assert RUMOUR in facts_for("bo") - facts_for("ann") - facts_for(tier="mythic")
    assert lore.call("find_facts", subject="ann", relation="STOLE")["total"] == 0


def test_an_amended_belief_is_still_only_a_belief(lore, facts_for):
    lore.call("amend_fact", id=id_of(lore, "ann", "STOLE"), object="crown")
    assert "ann STOLE crown" in facts_for("bo") - facts_for("ann")
    assert RUMOUR not in facts_for("bo")
    assert lore.call("find_facts", subject="ann", relation="STOLE")["total"] == 0


def test_a_belief_can_be_retracted(lore, facts_for):
    lore.call("retract_facts", ids=[id_of(lore, "ann", "STOLE")])
    assert RUMOUR not in facts_for("bo")


@pytest.mark.parametrize(("to", "hears"), [("cy", {"cy"}), ("noble", {"duke"}), ("public", {"cy", "duke"})])
def test_a_rumour_spreads_and_stays_a_rumour(lore, facts_for, to, hears):
    told = lore.call("reveal", id=id_of(lore, "ann", "STOLE"), to=to, at="395")
    assert "still not canon" in told["warnings"][0]
    assert {who for who in ("bo", "cy", "duke") if RUMOUR in facts_for(who)} == {"bo", *hears}
    assert not any(RUMOUR in facts_for(who, at="394") for who in hears)
    lore.call("amend_fact", id=id_of(lore, "ann", "STOLE"), object="crown")
    assert {who for who in ("bo", "cy", "duke") if "ann STOLE crown" in facts_for(who)} == {"bo", *hears}
    assert lore.call("find_facts", subject="ann", relation="STOLE")["total"] == 0
