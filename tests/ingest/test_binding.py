import pytest

from lore_engine import LoreError

PEOPLE = """
    entities:
      - {id: eowyn, type: NPC, name: Éowyn of Rohan, aliases: [Dernhelm]}
      - {id: faction_riders, type: Guild, name: The Mark's Riders}
      - {id: crimson_hand, type: Faction, name: The Crimson Hand}
      - {id: ledger, type: DomainEntity, name: The Pale Ledger}
"""


def subject_of(desk, reference):
    desk.write({"facts.csv": f"subject,relation,object\n{reference},VISITED,Edoras\n"})
    return desk.call("find_facts", object="Edoras")["facts"][0]["subject_id"]


@pytest.mark.parametrize(
    ("reference", "bound"),
    [
        ("eowyn", "eowyn"),
        ("EOWYN OF ROHAN", "eowyn"),
        ("éowyn_of_rohan", "eowyn"),
        ("dernhelm", "eowyn"),
        ("npc_eowyn", "eowyn"),
        ("person_dernhelm", "eowyn"),
        ("riders", "faction_riders"),
        ("faction_crimson_hand", "crimson_hand"),
        ("domain_entity_ledger", "ledger"),
        ("location_crimson_hand", "location_crimson_hand"),
        ("Dernhelme", "dernhelme"),
    ],
)
def test_a_reference_binds_by_id_name_or_type_word_and_never_by_near_miss(build, reference, bound):
    assert subject_of(build(PEOPLE), reference) == bound


def test_an_id_wins_over_another_entitys_name(build):
    desk = build("entities: [{id: rose, name: Thorn}, {id: flower, name: rose}]")
    assert subject_of(desk, "rose") == "rose"
    assert subject_of(desk, "Rose") == "flower"


def test_a_placeholder_answers_until_a_definition_takes_its_place_and_again_after(build):
    desk = build("facts: [{subject: The Raven, relation: RULED, object: Thornwall}]")
    assert desk.call("entity_context", name="the raven")["type"] is None

    desk.write({"people.yaml": "entities: [{id: aldric, type: Person, name: Aldric, aliases: [The Raven]}]"})
    assert [fact["subject"] for fact in desk.call("entity_context", name="aldric")["facts"]] == ["Aldric"]
    assert desk.call("find_entities")["total"] == 2

    desk.write({"people.yaml": None})
    assert desk.call("find_facts")["facts"][0]["subject_id"] == "the_raven"
    assert desk.call("entity_context", name="aldric")["found"] is False


def test_a_placeholder_goes_with_its_last_claim(build):
    desk = build("facts: [{subject: Vex, relation: KNOWS, object: Mira}]")
    desk.write({"world.yaml": "facts: [{subject: Mira, relation: KNOWS, object: Odo}]"})
    assert desk.call("entity_context", name="Vex") == {"found": False, "suggestions": []}


def test_an_ambiguous_reference_stays_unbound_until_one_bearer_is_renamed(build):
    desk = build("entities: [{id: a1, name: Aegon}, {id: a2, name: Aegon}]")
    assert subject_of(desk, "Aegon") is None
    with pytest.raises(LoreError, match=r"a1.*a2"):
        desk.call("find_facts", subject="Aegon")

    desk.write({"world.yaml": "entities: [{id: a1, name: Aegon}, {id: a2, name: Aegon II}]"})
    assert desk.call("find_facts", object="Edoras")["facts"][0]["subject_id"] == "a1"


def test_definitions_with_one_id_merge(build):
    desk = build(
        "entities: [{name: Mira, type: Person, born: 10 TA}]",
        more_csv="name,type,culture\nMira,NPC,Islander\n",
    )
    mira = desk.call("entity_context", name="Mira")
    assert (mira["type"], mira["properties"]) == ("NPC", {"born": "3rd_age.year_10", "culture": "Islander"})
    assert mira["sources"] == ["more.csv:2", "world.yaml:1"]


def test_a_house_wins_its_name_from_its_family_tree(build):
    desk = build(
        "entities: [{id: vyr, type: House, name: House Vyr}]", tree_yaml="lineage: House Vyr\nmembers: [Cael]"
    )
    assert subject_of(desk, "House Vyr") == "vyr"
    assert [member["name"] for member in desk.call("list_lineage", lineage="House Vyr")["members"]] == [
        "Cael"
    ]
