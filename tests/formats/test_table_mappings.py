import re

import pytest

from docs.generate import FOLDER

CAST = """\
    Character,Type,House,Father,Status,Year of death,Art,Wife
    Ann,,Vyr; Orr,Odo,Dead,,ann.png,
    Odo,,"['Vyr']",n/a,dead,240,,Unnamed wife
    Unnamed wife,,Vyr,,,,,
    Saltmouth,City,Vyr,,Thriving,,,
"""
MAPPING = """
tables:
  "*.csv": {type: Item, empty: N/A, keys: {art: ignore}}
  cast.csv:
    type: Person
    empty: [Unnamed wife]
    keys:
      character: name
      house: [{relation: MEMBER_OF, on: Person}, {relation: RULED, inverse: true}]
      father: {relation: PARENT_OF, inverse: true}
      wife: SPOUSE_OF
      Year Of Death: died
      status: {values: {Dead: {died: unknown}}}
  budget.csv: ignore
"""


def test_a_mapping_gives_types_relations_and_properties(desk, facts, properties):
    files = {"in/cast.csv": CAST, "props.csv": "name,art\nOar,oar.png", "budget.csv": "name,cost\nInk,4"}
    report = desk.write({"lore.yaml": MAPPING} | files)
    assert report["errors"] == report["warnings"] == []
    assert facts() == [
        ("Ann", "MEMBER_OF", "Orr"),
        ("Ann", "MEMBER_OF", "Vyr"),
        ("Odo", "MEMBER_OF", "Vyr"),
        ("Odo", "PARENT_OF", "Ann"),
        ("Vyr", "RULED", "Saltmouth"),
    ]
    assert list(map(properties, ("Ann", "Odo", "Saltmouth", "Oar"))) == [
        {"died": "unknown"},
        {"died": "year_240"},
        {"status": "Thriving"},
        {},
    ]
    assert [desk.call("entity_context", name=name)["type"] for name in ("Ann", "Oar")] == ["Person", "Item"]
    assert not desk.call("entity_context", name="Ink")["found"]


def test_a_table_of_facts_is_read_again_when_its_mapping_changes(desk, facts):
    desk.write({"a.csv": "Who,relation,object,Began\nAnn,LEADS,Vyr,200\nOdo,LEADS,TBD,\nBo,LEADS,Orr,tbd"})
    desk.write({"lore.yaml": "tables: {a.csv: {keys: {who: subject, began: valid_from}, empty: TBD}}"})
    assert facts("subject", "valid_from") == [("Ann", "year_200"), ("Bo", None)]


@pytest.mark.parametrize(
    ("keys", "table"),
    [
        ("", "name,secret\nAnn,\nVex,inner_cirle"),
        ("", "name,secret\nAnn,no\nVex,Is a vampire"),
        ("", "name,job,secret\nAnn,,\nVex,thief, spy,yes"),
        ("", 'name,job,secret\nVex,"thief,yes\nAnn,,'),
        ("GM only: secret", "name,GM only\nAnn,\nVex,maybe"),
        ("seen: {values: {GM: {secret: true}, All: {}}}", "name,seen\nAnn,all\nVex,GM only"),
    ],
)
def test_a_row_whose_secrecy_cannot_be_read_is_the_authors_alone(desk, keys, table):
    lore = "facts: [{subject: Ann, relation: KNOWS, object: Vex}]"
    report = desk.write(
        {"lore.yaml": f"tables: {{a.csv: {{keys: {{{keys}}}}}}}", "a.csv": table, "b.yaml": lore}
    )
    assert (report["errors"], len(report["warnings"])) == ([], 1)
    assert desk.call("find_facts")["total"] == 1
    seen = desk.world.viewed_as(tier="mythic").call("find_entities")["entities"]
    assert [entity["name"] for entity in seen] == ["Ann"]


def test_so_is_such_a_fact(desk):
    report = desk.write(
        {"a.csv": "subject,relation,object,secret\nA,KNOWS,B,nobel\nA,KNOWS,C,noble\nA,KNOWS,D,nobel"}
    )
    assert [warning[:7] for warning in report["warnings"]] == ["a.csv:2", "a.csv:4"]
    assert desk.call("find_facts")["total"] == 3
    seen = desk.world.viewed_as(tier="mythic").call("find_facts")["facts"]
    assert [fact["object"] for fact in seen] == ["C"]


def test_the_guides_examples_load_as_they_stand(desk, facts):
    page = (FOLDER / "imports.md").read_text(encoding="utf-8")
    people, reigns, config = re.findall(r"```(?:csv|yaml)\n(.*?)```", page, re.DOTALL)
    report = desk.write({"people.csv": people, "reigns.csv": reigns, "lore.yaml": config})
    assert report["errors"] == []
    assert all("matches no table" in warning for warning in report["warnings"])
    assert facts("subject_id", "valid_until") == [("isolde_marsh", "2nd_age.year_260")]


def test_other_columns_may_date_a_relation(build, facts, properties):
    config = "tables: {a.csv: {keys: {Wife: {relation: SPOUSE_OF, valid_from: Wed, valid_until: Parted}}}}"
    build(config=config, a_csv="Name,Wife,Wed,Parted\nBo,Ann,810,815\nCy,Di; Eve,820,")
    assert facts("valid_from", "valid_until") == [("year_810", "year_815"), (None, None), (None, None)]
    assert (properties("Bo"), properties("Cy")) == ({}, {"wed": 820})
