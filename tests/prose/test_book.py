import pytest

from lore_engine.model.problem import LoreError
from lore_engine.story.chronology import Chronology

CAST = """
entities:
  - {name: Mira, type: Person}
  - {name: Tam, type: Person}
  - {name: Odile, type: Person}
  - {name: Bram, type: Person}
  - {name: Saltmouth, type: Settlement}
  - {name: Orr, type: Settlement}
"""
BOOK = """\
# Chapter 1

Mira had grey eyes. She was nineteen. Tam was her father.

# Chapter 2

Tam died at dusk.

***

Odile married Bram.

# Chapter 3

The rain went on.
Mira's green eyes narrowed. Tam poured the tea. Bram was her father. She was twelve.
"""
GREY = {"subject": "Mira", "property": "eyes", "value": "grey", "quote": "Mira had grey eyes."}
GREEN = {"subject": "Mira", "property": "eye colour", "value": "green", "quote": "Mira's green eyes narrowed"}
DEATH = {"subject": "Tam", "relation": "DIED", "quote": "Tam died at dusk"}


@pytest.fixture(params=["planned nowhere", "its own book", "a copy of its own"])
def check(request, build):
    """Checks the book in each way that it can stand to canon."""
    is_kept = request.param != "planned nowhere"

    def check(*claims, lore=CAST):
        desk = build(lore, "chapters: [book.md]", book_md=BOOK) if is_kept else build(lore)
        text = {} if request.param == "its own book" else {"text": BOOK}
        before = desk.call("list_scenes"), desk.call("find_facts")
        found = desk.call("check_draft", claims=list(claims), **text)
        assert (desk.call("list_scenes"), desk.call("find_facts")) == before
        return found

    return check


def brief(found):
    return [(one["chapter"], one["severity"], one["rule"]) for one in found["problems"]]


def quotes(problem):
    return [(one["scene"], one["quote"].rstrip(".")) for one in problem["quotes"]]


def test_two_scenes_contradict_each_other_though_canon_has_neither(check):
    found = check(GREY, GREEN, GREEN | {"scene": "ch. 3"})
    assert brief(found) == [("chapter 3", "error", "conflicting-values")]
    (problem,) = found["problems"]
    assert quotes(problem) == [
        ("chapter 3", "Mira's green eyes narrowed"),
        ("chapter 1", "Mira had grey eyes"),
    ]
    assert problem["line"] == 16
    assert [(one["claims"], one["errors"]) for one in found["chapters"]] == [(1, 0), (0, 0), (2, 1)]


def test_a_clash_with_canon_and_with_a_scene_is_one_finding(check):
    found = check(GREY, GREEN, lore=CAST.replace("Mira, type: Person", "Mira, type: Person, eyes: gray"))
    (problem,) = found["problems"]
    assert (problem["sources"], len(problem["quotes"])) == (["world.yaml:3"], 2)


@pytest.mark.parametrize(
    ("key", "first", "second", "severities"),
    [
        ("eyes", "fine", "dark", []),
        ("eyes", "grey", "pale gray", []),
        ("mood", "glad", "sad", []),
        ("income", "two thousand a year", "£2,000", []),
        ("income", "two thousand a year", "nine thousand a year", ["warning"]),
        ("hair", "black", "white", ["warning"]),
        ("height", "very tall", "short", ["error"]),
        ("species", "elf", "human", ["error"]),
    ],
)
def test_only_descriptions_that_exclude_each_other_clash(build, key, first, second, severities):
    claims = [one | {"property": key, "value": value} for one, value in ((GREY, first), (GREEN, second))]
    found = build(CAST).call("check_draft", text=BOOK, claims=claims)
    assert [one["severity"] for one in found["problems"]] == severities


def test_a_dated_change_is_no_clash(check):
    assert brief(check(GREY, GREEN | {"valid_from": "chapter 3"})) == []


def test_whoever_dies_in_one_scene_cannot_be_in_a_later_one(check):
    found = check(
        DEATH, {"scene": "chapter 3", "present": ["Mira", "Tam"], "when": "2 days after chapter 2 scene 1"}
    )
    assert brief(found) == [("chapter 3", "error", "present-outside-life")]
    assert quotes(found["problems"][0]) == [
        ("chapter 3", "Tam poured the tea"),
        ("chapter 2 scene 1", "Tam died at dusk"),
    ]


def test_a_death_may_be_recalled_and_the_dead_are_noticed_with_no_cast(check):
    assert brief(check(DEATH, {"subject": "Tam", "relation": "DIED", "scene": 3})) == [
        ("chapter 3", "warning", "already-dead")
    ]


def test_kin_ages_and_marriages_are_held_across_scenes(check):
    found = check(
        {"subject": "Tam", "relation": "FATHER_OF", "object": "Mira", "quote": "Tam was her father"},
        {"subject": "Bram", "relation": "FATHER_OF", "object": "Mira", "quote": "Bram was her father"},
        {"subject": "Mira", "property": "age", "value": 19, "quote": "She was nineteen"},
        {"subject": "Mira", "property": "age", "value": 12, "quote": "She was twelve"},
        {"subject": "Odile", "relation": "WIFE_OF", "object": "Bram", "quote": "Odile married Bram"},
        {"subject": "Odile", "relation": "WIFE_OF", "object": "Tam", "quote": "Tam poured the tea"},
    )
    assert sorted(rule for _, _, rule in brief(found)) == ["conflicting-ages", "two-spouses", "wrong-kin"]
    assert all(len(one["quotes"]) == 2 and one["chapter"] == "chapter 3" for one in found["problems"])


