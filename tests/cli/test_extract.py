"""`lore extract` from end to end, with a model that is right about some things and makes others up."""

import json
import threading

import pytest

from lore_engine import World
from tests.scripted import Raw, says

CHAPTER = """\
# The oath

Rain fell all night.

In 431 Mira Vale swore herself to the Grey Watch.

# The debt

Mira Vale was said to owe money to Hodge. Hodge died in 440.
"""
OATH = {
    "subject": "Mira Vale",
    "relation": "MEMBER_OF",
    "object": "Grey Watch",
    "object_type": "Faction",
    "valid_from": "431",
    "quote": "In 431 Mira Vale swore herself to the Grey Watch",
    "confidence": 0.95,
}
DEBT = {"subject": "Mira", "relation": "OWES", "object": "Hodge", "confidence": 0.6}
DEBT["quote"] = "Mira Vale was said to owe money to Hodge"
DEATH = {"subject": "Hodge", "relation": "DIED", "at": 440, "quote": "Hodge died in 440", "confidence": 1}
BY_THE_DEBT = "by chapter 1 scene 2"
INVENTED = [
    OATH | {"quote": "Mira Vale took command of the Grey Watch"},
    OATH | {"subject": "Zorblax"},
    OATH | {"valid_from": "999"},
    "nonsense",
]


def reader(request):
    claims = [OATH, *INVENTED] if "swore" in request["messages"][-1]["content"] else [DEBT, DEATH]
    return says(f"Here you are:\n```json\n{json.dumps({'claims': claims})}\n```")


@pytest.fixture
def book(folder, llm):
    (folder / "lore.yaml").write_text("chapters: [one.md]")
    (folder / "one.md").write_text(CHAPTER)
    llm.script(reader)
    return folder


def canon(lore, *viewer):
    facts = lore("call", "find_facts", *viewer).json["facts"]
    return {(fact["relation"], fact["object"], fact["valid_from"]) for fact in facts}


def test_claims_wait_for_review_with_their_confidence_and_line(lore, book):
    tally = lore("extract", "--json").json
    assert tally["dropped"] == {
        "quote_not_found": 1,
        "party_not_named": 1,
        "date_not_stated": 1,
        "malformed": 1,
    }
    assert canon(lore) == set()
    listed = lore("review").out
    assert "Mira Vale MEMBER_OF Grey Watch from year_431 (one.md:5, confidence 0.95)" in listed
    assert "died: year_440 (one.md:9)" in listed
    lore("review", "accept", "all")
    assert canon(lore) == {("MEMBER_OF", "Grey Watch", "year_431"), ("OWES", "Hodge", BY_THE_DEBT)}
    watch = lore("call", "entity_context", "name=Grey Watch").json
    assert (watch["type"], "one.md:5" in watch["facts"][0]["sources"]) == ("Faction", True)
    assert "Zorblax" not in (book / "lore-journal.yaml").read_text()


def test_a_threshold_accepts_what_waits_from_an_earlier_run(lore, book, llm):
    lore("extract")
    assert "Accepted: 3," in lore("extract", "--accept-above", "0.9").out
    assert canon(lore) == {("MEMBER_OF", "Grey Watch", "year_431")}
    assert [one["what"] for one in lore("review", "--json").json["proposals"]] == [
        f"Mira Vale OWES Hodge from {BY_THE_DEBT}"
    ]
    assert len(llm.requests) == 2


def test_a_threshold_accepts_nothing_that_skipped_the_guards(lore, book):
    watch = {"name": "Grey Watch", "type": "Faction", "founded": 999}
    lore("call", "record_facts", "--args", json.dumps({"entities": [watch], "propose": True}))
    lore("extract", "--accept-above", "0")
    assert [one["id"] for one in lore("review", "--json").json["proposals"]] == ["1.1"]


def test_a_secret_death_waits_until_its_subject_is_defined(lore, book):
    (book / "lore.yaml").write_text("chapters: [{path: one.md, secret: true}]")
    assert lore("extract", "--json").json["dropped"]["secret_newcomer"] == 1
    (book / "cast.yaml").write_text("entities: [Hodge]")
    lore("extract", "--accept-above", "1")
    hodge = ("call", "entity_context", "name=Hodge")
    assert lore(*hodge).json["properties"] == {"died": "year_440"}
    assert lore(*hodge, "--tier", "mythic").json["properties"] == {}


