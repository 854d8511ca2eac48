import html
import json
import re
import shutil
from textwrap import dedent

import pytest

from lore_engine import LoreError
from lore_engine.engine import Engine

CHECKS = ("find_contradictions", "find_anachronisms", "find_ontology_violations")
COUPLE = """
0 @H@ INDI
1 NAME Odo /Marsh/
0 @W@ INDI
1 NAME Wren
"""


def tree(*records):
    return "0 HEAD\n" + "".join(dedent(record).strip("\n") + "\n" for record in records) + "0 TRLR\n"


@pytest.fixture
def plant(build):
    return lambda *records: build(config="calendar: gregorian", tree_ged=tree(*records))


def test_a_person(plant):
    world = plant("""
        0 @I12@ INDI
        1 NAME Isolde of_Salt /Marsh/
        2 NICK Heron
        2 _MARNM Orr
        1 NAME /Red/ Hand
        1 SEX F
        1 TITL Admiral
        2 DATE FROM 1640 TO 1650
        1 BIRT
        2 DATE 31 MAY 1612
        2 PLAC Saltmouth,,Fens
        1 DEAT Y
        1 BURI
        2 DATE 1670
        1 NOTE @N1@
        0 @N1@ NOTE She never lear
        1 CONC ned to swim.
        1 CONT @@home, she sailed.
    """)
    found = world.call("entity_context", name="I12")
    assert (found["name"], found["type"]) == ("Isolde of Salt Marsh", "Person")
    assert sorted(found["aliases"]) == ["Heron", "Isolde of Salt Orr", "Red Hand"]
    assert found["observations"] == ["Buried: 1670"]
    assert [passage["text"] for passage in found["passages"]] == [
        "She never learned to swim.\n@home, she sailed."
    ]
    assert world.call("entity_context", name="I12", at_time="1645")["properties"] == {
        "gender": "female",
        "title": "Admiral",
        "born": "year_1612.month_5.day_31",
        "birth_place": "Saltmouth, Fens",
        "died": "year_1670 or earlier",
    }
    assert "title" not in world.call("state_at", entity="I12", at_time="1651")["properties"]


@pytest.mark.parametrize(
    ("events", "bonds"),
    [
        ("", [("SPOUSE_OF", None, None)]),
        ("1 DIV N|1 MARR|2 DATE 1600", [("SPOUSE_OF", "year_1600", None)]),
        ("1 DIV Y|1 MARR|2 DATE 1600", [("SPOUSE_OF", "year_1600", "unknown")]),
        ("1 MARR|2 DATE FROM 1600 TO 1610", [("SPOUSE_OF", "year_1600", "year_1610")]),
        (
            "1 MARR|2 DATE 1600|1 MARR|2 DATE 1620|1 DIV|2 DATE 1610",
            [("SPOUSE_OF", "year_1600", "year_1610"), ("SPOUSE_OF", "year_1620", None)],
        ),
        ("1 ENGA|2 DATE 1599", [("BETROTHED_TO", "year_1599", None)]),
        ("1 NO MARR", [("LOVER_OF", None, None)]),
    ],
)
def test_marriages_and_divorces(plant, facts, events, bonds):
    plant(COUPLE, "0 @F@ FAM\n1 HUSB @H@\n1 WIFE @W@", events.replace("|", "\n"))
    assert facts("relation", "valid_from", "valid_until") == bonds


@pytest.mark.parametrize(
    ("of_child", "of_family", "father", "mother"),
    [
        ("", "1 CHIL @C@", "PARENT_OF", "PARENT_OF"),
        ("1 FAMC @F@", "", "PARENT_OF", "PARENT_OF"),
        ("1 FAMC @F@|2 PEDI adopted", "1 CHIL @C@", "ADOPTIVE_PARENT_OF", "ADOPTIVE_PARENT_OF"),
        ("1 FAMC @F@|2 PEDI FOSTER", "1 CHIL @C@", "GUARDIAN_OF", "GUARDIAN_OF"),
        ("1 FAMC @F@|1 ADOP|2 FAMC @F@|3 ADOP HUSB", "1 CHIL @C@", "ADOPTIVE_PARENT_OF", "PARENT_OF"),
        ("", "1 CHIL @C@|2 _FREL Natural|2 _MREL Step", "PARENT_OF", "RELATED_TO"),
        ("1 FAMC @F@|2 STAT DISPROVEN", "1 CHIL @C@", None, None),
    ],
)
def test_pedigrees(plant, facts, of_child, of_family, father, mother):
    lines = f"0 @C@ INDI|{of_child}|0 @F@ FAM|1 HUSB @H@|1 WIFE @W@|{of_family}"
    plant(COUPLE, lines.replace("|", "\n"))
    ties = dict(facts("subject_id", "relation", object="C"))
    assert (ties.get("H"), ties.get("W")) == (father, mother)


