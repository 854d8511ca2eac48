import pytest
from hypothesis import given, settings
from hypothesis import strategies as st


def test_a_path_uses_only_what_held_then(build):
    world = build("""
        facts:
          - {subject: a, relation: KNOWS, object: z, valid_until: 10}
          - {subject: b, relation: FRIEND_OF, object: a, valid_until: 30}
          - {subject: z, relation: EMPLOYS, object: b}
    """)
    assert world.call("find_path", source="a", target="z")["via"] == ["a", "z"]
    later = world.call("find_path", source="a", target="z", at_time=20)
    assert [(step["subject"], step["object"]) for step in later["path"]] == [("a", "b"), ("z", "b")]
    assert world.call("find_path", source="a", target="z", at_time=40)["found"] is False


@pytest.mark.long
@settings(max_examples=30)
@given(edges=st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), min_size=6, max_size=12))
def test_a_path_is_a_shortest_one(desk, edges):
    desk.write({"links.csv": "subject,relation,object\n" + "".join(f"n{a},KNOWS,n{b}\n" for a, b in edges)})
    both_ways = {*edges, *((b, a) for a, b in edges)}
    source = edges[0][0]
    hops = {source: 0}
    for step in range(1, 8):
        hops = {b: step for a, b in both_ways if a in hops} | hops
    for target, _ in both_ways:
        assert desk.call("find_path", source=f"n{source}", target=f"n{target}").get("hops") == hops.get(
            target
        )
