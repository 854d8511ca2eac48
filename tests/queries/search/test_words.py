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
def test_passages_come_in_the_order_of_bm25_across_pages(build, query):
    chance = random.Random(1)
    texts = sorted(
        {" ".join(chance.choices(WORDS, range(1, 8), k=chance.randint(2, 30))) for _ in range(150)}
    )
    desk = build(config="chapters: book.md", book_md="".join(f"#\n{text}\n" for text in texts))
    scores, page = [], {"next_cursor": None}
    while "next_cursor" in page:
        page = desk.call("search_lore", query=query, cursor=page["next_cursor"])
        scores += [bm25(hit["text"], query, texts) for hit in page["hits"]]
    expected = sorted(filter(None, (bm25(text, query, texts) for text in texts)), reverse=True)
    assert scores == pytest.approx(expected)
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
