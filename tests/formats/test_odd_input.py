"""Input that once crashed a reader, or was misread without a word."""

import json

import pytest


def test_a_pattern_that_is_sound_only_in_capitals(desk):
    report = desk.write({"lore.yaml": 'tables: {"[Z-a]*.csv": {type: Person}}', "a.csv": "name\nAnn"})
    assert "is not a pattern" in report["errors"][0]


def test_half_a_character_in_a_script_s_list(desk, properties):
    assert desk.write({"a.csv": "name,moods\nAnn,\"['glad \\ud83d', 'sad']\""})["errors"] == []
    assert properties("Ann")["moods"] == ["glad ?", "sad"]


def test_a_character_reference_too_long_to_be_a_number(desk):
    tree = f"0 HEAD\n0 @I1@ INDI\n1 NOTE Salt &amp; wool<br>&#{'9' * 5000};\n0 TRLR"
    assert desk.write({"a.ged": tree})["errors"] == []
    assert "Salt & wool" in json.dumps(desk.call("entity_context", name="I1"))


def test_not_a_number_in_metadata_is_null(desk):
    desk.write({"a.jsonl": '{"type": "entity", "name": "Ann", "metadata": {"age": NaN}}'})
    assert desk.call("read_graph")["entities"][0]["metadata"] == {"age": None}


def test_metadata_too_deep_for_an_answer_is_passed_over(desk):
    deep = '{"a":' * 400 + "1" + "}" * 400
    (warning,) = desk.write({"a.jsonl": f'{{"type": "entity", "name": "Ann", "metadata": {deep}}}'})[
        "warnings"
    ]
    assert "nests more than 50 deep" in warning
    assert desk.call("read_graph")["entities"] == []


@pytest.mark.parametrize("table", ["name,birth\nAnn,{}", "subject,relation,object,from\nAnn,KNOWS,Bo,{}"])
def test_a_date_that_a_spreadsheet_saved_as_a_number(desk, table):
    (warning,) = desk.write({"lore.yaml": "calendar: gregorian", "a.csv": table.format(25641)})["warnings"]
    assert warning.startswith("a.csv:2: warning: 25641 is read as a year")
    assert desk.write({"a.csv": table.format("year_25641")})["warnings"] == []
    assert desk.write({"lore.yaml": "", "a.csv": table.format(25641)})["warnings"] == []


def test_a_name_in_a_template_is_told_what_it_may_hold(desk):
    (error,) = desk.write({"templates/a.yaml": "template: sea voyage\nfields: []"})["errors"]
    assert "`id` must begin with a letter" in error
