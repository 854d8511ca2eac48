import re
from random import Random

import pytest

from lore_engine import LoreError
from lore_engine.model.kin import read_term
from tests.worlds import findings, sketch

FAMILY = """
    gran MOTHER_OF odo; gran MOTHER_OF ida; odo FATHER_OF ann; ann DAUGHTER_OF wren; bo BROTHER_OF ann;
    wren died: 30; wren WIFE_OF odo 10; odo HUSBAND_OF vera 35; kit SON_OF odo; kit SON_OF vera;
    lev SON_OF vera; lev SON_OF abe; abe gender: male;
    ida gender: female; ida PARENT_OF pip; ida WIFE_OF hal 20..40; hal gender: m; pip PARENT_OF quin;
    tam HUSBAND_OF ann 40; una SISTER_OF tam; rex FATHER_OF tam; zed COUSIN_OF bo; moth ADOPTED_SON_OF odo 25
"""


@pytest.fixture(scope="module")
def family(lasting_desk):
    assert lasting_desk.write({"world.yaml": sketch(FAMILY)})["errors"] == []
    return lasting_desk


def terms(desk, a, b, **more):
    return [one["term"] for one in desk.call("kinship", a=a, b=b, **more)["kin"]]


def truth(desk, question, at="45"):
    subject, relation, target = question.split()
    return desk.call("was_true_at", subject=subject, relation=relation, object=target, at_time=at)


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("wren", "bo", ["mother"]),
        ("ann", "bo", ["sister"]),
        ("kit", "bo", ["half-brother"]),
        ("bo", "ida", ["nephew"]),
        ("gran", "quin", ["great-grandmother"]),
        ("odo", "quin", ["great-uncle"]),
        ("pip", "ann", ["first cousin"]),
        ("quin", "ann", ["first cousin once removed"]),
        ("pip", "odo", ["nephew or niece"]),
        ("una", "ann", ["sister-in-law"]),
        ("rex", "ann", ["father-in-law"]),
        ("tam", "odo", ["son-in-law"]),
        ("hal", "ann", ["uncle by marriage"]),
        ("bo", "vera", ["stepson"]),
        ("lev", "ann", ["stepbrother"]),
        ("hal", "pip", ["mother's husband"]),
        ("moth", "odo", ["adopted son"]),
        ("ann", "moth", ["adoptive sister"]),
        ("ann", "zed", ["cousin"]),
        ("rex", "gran", []),
    ],
)
def test_what_one_is_to_another(family, a, b, expected):
    assert terms(family, a, b) == expected


def test_each_step_is_cited(family):
    (kin,) = family.call("kinship", a="ida", b="ann")["kin"]
    steps = [(step["subject"], step["object"], *step["sources"]) for step in kin["path"]]
    assert [step[:2] for step in steps] == [("gran", "ida"), ("gran", "odo"), ("odo", "ann")]
    assert kin["sources"] == [step[2] for step in steps]
    assert kin["derived"] is True


def test_marriages_and_adoptions_count_while_they_hold(family):
    assert [terms(family, "hal", "ann", at_time=at) for at in ("15", "30", "45")] == [
        [],
        ["uncle by marriage"],
        [],
    ]
    assert terms(family, "moth", "ann", at_time="20") == []
    assert [truth(family, "una SISTER_IN_LAW_OF ann", at)["verdict"] for at in ("39", "41")] == ["no", "yes"]
    assert truth(family, "hal STEPFATHER_OF pip", "30")["verdict"] == "possibly"
    assert truth(family, "wren WIFE_OF odo")["verdict"] == "no"


def test_a_wife_who_died_before_a_birth_is_no_stepmother(build):
    desk = build(
        sketch("wren died: 30; kit born: 36; wren WIFE_OF odo; odo FATHER_OF kit; vera MOTHER_OF kit")
    )
    assert terms(desk, "wren", "kit") == []


@pytest.mark.parametrize(
    ("question", "verdict", "derived"),
    [
        ("odo FATHER_OF ann", "yes", None),
        ("ida MOTHER_OF pip", "yes", None),
        ("ann HAS_FATHER odo", "yes", None),
        ("ann WIFE_OF tam", "yes", None),
        ("zed COUSIN_OF bo", "yes", None),
        ("wren FATHER_OF ann", "unrecorded", None),
        ("tam WIFE_OF ann", "unrecorded", None),
        ("ann COUSIN_OF bo", "unrecorded", None),
        ("odo FATHER_OF bo", "yes", True),
        ("bo CHILD_OF odo", "yes", True),
        ("kit BROTHER_OF ann", "yes", True),
        ("ann GRANDDAUGHTER_OF gran", "yes", True),
        ("bo COUSIN_OF zed", "yes", True),
        ("pip SON_OF ida", "possibly", True),
        ("hal STEPFATHER_OF pip", "no", True),
    ],
)
def test_was_true_at(family, question, verdict, derived):
    answer = truth(family, question)
    assert (answer["verdict"], answer.get("derived")) == (verdict, derived)
    assert bool(answer["sources"]) == (verdict != "unrecorded")


