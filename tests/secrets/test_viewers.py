import json
import re

import pytest

from docs.generate import FOLDER
from lore_engine import LoreError

GUILD = """
facts:
  - {subject: ann, relation: MEMBER_OF, object: owls, valid_from: 386}
  - {subject: bo, relation: MEMBER_OF, object: owls, valid_from: 370, valid_until: 380, tier: inner_circle}
  - {subject: owls, relation: STOLE, object: ring, at: 360, secret: {of: owls}}
  - {subject: owls, relation: STOLE, object: seal, at: 375, secret: {of: owls, tier: inner_circle}}
  - {subject: owls, relation: STOLE, object: crown, at: 390, secret: {of: owls}}
"""


def loot(facts):
    return {fact.split()[-1] for fact in facts if "STOLE" in fact}


def test_a_secret_member_is_in_no_list_or_count(plot):
    desk = plot("""
        facts:
          - {subject: ann, relation: MEMBER_OF, object: owls}
          - {subject: bo, relation: MEMBER_OF, object: owls, secret: true}
    """)
    members = desk.world.viewed_as(tier="public").call("find_entities", where={"MEMBER_OF": "owls"})
    assert ([member["id"] for member in members["entities"]], members["total"]) == (["ann"], 1)
    assert desk.call("find_entities", where={"MEMBER_OF": "owls"})["total"] == 2


def test_a_factions_secrets_open_on_joining(plot, facts_for):
    plot(GUILD)
    assert loot(facts_for("ann", at="385")) == set()
    assert loot(facts_for("ann", at="387")) == {"ring"}
    assert loot(facts_for("ann")) == {"ring", "crown"}


def test_one_who_leaves_keeps_what_had_begun(plot, facts_for):
    plot(GUILD)
    assert loot(facts_for("bo")) == {"ring", "seal"}


def test_an_end_still_to_come_does_not_keep_the_dead_informed(plot, facts_for):
    membership = "  - {subject: cy, relation: MEMBER_OF, object: owls, valid_from: 370, valid_until: 410}"
    plot(f"{GUILD}{membership}\nentities: [{{id: cy, died: 380}}]")
    assert loot(facts_for("cy")) == {"ring"}


def test_a_rank_counts_only_within_its_faction(plot, facts_for):
    plot(GUILD + "  - {subject: cy, relation: STOLE, object: cup, secret: inner_circle}")
    assert "cup" not in loot(facts_for("bo", at="375"))
    assert loot(facts_for(tier="inner_circle")) == {"cup"}


def test_a_group_sees_what_any_member_would(plot, facts_for):
    plot(GUILD)
    assert loot(facts_for("Night Owls")) == {"ring", "crown"}


def test_a_party_knows_what_it_was_told_and_not_what_one_member_was(plot, facts_for):
    plot("""
        entities: [{name: Heroes, type: Party}]
        facts:
          - {subject: ann, relation: MEMBER_OF, object: Heroes}
          - {subject: cy, relation: STOLE, object: ring, secret: {known_by: [{who: Heroes, since: 390}]}}
          - {subject: cy, relation: STOLE, object: seal, secret: {known_by: [ann]}}
    """)
    assert loot(facts_for("Heroes", at="389")) == set()
    assert loot(facts_for("Heroes")) == {"ring"}
    assert loot(facts_for("ann")) == {"ring", "seal"}


@pytest.mark.parametrize(
    ("tier", "known"),
    [
        ("commoner", set()),
        ("merchant_knows", {"noble"}),
        ("inner_circle", {"noble", "inner_circle"}),
        ("smuggler_inner", {"noble", "smuggler_inner"}),
        ("mythic", {"noble", "inner_circle", "smuggler_inner"}),
        ("bishop", {"novice"}),
    ],
)
def test_tiers_are_a_partial_order(plot, facts_for, tier, known):
    kept = ("noble", "inner_circle", "smuggler_inner", "novice", "true")
    facts = [{"subject": "cy", "relation": "STOLE", "object": name, "secret": name} for name in kept]
    plot(json.dumps({"facts": facts}), "tiers: [[novice, bishop]]")
    assert loot(facts_for(tier=tier)) == known


def test_characters_know_themselves_and_their_factions(plot, facts_for):
    plot("""
        entities:
          - {id: moths, type: Faction, secret: true}
          - {id: spy, type: Person, secret: true, relations: [{type: MEMBER_OF, to: moths, secret: true}]}
        facts: [{subject: bo, relation: MEMBER_OF, object: moths, secret: true}]
    """)
    assert facts_for("spy") == {"spy MEMBER_OF moths"}
    assert facts_for("bo") == {"bo MEMBER_OF moths"}
    assert facts_for("ann") == set()


def test_an_undated_membership_does_not_foretell_the_faction(plot, facts_for):
    plot("""
        entities: [{id: moths, type: Faction, founded: 390}]
        facts:
          - {subject: ann, relation: MEMBER_OF, object: moths}
          - {subject: cy, relation: STOLE, object: ring, secret: {of: moths}}
    """)
    assert facts_for("ann", at="389") == set()
    assert facts_for("ann", at="390") == {"ann MEMBER_OF moths", "cy STOLE ring"}


