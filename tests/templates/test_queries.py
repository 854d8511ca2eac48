import json

import pytest
from jsonschema import Draft202012Validator

from lore_engine import LoreError
from lore_engine.model.secrecy import Viewer

TEMPLATE = """
template: {id: court_case, description: A suit at law.}
entity:
  temporal: true
  properties:
    - {name: docket, required: true, unique: true}
    - {name: stage, type: enum, values: [filed, heard, decided], default: filed}
    - {name: fine, type: int}
    - {name: hours, type: float}
    - {name: sealed, type: bool}
    - {name: charges, type: list<string>}
    - {name: bribe, type: int}
    - {name: secrecy, type: enum, values: [public, noble], default: public}
relations:
  - {name: JUDGED_BY, to_type: Person, cardinality: exactly_one}
  - {name: HEARD_IN, to_type: Location}
npc_knowledge: {field_overrides: [{field: bribe, min_tier: noble}]}
filters: {bench: JUDGED_BY.MEMBER_OF}
llm_hints: [Dockets begin with a letter.]
tools:
  - {name: judges_takings, min_tier: noble, query: {totals: {taken: {sum: bribe}}}}
  - {name: list_cases, params: [filter_by, sort_by, location, since, ...]}
  - get_case
  - add_case
  - log_case
  - cases_by_stage
  - cases_by_bench
  - cases_in_era
  - heard_cases
"""
LORE = """
entities:
  - {name: Orla, type: Person, age: 60, relations: [{type: MEMBER_OF, to: High Bench}]}
  - {name: Pim, type: Person, age: 31}
  - {name: High Bench, type: Faction}
  - {name: Tollgate, type: City}
"""
CASES = """
template: court_case
instances:
  - {docket: A, stage: decided, fine: 10, hours: 1.5, sealed: true, charges: [goose theft], bribe: 3,
     started_at: 10, ended_at: 11, relations: [{type: JUDGED_BY, to: Orla}, {type: HEARD_IN, to: Tollgate}]}
  - {docket: B, stage: heard, fine: 200, hours: 3, charges: [arson, singing], started_at: 20, ended_at: 21,
     relations: [{type: JUDGED_BY, to: Pim}]}
  - {docket: C, sealed: false, started_at: 30, relations: [{type: JUDGED_BY, to: Orla}]}
  - {docket: D, stage: heard, fine: 45, secrecy: noble, started_at: 40, relations: [{type: JUDGED_BY, to: Orla}]}
"""


@pytest.fixture
def court(desk):
    """Opens the court with one more tool."""

    def court(tool=""):
        template = TEMPLATE + (tool and f"  - {tool}\n")
        files = {"lore.yaml": "", "templates/case.yaml": template, "lore_.yaml": LORE, "cases.yaml": CASES}
        assert desk.write(files)["errors"] == []
        return desk.world

    return court


def dockets(result):
    return "".join(row["docket"] for row in result["cases"])


FILTERS = [
    ({"stage": "Heard"}, "BD"),
    ({"stage": ["filed", "decided"]}, "AC"),
    ({"stage": {"in": ["filed"]}}, "C"),
    ({"stage": {"not": "heard"}}, "AC"),
    ({"fine": {"gt": 45}}, "B"),
    ({"fine": {"gte": 45}}, "BD"),
    ({"fine": {"lt": 45}}, "A"),
    ({"fine": {"gt": 10, "lte": 45}}, "D"),
    ({"fine": None}, "C"),
    ({"hours": {"exists": True}}, "AB"),
    ({"hours": 1.5}, "A"),
    ({"sealed": False}, "C"),
    ({"charges": "arson"}, "B"),
    ({"charges": {"contains": "Goose"}}, "A"),
    ({"started_at": {"since": 20, "until": 30}}, "BC"),
    ({"started_at": {"gt": 20}}, "CD"),
    ({"window": 35}, "C"),
    ({"JUDGED_BY": "pim"}, "B"),
    ({"JUDGED_BY.MEMBER_OF": "High Bench"}, "ACD"),
    ({"JUDGED_BY.MEMBER_OF": {"not": "High Bench"}}, "B"),
    ({"JUDGED_BY.age": {"lt": 40}}, "B"),
    ({"bench": "High Bench", "stage": "heard"}, "D"),
]


def test_each_operator(court):
    world = court()
    assert [(where, dockets(world.call("list_cases", filter_by=where))) for where, _ in FILTERS] == FILTERS


def test_a_bad_filter_says_how_to_correct_it(court):
    world = court()
    for where, message in [
        ({"fnie": 1}, 'did you mean "fine"'),
        ({"fine": {"above": 1}}, "unknown operator"),
        ({"fine": "much"}, "give a whole number"),
        ({"stage": {"gt": "heard"}}, "does not apply"),
        ({"stage.x": 1}, "not a relation"),
        ({"JUDGED_BY": "Orlo"}, 'did you mean "Orla"'),
    ]:
        with pytest.raises(LoreError, match=message):
            world.call("list_cases", filter_by=where)


