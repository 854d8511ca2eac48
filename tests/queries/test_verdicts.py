import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lore_engine import LoreError

COUPLE = """
    entities:
      - {name: Ann, born: 10, died: 50}
      - {name: Bo, born: 15, died: 70}
      - {name: Lyra, born: 10, died: [30, 60], revived: 40}
      - {name: Lost, born: 10, died: unknown}
    facts:
      - {subject: Ann, relation: SPOUSE_OF, object: Bo, valid_from: 30}
      - {subject: Ann, relation: PARENT_OF, object: Cy, valid_from: 35}
      - {subject: Ann, relation: BORN_IN, object: Town}
      - {subject: Lyra, relation: MEMBER_OF, object: Watch}
      - {subject: Lost, relation: FRIEND_OF, object: Bo, valid_from: 20}
      - {subject: Ann, relation: RULED, object: Town, valid_from: 60}
"""


@pytest.mark.parametrize(
    ("window", "at_time", "expected"),
    [
        ("valid_from: 120, valid_until: 340", "119", (False, "no", None)),
        ("valid_from: 120, valid_until: 340", "120", (True, "yes", "part")),
        ("valid_from: 120, valid_until: 340", "200", (True, "yes", "throughout")),
        ("valid_from: 120, valid_until: 340", "340", (True, "yes", "part")),
        ("valid_from: 120, valid_until: 340", "340-5", (None, "possibly", None)),
        ("valid_from: 120, valid_until: 340", "341", (False, "no", None)),
        ("valid_from: 120", "9000", (True, "yes", "throughout")),
        ("valid_until: 340", "-9000", (True, "yes", "throughout")),
        ("valid_from: 120, valid_until: unknown", "200", (None, "possibly", None)),
        ("valid_from: between 120 and 130", "125", (None, "possibly", None)),
        ("valid_from: before 120", "120", (True, "yes", "throughout")),
        ("at: 120", "121", (False, "no", None)),
        ("valid_from: 340, valid_until: 120", "200", (False, "no", None)),
    ],
)
def test_verdict_and_coverage(build, ask, window, at_time, expected):
    build(f"facts: [{{subject: a, relation: RULED, object: x, {window}}}]")
    answer = ask("a RULED x", at_time)
    assert (answer["was_true"], answer["verdict"], answer["coverage"]) == expected


def test_an_approximate_date_is_taken_at_its_word_and_marked(build, ask):
    build("facts: [{subject: a, relation: RULED, object: x, valid_until: about 340}]")
    answer = ask("a RULED x", 341)
    assert (answer["verdict"], answer["approximate"]) == ("no", True)


def test_a_death_ends_a_marriage_and_the_answer_says_so(build, ask):
    build(COUPLE)
    answer = ask("Bo SPOUSE_OF Ann", 60)
    assert (answer["verdict"], answer["valid_until"]) == ("no", "year_50")
    assert answer["note"] == "No end is recorded; it cannot outlast Ann (until year_50)."
    assert ask("Ann PARENT_OF Cy", 60)["verdict"] == "yes"


def test_an_unknown_death_leaves_the_other_partys_as_the_limit(build, ask):
    build(COUPLE)
    assert ask("Lost FRIEND_OF Bo", 60)["verdict"] == "possibly"
    answer = ask("Lost FRIEND_OF Bo", 71)
    assert answer["verdict"] == "no"
    assert "Bo (until year_70)" in answer["note"]


def test_a_fact_lapses_between_lives(build, ask):
    world = build(COUPLE)
    years = (5, 20, 35, 50, 65)
    assert [ask("Lyra MEMBER_OF Watch", year)["was_true"] for year in years] == [
        False,
        True,
        False,
        True,
        False,
    ]
    exists = [world.call("state_at", entity="Lyra", at_time=year)["exists"] for year in years]
    assert exists == [False, True, False, True, False]
    assert "from year_30 to year_40" in ask("Lyra MEMBER_OF Watch", 35)["note"]


def test_a_fact_dated_after_a_death_stands(build, ask):
    build(COUPLE)
    answer = ask("Ann RULED Town", 60)
    assert (answer["verdict"], answer["valid_until"]) == ("yes", "unknown")
    assert "ceased to exist" in answer["note"]


def test_a_yes_that_rests_on_no_date_says_so(build, ask):
    build(COUPLE)
    assert "No dates are recorded" in ask("Ann BORN_IN Town", 1)["note"]
    assert "note" not in ask("Ann PARENT_OF Cy", 40)


def test_a_question_put_backwards_is_shown_the_right_way_round(build, ask):
    build(COUPLE)
    answer = ask("Town RULED Ann", 60)
    assert (answer["was_true"], answer["verdict"], answer["sources"]) == (False, "unrecorded", [])
    assert answer["recorded_between_them"] == ["Ann BORN_IN Town", "Ann RULED Town"]


def test_a_relation_that_the_world_lacks_is_not_passed_off_as_silence(build, ask):
    build(COUPLE)
    assert "no relation MARRIED_TO" in ask("Ann married_to Bo", 40)["note"]
    with pytest.raises(LoreError, match='did you mean "SPOUSE_OF"'):
        ask("Ann SPOUSE_FO Bo", 40)


def test_a_bare_year_among_eras_is_refused_with_the_eras(build, ask):
    build("facts: [{subject: a, relation: RULED, object: x, valid_from: 2nd_age.year_5}]")
    with pytest.raises(LoreError, match=r"2nd_age.*default_era"):
        ask("a RULED x", 7)