def test_restricted_records_are_the_authors_alone(plant):
    world = plant(
        COUPLE,
        """
        1 RESN locked
        1 OCCU Poisoner
        2 RESN privacy
        2 NOTE Hemlock, mostly.
        1 DEAT
        2 RESN Confidential
        2 DATE 1666
        1 BURI
        2 PLAC Gallows Hill
        0 @S@ INDI
        1 NAME Shade
        1 RESN LOCKED, CONFIDENTAIL
        0 @F1@ FAM
        1 HUSB @S@
        1 WIFE @W@
        1 NOTE They eloped.
        0 @F2@ FAM
        1 RESN confidential
        1 HUSB @H@
        1 WIFE @W@
        """,
    )
    words = ("Poisoner", "Hemlock", "1666", "Gallows", "Shade", "eloped", "Odo")
    known = str(world.call("entity_context", name="Wren"))
    assert all(word in known for word in words)
    public = world.world.viewed_as(tier="public").call("entity_context", name="Wren")
    assert public["found"]
    assert not any(word in str(public) for word in words)


def test_ids_are_qualified_while_two_files_share_them(desk, facts):
    def ids():
        return sorted(entity["id"] for entity in desk.call("find_entities")["entities"])

    desk.write({"a.ged": tree(COUPLE, "0 @F@ FAM\n1 HUSB @H@\n1 WIFE @W@")})
    desk.write({"old/b.GED": tree("0 @H@ INDI\n1 NAME Odo /Marsh/")})
    assert ids() == ["W", "a:H", "old/b:H"]
    assert facts("subject_id", "object_id") == [("a:H", "W")]
    desk.write({"old/b.GED": None})
    assert ids() == ["H", "W"]


@pytest.mark.parametrize(
    ("declared", "name", "data"),
    [
        ("ANSEL", "Zoë Łoś", b"Zo\xe8e \xa1o\xe2s"),
        ("ANSEL", "Zoë", "Zoë".encode()),
        ("ANSI", "Zoë", b"Zo\xeb"),
        ("IBMPC", "Zoë", b"Zo\x89"),
        ("MACINTOSH", "Zoë", b"Zo\x91"),
        ("windows-1251", "Зоя", b"\xc7\xee\xff"),
    ],
)
def test_the_declared_character_set_in_a_file_and_an_upload(desk, declared, name, data):
    content = b"0 HEAD\r1 CHAR %s\r0 @I1@ INDI\r1 NAME %s\r0 TRLR" % (declared.encode(), data)
    assert desk.write({"a.ged": content})["warnings"] == []
    engine = Engine(desk.root)
    engine.writer.upload("b.ged", content)
    engine.close()
    found = desk.call("find_entities")["entities"]
    assert sorted((one["id"], one["name"]) for one in found) == [("I1", name), ("upload:b:I1", name)]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-8-sig"])
def test_unicode_with_and_without_a_mark(desk, encoding):
    assert desk.write({"a.ged": tree("0 @I1@ INDI\n1 NAME Zoë").encode(encoding)})["warnings"] == []
    assert desk.call("entity_context", name="I1")["name"] == "Zoë"


def test_a_damaged_file_gives_what_it_can(desk):
    text = """\
        0 HEAD
        0 @I1@ INDI
        1 NAME Ann
        oops
        1 FAMC @F9@
        1 NOTE A note that was
        broken in two.

        0 @I1@ INDI
          1 name Bo
    """
    report = desk.write({"a.ged": text})
    assert [int(warning.split(":")[1]) for warning in report["warnings"]] == [4, 5, 9, 9]
    assert desk.call("entity_context", name="Ann")["passages"][0]["text"] == "A note that was\nbroken in two."
    assert desk.call("entity_context", name="Bo")["id"] == "a:line_9"


def test_namesakes_stay_apart(plant):
    world = plant("0 @I1@ INDI\n1 NAME Henry\n0 @I2@ INDI\n1 NAME Henry")
    with pytest.raises(LoreError, match=r"I1.*I2"):
        world.call("state_at", entity="Henry", at_time="1500")