def test_a_secret_of_a_later_scene_cannot_be_known_in_an_earlier_one(check):
    fact = {"subject": "Odile", "relation": "SIBLING_OF", "object": "Tam"}
    found = check(
        {"scene": "chapter 3", "present": "Mira, Bram"},
        fact | {"scene": "chapter 3", "secret": {"learned_in": ["chapter 3"]}},
        {"subject": "Mira", "knows": fact, "quote": "Tam was her father"},
    )
    assert brief(found) == [("chapter 1", "warning", "knows-too-early")]


def test_what_was_not_checked_is_said(check):
    left = " ".join(check(GREY, GREEN | {"quote": "not in it"})["not_checked"])
    assert "claims[1]" in left
    assert "in chapter 2 scene 1; chapter 2 scene 2; chapter 3: that takes claims" in left
    assert "anywhere: that takes claims, or an LLM" in " ".join(check()["not_checked"])
    with pytest.raises(LoreError, match=r"claims\[0\]: there is no"):
        check(GREY | {"scene": "chapter 9"})


def test_each_scene_stands_in_for_canons(build):
    plan = """
facts: [{subject: Saltmouth, relation: ROUTE_TO, object: Orr, takes: 5 days}]
scenes:
  - {scene: chapter 1, pov: Mira, where: Saltmouth}
  - {scene: chapter 2, pov: Mira, where: Orr, when: a month later}
"""
    desk, text = (
        build(CAST + plan),
        "# Chapter 1\n\nMira left.\n\n# Chapter 2\n\n{}\nMira came. So did Odille.\n",
    )
    assert brief(desk.call("check_draft", text=text.format(""))) == [
        ("chapter 2", "warning", "misspelt-name")
    ]
    hurried = desk.call("check_draft", text=text.format("%% when: next morning %%"))
    assert ("chapter 2", "error", "travel-too-fast") in brief(hurried)


def test_canons_own_contradiction_has_both_quotes(build):
    desk = build(CAST, "chapters: [book.md]", book_md=BOOK)
    for name, source in (("Tam", "chapter 1"), ("Bram", "chapter 3")):
        fact = {"subject": name, "relation": "FATHER_OF", "object": "Mira", "quote": f"{name} was her father"}
        desk.call("record_facts", facts=[fact], source=source, propose=False)
    (finding,) = desk.call("find_contradictions")["violations"]
    assert sorted(one["quote"] for one in finding["quotes"]) == ["Bram was her father", "Tam was her father"]
    (problem,) = desk.call("check_draft")["problems"]
    assert quotes(problem) == [("chapter 3", "Bram was her father"), ("chapter 1", "Tam was her father")]
    assert desk.call("check_draft", text=BOOK.replace("Bram was her father.", ""))["problems"] == []


def test_the_network_is_not_solved_for_each_scene(build, monkeypatch):
    solved, network = [], Chronology.network
    monkeypatch.setattr(Chronology, "network", lambda *a, **k: solved.append(1) or network(*a, **k))
    desk, counts = build(CAST), []
    for size in (3, 30):
        text = "".join(
            f"# Chapter {n}\n\n%% pov: Mira %%\nMira had grey eyes.\n\n" for n in range(1, size + 1)
        )
        solved.clear()
        desk.call("check_draft", text=text, claims=[GREY | {"scene": n} for n in range(1, size + 1)])
        counts.append(len(solved))
    assert counts[0] == counts[1] > 0


def test_titles_make_a_book_only_if_they_are_canons(build):
    desk = build(CAST + "scenes: [{scene: chapter 4, title: The Storm}, {scene: chapter 5, title: The Calm}]")
    found = desk.call("check_draft", text="# The Storm\n\nIt blew.\n\n# The Calm\n\nIt fell.\n")
    assert [one["chapter"] for one in found["chapters"]] == ["chapter 4", "chapter 5"]
    assert "chapters" not in desk.call("check_draft", text="# Morning\n\nIt blew.\n\n# Noon\n\nIt fell.\n")


def test_a_world_of_several_books_is_told_which(build):
    config = "chapters: [{path: a.md, story: Salt}, {path: b.md, story: Glass}]"
    desk = build(CAST, config, a_md=BOOK, b_md=BOOK)
    with pytest.raises(LoreError, match="which `story`"):
        desk.call("check_draft", text=BOOK)
    for text in ({"text": BOOK}, {}):
        found = desk.call("check_draft", story="glass", claims=[GREY, GREEN | {"scene": "chapter 3"}], **text)
        assert brief(found) == [("Glass, chapter 3", "error", "conflicting-values")]


def test_what_is_no_secret_may_be_known_before_it_is_told(check):
    fact = {"subject": "Odile", "relation": "LOVES", "object": "Tam"}
    assert brief(check(fact | {"scene": 3}, {"subject": "Mira", "knows": fact, "scene": 1})) == []


def test_one_slip_that_breaks_two_rules_is_reported_once(build):
    parents = [
        ("Tam", "FATHER_OF", "Tam was her"),
        ("Odile", "MOTHER_OF", "She was"),
        ("Bram", "FATHER_OF", "Bram was"),
    ]
    claims = [{"subject": a, "relation": kin, "object": "Mira", "quote": quote} for a, kin, quote in parents]
    assert len(build(CAST).call("check_draft", text=BOOK, claims=claims)["problems"]) == 1


def test_the_cast_of_a_chapter_stays_in_the_scenes_where_canon_has_them(build):
    plan = (
        "scenes: [{scene: chapter 2 scene 1, present: [Tam]}, {scene: chapter 2 scene 2, present: [Odile]}]"
    )
    cast = {"scene": "chapter 2", "present": ["Tam", "Odile"]}
    found = build(CAST + plan).call("check_draft", text=BOOK, claims=[DEATH, cast])
    assert "present-outside-life" not in [one["rule"] for one in found["problems"]]