@pytest.mark.parametrize("at_time", ["30", "2nd_age.year_30"])
def test_dates_on_another_count_possibly_hold(build, ask, at_time):
    world = build("""
        facts:
          - {subject: a, relation: RULED, object: x, valid_from: 10, valid_until: 20}
          - {subject: b, relation: RULED, object: x, valid_from: 2nd_age.year_10, valid_until: 2nd_age.year_20}
    """)
    listed = world.call("find_facts", object="x", at_time=at_time)
    (fact,) = listed["facts"]
    answer = ask(f"{fact['subject']} RULED x", at_time)
    assert fact["verdict"] == answer["verdict"] == "possibly"
    assert "default_era" in listed["note"]
    assert "default_era" in answer["note"]


TWO_DAY_YEARS = "calendar: {months: [{name: Sun, days: 1}, {name: Moon, days: 1}]}"
PERIODS = {str(year): {2 * year, 2 * year + 1} for year in range(1, 8)}
PERIODS |= {f"{year}-{month + 1}": {2 * year + month} for year in range(1, 8) for month in (0, 1)}
PEOPLE = ("a", "b", "c")
NEEDED = {"SPOUSE_OF": (0, 1), "RULED": (0, 1), "LOVES": (0,), "PARENT_OF": ()}


def written(day):
    return f"{day // 2}-{day % 2 + 1}-1"


def worlds(dates):
    """The days on which each person is born, dies, is revived and dies again; and some facts."""
    lives = st.lists(st.integers(3, 14), unique=True, max_size=4).map(sorted)
    end = st.none() | dates
    fact = st.tuples(st.permutations(PEOPLE), st.sampled_from(sorted(NEEDED)), end, end)
    return st.tuples(
        st.fixed_dictionaries(dict.fromkeys(PEOPLE, lives)), st.lists(fact, min_size=1, max_size=4)
    )


def load(desk, lives, facts):
    def dropping_gaps(**fields):
        return {key: value for key, value in fields.items() if value}

    entities = [
        dropping_gaps(name=name, born=days[:1], died=days[1::2], revived=days[2:3])
        for name, days in lives.items()
    ]
    rows = [
        dropping_gaps(subject=ends[0], relation=relation, object=ends[1], valid_from=start, valid_until=end)
        for ends, relation, start, end in facts
    ]
    lore = json.dumps({"entities": entities, "facts": rows})
    assert desk.write({"lore.yaml": TWO_DAY_YEARS, "world.json": lore})["errors"] == []


def living(days):
    if not days:
        return set(range(20))
    return {
        day for born, died in zip(days[::2], [*days[1::2], 19], strict=False) for day in range(born, died + 1)
    }


@pytest.mark.long
@settings(max_examples=40)
@given(world=worlds(st.integers(3, 14)))
def test_answers_match_a_day_by_day_oracle(desk, ask, world):
    lives, [(ends, relation, start, end), *_] = world
    dated = {name: [written(day) for day in days] for name, days in lives.items()}
    held = set(range(start or 0, (end or 19) + 1))
    if not (start and end):
        together = set(range(20)).intersection(*(living(lives[ends[side]]) for side in NEEDED[relation]))
        start, end = (day if day in together else None for day in (start, end))
        held = set(range(start or 0, (end or 19) + 1)) & together
    load(desk, dated, [(ends, relation, start and written(start), end and written(end))])
    for period, days in PERIODS.items():
        answer = ask(f"{ends[0]} {relation} {ends[1]}", period)
        expected = ("yes", "throughout" if days <= held else "part") if days & held else ("no", None)
        assert (answer["verdict"], answer["coverage"]) == expected, period


VAGUE = st.sampled_from([*PERIODS, "unknown", "before 4", "after 4", "between 2 and 5", "3 or 6"])
SHORT_LIVES = {"a": [6, 10], "b": [], "c": [4, 6, 10, 12]}
AFTER_A_DEATH = ("abc", "RULED", "6", None)
BEFORE_A_BIRTH = ("bac", "RULED", None, "2")
BETWEEN_LIVES = ("cba", "SPOUSE_OF", "4", None)
UNCERTAIN = ("acb", "LOVES", "between 2 and 5", "3 or 6")


@pytest.mark.long
@settings(max_examples=35)
@given(world=worlds(VAGUE), vague_deaths=st.sets(st.sampled_from(PEOPLE)))
@example(world=(SHORT_LIVES, [AFTER_A_DEATH, BEFORE_A_BIRTH, BETWEEN_LIVES, UNCERTAIN]), vague_deaths=set())
def test_lists_agree_with_was_true_at(desk, ask, world, vague_deaths):
    lives, facts = world
    dated = {name: [str(day // 2) for day in days] for name, days in lives.items()}
    for name in vague_deaths:
        if len(dated[name]) in (2, 4):
            dated[name][-1] = "unknown"
    load(desk, dated, facts)
    for period in list(PERIODS)[::2]:
        for (subject, target, _), relation, _, _ in facts:
            pattern = {"subject": subject, "relation": relation, "object": target}
            verdicts = {
                fact["verdict"] for fact in desk.call("find_facts", **pattern, at_time=period)["facts"]
            }
            listed = next((verdict for verdict in ("yes", "possibly") if verdict in verdicts), "no")
            assert listed == ask(f"{subject} {relation} {target}", period)["verdict"], (pattern, period)
