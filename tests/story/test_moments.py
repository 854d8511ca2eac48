"""Moments in facts and questions, for the author."""

import pytest

from lore_engine import LoreError

PEOPLE = """
entities:
  - {name: Mira, type: Person}
  - {name: Tam, type: Person}
  - {name: Watch, type: Faction}
"""


def book(desk, scenes="", lore="", config="calendar: gregorian", chapters=6):
    files = {f"Book/{n}.md": f"# Chapter {n}\n\nWords of part {n}.\n" for n in range(1, chapters + 1)}
    report = desk.write(
        files
        | {
            "lore.yaml": f"chapters: [Book]\n{config}",
            "people.yaml": PEOPLE,
            "scenes.yaml": f"scenes: [{scenes}]",
            "lore_of_it.yaml": lore or "facts: []",
        }
    )
    assert report["errors"] == []
    return desk


def member(window):
    return f"facts: [{{subject: Mira, relation: MEMBER_OF, object: Watch, {window}}}]"


def verdict(desk, at):
    return desk.call("was_true_at", relation="MEMBER_OF", subject="Mira", object="Watch", at_time=at)[
        "verdict"
    ]


def bounds(desk, text):
    with desk.world._engine.access.views.snapshot() as snapshot:
        view = snapshot.view()
        date = view.date(text)
        return (
            view.calendar.label_of(date.earliest, date.latest)
            .replace("year_", "")
            .replace("month_", "")
            .replace("day_", "")
        )


def test_a_window_of_chapters_includes_both_ends_and_needs_no_date(desk):
    book(desk, lore=member("valid_from: chapter 2, valid_until: Chapter IV"))
    assert [verdict(desk, f"ch. {n}") for n in range(1, 6)] == ["no", "yes", "yes", "yes", "no"]
    (fact,) = desk.call("find_facts", subject="Mira")["facts"]
    assert (fact["valid_from"], fact["valid_until"]) == ("chapter 2", "Chapter IV")
    assert verdict(desk, "1811") == "possibly"


@pytest.mark.parametrize(
    ("start", "verdicts"),
    [
        ("before chapter 3", "possibly possibly yes yes"),
        ("by chapter 3", "possibly possibly yes yes"),
        ("during chapter 3", "no no yes yes"),
        ("after chapter 2", "no no possibly possibly"),
        ("between chapter 2 and chapter 3", "no possibly yes yes"),
        ("the end of chapter 2", "no yes yes yes"),
    ],
)
def test_a_vague_moment_gives_a_verdict_only_where_every_reading_agrees(desk, start, verdicts):
    book(desk, lore=member(f"valid_from: {start}"))
    assert [verdict(desk, f"chapter {n}") for n in range(1, 5)] == verdicts.split()


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ("next morning", "1801.11.4"),
        ("The following day", "1801.11.4"),
        ("same day", "1801.11.3"),
        ("later that night", "1801.11.3"),
        ("three days later", "1801.11.6"),
        ("2 or 3 days later", "between 1801.11.5 and 1801.11.6"),
        ("two hours later", "between 1801.11.3 and 1801.11.4"),
        ("a week later", "between 1801.11.7 and 1801.11.13"),
        ("a fortnight after chapter 1", "between 1801.11.14 and 1801.11.20"),
        ("about eight days after ch 1", "between 1801.11.9 and 1801.11.13"),
        ("the day before chapter 1", "1801.11.2"),
        ("twenty-one days earlier", "1801.10.13"),
        ("some years later", "1803.5.5 or later"),
        ("10 days after 1 January 1802", "1802.1.11"),
        ("spring 1802", "between 1802.3 and 1802.5"),
    ],
)
def test_an_offset_counts_from_the_scene_before(desk, when, expected):
    book(desk, f"{{scene: chapter 1, when: 3 November 1801}}, {{scene: chapter 2, when: {when}}}")
    assert bounds(desk, "chapter 2") == expected


def test_a_scene_between_two_dated_ones_is_bounded_by_them(desk):
    book(
        desk,
        "{scene: chapter 1, when: 1801}, {scene: chapter 4, when: March 1803}",
        member("valid_from: chapter 2"),
    )
    assert bounds(desk, "chapter 3") == "between 1801 and 1803.3"
    assert [verdict(desk, year) for year in ("1800", "1802", "1803")] == ["no", "possibly", "yes"]


