"""`list_scenes`, `recap`, `compare_times` and `timeline` on one short book, and on a campaign."""

from itertools import combinations
from random import Random

import pytest

from lore_engine import LoreError

BOOK = {
    "lore.yaml": "calendar: gregorian\nchapters: [{path: Book, story: The Salt Road}]\n"
    "common_knowledge: {folders: lore_of_it.yaml}",
    "Book/1.md": "# Chapter 1: Low Water\n\nMira Vale counted the boats at Saltmouth.\n",
    "Book/2.md": "# Chapter 2\n\nTam swore the oath. Nobody had seen Pim.\n\n***\n\nMira lost the key in the mud.\n",
    "Book/3.md": "# Chapter 3\n\nOdile was young then, and buried a box.\n",
    "Book/4.md": "# Chapter 4\n\nPim Tallow came in late, and said who had fired.\n",
    "Book/5.md": "# Chapter 5\n\nThey left.\n",
    "lore_of_it.yaml": """
        entities:
          - {name: Mira Vale, aliases: [Mira], type: Person, born: 1780}
          - {name: Tam, type: Person, died: chapter 4}
          - {name: Odile, type: Person}
          - {name: Pim Tallow, type: Person}
          - {name: Grey Heron, type: Person, secret: true}
          - {name: Watch, type: Faction}
          - {name: Saltmouth, type: Location}
          - {name: The Flood, type: Event, when: 2 days after chapter 2}
        facts:
          - {subject: Tam, relation: MEMBER_OF, object: Watch, valid_from: chapter 2 scene 1, valid_until: chapter 4}
          - {subject: Odile, relation: LIVES_IN, object: Saltmouth, valid_from: chapter 3}
          - {subject: Mira, relation: MEMBER_OF, object: Watch, valid_from: 6 November 1801}
          - {subject: Pim Tallow, relation: LIVES_IN, object: Saltmouth, source: chapter 5}
          - {subject: Odile, relation: KILLED, object: Tam, told: chapter 5,
             secret: {learned_in: [chapter 4, chapter 5], except: [Tam]}}
        scenes:
          - {scene: chapter 1, when: 3 November 1801, pov: Mira, where: Saltmouth}
          - {scene: chapter 2, when: next morning, pov: Tam, present: [Mira]}
          - {scene: chapter 3, when: 30 years before chapter 1, flashback: true, pov: Odile}
          - {scene: chapter 4, when: 5 days after chapter 2, pov: Mira, present: [Tam, Pim Tallow, Grey Heron]}
          - {scene: chapter 5, pov: Mira, present: [Odile]}
          - {scene: chapter 6, present: [Pim Tallow]}
    """,
}
CAMPAIGN = {
    "lore.yaml": "sessions: [{path: Sessions, story: Embers, party: Company}]",
    "Sessions/Session 1.md": "We met Pim at the ford.\n",
    "Sessions/Session 2.md": "\n\n".join(f"Turn {n}. " + "The road went on. " * 50 for n in range(60)),
    "people.yaml": """
        entities: [{name: Company, type: Faction}, {name: Pim, type: Person}, {name: Ash, type: Person}]
        facts: [{subject: Ash, relation: MEMBER_OF, object: Company, valid_from: session 2}]
        scenes: [{scene: session 3, present: [Pim]}]
    """,
}
TWO = ["chapter 2 scene 1", "chapter 2 scene 2"]


@pytest.fixture(scope="module")
def book(lasting_desk):
    assert lasting_desk.write(BOOK)["errors"] == []
    return lasting_desk.world


def column(rows, key="scene"):
    return [row.get(key) for row in rows]


def lines(events):
    return [one.get("scene") or f"{one['subject']} {one['event']}" for one in events]


def test_scenes_are_listed_in_telling_order_with_what_is_stated_of_them(book):
    listed = book.call("list_scenes", story="the salt road")
    assert listed["total"] == 7
    assert column(listed["scenes"]) == ["chapter 1", *TWO, *(f"chapter {n}" for n in range(3, 7))]
    first, second, third = listed["scenes"][:3]
    assert {key: first[key] for key in ("title", "when", "pov", "present", "where", "words")} == {
        "title": "Low Water",
        "when": "3 November 1801",
        "pov": "Mira Vale",
        "present": ["Mira Vale"],
        "where": "Saltmouth",
        "words": 7,
    }
    assert (second["when"], second["bounds"]) == ("next morning", "year_1801.month_11.day_4")
    assert third["when"] == "next morning"
    assert column(listed["scenes"], "planned") == [None] * 6 + [True]
    with pytest.raises(LoreError, match="The Salt Road"):
        book.call("list_scenes", story="Embers")


