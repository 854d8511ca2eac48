import pytest

from tests.worlds import findings, sketch

PARENTS = "odo FATHER_OF ann; wren MOTHER_OF ann; hal FATHER_OF pip; ida MOTHER_OF pip"
GRANNIES = f"{PARENTS}; gran MOTHER_OF odo; nan MOTHER_OF wren"


def rules(desk):
    wanted = ("wrong-kin", "two-spouses", "too-many-parents", "born-after-mothers-death")
    return [one["rule"] for one in findings(desk.world) if one["rule"] in wanted]


@pytest.mark.parametrize(
    "lore",
    [
        f"{PARENTS}; pip BROTHER_OF ann",
        f"{PARENTS}; odo UNCLE_OF ann",
        f"{PARENTS}; wren STEPMOTHER_OF ann",
        f"{PARENTS}; odo FATHER_OF bo; wren MOTHER_OF bo; bo HALF_BROTHER_OF ann",
        f"{GRANNIES}; ida GRANDMOTHER_OF ann",
        f"{GRANNIES}; ann GRANDMOTHER_OF gran",
        f"{GRANNIES}; gran AUNT_OF ann",
        f"{GRANNIES}; gran SISTER_OF ann",
    ],
)
def test_what_the_parents_rule_out(build, lore):
    assert rules(build(sketch(lore))) == ["wrong-kin"]


@pytest.mark.parametrize(
    "lore",
    [
        f"{PARENTS}; pip COUSIN_OF ann; pip HUSBAND_OF ann; hal UNCLE_OF ann; hal FATHER_IN_LAW_OF ann",
        f"{PARENTS}; bo BROTHER_OF ann; hal FATHER_OF bo",
        f"{PARENTS}; pip ADOPTED_BY odo; pip BROTHER_OF ann",
        f"{GRANNIES}; hal GRANDFATHER_OF ann",
        "odo FATHER_OF ann; odo FATHER_OF bo; bo HALF_BROTHER_OF ann",
        "odo FATHER_OF ann; hal ADOPTIVE_FATHER_OF ann; hal UNCLE_OF ann",
        "odo gender: [{value: male, valid_until: 20}, {value: female, valid_from: 21}]; odo FATHER_OF ann",
        "odo died: 20; ann WIFE_OF odo 10; ann WIFE_OF hal 20",
        "ann WIFE_OF odo; ann WIFE_OF hal; ann WIFE_OF bo 30",
        "ann WIFE_OF odo ..20; ann WIFE_OF hal ..30",
        "ann died: 60; hal died: 50; ann WIFE_OF odo 10; ann WIFE_OF hal 20",
    ],
)
def test_what_may_be_true_is_no_finding(build, lore):
    assert rules(build(sketch(lore))) == []


def test_a_second_father_is_wrong_kin_though_the_mother_is_known(build):
    assert sorted(rules(build(sketch(f"{PARENTS}; hal FATHER_OF ann")))) == ["too-many-parents", "wrong-kin"]


def test_a_change_far_up_the_tree_reaches_a_kinship(build):
    desk = build(
        sketch(
            "g1 PARENT_OF g0; g2 BROTHER_OF g1; g3 PARENT_OF g2; g4 PARENT_OF g3; g0 GREAT_GREAT_GRANDFATHER_OF g5"
        )
    )
    assert rules(desk) == []
    desk.call("record_facts", facts=[{"subject": "g5", "relation": "PARENT_OF", "object": "g4"}])
    assert rules(desk) == ["wrong-kin"]
    desk.call("undo")
    assert rules(desk) == []


def test_a_word_elsewhere_makes_a_parent_a_mother(build):
    desk = build(sketch("wren died: 10-1-1; ann born: 10-6-1; wren PARENT_OF ann"))
    assert rules(desk) == []
    desk.call("record_facts", facts=[{"subject": "wren", "relation": "AUNT_OF", "object": "pip"}])
    assert rules(desk) == ["born-after-mothers-death"]


def test_a_species_may_have_two_fathers(build):
    lore = sketch("ann species: Elf; odo FATHER_OF ann; hal FATHER_OF ann")
    assert rules(build(lore, "checks: {species: {Elf: {most_parents: 3}}}")) == []


def test_a_world_may_allow_several_spouses(build):
    lore = sketch("ann WIFE_OF odo 10; ann WIFE_OF hal 20")
    assert rules(build(lore)) == ["two-spouses"]
    assert rules(build(lore, "checks: {off: [two-spouses]}")) == []


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("bo COUSIN_OF ann", ["wrong-kin error"]),
        ("hal FATHER_OF bo", ["wrong-kin error"]),
        ("hal FATHER_OF odo", ["wrong-kin error"]),
        ("hal FATHER_OF ann", ["too-many-parents error", "wrong-kin error"]),
        ("wren FATHER_OF ann", ["wrong-kin error"]),
        ("ida WIFE_OF odo", ["two-spouses warning"]),
        ("odo FATHER_OF bo", []),
        ("odo HUSBAND_OF wren", []),
        ("rex GRANDFATHER_OF bo", []),
        ("pip COUSIN_OF bo", []),
    ],
)
def test_a_draft(build, claim, expected):
    desk = build(sketch(f"{PARENTS}; bo BROTHER_OF ann; rex FATHER_OF odo; wren WIFE_OF odo"))
    claims = [dict(zip(("subject", "relation", "object"), claim.split(), strict=True))]
    problems = desk.call("check_draft", text="A scene.", at_time="30", claims=claims)["problems"]
    said = {f"{one['rule']} {one['severity']}" for one in problems if one["kind"] != "orphan"}
    assert sorted(said) == expected


def test_a_draft_may_not_tell_a_kinship_that_rests_on_a_secret(build):
    desk = build("""
        entities: [Ash, Bo, Cy, Di]
        facts:
          - {subject: Ash, relation: MOTHER_OF, object: Bo, secret: {known_by: [Di]}}
          - {subject: Cy, relation: BROTHER_OF, object: Ash}
    """)
    uncle = {"subject": "Cy", "relation": "UNCLE_OF", "object": "Bo"}

    def broken(claim, **more):
        return [
            one["rule"] for one in desk.call("check_draft", text="So.", claims=[claim], **more)["problems"]
        ]

    assert [broken(uncle, pov=who) for who in ("Cy", "Di")] == [["secret-fact"], []]
    assert [broken({"subject": who, "knows": uncle}) for who in ("Cy", "Di")] == [["knows-too-early"], []]
