"""What a character knows beyond their own ties: what is marked as common, what is renowned, and what they were told."""

import json

import pytest

PIM = "entities: [{name: Eelby, type: Settlement}, {name: Pim, type: NPC, relations: [{type: LIVES_IN, to: Eelby}]}]"
TEXT = "The comet is an omen."
COMMON = "It is common knowledge."


def reasons(desk, question, **more):
    brief = desk.call("query_as_npc", npc_name="Pim", question=question, **more)
    items = [*brief["facts"], *brief["details"], *brief.get("passages", ())]
    return items[0]["why"] if brief["answer"] == "known" else None


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ({"Sky.md": TEXT}, None),
        ({"Sky.md": f"---\ntold: start\n---\n{TEXT}"}, COMMON),
        ({"Sky.md": f"---\ncommon_knowledge: true\n---\n{TEXT}"}, COMMON),
        ({"Sky.md": f"---\nCommon Knowledge: Yes\n---\n{TEXT}"}, COMMON),
        ({"Sky.md": f"---\ntags: [common-knowledge]\n---\n{TEXT}"}, COMMON),
        ({"Sky.md": f"{TEXT} #lore/CommonKnowledge"}, COMMON),
        ({"Sky.md": f"## Common knowledge\n{TEXT}"}, COMMON),
        ({"Sky.md": f"## Common knowledge\nIt is blue.\n## Scholars say\n{TEXT}"}, None),
        ({"02 Common Knowledge/Sky.md": TEXT}, COMMON),
        ({"Common Knowledge/Sky.md": f"---\ncommon_knowledge: false\n---\n{TEXT}"}, None),
        ({"Lore/Sky.md": TEXT, "lore.yaml": "common_knowledge: {folders: [Lore]}"}, COMMON),
        ({"Sky.md": TEXT, "lore.yaml": "common_knowledge: {folders: '*'}"}, COMMON),
        ({"Sky.md": f"{TEXT} #legend", "lore.yaml": "common_knowledge: {tags: legend}"}, COMMON),
        ({"Sky.md": f"---\ncommon_knowledge: true\n---\n## GM notes\n{TEXT}"}, None),
        ({"sky.yaml": f"entities: [{{name: Sky, summary: {TEXT}}}]"}, None),
        ({"sky.yaml": f"entities: [{{name: Sky, told: start, summary: {TEXT}}}]"}, COMMON),
        ({"sky.yaml": f"entities: [{{name: Sky, common_knowledge: true, summary: {TEXT}}}]"}, COMMON),
        ({"sky.yaml": f"entities: [{{name: Sky, summary: {{value: {TEXT}, told: start}}}}]"}, COMMON),
    ],
)
def test_the_marks_of_common_knowledge(desk, files, why):
    assert desk.write({"lore.yaml": "", "pim.yaml": PIM} | files)["errors"] == []
    assert reasons(desk, "is the comet an omen") == why


@pytest.mark.parametrize(
    ("more", "why"),
    [
        ("", None),
        ("told: start", COMMON),
        ("common_knowledge: true", COMMON),
        ("secret: {known_by: [Pim]}", "They have been told of it."),
        ("believed_by: [Pim]", "They have been told of it."),
        ("secret: {known_by: [Gil]}, told: start", None),
        ("secret: {learned_in: [chapter 1]}", "They were there when it came out."),
        ("at: chapter 1", "They were there."),
        ("at: chapter 2", None),
    ],
)
def test_a_deed_among_strangers(build, more, why):
    lore = f"{PIM}\nfacts: [{{subject: Gil, relation: STOLE, object: Cup, {more}}}]\n"
    lore += "scenes: [{scene: chapter 1, present: [Pim]}, {scene: chapter 2}]"
    desk = build(lore, "chapters: ['*.md']", **{"1_md": "Rain.", "2_md": "Sun."})
    assert reasons(desk, "who stole the cup") == why


@pytest.mark.long
def test_common_knowledge_holds_for_a_reader(build):
    lore = f"{PIM}\nfacts: [{{subject: Gil, relation: STOLE, object: Cup, told: start}}]"
    sky = f"entities: [Gil, Cup, {{name: Sky, told: start, summary: {{value: {TEXT}, told: chapter 1}}}}]\n"
    sky += "facts: [{subject: Pim, relation: MEMBER_OF, object: Eelby, told: chapter 1}]"
    desk = build(lore, "chapters: ['*.md']", sky_yaml=sky, **{"1_md": "In Eelby, Pim saw Gil with the Cup."})
    assert reasons(desk, "who stole the cup", upto="chapter 1") == COMMON
    assert reasons(desk, "is the comet an omen", upto="chapter 1") == COMMON
    assert "told" not in json.dumps(desk.call("find_facts", upto="chapter 1"))


@pytest.mark.parametrize(
    ("config", "why"), [("", "It is widely known."), ("common_knowledge: {assumed: false}", None)]
)
def test_rulers_are_widely_known_unless_that_is_turned_off(build, config, why):
    desk = build(f"{PIM}\nfacts: [{{subject: Ysolt, relation: RULED, object: Carrow}}]", config)
    assert reasons(desk, "who rules carrow") == why


def test_a_secret_that_is_opened_to_the_players_is_not_thereby_known_to_all(build):
    desk = build(PIM, "calendar: {now: 9}", Sky_md=f"---\nsecret: true\n---\n{TEXT}")
    desk.call("reveal", id="sky", to="public")
    assert reasons(desk, "is the comet an omen") is None
    desk.call("reveal", id="sky", to="Pim")
    assert reasons(desk, "is the comet an omen") == "They have been told of it."


def test_what_they_took_part_in(build):
    desk = build(
        f"{PIM}\nfacts: [{{subject: Pim, relation: WITNESSED, object: Quay Fire}}]",
        **{"Quay Fire_md": "A lamp overturned."},
    )
    assert reasons(desk, "what overturned") == "They took part in Quay Fire."


def test_they_know_the_facts_about_someone_whom_they_have_met(build):
    lore = f"{PIM}\nfacts: [{{subject: Gil, relation: STOLE, object: Cup}}]\n"
    lore += "scenes: [{scene: chapter 1, present: [Pim, Gil]}]"
    desk = build(lore, "chapters: [One.md]", One_md="Rain.")
    assert reasons(desk, "who stole the cup") == "They have met Gil."
