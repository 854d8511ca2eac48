"""A frame story: chapters that are told by a narrator, and break off to return to the listener."""

import pytest

BIBLE = """
entities:
  - {name: Lodger, type: Person}
  - {name: Odile, type: Person}
  - {name: Tam, type: Person, died: chapter 2}
  - {name: Watch, type: Faction}
  - {name: Orr, type: Settlement}
  - {name: The Flood, type: Event, when: during chapter 3}
facts:
  - {subject: Lodger, relation: SERVES, object: Odile, valid_from: chapter 1, valid_until: the Flood}
  - {subject: Lodger, relation: MEMBER_OF, object: Watch, valid_from: 16 days after chapter 1}
  - {subject: Odile, relation: LOVES, object: Tam, secret: {known_by: [Odile], learned_in: [chapter 3]}}
scenes:
  - {scene: chapter 1, when: 3 November 1801, pov: Lodger}
  - {scene: chapter 2, when: May 1771, flashback: true, narrator: Odile, pov: Tam, present: [Watch], where: Orr}
  - {scene: chapter 2, starts: Odile put down her sewing, flashback: false}
  - {scene: chapter 3, when: next morning, present: [Lodger, Odile]}
"""


@pytest.fixture(scope="module")
def frame(lasting_desk):
    chapters = [
        "The Lodger came, fearing the Flood.",
        "Tam drowned that spring. Odile put down her sewing.",
        "She told him.",
    ]
    files = {f"Book/{number}.md": text for number, text in enumerate(chapters, 1)}
    config = "calendar: gregorian\nchapters: [Book]"
    assert lasting_desk.write(files | {"lore.yaml": config, "bible.yaml": BIBLE})["errors"] == []
    return lasting_desk


@pytest.mark.parametrize("upto", [{}, {"upto": "chapter 3"}])
def test_a_chapter_that_is_a_flashback_stays_in_the_past_though_it_returns_to_the_frame(frame, upto):
    for a in ("chapter 2", "death of Tam"):
        assert frame.call("compare_times", a=a, b="chapter 1", **upto)["order"] == "before"
    assert frame.call("compare_times", a="chapter 2 scene 2", b="chapter 1", **upto)["order"] == "after"


@pytest.mark.parametrize(
    ("a", "order", "days"),
    [
        ("3 days after chapter 1", "after", [3, 3]),
        ("two weeks after chapter 1", "after", [11, 17]),
        ("two weeks before chapter 1", "before", [11, 17]),
        ("after chapter 1", "after", [0, None]),
        ("before chapter 1", "before", [0, None]),
        ("before 1801", "before", [307, None]),
    ],
)
def test_the_days_to_a_loose_time_are_a_range(frame, a, order, days):
    result = frame.call("compare_times", a=a, b="chapter 1")
    assert (result["order"], result["days_between"]) == (order, days)


def test_a_loose_time_is_not_known_to_meet_one_of_its_days(frame):
    assert (
        frame.call("compare_times", a="two weeks after chapter 1", b="15 November 1801")["order"] == "unknown"
    )


@pytest.mark.parametrize(("weeks", "verdict"), [(1, "no"), (2, "possibly"), (3, "yes")])
def test_a_verdict_at_a_loose_time_holds_for_each_reading(frame, weeks, verdict):
    fact = {"subject": "Lodger", "relation": "MEMBER_OF", "object": "Watch"}
    assert frame.call("was_true_at", **fact, at_time=f"{weeks} weeks after chapter 1")["verdict"] == verdict


def test_whoever_always_knew_a_secret_has_not_known_it_since_others_learned_it(frame):
    knowers = frame.call("who_knows", subject="Odile", relation="LOVES")["knowers"]
    assert {one["name"]: one["since"] for one in knowers} == {"Odile": None, "Lodger": "chapter 3"}


@pytest.mark.parametrize(
    ("upto", "end", "order"), [("chapter 2", None, "unknown"), ("chapter 3", "the Flood", "after")]
)
def test_a_reader_is_told_when_an_event_is_in_the_scene_that_it_falls_in(frame, upto, end, order):
    (fact,) = frame.call("find_facts", relation="SERVES", upto=upto)["facts"]
    assert fact["valid_until"] == end
    assert frame.call("compare_times", a="the Flood", b="chapter 1", upto=upto)["order"] == order


def test_the_cast_of_a_flashback_does_not_follow_it_back_into_the_frame(frame):
    resumed = frame.call("list_scenes", story="chapter 2")["scenes"][1]
    assert (resumed["pov"], resumed["present"], resumed["where"]) == (None, [], None)
    assert frame.call("find_anachronisms")["violations"] == []


def test_someone_in_a_flashback_has_that_scene_though_the_one_it_was_cut_from_is_still_to_come(desk):
    bible = """
        entities: [{name: Odile, type: Person}]
        scenes:
          - {scene: chapter 1, when: 1801}
          - {scene: chapter 1, starts: I was young, when: 1771, flashback: true, pov: Odile}
    """
    text = "She brought the supper. I was young then."
    desk.write({"lore.yaml": "calendar: gregorian\nchapters: [Book]", "Book/1.md": text, "bible.yaml": bible})
    (scene,) = desk.world.viewed_as("Odile", at="1780").call("list_scenes")["scenes"]
    assert scene["when"] == "1771"


@pytest.mark.parametrize(("weeks", "total"), [(2, 0), (3, 1)])
def test_a_character_at_a_loose_time_knows_only_what_has_certainly_begun(frame, weeks, total):
    at = f"{weeks} weeks after chapter 1"
    odile = frame.world.viewed_as("Odile", at=at)
    assert odile.call("find_facts", relation="MEMBER_OF")["total"] == total
    assert odile.call("find_facts", relation="MEMBER_OF", at_time=at)["total"] == total


def test_one_who_is_asked_about_twice_is_described_once(frame):
    assert len(frame.call("kinship", a="Odile", b="Odile")["recorded"]) == 1