def test_a_flashback_lies_before_the_scene_that_it_leaves_and_the_story_resumes(desk):
    scenes = "{scene: chapter 3, flashback: true, when: 30 years before chapter 1}"
    book(desk, scenes, member("valid_from: chapter 2"))
    assert [verdict(desk, f"chapter {n}") for n in (2, 3, 4)] == ["yes", "no", "yes"]


def test_threads_run_side_by_side_until_a_scene_joins_them(desk):
    scenes = ", ".join(
        f"{{scene: chapter {n}, thread: {thread}}}"
        for n, thread in ((2, "north"), (3, "south"), (4, "north"))
    )
    book(desk, scenes, member("valid_from: chapter 2"))
    assert [verdict(desk, f"chapter {n}") for n in (1, 3, 4, 5)] == ["no", "possibly", "yes", "yes"]


def test_an_assumption_gives_way_to_a_date(desk):
    book(
        desk,
        "{scene: chapter 1, when: 1801}, {scene: chapter 2, when: 1770}",
        member("valid_from: chapter 1"),
    )
    assert verdict(desk, "chapter 2") == "no"


def test_a_death_in_a_chapter_ends_what_needs_the_living(desk):
    lore = "entities: [{name: Mira, died: chapter 4}]\n" + member("valid_from: chapter 2")
    book(desk, lore=lore)
    times = ("chapter 3", "chapter 4", "chapter 5", "after death of Mira", "the day after Mira's death")
    assert [verdict(desk, at) for at in times] == ["yes", "yes", "no", "no", "no"]
    assert desk.call("state_at", entity="Mira", at_time="chapter 5")["exists"] is False


def test_events_and_deaths_are_moments_in_a_world_with_no_scenes(build):
    desk = build(
        """
        entities:
          - {name: Mira, type: Person, died: 412}
          - {name: Watch, type: Faction}
          - {name: Siege of Orr, type: Battle, started_at: 400, ended_at: 402}
        facts: [{subject: Mira, relation: MEMBER_OF, object: Watch, valid_from: 399}]
        """
    )
    times = ("the Siege of Orr", "five years before the siege of orr", "after the death of Mira")
    assert [verdict(desk, at) for at in times] == ["yes", "no", "no"]


def test_facts_come_in_the_order_of_their_moments(desk):
    facts = ", ".join(
        f"{{subject: Mira, relation: VISITED, object: Tam, at: {at}}}"
        for at in ("chapter 5", 1700, "chapter 2", "ch 2", "chapter 3")
    )
    book(desk, lore=f"facts: [{facts}]")
    found = desk.call("find_facts", subject="Mira")
    assert [fact["valid_from"] for fact in found["facts"]] == ["year_1700", "ch 2", "chapter 3", "chapter 5"]
    assert len({fact["id"] for fact in found["facts"]}) == found["total"] == 4


def test_an_age_at_a_chapter_gives_the_age_at_others(desk):
    scenes = "{scene: chapter 3, when: next day}, {scene: chapter 4, when: ten years later}"
    book(desk, scenes, "entities: [{name: Mira, age: {value: 16, at: chapter 2}}]")
    ages = [desk.call("state_at", entity="Mira", at_time=f"chapter {n}") for n in (1, 2, 3, 4, 5)]
    assert [(one["age"], one.get("age_between")) for one in ages] == [
        (None, [0, 16]),
        (16, None),
        (None, [16, 17]),
        (None, [25, 27]),
        (None, [25, None]),
    ]


def test_now_may_be_a_moment(desk):
    book(desk, lore=member("valid_from: chapter 4"), config="calendar: {now: chapter 3}")
    assert verdict(desk, "now") == "no"
    assert desk.call("list_worlds")["worlds"][0]["now"] == "chapter 3"
    assert desk.world.viewed_as(tier="public").call("find_facts", subject="Mira")["facts"] == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("chapter 9", "chapter 6"),
        ("2 days after chapter 9", "chapter 6"),
        ("death of Nobody", 'nothing is called "Nobody"'),
        ("the Seige of Orr", "Siege of Orr"),
        ("31 Febuary 1811", "February"),
    ],
)
def test_a_moment_that_names_nothing_is_an_error_with_the_nearest(desk, text, message):
    book(desk, lore="entities: [{name: Siege of Orr, type: Battle}]")
    with pytest.raises(LoreError, match=message):
        verdict(desk, text)
