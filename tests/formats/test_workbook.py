import io
import json
from datetime import date
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook

from lore_engine import LoreError
from lore_engine.engine import Engine
from lore_engine.formats.tables import xlsx


def workbook(**tables):
    book = Workbook()
    for name, rows in tables.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def public_names(desk):
    return [one["name"] for one in desk.world.viewed_as(tier="public").call("find_entities")["entities"]]


def test_every_sheet_is_a_table_with_its_own_mapping(desk, facts):
    book = workbook(
        People=[["The cast"], [], [None, "Name", "Home"], [None, "Ann", "Salt"], [], [None, None, "Fen"]],
        Places=[["Name"], ["Salt", None, "rename?"]],
        Reigns=[["Subject", "Relation", "Object", "From"], ["Ann", "RULED", "Salt", 240]],
        Budget=[["Item", "Cost"], ["Ink", 4]],
        Scratch=[["Name"], ["Bo"]],
    )
    config = """
        tables:
          a.xlsx: {type: Person, keys: {home: LIVES_IN}}
          a.xlsx#places: {type: City}
          "#Scr*": ignore
    """
    budget, remark, nameless = desk.write({"lore.yaml": config, "a.xlsx": saved(book)})["warnings"]
    assert 'the sheet "Budget" is passed over' in budget
    assert remark.startswith('a.xlsx:2: warning: in the sheet "Places", a cell to the right')
    assert nameless.startswith('a.xlsx:6: warning: in the sheet "People", ')
    assert facts("relation", "valid_from", "sources") == [
        ("LIVES_IN", None, ["a.xlsx:4"]),
        ("RULED", "year_240", ["a.xlsx:2"]),
    ]
    assert [(one["name"], one["type"]) for one in desk.call("find_entities")["entities"]] == [
        ("Ann", "Person"),
        ("Salt", "City"),
    ]


def test_cells_are_read_as_they_show(build, properties):
    cells = {
        "name": ("Ann", "General", None),
        "born": (date(1912, 1, 2), "mm/dd/yy", "year_1912.month_1.day_2"),
        "died": (date(1970, 6, 1), "mmm-yy", "year_1970.month_6"),
        "ships": (12.0, "General", 12),
        "height": (0.1 + 0.2, "General", 0.3),
        "share": (0.07, "0%", "7%"),
        "code": (7, "000", "007"),
        "sworn": (True, "General", True),
    }
    book = workbook(A=[list(cells), [value for value, _, _ in cells.values()]])
    for cell, (_, number_format, _) in zip(book["A"][2], cells.values(), strict=True):
        cell.number_format = number_format
    build(config="calendar: gregorian", a_xlsx=saved(book))
    assert properties("Ann") == {key: shown for key, (_, _, shown) in cells.items() if shown}


def test_merged_cells_formulas_and_hidden_sheets_fail_closed(desk):
    book = workbook(
        Cast=[["name", "secret"], ["Ann", False], ["Vex", "yes"], ["Vox"], ["Orr", '=IF(1, "yes")']],
        Plot=[["name"], ["Shade"]],
    )
    book["Cast"].merge_cells("B3:B4")
    book["Plot"].sheet_state = "hidden"
    warnings = " ".join(desk.write({"a.xlsx": saved(book)})["warnings"])
    assert "no saved result" in warnings
    assert "the sheet is hidden" in warnings
    assert desk.call("find_entities")["total"] == 5
    assert public_names(desk) == ["Ann"]


@pytest.mark.parametrize("data", [saved(Workbook())[:900], b"name\nAnn"], ids=["cut short", "renamed"])
def test_what_is_not_a_workbook_is_refused(refused, data):
    (error,) = refused("a.xlsx", data)
    assert "cannot be opened as a workbook" in error


@pytest.mark.parametrize("limit", ["LARGEST_UNPACKED", "MOST_CELLS"])
def test_a_small_file_that_unpacks_past_a_limit_is_refused(refused, monkeypatch, limit):
    monkeypatch.setattr(xlsx, limit, 100_000)
    book = workbook(A=[["name"], ["Ann"]])
    for row in range(3, 12):
        book["A"].cell(row, 16_000, "far")
    file = io.BytesIO(saved(book))
    with ZipFile(file, "a", ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(100_000))
    assert len(file.getvalue()) < 10_000
    assert "over the limit" in refused("a.xlsx", file.getvalue())[0]


def test_an_upload_is_told_what_to_do_instead(desk):
    engine = Engine(desk.root)
    with pytest.raises(LoreError, match="put it in the world's folder"):
        engine.writer.upload("a.xlsx", saved(workbook(A=[["name"], ["Ann"]])))
    engine.close()


def test_a_real_table_gives_the_same_as_csv_and_as_xlsx(desk, shared):
    people = json.loads((shared / "data" / "tables" / "swapi-people.json").read_bytes())
    keys = ["name", "gender", "height", "homeworld", "birth_year"]
    rows = [keys, *([person["fields"][key] for key in keys] for person in people)]
    config = """
        calendar: {year_zero: true, eras: [{id: bby, short: BBY, backward: true}, {id: aby, short: ABY}]}
        tables: {people.*: {type: Person, keys: {birth_year: born}, empty: [n/a, unknown]}}
    """
    text = "\n".join(";".join(map(str, row)) for row in rows)
    assert desk.write({"lore.yaml": config, "people.csv": text})["warnings"] == []
    before = [desk.call("entity_context", name=name)["properties"] for name, *_ in rows[1:]]
    assert desk.write({"people.csv": None, "people.xlsx": saved(workbook(A=rows))})["warnings"] == []
    assert [desk.call("entity_context", name=name)["properties"] for name, *_ in rows[1:]] == before
    assert desk.call("state_at", entity="Luke Skywalker", at_time="4 ABY")["age"] == 23


