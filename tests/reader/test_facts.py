"""When facts, and their ends, are told."""

import json

import pytest

from lore_engine import LoreError
from tests.reader.asking import facts, first_told
from tests.secrets.outlets import lore

CHAPTERS = (
    "Mira and Tam set out for the Wedding before dawn.",
    "They crossed the ford at noon, in heavy rain.",
    "Tam owed her forty crowns, he said.\n\n* * *\n\nShe forgave him the whole of it.",
    "It was over, and they went home by the coast road.",
)
CAST = """\
entities:
  - {name: Mira, type: Person}
  - {name: Tam, type: Person, died: chapter 4}
  - {name: Odile, type: Person}
  - {name: Wedding, type: Event, started_at: chapter 3}
"""
DEBT = {"subject": "Tam", "relation": "OWES", "object": "Mira"}


@pytest.fixture
def debt(book):
    return lambda terms: book(
        f"{CAST}facts: [{{subject: Mira, relation: OWES, object: Tam, {terms}}}]", *CHAPTERS
    )


@pytest.mark.parametrize(
    ("terms", "chapter"),
    [
        ("valid_from: chapter 2", 2),
        ("at: during Ch. II", 2),
        ("told: start", 1),
        ("told: chapter 3, valid_from: chapter 1", 3),
        ("told: chapter 3, secret: true", 3),
        ("quote: Tam owed her forty crowns", 3),
        ("source: chapter 4, valid_from: chapter 1", 4),
        ("source: chapter 1, valid_from: chapter 2", 2),
        ("valid_from: chapter 1, secret: {tier: public, since: chapter 3}", 3),
        ("valid_from: chapter 1, secret: true", None),
        ("valid_from: 3 days after chapter 1", None),
        ("valid_from: before chapter 2", None),
        ("valid_from: 412", None),
        ("quote: Tam", None),
        ("quote: Words that were cut from the book, valid_from: chapter 1", None),
        ("confidence: 1", None),
    ],
)
def test_where_a_fact_is_told(debt, terms, chapter):
    assert first_told(debt(terms).world, "OWES") == chapter


@pytest.mark.parametrize(
    ("terms", "chapter"),
    [
        ("valid_from: chapter 1, valid_until: chapter 3", 3),
        ("told: start, valid_until: the Wedding", 3),
        ("told: start, valid_until: death of Tam", 4),
        ("told: chapter 2, valid_from: 400, valid_until: 410", 2),
        ("told: chapter 3, valid_until: 2 days after chapter 1", 3),
        ("told: chapter 1, valid_until: 2 days after chapter 2", None),
        ("valid_from: chapter 1, valid_until: 410", None),
    ],
)
def test_an_end_looks_open_until_it_is_told(debt, terms, chapter):
    world = debt(terms).world
    ends = [world.call("find_facts", upto=f"chapter {number}")["facts"] for number in range(1, 5)]
    assert ends[-1]
    assert (
        next((number for number, found in enumerate(ends, 1) if found and found[0]["valid_until"]), None)
        == chapter
    )


def test_a_dated_end_waits_for_the_story_to_reach_it(debt):
    desk = debt("told: start, valid_from: 400, valid_until: 410")
    desk.write({"scenes.yaml": "scenes: [{scene: chapter 1, when: 405}, {scene: chapter 4, when: 411}]"})
    assert first_told(desk.world, "..year_410") == 4


def test_a_start_that_names_a_later_scene_is_unknown_until_then(debt):
    world = debt("told: chapter 1, valid_from: 2 years before chapter 4").world
    assert facts(world, "chapter 3") == ["Mira OWES Tam unknown.."]
    assert facts(world, "chapter 4") == ["Mira OWES Tam 2 years before chapter 4.."]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("entities: [{name: Tam, told: chapter 40}]", 'there is no "chapter 40"; the nearest: chapter 2'),
        ("entities: [{name: Tam, told: 412}]", '`told` is "412"; give a scene'),
        ("entities: [{name: Tam, eyes: {value: grey, told: after chapter 2}}]", "give a scene"),
    ],
)
def test_a_told_that_names_no_scene_is_an_error_and_tells_nothing(book, text, message):
    desk = book("entities: [Mira]", *CHAPTERS)
    [error] = desk.write({"more.yaml": text})["errors"]
    assert error.startswith("more.yaml:1: ")
    assert message in error
    told = json.dumps(desk.call("entity_context", name="Tam", upto="chapter 4"))
    assert "grey" not in told
    assert ("eyes" in text) == ('"found": true' in told)


def test_a_write_with_such_a_told_is_refused(book):
    with pytest.raises(LoreError, match='there is no "chapter 40"'):
        book(CAST, *CHAPTERS).call("record_facts", facts=[DEBT | {"told": "chapter 40"}])


def test_a_fact_waits_for_its_parties(book):
    desk = book(
        CAST + "facts: [{subject: Odile, relation: KNOWS, object: Mira, told: start}]",
        *CHAPTERS,
        "Odile came.",
    )
    assert first_told(desk.world, "KNOWS", 5) == 5