@pytest.mark.long
def test_no_later_run_repeats_or_revives_a_proposal(lore, book):
    lore("extract")
    lore("review", "reject", "1")
    for path in [*book.glob("lore.db*"), *book.glob(".lore/extractions/*")]:
        path.unlink()
    tally = lore("extract", "--accept-above", "0", "--json").json
    assert (tally["read"], tally["proposed"], tally["already_proposed"]) == (2, 0, 3)
    assert canon(lore) == {("OWES", "Hodge", BY_THE_DEBT)}
    assert lore("extract", "--json").json["already_canon"] == 2


def test_a_rejected_claim_stays_so_when_its_names_come_to_mean_others(lore, book):
    lore("extract")
    lore("review", "reject", "all")
    (book / "cast.yaml").write_text(
        "entities: [{name: Grey Watch of Old, aliases: [Grey Watch]}, Hodge, Mira]"
    )
    assert lore("extract", "--json").json["proposed"] == 0


def test_an_edit_costs_only_its_passage_and_a_dry_run_nothing(lore, book, llm):
    estimate = lore("extract", "--dry-run", "--json").json
    assert (estimate["calls"], llm.requests) == (2, [])
    lore("extract")
    sent = sum(len(message["content"]) for request in llm.requests for message in request["messages"])
    assert estimate["input_tokens"] == pytest.approx(sent / 4, abs=2)
    (book / "one.md").write_text(CHAPTER.replace("Rain fell", "Snow fell\nand fell"))
    assert "Calls: 1." in lore("extract", "--dry-run").out
    assert "1 read" in lore("extract", "one.md").out
    assert len(llm.requests) == 3


@pytest.mark.parametrize(
    ("failure", "message"),
    [(Raw("no", 500), "answered 500"), (says("I would rather not."), "one.md:9: the model did not reply")],
)
def test_finished_work_outlasts_a_failure(lore, book, llm, failure, message):
    llm.script(reader, failure)
    outcome = lore("extract")
    assert (outcome.code, message in outcome.err) == (1, True), outcome.err
    assert "Grey Watch" in lore("review").out
    llm.script(reader)
    assert (lore("extract").code, len(llm.requests)) == (0, 1)


@pytest.mark.parametrize(
    ("config", "cast", "knows"),
    [
        ("chapters: [{path: one.md, secret: noble}]", "", ["noble", "mythic"]),
        ("chapters: [one.md]", "{name: Rain, secret: mythic}", ["mythic"]),
        ("chapters: [one.md]", "{name: Bo, aliases: [{value: Rain, secret: mythic}]}", ["mythic"]),
        ("chapters: [{path: one.md, secret: noble}]", "{name: Rain, secret: mythic}", ["mythic"]),
    ],
    ids=["its own", "a secret entity", "a secret name", "two secrets"],
)
def test_a_claim_is_as_secret_as_its_passage(lore, book, config, cast, knows):
    (book / "lore.yaml").write_text(config)
    (book / "cast.yaml").write_text(f"entities: [{cast}]")
    lore("extract", "--accept-above", "0")
    assert ("MEMBER_OF", "Grey Watch", "year_431") in canon(lore)
    with World.open(book) as world:
        for tier in ("public", "noble", "mythic"):
            seen = world.viewed_as(tier=tier).call("lookup", query="Grey Watch")["matches"]
            assert bool(seen) == (tier in knows)


def test_a_part_of_a_secret_name_does_not_unmask_its_bearer(lore, book):
    (book / "cast.yaml").write_text("entities: [{name: Bo, aliases: [{value: Black Hodge, secret: true}]}]")
    lore("extract", "--accept-above", "0")
    assert ("OWES", "Bo", BY_THE_DEBT) in canon(lore)
    assert canon(lore, "--tier", "public") == {("MEMBER_OF", "Grey Watch", "year_431")}
    assert lore("call", "entity_context", "name=Bo", "--tier", "public").json["properties"] == {}


def test_a_quote_is_cited_on_its_line_below_comments_and_gaps(lore, book):
    (book / "one.md").write_text(CHAPTER.replace("night.\n", "night.\n\n\n%% Check\nthis. %%\n"))
    lore("extract")
    assert "from year_431 (one.md:9," in lore("review").out


