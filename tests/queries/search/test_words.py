import math
import random

import pytest

WORDS = ["ash", "birch", "cedar", "elm", "fir", "hazel", "oak"]


def bm25(text, query, texts):
    average = sum(map(len, texts)) / len(texts)
    score = 0
    for word in query.split():
        holders, uses = sum(word in other.split() for other in texts), text.split().count(word)
        rarity = math.log(1 + (len(texts) - holders + 0.5) / (holders + 0.5))
        score += rarity * uses * 2.2 / (uses + 1.2 * (0.25 + 0.75 * len(text) / average))
    return score


@pytest.mark.parametrize("query", ["oak", "ash fir", "birch elm hazel"])
def test_past_the_shortlist_lone_passages_come_in_the_order_of_bm25_across_pages(build, query):
    chance = random.Random(1)
    texts = sorted(
        {" ".join(chance.choices(WORDS, range(1, 8), k=chance.randint(2, 30))) for _ in range(150)}
    )
    desk = build(**{f"n{number}_md": text for number, text in enumerate(texts)})
    scores, page = [], {"next_cursor": None}
    while "next_cursor" in page:
        page = desk.call("search_lore", query=query, cursor=page["next_cursor"])
        scores += [bm25(hit["text"], query, texts) for hit in page["hits"]]
    expected = sorted(filter(None, (bm25(text, query, texts) for text in texts)), reverse=True)
    assert sorted(scores[:24], reverse=True) + scores[24:] == pytest.approx(expected)
    assert page["total"] == len(expected)


def test_a_word_is_found_in_any_form_and_in_a_heading(build):
    desk = build(config="chapters: book.md", book_md="# Storms\nShe was walking to the café.")
    assert [desk.call("search_lore", query=word)["total"] for word in ("walked", "CAFE", "storm")] == [
        1,
        1,
        1,
    ]
    desk.write({"book.md": "# Calms\nShe sat."})
    assert [desk.call("search_lore", query=word)["total"] for word in ("walked", "storm", "calm")] == [
        0,
        0,
        1,
    ]


def texts(world, query, **arguments):
    return [hit["text"] for hit in world.call("search_lore", query=query, **arguments)["hits"]]


def chapters(*texts):
    return {f"{number}_txt": text for number, text in enumerate(texts, 8)}


def test_question_words_are_dropped_and_irregular_forms_found(build):
    told = chapters("She gave it away.", "They give nothing.", "It would happen after all.")
    world = build(config="chapters: '*.txt'", **told).world
    assert sorted(texts(world, "What would happen after she gives?")) == sorted(list(told.values())[:2])
    assert texts(world, "would") == ["It would happen after all."]


def test_words_that_stand_together_outrank_the_same_words_apart(build):
    filler = "The day wore on, and little was done in it. " * 8
    for first, second in (("Ash", "Elm"), ("Elm", "Ash")):
        notes = {f"{first}_md": f"A bell. A rope. {filler}", f"{second}_md": f"A bell. {filler}A rope."}
        desk = build(**notes)
        assert [hit["name"] for hit in desk.call("search_lore", query="bell rope")["hits"]] == [first, second]


def test_a_neighbour_in_reading_order_lifts_a_match_and_makes_none(build):
    told = chapters("Nothing stirred.", "Where is the ferry?", "It sank at dawn.", "Rain.", "We rose at dawn")
    world = build(config="chapters: '*.txt'", **told).world
    assert texts(world, "ferry dawn") == ["Where is the ferry?", "It sank at dawn.", "We rose at dawn"]


def test_a_hidden_neighbour_neither_lifts_nor_parts(build):
    told = chapters("Where is the ferry?", "A ferry at dawn.", "It sank at dawn.", "Rain.", "We rose at dawn")
    config = "chapters: ['*.txt', {path: 9.txt, secret: true}, {path: 13.txt, secret: true}]"
    world = build(config=config, **told, **{"13_txt": "Ferry, ferry."}).world
    seen = texts(world.viewed_as(tier="public"), "ferry dawn")
    assert seen == ["Where is the ferry?", "It sank at dawn.", "We rose at dawn"]


ALIASES = """
entities:
  - {name: Ansa Reed, aliases: [The Grey Heron, Will, {value: Nightjar, secret: true}]}
  - {name: Søren, aliases: [灰鷺]}
  - {name: Bram, observations: [Owes the Grey Heron a boat.]}
"""


def test_a_name_matches_the_aliases_that_the_viewer_knows(build):
    lines = [
        "Ansa slept.",
        "The Grey Heron rowed.",
        "A nightjar sang.",
        "It will rain, grey.",
        "灰鷺が来た。",
    ]
    world = build(ALIASES, "chapters: '*.txt'", **chapters(*lines)).world

    def told(world, query):
        return sorted(lines.index(text) for text in texts(world, query) if text in lines)

    assert told(world, "Ansa Reed") == told(world, "Ansa's") == told(world, "Nightjar") == [0, 1, 2]
    assert told(world, "soren") == [4]
    assert told(world, "a reed") == []
    assert "Owes the Grey Heron a boat." in texts(world, "Ansa")
    public = world.viewed_as(tier="public")
    assert told(public, "Ansa Reed") == [0, 1]
    assert not {0, 1} & {*told(public, "Nightjar")}


def test_each_of_many_observations_is_a_hit(build):
    diary = [
        *(f"Day {number} was dull." for number in range(10)),
        "I camped by a lake.",
        "I camped on a hill.",
    ]
    few = "[I camped once., I camped twice.]"
    world = build(
        f"entities: [{{name: Ann, observations: {diary}}}, {{name: Bram, observations: {few}}}]"
    ).world
    found = world.call("search_lore", query="Where has Ann camped?")
    assert ([hit["name"] for hit in found["hits"]], found["total"]) == (["Ann", "Ann", "Bram"], 3)
    assert {hit["text"] for hit in found["hits"][:2]} == set(diary[-2:])
    assert texts(world, "Ann") == ["Ann"]


def test_a_passage_with_most_of_a_query_beats_many_entities_with_one_word(build):
    cast = [f"{{name: Extra {number}, summary: Stands by.}}" for number in range(200)]
    cast += [f"{{name: Smith {number}, summary: Made nails.}}" for number in range(6)]
    told = chapters("She weighed the cheese at the customs house.", "The customs man slept.")
    world = build(f"entities: [{', '.join(cast)}]", "chapters: '*.txt'", **told).world
    found = world.call("search_lore", query="what made her weigh cheese at customs")["hits"]
    assert found[0]["text"].startswith("She weighed")


def test_a_snippet_of_a_chat_holds_the_reply(build):
    talk = [f"Ann: we go down stair {number}\nOld Tom: mind the step" for number in range(8)]
    chat = "\n".join([*talk, "Old Tom: what did you name your ferret?", "Ann: Pickles, after my aunt", *talk])
    assert "Pickles" in texts(build(chat_md=chat).world, "the name of Ann's ferret")[0]
