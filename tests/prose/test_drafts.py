import pytest

from lore_engine import LoreError

LORE = """
entities:
  - {name: Isolde Marsh, type: Person, born: 200, died: 270}
  - {name: Tam Marsh, type: Person, born: 260, curse: {value: Werewolf, secret: {known_by: [Isolde Marsh]}}}
  - {name: Garrick the Cooper, type: Person, born: 190, died: 230}
  - {name: Will, type: Person, born: 100, died: 150}
  - {name: Zoë Quill, type: Person, born: 100, died: 150}
  - {name: Corvin, type: Person, born: 205, aliases: [{value: The Grey Heron, secret: {known_by: [Isolde Marsh]}}]}
  - {name: Orr, type: Person, born: 180, died: 239}
  - {name: House Vyr, type: Faction}
  - {name: Salt League, type: Faction, founded: 100}
  - {name: Ember Cult, type: Faction, secret: true}
  - {name: Saltmouth, type: Settlement}
facts:
  - {subject: Corvin, relation: KILLED, object: Orr, at: 239, secret: {known_by: [Corvin]}}
  - {subject: House Vyr, relation: ALLIED_WITH, object: Salt League, valid_from: 200, valid_until: 245}
  - {subject: Isolde Marsh, relation: PARENT_OF, object: Tam Marsh}
"""


@pytest.fixture(scope="module")
def problems(lasting_desk):
    world = lasting_desk
    assert world.write({"world.yaml": LORE})["ok"]

    def problems(text, **scene):
        found = world.call("check_draft", text=text, **scene)["problems"]
        return [(problem["rule"], *problem["entities"]) for problem in found]

    problems.world = world
    return problems


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Isolde Marsh met Corvin in Saltmouth.", []),
        (
            "Orr left the boat where Tam would moor it.",
            [("already-dead", "orr"), ("not-yet-born", "tam_marsh")],
        ),
        ("Garrick laughed. Then Garrick left.", [("already-dead", "garrick_the_cooper")]),
        ("They met Zoe\u0308, and ZOE smiled.", [("already-dead", "zoe_quill")]),
        ("One Marsh is alive, and the Cooper is anyone.", []),
        ('Will you stay? "Will he?" I will.', []),
        ("They walked down Garrick Street to see Tam\nHolloway.", []),
        ("It was Garrick I saw.", [("already-dead", "garrick_the_cooper")]),
        ("She greeted Will.", [("already-dead", "will")]),
    ],
)
def test_who_is_named_out_of_their_time(problems, text, expected):
    assert problems(text, at_time="250") == expected


@pytest.mark.parametrize(
    "text",
    [
        "She thought of Orr.",
        "Orr's boat lay at the quay.",
        "Orr had loved the sea.",
        "She remembered that summer. Orr laughed, and hauled on the line.",
        '"And then Orr fell," said Corvin.',
        "‘It’s what Orr said,’ she answered.",
        "They buried Orr on the hill.",
    ],
)
def test_the_dead_may_be_remembered(problems, text):
    assert problems(text, at_time="250") == []


def test_remembering_ends_with_its_paragraph_and_speech_with_its_mark(problems):
    for text in ("She remembered that summer.\n\nOrr came in.", '"Sit down," said Orr.', "'Sit,' Orr said."):
        assert problems(text, at_time="250") == [("already-dead", "orr")]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Isodle rose.", "isolde_marsh"),
        ("He saw Korvin.", "corvin"),
        ("They rode to Saltmoth.", "saltmouth"),
        ("The banner of House Vir fell.", "house_vyr"),
        ("A Horse ran by. Well, Salty men came from the Marshs. Till then.", None),
        ("In March the Marshes rode by Harsh Lane to see Winnie Corvyn and Mr. M.", None),
    ],
)
def test_near_misses(problems, text, meant):
    assert problems(text) == ([("misspelt-name", meant)] if meant else [])


def test_a_problem_says_where_it_is_and_why(problems):
    text = "\n\nIt rained. Orr came in, and Orr sat.\n"
    (problem,) = problems.world.call("check_draft", text=text, at_time="250")["problems"]
    assert [text[start:end] for start, end in problem["spans"]] == ["Orr", "Orr"]
    assert (problem["line"], problem["quote"]) == (3, "Orr came in, and Orr sat.")
    assert (problem["severity"], problem["sources"]) == ("warning", ["world.yaml:9"])


@pytest.mark.parametrize(
    ("text", "pov", "expected"),
    [
        (
            "The Grey Heron served the Ember Cult.",
            "Tam Marsh",
            [("secret-name", "corvin"), ("secret-name", "ember_cult")],
        ),
        ("So this was the Grey Heron.", "Isolde Marsh", []),
        ("She knew that Corvin had murdered Orr.", "Isolde Marsh", [("secret-fact", "corvin", "orr")]),
        ("He knew that Corvin had murdered Orr.", "Corvin", []),
        ("And Tam was a werewolf.", "Corvin", [("secret-fact", "tam_marsh")]),
        ("Tam had hidden it well. A werewolf howled.", "Corvin", []),
        ("And Tam was a werewolf.", "Isolde Marsh", []),
        ("Corvin had sailed with Orr. Someone killed him.", "Isolde Marsh", []),
        ("Orr was slain by Corvin.", "Isolde Marsh", [("secret-fact", "corvin", "orr")]),
        ("So Corvin was Orr's murderer.", "Isolde Marsh", [("secret-fact", "corvin", "orr")]),
        ("Corvin wept when Orr died.", "Isolde Marsh", []),
        ("Corvin swore to find whoever had killed Orr.", "Isolde Marsh", []),
        ("Corvin and Orr killed a boar.", "Isolde Marsh", []),
        ("She wondered whether Corvin had killed Orr.", "Isolde Marsh", []),
        ("Had Corvin killed Orr?", "Isolde Marsh", []),
        ("Tam feared the werewolf.", "Corvin", []),
        ("Tam was no werewolf.", "Corvin", []),
        ("An ember cult, he called the smiths.", "Corvin", [("secret-name", "ember_cult")]),
    ],
)
def test_what_the_point_of_view_cannot_know(problems, text, pov, expected):
    assert problems(text, pov=pov) == expected