def test_a_wrong_word_is_answered_with_the_right_one(family):
    assert truth(family, "ida GRANDMOTHER_OF ann")["kinship"] == ["aunt"]


def test_find_facts_and_entities(family):
    def found(**pattern):
        facts = family.call("find_facts", **pattern)["facts"]
        return sorted("{subject} {relation} {object}".format_map(fact) for fact in facts)

    def having(**where):
        return [one["id"] for one in family.call("find_entities", where=where)["entities"]]

    assert found(relation="mother of", object="bo") == ["wren MOTHER_OF bo"]
    assert found(relation="SON_OF", object="odo") == ["bo SON_OF odo", "kit SON_OF odo"]
    assert found(relation="WIFE_OF") == [
        "ann WIFE_OF tam",
        "ida WIFE_OF hal",
        "wren WIFE_OF odo",
    ]
    assert found(subject="odo", relation="HAS_WIFE", at_time="15") == ["odo HAS_WIFE wren"]
    assert found(subject="ida", relation="AUNT_OF") == [
        f"ida AUNT_OF {one}" for one in ("ann", "bo", "kit", "moth")
    ]
    assert family.call("find_facts", relation="GRANDMOTHER_OF", limit=1)["total"] == 6
    assert having(COUSIN_OF="ann") == ["pip", "quin", "zed"]
    assert having(gender="female") == ["ann", "gran", "ida", "una", "wren"]
    with pytest.raises(LoreError, match="NEPHEW_OF"):
        found(relation="NEPHW_OF")


def test_a_sibling_has_the_same_ancestors(family):
    ancestors = family.call("ancestors_of", person="bo")["ancestors"]
    assert {one["id"]: one.get("derived") for one in ancestors} == {"odo": True, "wren": True, "gran": None}
    assert "bo" in [one["id"] for one in family.call("descendants_of", person="wren")["descendants"]]


@pytest.mark.parametrize(
    ("question", "who"),
    [
        ("Who is your mother?", "wren"),
        ("who are ann's sisters-in-law", "una"),
        ("Who is the great uncle of quin?", "odo"),
    ],
)
def test_a_character_is_asked(family, question, who):
    answer = family.call("query_as_npc", npc_name="bo", question=question)
    assert (answer["answer"], answer["facts"][0]["subject"]) == ("known", who)


def test_a_mother_does_not_answer_for_a_father(family):
    assert family.call("query_as_npc", npc_name="bo", question="Who is ida's father?")["answer"] == "unknown"


def test_the_family_breaks_no_rule(family):
    assert {one["rule"] for one in findings(family.world)} <= {"undefined-entity", "placeholder"}


def gender_of(world, name):
    return world.call("entity_context", name=name)["properties"].get("gender")


def test_a_secret_parent_gives_no_kinship_and_no_gender(build):
    desk = build("""
        entities: [Ash, Bo, Cy]
        facts:
          - {subject: Ash, relation: MOTHER_OF, object: Bo, secret: true}
          - {subject: Ash, relation: PARENT_OF, object: Cy}
    """)
    public = desk.world.viewed_as(tier="public")
    assert (terms(desk, "Bo", "Cy"), terms(desk, "Ash", "Cy"), gender_of(desk, "Ash")) == (
        ["sibling"],
        ["mother"],
        "female",
    )
    assert (terms(public, "Bo", "Cy"), terms(public, "Ash", "Cy"), gender_of(public, "Ash")) == (
        [],
        ["parent"],
        None,
    )


def test_a_gender_outlasts_an_amendment_and_goes_with_its_fact(build):
    desk = build("entities: [Ash, Bo]")
    desk.call("record_facts", facts=[{"subject": "Bo", "relation": "SON_OF", "object": "Ash"}])
    desk.call("amend_fact", id=desk.call("find_facts")["facts"][0]["id"], valid_from="10")
    assert gender_of(desk, "Bo") == "male"
    desk.call("retract_facts", ids=[desk.call("find_facts")["facts"][0]["id"]])
    assert gender_of(desk, "Bo") is None


