"""When entities and their names are told."""

import json

import pytest

from tests.reader.asking import facts, names


def test_an_entity_is_told_where_it_is_named_or_listed_with_its_type_and_gender(book):
    desk = book(
        "entities: [{name: Mira, type: Person, gender: female, eyes: grey}, Tam, Odile]",
        "Mira rowed.",
        "---\npresent: [Tam]\n---\nHe waited.",
    )
    assert names(desk.world, "chapter 1") == {"mira": "Mira"}
    assert names(desk.world, "chapter 2") == {"mira": "Mira", "tam": "Tam"}
    mira = json.dumps(desk.call("entity_context", name="Mira", upto="chapter 2"))
    assert "Person" in mira
    assert "female" in mira
    assert "grey" not in mira


@pytest.mark.parametrize(
    "text", ["The Stranger came.", "---\npresent: [Corvin Ashe]\n---\nThen the stranger came."]
)
def test_an_entity_goes_by_a_told_name_and_its_id_gives_away_no_other(book, text):
    desk = book("entities: [{name: Corvin Ashe, aliases: [The Stranger]}]", text, "He was Corvin Ashe.")
    assert names(desk.world, "chapter 1") == {"the_stranger": "The Stranger"}
    assert names(desk.world, "chapter 2") == {"corvin_ashe": "Corvin Ashe"}
    for hidden in ("Corvin Ashe", "corvin_ashe"):
        assert desk.call("entity_context", name=hidden, upto="chapter 1")["found"] is False


def test_a_chapters_list_does_not_give_a_name_away_before_its_text_uses_another(book):
    text = "---\npresent: [Corvin Ashe]\n---\nRain fell.\n\n* * *\n\nThe Stranger came."
    desk = book("entities: [{name: Corvin Ashe, aliases: [The Stranger]}]", text)
    assert names(desk.world, "chapter 1 scene 1") == {"unnamed": "Unnamed"}
    assert names(desk.world, "chapter 1") == {"the_stranger": "The Stranger"}


def test_an_id_that_is_made_of_told_words_is_kept(book):
    desk = book("entities: [{id: mira, name: Mira Vance}, {id: true_heir, name: Tam}]", "Mira Vance met Tam.")
    assert names(desk.world, "chapter 1") == {"mira": "Mira Vance", "tam": "Tam"}


def test_a_shared_name_tells_only_those_whom_the_scene_lists(book):
    desk = book(
        "entities: [{id: elder, name: Cathy}, {id: younger, name: Cathy}]",
        "Cathy called.",
        "---\npresent: [younger]\n---\nCathy came.",
        "---\npresent: [elder]\n---\nCathy went.",
    )
    assert [list(names(desk.world, f"chapter {number}")) for number in (1, 2, 3)] == [
        [],
        ["cathy"],
        ["cathy", "cathy_2"],
    ]


def test_a_secret_namesake_takes_nothing_from_a_public_one(book):
    desk = book("entities: [Cathy, {id: ghost, name: Cathy, secret: true}]", "Cathy called.")
    assert names(desk.world, "chapter 1") == {"cathy": "Cathy"}


def test_told_holds_an_entity_back_and_start_makes_one_common_knowledge(book):
    desk = book("entities: [{name: Mira, told: chapter 2}, {name: Orr, told: Start}]", "Mira rowed.", "Rain.")
    assert names(desk.world, "chapter 1") == {"orr": "Orr"}
    assert names(desk.world, "chapter 2") == {"orr": "Orr", "mira": "Mira"}


@pytest.mark.parametrize("secrecy", ["", "secret: true,"])
def test_an_alias_with_told_leads_nowhere_until_then(book, secrecy):
    desk = book(
        f"""
        entities: [Tam, {{name: Odile, aliases: [{{value: The Moth, {secrecy} told: chapter 2}}]}}]
        facts: [{{subject: The Moth, relation: BETRAYED, object: Tam, at: chapter 1}}]
        """,
        "---\npresent: [Tam, The Moth]\n---\nThe Moth robbed Tam.",
        "Odile confessed.",
    )
    assert names(desk.world, "chapter 1") == {"tam": "Tam"}
    assert facts(desk.world, "chapter 1") == []
    assert "The Moth robbed Tam." in json.dumps(desk.call("search_lore", query="robbed", upto="chapter 1"))
    assert facts(desk.world, "chapter 2") == ["Odile BETRAYED Tam chapter 1..chapter 1"]
    assert desk.call("entity_context", name="The Moth", upto="chapter 2")["id"] == "odile"


def test_a_value_waits_for_a_name_that_is_held_back(book):
    desk = book(
        """
        entities:
          - {name: Corvin, told: chapter 2}
          - {name: Mira, fear: {value: That Corvin lives, valid_from: chapter 1}}
        """,
        "Mira rowed.",
        "Rain.",
    )
    told = [
        json.dumps(desk.call("entity_context", name="Mira", upto=f"chapter {number}")) for number in (1, 2)
    ]
    assert ["Corvin" in text for text in told] == [False, True]


def test_told_opens_an_entity_in_a_secret_file_or_note_and_what_only_it_hid(book):
    desk = book(
        "entities: [Mira]\nfacts: [{subject: Mira, relation: MEMBER_OF, object: Night Hand, valid_from: chapter 1}]",
        "Mira rowed past the Wick Cellar.",
        "Rain.",
        secrets_yaml="entities: [{name: Night Hand, type: Guild, told: chapter 2, motto: Hush}]",
        **{"GM/Wick Cellar_md": "---\ntold: chapter 2\n---\nThe plot is hatched here."},
    )
    assert names(desk.world, "chapter 1") == {"mira": "Mira"}
    assert set(names(desk.world, "chapter 2").values()) == {"Mira", "Night Hand", "Wick Cellar"}
    assert facts(desk.world, "chapter 2") == ["Mira MEMBER_OF Night Hand chapter 1.."]
    told = json.dumps(
        [desk.call("entity_context", name=name, upto="chapter 2") for name in ("Night Hand", "Wick Cellar")]
    )
    assert "Guild" in told
    assert "Hush" not in told
    assert "hatched" not in told


def test_a_sessions_own_entity_is_told_with_it_and_no_sooner(book):
    sessions = {"Play/1 Arrival_md": "They feared the Betrayal.", "Play/2 Betrayal_md": "It came."}
    desk = book("entities: [Mira]", config='sessions: ["Play/**"]', **sessions)
    assert [len(names(desk.world, f"session {number}")) for number in (1, 2)] == [1, 2]


def test_a_session_keeps_back_a_passage_that_names_a_secret(book):
    desk = book(
        "entities: [{name: Wick Cellar, secret: true}]",
        "They slept above the Wick Cellar.",
        config='sessions: ["Book/**"]',
    )
    assert "slept" not in json.dumps(desk.call("search_lore", query="above", upto="session 1"))
