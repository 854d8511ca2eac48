import pytest

SAME_FACTS = {
    "clean": 'subject,relation,object,valid_from,valid_until\nVyr,RULED,"Salt, Upper",120,340\nAnn,SERVES,Vyr,200,',
    "semicolons": "Subject;Relation;Object;Valid From;Valid Until;\nVyr;RULED;Salt, Upper;120;340;\nAnn;SERVES;Vyr;200",
    "tabs": "OBJECT\tPREDICATE\tSUBJECT\tSince\tTo\nSalt, Upper\truled\tVyr\t120\t340\nVyr\tserves\tAnn\t200\t—",
    "typed": 'subject, relation, object, from, to\nVyr , RULED, "Salt, Upper", 120, 340\n'
    "\n# Staff\nAnn, SERVES, Vyr, 200",
    "titled": "Reigns;;;;\n\nsubject;relation;object;start;end\nVyr;RULED;Salt, Upper;120;340\n;;;;\n"
    "subject;relation;object;start;end\nAnn;SERVES;Vyr;200;-",
    "fenced": "```csv\nsubject|relation|object|from|until\nVyr|RULED|Salt, Upper|120|340\nAnn|SERVES|Vyr|200|\n```",
}


@pytest.mark.parametrize("text", SAME_FACTS.values(), ids=SAME_FACTS)
def test_a_table_of_facts_however_it_is_laid_out(desk, facts, text):
    report = desk.write({"a.csv": text})
    assert report["errors"] == report["warnings"] == []
    assert facts("subject", "relation", "object", "valid_from", "valid_until") == [
        ("Ann", "SERVES", "Vyr", "year_200", None),
        ("Vyr", "RULED", "Salt, Upper", "year_120", "year_340"),
    ]


def test_further_columns_of_a_fact(build, facts):
    build(a_csv='subject,relation,object,Year,confidence,Note\nA,KILLED,B,240,"0,5",by poison')
    assert facts("valid_from", "valid_until", "confidence", "qualifiers") == [
        ("year_240", "year_240", 0.5, {"note": "by poison"})
    ]


def test_a_table_of_entities(build, properties):
    world = build(
        a_tsv="Name\n\nName\tType\tAliases\tBirth\tDeath\tEye Color\tRelation\n"
        "Ann\tnpc\tNan; Red, the\t20\t-\tgrey\taunt"
    )
    found = world.call("entity_context", name="Nan")
    assert (found["id"], found["type"], found["aliases"]) == ("ann", "NPC", ["Nan", "Red, the"])
    assert properties("Ann") == {"born": "year_20", "eye_color": "grey", "relation": "aunt"}
    assert world.call("state_at", entity="Ann", at_time="50")["exists"] is True


def test_a_row_is_cited_by_the_line_it_starts_on(build, facts):
    build(a_csv='Title\nsubject,relation,object,note\nA,KNOWS,B,"one\ntwo"\n\nC,KNOWS,D')
    assert facts("subject", "sources") == [("A", ["a.csv:3"]), ("C", ["a.csv:6"])]


def test_an_unreadable_date_is_kept_as_text(desk, facts):
    report = desk.write(
        {"a.csv": "subject,relation,object,valid_from\nA,RULED,B,long ago\nC,RULED,D,long ago"}
    )
    assert [warning[:16] for warning in report["warnings"]] == ["a.csv:2: warning", "a.csv:3: warning"]
    assert facts("valid_from", "verdict", at_time="100") == [("long ago", "possibly")] * 2


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("name,,type\nAnn,a spy,NPC\nTom,a spy,NPC", 1, "column 2 has no name"),
        ("name,type\n# 1 Fan,NPC", 2, "as a comment"),
        ("name,type,gold\nAnn,NPC,3\nTotal,,3.0", 3, "adds up the others"),
        ("Ann,NPC\nname,type\nTom,NPC", 1, "above the header"),
        ("name,type\nTom,NPC\nTom,Deity", 3, "also on line 2"),
        ('name,aliases\nAnn,"Nan, Red"', 2, "read as one alias"),
    ],
)
def test_nothing_is_left_out_or_merged_in_silence(desk, text, line, cause):
    (warning,) = desk.write({"a.csv": text})["warnings"]
    assert warning.startswith(f"a.csv:{line}: warning: ")
    assert cause in warning


def test_a_bad_row_is_named_and_stops_no_other(desk, facts):
    text = """\
        subject,relation,object,confidence,tier,at,from
        A,KNOWS,B
        A,KNOWS,
        A,KNOWS,C,high
        A,KNOWS,D,high
        A,MEMBER_OF,Guild,,inner_cirle
        A,KNOWS,Salt,Upper,1,,,x
        A,KNOWS,"Red" Tom
        A,KNOWS,E,,,10,20
        A,KNOWS,"Tom
        A,KNOWS,F
        A,KNOWS,"G, the Great"
        A,KNOWS,"Tim
        A,KNOWS,H
    """
    report = desk.write({"a.csv": text})
    assert report["errors"] == []
    assert [int(warning.split(":")[1]) for warning in report["warnings"]] == [*range(3, 11), 13]
    assert facts("object", "qualifiers", "sources") == [
        ("B", None, ["a.csv:2"]),
        ("C", {"confidence": "high"}, ["a.csv:4"]),
        ("D", {"confidence": "high"}, ["a.csv:5"]),
        ("F", None, ["a.csv:11"]),
        ("G, the Great", None, ["a.csv:12"]),
        ("H", None, ["a.csv:14"]),
    ]


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("subject,verb,object", "needs the column `relation`"),
        ("subject,relation,object,from,valid_from", 'two columns mean "valid_from"'),
        ("subject,relation,object,vaild_from", 'did you mean "valid_from"'),
        ("name,secert", 'did you mean "secret"'),
        ("name,GM only", "hides nothing"),
        ("name,relations", "table of facts"),
    ],
)
def test_a_bad_header(refused, header, cause):
    (error,) = refused("a.csv", header)
    assert error.startswith("a.csv:1: ")
    assert cause in error


def test_a_table_of_something_else_is_passed_over(desk):
    report = desk.write({"words.csv": "chapter,words\n1,4200"})
    assert (report["ok"], report["passed_over"]) == (True, 1)


def test_a_relation_may_be_worded_as_in_a_sentence(build, facts):
    rows = ["Ann,is child of,Bo", "Bo,was the child of,Cy", "Bo,Was Killed By,Di", "Di,is a member of,Owls"]
    rows += ["Ann,is fond of,Cy", "Cy,was killed,Fen", "Di,is ward of,Cy"]
    config = "ontology: {relations: {IS_WARD_OF: {}}}"
    world = build(config=config, ties_csv="\n".join(["subject,relation,object", *rows]))
    assert {" ".join(fact) for fact in facts()} == {
        *("Bo PARENT_OF Ann", "Cy PARENT_OF Bo", "Di KILLED Bo", "Di MEMBER_OF Owls"),
        *("Ann IS_FOND_OF Cy", "Cy WAS_KILLED Fen", "Di IS_WARD_OF Cy"),
    }
    assert "Cy" in str(world.call("ancestors_of", person="Ann"))
