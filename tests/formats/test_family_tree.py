import pytest


def tree(*members):
    return "lineage: Vyr\nmembers:\n" + "".join(f"  - {member}\n" for member in members)


def test_each_kind_of_tie_is_one_fact_from_whichever_side(build, facts):
    world = build(
        tree(
            "{name: Theron, wife: {name: Yssa, valid_from: 80}, children: [Maric]}",
            "{name: Maric, parent: Theron, mother: Yssa, siblings: [Cael], spouse: Lys}",
            "{name: Lys, spouses: [Maric]}",
        )
    )
    assert facts(relation="PARENT_OF") == [("Theron", "PARENT_OF", "Maric"), ("Yssa", "PARENT_OF", "Maric")]
    assert facts("valid_from", relation="SPOUSE_OF") == [("year_80",), (None,)]
    assert len(facts(relation="SIBLING_OF")) == 1
    assert facts("subject", relation="MEMBER_OF") == [("Lys",), ("Maric",), ("Theron",)]
    assert world.call("entity_context", name="Maric")["type"] == "Person"


def test_a_name_means_the_member_before_any_namesake(build, facts):
    build(
        tree("{id: elder, name: Cael}", "{name: Yssa, parents: [cael]}"),
        others_yaml="entities: [{id: smith, name: Cael}]",
    )
    assert facts("subject_id", relation="PARENT_OF") == [("elder",)]


def test_an_unknown_parent_is_nobody(build, facts):
    build(tree("{name: Ann, father: Unknown}", "{name: Tom, father: unknown, mother: '?'}"))
    assert facts(relation="PARENT_OF") == []


@pytest.mark.parametrize(
    ("members", "advice"),
    [
        (["Cael", "Ann", "Cael"], "give each an `id`"),
        (["{id: c1, name: Cael}", "{id: c2, name: Cael}", "{name: Ann, father: Cael}"], "use an id: c1, c2"),
        (["Cael", "Yssa", "{name: Ann, parents: 'Cael, Yssa'}"], "write [Cael, Yssa]"),
    ],
)
def test_a_doubtful_name_is_pointed_out(desk, members, advice):
    (warning,) = desk.write({"tree.yaml": tree(*members)})["warnings"]
    assert warning.startswith("tree.yaml:5: ")
    assert advice in warning


@pytest.mark.parametrize(
    ("member", "advice"),
    [
        ("{name: Ann, spouces: [Tom]}", 'did you mean "spouses"'),
        ("{name: Ann, children: [{name: Tom, born: 12}]}", "list them under `members`"),
        ("{born: 12}", "no `name`"),
        ("[Ann, Tom]", "not a list"),
    ],
)
def test_a_bad_member_is_one_error(refused, member, advice):
    (error,) = refused("tree.yaml", tree(member))
    assert error.startswith("tree.yaml:3: ")
    assert advice in error