def test_an_entity_appears_where_it_is_present_or_named_even_by_a_given_name(book):
    found = book.call("list_scenes", entity="Pim Tallow")
    assert (found["first"], found["last"]) == ("chapter 2 scene 1", "chapter 4")
    assert column(found["scenes"], "appears") == ["named", "present", "present"]
    assert "Nobody had seen Pim" in found["scenes"][0]["passage"]
    assert found["scenes"][0]["sources"][0] == "Book/2.md:3"


def test_a_viewer_is_told_only_of_their_own_scenes_and_of_no_hidden_name(book):
    assert "Heron" not in str(book.viewed_as(tier="public").call("list_scenes"))
    for tam in (book.viewed_as(character="Tam"), book.viewed_as(character="Tam", upto="chapter 5")):
        scenes = tam.call("list_scenes")["scenes"]
        assert column(scenes) == [*TWO, "chapter 4"]
        assert scenes[-1]["words"] == 0
        assert tam.call("recap", scene="chapter 4")["text"] == []
        assert tam.call("recap", scene="chapter 1")["introduced"] == []
        assert set(column(tam.call("timeline")["events"])) == {None, *TWO, "chapter 4"}
    assert column(book.viewed_as(character="Tam", at="chapter 2").call("list_scenes")["scenes"]) == TWO


def test_a_recap_says_what_a_chapter_brought_in_and_changed(book):
    second, fourth = (book.call("recap", scene=f"chapter {n}") for n in (2, 4))
    assert column(second["introduced"], "name") == ["Pim Tallow", "Tam"]
    assert lines(second["began"]) == ["Tam began"]
    assert column(second["text"]) == TWO
    assert second["text"][1] == {
        "scene": TWO[1],
        "text": "Mira lost the key in the mud.",
        "sources": ["Book/2.md:7"],
    }
    assert lines(fourth["ended"]) == ["Tam ended", "Tam died"]
    assert lines(book.call("recap", scene="chapter 5")["began"]) == ["Pim Tallow stated"]


def test_a_stretch_has_its_flashbacks_and_the_dates_that_certainly_fall_within_it(book):
    began = book.call("recap", since="chapter 2", scene="chapter 4")["began"]
    assert sorted(lines(began)) == ["Mira Vale began", "Odile began", "Tam began", "The Flood happened"]
    with pytest.raises(LoreError, match="swap them"):
        book.call("recap", since="chapter 4", scene="chapter 2")
    with pytest.raises(LoreError, match=r"nearest.*chapter 6"):
        book.call("recap", scene="chapter 9")


def test_a_secret_is_learned_once_by_each_who_was_there(book):
    def learned(world, chapter, key):
        return column(world.call("recap", scene=f"chapter {chapter}")["learned"], key)

    assert learned(book, 4, "who") == [["Grey Heron", "Mira Vale", "Pim Tallow"]]
    assert learned(book, 5, "who") == [["Odile", "the reader"]]
    mira, tam = (book.viewed_as(character=name) for name in ("Mira", "Tam"))
    assert [learned(mira, n, "relation") for n in (4, 5)] == [["KILLED"], []]
    assert learned(tam, 4, "relation") == learned(book.viewed_as(upto="chapter 4"), 4, "relation") == []
    assert learned(book.viewed_as(upto="chapter 5"), 5, "relation") == ["KILLED"]


def test_who_knows_gives_the_scene_in_which_each_learned_it(book):
    def knowers(**at):
        found = book.call("who_knows", subject="Odile", relation="KILLED", **at)
        assert "unknown_names" not in found
        return {one["name"]: (one["why"], one["since"]) for one in found["knowers"]}

    assert knowers(at_time="chapter 2") == {}
    assert knowers(at_time="chapter 4").keys() == {"Grey Heron", "Mira Vale", "Pim Tallow"}
    assert knowers()["Mira Vale"] == ("was present in chapter 4", "chapter 4")
    assert knowers(at_time="chapter 5")["Odile"] == ("was present in chapter 5", "chapter 5")


@pytest.mark.parametrize(
    ("a", "b", "order", "days"),
    [
        ("chapter 1", "chapter 4", "before", [6, 6]),
        ("chapter 4", "chapter 1", "after", [6, 6]),
        ("chapter 4", "chapter 5", "before", [0, None]),
        ("the Flood", "death of Tam", "before", [3, 3]),
        ("chapter 2 scene 1", "chapter 2", "overlaps", [0, 0]),
        ("chapter 5", "1 December 1801", "unknown", [None, 22]),
        ("1 March 1804", "1 February 1804", "after", [29, 29]),
        ("1801", "chapter 1", "overlaps", [0, 0]),
    ],
)
def test_two_times_compare(book, a, b, order, days):
    found = book.call("compare_times", a=a, b=b)
    assert (found["order"], found["days_between"]) == (order, days)


