import pytest


def test_call_ingests_a_new_world_first(lore, folder):
    outcome = lore("call", "state_at", "entity=Mira Vale", "at_time=430")
    assert (outcome.code, outcome.json["age"], outcome.err) == (0, 18, "")


@pytest.mark.parametrize(
    "arguments", [['where={"rank": 3}', "limit=1"], ["--args", '{"where": {"rank": 3}}']]
)
def test_call_takes_nested_arguments(lore, folder, arguments):
    assert lore("call", "find_entities", *arguments).json["total"] == 1


def test_call_warns_of_a_file_that_has_changed(lore, folder):
    lore("ingest")
    (folder / "people.yaml").write_text("entities: [{name: Bo}]")
    assert "people.yaml" in lore("call", "list_worlds").err


@pytest.mark.parametrize(
    ("arguments", "code", "advice"),
    [
        (["timeline", "entity=Mira Vail"], 1, 'did you mean "Mira Vale"'),
        (["timeline", "since=soon"], 1, "cannot read the date"),
        (["timelime"], 2, 'did you mean "timeline"'),
        (["timeline", "entity=Mira", "Vale"], 2, "quote a value"),
        (["lookup"], 2, "`query` is missing"),
        (["lookup", "--args", "[]"], 2, "one JSON object"),
        (["lookup", "--args", "[" * 50_000], 2, "must be JSON"),
        (["lookup", "query=a", "--tools", "lineage"], 2, "unknown tool"),
    ],
)
def test_a_failure_has_an_exit_code_and_advice(lore, folder, arguments, code, advice):
    plain, as_json = lore("call", *arguments), lore("call", *arguments, "--json")
    assert (plain.code, plain.out, as_json.code) == (code, "", code)
    assert advice in plain.err
    assert advice in as_json.json["error"]


def test_lore_cannot_drive_the_terminal(lore, folder):
    outcome = lore("call", "timeline", "entity=\x1b[2J")
    assert "[2J" in outcome.err
    assert "\x1b" not in outcome.err


def test_tools_lists_signatures_by_group(lore, folder, monkeypatch):
    assert "  entity_context(name, at_time?, itemize?)\n" in lore("tools").out
    monkeypatch.setenv("LORE_TOOLS", "lineage")
    assert lore("tools", "--tools", "planes", "--json").json["tools"] == []
    assert {tool["group"] for tool in lore("tools", "--all", "--json").json["tools"]} == {"lineage"}
    assert lore("tools", "--tools", "linage").code == 2


def test_an_unknown_command_is_a_wrong_call(lore):
    assert lore("injest").code == 2