def test_sheets_and_columns_can_be_secret_by_name(desk):
    book = workbook(
        Cast=[["Name", "Trade", "DM Notes"], ["Ann", "honey", "poison"]],
        Ties=[["Subject", "Relation", "Object", "GM remarks"], ["Ann", "OWES", "Ann", "poison"]],
        Secrets=[["Name"], ["Bo"]],
    )
    ties, secrets = desk.write({"lore.yaml": "", "a.xlsx": saved(book)})["warnings"][::-1]
    assert "`gm_remarks` is left out" in ties
    assert '"Secrets", everything is the author\'s alone' in secrets
    assert public_names(desk) == ["Ann"]
    seen = str(desk.world.viewed_as(tier="public").call("entity_context", name="Ann"))
    assert ("honey" in seen, "poison" in seen) == (True, False)
    assert desk.call("entity_context", name="Ann")["properties"]["dm_notes"] == "poison"


def test_a_pattern_that_names_no_table_warns(desk):
    config = "tables: {a.xlsx: {}, '#R&D': {}, 'a.xlsx#Csat': {}, cast.csv: {}}"
    warnings = desk.write({"lore.yaml": config, "a.xlsx": saved(workbook(**{"R&D": [["Name"]]}))})["warnings"]
    assert [warning.split('"')[1] for warning in warnings] == ["a.xlsx#Csat", "cast.csv"]


def test_a_date_that_cannot_be_read_names_its_sheet(desk):
    book = workbook(Old=[["Name", "Born"], ["Ann", 12]], New=[["Name", "Born"], ["Bo", "soon"]])
    (warning,) = desk.write({"lore.yaml": "", "a.xlsx": saved(book)})["warnings"]
    assert warning.startswith('a.xlsx:2: warning: in the sheet "New", cannot read "soon"')


def test_hidden_rows_and_columns_are_the_authors_alone(desk):
    book = workbook(
        Cast=[
            ["id", "name", "eyes", "motive", "Serves", "secret"],
            ["ann", "Ann", "grey", "greed", "Bo"],
            ["bo", "Bo"],
            ["vex", "Vex"],
            ["orr", "Orr", None, None, None, "yes"],
        ],
        Deeds=[
            ["subject", "relation", "object", "why"],
            ["Ann", "KNOWS", "Bo"],
            ["Ann", "OWES", "Bo", "blackmail"],
            ["Ann", "KILLED", "Bo"],
        ],
    )
    book["Cast"].column_dimensions["A"].hidden = True
    book["Cast"].column_dimensions.group("D", "F", hidden=True)
    book["Cast"].row_dimensions[4].hidden = True
    book["Deeds"].column_dimensions["D"].hidden = True
    book["Deeds"].row_dimensions[4].hidden = True
    config = "tables: {a.xlsx#Cast: {keys: {Serves: SERVES}}}"
    warnings = " ".join(desk.write({"lore.yaml": config, "a.xlsx": saved(book)})["warnings"])
    assert 'a.xlsx:4: warning: in the sheet "Cast", this row is hidden' in warnings
    assert 'the column "motive" is hidden' in warnings
    assert public_names(desk) == ["Ann", "Bo"]

    def known(world):
        ann = world.call("entity_context", name="Ann")
        return {*ann["properties"], *(fact["relation"] for fact in ann["facts"])}

    assert known(desk.world.viewed_as(tier="mythic")) == {"eyes", "KNOWS"}
    assert known(desk.world) == {"eyes", "motive", "KNOWS", "OWES", "KILLED", "SERVES"}


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("Salt_x000D_\nRope", "Salt\nRope"),
        ("Salt_x000d_Rope_x000D_", "Salt\nRope"),
        ("Salt_x000B_Rope_x0009_Tar_x0000_", "Salt\nRope\tTar"),
        ("_xD83D__xDC1D_ box_x12_", "🐝 box_x12_"),
    ],
)
def test_an_escaped_character(desk, properties, written, text):
    desk.write({"a.xlsx": saved(workbook(Cast=[["Name", "Wares"], ["Ann", written]]))})
    assert properties("Ann") == {"wares": text}


@pytest.mark.parametrize("error", ["#N/A", "#REF!", "#DIV/0!", "#NAME?", "#VALUE!", "#SPILL!"])
@pytest.mark.parametrize("name", ["a.xlsx", "a.csv"])
def test_an_error_is_no_value_and_opens_no_secret(desk, properties, facts, name, error):
    rows = [["Name", "Died", "Home", "Rank", "Secret"], ["Ann", error, error, "#1", ""]]
    rows += [["Bo", "", "", "", error], [error, "", "", "#2", ""]]
    content = saved(workbook(Cast=rows)) if name == "a.xlsx" else "\n".join(map(",".join, rows))
    desk.write({"lore.yaml": "tables: {a.*: {keys: {home: LIVES_IN}}}", name: content})
    assert (properties("Ann"), facts(), public_names(desk)) == ({"rank": "#1"}, [], ["Ann"])
    assert desk.call("find_entities")["total"] == 2