def test_a_comparison_gives_its_reasons_and_a_run_of_assumptions_is_one(book):
    because = book.call("compare_times", a="chapter 1", b="chapter 4")["because"]
    assert {
        "constraint": "chapter 4 takes place: 5 days after chapter 2",
        "sources": ["lore_of_it.yaml:22"],
    } in because
    (assumed,) = book.call("compare_times", a="chapter 4", b="chapter 6")["because"]
    assert assumed["constraint"] == "chapter 4 is taken to come before chapter 6, as it is told first"
    public = book.viewed_as(tier="public").call("compare_times", a="chapter 1", b="chapter 4")
    assert column(public["because"], "sources") == [[]] * len(because)


def test_a_timeline_has_scenes_and_undated_events_in_either_order(book):
    assert lines(book.call("timeline")["events"]) == [
        *("chapter 3", "Odile began", "Mira Vale born", "chapter 1", TWO[0], "Tam began", TWO[1]),
        *(
            "The Flood happened",
            "Mira Vale began",
            "chapter 4",
            "Tam ended",
            "Tam died",
            "chapter 5",
            "chapter 6",
        ),
    ]
    told = book.call("timeline", order="told", since="chapter 2 scene 2", until="chapter 3")["events"]
    assert lines(told) == [TWO[1], "chapter 3", "Odile began"]
    assert lines(book.call("timeline", entity="Tam", since="the Flood")["events"]) == [
        "chapter 4",
        "Tam ended",
        "Tam died",
    ]


def test_a_hidden_scene_does_not_reorder_parallel_threads(desk):
    threads = dict(enumerate(["north", "north", "north", "south"], 1))
    files = {
        f"Book/{n}.md": f"---\nthread: {thread}\n---\n# Chapter {n}\n\nOn.\n" for n, thread in threads.items()
    }
    hidden = {"Book/2.md": files["Book/2.md"].replace("---\n", "---\nsecret: true\n", 1)}
    for change in (files | hidden | {"lore.yaml": "chapters: [Book]"}, {"Book/2.md": None}):
        desk.write(change)
        events = desk.world.viewed_as(tier="public").call("timeline")["events"]
        assert lines(events) == ["chapter 1", "chapter 3", "chapter 4"]


@pytest.mark.parametrize("seed", range(6))
def test_a_timeline_never_goes_against_what_is_certain(desk, seed):
    chance, scenes = Random(seed), []
    for number in range(1, 11):
        other, day = f"chapter {chance.randint(1, 10)}", f"{chance.randint(1, 4)} May 1801"
        whens = [f"when: {when}" for when in (f"before {other}", f"2 days after {other}", day)]
        keys = chance.choice([*whens, "flashback: true", *(f"thread: {name}" for name in "aabb")])
        scenes.append(f"{{scene: chapter {number}, {keys}}}")
    desk.write({"lore.yaml": "calendar: gregorian", "plan.yaml": f"scenes: [{', '.join(scenes)}]"})
    order = lines(desk.call("timeline")["events"])
    assert len(order) == 10
    found = {desk.call("compare_times", a=a, b=b)["order"] for a, b in combinations(order, 2)}
    assert "before" in found
    assert "after" not in found


def test_a_character_is_asked_about_a_chapter(book):
    def members(question, **at):
        return column(
            book.call("query_as_npc", npc_name="Odile", question=question, **at)["facts"], "subject"
        )

    assert members("Who was a member of the Watch in chapter 2?")[0] == "Tam"
    assert members("In chapter 5, who was a member of the Watch?")[0] == "Mira Vale"
    assert members("Who is a member of the Watch?", at_time="chapter 2") == ["Tam"]


def test_a_long_session_is_paged_and_one_that_is_only_planned_is_no_meeting(desk):
    desk.write(CAMPAIGN)
    assert column(desk.call("list_scenes", entity="Pim")["scenes"]) == ["session 1"]
    ash, text, cursor = desk.world.viewed_as(character="Ash"), "", None
    assert column(ash.call("list_scenes")["scenes"]) == ["session 2"]
    while cursor or not text:
        page = ash.call("recap", scene="session 2", cursor=cursor)
        text, cursor = text + "".join(column(page["text"], "text")), page.get("next_cursor")
    assert text.count("The road went on.") == 3000
    (story,) = desk.call("list_worlds")["worlds"][0]["stories"]
    assert (story["name"], story["kind"], story["first"]) == ("Embers", "campaign", "session 1")