def test_a_death_is_told_in_its_scene(book):
    desk = book(CAST, *CHAPTERS)
    told = [
        json.dumps(desk.call("entity_context", name="Tam", upto=f"chapter {number}")) for number in (3, 4)
    ]
    assert ["chapter 4" in text for text in told] == [False, True]


@pytest.mark.parametrize(
    ("source", "quote", "scene"),
    [
        ("chapter 3", None, "chapter 3 scene 2"),
        ("Chapter 3, p. 41", None, "chapter 3 scene 2"),
        ("Book/3.md", None, "chapter 3 scene 2"),
        ("my notes", "Tam owed her forty crowns", "chapter 3 scene 1"),
        ("my notes", None, None),
    ],
)
def test_a_recorded_fact_is_told_in_the_scene_that_it_cites(book, source, quote, scene):
    desk = book(CAST, *CHAPTERS)
    desk.call("record_facts", facts=[DEBT | ({"quote": quote} if quote else {})], source=source)
    assert desk.call("who_knows", subject="Tam", relation="OWES")["reader"] == scene


def test_a_quote_follows_its_words_and_is_never_told_sooner_without_them(book):
    desk = book(CAST, *CHAPTERS)
    quoted = {"quote": "Tam owed her forty crowns", "valid_from": "chapter 1"}
    desk.call("record_facts", facts=[DEBT | quoted])
    desk.write({"Book/3.md": f"The night was cold.\n\n* * *\n\n{CHAPTERS[2]}"})
    assert desk.call("who_knows", subject="Tam", relation="OWES")["reader"] == "chapter 3 scene 2"
    for text in ("The night was cold.", None):
        desk.write({"Book/3.md": text})
        assert first_told(desk.world, "OWES", 2) is None


def test_a_fact_that_began_in_a_deleted_chapter_is_not_told_sooner(debt):
    desk = debt("source: chapter 1, valid_from: chapter 3")
    desk.write({"Book/3.md": None})
    assert facts(desk.world, "chapter 4") == []


def test_an_accepted_proposal_is_told_where_it_was_drawn_from(book):
    desk = book(CAST, "Mira met Tam.", "Rain.", "Tam owed Mira forty crowns.", "The end.")
    drawn = DEBT | {"quote": "Tam owed Mira forty crowns", "confidence": 0.9}
    [proposal] = desk.call("record_facts", facts=[drawn], source="Book/3.md:1")["proposals"]
    assert first_told(desk.world, "OWES", 3) is None
    lore(desk.root, "review", "accept", proposal)
    assert first_told(desk.world, "OWES", 3) == 3


def test_ending_a_fact_leaves_it_told_where_it_was(book):
    desk = book(CAST, *CHAPTERS)
    [fact] = desk.call("record_facts", facts=[DEBT], source="chapter 2")["facts"]
    desk.call("amend_fact", id=fact["id"], valid_until="chapter 4", source="chapter 4")
    assert facts(desk.world, "chapter 2") == ["Tam OWES Mira"]
    assert facts(desk.world, "chapter 4") == ["Tam OWES Mira ..chapter 4"]


def test_amending_gives_a_told_and_retracting_takes_the_fact_away(debt):
    desk = debt("secret: true")
    [fact] = desk.call("find_facts")["facts"]
    [fact] = desk.call("amend_fact", id=fact["id"], told="chapter 2")["facts"]
    assert first_told(desk.world, "OWES") == 2
    desk.call("retract_facts", ids=[fact["id"]])
    assert first_told(desk.world, "OWES") is None


def test_a_proposal_is_not_told(book):
    desk = book(CAST, *CHAPTERS)
    desk.call("record_facts", facts=[DEBT | {"told": "start"}], propose=True)
    assert first_told(desk.world, "OWES") is None


@pytest.mark.long
def test_what_is_in_doubt_or_held_is_not_told(book):
    twist = "facts: [{subject: Tam, relation: OWES, object: Mira, told: chapter 2}]\n"
    desk = book(CAST, *CHAPTERS, **{"GM/twist_yaml": twist})
    assert first_told(desk.world, "OWES") == 2
    desk.write({"GM/twist.yaml": twist + "entities: ["})
    assert first_told(desk.world, "OWES") is None
    desk.write({"GM/twist.yaml": twist})
    assert first_told(desk.world, "OWES") == 2
    (desk.root / "GM").rename(desk.root / "Later")
    desk.world.ingest()
    assert first_told(desk.world, "OWES") is None


def test_kinship_keeps_its_everyday_word(book):
    desk = book(
        CAST + "facts: [{subject: Tam, relation: FATHER_OF, object: Mira, told: chapter 2}]", *CHAPTERS
    )
    asked = [
        desk.call("find_facts", relation="FATHER_OF", upto=f"chapter {number}")["facts"] for number in (1, 2)
    ]
    assert list(map(len, asked)) == [0, 1]
