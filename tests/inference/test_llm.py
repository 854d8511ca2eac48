import json
import sys
from contextlib import closing

import pytest

from lore_engine.inference.endpoint import EndpointError
from lore_engine.inference.llm import Llm
from tests.scripted import KEY, Raw, Scripted, calls, says

AT_ONCE = (("Retry-After", "0"),)


def hello():
    return Llm.from_environment().reply([{"role": "user", "content": "Hello"}])


def with_tools(model):
    return model.reply([], tools=[{"type": "function", "function": {"name": "lookup"}}])


def refusal(message):
    return Raw(json.dumps({"error": {"message": message, "type": "invalid_request_error"}}), 400)


def reasoner(request):
    """A model that reasons by default, and takes no tools while it does."""
    if "tools" in request and request.get("reasoning_effort") != "none":
        return refusal("Function tools with reasoning_effort are not supported in /v1/chat/completions.")
    return says("Hi")


def test_the_named_model_and_key_are_sent(llm):
    llm.script(says("<think>Hm.</think> Well met."))
    assert hello().text == "Well met."
    assert llm.requests[0]["model"] == "scripted"
    assert llm.headers[0]["Authorization"] == f"Bearer {KEY}"


def test_no_setting_is_sent_but_the_users(llm, monkeypatch):
    llm.script(says("Hi"))
    hello()
    options = {"reasoning_effort": "low", "chat_template_kwargs": {"enable_thinking": False}}
    monkeypatch.setenv("LORE_LLM_OPTIONS", json.dumps(options))
    hello()
    plain, chosen = llm.requests
    assert (plain.keys(), chosen) == ({"model", "messages"}, plain | options)


def test_a_model_is_told_not_to_reason_only_where_it_would_refuse_tools(llm):
    llm.script(reasoner)
    model = Llm.from_environment()
    assert [with_tools(model).text, with_tools(model).text, model.reply([]).text] == ["Hi"] * 3
    assert [request.get("reasoning_effort") for request in llm.requests] == [None, "none", "none", None]


@pytest.mark.parametrize(
    ("options", "reply", "fix"),
    [
        (
            '{"reasoning_effort": "high"}',
            reasoner,
            'no tools while it reasons, so set reasoning_effort to "none"',
        ),
        ("", refusal("'reasoning_effort' does not support 'none'"), "set LORE_LLM_MODEL to another"),
        ('{"max_tokens": 9}', refusal("'max_tokens' is not supported"), "max_tokens in LORE_LLM_OPTIONS"),
        ('{"temperature": 0}', refusal("Only the default temperature"), "temperature in LORE_LLM_OPTIONS"),
        ('{"n": 1}', refusal("unknown model"), "check LORE_LLM_MODEL"),
    ],
)
def test_a_refused_setting_is_named_with_its_fix(llm, monkeypatch, options, reply, fix):
    monkeypatch.setenv("LORE_LLM_OPTIONS", options)
    llm.script(reply)
    with pytest.raises(EndpointError, match=fix):
        with_tools(Llm.from_environment())


def test_a_model_on_this_machine_is_not_reached_through_a_proxy(llm, monkeypatch):
    with closing(Scripted()) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        proxy.script(says("From afar"))
        llm.script(says("Hi"))
        assert hello().text == "Hi"


def test_what_is_meant_for_another_host_stays_at_home(llm, monkeypatch):
    monkeypatch.delenv("LORE_LLM_KEY")
    for name in ("API_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway-Key: private\nauthorization: private")
    llm.script(says("Hi"))
    hello()
    assert "private" not in str(llm.headers[0])