def test_a_name_that_is_kept_twice_is_open_to_either_audience(plot, facts_for):
    plot("""
        entities:
          - id: cy
            aliases: [{value: Wren, secret: {known_by: [ann]}}, {value: Wren, secret: noble}]
        facts: [{subject: Wren, relation: STOLE, object: ring}]
    """)
    assert facts_for("ann") == facts_for(tier="noble") == {"cy STOLE ring"}
    assert facts_for("bo") == set()


def test_a_window_that_ends_later_looks_open(plot):
    desk = plot("""
        entities: [{id: bo, died: 395}]
        facts: [{subject: ann, relation: SPOUSE_OF, object: bo, valid_from: 370, valid_until: 390}]
    """)
    ann = desk.world.viewed_as("ann", at="380")
    (marriage,) = ann.call("find_facts", at_time="399")["facts"]
    assert (marriage["valid_until"], marriage["sources"]) == (None, [])
    assert "died" not in ann.call("entity_context", name="bo")["properties"]


@pytest.mark.long
def test_asking_as_a_character_only_narrows_the_viewer(plot):
    desk = plot(GUILD)

    def told(world, npc, **when):
        brief = world.call("query_as_npc", npc_name=npc, question="What did the Night Owls steal?", **when)
        return {fact["object"] for fact in brief["facts"] if fact["relation"] == "STOLE"}

    assert told(desk.world, "bo") == {"ring", "seal"}
    assert told(desk.world.viewed_as(tier="public"), "bo") == set()
    assert told(desk.world.viewed_as("ann"), "bo") == {"ring"}
    assert told(desk.world.viewed_as("ann"), "cy") == set()
    assert told(desk.world.viewed_as("ann", at="387"), "ann", at_time="400") == {"ring"}


@pytest.mark.long
def test_asking_about_earlier_years_does_not_date_a_secret_birth(plot):
    desk = plot("entities: [{name: Di, born: {value: 380, secret: true}}, {name: Ed, born: 380}]")

    def heard_of(world):
        brief = world.call("query_as_npc", npc_name="ann", question="Who are Di and Ed?", at_time="370")
        return [entity["id"] for entity in brief["about"]]

    assert heard_of(desk.world) == []
    assert heard_of(desk.world.viewed_as(tier="public")) == ["di"]


def test_one_who_is_only_mentioned_still_knows_themselves(plot):
    desk = plot("facts: [{subject: Stranger, relation: STOLE, object: ring, secret: true}]")
    assert desk.call("query_as_npc", npc_name="Stranger", question="Who is Ann?")["npc"]["id"] == "stranger"


@pytest.mark.parametrize(
    ("viewer", "complaint"),
    [
        ({"tier": "nobel"}, 'did you mean "noble"'),
        ({"character": "Zed"}, 'nothing is called "Zed"'),
        ({"character": "ann", "at": "soonish"}, "cannot read the date"),
        ({"character": "ann", "at": "300"}, "does not exist yet"),
        ({"character": "ann", "tier": "noble"}, "not both"),
        ({"character": ""}, "cannot be empty"),
        ({}, "name a character or a tier"),
    ],
)
def test_a_viewer_who_cannot_be_found_is_refused(plot, viewer, complaint):
    with pytest.raises(LoreError, match=complaint):
        plot("").world.viewed_as(**viewer)


def test_a_viewer_who_is_removed_gets_no_wider_view(plot):
    desk = plot("entities: [{name: Di}]")
    di = desk.world.viewed_as("Di")
    desk.write({"world.yaml": None})
    with pytest.raises(LoreError, match="not in the world as it now stands"):
        di.call("find_facts")


def test_a_viewer_cannot_become_another(plot):
    with pytest.raises(LoreError, match="only the author"):
        plot("").world.viewed_as("ann").viewed_as(tier="mythic")


@pytest.mark.long
@pytest.mark.parametrize(
    ("character", "at", "spoiler"),
    [
        ("aldric", "260 SA", "BURIED_IN"),
        ("cael", "230 SA", "DIED_IN|found dead"),
        ("lyra", "270 SA", "Drowned|Buried"),
    ],
)
def test_the_sample_world_foretells_no_death(mardonari, character, at, spoiler):
    def tells(world):
        return re.search(spoiler, json.dumps(world.call("entity_context", name=character)))

    assert tells(mardonari.world)
    assert not tells(mardonari.world.viewed_as(character, at=at))


def test_the_example_in_the_docs_answers_as_the_page_says(build, facts_for):
    build(re.findall(r"```yaml\n(.*?)```", (FOLDER / "secrets.md").read_text("utf-8"), re.DOTALL)[0])
    assert facts_for(tier="public") == set()
    assert facts_for("tam", at="405") == {"odile KILLED reeve"}
    assert facts_for("tam", at="415") == {"odile KILLED reeve", "mirel STOLE seal"}
