import json

import pytest

from lore_engine.queries.memory_graph import graph_lines

BOB = '{"type":"entity","name":"Bob","entityType":"person","observations":["Naïve"]}'
KNOWS = '{"type":"relation","from":"Bob","to":"Ann","relationType":"knows"}'


def lines_of(desk):
    with desk.world._engine.access.views.snapshot() as snapshot:
        return list(graph_lines(snapshot.view()))


@pytest.mark.parametrize("name", ["aim-example.jsonl", "coaia-sample.jsonl"])
def test_a_real_file_comes_out_as_it_went_in(desk, shared, name):
    data = (shared / "data" / "memory" / name).read_bytes()
    report = desk.write({name: data})
    assert (report["errors"], report["warnings"]) == ([], [])
    records = [json.loads(line) for line in data.splitlines()]
    due = [one for kind in ("entity", "relation") for one in records if one["type"] == kind]
    assert list(map(json.loads, lines_of(desk))) == due


@pytest.mark.parametrize("name", ["memory.jsonl", "memory.json"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_read_however_it_was_saved(desk, name, encoding):
    text = "\r\n".join(
        ["", '{"type": "_aim", "source": "x"}', BOB, "", KNOWS.replace('"relation"', '"Relation"')]
    )
    assert desk.write({name: text.encode(encoding)})["warnings"] == []
    assert lines_of(desk) == [BOB, KNOWS]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (BOB[:30], "not JSON"),
        ("[" * 100_000, "not JSON"),
        ("[1]", "`type`"),
        ('{"type":"entity"}', "`name`"),
        ('{"type":"entity","name":"X","observations":"x"}', "`observations`"),
        ('{"type":"relation","from":"X","to":3,"relationType":"r"}', "`to`"),
    ],
    ids=range(6),
)
def test_a_bad_line_is_named_and_the_rest_load(desk, bad, cause):
    (warning,) = desk.write({"memory.jsonl": f"{BOB}\n{bad}\n{KNOWS}"})["warnings"]
    assert warning.startswith("memory.jsonl:2:")
    assert cause in warning
    assert lines_of(desk) == [BOB, KNOWS]


def test_half_an_emoji_costs_only_itself(desk):
    desk.write({"memory.jsonl": BOB.replace("Naïve", r"cut \ud83d")})
    assert lines_of(desk) == [BOB.replace("Naïve", "cut ?")]


def test_other_lines_of_json_are_passed_over(desk):
    assert desk.write({"chat.jsonl": '{"role": "user"}\n{"role": "user"}'})["passed_over"] == 1


def test_an_entity_of_the_same_name_elsewhere_is_the_same_entity(build):
    desk = build("entities: [{name: Bob, born: 12}]", memory_jsonl=BOB)
    bob = desk.call("entity_context", name="Bob")
    assert (bob["observations"], list(bob["properties"])) == (["Naïve"], ["born"])


def test_observations_keep_their_order_however_many(desk):
    many = [f"note {number}" for number in range(5000, 0, -1)]
    desk.write({"memory.jsonl": json.dumps(json.loads(BOB) | {"observations": many})})
    assert desk.call("read_graph")["entities"][0]["observations"] == many


def test_namesakes_go_out_under_names_of_their_own(build):
    desk = build("""
        entities:
          - {id: a, name: John}
          - {id: b, name: John}
        facts: [{subject: a, relation: PARENT_OF, object: b}]
    """)
    *entities, link = map(json.loads, lines_of(desk))
    assert [one["name"] for one in entities] == [link["from"], link["to"]] == ["John (a)", "John (b)"]


@pytest.mark.parametrize("name", ["memory.json", "memory.jsonl"])
@pytest.mark.parametrize("indent", [None, 2])
def test_what_read_graph_answered_is_a_source(desk, name, indent):
    graph = {"entities": [json.loads(BOB)], "relations": [json.loads(KNOWS)]}
    del graph["entities"][0]["type"], graph["relations"][0]["type"]
    report = desk.write({name: json.dumps(graph, indent=indent)})
    assert (report["errors"], report["warnings"]) == ([], [])
    assert lines_of(desk) == [BOB, KNOWS]
    assert desk.call("find_facts")["facts"][0]["sources"] == [f"{name}:{12 if indent else 1}"]


def test_our_own_entities_are_not_taken_for_one(desk):
    lore = {"entities": [{"name": "Ann", "type": "Person", "born": "212 TA"}], "relations": []}
    (error,) = desk.write({"lore.json": json.dumps(lore)})["errors"]
    assert 'unknown key "relations"' in error


def test_a_record_that_means_to_be_secret_is_not_made_public(desk):
    graph = {"entities": [{"name": "Spy", "entityType": "person", "secret": True}], "relations": []}
    (warning,) = desk.write({"memory.json": json.dumps(graph)})["warnings"]
    assert "`secret` hides nothing" in warning
    assert lines_of(desk) == []
