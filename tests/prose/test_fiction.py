"""What an assistant can record of a story: its cast, its scenes, and facts that are dated and told by them."""

import pytest

from tests.prose.conftest import accept_all

BOOK = {
    "lore.yaml": "calendar: gregorian\nchapters: [Book]",
    "Book/2.md": """\
Jane Vale came to Saltmouth with Tam. She was five and twenty, and her eyes were grey.
Mr. Vale, her father, carried the brass key. The late Sir Hugh had been Mr. Vale's brother.

That evening at the Eel, Miss Vale swore herself to the Watch.
""",
    "Book/10.md": """\
Next morning I found Tam on the quay. I am Jane's cousin, and I was nineteen.
"Mr. Vale killed Sir Hugh," said Tam. I told him that Jane had stolen the brass key.
""",
    "Book/11.md": "Tam died at noon, and Jane took the brass key. Tam's mother wept.\n",
    "cast.yaml": "entities: [{name: Odile, type: Person}]\nscenes: [{scene: chapter 10, narrator: Odile}]",
}
CAST = [
    {"name": "Jane Vale", "type": "Person", "gender": "female", "aliases": ["Miss Vale"]},
    {"name": "Mr. Vale", "type": "Person"},
    {"name": "Sir Hugh", "type": "Person"},
    {"name": "Tam", "type": "Person"},
]


def link(triple, quote, **more):
    return dict(zip(("subject", "relation", "object"), triple.split("|"), strict=False), quote=quote, **more)


def value(subject, key, said, quote, **more):
    return {"subject": subject, "property": key, "value": said, "quote": quote, **more}


FACTS = {
    2: [
        value("Jane", "age", "25", "She was five and twenty"),
        value("Miss Vale", "eye colour", "gray", "her eyes were grey"),
        link("Mr. Vale|FATHER_OF|Jane", "Mr. Vale, her father"),
        link(
            "Mr. Vale|POSSESSES|the brass key",
            "Mr. Vale, her father, carried the brass key",
            object_type="Item",
        ),
        link("Sir Hugh|DIED", "The late Sir Hugh", timing="earlier"),
        link("Miss Vale|MEMBER_OF|Watch", "Miss Vale swore herself to the Watch", timing="begins"),
    ],
    10: [
        link("I|COUSIN_OF|Jane", "I am Jane's cousin"),
        value("Odile", "age", "nineteen", "I was nineteen"),
        link("Mr. Vale|KILLED|Sir Hugh", "Mr. Vale killed Sir Hugh", said_by="Tam", timing="earlier"),
        link(
            "Jane|STOLE|the brass key",
            "Jane had stolen the brass key",
            timing="earlier",
            learned_in="chapter 10",
            known_by=["Jane"],
        ),
    ],
    11: [
        link("Tam|DIED", "Tam died at noon", timing="happens"),
        link("Jane|POSSESSES|the brass key", "Jane took the brass key", timing="begins"),
        link("Tam's mother|MOTHER_OF|Tam", "Tam's mother wept", subject_type="Person"),
    ],
}
SCENES = {
    2: [
        {"scene": "chapter 2", "where": "Saltmouth", "present": ["Miss Vale", "Tam", "Mr. Vale"]},
        {"scene": "chapter 2", "starts": "that evening at the eel", "when": "same day", "where": "the Eel"},
    ],
    10: [{"scene": "chapter 10", "when": "next morning", "pov": "I", "present": ["Tam"]}],
}


def record(desk, chapter, **lists):
    return desk.call("record_facts", source=f"Book/{chapter}.md:1", **lists)


def record_all(desk):
    return [
        record(desk, number, entities=CAST * (number == 2), facts=facts, scenes=SCENES.get(number, []))
        for number, facts in FACTS.items()
    ]


@pytest.fixture(scope="module")
def bible(lasting_desk):
    assert lasting_desk.write(BOOK)["ok"]
    assert [result.get("refused") for result in record_all(lasting_desk)] == [None] * 3
    accept_all(lasting_desk)
    return lasting_desk


@pytest.fixture
def book(desk):
    assert desk.write(BOOK)["ok"]
    return desk


def verdict(world, triple, at):
    return world.call(
        "was_true_at",
        **dict(zip(("subject", "relation", "object"), triple.split("|"), strict=True)),
        at_time=at,
    )["verdict"]


def relations(world):
    return {fact["relation"] for fact in world.call("find_facts")["facts"]}


def test_each_person_is_one_entity_and_nothing_clashes(bible):
    people = {one["name"] for one in bible.call("find_entities", type="Person")["entities"]}
    assert people == {"Jane Vale", "Mr. Vale", "Sir Hugh", "Tam", "Odile", "Tam's mother"}
    assert (
        bible.call("find_contradictions")["violations"] == bible.call("find_anachronisms")["violations"] == []
    )


def test_scenes_are_set_and_cut(bible):
    scenes = {one["scene"]: one for one in bible.call("list_scenes")["scenes"]}
    assert scenes["chapter 2 scene 1"]["present"] == ["Jane Vale", "Tam", "Mr. Vale"]
    assert (scenes["chapter 2 scene 2"]["where"], scenes["chapter 10"]["pov"]) == ("Eel", "Odile")
    assert bible.call("compare_times", a="chapter 2", b="chapter 10")["days_between"] == [1, 1]