@pytest.mark.parametrize(
    ("name", "value", "fix"),
    [
        ("URL", "", "set LORE_LLM_URL"),
        ("MODEL", "", "LORE_LLM_MODEL to one of its models"),
        ("URL", "localhost:11434", "must be like http://"),
        ("URL", f"http://me:{KEY}@127.0.0.1/v1", "any key in LORE_LLM_KEY"),
        ("KEY", f"{KEY}\n{KEY}", "paste it again"),
        ("TIMEOUT", "soon", "a number of seconds"),
        ("OPTIONS", f"user={KEY}", "LORE_LLM_OPTIONS must be a JSON object"),
        ("OPTIONS", '["low"]', "must be a JSON object"),
        ("OPTIONS", '{"temperature": NaN}', "must be a JSON object"),
        ("OPTIONS", '{"stream": true}', "LORE_LLM_OPTIONS cannot set stream"),
    ],
)
def test_a_bad_setting_is_named(llm, monkeypatch, name, value, fix):
    monkeypatch.setenv(f"LORE_LLM_{name}", value)
    with pytest.raises(EndpointError, match=fix) as failure:
        Llm.from_environment()
    assert KEY not in str(failure.value)


def test_a_missing_extra_says_what_to_install(llm, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    with pytest.raises(EndpointError, match=r'in a clone as "\.\[llm\]"'):
        hello()


def test_a_rate_limit_is_waited_out(llm):
    llm.script(Raw("{}", 429, AT_ONCE), Raw("{}", 503, (("Retry-After", "0.01"),)), says("At last"))
    assert hello().text == "At last"


@pytest.mark.parametrize(
    ("reply", "message", "requests"),
    [
        (Raw("slow down", 429, AT_ONCE), r"429 \(slow down\); try again later", 6),
        (Raw("tomorrow", 429, (("Retry-After", "86400"),)), "try again later", 1),
        (Raw(json.dumps({"error": {"message": f"bad key {KEY}"}}), 401), r"\[key\]\); check LORE_LLM_KEY", 1),
        (Raw("no such model", 404), "no such model.*LORE_LLM_MODEL", 1),
        (Raw("exceeds the available context size", 400), "give the model a larger context", 1),
        (Raw("", 307, (("Location", "/elsewhere"),)), "answered 307", 1),
        (Raw(f"<html>{KEY}</html>"), "did not send a chat completion", 1),
        ({"choices": []}, "did not send a chat completion", 1),
        ({"choices": [{"message": {"tool_calls": "yes"}}]}, "did not send a chat completion", 1),
    ],
)
def test_a_failure_is_one_clear_error_without_the_key(llm, reply, message, requests):
    llm.script(reply)
    with pytest.raises(EndpointError, match=message) as failure:
        hello()
    assert KEY not in json.dumps(failure.value.as_json())
    assert len(llm.requests) == requests


@pytest.mark.parametrize("pause", [0.05, 1], ids=["trickling", "silent"])
def test_a_slow_endpoint_is_given_up_on(llm, monkeypatch, pause):
    monkeypatch.setenv("LORE_LLM_TIMEOUT", "0.2")
    llm.script(Raw(json.dumps(says("Hi")), pause=pause))
    with pytest.raises(EndpointError, match=r"within 0\.2 seconds; raise LORE_LLM_TIMEOUT"):
        hello()


def test_an_endpoint_that_is_down_is_named(llm):
    llm.close()
    with pytest.raises(EndpointError, match=f"{llm.url} cannot be reached"):
        hello()


def test_calls_without_ids_or_with_bare_arguments_are_read(llm):
    reply = calls(("lookup", ""), ("list_worlds", ""))
    reply["choices"][0]["message"]["tool_calls"][0] = {"function": {"name": "lookup", "arguments": {"a": 1}}}
    llm.script(reply)
    assert hello().calls == [("", "lookup", '{"a": 1}', {}), ("call-1", "list_worlds", "{}", {})]


@pytest.mark.parametrize("refused", [Raw("unsupported", 400), Raw("ollama has no response_format", 500)])
def test_an_endpoint_that_takes_no_schema_is_offered_one_only_once(llm, refused):
    llm.script(lambda request: refused if "response_format" in request else says("{}"))
    model = Llm.from_environment()
    assert [model.reply_in_json([], {"type": "object"}).text for _ in range(2)] == ["{}", "{}"]
    assert len(llm.requests) == 3
