import csv
import io
import json

import pytest

from tests.formats.test_workbook import public_names, saved, workbook

FOLK = "id,name,father,home\n1,Ida,,2\n2,Jon,1,1\n3,Kit,2,\n"
PORTS = "id,name\n1,Reed\n2,Silt\n"
TIES = [("Ida", "LIVES_IN", "Silt"), ("Ida", "PARENT_OF", "Jon"), ("Jon", "LIVES_IN", "Reed")]


def ids(desk):
    return {one["id"]: one["name"] for one in desk.call("find_entities")["entities"]}


def test_numbers_are_qualified_only_while_two_tables_share_them(desk):
    desk.write({"folk.csv": FOLK})
    assert ids(desk) == {"1": "Ida", "2": "Jon", "3": "Kit"}
    desk.write({"map/ports.tsv": PORTS.replace(",", "\t")})
    assert ids(desk) == {
        "folk:1": "Ida",
        "folk:2": "Jon",
        "3": "Kit",
        "map/ports.tsv:1": "Reed",
        "map/ports.tsv:2": "Silt",
    }
    desk.write({"map/ports.tsv": None})
    assert ids(desk) == {"1": "Ida", "2": "Jon", "3": "Kit"}


def test_sheets_and_renamed_columns(desk):
    book = workbook(Folk=[["ID", "Name"], [1, "Ida"]], Ports=[["No", "Name"], [1, "Reed"]])
    config = 'tables: {"#Ports": {keys: {"No": id}}}'
    desk.write({"lore.yaml": config, "a.xlsx": saved(book), "b.csv": "id,name,secret\n1,Gull,yes"})
    assert ids(desk) == {"a/Folk:1": "Ida", "a/Ports:1": "Reed", "b:1": "Gull"}
    assert sorted(public_names(desk)) == ["Ida", "Reed"]


@pytest.mark.parametrize("others", [{}, {"ports.csv": PORTS}])
def test_tables_of_the_same_things_still_merge(desk, properties, others):
    desk.write({"folk.csv": FOLK, "scores.csv": "id,name,wits\n1,Ida,9\n2,John,4\n3,Kit,7"} | others)
    assert len(ids(desk)) == 3 + 2 * len(others)
    assert properties("Jon")["wits"] == 4


def test_a_number_in_a_cell_means_the_row_that_suits_the_relation(build, facts):
    config = "tables: {folk.csv: {keys: {father: CHILD_OF, home: LIVES_IN}}}"
    build(config=config, folk_csv=FOLK, ports_csv=PORTS)
    assert facts() == [*TIES, ("Jon", "PARENT_OF", "Kit")]


def test_a_column_may_name_its_table(build, facts):
    config = "tables: {folk.csv: {keys: {home_city_id: FOND_OF}}}"
    build(config=config, folk_csv="id,name,home_city_id\n1,Ida,2\n2,Jon,", cities_csv=PORTS)
    assert facts() == [("Ida", "FOND_OF", "Silt")]


def test_a_table_of_facts_goes_by_types_and_never_guesses(desk, facts):
    rows = ["subject,relation,object", "1,LIVES_IN,2", "2,child of,1", "1,HOME_OF,2", "3,FOND_OF,1"]
    config = "tables: {folk.csv: {type: Person}, ports.csv: {type: City}}"
    report = desk.write(
        {"lore.yaml": config, "folk.csv": FOLK, "ports.csv": PORTS, "ties.csv": "\n".join(rows)}
    )
    assert facts() == TIES
    [warning] = report["warnings"]
    assert warning.startswith("ties.csv:5: warning: 1 could be folk:1 or ports:1")


def test_a_real_cast_beside_another(desk, facts, shared):
    cast = json.loads((shared / "data/tables/ice-and-fire-characters.json").read_bytes())
    people = json.loads((shared / "data/tables/swapi-people.json").read_bytes())
    csv.writer(table := io.StringIO()).writerows(
        [("Id", "Name", "Father"), *((one["Id"], one["Name"], one["Father"]) for one in cast)]
    )
    desk.write({"lore.yaml": "tables: {cast.csv: {keys: {Father: CHILD_OF}}}", "cast.csv": table.getvalue()})
    before = facts(limit=200)
    others = "id,name\n" + "".join(f"{one['pk']},{one['fields']['name']}\n" for one in people)
    desk.write({"people.csv": others})
    assert desk.call("find_entities")["total"] == len(cast) + len(people)
    assert facts(limit=200) == before != []