def claim(subject, relation, target, **more):
    return {"subject": subject, "relation": relation, "object": target, **more}


def test_what_is_public_and_still_to_come_is_no_secret(build):
    world = build("""
        entities:
          - {name: Ada, type: Person, aliases: [{value: Queen Adelind, valid_from: 300}]}
          - {name: Bram, type: Person}
          - {name: Rose Hill, type: Person, secret: true}
          - {name: The Old Friends, type: Faction, secret: true}
        facts: [{subject: Ada, relation: SPOUSE_OF, object: Bram, valid_from: 300}]
    """)
    text = "Ada married Bram, and was Queen Adelind. On Box Hill the old friends met."
    assert world.call("check_draft", text=text, pov="Bram", at_time="290")["problems"] == []


def test_claims_meet_every_rule_and_nothing_is_stored(problems):
    world, text = problems.world, "Spring came.\nThe League made\nwar on them."
    war = claim("Salt League", "AT_WAR_WITH", "House Vyr", quote="The League made war")
    before = world.call("find_facts"), world.call("find_contradictions")
    (problem,) = world.call("check_draft", text=text, at_time="220", claims=[war])["problems"]
    assert (problem["kind"], problem["severity"], problem["line"]) == ("contradiction", "error", 2)
    assert problem["sources"] == ["world.yaml:16"]
    assert (world.call("find_facts"), world.call("find_contradictions")) == before
    assert not (world.root / "lore-journal.yaml").exists()
    assert problems(text, at_time="250", claims=[war]) == []


def test_a_claim_that_repeats_a_known_mistake_is_reported(build):
    mistake = claim("Orr", "MEMBER_OF", "Salt League", valid_from="250")
    world = build(LORE)
    world.call("record_facts", facts=[mistake])
    assert world.call("check_draft", text="x", claims=[mistake | {"valid_from": "251"}])["problems"] != []
    assert world.call("check_draft", text="x", claims=[claim("Orr", "KNOWS", "Corvin")])["problems"] == []


def test_a_claim_may_retell_canon_but_not_outlast_it(problems):
    retold = [claim("Corvin", "KILLED", "Orr"), claim("Tam Marsh", "CHILD_OF", "Isolde Marsh")]
    assert problems("x", at_time="290", claims=retold) == []
    assert problems("x", at_time="265", pov="Isolde Marsh", claims=retold) == [
        ("secret-fact", "corvin", "orr")
    ]
    allied = [claim("Salt League", "ALLIED_WITH", "House Vyr")]
    assert problems("x", at_time="240", claims=allied) == []
    assert [rule for rule, *_ in problems("x", at_time="250", claims=allied)] == ["not-at-that-time"]


@pytest.mark.parametrize("bad", ["Orr", {"subject": "Orr"}, claim("Orr", "KNOWS", "Corvin", at="soonish")])
def test_a_bad_claim_is_named(problems, bad):
    with pytest.raises(LoreError, match=r"claims\[1\]"):
        problems("x", claims=[claim("Orr", "KNOWS", "Corvin"), bad])


def test_it_says_what_it_did_not_check(problems):
    def unchecked(**scene):
        return " ".join(problems.world.call("check_draft", text="x", **scene)["not_checked"])

    assert all(cause in unchecked() for cause in ("no time", "no point-of-view", "no claims"))
    left = unchecked(at_time="250", pov="Corvin", claims=[claim("Orr", "KNOWS", "Corvin")])
    assert "given" not in left
    assert "pronoun" in left


@pytest.mark.parametrize(
    ("event", "expected"),
    [
        ({"subject": "Orr", "relation": "DIED", "at": "239"}, []),
        ({"subject": "Orr", "relation": "DIED"}, []),
        ({"subject": "Nobody Yet", "relation": "BORN", "at": "239"}, []),
        ({"subject": "Orr", "relation": "born", "at": "170"}, [("conflicting-births", "orr")]),
        ({"subject": "Isolde Marsh", "relation": "DIED"}, [("conflicting-deaths", "isolde_marsh")]),
    ],
)
def test_a_birth_or_a_death_is_held_against_canon(problems, event, expected):
    found = problems("x", at_time="262", claims=[event])
    assert found == expected


def test_a_newcomer_may_be_born_and_then_act(problems):
    born = {"subject": "Nobody Yet", "relation": "BORN", "at": "239"}
    found = problems("x", at_time="262", claims=[born, claim("Nobody Yet", "MEMBER_OF", "House Vyr")])
    assert found == problems("x", at_time="262", claims=[claim("Nobody Yet", "MEMBER_OF", "House Vyr")])


def test_so_is_all_that_follows_from_one(problems):
    ((_, *involved),) = problems("x", claims=[{"subject": "Corvin", "relation": "DIED", "at": "220"}])
    assert "corvin" in involved
