"""Every rule has a world that breaks it, and a near miss that does not."""

# ruff: noqa: E501

import re
from typing import NamedTuple

import pytest

from lore_engine.checks.runner import RULES
from tests.worlds import FINDERS, sketch


class Case(NamedTuple):
    """`lore` is a sketch in which <wrong|right> marks the difference. `lines` are those to be cited."""

    rule: str
    severity: str
    entities: str
    lines: list[int]
    lore: str
    config: str = ""


# fmt: off
CASES = [
    Case("conflicting-values", "error", "ann", [1, 2], "ann eyes: grey; ann eyes: <green|Grey>"),
    Case("conflicting-values", "error", "ann", [1, 2], "ann Eye Colour: grey; ann eye_colour: <green|grey>"),
    Case("conflicting-values", "warning", "ann", [1, 2], "ann title: Lady; ann title: <Regent|[Regent]>"),
    Case("conflicting-births", "error", "ann", [1, 2], "ann born: 10; ann born: <11|10-3-2>"),
    Case("conflicting-births", "warning", "ann", [1, 2], "ann born: c. 10; ann born: <11|10>"),
    Case("conflicting-deaths", "error", "ann", [1, 2], "ann died: 10; ann died: 30<|, revived: 20>"),
    Case("conflicting-types", "warning", "ann", [1, 2], "ann type: Person; ann type: <City|NPC>"),
    Case("two-holders", "error", "ann bo cup", [1, 2], "ann POSSESSES cup 10..20; bo POSSESSES cup <19|20>..30"),
    Case("two-holders", "error", "ann bo cup", [2, 3], "ann died: <21|20>; ann POSSESSES cup 10..; bo POSSESSES cup 20.."),
    Case("two-holders", "warning", "ann bo vale", [3, 4], "ann type: NPC; bo type: <Person|House>; ann RULED vale; bo RULED vale"),
    Case("two-at-once", "warning", "ann ash elm", [3, 4], "ash type: City; elm type: <City|Kingdom>; ann BORN_IN ash; ann BORN_IN elm"),
    Case("two-at-once", "error", "ann bo cy", [1, 2], "ann SPOUSE_OF bo 1..9; cy SPOUSE_OF ann <5|9>..", "ontology: {relations: {SPOUSE_OF: {exclusive: both}}}"),
    Case("incompatible-relations", "error", "ash elm", [1, 2], "ash ALLIED_WITH elm 10..20; elm AT_WAR_WITH ash <15|20>.."),
    Case("killed-but-alive", "error", "ann bo", [1, 2], "bo died: 30; ann KILLED bo <20..20|30..30>"),
    Case("ends-before-it-starts", "error", "ann bo", [1], "ann KNOWS bo 20..<19|20>"),
    Case("value-ends-before-it-starts", "error", "ann", [1], "ann rank: {value: Cook, valid_from: 20, valid_until: <19|20>}"),
    Case("dies-before-birth", "error", "ann", [1, 2], "ann born: 20; ann died: <19|20>"),
    Case("revived-without-death", "warning", "ann", [1], "ann revived: 20<|, died: unknown>"),
    Case("acts-before-birth", "error", "ann bo", [1, 2], "ann born: 20; ann SERVES bo <19|20>.."),
    Case("acts-before-birth", "warning", "ann bo", [1, 2], "ann born: c. 20; ann SERVES bo <19|20>.."),
    Case("acts-after-death", "error", "ann bo", [1, 2], "bo died: <20|20 or 21>; ann SERVES bo 21.."),
    Case("acts-after-death", "error", "ann bo", [1, 2], "ann died: 20; ann SERVES bo 10..<21|>"),
    Case("acts-between-lives", "error", "ann bo", [1, 2, 3], "ann died: 10; ann revived: 20; ann SERVES bo <15|20>.."),
    Case("never-coexisted", "error", "ann bo", [1, 2, 3], "ann died: 10; bo born: <11|10>; ann FRIEND_OF bo"),
    Case("deed-outside-life", "error", "ann ash", [1, 2, 3], "ann born: 20; ash founded: <10|50>; ann FOUNDED ash"),
    Case("deed-outside-life", "error", "ann ode", [1, 2], "ann died: 20; ann WROTE ode <21|20>.."),
    Case("deed-outside-life", "error", "ann war", [1, 2, 3], "ann born: 20; war started_at: 1, ended_at: <19|60>; ann WON war"),
    Case("deed-outside-life", "warning", "ann war", [1, 2, 3], "ann born: 20; war started_at: <1|40>; ann WON war"),
    Case("killer-not-alive", "error", "ann bo", [1, 2, 3], "ann born: 20; bo died: <19|40>; ann KILLED bo"),
    Case("killer-not-alive", "warning", "ann bo", [1, 2, 3], "ann died: 20; bo died: <30|20>; ann KILLED bo"),
    Case("effect-before-cause", "error", "feud war", [1, 2, 3], "feud started_at: 20; war started_at: <19|20>; feud CAUSED war"),
    Case("value-outside-life", "warning", "ann", [1, 2], "ann born: 20; ann rank: {value: Cook, valid_from: <19|20>}"),
    Case("mixed-dates", "error", "ann", [1], "ann born: <20|20 TA>; bo born: 20 TA"),
    Case("born-before-parent", "error", "ann bo", [1, 2, 3], "ann born: 20; bo born: <19|40>; ann PARENT_OF bo"),
    Case("born-before-parent", "error", "ann bo", [1, 2, 3], "ann born: 20; bo born: before <19|60>; ann ANCESTOR_OF bo"),
    Case("born-after-mothers-death", "error", "ann bo", [1, 2, 3], "ann died: 20, gender: <female|male>; bo born: 21; bo CHILD_OF ann"),
    Case("born-long-after-fathers-death", "error", "bo cy", [1, 2, 3], "cy died: 20; bo born: <22|21>; cy PARENT_OF bo"),
    Case("parent-too-young", "warning", "ann bo", [1, 2, 3], "ann born: 20; bo born: <31|32>; ann PARENT_OF bo"),
    Case("parent-too-old", "warning", "ann bo", [1, 2, 3], "ann born: 1, sex: <F|M>; bo born: 70; ann PARENT_OF bo"),
    Case("married-too-young", "warning", "ann bo", [1, 2], "ann born: 20; bo <SPOUSE_OF|BETROTHED_TO> ann 25.."),
    Case("lives-too-long", "warning", "ann", [1, 2], "ann born: 1; ann died: <122|121>"),
    Case("lives-too-long", "warning", "ann", [1, 2], "ann born: before 10; ann died: 200<|, species: Elf>"),
    Case("lives-too-long", "warning", "ann", [1, 2], "ann born: 1; ann died: after <200|20>"),
    Case("too-many-parents", "error", "ann bo cy di", [1, 2, 3], "ann PARENT_OF di; bo PARENT_OF di; cy <|ADOPTIVE_>PARENT_OF di"),
    Case("undefined-entity", "warning", "bo", [3], "ann rank: Cook; <cy|bo> rank: Cook; ann KNOWS bo"),
    Case("ambiguous-reference", "error", "ann bo", [1, 2, 3], "ann name: Wren; bo name: <Wren|Lark>; Wren KNOWS cy"),
    Case("secret-namesake", "warning", "ann bo", [1, 2], "ann name: Wren; bo name: Wren, secret: true; <Wren|ann> KNOWS cy"),
    Case("unlinked-entity", "warning", "ann", [1], "ann rank: Cook; <cy|ann> KNOWS bo"),
    Case("wrong-subject-type", "error", "ann ash", [1, 2], "ash type: <City|Creature>; ash SPOUSE_OF ann"),
    Case("wrong-object-type", "error", "ann ash", [1, 2], "ash type: <Spell|Nation>; ann LIVES_IN ash"),
    Case("wrong-object-type", "error", "ann ash", [1, 2], "ash type: <Spell|Vehicle>; ann LOCATED_IN ash"),
    Case("related-to-itself", "error", "ann", [1], "ann <SPOUSE_OF|KILLED> ann"),
    Case("cycle", "error", "ann bo cy", [1, 2, 3], "ann PARENT_OF bo; bo PARENT_OF cy; cy <PARENT_OF|CHILD_OF> ann"),
    Case("cycle", "error", "ash elm", [1, 2], "ash PART_OF elm 1..20; elm PART_OF ash <10|20>.."),
    Case("secret-stated-in-public", "warning", "ann bo", [1, 2], "ann relations: [{type: SERVES, to: bo, secret: true}]; <ann SERVES bo|bo SERVES ann>"),
    Case("secret-stated-in-public", "warning", "ann bo", [1, 2], "ann relations: [{type: LOVER_OF, to: bo, at: 20, secret: noble}]; bo LOVER_OF ann <10|21>.."),
    Case("secret-value-stated-in-public", "warning", "ann", [1, 2], "ann rank: {value: Spy, secret: true}; ann Rank: <spy|Cook>"),
    Case("secret-value-stated-in-public", "warning", "ann", [1, 2], "ann aliases: [{value: Wren, secret: true}]; ann name: <Wren|Lark>"),
    Case("secret-named-in-public", "warning", "ann bo", [1, 2], "ann aliases: [{value: Grey Wren, secret: true}]; bo name: <Grey Wren's Knife|Grey of a Wren>"),
    Case("secret-named-in-public", "warning", "ann bo", [1, 2], "ann name: Wren, secret: true; bo name: Wren Bane<|, secret: true>"),
    Case("undeclared-tier", "error", "ann", [1], "ann type: NPC, tier: <nobel|noble>"),
    Case("undeclared-tier", "error", "ann", [1], "ann type: <Person|Spell>, tier: third"),
    Case("wrong-kin", "error", "ann bo", [1, 2], "ann SISTER_OF bo; ann <COUSIN_OF|SECOND_COUSIN_OF> bo"),
    Case("wrong-kin", "error", "ann bo cy", [1, 2], "ann FATHER_OF cy; bo <FATHER_OF|PARENT_OF> cy"),
    Case("wrong-kin", "error", "ann", [1, 2], "ann gender: <F|M>; ann FATHER_OF bo"),
    Case("wrong-kin", "error", "ann", [1, 2], "ann <SISTER_OF|BROTHER_OF> cy; ann FATHER_OF bo"),
    Case("two-spouses", "warning", "ann bo cy", [1, 2], "ann WIFE_OF bo 10..<30|20>; ann SPOUSE_OF cy 20"),
    Case("impossible-order", "error", "duel feast", [1, 2], "duel type: Event, started_at: after the feast; feast type: Event, started_at: <after|before> the duel"),
    Case("conflicting-ages", "error", "ann", [1, 2], "ann born: 10; ann age: {value: <5|20>, at: 30}"),
    Case("undeclared-type", "warning", "ann", [1], "ann type: <Persn|person>"),
    Case("undeclared-relation", "warning", "ann bo", [1], "ann <HAUNTS|KNOWN_TO> bo"),
]
# fmt: on

