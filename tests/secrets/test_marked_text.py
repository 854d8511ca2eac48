"""A mark within a text hides in every format, as it does in a note."""

import csv
import io
import json

import pytest
from openpyxl import Workbook

from lore_engine.formats.secrecy.text import may_hold_marks

MARKED = [
    "Tall. %%a wight%%",
    "Tall. %%a wight",
    "Born 412%%a wight since 390%%",
    "Tall. <!-- a wight -->",
    "Tall. ||a wight||",
    "Tall. ||a wight",
    "Tall. {{// a wight}}",
    "Tall. {{// {{char}} is a wight}}",
    "Tall. [spoiler]a wight[/spoiler]",
    "Tall. **Secret:** a wight",
    "Tall.\n> [!secret]\n> a wight",
    "Tall.\nGM notes: a wight",
    "GM notes: a wight",
    "https://example.org/%%wight%%",
]
ORDINARY = [
    "wight || ghoul",
    "wight||ghoul",
    "100%% wight",
    "%d%% wight, %.1f%% ghoul",
    "% of wights",
    "https://example.org/wight?a=1||2||3&b=%%20",
    "wight < ghoul > rat",
    "The Secret Garden: a wight",
    "Private - wight company",
    "{{char}} is a wight",
]


def table(text):
    rows = io.StringIO()
    csv.writer(rows).writerows([["name", "type", "looks"], ["Ann", "Person", text]])
    return rows.getvalue()


def sheet(text):
    book, saved = Workbook(), io.BytesIO()
    book.active.append(["name", "type", "looks"])
    book.active.append(["Ann", "Person", text])
    book.save(saved)
    return saved.getvalue()


def entity(**keys):
    return json.dumps({"entities": [{"name": "Ann", **keys}]})


def gedcom(text):
    return "0 HEAD\n0 @I1@ INDI\n1 NAME Ann\n1 NOTE " + text.replace("\n", "\n2 CONT ") + "\n0 TRLR\n"


FILES = {
    "value.yaml": lambda text: entity(looks=text),
    "mapping.json": lambda text: entity(looks={"by day": [text]}).replace("<", "\\u003c"),
    "observation.yaml": lambda text: entity(observations=[text]),
    "passage.yaml": lambda text: entity(passages=[text]),
    "qualifier.yaml": lambda text: entity(relations=[{"type": "KNOWS", "to": "Bo", "note": text}]),
    "table.csv": table,
    "wide.csv": lambda text: table(text).encode("utf-16"),
    "sheet.xlsx": sheet,
    "tree.ged": gedcom,
    "book.json": lambda text: json.dumps({"entries": [{"keys": ["Ann"], "comment": "Ann", "content": text}]}),
    "memory.jsonl": lambda text: json.dumps(
        {"type": "entity", "name": "Ann", "entityType": "Person", "observations": [text]}
    ),
    "Ann.md": lambda text: f"---\nlooks: {json.dumps(text)}\n---\n",
}


def read(desk, name="Ann"):
    return json.dumps(desk.world.viewed_as(tier="public").call("entity_context", name=name))


@pytest.mark.parametrize("file", FILES)
def test_a_marked_part_reaches_no_player(desk, file):
    for text in MARKED:
        assert desk.write({file: FILES[file](text)})["errors"] == []
        assert "wight" not in read(desk), text
        if not file.endswith(".md"):
            assert "wight" in json.dumps(desk.call("entity_context", name="Ann")), text


@pytest.mark.parametrize("file", [name for name in FILES if not name.endswith(".md")])
def test_ordinary_text_is_no_mark(desk, file):
    for text in ORDINARY:
        desk.write({file: FILES[file](text)})
        assert "wight" in read(desk), text


def test_a_mark_spans_the_passages_of_a_long_text_until_it_is_removed(desk):
    middle = "\n\n".join(f"The wight walks on night {night}. " * 30 for night in range(6))
    text = "She spins wool. " * 70 + "\n\n" + "Then more. " * 90 + f"\n\n<!--\n{middle}\n-->"
    desk.write({"tree.ged": gedcom(text)})
    assert "spins" in read(desk)
    assert "wight" not in read(desk)
    desk.write({"tree.ged": gedcom(text.replace("<!--", "").replace("-->", ""))})
    assert "wight" in read(desk)


def test_a_marked_name_hides_the_id_that_is_made_from_it(build):
    desk = build("entities: [Ann Reed, 'Ann %%the wight%%', {id: cy, name: 'Ann ||a wight||'}]")
    player = desk.world.viewed_as(tier="public")
    assert "wight" not in json.dumps(player.call("lookup", query="Ann")) + read(desk, "cy")


def test_a_table_with_no_mark_is_told_from_its_bytes():
    assert not may_hold_marks(b"name,rank,born\nEdmund,Admiral,0412-03-01 10:30\n")
    assert all(may_hold_marks(table(text).encode()) for text in MARKED)


def test_a_mark_hides_in_what_a_tool_writes(build):
    desk = build("entities: [Ann]")
    desk.call("add_observations", observations=[{"entityName": "Ann", "contents": ["Tall.", "%%A wight.%%"]}])
    assert "wight" in json.dumps(desk.call("entity_context", name="Ann"))
    assert "Tall" in read(desk)
    assert "wight" not in read(desk)
