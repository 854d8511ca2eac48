import pytest

from lore_engine.formats.context import Context
from lore_engine.formats.yaml.reader import read_structured
from lore_engine.model.problem import Problems


def test_keys_are_read_in_any_spelling(build, facts, properties):
    build("""
        Entities:
          - {Name: Aldric, Alias: The Raven, Birth: 220, title: {Value: Lord}}
        Facts:
          - {Subject: the raven, Predicate: member of, Object: Guild, Valid From: 250, validUntil: 260}
    """)
    assert properties("aldric") == {"born": "year_220", "title": "Lord"}
    assert facts("subject", "relation", "valid_from", "valid_until") == [
        ("Aldric", "MEMBER_OF", "year_250", "year_260")
    ]


def test_entities_may_be_keyed_by_id(build):
    world = build("entities:\n  raven: {name: Aldric}\n  vex:")
    assert world.call("entity_context", name="Aldric")["id"] == "raven"
    assert world.call("entity_context", name="vex")["found"]


def test_the_long_form_dates_a_value(build, properties):
    build("""
        entities:
          - name: Aldric
            title:
              - {value: Squire, valid_from: 230, valid_until: 249}
              - {value: Lord, valid_from: 250}
            stats: {str: 14, saves: [dex, con]}
    """)
    assert properties("Aldric", at_time="240")["title"] == ["Squire"]
    assert properties("Aldric", at_time="260") == {
        "title": ["Lord"],
        "stats": {"str": 14, "saves": ["dex", "con"]},
    }


def test_a_wikilink_is_the_name_inside_it(build, facts, properties):
    build("""
        entities:
          - name: Aldric
            rival: [[Vex]]
            relations: [{type: KNOWS, to: [[[Vex]], Elara]}]
        facts: [{subject: [[Vex]], relation: SERVES, object: Aldric}]
    """)
    assert properties("Aldric") == {"rival": "Vex"}
    assert facts() == [("Aldric", "KNOWS", "Elara"), ("Aldric", "KNOWS", "Vex"), ("Vex", "SERVES", "Aldric")]


@pytest.mark.parametrize(
    "written", ["e1", "Éowyn Vale", "EOWYN_VALE", "Eowyn\xa0Vale\u200b", "the grey", "person_e1"]
)
def test_a_reference_binds_however_it_is_typed(build, facts, written):
    build(
        "entities: [{id: e1, name: Éowyn Vale, type: NPC, aliases: [The Grey]}]",
        a_csv=f"subject,relation,object\n{written},RULED,Thornwall",
    )
    assert facts("subject_id") == [("e1",)]


def test_a_placeholder_answers_to_its_id_until_it_is_defined(build, facts):
    world = build("facts: [{subject: Cell № 9, relation: PART_OF, object: Keep}]")
    assert world.call("entity_context", name="cell_no_9")["found"]
    world.write({"cells.yaml": "entities: [{id: c9, name: Cell No 9}]"})
    assert facts("subject_id") == [("c9",)]


def test_namesakes_in_one_file_are_pointed_out(desk):
    (warning,) = desk.write({"a.yaml": "entities:\n  - Tom\n  - Ann\n  - name: TOM"})["warnings"]
    assert warning.startswith('a.yaml:4: warning: "TOM" is also on line 2')


def test_every_problem_is_reported_while_the_last_good_state_serves(build, facts):
    world = build("facts: [{subject: A, relation: KNOWS, object: B}]")
    broken = """\
        entities:
          - {name: Fine}
          - {type: Person}
          - {name: C, born: 3th_age.year_1}
          - {name: D, valid_from: 12}
          - {name: E, relations: {MEMBER_OF: Guild}}
          - {name: F, title: {valid_from: 12}}
        facts:
          - {subject: A, relation: KNOWS}
          - {subject: A, relation: KNOWS, object: C, valid_from: 1, to: 2}
          - {subject: A, relation: KNOWS, object: C, at: 1, valid_until: 2}
          - {subject: A, relation: KNOWS, object: C, confidence: high}
          - {subject: A, relation: KNOWS, object: C, quote: [a, b]}
          - A knows C
        entitees: []
    """
    report = world.write({"world.yaml": broken, "more.csv": "subject,relation,object\nX,SERVES,Y"})
    assert [int(error.split(":")[1]) for error in report["errors"]] == [3, 4, 5, 6, 7, *range(9, 16)]
    assert facts() == [("A", "KNOWS", "B"), ("X", "SERVES", "Y")]
    assert not world.call("entity_context", name="Fine")["found"]


@pytest.mark.parametrize(
    "attempt",
    [
        "secert: true",
        "secrets: true",
        "secret: , tier: inner_circle",
        "secret: null",
        "secret: ''",
        "secret: ture",
        "secret: [noble]",
        "secret: {teir: noble}",
        "secret: {.note: Guild}",
        "secret: {known_by: [{since: 12}]}",
        "secret:true",
        "hidden: true",
        "GM only: yes",
        "known_by: [Vex]",
        "believed_by: ",
        "belived_by: Vex",
        "notes: {plot: {Secret: true}}",
        "notes: {valeu: a spy, secert: true}",
    ],
)
@pytest.mark.parametrize(
    "place",
    [
        "entities: [{name: A, %s}]",
        "entities: [{name: A, title: {value: Spy, %s}}]",
        "facts: [{subject: A, relation: KNOWS, object: B, %s}]",
    ],
)
def test_a_mistyped_secret_fails_closed(place, attempt, refused):
    assert refused("a.yaml", place % attempt)[0].startswith("a.yaml:1: ")


def test_a_secret_name_needs_an_id(refused):
    assert "needs an `id`" in refused("a.yaml", "entities: [{name: {value: Vex, secret: true}}]")[0]


@pytest.mark.parametrize(
    ("secret", "audience"),
    [("No", "[]"), ("YES", "[[]]"), ("{tier: }", "[[]]"), ("{of: Guild}", '[[["Guild", "", ""]]]')],
)
def test_who_a_secret_is_for(secret, audience):
    text = f"facts: [{{subject: A, relation: KNOWS, object: B, Secret: {secret}}}]"
    (claim,) = read_structured(text.encode(), Problems("a.yaml"), Context()).claims
    assert claim.terms.audience.as_json() == audience