IN_STORIES = {
    *(
        (rule, "error")
        for rule in ("knows-too-early", "present-outside-life", "travel-too-fast", "two-places")
    ),
    *((rule, "warning") for rule in ("unclear-scene-name", "unknown-moment", "unreadable-route")),
}
"""These need chapters, and have tests of their own."""
A_FIX = re.compile(r"[.?] (Add|Correct|Declare|Define|Drop|End|Give|Make|Move|Reword|Swap|Unless|Write) ")


def found(build, case, side):
    desk = build(sketch(re.sub(r"<(.*?)\|(.*?)>", rf"\{side}", case.lore)), case.config)
    listed = desk.call(FINDERS[RULES[case.rule].kind])["violations"]
    return [finding for finding in listed if finding["rule"] == case.rule]


def test_every_rule_has_a_case_at_its_own_severity():
    assert {(rule.id, rule.severity) for rule in RULES.values()} <= {case[:2] for case in CASES} | IN_STORIES


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.rule)
def test_it_is_found_and_a_near_miss_is_not(build, case):
    (finding,) = found(build, case, 1)
    assert (finding["kind"], finding["severity"]) == (RULES[case.rule].kind, case.severity)
    assert sorted(finding["entities"]) == case.entities.split()
    # A sketch's entities follow one heading, and its facts another.
    entities = sum(":" in item for item in case.lore.split(";"))
    places = [f"world.yaml:{line + 1 + (line > entities)}" for line in case.lines]
    assert sorted(finding["sources"]) == places
    assert all(place in finding["message"] for place in places)
    assert A_FIX.search(finding["message"])
    assert found(build, case, 2) == []