def test_sorting_puts_what_is_missing_last(court):
    world = court()
    orders = {"fine": "ADBC", "-fine": "BDAC", "stage": "CBDA", "JUDGED_BY, -started_at": "DCAB"}
    assert {key: dockets(world.call("list_cases", sort_by=key)) for key in orders} == orders


def test_pages_follow_on(court):
    world = court()
    first = world.call("list_cases", limit=3)
    second = world.call("list_cases", limit=3, cursor=first["next_cursor"])
    assert (dockets(first), dockets(second), second["total"]) == ("ABC", "D", 4)
    assert "next_cursor" not in second


def test_each_convention(court):
    world = court()
    assert dockets(world.call("heard_cases")) == dockets(world.call("cases_by_stage", stage="heard")) == "BD"
    assert dockets(world.call("cases_by_bench", bench="High Bench")) == "ACD"
    assert dockets(world.call("cases_in_era", era="21")) == "B"
    assert dockets(world.call("list_cases", since="25")) == "CD"
    assert (
        dockets(world.call("list_cases", location="Tollgate"))
        == dockets(world.call("list_cases", fine=10))
        == "A"
    )
    assert world.call("get_case", docket="Z")["found"] is False
    world.call("add_case", docket="Z", fine=1, relations=[{"type": "JUDGED_BY", "to": "Pim"}])
    with pytest.raises(LoreError, match="Z"):
        world.call("add_case", docket="Z", fine=2)
    world.call("log_case", docket="Z", stage="heard")
    case = world.call("get_case", docket="Z")
    assert (case["id"], case["fine"], case["stage"], case["judged_by"]) == ("case_Z", 1, "heard", "Pim")


def test_totals_lists_and_computed_values(court):
    world = court("""name: tally
    params: [{name: rate, type: float}]
    query:
      rows: false
      totals:
        all: count
        fined: {count: fine}
        sum: {sum: fine}
        avg: {avg: hours}
        min: {min: fine}
        max: {max: started_at}
        first: {first: JUDGED_BY}
        _last: {last: fine, where: {stage: heard}}
      lists: {top: {sort: -fine, limit: 1, select: {what: [name, docket], owed: fine}}}
      compute: {next: _last + 1, doubled: avg * 2, taxed: sum * rate, worst: "top[0].owed", share: 1 / (all - 4)}""")
    result = world.call("tally", rate=0.1)
    assert result.pop("sources")
    assert result.pop("top") == [{"what": "B", "owed": 200, "sources": ["cases.yaml:6"]}]
    assert result.pop("share") is None
    assert result == {
        "all": 4,
        "fined": 3,
        "sum": 255,
        "avg": 2.25,
        "min": 10,
        "max": "year_40",
        "first": "Orla",
    } | {"next": 46, "doubled": 4.5, "taxed": 25.5, "worst": 200}


@pytest.mark.parametrize(
    ("order", "judges"),
    [("", ["Orla", "Pim"]), ("sort: -fines,", ["Pim", "Orla"]), ("sort: count, limit: 1,", ["Pim"])],
)
def test_groups_can_be_ranked(court, order, judges):
    world = court(
        f"{{name: ranks, query: {{group_by: JUDGED_BY, {order} totals: {{fines: {{sum: fine}}}}}}}}"
    )
    groups = {group.pop("judged_by"): group for group in world.call("ranks")["groups"]}
    assert list(groups) == judges
    assert groups["Pim"] == {"count": 1, "fines": 200}


def test_one_row_can_be_the_result(court):
    assert court("{name: worst, query: {sort: -fine, rows: .}}").call("worst")["docket"] == "B"


def test_a_query_over_an_entity_type(court):
    world = court(
        "{name: elders, params: [over], query: {from: Person, where: {age: {gt: $over}}, select: [name, MEMBER_OF]}}"
    )
    assert [(row["name"], row["MEMBER_OF"]) for row in world.call("elders", over=40)["items"]] == [
        ("Orla", ["High Bench"])
    ]
    assert world.call("elders")["total"] == 2


@pytest.mark.parametrize("name", ["timeline", "market_prices"])
def test_a_tool_shadows_a_built_in_or_library_one(court, name):
    assert dockets(court(f"{{name: {name}, query: {{where: {{stage: filed}}}}}}").call(name)) == "C"


def test_a_viewer_gets_less(court, offered):
    world = court(
        "{name: tally, discloses: [all], query: {totals: {all: count, seen: count, paid: {sum: bribe}}}}"
    )
    public = world.viewed_as(tier="public")
    result = public.call("tally")
    assert (result["all"], result["seen"], result["paid"]) == (4, 3, "[REDACTED - noble]")
    assert {row["bribe"] for row in result["cases"]} == {"[REDACTED - noble]"}
    for arguments in ({"sort_by": "bribe"}, {"filter_by": {"bribe": 3}}):
        with pytest.raises(LoreError, match="noble"):
            public.call("list_cases", **arguments)
    tools = offered(world, Viewer(None, None, "public"))
    assert not {"judges_takings", "add_case"} & tools.keys()
    assert "Dockets begin with a letter." in tools["list_cases"].description
    assert world.viewed_as(tier="noble").call("judges_takings")["taken"] == 3