def test_royal92_and_its_impossible_dates(desk, shared):
    folder = shared / "data" / "gedcom"
    desk.write({"lore.yaml": "calendar: gregorian", "royal92.ged": (folder / "royal92.ged").read_bytes()})
    assert desk.call("find_entities", type="Person")["total"] == 3010
    found = [one for check in CHECKS for one in desk.call(check, limit=200)["violations"]]
    rules = {
        "born_after_own_death": "dies-before-birth",
        "married_after_death": "acts-after-death",
        "married_before_birth": "acts-before-birth",
        "born_before_parent": "born-before-parent",
        "born_after_mother_death": "born-after-mothers-death",
        "born_over_1y_after_father_death": "born-long-after-fathers-death",
    }
    for known in json.loads((folder / "royal92-findings.json").read_text(encoding="utf-8")):
        people = set(re.findall(r"@(\w+)@", " ".join(known["who"])))
        (match,) = [
            one for one in found if one["rule"] == rules[known["rule"]] and people <= {*one["entities"]}
        ]
        assert match["severity"] == ("warning" if known["approx"] else "error")
        found.remove(match)
    # The file has her born in 1980, and her husband dead in 1966.
    assert [(one["rule"], "I812" in one["entities"]) for one in found if one["severity"] == "error"] == [
        ("never-coexisted", True)
    ]


def test_every_other_real_tree_loads(desk, shared):
    skipped = shutil.ignore_patterns("royal92*", "LICENSE")
    shutil.copytree(shared / "data" / "gedcom", desk.root / "trees", ignore=skipped)
    report = desk.world.ingest()
    assert (report["errors"], report["passed_over"]) == ([], 0)
    texts = (path.read_bytes().replace(b"\0", b"") for path in (desk.root / "trees").rglob("*.*"))
    people = sum(len(re.findall(rb"(?m)^0 (@.*@ )?INDI", text)) for text in texts)
    assert desk.call("find_entities", type="Person")["total"] == people


def test_the_habits_of_ancestry_and_myheritage(plant):
    world = plant("""
        0 @H@ INDI
        1 NAME Odo /Marsh/
        1 BIRT
        2 DATE Q3 1877
        1 DEAT
        2 DATE Deceased
        1 NOTE <p>Salt &amp; <b>tar</b>.</p><p>Rope.</p>
        0 @W@ INDI
        1 BIRT
        2 DATE Oct-Dec 1875
        0 @F@ FAM
        1 HUSB @H@
        1 WIFE @W@
        1 EVEN
        2 TYPE MYHERITAGE:REL_PARTNERS
    """)
    odo, wren = (world.call("entity_context", name=name) for name in "HW")
    assert odo["properties"] == {"born": "between year_1877.month_7 and year_1877.month_9", "died": "unknown"}
    assert wren["properties"] == {"born": "between year_1875.month_10 and year_1875.month_12"}
    assert [passage["text"] for passage in odo["passages"]] == ["Salt & tar.\nRope."]
    assert ([fact["relation"] for fact in odo["facts"]], odo["observations"]) == (["LOVER_OF"], [])


@pytest.mark.parametrize(
    ("declared", "note", "data"),
    [
        (b"UTF-8", "Mlynář 古い橋 🐝 žil", "Mlynář 古い橋 🐝 žil".encode()),
        (b"ANSEL", "Chloë Łoś", b"Chlo\xe8e \xa1o\xe2s"),
    ],
)
@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_a_line_may_be_broken_inside_a_letter(desk, declared, note, data, newline):
    lines = [b"0 HEAD", b"1 CHAR " + declared]
    for cut in range(1, len(data)):
        lines += [b"0 @I%d@ INDI" % cut, b"1 NOTE " + data[:cut], b"2 CONC " + data[cut:]]
    assert desk.write({"a.ged": newline.join([*lines, b"0 TRLR"])})["warnings"] == []
    for cut in range(1, len(data)):
        assert desk.call("entity_context", name=f"I{cut}")["passages"][0]["text"] == note


@pytest.mark.parametrize("times", range(4))
@pytest.mark.parametrize(
    "note", ["<p>Sold salt &amp; rope</p>", "Sold <b>salt</b> &#38; rope", "Sold salt & rope"]
)
def test_a_note_is_plain_however_often_it_was_escaped(plant, note, times):
    for _ in range(times):
        note = html.escape(note)
    world = plant(f"0 @I1@ INDI\n1 NOTE {note}")
    assert world.call("entity_context", name="I1")["passages"][0]["text"] == "Sold salt & rope"
