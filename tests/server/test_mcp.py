import json
import shutil
import sys
from types import SimpleNamespace

import pytest
from mcp import StdioServerParameters

from lore_engine.server.instructions import INSTRUCTIONS

ALDRIC = "Aldric Raventhorne"


def held(relation, target, at_time):
    return "was_true_at", {"relation": relation, "subject": "House Vyr", "object": target, "at_time": at_time}


ANSWERABLE = {
    "aldric": ("entity_context", {"name": ALDRIC}),
    "lineage": ("lineage_of", {"person": ALDRIC}),
    "alliance": held("ALLIED_WITH", "Merchants Guild", "2nd_age.year_230"),
    "ancestors": ("ancestors_of", {"person": ALDRIC, "generations": 10}),
    "throne": held("RULED", "Crimson Throne", "2nd_age"),
    "worlds": ("list_worlds", {}),
    "facts": ("find_facts", {"subject": "House Vyr"}),
    "entities": ("find_entities", {"within": "Valdorn"}),
    "timeline": ("timeline", {"since": "339 SA", "limit": 100}),
    "path": ("find_path", {"source": "nessa", "target": "Crimson Throne"}),
    "lookup": ("lookup", {"query": "raventhorn"}),
    "search": ("search_lore", {"query": "king of the north"}),
}
CALLS = ANSWERABLE | {
    "typo": ("timeline", {"entity": "Aldrik Raventhorne"}),
    "no_arguments": ("lookup", None),
}


def stdio(root):
    return StdioServerParameters(
        command=sys.executable, args=["-m", "lore_engine", "mcp", "--world", str(root)]
    )


@pytest.fixture(scope="module", params=["stdio auto", "stdio legacy", "http auto", "http legacy"])
def talk(request, sample_server, over_mcp):
    transport, mode = request.param.split()
    target = stdio(sample_server.root) if transport == "stdio" else f"{sample_server.url}/mcp"
    tools, results = over_mcp(target, CALLS.values(), mode)
    answers = {name: result.structured_content for name, result in zip(CALLS, results, strict=True)}
    return SimpleNamespace(tools=tools, results=dict(zip(CALLS, results, strict=True)), **answers)


@pytest.mark.long
def test_who_is_aldric(talk):
    properties = talk.aldric["properties"]
    assert [properties[key] for key in ("born", "died", "culture")] == [
        "2nd_age.year_220",
        "2nd_age.year_285",
        "Valdorni",
    ]
    assert {(fact["relation"], fact["object"]) for fact in talk.aldric["facts"]} >= {
        ("MEMBER_OF", "House Vyr"),
        ("SPOUSE_OF", "Elara Raventhorne"),
        ("POSSESSES", "Sword of Eventide"),
    }
    assert talk.lineage["lineage"] == "House Vyr bloodline"
    assert {member["name"] for member in talk.lineage["members"]} >= {
        "Cael Vyr",
        "Maric Vyr",
        "Theron Ashveil",
    }


def test_was_house_vyr_allied_with_the_guild(talk):
    told = [talk.alliance[key] for key in ("was_true", "valid_from", "valid_until", "sources")]
    assert told == [True, "2nd_age.year_100", None, ["alliances.csv:2"]]


def test_whom_does_aldric_descend_from(talk):
    assert [(kin["name"], kin["born"], kin["died"]) for kin in talk.ancestors["ancestors"]] == [
        ("Yssa Raventhorne", "2nd_age.year_165", "unknown"),
        ("Cael Vyr", "2nd_age.year_160", "2nd_age.year_240"),
        ("Maric Vyr", "2nd_age.year_85", "2nd_age.year_160"),
        ("Theron Ashveil", "2nd_age.year_10", "2nd_age.year_120"),
    ]


def test_did_house_vyr_hold_the_crimson_throne(talk):
    told = [talk.throne[key] for key in ("was_true", "coverage", "valid_from", "valid_until")]
    assert told == [True, "part", "2nd_age.year_120", "2nd_age.year_340"]
    assert [source.split(":")[0] for source in talk.throne["sources"]] == ["factions.yaml", "reigns.csv"]


def test_another_process_with_another_store_gives_the_same_text(talk, mardonari):
    for name, (tool, arguments) in ANSWERABLE.items():
        result, expected = talk.results[name], mardonari.call(tool, **arguments)
        assert not result.is_error
        assert result.structured_content == expected
        assert result.content[0].text == json.dumps(expected, ensure_ascii=False)


def test_failures_are_marked_and_say_how_to_correct_the_call(talk):
    assert all(talk.results[name].is_error for name in CALLS.keys() - ANSWERABLE.keys())
    assert talk.typo["suggestions"][0] == ALDRIC
    assert "`query` is missing" in talk.no_arguments["error"]


def test_tools_say_whether_they_write(talk):
    read_only = {tool.name: tool.annotations.read_only_hint for tool in talk.tools}
    assert (read_only["was_true_at"], read_only["ingest_structured"]) == (True, False)


def test_the_instructions_fit_what_clients_keep():
    assert len(INSTRUCTIONS.encode()) < 2048


def test_real_questions_get_their_gold_answers(shared, tmp_path, over_mcp):
    data = shared / "data" / "tempreason"
    shutil.copy(data / "facts.csv", tmp_path)
    (tmp_path / "lore.yaml").write_text("calendar: gregorian")
    questions = [json.loads(line) for line in (data / "questions.jsonl").read_text("utf-8").splitlines()]
    _, results = over_mcp(stdio(tmp_path), [("find_facts", question["arguments"]) for question in questions])
    assert len(results) == 512
    for question, result in zip(questions, results, strict=True):
        side = "object" if "subject" in question["arguments"] else "subject"
        found = {fact[side] for fact in result.structured_content["facts"]}
        assert found == set(question["answer"]), question["question"]