@pytest.mark.parametrize("probe", [{"bench": "High Bench"}, {"or": [{"JUDGED_BY.age": {"gt": 50}}]}])
def test_a_disclosed_total_cannot_be_turned_on_other_secrets(court, probe):
    world = court("{name: tally, params: [filter_by], discloses: [all], query: {totals: {all: count}}}")
    assert world.call("tally", filter_by=probe)["all"]
    public = world.viewed_as(tier="public")
    assert public.call("tally", filter_by={"stage": "filed"})["all"] == 1
    with pytest.raises(LoreError, match="no relation path"):
        public.call("tally", filter_by=probe)


def test_tools_have_real_schemas(court, offered):
    schemas = {name: tool.schema for name, tool in offered(court()).items() if "case" in name}
    for schema in schemas.values():
        Draft202012Validator.check_schema(schema)
    assert "$ref" not in json.dumps(schemas)
    add = schemas["add_case"]
    assert add["required"] == ["docket"]
    assert add["properties"]["stage"]["enum"] == ["filed", "heard", "decided"]
    assert [add["properties"][name]["type"] for name in ("fine", "hours", "sealed", "charges")] == [
        "integer",
        "number",
        "boolean",
        "array",
    ]


def test_or_keeps_the_rows_that_meet_any_choice(court):
    world = court()
    choices = [{"fine": {"gt": 100}}, {"JUDGED_BY": "Orla", "sealed": False}]
    assert dockets(world.call("list_cases", filter_by={"or": choices})) == "BC"
    assert dockets(world.call("list_cases", filter_by={"or": choices, "stage": "heard"})) == "B"


def test_a_choice_whose_parameters_are_left_out_is_dropped(court):
    where = "{or: [{JUDGED_BY: $judge}, {fine: {gte: $least}}]}"
    world = court(f"{{name: notable, params: [judge, least], query: {{where: {where}}}}}")
    assert dockets(world.call("notable", judge="Pim", least=45)) == "BD"
    assert dockets(world.call("notable", judge="Pim")) == "B"
    assert dockets(world.call("notable")) == "ABCD"
    with pytest.raises(LoreError, match='did you mean "Orla"'):
        world.call("notable", judge="Orlla")


@pytest.mark.parametrize(
    "choices", ["heard", [], [{}], ["heard"], {"stage": "heard"}, [{"or": [{"fine": 1}]}], [{"fine": 1}] * 21]
)
def test_a_misshapen_or_is_refused(court, choices):
    with pytest.raises(LoreError, match="`or`"):
        court().call("list_cases", filter_by={"or": choices})


def test_or_cannot_try_a_restricted_field(court):
    with pytest.raises(LoreError, match="needs the tier noble"):
        court().viewed_as(tier="public").call(
            "list_cases", filter_by={"or": [{"docket": {"exists": True}}, {"bribe": 3}]}
        )


def test_a_path_can_be_sorted_on_grouped_by_totalled_and_shown(court):
    totals = "{years: {sum: JUDGED_BY.age}, youngest: {min: JUDGED_BY.age}}"
    lists = "{benches: {group_by: bench}, ages: {select: {age: JUDGED_BY.age}, limit: 1}}"
    world = court(f"{{name: judges, query: {{rows: false, totals: {totals}, lists: {lists}}}}}")
    assert dockets(world.call("list_cases", sort_by="JUDGED_BY.age")) == "BACD"
    assert dockets(world.call("list_cases", sort_by="bench")) == "ACDB"
    found = world.viewed_as(tier="public").call("judges")
    assert (found["years"], found["youngest"]) == (151, 31)
    assert found["benches"] == [{"bench": "High Bench", "count": 2}]
    assert found["ages"] == [{"age": 60, "sources": []}]


def test_a_path_does_not_lead_through_a_secret(court, desk):
    world = court("{name: judges, query: {totals: {years: {sum: JUDGED_BY.age}}, group_by: bench}}")
    secret = LORE.replace("age: 60", "age: {value: 60, secret: true}").replace(
        "to: High Bench", "to: High Bench, secret: true"
    )
    desk.write({"lore_.yaml": secret})
    found = world.viewed_as(tier="public").call("judges")
    assert (found["years"], found["groups"]) == (31, [])


def test_a_path_cannot_ask_where_a_note_is_kept(court):
    with pytest.raises(LoreError, match="the engine's own"):
        court().call("list_cases", filter_by={"JUDGED_BY.lore_path": {"contains": "Traitors"}})
