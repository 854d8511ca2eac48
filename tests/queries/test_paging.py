import json

import pytest

from lore_engine.store.read.statements import HEAD_ROWS

KIN = [f"kin{number:03}" for number in range(120)]
CLAN = json.dumps(
    {
        "source_type": "family_tree",
        "lineage": "Clan",
        "members": [
            {"name": "Root"},
            *({"name": name, "born": number % 7, "parents": ["Root"]} for number, name in enumerate(KIN)),
        ],
    }
)


def gathered(pages, key):
    return [item for page in pages for item in page.get(key, [])]


@pytest.mark.parametrize(
    ("tool", "arguments", "key", "count"),
    [
        ("find_facts", {}, "facts", 241),
        ("find_facts", {"relation": "MEMBER_OF", "at_time": 0}, "facts", 19),
        ("find_entities", {"type": "Person"}, "entities", 121),
        ("entity_context", {"name": "Root"}, "facts", 121),
        ("state_at", {"entity": "Clan", "at_time": 9}, "facts", 121),
        ("timeline", {}, "events", 120),
        ("lookup", {"query": "kin"}, "matches", 120),
        ("descendants_of", {"person": "Root"}, "descendants", 120),
        ("lineage_of", {"person": "Root"}, "members", 121),
    ],
)
def test_pages_hold_every_item_exactly_once(build, pages, tool, arguments, key, count):
    build(CLAN)
    for limit in (7, 500):
        found = pages(tool, **arguments, limit=limit)
        items = gathered(found, key)
        assert len({json.dumps(item) for item in items}) == len(items) == count
        assert all(0 < len(page[key]) <= limit and page.get("total", count) == count for page in found)


@pytest.mark.parametrize("filler", ["word ", '"\n'])
def test_huge_texts_are_spread_over_pages(build, pages, filler):
    texts = [f"{number:02} {filler * 9000}." for number in range(6)]
    tome = {
        "name": "Tome",
        "observations": texts,
        "relations": [{"type": "KNOWS", "to": name, "how": texts[0]} for name in KIN[:20]],
    } | {f"part{number}": {"value": text, "valid_from": 1} for number, text in enumerate(texts)}
    build(tome_json=json.dumps({"entities": [tome]}))
    found = pages("entity_context", name="Tome", limit=500)
    assert [text[:2] for text in gathered(found, "observations")] == [text[:2] for text in texts]
    assert gathered(found, "properties") == [f"part{number}" for number in range(6)]
    assert (len(gathered(found, "dated")), len(gathered(found, "facts"))) == (6, 20)
    assert len(gathered(pages("timeline", limit=500), "events")) == 6


@pytest.mark.long
def test_a_search_that_matches_ten_thousand_entities_gives_one_page(build):
    rows = "".join(f"Soldier {number},Carries a spear\n" for number in range(10_000))
    world = build(army_csv=f"name,summary\n{rows}")
    first = world.call("search_lore", query="spear")
    second = world.call("search_lore", query="spear", cursor=first["next_cursor"])
    assert (len(first["hits"]), first["total"]) == (50, 10_000)
    assert len({hit["id"] for hit in first["hits"] + second["hits"]}) == 100


@pytest.mark.long
def test_pages_go_on_past_the_rows_that_are_sorted_first(build, pages):
    rows = "".join(f"Ann,VISITED,Town {number},{number % 3 + 1}\n" for number in range(HEAD_ROWS // 3 + 50))
    build(
        **{f"{name}_csv": f"subject,relation,object,valid_from\n{rows}" for name in ("one", "two", "three")}
    )
    for tool, key in (("find_facts", "facts"), ("timeline", "events")):
        items = gathered(pages(tool, limit=500), key)
        assert len({item["object"] for item in items}) == len(items) == rows.count("\n")
        assert all(len(item["sources"]) == 3 for item in items)


def test_the_total_counts_each_fact_once_as_its_viewer_sees_it(build):
    desk = build("""
        entities: [{name: Ann, type: Person}, {name: Bram, type: Person}]
        facts:
          - {subject: Ann, relation: FRIEND_OF, object: Bram}
          - {subject: Bram, relation: FRIEND_OF, object: Ann}
          - {subject: Ann, relation: SERVES, object: Bram}
          - {subject: Bram, relation: SERVES, object: Ann}
          - {subject: Ann, relation: RULED, object: Keep, valid_from: 1, valid_until: 20}
          - {subject: Ann, relation: RULED, object: Keep, valid_from: 1, valid_until: 30}
          - {subject: Ann, relation: KILLED, object: Warden, secret: true}
    """)
    for viewer, total in ((desk, 6), (desk.world.viewed_as("Bram", at="10"), 4)):
        assert viewer.call("find_facts", limit=1)["total"] == len(viewer.call("find_facts")["facts"]) == total
    assert desk.call("find_facts", relation="RULED", limit=1)["total"] == 2
