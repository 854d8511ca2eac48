import pytest

from lore_engine.model.problem import LoreError
from tests.cli.conftest import lore  # noqa: F401
from tests.web.conftest import serve, words_on  # noqa: F401

BOOK = "# Chapter 1\n\nMira met Tam.\n\n# Chapter 2\n\nTam knew Odile. Mira knew Odile.\n"


def knows(a, b):
    return {"subject": a, "relation": "KNOWS", "object": b}


@pytest.fixture
def world(build):
    desk = build("entities: [{name: Mira, type: Person}]", "chapters: [book.md]", book_md=BOOK)
    for source, name, facts in (
        ("chapter 1", "Tam", [knows("Mira", "Tam") | {"quote": "Mira met Tam"}]),
        (
            "book.md:7",
            "Odile",
            [knows(one, "Odile") | {"quote": f"{one} knew Odile"} for one in ("Tam", "Mira")],
        ),
    ):
        entities = [{"name": name, "type": "Person"}]
        desk.call("record_facts", entities=entities, facts=facts, source=source, propose=True)
    return desk


def waiting(desk):
    return [one["id"] for one in desk.call("review_proposals")["proposals"]]


def test_proposals_are_counted_and_listed_by_chapter_and_character(world):
    world.call("record_facts", facts=[knows("Mira", "Bo")], propose=True)
    listed = world.call("review_proposals")
    assert listed["by_chapter"] == {"chapter 1": 2, "chapter 2": 3, "no chapter": 1}
    assert listed["by_character"] == {"Mira": 3, "Odile": 3, "Tam": 3, "Bo": 1}
    assert [
        one["id"]
        for one in world.call("review_proposals", chapter="Chapter II", character="tam")["proposals"]
    ] == ["2.2"]
    with pytest.raises(LoreError, match="Odile"):
        world.call("review_proposals", character="Odille")


def test_a_group_brings_its_newcomers_and_one_undo_takes_it_back(world):
    before = waiting(world)
    assert world.call("review_proposals", decision="accept", chapter="chapter 2")["decided"] == 4
    assert waiting(world) == ["1.2"]
    assert "undefined-entity" not in str(world.call("find_orphans"))
    assert world.call("review_proposals", decision="accept", chapter="chapter 2")["revision"] is None
    world.call("undo")
    assert waiting(world) == before


def test_one_that_cannot_be_accepted_holds_back_no_other(world):
    world.call("review_proposals", decision="reject", ids=["1"], character="Tam")
    done = world.call("review_proposals", decision="accept", chapter="2")
    assert done["left_waiting"] == [{"id": "2.2", "why": 'it names "Tam", whose own proposal was rejected'}]
    assert waiting(world) == ["2.2"]


def test_rejecting_a_chapter_keeps_the_newcomers_of_others(world):
    done = world.call("review_proposals", decision="reject", chapter="chapter 1")
    assert done["left_waiting"] == [{"id": "1.1", "why": "proposal 2.2 needs it"}]


def test_the_command_lists_and_decides_groups(world, lore):  # noqa: F811
    at = ("--world", world.root)
    assert "      3  chapter 2" in lore("review", *at).out
    assert len(lore("review", "--character", "Odile", "--json", *at).json["proposals"]) == 3
    assert (
        "proposals accepted: 2, of chapter 1" in lore("review", "accept", "--chapter", "chapter 1", *at).out
    )
    assert "No such proposal" in lore("review", "accept", "--chapter", "chapter 1", *at).out


def test_a_form_sent_twice_decides_no_second_group(world, serve):  # noqa: F811
    client = serve(world)
    assert 'name="group"' not in client.get("/review").text
    assert 'name="ids" value="1.1 1.2"' in client.get("/review?chapter=chapter+1").text
    for _ in range(2):
        page = client.post("/review?chapter=chapter+1", data={"group": "accept", "ids": "1.1 1.2"})
        assert "No proposal of chapter 1 is waiting" in words_on(page)
        assert "<button" not in page.text.partition("No proposal of")[2].partition("Two entries")[0]
    assert waiting(world) == ["2.1", "2.2", "2.3"]


def test_a_proposal_whose_scene_is_gone_is_left_waiting(world):
    facts = [knows("Mira", "Tam") | {"at": "chapter 2"}]
    world.call("record_facts", facts=facts, propose=True)
    world.write({"book.md": BOOK.partition("# Chapter 2")[0]})
    done = world.call("review_proposals", decision="accept", ids=["1", "3"])
    assert (done["decided"], done["left_waiting"]) == (2, [{"id": "3.1", "why": "its scene is gone"}])