def test_what_is_only_mentioned_does_not_begin_there(bible):
    assert verdict(bible, "Mr. Vale|FATHER_OF|Jane Vale", "before chapter 2") != "no"
    assert verdict(bible, "Odile|COUSIN_OF|Jane Vale", "chapter 2") == "yes"
    assert verdict(bible, "Jane Vale|POSSESSES|the brass key", "chapter 10") == "no"
    assert verdict(bible, "Mr. Vale|POSSESSES|the brass key", "chapter 2") == "yes"
    deaths = [bible.call("entity_context", name=name)["properties"]["died"] for name in ("Sir Hugh", "Tam")]
    assert deaths == ["before chapter 2", "chapter 11"]


def test_ages_and_looks_are_values(bible):
    jane = bible.call("state_at", entity="Miss Vale", at_time="chapter 2")
    assert (jane["age"], jane["properties"]["eyes"]) == (25, "gray")
    assert bible.call("state_at", entity="Odile", at_time="chapter 10")["age"] == 19


def test_the_reader_is_told_each_fact_in_its_scene(bible):
    early, later = (relations(bible.world.viewed_as(upto=f"chapter {n}")) for n in (2, 10))
    assert (early, later - early) == ({"PARENT_OF", "POSSESSES", "MEMBER_OF"}, {"COUSIN_OF", "STOLE"})
    reader = bible.world.viewed_as(upto="chapter 2")
    assert "died" not in reader.call("entity_context", name="Tam")["properties"]
    assert (
        "told"
        not in bible.world.viewed_as(tier="public").call("entity_context", name="the brass key")["properties"]
    )


def test_what_is_said_is_no_canon_and_what_is_learned_is_secret_until_then(bible):
    def known(who, at):
        return relations(bible.world.viewed_as(who, at=f"chapter {at}")) & {"KILLED", "STOLE"}

    assert "KILLED" not in relations(bible)
    assert (known("Tam", 2), known("Tam", 10)) == (set(), {"KILLED", "STOLE"})
    assert (known("Mr. Vale", 11), known("Jane Vale", 11)) == (set(), {"STOLE"})


@pytest.mark.long
def test_nothing_is_proposed_twice(book):
    record_all(book)
    assert [result["revision"] for result in record_all(book)] == [None] * 3


def test_a_page_comes_in_telling_order_with_its_narrator_and_the_cast_so_far(book):
    record(book, 2, entities=CAST)
    assert [one["file"] for one in book.call("read_passages")["files"]] == [
        f"Book/{n}.md" for n in (2, 10, 11)
    ]
    page = book.call("read_passages", file="Book/10.md")
    assert page["scenes"] == [{"scene": "chapter 10", "narrator": "Odile"}]
    assert {"name": "Jane Vale", "type": "Person", "aliases": ["Miss Vale"]} in page["cast"]


@pytest.mark.parametrize(
    ("lists", "reason"),
    [
        ({"facts": [value("Jane", "age", "20", "She was five and twenty")]}, "words of its value"),
        ({"facts": [value("Jane", "eyes", "green", "her eyes were grey")]}, "words of its value"),
        ({"facts": [value("Jane", "tier", "grey", "her eyes were grey")]}, "means something else"),
        ({"facts": [value("Odile", "eyes", "grey", "her eyes were grey")]}, "does not name"),
        ({"facts": [value("I", "eyes", "grey", "her eyes were grey")]}, 'whoever "I" is'),
        ({"facts": [value("Jane", "eyes", "grey", "her eyes were grey", said_by="Zorblax")]}, "Zorblax"),
        (
            {"facts": [link("Miss Vale|MEMBER_OF|Watch", "Miss Vale swore herself to the Watch")]},
            'write "Jane Vale"',
        ),
        ({"entities": [{"name": "Zorblax", "type": "Person"}]}, "does not stand in the text"),
        ({"entities": [{"name": "Tam", "aliases": ["Jane Vale", "Zorblax"]}]}, "Zorblax"),
        ({"entities": [{"name": "Tam", "born": 1780}]}, "cannot vouch for `born`"),
        ({"scenes": [{"scene": "chapter 10", "pov": "Jane"}]}, "not one that was read"),
        ({"scenes": [{"scene": "chapter 2", "when": "1811"}]}, "does not state its date"),
        ({"scenes": [{"scene": "chapter 2", "when": "two days after 1811"}]}, "does not state its date"),
        ({"scenes": [{"scene": "chapter 2", "when": "next morning"}]}, "cannot be read"),
        ({"scenes": [{"scene": "chapter 2", "starts": "At dawn", "where": "Saltmouth"}]}, "`starts`"),
    ],
)
def test_a_bad_item_is_refused_alone(book, lists, reason):
    jane = {"name": "Jane Vale", "type": "Person"}
    result = record(book, 2, **lists | {"entities": [jane, *lists.get("entities", ())]}, propose=False)
    assert reason in result["refused"][-1]
    assert book.call("entity_context", name="Jane Vale")["type"] == "Person"
    assert "Zorblax" not in (book.root / "lore-journal.yaml").read_text()


