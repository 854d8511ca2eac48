import json

import pytest

from lore_engine import LoreError
from lore_engine.tools.registry import Toolbox

LORE = "entities: [{name: Ann, type: Person, born: 1, rank: 3, relations: [{type: KNOWS, to: Bo}]}]"
READS = Toolbox.of("core,lineage")
GOOD = {"relation": "KNOWS", "at_time": "5"}
ODD = [
    *("\ud800", "a\x00b", "\x00", " ", '"', "'; --", "%", "*", "NEAR(a b)", "{subject}", "²", "x" * 5000),
    *(
        "9" * 30,
        "-1",
        10**30,
        -(10**30),
        10**4000,
        1e308,
        float("nan"),
        True,
        [],
        [["a"]],
        {"a": {"b": None}},
    ),
]


def answered(world, tool, arguments):
    """The result or the refusal, as it would be sent."""
    try:
        result = world.call(tool, **arguments)
    except LoreError as error:
        result = error.as_json()
    return json.dumps(result, ensure_ascii=False, allow_nan=False).encode()


@pytest.mark.parametrize("tool", READS.values(), ids=READS)
def test_any_value_gets_an_answer_or_a_short_refusal(build, tool):
    world = build(LORE)
    good = {name: GOOD.get(name, "Ann") for name in tool.schema.get("required", [])}
    world.call(tool.name, **good)
    for name in tool.schema["properties"]:
        for value in ODD:
            assert len(answered(world, tool.name, good | {name: value})) < 30_000, name


@pytest.mark.parametrize("key", ["rank", "born", "KNOWS"])
def test_any_condition_gets_an_answer_or_a_short_refusal(build, key):
    world = build(LORE)
    conditions = [{key: value} for value in ODD] + [{value: key} for value in ODD if isinstance(value, str)]
    for where in conditions:
        assert len(answered(world, "find_entities", {"where": where})) < 30_000


@pytest.mark.parametrize(
    ("tool", "arguments", "advice"),
    [
        ("entity_contxt", {}, 'did you mean "entity_context"'),
        ("state_at", {}, "`entity` is missing; `at_time` is missing"),
        ("lookup", {"query": "a", "limt": 3}, 'did you mean "limit"'),
        ("lookup", {"query": "a", "limit": 0}, "`limit`"),
        ("lookup", {"query": "a", "cursor": "next"}, "next_cursor"),
        ("state_at", {"entity": "Ann", "at_time": "3th_age"}, "3rd_age"),
        ("state_at", {"entity": "Ann", "at_time": "unknown"}, "give an era, a year"),
        ("find_entities", {"where": {"rank": {"gt": 1}}}, "a list of values"),
    ],
)
def test_a_wrong_call_is_told_the_fix(build, tool, arguments, advice):
    with pytest.raises(LoreError, match=advice):
        build(LORE).call(tool, **arguments)


def test_null_and_empty_arguments_count_as_left_out(build):
    world = build(LORE)
    assert world.call("find_facts", subject="Ann", relation="", at_time=None, limit=None)["total"] == 1


@pytest.mark.parametrize("tool", READS.values(), ids=READS)
def test_schemas_are_flat_enough_for_every_client(tool):
    assert len(tool.name) < 40
    assert "$ref" not in json.dumps(tool.schema)
    assert all("type" in field and "anyOf" not in field for field in tool.schema["properties"].values())