@pytest.mark.parametrize(
    "form",
    [
        'Maybe {"claims": [1]}.</think>{"claims": CLAIMS}',
        '{"entities": [{"name": "Hodge"}], "claims": CLAIMS}',
        'The form is {"claims": []}, so:\n{"claims": CLAIMS}',
    ],
)
def test_the_claims_are_found_among_other_json(lore, book, llm, form):
    llm.script(says(form.replace("CLAIMS", json.dumps([DEBT]))))
    assert lore("extract", "--json").json["proposed"] == 1


def test_a_character_does_not_learn_what_a_later_chapter_tells(lore, book):
    (book / "lore.yaml").write_text("chapters: [{path: one.md, at: 445}]")
    (book / "cast.yaml").write_text("entities: [Bo]")
    lore("extract", "--accept-above", "0")
    assert canon(lore, "--as", "Bo", "--at", "444") == set()
    assert len(canon(lore, "--as", "Bo", "--at", "446")) == len(canon(lore, "--tier", "public")) == 2


def test_what_is_missing_is_named(lore, folder):
    assert "no prose to read" in lore("extract").err
    (folder / "Mira.md").write_text("She keeps bees.")
    assert '"two.md" has no passages' in lore("extract", "two.md").err
    assert "Calls: 1." in lore("extract", "--dry-run").out
    outcome = lore("extract")
    assert (outcome.code, outcome.out, "set LORE_LLM_URL" in outcome.err) == (1, "", True)


def test_a_draft_is_checked_on_the_claims_that_the_llm_finds(lore, folder, llm):
    (folder / ".draft.md").write_text("Dawn.\n\nIn 400 Mira Vale swore herself to the Grey Watch.")
    early = OATH | {"valid_from": "400", "quote": "In 400 Mira Vale swore herself to the Grey Watch"}
    llm.script(says(json.dumps([early, *INVENTED])))
    outcome = lore("check-draft", ".draft.md", "--json")
    found = [(one["rule"], one["line"]) for one in outcome.json["problems"]]
    assert found == [("acts-before-birth", 3), ("undefined-entity", 3)]
    assert "does not bear out (4)" in outcome.json["not_checked"][0]
    assert lore("check-draft", ".draft.md", "--no-llm").code == 0
    assert len(llm.requests) == 1
    llm.script(Raw("no", 500))
    assert "answered 500" in lore("check-draft", ".draft.md", "--json").json["not_checked"][0]
    assert not (folder / "lore-journal.yaml").exists()


def test_calls_run_side_by_side_and_are_told_the_story_so_far(lore, folder, llm):
    (folder / "lore.yaml").write_text("chapters: [Book]")
    (folder / "Book").mkdir()
    texts = {2: "I am Oona Quill, whom they call Wren.", 9: "Wren slept.", 10: "I was nineteen."}
    for number, text in texts.items():
        (folder / "Book" / f"{number}.md").write_text(text)
    replies = {
        2: [
            {"scene": "2", "narrator": "Wren"},
            {"name": "Oona Quill", "type": "Person", "aliases": ["Wren"]},
        ],
        9: [],
        10: [
            {"subject": "I", "property": "age", "value": 19, "quote": "I was nineteen"},
            {"scene": "chapter 10", "narrator": "Oona Quill"},
        ],
    }
    both = threading.Barrier(2)

    def model(request):
        (number,) = (one for one, text in texts.items() if request["messages"][-1]["content"].endswith(text))
        if number > 2:
            both.wait(timeout=30)
        return says(json.dumps({"claims": replies[number]}))

    llm.script(model)
    assert lore("extract", "--accept-above", "0", "--json").json["dropped"] == {}
    first, *later = (request["messages"][-1]["content"] for request in llm.requests)
    assert first.endswith(texts[2])
    assert all("The last narrator: Wren" in text for text in later)
    assert ['"name": "Oona Quill"' in text for text in later].count(True) == 1
    assert lore("call", "state_at", "entity=Wren", "at_time=chapter 10").json["age"] == 19


@pytest.mark.long
def test_review_lists_what_an_edit_has_left_unsupported(lore, book):
    lore("extract", "--accept-above", "0.9")
    (book / "one.md").write_text(CHAPTER.replace("died in 440", "throve"))
    assert "No longer supported by the text: 1." in lore("extract").out
    (stale,) = lore("review", "--json").json["unsupported"]
    assert 'the text no longer has "Hodge died in 440"' in lore("review").out
    lore(*stale["fix"].split()[1:])
    assert "unsupported" not in lore("review", "--json").json