def test_what_is_learned_in_a_secret_chapter_is_not_told_to_a_reader(book):
    book.write({"lore.yaml": "chapters: [Book, {path: Book/10.md, secret: true}]"})
    record(book, 2, entities=CAST, facts=FACTS[2], propose=False)
    record(book, 10, facts=FACTS[10][3:], propose=False)
    assert "STOLE" in relations(book) - relations(book.world.viewed_as(upto="chapter 11"))


@pytest.mark.long
def test_what_is_learned_in_a_chapter_is_taken_from_readers_when_it_is_made_secret(book):
    record(book, 2, entities=CAST, facts=FACTS[2], propose=False)
    record(book, 10, facts=FACTS[10][3:], propose=False)
    assert "STOLE" in relations(book.world.viewed_as(upto="chapter 11"))
    book.write({"lore.yaml": "chapters: [Book, {path: Book/10.md, secret: true}]"})
    assert "STOLE" not in relations(book.world.viewed_as(upto="chapter 11"))


def flagged(desk):
    return {one["what"]: one["fix"] for one in desk.call("read_passages").get("unsupported", ())}


def test_a_changed_passage_flags_what_it_no_longer_supports(book):
    eyes = FACTS[2][1]
    record(book, 2, entities=CAST, facts=[eyes, FACTS[2][2]])
    book.write({"Book/2.md": "It rained.\n\n" + BOOK["Book/2.md"]})
    assert flagged(book) == {}
    book.write({"Book/2.md": BOOK["Book/2.md"].replace("eyes were grey", "eyes shone, quite grey")})
    assert flagged(book) == {"jane_vale — eyes: gray": "lore review reject 1.5"}
    accept_all(book)
    assert "retract_facts ids=jane_vale~" in flagged(book)["jane_vale — eyes: gray"]
    assert record(book, 2, facts=[eyes | {"quote": "her eyes shone, quite grey"}])["proposals"]
    assert flagged(book) == {}


def test_what_a_later_scene_ends_is_flagged_until_it_is_ended(book):
    book.write({"Book/11.md": "Jane left the Watch."})
    record(book, 2, entities=CAST, facts=FACTS[2][-1:], propose=False)
    record(
        book, 11, facts=[link("Jane|MEMBER_OF|Watch", "Jane left the Watch", timing="ends")], propose=False
    )
    (stale,) = book.call("read_passages")["unsupported"]
    book.call("amend_fact", id=stale["id"], valid_until="chapter 11")
    assert flagged(book) == {}


def test_someone_with_no_name_is_told_where_something_is_said_of_them(desk):
    desk.write(
        {
            "lore.yaml": "chapters: [a.md]",
            "a.md": "Chapter 1\n\nJane had no father.\n\nChapter 2\n\nTam lost his father.",
        }
    )
    people = [{"name": name, "type": "Person"} for name in ("Tam", "Tam's father")]
    facts = [link("Tam's father|DIED", "Tam lost his father", timing="happens")]
    desk.call("record_facts", source="a.md:1", entities=people, facts=facts, propose=False)
    told = (desk.world.viewed_as(upto=f"chapter {n}").call("find_entities")["entities"] for n in (1, 2))
    assert [{one["name"] for one in some} for some in told] == [set(), {"Tam", "Tam's father"}]


def test_who_learns_a_fact_may_be_written_as_in_a_source_file(book):
    record(book, 2, entities=CAST, facts=FACTS[2], propose=False)
    stolen = link(
        "Jane|STOLE|the brass key", "Jane had stolen the brass key", secret={"learned_in": ["chapter 10"]}
    )
    record(book, 10, facts=[stolen], scenes=[{"scene": "chapter 10", "present": ["Tam"]}], propose=False)
    assert [
        one["name"] for one in book.call("who_knows", subject="Jane Vale", relation="STOLE")["knowers"]
    ] == ["Tam"]


def test_two_of_the_cast_who_are_one_can_be_joined_before_review(book):
    apart = [{"name": name, "type": "Person"} for name in ("Jane Vale", "Miss Vale")]
    book.call("record_facts", entities=apart, propose=True)
    assert "reject proposal 1.2" in record(book, 2, entities=CAST)["refused"][0]
    book.call("review_proposals", decision="reject", ids=["1.2"])
    assert "refused" not in record(book, 2, entities=CAST)
    accept_all(book)
    assert book.call("entity_context", name="Miss Vale")["name"] == "Jane Vale"


def test_a_dead_namesake_is_not_taken_for_the_living(book):
    book.write({"Book/11.md": "The late Mr. Vale was Mr. Vale's father."})
    record(book, 2, entities=CAST, propose=False)
    late = {"name": "the late Mr. Vale", "type": "Person", "aliases": ["Mr. Vale"]}
    assert "already stands for" in record(book, 11, entities=[late], propose=False)["refused"][0]
    assert book.call("entity_context", name="the late Mr. Vale")["id"] != "mr_vale"
