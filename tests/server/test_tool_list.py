"""The list of tools goes into a model's context with every question."""

import json
import re
from dataclasses import replace
from pathlib import Path

import anyio
import pytest
from jsonschema import Draft202012Validator
from mcp import Client, MCPError
from starlette.testclient import TestClient

from lore_engine.model.secrecy import Viewer
from lore_engine.server.http import application
from lore_engine.server.mcp import mcp_server
from lore_engine.server.service import Service
from lore_engine.tools.registry import DEFAULT_GROUPS, GROUPS, TOOLS, Toolbox

MANUAL = Path(__file__).parents[2] / "docs" / "operations" / "server.md"


def listed(root, groups):
    with TestClient(application(Service(root, Toolbox.of(groups))), "http://localhost") as client:
        return client.post("/mcp", json={"jsonrpc": "2.0", "id": 1, "method": "tools/list"}).content


def names(sent):
    return [tool["name"] for tool in json.loads(sent)["result"]["tools"]]


def entries(sent):
    return json.loads(sent)["result"]["tools"]


def test_all_the_built_in_tools_take_under_32_kb(mardonari):
    sent = listed(mardonari.root, ",".join(DEFAULT_GROUPS - {"templates"}))
    assert {"list_scenes", "kinship", "recall_images", "reveal"} < set(names(sent))
    assert len(sent) < 32_000


def test_a_plain_world_lists_few_tools_with_their_output_schemas(build):
    plain = entries(listed(build("entities: [{name: Ann}, {name: Bo}]").root, None))
    assert len(plain) == 25
    assert {one["name"] for one in plain if TOOLS[one["name"]].gives} == {
        one["name"] for one in plain if "outputSchema" in one
    }


def test_only_writes_have_hints_of_their_effect(mardonari):
    for entry in entries(listed(mardonari.root, ",".join(GROUPS))):
        hints = entry["annotations"]
        assert ("destructiveHint" in hints) == ("idempotentHint" in hints) == (not hints["readOnlyHint"])


def parts(schema):
    yield schema
    for part in (*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])):
        yield from parts(part)


@pytest.mark.long
def test_every_schema_is_flat_and_every_object_has_properties(mardonari):
    schemas = [one["inputSchema"] for one in entries(listed(mardonari.root, ",".join(GROUPS)))]
    for schema in (*schemas, *(tool.gives for tool in TOOLS.values() if tool.gives)):
        Draft202012Validator.check_schema(schema)
        for part in parts(schema):
            assert not part.keys() & {"$ref", "$defs", "anyOf", "oneOf", "allOf"}
            assert isinstance(part["type"], str)
            assert {"object": "properties", "array": "items"}.get(part["type"], "type") in part


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_tool_that_is_withheld_is_the_same_protocol_error_as_none(mardonari, mode):
    async def refusal(tools):
        service = Service(mardonari.root, tools)
        async with service.running(), Client(mcp_server(service, lambda _: tools), mode=mode) as client:
            with pytest.raises(MCPError) as raised:
                await client.call_tool("who_knows", {"subject": "aldric"})
        return raised.value.error

    player = Toolbox.of(None, Viewer(tier="public"))
    withheld = anyio.run(refusal, player)
    assert withheld.code == -32602
    assert withheld == anyio.run(refusal, replace(player, declared=dict(player)))


@pytest.mark.parametrize("mode", ["auto", "legacy"])
@pytest.mark.parametrize("groups", [None, "npc", "core", "checks"])
def test_no_text_names_a_tool_that_is_not_listed(build, groups, mode):
    async def said():
        service = Service(build("entities: [{name: Ann}]").root, Toolbox.of())
        server = mcp_server(service, lambda _: Toolbox.of(groups))
        async with service.running(), Client(server, mode=mode) as client:
            return client.instructions, (await client.list_tools()).tools

    instructions, tools = anyio.run(said)
    words = set(re.findall(r"\w+", instructions + "".join(one.model_dump_json() for one in tools)))
    assert words & TOOLS.keys() <= {one.name for one in tools}


@pytest.mark.long
def test_the_groups_for_a_small_model_have_at_most_20_tools(mardonari):
    groups = re.search(r"small model[^`]*`--tools ([a-z,]+)`", MANUAL.read_text(encoding="utf-8"))[1]
    assert 0 < len(json.loads(listed(mardonari.root, groups))["result"]["tools"]) <= 20
