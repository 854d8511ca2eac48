import anyio
import pytest
from mcp import Client

from lore_engine.agent.client import Toolkit
from lore_engine.agent.loop import NoAnswerError, ToolLoop
from lore_engine.inference.llm import Llm
from lore_engine.server.mcp import mcp_server
from lore_engine.server.service import Service
from lore_engine.tools.registry import Toolbox
from tests.scripted import calls, results, says

LORE = """\
entities: [{name: Mira Vale, type: Person, born: 412}]
facts:
  - {subject: Mira Vale, relation: LIVES_IN, object: Saltmere}
  - {subject: Mira Vale, relation: POSSESSES, object: Tide Knife}
"""
MIRA = ("entity_context", {"name": "Mira Vale"})
RECORD = ("record_facts", {"entities": [{"name": "Bo"}]})


@pytest.fixture
def ask(build, llm):
    service = Service(build(LORE).root, Toolbox())

    async def converse(steps, may_write):
        async with service.running(), Client(mcp_server(service, lambda _: service.tools)) as client:
            consumer = ToolLoop(Llm.from_environment(), await Toolkit.discover(client, may_write), steps)
            try:
                return await consumer.answer("Where does Mira live?")
            except NoAnswerError as error:
                return error

    def ask(*script, steps=8, may_write=False):
        llm.script(*script)
        return anyio.run(converse, steps, may_write)

    return ask


@pytest.mark.long
def test_only_the_sources_of_what_is_spoken_of_are_listed(ask):
    trace = ask(calls(MIRA), says("In Saltmere [made-up.yaml:9]."))
    assert (trace.sources, trace.warnings) == (["world.yaml:1", "world.yaml:3"], [])


def test_each_of_several_calls_gets_its_own_reply_even_if_it_is_malformed(ask, llm):
    wanted = [
        ("lookup", '{"query": "Mi'),
        ("lookup", "[1]"),
        ("look_up", {}),
        ("lookup", {"q": "Mira"}),
        MIRA,
    ]
    trace = ask(calls(*wanted, ("lookup", r'"{\"query\": \"Mira\"}"')), says("In Saltmere."))
    assert [call.failed for call in trace.tools_called] == [True, True, True, True, False, False]
    first, _, third, fourth, *_ = results(llm.requests[1])
    assert "valid JSON" in first["error"]
    assert 'did you mean "lookup"' in third["error"]
    assert "`query` is missing" in fourth["error"]
    turn, *replies = llm.requests[1]["messages"][2:]
    assert [call["id"] for call in turn["tool_calls"]] == [reply["tool_call_id"] for reply in replies]
    assert turn["tool_calls"][0]["function"]["arguments"] == "{}"


def test_calls_are_read_from_text_and_each_gets_an_id_of_its_own(ask, llm):
    written = '{"name": "lookup", "arguments": {"query": "Mira"}}'
    texts = [f"<tool_call>{written}</tool_call>" * 2, f"```json\n[{written}]\n```"]
    fenced = calls(("lookup", '```json\n{"query": "Mira"}\n```'))
    trace = ask(*map(says, texts), fenced, fenced, says('{"name": "Mira Vale"}'))
    assert [call.failed for call in trace.tools_called] == [False] * 5
    assert len({one["tool_call_id"] for one in llm.requests[-1]["messages"] if one["role"] == "tool"}) == 5


def test_a_model_that_thinks_until_it_is_cut_short_is_an_error(ask):
    assert "ran out of tokens" in str(ask(says("<think>Mira is", "length")))


def test_tools_that_write_are_neither_offered_nor_run(ask, llm, desk):
    assert ask(calls(RECORD), says("Done.")).tools_called[0].failed
    assert "record_facts" not in [tool["function"]["name"] for tool in llm.requests[0]["tools"]]
    assert not desk.call("entity_context", name="Bo")["found"]


def test_when_they_are_allowed_a_turn_runs_in_order(ask):
    trace = ask(calls(RECORD, ("entity_context", {"name": "Bo"})), says("Done."), may_write=True)
    assert trace.tools_called[1].result["found"]


def test_at_the_step_limit_the_model_must_answer_from_what_it_has(ask):
    trace = ask(lambda request: says("Saltmere.") if "tool_choice" in request else calls(MIRA), steps=2)
    assert (len(trace.tools_called), trace.answer) == (2, "Saltmere.")
    assert trace.warnings == ["the model was stopped at the limit of 2 steps; --steps raises it"]


def test_a_model_that_never_stops_is_an_error(ask, llm):
    assert "raise --steps" in str(ask(calls(MIRA), steps=2))
    assert len(llm.requests) == 3


def test_an_error_that_repeats_a_name_does_not_vouch_for_it(ask):
    trace = ask(calls(("ancestors_of", {"person": "Zorblax"})), says("With Zorblax, and", "length"))
    assert trace.unsupported == ["Zorblax"]
    assert [words in " ".join(trace.warnings) for words in ("not from your world", "cut short")] == [
        True,
        True,
    ]


def test_a_thinking_model_gets_its_thoughts_back_with_its_calls(ask, llm):
    thinking = calls(MIRA, ("multi_tool_use.parallel", {}))
    sent = thinking["choices"][0]["message"]
    sent["reasoning_content"] = ""
    sent["tool_calls"][0]["extra_content"] = {"google": {"thought_signature": "c2lnbmVk"}}
    ask(thinking, calls(MIRA), says("In Saltmere."))
    first, second = (one for one in llm.requests[-1]["messages"] if one["role"] == "assistant")
    assert (first["reasoning_content"], first["tool_calls"][0]) == ("", sent["tool_calls"][0])
    assert first["tool_calls"][1]["function"]["name"] == "multi_tool_use_parallel"
    assert second.keys() == {"role", "content", "tool_calls"}


def test_a_content_filter_is_named(ask):
    assert "content filter" in str(ask(says(None, "content_filter")))


def test_a_refusal_is_passed_on(ask):
    refusal = says(None)
    refusal["choices"][0]["message"]["refusal"] = "I will not describe that."
    assert ask(refusal).answer == "I will not describe that."