def test_notes_tables_and_trees_take_the_words(build):
    tree = "source_type: family_tree\nmembers: [{name: Gil, children: [Hob]}, {name: Hob, %s: Gil}]"
    desk = build(
        Ash_md="---\naunt of: '[[Bo]]'\n---\nA note.",
        ties_csv="subject,relation,object\nCy,Step-daughter of,Di\n",
        tree_yaml=tree % "father",
    )
    assert (terms(desk, "Ash", "Bo"), terms(desk, "Di", "Cy")) == (["aunt"], ["stepparent"])
    for key in ("father", "mother", "parent", "father"):
        desk.write({"tree.yaml": tree % key})
        assert terms(desk, "Gil", "Hob") == [key]


def test_a_world_keeps_the_words_that_it_declares(build):
    config = "ontology: {relations: {BROTHER_OF: {to: Faction}, FATHER_OF: {inverse: SON_OF}}}"
    desk = build(sketch("abbey type: Faction; tuck BROTHER_OF abbey; ann SON_OF tuck"), config)
    assert sorted(fact["relation"] for fact in desk.call("find_facts")["facts"]) == [
        "BROTHER_OF",
        "FATHER_OF",
    ]
    assert terms(desk, "tuck", "ann") == []
    assert "error" not in {one["severity"] for one in findings(desk.world)}


def test_royal92_agrees_with_its_common_ancestors(desk, shared):
    data = (shared / "data" / "gedcom" / "royal92.ged").read_bytes()
    desk.write({"lore.yaml": "calendar: gregorian", "royal92.ged": data})
    parents = {}
    for record in re.split(r"\n0 ", data.decode("latin-1")):
        for child in re.findall(r"1 CHIL @(\w+)@", record):
            parents.setdefault(child, set()).update(re.findall(r"1 (?:HUSB|WIFE) @(\w+)@", record))

    def depths(person):
        found, front, depth = {}, {person}, 0
        while front:
            found |= dict.fromkeys(front, depth)
            front, depth = (
                {parent for one in front for parent in parents.get(one, ())} - found.keys(),
                depth + 1,
            )
        return found

    random, people, related = Random(92), sorted(parents, key=lambda one: int(one[1:])), 0
    for a, b in (random.sample(people[:most], 2) for most in (100, len(people)) * 40):
        mine, theirs = depths(a), depths(b)
        shapes = {tuple(sorted((mine[one], theirs[one]))) for one in mine.keys() & theirs.keys()}
        read = filter(None, map(read_term, terms(desk, a, b)))
        blood = [tuple(sorted(kinship[:2])) for kinship, _ in read if kinship.bond <= 1]
        assert bool(blood) == bool(shapes)
        if shapes:
            related += 1
            assert blood[0] in shapes
            assert sum(blood[0]) == min(map(sum, shapes))
    assert related > 40


def test_marriages_dated_by_chapter(build):
    scenes = "scenes: [" + ", ".join(f"{{scene: chapter {number}}}" for number in range(1, 8)) + "]\n"
    lore = """
        wren died: chapter 4; wren WIFE_OF odo chapter 2; vera WIFE_OF odo chapter 5; una SISTER_OF wren;
        hal HUSBAND_OF una chapter 6; ida MOTHER_OF kit; odo FATHER_OF kit; kit born: chapter 6
    """
    desk = build(scenes + sketch(lore))
    in_law = [terms(desk, "una", "odo", at_time=f"chapter {number}") for number in (1, 3, 5)]
    assert in_law == [[], ["sister-in-law"], []]
    assert truth(desk, "odo BROTHER_IN_LAW_OF una", "chapter 3")["verdict"] == "yes"
    assert [terms(desk, *two) for two in (("hal", "odo"), ("wren", "kit"), ("vera", "kit"))] == [
        [],
        [],
        ["stepmother"],
    ]
    assert "two-spouses" not in {one["rule"] for one in findings(desk.world)}
    second = {"subject": "ida", "relation": "WIFE_OF", "object": "odo"}
    drafted = desk.call("check_draft", text="So.", at_time="chapter 7", claims=[second])["problems"]
    assert "two-spouses" in {one["rule"] for one in drafted}
    desk.call("record_facts", facts=[second | {"valid_from": "chapter 3", "valid_until": "chapter 3"}])
    assert "two-spouses" in {one["rule"] for one in findings(desk.world)}
